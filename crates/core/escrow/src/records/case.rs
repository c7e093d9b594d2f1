//! A case's own record. Its size is bounded, since entries, claims and long texts each have theirs.

use alloc::string::String;
use alloc::vec::Vec;

use alloy_primitives::Address;

use crate::money::percent_up;
use crate::{CaseId, EntryNumber, Milestone, Refusal, Target, Terms, Time, Wei, ensure, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Funder {
    pub address: Address,
    /// What they have put in.
    pub amount: Wei,
    /// Their part of the reward that is still in escrow. Every payment takes from each in proportion.
    pub held: Wei,
    /// The date that was fixed when they asked to leave.
    pub leaves_at: Option<Time>,
}

/// Someone who shares in a worker's pay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Member {
    pub address: Address,
    pub percent: u8,
}

/// One address's word that it is working on a case.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Claim {
    pub worker: Address,
    pub at: Time,
    /// Before any cancellation is counted: see `Case::claim_end`.
    pub expires_at: Time,
    pub stake: Wei,
    /// Its live entries. It does not lapse while it has any.
    pub entries: u32,
    /// The stake returns when the claim lapses, since the worker delivered or was kept from it.
    pub excused: bool,
    /// Empty when the worker is paid alone.
    pub team: Vec<Member>,
    pub ended_at: Option<Time>,
}

/// The hired worker, or the staked one who keeps other unmerged work out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Holder {
    pub worker: Address,
    pub until: Time,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cancellation {
    /// When the case closed to newcomers.
    pub at: Time,
    /// When claims end. Nothing renews it.
    pub date: Time,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Case {
    pub id: CaseId,
    pub creator: Address,
    pub created_at: Time,
    pub updated_at: Time,
    /// The rules load them without their long texts, such as the criteria. A `CaseFile` has them whole.
    pub terms: Terms,
    /// How many times the terms have been amended.
    pub revision: u32,
    /// The deadline as of that revision, before any extension.
    pub agreed_deadline: Option<Time>,
    /// Fixed by the terms, or else by the first entry that validators read. `None` if the terms name no repository.
    pub target: Option<Target>,
    /// Those from whom its hearings draw. They are fixed at funding, like the treasury, so that the owner has no say.
    pub jurors: Vec<Address>,
    pub roster_revision: u32,
    pub treasury: Address,
    /// The creator comes first.
    pub funders: Vec<Funder>,
    /// One for each of `terms.milestones`.
    pub milestones: Vec<Milestone>,
    pub holder: Option<Holder>,
    /// The claims that no call has ended, and the latest time at which one was to expire.
    pub open_claims: u32,
    pub claims_end: Time,
    /// The creator's. A passed deadline is one too: see `Case::cancellation`.
    pub canceled: Option<Cancellation>,
    /// Who has agreed to the amendment that waits in a hire.
    pub amended_by: Vec<Address>,
    /// The creator's suggestion. It binds nobody until a worker sets it as their team.
    pub proposed_team: Vec<Member>,
    /// The entry that was settled last, and who shared in its pay. Tips go to them.
    pub last_settled: Option<EntryNumber>,
    pub last_payees: Vec<Member>,
    /// The latest few who claimed or entered, newest first.
    pub workers: Vec<Address>,
    /// The repository of the first pull request, where the terms name none.
    pub worked_in: String,
    /// One bit for each of `jurors` who has had a seat in a hearing.
    pub seated: u64,
    pub tips: Wei,
    /// How many records of each kind the case has.
    pub entry_count: u32,
    pub claim_count: u32,
    pub batch_count: u32,
}

impl Case {
    pub fn reward(&self) -> Wei {
        self.milestones.iter().map(|milestone| milestone.amount).sum()
    }

    /// The part of the reward that is still in escrow.
    pub fn held(&self) -> Wei {
        self.milestones.iter().map(Milestone::held).sum()
    }

    /// What a claim must bring. Rounded up, so that a required stake is never zero.
    pub fn required_stake(&self) -> Wei {
        percent_up(self.held(), self.terms.stake_percent)
    }

    /// The least that this account may add to the reward.
    pub fn minimum_contribution(&self, account: Address) -> Wei {
        if self.is_funder(account) { 1 } else { percent_up(self.held(), limits::NEW_FUNDER_PERCENT).max(1) }
    }

    pub fn funder(&self, account: Address) -> Option<&Funder> {
        self.funders.iter().find(|funder| funder.address == account)
    }

    pub fn is_funder(&self, account: Address) -> bool {
        self.funder(account).is_some()
    }

    /// The one worker that a list shows: the assignee, else whoever last claimed, entered or was paid.
    pub fn shown_worker(&self) -> Option<Address> {
        self.terms.assignee.or(self.workers.first().copied())
    }

    pub fn unsettled(&self) -> impl Iterator<Item = &Milestone> {
        self.milestones.iter().filter(|milestone| milestone.settlement.is_none())
    }

    pub fn has_ended(&self) -> bool {
        self.unsettled().next().is_none()
    }

    /// Whether an entry is live, or an award waits, on a milestone that is not settled.
    pub fn has_work_in_flight(&self) -> bool {
        self.unsettled().any(|milestone| milestone.race.live > 0 || milestone.award.is_some())
    }

    /// Whether money is promised to an entry, so that the reward and the terms must stay as they are.
    pub fn owes_pay(&self) -> bool {
        self.unsettled().any(|milestone| milestone.lead.front_runner.is_some() || milestone.award.is_some())
    }

    /// The position in `milestones` of the one with this number. `None` means the only one.
    pub fn index_of(&self, number: Option<u32>) -> Result<usize, Refusal> {
        let Some(number) = number else {
            ensure(self.milestones.len() == 1, Refusal::MilestoneIndexRequired)?;
            return Ok(0);
        };
        ensure((1..=limits::MILESTONES).contains(&(number as usize)), Refusal::InvalidMilestoneIndex)?;
        ensure(number as usize <= self.milestones.len(), Refusal::MilestoneNotFound)?;
        Ok(number as usize - 1)
    }
}
