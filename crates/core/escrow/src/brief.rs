//! The questions that the rules put to validators, and the answers that they accept.

use alloc::string::String;

use alloy_primitives::Address;

use crate::{EvidenceKind, Grading, Refusal, SourceKind, Verdict};

/// A pull request as it stood at submission. Later pushes and edits are not judged.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PinnedPull {
    /// The base repository's id, which survives a rename or a move.
    pub repository_id: u64,
    /// The base repository's `owner/name` when it was pinned.
    pub repository: String,
    pub number: u64,
    pub base: String,
    pub head: String,
    pub title: String,
    pub description: String,
    /// Whether the description had the worker's authorship line.
    pub authored: bool,
}

/// An issue as it stood at submission.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PinnedIssue {
    pub title: String,
    pub body: String,
}

/// What validators agreed on at submission. Web pages are too volatile to pin, and are read when judged.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pin {
    /// For pull request evidence.
    pub pull: Option<PinnedPull>,
    /// The case's source issue, or the submitted issue for issue evidence. No case has both.
    pub issue: Option<PinnedIssue>,
}

/// Everything that validators are told about one submission. All of its text is untrusted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Brief {
    pub title: String,
    pub description: String,
    /// Empty for a plain bounty.
    pub milestone_title: String,
    /// The case's criteria, then the milestone's, on separate lines.
    pub criteria: String,
    pub source: SourceKind,
    /// Canonical for a GitHub source.
    pub source_url: String,
    pub evidence: EvidenceKind,
    pub grading: Grading,
    pub must_be_merged: bool,
    pub checks_must_pass: bool,
    pub prove_authorship: bool,
    /// Track-record points to add to a graded score.
    pub bonus: u8,
    pub worker: Address,
    /// Canonical, and of the kind that `evidence` asks for. With text evidence it is optional and not fetched.
    pub proof_url: String,
    pub proof_text: String,
    /// `None` at submission, and at judging if GitHub was down at submission.
    pub pin: Option<Pin>,
}

/// What validators saw at submission. Text evidence is not inspected.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Inspection {
    /// The link exists, is in the right repository and, where that is required, is the worker's.
    Pinned(Pin),
    /// The link is missing, in the wrong repository or someone else's.
    Refused(Refusal),
    /// The host did not answer. The submission stands, and the first judging pins it.
    Unreachable,
}

/// What validators concluded when asked to judge.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(clippy::large_enum_variant, reason = "one is made for each transaction")]
pub enum Judgement {
    /// `pin` is the brief's own, or the new one if the brief had none.
    Decided { verdict: Verdict, pin: Pin },
    /// Nothing changes and anyone may retry: not merged, checks not green, GitHub or the model down.
    Wait(Refusal),
    /// A submission without a pin turned out to be one that would have been refused. It goes back to the worker.
    Invalid(Refusal),
    /// The worker's own page could not be read.
    PageDown,
}

/// The validators, as the rules see them. An answer has already passed consensus.
pub trait Validators {
    fn inspect(&mut self, brief: &Brief) -> Inspection;
    fn judge(&mut self, brief: &Brief) -> Judgement;
}
