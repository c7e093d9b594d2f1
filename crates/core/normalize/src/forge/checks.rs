//! A commit's check runs and statuses, reduced to one result.

use alloc::string::String;
use alloc::vec::Vec;

use crate::json::Json;
use crate::text::{cut, eq_ignore_case, hex, is_one_of_ignore_case, pieces, push_all};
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
    /// None is running, and no check has succeeded, or one that was asked for by name has not.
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
    /// Whether one that was asked for by name has no run that succeeded.
    pub lacks_named: bool,
    /// The names of the first few that failed, one to a line. Whoever runs a check names it, so no prompt has these.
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
        } else if self.passed > 0 && !self.lacks_named {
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

/// A check run, or a status.
struct Run {
    id: u64,
    /// `None` for a status.
    app: Option<u64>,
    name: String,
    result: String,
}

/// GitHub goes on listing a run that a later suite has superseded. Ids rise with time, and unlike a start they are
/// there while a run is queued.
fn keep_newest(runs: &mut Vec<Run>, run: Run) {
    match runs.iter_mut().find(|known| known.app == run.app && known.name == run.name) {
        Some(known) if known.id < run.id => *known = run,
        Some(_) => {}
        None => runs.push(run),
    }
}

impl Fetcher<'_> {
    /// The checks on one commit of `owner/repo`: those with these `names`, or all if there are none. It takes two
    /// requests, and one more for each further hundred.
    pub fn checks(
        &mut self,
        repository: &str,
        commit: &[u8; 20],
        names: &[String],
    ) -> Result<Checks, FetchError> {
        let (mut checks, mut runs) = (Checks::default(), Vec::new());
        for [endpoint, list, name, result] in LISTS {
            let (mut seen, mut total) = (0, 0);
            for page in pieces(PAGES, " ") {
                let path = ["/repos/", repository, "/commits/", &hex(commit), endpoint, page];
                let reply = match self.github(&path) {
                    // A list that does not exist has no checks in it, and no checks is not a pass.
                    Err(FetchError::Missing) => break,
                    reply => reply?,
                };
                let reply = Json::lazy(&reply);
                let entries = Some(reply.get(list)).filter(|entries| entries.is_array());
                for entry in entries.ok_or(FetchError::Garbled)?.items() {
                    let (id, app) =
                        (entry.get("id").number().unwrap_or(0), entry.get("app").get("id").number());
                    keep_newest(
                        &mut runs,
                        Run { id, app, name: entry.text_at(name), result: entry.text_at(result) },
                    );
                    seen += 1;
                }
                total = reply.get("total_count").number().unwrap_or(0);
                if seen >= total {
                    break;
                }
            }
            checks.has_unseen |= seen < total;
        }
        for run in &runs {
            if names.is_empty() || names.iter().any(|name| eq_ignore_case(name, &run.name)) {
                checks.count(&run.name, &run.result);
            }
        }
        checks.lacks_named = !names.iter().all(|name| {
            runs.iter().any(|run| eq_ignore_case(name, &run.name) && eq_ignore_case(&run.result, "success"))
        });
        Ok(checks)
    }
}
