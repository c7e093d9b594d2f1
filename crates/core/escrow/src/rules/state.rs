//! A case, with those of its records that a call has changed. Nothing is stored until the call has succeeded.

use alloc::vec::Vec;

use alloy_primitives::Address;

use super::effects::{Effects, Subject, Tally};
use crate::records::{Node, NodeId};
use crate::storage::keys;
use crate::{
    Basis, Case, CaseId, Claim, Entry, EntryNumber, Event, EventKind, Line, PaidPull, PartlyPaid, Place,
    PullId, Purpose, Store, Time, Wei, limits,
};

/// The records of one case that the rules look up: in storage, or in a file that a client has read.
pub(crate) trait Records {
    fn entry(&self, number: EntryNumber) -> Option<Entry>;
    fn claim(&self, worker: Address) -> Option<Claim>;
    /// The account's address, and when that last replaced another.
    fn link(&self, author: u64) -> Option<(Address, Time)>;
    fn node(&self, id: NodeId) -> Node;
    fn own_entry(&self, index: usize, payee: Address) -> Option<EntryNumber>;
    fn paid_pull(&self, case: &Case, pull: PullId) -> Option<PaidPull>;
    fn partly_paid(&self, milestone: u32, pull: PullId) -> Option<PartlyPaid>;
}

pub(crate) struct Stored<'a> {
    pub(crate) store: &'a dyn Store,
    pub(crate) case: CaseId,
}

impl Records for Stored<'_> {
    fn entry(&self, number: EntryNumber) -> Option<Entry> {
        self.store.get(&keys::entry(self.case, number))
    }

    fn claim(&self, worker: Address) -> Option<Claim> {
        self.store.get(&keys::claim(self.case, worker))
    }

    fn link(&self, author: u64) -> Option<(Address, Time)> {
        let link = self.store.get(&keys::link(author))?;
        Some((link.address?, link.moved_at))
    }

    fn node(&self, id: NodeId) -> Node {
        self.store.get_or_default(&keys::node(self.case, id))
    }

    fn own_entry(&self, index: usize, payee: Address) -> Option<EntryNumber> {
        self.store.get(&keys::own_entry(self.case, index, payee))
    }

    fn paid_pull(&self, case: &Case, pull: PullId) -> Option<PaidPull> {
        self.store.get(&keys::paid_pull(case, pull))
    }

    fn partly_paid(&self, milestone: u32, pull: PullId) -> Option<PartlyPaid> {
        self.store.get(&keys::partly_paid(self.case, milestone, pull))
    }
}

pub(crate) struct State<'a> {
    pub(crate) case: Case,
    /// While a hearing that has run out is closed, this is the time of its end and `by` is nobody.
    pub(crate) now: Time,
    pub(crate) by: Option<Address>,
    pub(crate) records: &'a dyn Records,
    pub(crate) entries: Vec<Entry>,
    pub(crate) claims: Vec<Claim>,
    pub(crate) nodes: Vec<(NodeId, Node)>,
    pub(crate) effects: Effects,
    pub(crate) has_closed_hearing: bool,
    /// The time of the call, which is when its money moves.
    called_at: Time,
}

impl<'a> State<'a> {
    pub(crate) fn new(case: Case, records: &'a dyn Records, now: Time, by: Option<Address>) -> Self {
        let (entries, claims, nodes, effects) = Default::default();
        Self {
            case,
            now,
            by,
            records,
            entries,
            claims,
            nodes,
            effects,
            has_closed_hearing: false,
            called_at: now,
        }
    }

    /// The entry as the milestone's counts have it.
    pub(super) fn counted_entry(&self, number: EntryNumber) -> Option<Entry> {
        let changed = self.entries.iter().find(|entry| entry.number == number);
        let mut entry = changed.cloned().or_else(|| self.records.entry(number))?;
        // An amendment removes only milestones that never had an entry.
        entry.join_round(self.case.milestones[entry.index()].round);
        Some(entry)
    }

    /// The entry as it stands now: a revision that is overdue has become a rejection.
    pub(crate) fn entry(&self, number: EntryNumber) -> Option<Entry> {
        let mut entry = self.counted_entry(number)?;
        if let Some(due) = self.case.revision_due(&entry).filter(|due| self.now > *due) {
            entry.decide(0, Basis::RevisionLapsed, due);
        }
        Some(entry)
    }

    /// The address that is linked to the entry's author.
    pub(super) fn linked(&self, entry: &Entry) -> Option<Address> {
        self.records.link(entry.author.as_ref()?.id).map(|(address, _)| address)
    }

    /// `None` if pay for this entry would be held for its author.
    pub(crate) fn payee(&self, entry: &Entry) -> Option<Address> {
        self.linked(entry).or(entry.address)
    }

    /// Whether the entry is its payee's own doing. Only then may it count against them.
    pub(super) fn is_own(&self, entry: &Entry) -> bool {
        self.payee(entry) == Some(entry.sender)
    }

    /// A worker's latest claim, even if it has ended.
    pub(crate) fn claim(&self, worker: Address) -> Option<Claim> {
        let changed = self.claims.iter().find(|claim| claim.worker == worker);
        changed.cloned().or_else(|| self.records.claim(worker))
    }

    pub(super) fn open_claim(&self, worker: Address) -> Option<Claim> {
        if self.case.open_claims == 0 {
            return None;
        }
        self.claim(worker).filter(|claim| claim.ended_at.is_none())
    }

    pub(super) fn running_claim(&self, worker: Address) -> Option<Claim> {
        self.open_claim(worker).filter(|claim| self.case.is_running(claim, self.now))
    }

    /// The entry that the account last entered for itself, unless a pin or a link has since made it someone else's.
    pub(super) fn own_entry(&self, index: usize, payee: Address) -> Option<Entry> {
        let entry = self.entry(self.records.own_entry(index, payee)?)?;
        (entry.sender == payee && self.is_own(&entry)).then_some(entry)
    }

    pub(super) fn live_entry_of(&self, index: usize, payee: Address) -> Option<Entry> {
        self.own_entry(index, payee).filter(Entry::is_live)
    }

    pub(super) fn show_worker(&mut self, worker: Address) {
        self.case.workers.retain(|other| *other != worker);
        self.case.workers.insert(0, worker);
        self.case.workers.truncate(limits::SHOWN_WORKERS);
    }

    pub(crate) fn log(&mut self, kind: EventKind, Subject { milestone, entry }: Subject) {
        self.effects.batch.events.push(Event { kind, at: self.now, by: self.by, milestone, entry });
    }

    pub(crate) fn transfer(&mut self, subject: Subject, kind: Purpose, amount: Wei, from: Place, to: Place) {
        if amount > 0 {
            let (at, case, Subject { milestone, entry }) = (self.called_at, Some(self.case.id), subject);
            self.effects.batch.lines.push(Line { at, case, milestone, entry, kind, amount, from, to });
        }
    }

    pub(crate) fn tally(&mut self, account: Address, tally: Tally) {
        self.effects.tallies.push((account, tally));
    }
}
