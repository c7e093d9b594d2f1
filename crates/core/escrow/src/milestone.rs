//! One separately paid piece of a case.

use alloc::string::String;
use alloc::vec::Vec;

use alloy_primitives::Address;

use crate::money::percent_down;
use crate::named::named_enum;
use crate::{Hearing, Pin, Time, Verdict, Wei, limits};

/// Someone who shares in the worker's pay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Member {
    pub address: Address,
    pub percent: u8,
}

/// What a worker hands in.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Proof {
    pub url: String,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Submission {
    pub worker: Address,
    pub proof: Proof,
    pub at: Time,
    /// `None` until validators could reach the evidence.
    pub pin: Option<Pin>,
    /// When validators first found the worker's page down.
    pub down_since: Option<Time>,
}

named_enum! {
    /// Who or what decided a payout.
    Basis {
        Validators = "VALIDATORS",
        /// A revision was asked for and none was left.
        RevisionsExhausted = "REVISIONS_EXHAUSTED",
        RevisionLapsed = "REVISION_LAPSED",
        /// The last submission allowed turned out to be invalid or stayed unreachable.
        NotDelivered = "NOT_DELIVERED",
        Jurors = "JURORS",
        Agreement = "AGREEMENT",
        /// Refunded after 14 days without a verdict.
        Stuck = "STUCK",
        Canceled = "CANCELED",
    }
}

/// The payout that stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Award {
    /// The worker's percentage.
    pub payout: u8,
    pub basis: Basis,
    pub at: Time,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settlement {
    pub at: Time,
    pub paid: Wei,
    pub refunded: Wei,
    /// The worker or the team. Empty when the money went back without the work being weighed.
    pub payees: Vec<Member>,
}

/// Work that was rejected before the milestone reopened.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rejection {
    pub worker: Address,
    /// Empty unless the work was a pull request.
    pub commit: String,
}

/// The payout that one party would settle for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Proposal {
    pub by: Address,
    pub payout: u8,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Milestone {
    /// This milestone's part of the reward.
    pub amount: Wei,
    /// What jurors have been paid out of `amount`.
    pub fees: Wei,
    pub revisions_used: u8,
    /// Submissions ever made.
    pub attempts: u32,
    pub submission: Option<Submission>,
    /// The validators' verdict on `submission`. It stays when jurors overrule it.
    pub verdict: Option<Verdict>,
    pub judged_at: Option<Time>,
    /// The verdict on the submission before this one.
    pub previous_verdict: Option<Verdict>,
    pub award: Option<Award>,
    /// Who has accepted `award`, giving up their appeal.
    pub accepted_by: Vec<Address>,
    pub hearing: Option<Hearing>,
    /// Cleared whenever the facts change, so nobody is held to an offer made on other facts.
    pub proposals: Vec<Proposal>,
    pub settlement: Option<Settlement>,
    pub rejections: Vec<Rejection>,
}

named_enum! {
    /// Where a milestone is in its life.
    Stage {
        Open = "OPEN",
        Submitted = "SUBMITTED",
        Revising = "REVISING",
        Decided = "DECIDED",
        Heard = "IN_HEARING",
        Settled = "SETTLED",
    }
}

impl Milestone {
    pub fn stage(&self) -> Stage {
        if self.settlement.is_some() {
            Stage::Settled
        } else if self.open_hearing().is_some() {
            Stage::Heard
        } else if self.award.is_some() {
            Stage::Decided
        } else if self.verdict.is_some() {
            Stage::Revising
        } else if self.submission.is_some() {
            Stage::Submitted
        } else {
            Stage::Open
        }
    }

    /// Whether work has been handed in and is not settled yet.
    pub fn is_in_flight(&self) -> bool {
        !matches!(self.stage(), Stage::Open | Stage::Settled)
    }

    pub fn is_canceled(&self) -> bool {
        self.award.is_some_and(|award| award.basis == Basis::Canceled)
    }

    pub fn open_hearing(&self) -> Option<&Hearing> {
        self.hearing.as_ref().filter(|hearing| hearing.closed_at.is_none())
    }

    /// The part of the reward still in escrow for this milestone.
    pub fn held(&self) -> Wei {
        if self.settlement.is_some() { 0 } else { self.amount - self.fees }
    }

    /// What an appeal or a flag costs. Never zero, so that no challenge is free.
    pub fn bond(&self) -> Wei {
        percent_down(self.amount, limits::BOND_PERCENT).max(1)
    }

    /// What the jurors who vote share, if they rule.
    pub fn juror_fee(&self) -> Wei {
        percent_down(self.held(), limits::JUROR_FEE_PERCENT)
    }

    /// When the wait for a verdict began: at submission, or again when a hearing on it lapsed.
    pub fn stuck_since(&self) -> Option<Time> {
        let submitted = self.submission.as_ref()?.at;
        Some(self.hearing.as_ref().and_then(|hearing| hearing.closed_at).unwrap_or(submitted))
    }

    pub fn revision_due(&self) -> Option<Time> {
        self.judged_at.filter(|_| self.stage() == Stage::Revising).map(|at| at + limits::REVISION_TIME)
    }

    pub fn has_rejected(&self, worker: Address) -> bool {
        self.rejections.iter().any(|rejection| rejection.worker == worker)
    }

    /// Forgets the submission and all that followed from it.
    pub(crate) fn clear_submission(&mut self) {
        if self.verdict.is_some() {
            self.previous_verdict = self.verdict.take();
        }
        self.submission = None;
        self.judged_at = None;
        self.award = None;
        self.hearing = None;
        self.accepted_by.clear();
        self.proposals.clear();
    }

    pub(crate) fn decide(&mut self, payout: u8, basis: Basis, at: Time) {
        self.award = Some(Award { payout, basis, at });
        self.proposals.clear();
    }
}
