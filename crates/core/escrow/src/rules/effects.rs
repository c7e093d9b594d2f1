//! What a change to a case does beyond it, collected as data and booked only if the change succeeds.

use alloc::vec::Vec;

use alloy_primitives::Address;

use crate::{Batch, CaseId, Entry, EntryNumber, PaidPull, PartlyPaid, Score, Wei};

/// Something that reputation counts.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Tally {
    Created,
    Canceled,
    /// An entry ended with this payout.
    Judged(u8),
    RevisionRequested,
    ClaimTaken,
    ClaimEnded,
    ClaimLapsed,
    Spent(Wei),
    Earned(Wei, CaseId),
    /// The same pay again, if a verdict or a ruling gave it.
    EarnedByVerdict {
        amount: Wei,
        payer: Address,
        repository_id: Option<u64>,
    },
    Scored(Score),
}

/// A change to what waits for a GitHub account.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HoldChange {
    pub(crate) author: u64,
    pub(crate) entry: EntryNumber,
    pub(crate) before: Wei,
    pub(crate) after: Wei,
}

#[derive(Default)]
pub(crate) struct Effects {
    pub(crate) batch: Batch,
    pub(crate) tallies: Vec<(Address, Tally)>,
    pub(crate) holds: Vec<HoldChange>,
    pub(crate) paid_pulls: Vec<PaidPull>,
    pub(crate) partly_paid: Vec<PartlyPaid>,
}

/// What a line or an event is about, within its case.
#[derive(Clone, Copy)]
pub(crate) struct Subject {
    pub(crate) milestone: Option<u32>,
    pub(crate) entry: Option<EntryNumber>,
}

impl Subject {
    pub(crate) const CASE: Self = Self { milestone: None, entry: None };

    pub(crate) fn new(index: usize, entry: Option<&Entry>) -> Self {
        Self { milestone: Some(index as u32 + 1), entry: entry.map(|entry| entry.number) }
    }

    pub(crate) fn of(entry: &Entry) -> Self {
        Self::new(entry.index(), Some(entry))
    }
}
