//! Fixes what was entered, and the facts about it, as they stand now.

use alloc::string::String;

use escrow::{Author, Brief, EvidenceKind, Pin, PinnedIssue, PinnedPull, Refusal, SourceKind, ensure};
use normalize::text::{eq_ignore_case, excerpt, hex};
use normalize::{
    FetchError, Fetcher, PAGE_BUDGET, Pull, PullState, Reference, named_worker, parse_issue, parse_pull,
};

use crate::facts::{FactKind, Facts};

// In bytes. The contract stores all of these.
const TITLE_BUDGET: usize = 1_024;
const DESCRIPTION_BUDGET: usize = 4_000;
const ISSUE_BUDGET: usize = 12_000;

/// A pin, with what was fetched on the way to it, so that a preview need not fetch that again.
#[derive(Default)]
pub(crate) struct Found {
    pub(crate) pin: Pin,
    pub(crate) pull: Option<Pull>,
    pub(crate) page: Option<String>,
}

impl From<Pin> for Found {
    fn from(pin: Pin) -> Self {
        Self { pin, pull: None, page: None }
    }
}

pub(crate) fn pin(fetcher: &mut Fetcher<'_>, brief: &Brief, facts: &mut Facts) -> Result<Found, Refusal> {
    let mut found = Found::default();
    match brief.evidence {
        EvidenceKind::Text => {}
        EvidenceKind::Url => found.page = Some(submitted_page(fetcher, &brief.proof_url)?),
        EvidenceKind::Issue => {
            let link = parse_issue(&brief.proof_url).map_err(|_| Refusal::InvalidIssueUrl)?;
            let issue = fetcher.issue(&link).map_err(|error| match error {
                FetchError::Missing => Refusal::IssueNotFound,
                FetchError::IssueIsPull => Refusal::IssueIsPull,
                _ => Refusal::IssueFetchFailed,
            })?;
            found.pin.issue = Some(pinned_issue(&issue.title, &issue.body));
        }
        EvidenceKind::Pull => {
            let link = parse_pull(&brief.proof_url).map_err(|_| Refusal::InvalidPullUrl)?;
            let pull = fetcher.pull(&link).map_err(|error| match error {
                FetchError::Missing => Refusal::PullNotFound,
                _ => Refusal::PullFetchFailed,
            })?;
            if let Some(is_same) = is_in_repository(fetcher, brief, &link, &pull)? {
                facts.check(FactKind::SameRepository, ensure(is_same, Refusal::RepositoryMismatch))?;
            }
            let is_own_merge = pull.merged_at.is_some()
                && brief.counts_merges()
                && fetcher.is_own_merge(&pull).map_err(|_| Refusal::PullFetchFailed)?;
            found.pin =
                Pin { pull: Some(pinned_pull(&pull, is_own_merge)), issue: source(fetcher, brief, &link)? };
            found.pull = Some(pull);
        }
    }
    Ok(found)
}

/// An issue's text as the contract stores it.
pub fn pinned_issue(title: &str, body: &str) -> PinnedIssue {
    PinnedIssue { title: excerpt(title, TITLE_BUDGET), body: excerpt(body, ISSUE_BUDGET) }
}

fn pinned_pull(pull: &Pull, is_own_merge: bool) -> PinnedPull {
    PinnedPull {
        repository_id: pull.repository_id,
        repository: pull.repository.clone(),
        number: pull.number,
        base: hex(&pull.base),
        head: hex(&pull.head),
        title: excerpt(&pull.title, TITLE_BUDGET),
        description: excerpt(&pull.body, DESCRIPTION_BUDGET),
        author: pull.author.as_ref().map(|author| Author { id: author.id, login: author.login.clone() }),
        is_by_bot: pull.author.as_ref().is_some_and(|author| author.is_bot),
        worker: named_worker(&pull.body),
        is_empty: pull.is_empty,
        branch: pull.branch.clone(),
        default_branch: pull.default_branch.clone(),
        is_closed: matches!(pull.state, PullState::Closed | PullState::Merged),
        merged_at: pull.merged_at,
        is_own_merge,
    }
}

pub(crate) fn submitted_page(fetcher: &mut Fetcher<'_>, url: &str) -> Result<String, Refusal> {
    match fetcher.page(url, PAGE_BUDGET) {
        Ok(text) if !text.is_empty() => Ok(text),
        // GitHub is not the worker's own host, so its outages do not count against the worker.
        Err(error) if error.is_temporary() && normalize::is_github_url(url) => Err(Refusal::FilesFetchFailed),
        Err(error) if error.is_temporary() => Err(Refusal::PageDown),
        _ => Err(Refusal::PageNotFound),
    }
}

/// Whether the pull request is in the case's repository; `None` if the case has none.
fn is_in_repository(
    fetcher: &mut Fetcher<'_>,
    brief: &Brief,
    link: &Reference,
    pull: &Pull,
) -> Result<Option<bool>, Refusal> {
    let name = &brief.repository;
    let id = match &brief.target {
        Some(target) => Some(target.repository_id),
        None if name.is_empty() => return Ok(None),
        // At any one time a name has one id. Names that differ may still be one repository, before and after a move.
        None if eq_ignore_case(name, &link.repository()) || eq_ignore_case(name, &pull.repository) => {
            Some(pull.repository_id)
        }
        None => unless_gone(fetcher.repository(name), Refusal::PullFetchFailed)?.map(|found| found.id),
    };
    Ok(Some(id == Some(pull.repository_id)))
}

/// The text of the case's source, unless the case already has it. The creator can delete it, so a source that is
/// gone stops nothing: the stored criteria govern.
fn source(
    fetcher: &mut Fetcher<'_>,
    brief: &Brief,
    link: &Reference,
) -> Result<Option<PinnedIssue>, Refusal> {
    let source = match brief.source {
        SourceKind::Issue => parse_issue(&brief.source_url).ok(),
        SourceKind::Pull => parse_pull(&brief.source_url).ok(),
        SourceKind::Manual | SourceKind::Url => None,
    };
    let Some(source) = source.filter(|source| brief.source_text.is_none() && source != link) else {
        return Ok(None);
    };
    let text = if brief.source == SourceKind::Pull {
        fetcher.pull(&source).map(|source| pinned_issue(&source.title, &source.body))
    } else {
        fetcher.issue(&source).map(|source| pinned_issue(&source.title, &source.body))
    };
    unless_gone(text, Refusal::IssueFetchFailed)
}

/// What was fetched, `None` if it is gone for good, or `outage` if it may be there later.
pub(crate) fn unless_gone<T>(fetched: Result<T, FetchError>, outage: Refusal) -> Result<Option<T>, Refusal> {
    match fetched {
        Err(error) if error.is_temporary() => Err(outage),
        fetched => Ok(fetched.ok()),
    }
}
