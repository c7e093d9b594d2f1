//! What an endpoint has been told. What it has yet to be told follows from the chain, so no queue can be lost.

use std::collections::{BTreeMap, BTreeSet};

use escrow::{CaseFile, CaseId, Time, limits};
use serde::{Deserialize, Serialize};

use super::inert::inert;
use crate::next_step::Need;

/// A need is posted once more when it has this long left.
const REMINDER: u64 = 12 * limits::HOUR;

/// A need, as it is posted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    pub(super) case: CaseId,
    /// Inert.
    pub(super) title: String,
    pub(super) need: Need,
    pub(super) command: String,
    pub(super) is_last_call: bool,
    /// A sandbox that is reset reuses ids.
    opened_at: Time,
}

impl Notice {
    /// `command` is what to run, and holds nothing that a stranger wrote.
    pub fn new(case: &CaseFile, need: Need, command: String, now: Time) -> Self {
        let is_last_call = need.until.is_some_and(|until| until <= now + REMINDER);
        Self {
            case: case.id,
            title: inert(&case.terms.title),
            need,
            command,
            is_last_call,
            opened_at: case.created_at,
        }
    }

    /// Different for its last call.
    pub(super) fn id(&self) -> String {
        let call = if self.is_last_call { " last" } else { "" };
        format!("{} {} {}{call}", self.case, self.opened_at, self.need.key).replace(' ', "-")
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Told {
    /// Whether the endpoint has taken any message.
    pub is_greeted: bool,
    /// By case, the notices that were posted and still stand.
    posted: BTreeMap<CaseId, BTreeSet<String>>,
}

impl Told {
    /// Of a case's present notices, those that are news. Any that has ended is forgotten, and is news if it returns.
    pub fn news(&mut self, case: CaseId, mut notices: Vec<Notice>) -> Vec<Notice> {
        let Some(posted) = self.posted.get_mut(&case) else { return notices };
        let standing: BTreeSet<String> = notices.iter().map(Notice::id).collect();
        posted.retain(|id| standing.contains(id));
        notices.retain(|notice| !posted.contains(&notice.id()));
        if posted.is_empty() {
            self.posted.remove(&case);
        }
        notices
    }

    /// Call it once the endpoint has taken them.
    pub fn add(&mut self, notices: &[Notice]) {
        self.is_greeted = true;
        for notice in notices {
            self.posted.entry(notice.case).or_default().insert(notice.id());
        }
    }

    /// Forgets the cases that are no longer watched.
    pub fn keep_only(&mut self, is_watched: impl Fn(CaseId) -> bool) {
        self.posted.retain(|case, _| is_watched(*case));
    }
}
