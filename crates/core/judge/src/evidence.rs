//! Fetches what a judging reads, and checks the facts on the way.

use alloc::vec::Vec;

use escrow::{Brief, Pin, PinnedPull, Refusal, ensure};
use normalize::text::{is_one_of_ignore_case, parse_hex_20, pieces};
use normalize::{CheckState, Checks, Diff, FetchError, Fetcher, Pull, PullState, parse_pull};

use crate::facts::{FactKind, Facts};
use crate::pin::{Found, too_large_or};
use crate::surroundings::Surroundings;

/// What the judge reads beside the case itself.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Evidence {
    pub pin: Pin,
    /// Of the pinned commits.
    pub diff: Option<Diff>,
    /// The pull request's state now. Like the checks it moves by itself, so it is not in the digest.
    pub state: Option<PullState>,
    /// On the pinned commit; `None` if they were not asked for, or GitHub did not give them.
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
    Found { pin, pull }: Found,
    facts: &mut Facts,
) -> Result<Evidence, Refusal> {
    let mut evidence = Evidence::default();
    if let Some(pinned) = &pin.pull {
        read_pull(fetcher, brief, pinned, pull, facts, &mut evidence)?;
    }
    evidence.pin = pin;
    Ok(evidence)
}

fn hidden_or(refusal: Refusal) -> impl Fn(FetchError) -> Refusal {
    move |error| if error == FetchError::Missing { Refusal::PullHidden } else { too_large_or(error, refusal) }
}

fn read_pull(
    fetcher: &mut Fetcher<'_>,
    brief: &Brief,
    pinned: &PinnedPull,
    pull: Option<Pull>,
    facts: &mut Facts,
    evidence: &mut Evidence,
) -> Result<(), Refusal> {
    let commit = |digits| parse_hex_20(digits).ok_or(Refusal::FilesFetchFailed);
    let (base, head) = (commit(&pinned.base)?, commit(&pinned.head)?);
    let link = parse_pull(&brief.proof_url).map_err(|_| Refusal::InvalidPullUrl)?;
    let mut repository = link.repository();
    // Merged work no longer moves, and its commits fix its diff whoever serves them, so the diff is all that it takes.
    let reads_checks =
        pinned.merged_at.is_none() || brief.checks_must_pass || asks_for_checks(&brief.criteria);
    evidence.state = Some(PullState::Merged);
    if reads_checks {
        let pull =
            pull.map_or_else(|| fetcher.pull(&link), Ok).map_err(hidden_or(Refusal::PullFetchFailed))?;
        // The repository's owner can hide it, or give its name to another. Neither is the worker's fault.
        ensure(pull.repository_id == pinned.repository_id, Refusal::PullHidden)?;
        (evidence.state, evidence.has_moved_on) = (Some(pull.state), pull.head != head);
        repository = pull.repository;
    }
    let diff = fetcher.diff(&repository, [&base, &head], &brief.criteria);
    evidence.diff = Some(diff.map_err(hidden_or(Refusal::FilesFetchFailed))?);
    let mut unread = Refusal::ChecksFetchFailed;
    if reads_checks {
        let checks = fetcher.checks(&repository, &head, &brief.checks);
        evidence.checks = checks.map_err(|error| unread = too_large_or(error, unread)).ok();
    }
    if brief.checks_must_pass {
        let passed = match evidence.checks.as_ref().map(Checks::state) {
            Some(CheckState::Passed) => Ok(()),
            Some(CheckState::Pending) => Err(Refusal::ChecksPending),
            Some(CheckState::Failed) => Err(Refusal::ChecksFailed),
            Some(CheckState::None) => Err(Refusal::ChecksMissing),
            Some(CheckState::TooMany) | None => Err(unread),
        };
        facts.check(FactKind::Checks, passed)?;
    } else if evidence.checks.is_none()
        && unread == Refusal::ChecksFetchFailed
        && asks_for_checks(&brief.criteria)
    {
        // Work gets one verdict, and an outage must not decide a criterion.
        facts.check(FactKind::Checks, Err(unread))?;
    }
    Ok(())
}

/// Whether a criterion says something like "CI is green", which the judge cannot tell from a diff.
fn asks_for_checks(criteria: &str) -> bool {
    pieces(criteria, "\n").any(|line| {
        let is_mark = |c: char| c.is_ascii_punctuation();
        let has =
            |words| pieces(line, " ").any(|word| is_one_of_ignore_case(word.trim_matches(is_mark), words));
        has("checks ci") && has("pass passes passing passed green succeed succeeds")
    })
}
