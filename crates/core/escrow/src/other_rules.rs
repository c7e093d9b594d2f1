//! Cases that an older contract keeps. A reader puts them in today's records, but today's rules say nothing of them.

use alloc::vec::Vec;

use alloy_primitives::Address;

use crate::{
    Act, ActionKind, Cancellation, CaseFile, Entry, Hearing, Milestone, Offer, Refusal, Scope, Stage, Time,
    limits,
};

/// What the reader of such a case supplies in place of the rules. Only the contract itself knows all that it allows.
#[derive(Debug)]
pub struct OtherRules {
    /// Seconds.
    pub hearing_time: u64,
    /// Ends what has run out by then.
    pub catch_up: fn(&mut CaseFile, Time),
    /// Given a file that has caught up. It must not refuse what the contract would allow.
    pub offers: fn(&CaseFile, Address, Time) -> Vec<Offer>,
}

impl PartialEq for OtherRules {
    fn eq(&self, other: &Self) -> bool {
        core::ptr::eq(self, other)
    }
}

impl Eq for OtherRules {}

/// Where `Case` has a method of the same name, these take its place.
impl CaseFile {
    /// If so, its ledger is partial and it has no previews.
    pub fn has_other_rules(&self) -> bool {
        self.other_rules.is_some()
    }

    /// Whether the project's merge picks the work, and the pay goes to the pull request's author.
    pub fn is_merge_bounty(&self) -> bool {
        self.terms.is_merge_bounty() && !self.has_other_rules()
    }

    pub fn hearing_ends_at(&self, hearing: &Hearing) -> Time {
        self.other_rules.map_or(hearing.ends_at(), |rules| hearing.opened_at + rules.hearing_time)
    }

    pub fn revision_due(&self, entry: &Entry) -> Option<Time> {
        if !self.has_other_rules() {
            return self.case.revision_due(entry);
        }
        entry.judging.filter(|_| entry.stage() == Stage::Revising).map(|it| it.at + limits::REVISION_TIME)
    }

    /// Under other rules a deadline starts none.
    pub fn cancellation(&self, now: Time) -> Option<Cancellation> {
        if self.has_other_rules() { self.canceled } else { self.case.cancellation(now) }
    }

    pub fn refund_due(&self, now: Time) -> Option<Time> {
        self.case.refund_due(now).filter(|_| !self.has_other_rules())
    }

    pub fn entries_end(&self, milestone: &Milestone) -> Option<Time> {
        self.case.entries_end(milestone).filter(|_| !self.has_other_rules())
    }
}

impl OtherRules {
    pub(crate) fn offers_at(&self, file: &CaseFile, account: Address, now: Time) -> Vec<Offer> {
        (self.offers)(&file.clone().at(now), account, now)
    }

    /// A milestone has one entry at a time there.
    pub(crate) fn offer_for(
        &self,
        file: &CaseFile,
        act: &Act,
        account: Address,
        now: Time,
    ) -> Result<Offer, Refusal> {
        let kind = act.action.kind();
        let (index, otherwise) = match (kind.scope(), act.entry) {
            (Scope::Case, _) => (0, Refusal::TaskNotOpen),
            (Scope::Milestone, _) => (file.index_of(act.milestone)?, Refusal::NotAcceptingProof),
            (Scope::Entry, None) => (file.index_of(act.milestone)?, Refusal::NotSubmitted),
            (Scope::Entry, Some(number)) => {
                let entry =
                    file.entry(number).filter(|it| act.milestone.is_none_or(|own| own == it.milestone));
                let entry = entry.ok_or(Refusal::EntryNotFound)?;
                let is_settled = file.milestones[entry.index()].settlement.is_some();
                crate::ensure(entry.is_live() || is_settled, Refusal::EntryEnded)?;
                (entry.index(), Refusal::NotSubmitted)
            }
        };
        let is_meant = |offer: &Offer| {
            (offer.kind == kind || (kind, offer.kind) == (ActionKind::Flag, ActionKind::Appeal))
                && offer.milestone.is_none_or(|number| number as usize == index + 1)
        };
        self.offers_at(file, account, now).into_iter().find(is_meant).ok_or(otherwise)
    }
}
