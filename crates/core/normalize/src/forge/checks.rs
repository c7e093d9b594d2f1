//! A commit's check runs and statuses, reduced to one result.

use alloc::string::String;

use crate::json::Json;
use crate::text::{cut, hex, is_one_of_ignore_case, pieces, push_all};
use crate::web::{FetchError, Fetcher};

/// The most failed checks that are named.
const MAX_NAMED: u64 = 10;

/// Each endpoint, with the keys of its list and of an entry's name and result.
const LISTS: [[&str; 4]; 2] =
    [["/check-runs", "check_runs", "name", "conclusion"], ["/status", "statuses", "context", "state"]];

const PAGES: &str = "?per_page=100 ?per_page=100&page=2 ?per_page=100&page=3";

/// The result of all checks together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CheckState {
    /// No check has run to a result, and none is running.
    None,
    Pending,
    /// There are over 300, so some were not seen.
    TooMany,
    Failed,
    Passed,
}

impl CheckState {
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Passed => "all passed",
            Self::Failed => "some failed",
            Self::None | Self::Pending | Self::TooMany => "no result",
        }
    }
}

/// Check runs and commit statuses, which GitHub keeps apart.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Checks {
    pub passed: u64,
    pub failed: u64,
    pub pending: u64,
    pub has_unseen: bool,
    /// The names of the first few that failed, one to a line.
    pub failures: String,
}

impl Checks {
    /// A run that is still going may be the retry of one that failed, so nothing is final until all are done.
    pub fn state(&self) -> CheckState {
        if self.pending > 0 {
            CheckState::Pending
        } else if self.failed > 0 {
            CheckState::Failed
        } else if self.has_unseen {
            CheckState::TooMany
        } else if self.passed > 0 {
            CheckState::Passed
        } else {
            CheckState::None
        }
    }

    /// The combined `state` is no use, since it is `pending` when there are no statuses, so each one is counted.
    fn count(&mut self, name: &str, result: &str) {
        if is_one_of_ignore_case(result, "success") {
            self.passed += 1;
        } else if is_one_of_ignore_case(result, "failure error timed_out startup_failure") {
            self.failed += 1;
            if self.failed <= MAX_NAMED {
                push_all(&mut self.failures, &[cut(name, 100), "\n"]);
            }
        } else if !is_one_of_ignore_case(result, "neutral skipped") {
            // Includes cancelled runs and those awaiting approval, which say nothing about the work.
            self.pending += 1;
        }
    }
}

impl Fetcher<'_> {
    /// The checks on one commit of `owner/repo`. It takes two requests, and one more for each further hundred.
    pub fn checks(&mut self, repository: &str, commit: &[u8; 20]) -> Result<Checks, FetchError> {
        let mut checks = Checks::default();
        for [endpoint, list, name, result] in LISTS {
            let (mut seen, mut total) = (0, 0);
            for page in pieces(PAGES, " ") {
                let path = ["/repos/", repository, "/commits/", &hex(commit), endpoint, page];
                let reply = match self.github(&path) {
                    // A list that does not exist has no checks in it, and no checks is not a pass.
                    Err(FetchError::Missing) => break,
                    reply => reply?,
                };
                let reply = Json::parse(&reply).ok_or(FetchError::Garbled)?;
                let entries = Some(reply.get(list)).filter(|entries| entries.is_array());
                for entry in entries.ok_or(FetchError::Garbled)?.items() {
                    checks.count(&entry.text_at(name), &entry.text_at(result));
                    seen += 1;
                }
                total = reply.get("total_count").number().unwrap_or(0);
                if seen >= total {
                    break;
                }
            }
            checks.has_unseen |= seen < total;
        }
        Ok(checks)
    }
}
