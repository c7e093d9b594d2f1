//! Fetches what a judging reads, and checks the facts on the way.

use alloc::string::String;
use alloc::vec::Vec;

use escrow::{Brief, Part, Pin, PinnedPull, Refusal, ensure, first_link};
use normalize::text::{is_one_of_ignore_case, parse_hex_20, pieces};
use normalize::{CheckState, Checks, Diff, FetchError, Fetcher, Pull, PullState, parse_place, parse_pull};

use crate::facts::{FactKind, Facts};
use crate::pin::{Found, unreadable_or};
use crate::surroundings::Surroundings;

/// What the judge reads beside the case itself.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Evidence {
    /// One for each link, or for the text.
    pub exhibits: Vec<Exhibit>,
    /// Whether the case's repository merged it, or must before it is judged. Its quality is then not in question.
    pub is_scope_only: bool,
}

/// What is read at one link.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Exhibit {
    pub link: String,
    /// It has no parts. A folder's text is its page.
    pub pin: Pin,
    /// Of a pull request, a range or a folder.
    pub commits: Option<Commits>,
    /// Of the pinned commits.
    pub diff: Option<Diff>,
    /// The pull request's state now. Like the checks it moves by itself, so it is not in the digest.
    pub state: Option<PullState>,
    /// On the pinned commit; `None` if they were not asked for, or the forge did not give them.
    pub checks: Option<Checks>,
    /// Whether the pull request has commits that came after the pinned one, and are not judged.
    pub has_moved_on: bool,
    /// Unless the question is scope alone.
    pub surroundings: Vec<Surroundings>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Commits {
    pub repository: String,
    /// Empty for a folder.
    pub base: String,
    pub head: String,
}

impl Evidence {
    /// Whether all that was handed in is empty diffs.
    pub fn changes_nothing(&self) -> bool {
        !self.exhibits.is_empty() && self.exhibits.iter().all(Exhibit::changes_nothing)
    }

    pub fn diffs(&self) -> impl Iterator<Item = &Diff> {
        self.exhibits.iter().filter_map(|exhibit| exhibit.diff.as_ref())
    }
}

impl Exhibit {
    pub fn changes_nothing(&self) -> bool {
        self.diff.as_ref().is_some_and(|diff| diff.files.is_empty())
    }

    /// What is pinned, with nothing fetched yet.
    pub fn new(link: &str, pin: Pin) -> Self {
        let commits = pin.pull.as_ref().map(|pull| Commits {
            repository: pull.repository.clone(),
            base: pull.base.clone(),
            head: pull.head.clone(),
        });
        Self { link: link.into(), pin, commits, ..Self::default() }
    }

    fn of_part(link: &str, Part { pull, base, head, text }: Part) -> Self {
        let page = Some(text).filter(|text| !text.is_empty());
        let mut exhibit = Self::new(link, Pin { pull, page, ..Pin::default() });
        if let Some(place) = parse_place(link).filter(|_| !head.is_empty()) {
            exhibit.commits = Some(Commits { repository: place.repository, base, head });
        }
        exhibit
    }
}

/// What an entry has pinned, link by link.
pub fn exhibits(url: &str, mut pin: Pin) -> Vec<Exhibit> {
    let (links, parts) = (pin.part_links(url), core::mem::take(&mut pin.parts));
    let mut exhibits = Vec::new();
    if parts.is_empty() || pin.pull.is_some() {
        exhibits.push(Exhibit::new(first_link(url), pin));
    }
    for (link, part) in links.zip(parts) {
        exhibits.push(Exhibit::of_part(link, part));
    }
    exhibits
}

