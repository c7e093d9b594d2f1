//! A case as the original contracts would have it: with one worker, and one submission for each milestone.

use alloc::vec::Vec;

use alloy_primitives::Address;
use escrow::{Basis, Case, CaseId, Claim, EntryFile, Milestone, Time, read};

use crate::storage::Storage;

pub(super) struct Single {
    pub(super) case: Case,
    pub(super) now: Time,
    /// The entry that matters most on each milestone.
    entries: Vec<Option<EntryFile>>,
    pub(super) worker: Option<Address>,
    /// That worker's, even if it has ended.
    pub(super) claim: Option<Claim>,
}

/// One milestone, with its entry.
#[derive(Clone, Copy)]
pub(super) struct Part<'a> {
    pub(super) milestone: &'a Milestone,
    pub(super) entry: Option<&'a EntryFile>,
}

impl Single {
    pub(super) fn read(id: CaseId, now: Time) -> Option<Self> {
        let (case, entries) = read::leading_entries(&Storage, id, now)?;
        let holder = case.holder.map(|holder| holder.worker);
        let entrant = entries.iter().flatten().rev().find_map(EntryFile::payee);
        let claimant = case.shown_worker().filter(|_| case.open_claims > 0 || !case.last_payees.is_empty());
        let worker = case.terms.assignee.or(holder).or(entrant).or(claimant);
        Some(Self {
            claim: worker.and_then(|worker| read::claim(&Storage, id, worker)),
            case,
            now,
            entries,
            worker,
        })
    }

    pub(super) fn part(&self, index: usize) -> Part<'_> {
        Part { milestone: &self.case.milestones[index], entry: self.entries[index].as_ref() }
    }

    pub(super) fn open_claim(&self) -> Option<&Claim> {
        self.claim.as_ref().filter(|claim| claim.ended_at.is_none())
    }
}

impl Part<'_> {
    /// The percentage that stands, and who decided it.
    pub(super) fn payout(self) -> Option<(u8, Basis)> {
        let settled = self.milestone.settlement.map(|settlement| (settlement.percent, settlement.basis));
        settled.or(self.entry.and_then(|entry| entry.payout).map(|payout| (payout.percent, payout.basis)))
    }
}
