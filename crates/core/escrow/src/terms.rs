//! What a creator fixes when opening a case.

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use alloy_primitives::Address;

use crate::named::named_enum;
use crate::{Time, limits};

named_enum! {
    /// Where the task comes from.
    SourceKind {
        Manual = "MANUAL",
        Issue = "GITHUB_ISSUE",
        Pull = "GITHUB_PR",
        Url = "URL_SPEC",
    }
}

named_enum! {
    /// What the worker hands in.
    EvidenceKind {
        Pull = "GITHUB_PR",
        Issue = "GITHUB_ISSUE",
        Url = "URL_DOCUMENT",
        Text = "TEXT_SUBMISSION",
    }
}

named_enum! {
    Grading {
        /// One of the four decisions.
        Verdict = "VERDICT",
        /// Three readings, whose mean becomes the payout.
        Graded = "GRADED",
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MilestoneTerms {
    /// Empty, like the criteria, for the one milestone of a plain bounty.
    pub title: String,
    /// Judged together with the case's criteria.
    pub criteria: String,
    /// A percentage if the shares add up to 100; an amount if they add up to the reward.
    pub share: u128,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Terms {
    pub title: String,
    pub description: String,
    /// Apply to every milestone. Optional when each milestone has its own.
    pub criteria: String,
    pub source: SourceKind,
    pub source_url: String,
    pub evidence: EvidenceKind,
    pub grading: Grading,
    pub milestones: Vec<MilestoneTerms>,
    pub deadline: Option<Time>,
    /// The only account that may work on the case.
    pub assignee: Option<Address>,
    pub max_revisions: u8,
    pub stake_percent: u8,
    /// Seconds. An assignee has until the deadline instead, or 30 days.
    pub claim_length: u64,
    /// Seconds.
    pub dispute_window: u64,
    /// Three chosen by the creator, or none to seat them from the roster.
    pub named_jurors: Vec<Address>,
    pub must_be_merged: bool,
    pub checks_must_pass: bool,
    /// Applies to pull requests only.
    pub prove_authorship: bool,
    /// Applies to cases without an assignee only.
    pub reopen_on_rejection: bool,
    pub track_record_bonus: bool,
}

impl Default for Terms {
    /// A plain bounty on a pull request, still without its title and criteria.
    fn default() -> Self {
        Self {
            title: String::new(),
            description: String::new(),
            criteria: String::new(),
            source: SourceKind::Manual,
            source_url: String::new(),
            evidence: EvidenceKind::Pull,
            grading: Grading::Verdict,
            milestones: vec![MilestoneTerms { title: String::new(), criteria: String::new(), share: 100 }],
            deadline: None,
            assignee: None,
            max_revisions: limits::DEFAULT_REVISIONS,
            stake_percent: 0,
            claim_length: limits::DEFAULT_CLAIM_LENGTH,
            dispute_window: limits::DEFAULT_DISPUTE_WINDOW,
            named_jurors: Vec::new(),
            must_be_merged: false,
            checks_must_pass: false,
            prove_authorship: true,
            reopen_on_rejection: true,
            track_record_bonus: false,
        }
    }
}

impl SourceKind {
    pub fn is_on_github(self) -> bool {
        matches!(self, Self::Issue | Self::Pull)
    }
}

impl Terms {
    /// Sets the assignee. Authorship needs no proof from someone whom the creator chose.
    #[must_use]
    pub fn assigned_to(self, assignee: Option<Address>) -> Self {
        Self { assignee, prove_authorship: assignee.is_none(), ..self }
    }

    /// Whether this is a plain bounty, whose one milestone has no name of its own.
    pub fn is_plain(&self) -> bool {
        matches!(&self.milestones[..], [only] if only.title.is_empty())
    }

    pub fn is_past_deadline(&self, now: Time) -> bool {
        self.deadline.is_some_and(|deadline| now > deadline)
    }
}
