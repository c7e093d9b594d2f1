//! Fixes what was submitted, so that later pushes and edits are not judged.

use alloc::string::String;

use escrow::{Brief, EvidenceKind, Pin, PinnedIssue, PinnedPull, Refusal, SourceKind, ensure};
use normalize::text::{eq_ignore_case, excerpt, hex};
use normalize::{FetchError, Fetcher, PAGE_BUDGET, Pull, Reference, names_author, parse_issue, parse_pull};

use crate::facts::{FactKind, Facts};

// In bytes. The contract stores all of these.
const TITLE_BUDGET: usize = 1_024;
const DESCRIPTION_BUDGET: usize = 4_000;
const ISSUE_BUDGET: usize = 12_000;

/// A pin, with what was fetched on the way to it, so that a judging need not fetch that again.
#[derive(Default)]
pub(crate) struct Found {
    pub(crate) pin: Pin,
    pub(crate) pull: Option<Pull>,
    pub(crate) page: Option<String>,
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
            let authored = names_author(&pull.body, brief.worker);
            // An outage while reading the source must not hide what is already known to be wrong.
            let source = source(fetcher, brief, &link, &pull, facts);
            if brief.prove_authorship && source != Err(Refusal::RepositoryMismatch) {
                facts.check(FactKind::Authorship, ensure(authored, Refusal::AuthorshipMissing))?;
            }
            found.pin = Pin { pull: Some(pinned_pull(&pull, authored)), issue: source? };
            found.pull = Some(pull);
        }
    }
    Ok(found)
}

/// An issue's text as the contract stores it.
pub fn pinned_issue(title: &str, body: &str) -> PinnedIssue {
    PinnedIssue { title: excerpt(title, TITLE_BUDGET), body: excerpt(body, ISSUE_BUDGET) }
}

fn pinned_pull(pull: &Pull, authored: bool) -> PinnedPull {
    PinnedPull {
        repository_id: pull.repository_id,
        repository: pull.repository.clone(),
        number: pull.number,
        base: hex(&pull.base),
        head: hex(&pull.head),
        title: excerpt(&pull.title, TITLE_BUDGET),
        description: excerpt(&pull.body, DESCRIPTION_BUDGET),
        authored,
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

/// Checks that the pull request is in the repository of the case's source, and reads that source. The creator
/// can delete it, so a source that is gone stops nothing: the stored criteria govern.
fn source(
    fetcher: &mut Fetcher<'_>,
    brief: &Brief,
    link: &Reference,
    pull: &Pull,
    facts: &mut Facts,
) -> Result<Option<PinnedIssue>, Refusal> {
    let source = match brief.source {
        SourceKind::Issue => parse_issue(&brief.source_url),
        SourceKind::Pull => parse_pull(&brief.source_url),
        SourceKind::Manual | SourceKind::Url => return Ok(None),
    };
    let source = source.map_err(|_| Refusal::RepositoryMismatch)?;
    let read = if source == *link {
        Err(FetchError::Missing)
    } else if brief.source == SourceKind::Pull {
        fetcher.pull(&source).map(|source| (pinned_issue(&source.title, &source.body), source.repository))
    } else {
        fetcher.issue(&source).map(|source| (pinned_issue(&source.title, &source.body), source.repository))
    };
    let (text, current_name) = match read {
        Ok((text, current_name)) => (Some(text), current_name),
        Err(error) if error.is_temporary() => return Err(Refusal::IssueFetchFailed),
        Err(_) => (None, String::new()),
    };
    // At any one time a name has one id. Names that differ may still be one repository, before and after a move.
    let name = source.repository();
    let is_same = eq_ignore_case(&name, &link.repository())
        || eq_ignore_case(&name, &pull.repository)
        || eq_ignore_case(&current_name, &pull.repository)
        || match fetcher.repository_id(&name) {
            Err(error) if error.is_temporary() => return Err(Refusal::IssueFetchFailed),
            id => id == Ok(pull.repository_id),
        };
    facts.check(FactKind::SameRepository, ensure(is_same, Refusal::RepositoryMismatch))?;
    Ok(text)
}
