//! One piece of work on a milestone. Its texts are in records of their own, so that changing it stays cheap.

use alloc::string::String;
use alloc::vec::Vec;

use alloy_primitives::Address;

use crate::named::named_enum;
use crate::{Author, CaseId, Decision, EntryNumber, Hearing, Member, Pin, Time, Wei};

/// What a worker hands in.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Proof {
    /// One link, or a delivery's with a space between them.
    pub url: String,
    pub text: String,
}

impl Proof {
    pub(crate) fn of_link(url: &str) -> Self {
        Self { url: url.into(), text: String::new() }
    }
}

/// An entry's texts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Work {
    /// The work itself, or a note for the judge.
    pub text: String,
    /// `None` until validators could reach the evidence.
    pub pin: Option<Pin>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PullId {
    pub repository_id: u64,
    pub number: u64,
}

/// What a pull request's latest payee has had for it, on one creator's cases.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PaidPull {
    pub pull: PullId,
    /// The account or, if that is `None`, the address that the pay was for.
    pub author: Option<u64>,
    pub address: Option<Address>,
    /// Where it was last paid.
    pub case: CaseId,
    pub milestone: u32,
    /// What each of that case's funders has paid them in all.
    pub parts: Vec<Share>,
}

/// The latest part that a merge bounty's milestone paid for a pull request, by a verdict or a ruling. Its record of pay
/// cannot say so, since a wei on another case rewrites that.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PartlyPaid {
    pub milestone: u32,
    pub pull: PullId,
    /// All that each funder had paid for it by then, here or elsewhere. The part took that into account.
    pub earned: Vec<Share>,
    /// Whether all of the part was for criteria, which are not judged again.
    pub has_met_some: bool,
    /// Whether jurors gave it before this pull request was merged.
    pub was_unmerged: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Merge {
    pub at: Time,
    pub recorded_at: Time,
}

/// What the rules need of the verdict that stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Judging {
    pub at: Time,
    pub decision: Decision,
    pub score: u8,
    /// One bit for each criterion, lowest first: those paid for before, which were not judged, and those that it meets.
    pub met_before: u32,
    pub met: u32,
    /// False if it meets all that were open.
    pub leaves_criteria: bool,
}

named_enum! {
    /// Who or what decided a payout.
    Basis {
        Validators = "VALIDATORS",
        /// A revision was asked for and none could be made.
        RevisionsExhausted = "REVISIONS_EXHAUSTED",
        RevisionLapsed = "REVISION_LAPSED",
        /// Only in format 1: the last submission allowed was invalid or stayed unreachable.
        NotDelivered = "NOT_DELIVERED",
        Jurors = "JURORS",
        Agreement = "AGREEMENT",
        /// A hire refunded after 14 days without a verdict.
        Stuck = "STUCK",
        Canceled = "CANCELED",
        /// The funders paid in full without asking the payee.
        Award = "AWARD",
        /// Merged work that was then hidden, and on which no juror voted.
        Unreadable = "UNREADABLE",
    }
}

impl Basis {
    /// Whether validators or jurors weighed the work.
    pub fn is_judged(self) -> bool {
        matches!(self, Self::Validators | Self::RevisionsExhausted | Self::RevisionLapsed | Self::Jurors)
    }
}

/// The part of a milestone that an entry is to get.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Payout {
    pub percent: u8,
    pub basis: Basis,
    pub at: Time,
}

/// The payout that one party would settle for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Proposal {
    pub by: Address,
    pub payout: u8,
    /// What the milestone held then. The offer is void once that changes.
    pub held: Wei,
}

