//! One separately paid piece of a case. Of its entries it keeps only counts and latest dates.

use alloc::vec::Vec;

use alloy_primitives::Address;

use crate::money::percent_down;
use crate::{Basis, EntryNumber, Lead, Proposal, Race, Time, Wei, limits};

/// Pay that the funders have given an entry, and that waits because it has rivals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Award {
    pub entry: EntryNumber,
    pub percent: u8,
    /// `Award`, or `Agreement` if the payee accepted it.
    pub basis: Basis,
    /// Whether it was accepted by the address in a worker line, which someone other than the author may have written.
    pub is_by_line: bool,
    pub signed_at: Time,
    /// When its wait began, which starts again if a rival falls whose payment was due.
    pub at: Time,
}

impl Award {
    pub fn due(&self) -> Time {
        self.at + limits::AWARD_WAIT
    }

    /// Until when merged rivals can open a hearing against the front-runner's agreement.
    pub(crate) fn rivals_heard_by(&self) -> Time {
        self.due() + limits::MERGED_REJECTION_WINDOW
    }

    /// When those hearings are over. An agreement that is still held up then gives way to its entry's verdict.
    pub fn lapses_at(&self) -> Time {
        self.rivals_heard_by() + limits::HEARING_TIME
    }

    /// Until when it keeps a leaving share while it cannot be paid. Nothing puts this off.
    pub(crate) fn binds_until(&self) -> Time {
        Self { at: self.signed_at, ..*self }.lapses_at()
    }
}

/// How the last of a milestone's money left it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settlement {
    pub at: Time,
    /// The worker's part of what was left.
    pub percent: u8,
    pub basis: Basis,
    pub entry: Option<EntryNumber>,
}

/// The live entry that changed last, for the docket's row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Waiting {
    pub entry: EntryNumber,
    /// Set if it is their move.
    pub payee: Option<Address>,
    pub until: Option<Time>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Milestone {
    /// This milestone's part of the reward.
    pub amount: Wei,
    /// What has left `amount` for jurors, for workers and for the funders.
    pub fees: Wei,
    pub paid: Wei,
    pub refunded: Wei,
    /// How many times it has stayed open after paying a part. Entries that were to be paid are then judged anew.
    pub round: u32,
    /// One bit for each criterion that has been paid for, lowest first.
    pub met: u32,
    /// How often work has been handed in.
    pub attempts: u32,
    pub latest: Option<EntryNumber>,
    pub race: Race,
    pub lead: Lead,
    /// When the front-runner last changed. Windows start again then, as rivals may have been shut out meanwhile.
    pub restarted_at: Time,
    /// When an agreement was last voided that had shut rivals out.
    pub voided_at: Time,
    /// Until when payment waits for merged entries that have no verdict.
    pub merges_due: Time,
    /// When the last window of any entry ends.
    pub last_window: Time,
    pub award: Option<Award>,
    /// In a hire, offers to settle with no entry.
    pub proposals: Vec<Proposal>,
    pub waiting: Option<Waiting>,
    /// Of the front-runner's verdict, else the latest.
    pub score: Option<u8>,
    pub settlement: Option<Settlement>,
}

impl Milestone {
    /// Whether it is unsettled and has no live entry.
    pub fn awaits_work(&self) -> bool {
        self.settlement.is_none() && self.race.live == 0
    }

    /// The part of the reward still in escrow for this milestone.
    pub fn held(&self) -> Wei {
        self.amount - self.fees - self.paid - self.refunded
    }

    pub fn is_canceled(&self) -> bool {
        self.settlement.is_some_and(|settlement| settlement.basis == Basis::Canceled)
    }

    /// What the jurors who vote share.
    pub fn juror_fee(&self) -> Wei {
        percent_down(self.held(), limits::JUROR_FEE_PERCENT)
    }

    /// The entry that settled it, or else the one that is to be paid.
    pub fn decisive_entry(&self) -> Option<EntryNumber> {
        let settled_by = self.settlement.and_then(|settlement| settlement.entry);
        settled_by.or(self.award.map(|award| award.entry)).or(self.front_runner())
    }

    pub(crate) fn front_runners_agreement(&self) -> Option<Award> {
        self.award.filter(|award| award.basis == Basis::Agreement && Some(award.entry) == self.front_runner())
    }

    pub fn front_runner(&self) -> Option<EntryNumber> {
        self.lead.front_runner.map(|rank| rank.entry)
    }
}
