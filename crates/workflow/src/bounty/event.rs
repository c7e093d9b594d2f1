//! The event that started a run.

use serde::Deserialize;

use super::api::{Comment, Issue, Label, Pull, User};
use super::closing::closed_issues;
use super::error::{Error, Result};

#[derive(Debug, Default, Deserialize)]
pub struct Event {
    pub(super) action: Option<String>,
    /// As it stood then.
    pub(super) issue: Option<Issue>,
    pub(super) comment: Option<Comment>,
    pub(super) label: Option<Label>,
    pub(super) sender: Option<User>,
    pull_request: Option<Pull>,
}

impl Event {
    pub fn read(payload: &str) -> Result<Self> {
        serde_json::from_str(payload).map_err(|_| Error::NotEvent)
    }

    /// The issues that it concerns. `None` if it is about none in particular, as a schedule or a push is.
    pub(super) fn issues(&self, repository: &str) -> Option<Vec<u64>> {
        match (&self.issue, &self.pull_request) {
            (Some(issue), _) => Some(Vec::from_iter(issue.pull_request.is_none().then_some(issue.number))),
            (_, Some(pull)) => Some(closed_issues(pull.body.as_deref().unwrap_or_default(), repository)),
            _ => None,
        }
    }
}