pub(crate) fn gather(
    fetcher: &mut Fetcher<'_>,
    brief: &Brief,
    Found { pin, mut pull }: Found,
    facts: &mut Facts,
) -> Result<Evidence, Refusal> {
    let mut evidence = Evidence { exhibits: exhibits(&brief.proof_url, pin), is_scope_only: false };
    let merged_at = |at: usize| evidence.exhibits[at].pin.pull.as_ref()?.merged_at.or(Some(u64::MAX));
    let mut last_merged = 0;
    for at in 1..evidence.exhibits.len() {
        if merged_at(at) > merged_at(last_merged) {
            last_merged = at;
        }
    }
    for (at, exhibit) in evidence.exhibits.iter_mut().enumerate() {
        facts.link = Some(at);
        if let Some(pinned) = exhibit.pin.pull.clone() {
            // A later pull request may be there to mend the checks of an earlier one.
            let counts_checks = at == last_merged || !brief.pays_author;
            read_pull(fetcher, brief, &pinned, pull.take(), counts_checks, facts, exhibit)?;
        } else if let Some(range) = exhibit.commits.as_ref().filter(|commits| !commits.base.is_empty()) {
            exhibit.diff = Some(read_diff(fetcher, brief, &range.repository, &range.base, &range.head)?);
        }
    }
    facts.link = None;
    if evidence.exhibits.len() > 1 {
        let diffs = evidence.exhibits.iter_mut().filter_map(|exhibit| exhibit.diff.as_mut());
        Diff::fit_together(diffs.collect(), &brief.criteria);
    }
    Ok(evidence)
}

fn hidden_or(error: FetchError, refusal: Refusal) -> Refusal {
    if error == FetchError::Missing { Refusal::PullHidden } else { unreadable_or(error, refusal) }
}

fn commit(digits: &str) -> Result<[u8; 20], Refusal> {
    parse_hex_20(digits).ok_or(Refusal::FilesFetchFailed)
}

fn read_diff(
    fetcher: &mut Fetcher<'_>,
    brief: &Brief,
    repository: &str,
    base: &str,
    head: &str,
) -> Result<Diff, Refusal> {
    let diff = fetcher.diff(repository, [&commit(base)?, &commit(head)?], &brief.criteria);
    diff.map_err(|error| hidden_or(error, Refusal::FilesFetchFailed))
}

fn read_pull(
    fetcher: &mut Fetcher<'_>,
    brief: &Brief,
    pinned: &PinnedPull,
    pull: Option<Pull>,
    counts_checks: bool,
    facts: &mut Facts,
    exhibit: &mut Exhibit,
) -> Result<(), Refusal> {
    let head = commit(&pinned.head)?;
    let link = parse_pull(&exhibit.link).map_err(|_| Refusal::InvalidPullUrl)?;
    let mut repository = link.repository();
    // Merged work no longer moves, and its commits fix its diff whoever serves them, so the diff is all that it takes.
    let reads_checks = counts_checks
        && (pinned.merged_at.is_none() || brief.checks_must_pass || asks_for_checks(&brief.criteria));
    exhibit.state = Some(PullState::Merged);
    if reads_checks {
        let pull = pull.map_or_else(|| fetcher.pull(&link), Ok);
        let pull = pull.map_err(|error| hidden_or(error, Refusal::PullFetchFailed))?;
        // The repository's owner can hide it, or give its name to another. Neither is the worker's fault.
        ensure(pull.repository_id == pinned.repository_id, Refusal::PullHidden)?;
        (exhibit.state, exhibit.has_moved_on) = (Some(pull.state), pull.head != head);
        repository = pull.repository;
    }
    exhibit.diff = Some(read_diff(fetcher, brief, &repository, &pinned.base, &pinned.head)?);
    if !reads_checks {
        return Ok(());
    }
    let mut unread = Refusal::ChecksFetchFailed;
    let checks = fetcher.checks(&repository, &head, &brief.checks);
    exhibit.checks = checks.map_err(|error| unread = unreadable_or(error, unread)).ok();
    if brief.checks_must_pass {
        let passed = match exhibit.checks.as_ref().map(Checks::state) {
            Some(CheckState::Passed) => Ok(()),
            Some(CheckState::Pending) => Err(Refusal::ChecksPending),
            Some(CheckState::Failed) => Err(Refusal::ChecksFailed),
            Some(CheckState::None) => Err(Refusal::ChecksMissing),
            Some(CheckState::TooMany) | None => Err(unread),
        };
        facts.check(FactKind::Checks, passed)?;
    } else if exhibit.checks.is_none()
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