named_enum! {
    EndReason {
        Paid = "PAID",
        Rejected = "REJECTED",
        Withdrawn = "WITHDRAWN",
        /// Its pull request stayed closed without a merge.
        Closed = "CLOSED",
        /// Its link turned out to be invalid or, in format 1, its page stayed down.
        Voided = "VOIDED",
        /// A hire's entry that got no verdict, and was reset or refunded.
        Stuck = "STUCK",
        /// Its milestone was settled without it.
        Outrun = "OUTRUN",
        /// Its payee has had as much for its pull request from other milestones.
        PaidElsewhere = "PAID_ELSEWHERE",
        /// A funder named it for an award, and it never raced.
        Nominated = "NOMINATED",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ending {
    pub reason: EndReason,
    pub at: Time,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    pub address: Address,
    pub amount: Wei,
}

impl Share {
    pub(crate) fn each(addresses: impl Iterator<Item = Address>, amounts: &[Wei]) -> Vec<Self> {
        addresses.zip(amounts).map(|(address, &amount)| Self { address, amount }).collect()
    }

    /// The sum of those that are this address's.
    pub(crate) fn total(shares: &[Self], address: Address) -> Wei {
        shares.iter().filter(|share| share.address == address).map(|share| share.amount).sum()
    }
}

/// Money that waits for an entry's author to link their account.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hold {
    /// The part that is pay. The rest is from bonds that were lost to the author.
    pub pay: Wei,
    pub until: Time,
    /// Who gets how much of it back after that.
    pub returns_to: Vec<Share>,
}

impl Hold {
    pub fn amount(&self) -> Wei {
        self.returns_to.iter().map(|share| share.amount).sum()
    }
}

named_enum! {
    /// Where an entry is in its life.
    Stage {
        Submitted = "SUBMITTED",
        Revising = "REVISING",
        Decided = "DECIDED",
        Heard = "IN_HEARING",
        Ended = "ENDED",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    pub number: EntryNumber,
    /// Counted from 1.
    pub milestone: u32,
    /// The milestone's round when the entry last changed.
    pub round: u32,
    /// Who entered it. On a merge bounty the payee takes it over by entering it too.
    pub sender: Address,
    /// One link, or a delivery's with a space between them.
    pub url: String,
    /// When the work was last handed in.
    pub at: Time,
    /// What its milestone held when it was entered.
    pub worth: Wei,
    /// The funders' parts then, or at a hearing's start if less. They divide a failed bond, which later funds add nothing to.
    pub backing: Vec<Share>,
    pub is_pinned: bool,
    pub pull: Option<PullId>,
    /// Those among a delivery's parts.
    pub other_pulls: Vec<PullId>,
    /// Set where the pay follows from the pull request. An address linked to this account comes before `address`.
    pub author: Option<Author>,
    /// The sender or, where the pay follows from the pull request, the first worker line that was pinned.
    pub address: Option<Address>,
    /// Whose claim it was made under.
    pub claimant: Option<Address>,
    pub merge: Option<Merge>,
    /// When its pull request was recorded as closed without a merge.
    pub closed_at: Option<Time>,
    /// When validators first found its merged pull request hidden or, in format 1, its page down.
    pub unreadable_at: Option<Time>,
    pub revisions_used: u8,
    /// It stays when jurors overrule it.
    pub judging: Option<Judging>,
    pub payout: Option<Payout>,
    /// When the payout's window opened.
    pub window_from: Time,
    /// When this work first had a payout, or went to the jurors who gave it one. It outlasts a new round.
    pub weighed_at: Option<Time>,
    /// Who has accepted the payout, giving up their appeal.
    pub accepted_by: Vec<Address>,
    /// Cleared whenever the facts change, so nobody is held to an offer made on other facts.
    pub proposals: Vec<Proposal>,
    pub hearing: Option<Hearing>,
    /// Those about an earlier verdict, or about the lack of one, oldest first.
    pub earlier_hearings: Vec<Hearing>,
    pub ending: Option<Ending>,
    pub paid: Wei,
    /// Who shared `paid`. Empty while it is held.
    pub payees: Vec<Member>,
    pub hold: Option<Hold>,
    pub verdict_count: u32,
    pub statement_count: u32,
}

impl Entry {
    /// Its milestone's position in the case.
    pub fn index(&self) -> usize {
        self.milestone as usize - 1
    }

    pub fn stage(&self) -> Stage {
        if self.ending.is_some() {
            Stage::Ended
        } else if self.open_hearing().is_some() {
            Stage::Heard
        } else if self.payout.is_some() {
            Stage::Decided
        } else if self.judging.is_some() {
            Stage::Revising
        } else {
            Stage::Submitted
        }
    }

    pub fn is_live(&self) -> bool {
        self.ending.is_none()
    }

    pub fn has_ended_as(&self, reason: EndReason) -> bool {
        self.ending.is_some_and(|ending| ending.reason == reason)
    }

    /// 0 if it has no payout.
    pub fn percent(&self) -> u8 {
        self.payout.map_or(0, |payout| payout.percent)
    }

    pub fn open_hearing(&self) -> Option<&Hearing> {
        self.hearing.as_ref().filter(|hearing| hearing.closed_at.is_none())
    }

    pub fn has_been_heard(&self) -> bool {
        self.hearing.as_ref().is_some_and(|hearing| hearing.closed_at.is_some())
    }

    /// The criteria that its payout is for. Jurors who lower a verdict do not say which of them it did not meet.
    pub(crate) fn criteria_met(&self) -> u32 {
        let challenged = self.hearing.as_ref().and_then(|hearing| hearing.challenged_payout);
        self.judging.filter(|_| challenged <= Some(self.percent())).map_or(0, |judging| judging.met)
    }

    /// Whether it went to the jurors with no verdict, before its merge. What is merged may be other than they saw.
    pub(crate) fn was_heard_unmerged(&self) -> bool {
        self.hearing.as_ref().filter(|_| self.judging.is_none()).is_some_and(|hearing| {
            let closed_at = hearing.closed_at.unwrap_or(Time::MAX);
            self.merge.is_none_or(|merge| merge.at > hearing.opened_at || merge.recorded_at > closed_at)
        })
    }

    /// When the wait for a verdict began: at entry, or again when a hearing on it lapsed.
    pub fn stuck_since(&self) -> Time {
        self.hearing.as_ref().and_then(|hearing| hearing.closed_at).unwrap_or(self.at)
    }

    /// Oldest first.
    pub fn hearings(&self) -> impl DoubleEndedIterator<Item = &Hearing> {
        self.earlier_hearings.iter().chain(&self.hearing)
    }

    /// Sets the verdict aside, with all that followed from it.
    pub(crate) fn await_verdict(&mut self) {
        (self.judging, self.payout) = (None, None);
        self.earlier_hearings.extend(self.hearing.take());
        self.accepted_by.clear();
        self.proposals.clear();
    }

    /// A payout or an offer from an earlier round was for criteria and money that the milestone no longer has.
    pub(crate) fn join_round(&mut self, round: u32) {
        if self.round < round {
            // Or an offer would stand again if the milestone were filled up to its former sum.
            self.proposals.clear();
            if self.is_live() && self.percent() > 0 {
                self.await_verdict();
            }
        }
        self.round = round;
    }

    pub(crate) fn decide(&mut self, percent: u8, basis: Basis, at: Time) {
        if self.payout.is_none() {
            self.window_from = at;
            self.weighed_at.get_or_insert(self.hearing.as_ref().map_or(at, |it| it.opened_at.min(at)));
        }
        self.payout = Some(Payout { percent, basis, at });
        self.proposals.clear();
    }
}
