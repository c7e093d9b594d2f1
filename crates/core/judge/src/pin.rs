//! Fixes what was entered, and the facts about it, as they stand now.

use alloc::string::String;

use escrow::{Author, Brief, EvidenceKind, Pin, PinnedIssue, PinnedPull, Refusal, ensure, first_link};
use normalize::text::{eq_ignore_case, excerpt, hex};
use normalize::{
    FetchError, Fetcher, PAGE_BUDGET, Pull, PullState, Reference, named_worker, parse_issue, parse_pull,
};

use crate::delivery;
use crate::facts::{FactKind, Facts};

// In bytes. The contract stores all of these.
const TITLE_BUDGET: usize = escrow::limits::SOURCE_TITLE_BYTES;
const DESCRIPTION_BUDGET: usize = 4_000;
const ISSUE_BUDGET: usize = 12_000;

/// A pin, with what was fetched on the way to it, so that a preview need not fetch that again.
#[derive(Default)]
pub(crate) struct Found {
    pub(crate) pin: Pin,
    pub(crate) pull: Option<Pull>,
}

impl From<Pin> for Found {
    fn from(pin: Pin) -> Self {
        Self { pin, pull: None }
    }
}

pub(crate) fn pin(fetcher: &mut Fetcher<'_>, brief: &Brief, facts: &mut Facts) -> Result<Found, Refusal> {
    if brief.is_delivery() && (brief.pin.is_none() || brief.follows_parts()) {
        return delivery::pin(fetcher, brief, facts);
    }
    let (mut found, link) = (Found::default(), first_link(&brief.proof_url));
    match brief.evidence {
        EvidenceKind::Text => {}
        EvidenceKind::Url => found.pin.page = Some(submitted_page(fetcher, link)?),
        EvidenceKind::Issue => found.pin.issue = Some(pin_issue(fetcher, link)?),
        EvidenceKind::Pull => {
            let (pinned, pull) = pin_pull(fetcher, brief, link, facts)?;
            (found.pin.pull, found.pull) = (Some(pinned), Some(pull));
        }
    }
    Ok(found)
}

pub(crate) fn pin_issue(fetcher: &mut Fetcher<'_>, link: &str) -> Result<PinnedIssue, Refusal> {
    let link = parse_issue(link).map_err(|_| Refusal::InvalidIssueUrl)?;
    let issue = fetcher.issue(&link).map_err(|error| match error {
        FetchError::Missing => Refusal::IssueNotFound,
        FetchError::IssueIsPull => Refusal::IssueIsPull,
        error => unreadable_or(error, Refusal::IssueFetchFailed),
    })?;
    Ok(pinned_issue(&issue.title, &issue.body))
}

pub(crate) fn pin_pull(
    fetcher: &mut Fetcher<'_>,
    brief: &Brief,
    link: &str,
    facts: &mut Facts,
) -> Result<(PinnedPull, Pull), Refusal> {
    let link = parse_pull(link).map_err(|_| Refusal::InvalidPullUrl)?;
    let pull = fetcher.pull(&link).map_err(|error| match error {
        FetchError::Missing => Refusal::PullNotFound,
        error => unreadable_or(error, Refusal::PullFetchFailed),
    })?;
    if let Some(is_same) = is_in_repository(fetcher, brief, &link, &pull)? {
        facts.check(FactKind::SameRepository, ensure(is_same, Refusal::RepositoryMismatch))?;
    }
    let is_own_merge = pull.merged_at.is_some()
        && brief.counts_merges()
        && fetcher.is_own_merge(&pull).map_err(|error| unreadable_or(error, Refusal::PullFetchFailed))?;
    let mut pinned = pinned_pull(&pull, is_own_merge);
    if brief.pin.is_some() {
        // The words that were first pinned stand, so the leader need not publish any again.
        (pinned.title, pinned.description) = Default::default();
    }
    Ok((pinned, pull))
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
        Ok(_) | Err(FetchError::Missing) => Err(Refusal::PageNotFound),
        Err(error) => Err(unreadable_or(error, Refusal::PageDown)),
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
        None => match fetcher.repository(name) {
            Err(error) if error.is_temporary() => return Err(Refusal::PullFetchFailed),
            found => found.ok().map(|found| found.id),
        },
    };
    Ok(Some(id == Some(pull.repository_id)))
}

pub(crate) fn unreadable_or(error: FetchError, refusal: Refusal) -> Refusal {
    match error {
        FetchError::TooLarge => Refusal::EvidenceTooLarge,
        FetchError::NotText => Refusal::NotText,
        _ => refusal,
    }
}
