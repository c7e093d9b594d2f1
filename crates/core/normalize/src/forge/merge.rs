//! Tells a pull request that was merged from a copy of it. GitHub marks both as merged, because it marks any
//! pull request whose commits have reached its base branch.

use alloc::string::String;

use super::github::Pull;
use crate::json::Json;
use crate::text::{decimal, head, hex, join, trim};
use crate::web::{FetchError, Fetcher};

impl Fetcher<'_> {
    /// Whether a merged pull request has a commit by its author, or else a merge commit that names it.
    pub fn is_own_merge(&mut self, pull: &Pull) -> Result<bool, FetchError> {
        let number = decimal(pull.number);
        if let Some(author) = &pull.author {
            let reply = self.in_repository(pull, &["/pulls/", &number, "/commits?per_page=100"])?;
            let is_by_author = |commit: Json<'_>| commit.get("author").get("id").number() == Some(author.id);
            if Json::parse(&reply).ok_or(FetchError::Garbled)?.items().any(is_by_author) {
                return Ok(true);
            }
        }
        // After a fast-forward there is only the head's own message, which neither GitHub nor the project wrote.
        let Some(commit) = pull.merge_commit.filter(|commit| *commit != pull.head) else { return Ok(false) };
        // The reply also lists the changed files, which are not needed.
        let reply = self.in_repository(pull, &["/commits/", &hex(&commit), "?per_page=1"])?;
        let message = Json::parse(&reply).ok_or(FetchError::Garbled)?.get("commit").text_at("message");
        Ok(merged_number(trim(head(&message, "\n").0)) == Some(&number))
    }

    /// What does not exist shows nothing, and reads as `null`.
    fn in_repository(&mut self, pull: &Pull, path: &[&str]) -> Result<String, FetchError> {
        match self.github(&["/repos/", &pull.repository, &join(path)]) {
            Err(FetchError::Missing) => Ok("null".into()),
            reply => reply,
        }
    }
}

/// The one number that GitHub itself put into a commit's subject. Any other came from a title or a branch name.
fn merged_number(subject: &str) -> Option<&str> {
    let is_digit = |c: char| c.is_ascii_digit();
    if let Some(start) = subject.strip_suffix(')')
        && let Some(title) = Some(start.trim_end_matches(is_digit)).filter(|title| title.ends_with(" (#"))
    {
        return start.get(title.len()..);
    }
    Some(head(subject.strip_prefix("Merge pull request #")?, " ").0)
}
