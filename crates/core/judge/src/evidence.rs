//! Fetches what a judging reads, and checks the facts on the way.

use alloc::string::String;
use alloc::vec::Vec;

use escrow::{Brief, EvidenceKind, Pin, PinnedPull, Refusal, SourceKind, ensure};
use normalize::text::parse_hex_20;
use normalize::{CheckState, Checks, Diff, FetchError, Fetcher, Pull, PullState, parse_pull};

use crate::facts::{FactKind, Facts};
use crate::pin::{Found, submitted_page, unless_gone};
use crate::surroundings::Surroundings;

/// The bytes of a prompt that the case's source page may take.
const SOURCE_BUDGET: usize = 16_000;

/// What the judge reads beside the case itself.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Evidence {
    pub pin: Pin,
    /// Of the pinned commits.
    pub diff: Option<Diff>,
    /// The text of the submitted page.
    pub page: Option<String>,
    /// The text of the case's source page; `None` if it has none, or that page is gone.
    pub source_page: Option<String>,
    /// The pull request's state now. Like the checks it moves by itself, so it is not in the digest.
    pub state: Option<PullState>,
    /// On the pinned commit; `None` if GitHub did not give them.
    pub checks: Option<Checks>,
    /// Whether the pull request has commits that came after the pinned one, and are not judged.
    pub has_moved_on: bool,
    /// Whether the case's repository merged it, or must before it is judged. Its quality is then not in question.
    pub is_scope_only: bool,
    /// For any other pull request.
    pub surroundings: Vec<Surroundings>,
}

impl Evidence {
    /// Whether this is a pull request with an empty diff.
    pub fn changes_nothing(&self) -> bool {
        self.diff.as_ref().is_some_and(|diff| diff.files.is_empty())
    }
}

pub(crate) fn gather(
    fetcher: &mut Fetcher<'_>,
    brief: &Brief,
    Found { pin, pull, page }: Found,
    facts: &mut Facts,
) -> Result<Evidence, Refusal> {
    let mut evidence = Evidence { page, ..Evidence::default() };
    if brief.evidence == EvidenceKind::Url && evidence.page.is_none() {
        // It was there at submission, so a page that has gone since is down, and not a bad link.
        let down = |refusal| if refusal == Refusal::PageNotFound { Refusal::PageDown } else { refusal };
        evidence.page = Some(submitted_page(fetcher, &brief.proof_url).map_err(down)?);
    }
    if brief.source == SourceKind::Url {
        let page = fetcher.page(&brief.source_url, SOURCE_BUDGET);
        evidence.source_page = unless_gone(page, Refusal::SourceFetchFailed)?;
    }
    if let Some(pinned) = &pin.pull {
        let link = parse_pull(&brief.proof_url).map_err(|_| Refusal::InvalidPullUrl)?;
        let pull =
            pull.map_or_else(|| fetcher.pull(&link), Ok).map_err(hidden_or(Refusal::PullFetchFailed))?;
        // The repository's owner can hide it, or give its name to another. Neither is the worker's fault.
        ensure(pull.repository_id == pinned.repository_id, Refusal::PullHidden)?;
        read_pull(fetcher, brief, pinned, &pull, facts, &mut evidence)?;
    }
    evidence.pin = pin;
    Ok(evidence)
}

fn hidden_or(refusal: Refusal) -> impl Fn(FetchError) -> Refusal {
    move |error| if error == FetchError::Missing { Refusal::PullHidden } else { refusal }
}

fn read_pull(
    fetcher: &mut Fetcher<'_>,
    brief: &Brief,
    pinned: &PinnedPull,
    pull: &Pull,
    facts: &mut Facts,
    evidence: &mut Evidence,
) -> Result<(), Refusal> {
    let commit = |digits| parse_hex_20(digits).ok_or(Refusal::FilesFetchFailed);
    let (base, head) = (commit(&pinned.base)?, commit(&pinned.head)?);
    evidence.state = Some(pull.state);
    evidence.has_moved_on = pull.head != head;
    // The diff comes before the checks, which may use up the requests that are left.
    let diff = fetcher.diff(&pull.repository, [&base, &head], &brief.criteria);
    evidence.diff = Some(diff.map_err(hidden_or(Refusal::FilesFetchFailed))?);
    evidence.checks = fetcher.checks(&pull.repository, &head).ok();
    if brief.checks_must_pass {
        let passed = match evidence.checks.as_ref().map(Checks::state) {
            Some(CheckState::Passed) => Ok(()),
            Some(CheckState::Pending) => Err(Refusal::ChecksPending),
            Some(CheckState::Failed) => Err(Refusal::ChecksFailed),
            Some(CheckState::None) => Err(Refusal::ChecksMissing),
            Some(CheckState::TooMany) | None => Err(Refusal::ChecksFetchFailed),
        };
        facts.check(FactKind::Checks, passed)?;
    }
    Ok(())
}
