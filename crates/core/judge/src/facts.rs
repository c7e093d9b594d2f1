//! What code can establish about a submission before any model is asked.

use alloc::vec::Vec;

use escrow::{Brief, Refusal, links};

/// A condition that a submission must meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FactKind {
    Readable,
    SameRepository,
    Authorship,
    Payee,
    Merged,
    Earlier,
    Checks,
    Changes,
    Seen,
}

impl FactKind {
    /// A stable name, for programs.
    pub fn name(self) -> &'static str {
        match self {
            Self::Readable => "readable",
            Self::SameRepository => "same_repository",
            Self::Authorship => "authorship",
            Self::Payee => "payee",
            Self::Merged => "merged",
            Self::Earlier => "earlier_work",
            Self::Checks => "checks",
            Self::Changes => "changes",
            Self::Seen => "seen",
        }
    }

    /// The condition, for people.
    pub fn label(self) -> &'static str {
        match self {
            Self::Readable => "The evidence can be read",
            Self::SameRepository => "It is in the case's repository",
            Self::Authorship => "Its description names the worker",
            Self::Payee => "It is clear whom it pays",
            Self::Merged => "It is merged",
            Self::Earlier => "The other pull requests are its author's, and are merged",
            Self::Checks => "Its checks pass",
            Self::Changes => "It changes at least one file",
            Self::Seen => "The judge can read every file that it changes",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Pass,
    /// The worker has something to put right.
    Fail,
    /// It may pass later, with no change to the work.
    Wait,
}

impl Standing {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Wait => "wait",
        }
    }
}

/// One condition, as it stands now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fact {
    pub kind: FactKind,
    pub standing: Standing,
    /// What the contract would answer; `None` when it passes.
    pub refusal: Option<Refusal>,
    /// Which of several links does not meet it, counted from 0.
    pub link: Option<usize>,
}

impl Fact {
    pub(crate) fn new(kind: FactKind, refusal: Option<Refusal>, link: Option<usize>) -> Self {
        let standing = match refusal {
            None => Standing::Pass,
            Some(
                Refusal::AuthorshipMissing
                | Refusal::WorkerLineRequired
                | Refusal::PullClosed
                | Refusal::MergedElsewhere
                | Refusal::MergedBeforeCase
                | Refusal::MergedAsCopy
                | Refusal::NotEarlierWork
                | Refusal::ChecksFailed,
            ) => Standing::Fail,
            Some(refusal) if is_fault_of_link(refusal) => Standing::Fail,
            Some(_) => Standing::Wait,
        };
        Self { kind, standing, refusal, link }
    }

    /// The one among several links that does not meet it.
    pub fn link_in(self, brief: &Brief) -> Option<&str> {
        links(&brief.proof_url).nth(self.link?)
    }

    /// What to do about it; `None` when it passes.
    pub fn advice(self) -> Option<&'static str> {
        self.refusal.map(Refusal::sentence)
    }
}

/// Whether an inspection refuses a link for this, rather than left to wait.
pub(crate) fn is_fault_of_link(refusal: Refusal) -> bool {
    matches!(
        refusal,
        Refusal::InvalidPullUrl
            | Refusal::InvalidIssueUrl
            | Refusal::PullNotFound
            | Refusal::IssueNotFound
            | Refusal::IssueIsPull
            | Refusal::PageNotFound
            | Refusal::NotText
            | Refusal::CommitNotFound
            | Refusal::FirstCommit
            | Refusal::EmptyDiff
            | Refusal::EvidenceTooLarge
            | Refusal::RepositoryMismatch
    )
}

/// The facts checked so far. A validator stops at the first that fails; a preview goes on to show them all.
pub(crate) struct Facts {
    pub(crate) checked: Vec<(FactKind, Option<Refusal>, Option<usize>)>,
    /// The link that is being read.
    pub(crate) link: Option<usize>,
    stops_at_failure: bool,
}

impl Facts {
    pub(crate) fn until_one_fails() -> Self {
        Self { checked: Vec::new(), link: None, stops_at_failure: true }
    }

    pub(crate) fn all() -> Self {
        Self { checked: Vec::new(), link: None, stops_at_failure: false }
    }

    pub(crate) fn check(&mut self, kind: FactKind, result: Result<(), Refusal>) -> Result<(), Refusal> {
        self.checked.push((kind, result.err(), self.link));
        if self.stops_at_failure { result } else { Ok(()) }
    }
}
