//! What validators decide about a submission.

use alloc::string::String;
use alloc::vec::Vec;

use alloy_primitives::B256;

use crate::named::named_enum;

named_enum! {
    Decision {
        Approve = "APPROVE",
        Reject = "REJECT",
        Partial = "PARTIAL",
        NeedsRevision = "NEEDS_REVISION",
    }
}

impl Decision {
    /// The decision that a payout amounts to.
    pub fn for_payout(payout: u8) -> Self {
        match payout {
            0 => Self::Reject,
            100 => Self::Approve,
            _ => Self::Partial,
        }
    }
}

named_enum! {
    Confidence {
        Low = "LOW",
        Medium = "MEDIUM",
        High = "HIGH",
    }
}

named_enum! {
    ReasonCode {
        SolvesIssue = "SOLVES_ISSUE",
        UnrelatedPr = "UNRELATED_PR",
        IncompleteScope = "INCOMPLETE_SCOPE",
        NeedsTests = "NEEDS_TESTS",
        NeedsReview = "NEEDS_REVIEW",
        Ambiguous = "AMBIGUOUS",
        Other = "OTHER",
    }
}

named_enum! {
    /// Whether the evidence shows that a criterion is met.
    Met {
        Yes = "MET",
        No = "NOT_MET",
        Unclear = "UNCLEAR",
    }
}

named_enum! {
    /// One of the three ways in which graded work is read.
    Lens {
        Literal = "LITERAL",
        Outcome = "OUTCOME",
        Sceptical = "SCEPTICAL",
    }
}

/// What was found for one criterion. Each text is at most `limits::NOTE_CHARS`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub criterion: String,
    pub met: Met,
    /// The file that shows it; empty if there is none.
    pub file: String,
    pub note: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading {
    pub lens: Lens,
    /// 0 to 100.
    pub score: u8,
    pub reason: String,
}

/// The leader's verdict. Validators confirmed its decision, payout and digest; the rest is the leader's word.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// For graded work, `Decision::for_payout(payout)`.
    pub decision: Decision,
    /// 0 to 100. For graded work, the readings' mean plus the bonus.
    pub score: u8,
    /// One of `limits::PAYOUTS`; 0 for a revision.
    pub payout: u8,
    pub confidence: Confidence,
    pub reason_code: ReasonCode,
    pub reason: String,
    /// Empty unless the decision is `NeedsRevision`.
    pub required_revision: String,
    pub missing_requirements: Vec<String>,
    pub findings: Vec<Finding>,
    /// One for each `Lens` for graded work, otherwise none.
    pub readings: Vec<Reading>,
    /// The track-record points that are in the score.
    pub bonus: u8,
    /// Identifies the evidence that was judged.
    pub digest: B256,
}
