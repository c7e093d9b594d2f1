//! A commit's check runs and statuses, reduced to one result.

use alloc::string::String;
use alloc::vec::Vec;

use super::host::Forge;
use crate::json::Json;
use crate::text::{cut, decimal, eq_ignore_case, hex, is_one_of_ignore_case, join, pieces, push_all};
use crate::web::{FetchError, Fetcher};

/// The most failed checks that are named.
const MAX_NAMED: u64 = 10;

/// The most entries that are read of one list.
const MAX_LISTED: usize = 300;

/// The most pipelines on one commit whose jobs are read.
const MAX_PIPELINES: usize = 4;

/// Each of GitHub's endpoints, with the keys of its list and of an entry's name and result.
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

/// Check runs and commit statuses, or GitLab's pipelines and their jobs.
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
        } else if is_one_of_ignore_case(result, "failure failed error warning timed_out startup_failure") {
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

/// A forge goes on listing a run that a later one has superseded. Ids rise with time, and unlike a start they are
/// there while a run is queued.
fn keep_newest(runs: &mut Vec<Run>, entry: Json<'_>, name: String, result: &str) {
    let (id, app) = (entry.get("id").number().unwrap_or(0), entry.get("app").get("id").number());
    let run = Run { id, app, name, result: entry.text_at(result) };
    match runs.iter_mut().find(|known| known.app == run.app && known.name == run.name) {
        Some(known) if known.id < run.id => *known = run,
        Some(_) => {}
        None => runs.push(run),
    }
}

impl Fetcher<'_> {
    /// The checks on one commit of a repository: those with these `names`, or all if there are none. On GitHub it
    /// takes two requests, and one more for each further hundred.
    pub fn checks(
        &mut self,
        repository: &str,
        commit: &[u8; 20],
        names: &[String],
    ) -> Result<Checks, FetchError> {
        let (commit, mut runs) = (hex(commit), Vec::new());
        let is_whole = match Forge::of(repository) {
            Forge::GitHub => self.github_runs(repository, &commit, &mut runs),
            Forge::GitLab => self.gitlab_runs(repository, &commit, !names.is_empty(), &mut runs),
            Forge::Codeberg => {
                let path = join(&["/commits/", &commit, "/status"]);
                self.pages(repository, &path, "statuses", MAX_LISTED, &mut |status| {
                    keep_newest(&mut runs, status, status.text_at("context"), "status");
                })
            }
        };
        let mut checks = match is_whole {
            Err(FetchError::Missing) => {
                return Ok(Checks { lacks_named: !names.is_empty(), ..Checks::default() });
            }
            is_whole => Checks { has_unseen: !is_whole?, ..Checks::default() },
        };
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

    /// Says whether it saw them all.
    fn github_runs(
        &mut self,
        repository: &str,
        commit: &str,
        runs: &mut Vec<Run>,
    ) -> Result<bool, FetchError> {
        let mut is_whole = true;
        for [endpoint, list, name, result] in LISTS {
            let (mut seen, mut total) = (0, 0);
            for page in pieces(PAGES, " ") {
                let reply = match self.api(repository, &["/commits/", commit, endpoint, page]) {
                    // A list that does not exist has no checks in it, and no checks is not a pass.
                    Err(FetchError::Missing) => break,
                    reply => reply?,
                };
                let reply = Json::lazy(&reply);
                let entries = Some(reply.get(list)).filter(|entries| entries.is_array());
                for entry in entries.ok_or(FetchError::Garbled)?.items() {
                    keep_newest(runs, entry, entry.text_at(name), result);
                    seen += 1;
                }
                total = reply.get("total_count").number().unwrap_or(0);
                if seen >= total {
                    break;
                }
            }
            is_whole &= seen >= total;
        }
        Ok(is_whole)
    }

    /// GitLab lists a commit's statuses only for a token, but its pipelines for anyone. A pipeline's result already
    /// allows for the jobs that may fail. One that ran in a fork is not listed, and the fork's owner can give it any result.
    fn gitlab_runs(
        &mut self,
        repository: &str,
        commit: &str,
        wants_jobs: bool,
        runs: &mut Vec<Run>,
    ) -> Result<bool, FetchError> {
        let path = join(&["/pipelines?sha=", commit]);
        let mut is_whole = self.pages(repository, &path, "", MAX_LISTED, &mut |pipeline| {
            keep_newest(runs, pipeline, join(&[&pipeline.text_at("source"), " pipeline"]), "status");
        })?;
        if wants_jobs {
            is_whole &= runs.len() <= MAX_PIPELINES;
            for at in 0..runs.len().min(MAX_PIPELINES) {
                let path = join(&["/pipelines/", &decimal(runs[at].id), "/jobs"]);
                is_whole &= self.pages(repository, &path, "", MAX_LISTED, &mut |job| {
                    keep_newest(runs, job, job.text_at("name"), "status");
                })?;
            }
        }
        Ok(is_whole)
    }
}
