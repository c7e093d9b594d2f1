//! Which milestone and entry a call means.

use alloc::vec::Vec;

use alloy_primitives::Address;

use super::State;
use crate::{ActionKind, Entry, EntryNumber, Refusal, Scope, ensure};

/// What an action is done to.
#[derive(Default)]
pub(crate) struct Focus {
    /// 0 for an action on the whole case.
    pub(crate) index: usize,
    pub(crate) entry: Option<Entry>,
    /// The entry's, or else the hired worker.
    pub(crate) payee: Option<Address>,
}

impl State<'_> {
    pub(crate) fn focus_on(&self, index: usize, entry: Option<Entry>) -> Focus {
        let payee = entry.as_ref().map_or(self.case.terms.assignee, |entry| self.payee(entry));
        Focus { index, entry, payee }
    }

    /// Finds what a call means by these numbers, or by leaving them out.
    pub(crate) fn focus(
        &self,
        kind: ActionKind,
        milestone: Option<u32>,
        entry: Option<EntryNumber>,
        caller: Address,
    ) -> Result<Focus, Refusal> {
        match (kind.scope(), entry) {
            (Scope::Case, _) => Ok(Focus::default()),
            (Scope::Milestone, _) => Ok(self.focus_on(self.case.index_of(milestone)?, None)),
            (Scope::Entry, None) => self.likeliest(kind, self.case.index_of(milestone)?, caller),
            (Scope::Entry, Some(number)) => {
                let entry =
                    self.entry(number).filter(|entry| milestone.is_none_or(|it| it == entry.milestone));
                entry.map(|entry| self.focus_on(entry.index(), Some(entry))).ok_or(Refusal::EntryNotFound)
            }
        }
    }

    /// The first that the action fits of the caller's entry, the front-runner and the latest.
    fn likeliest(&self, kind: ActionKind, index: usize, caller: Address) -> Result<Focus, Refusal> {
        let milestone = &self.case.milestones[index];
        let own = self.own_entry(index, caller).map(|entry| entry.number);
        // A stranger could slip an entry in ahead of a call that gives money away.
        let is_unclear = match kind {
            ActionKind::Agree | ActionKind::Award => milestone.race.live > 1,
            ActionKind::Answer | ActionKind::Vote => milestone.race.hearings > 1,
            _ => false,
        };
        ensure(!is_unclear || self.live_entry_of(index, caller).is_some(), Refusal::EntryRequired)?;
        let (mut fallback, mut tried) = (None, Vec::new());
        for number in [
            milestone.lead.first_draw.filter(|_| kind == ActionKind::Draw).map(|draw| draw.entry),
            own,
            milestone.award.map(|award| award.entry),
            milestone.front_runner(),
            milestone.lead.first_hearing.map(|hearing| hearing.entry),
            milestone.race.only_entry(),
            milestone.settlement.and_then(|settlement| settlement.entry),
            milestone.latest,
        ] {
            let Some(number) = number.filter(|number| !tried.contains(number)) else { continue };
            tried.push(number);
            let is_due_pay = |entry: &Entry| kind == ActionKind::Finalize && self.is_owed(entry);
            let Some(entry) = self.entry(number).filter(|entry| entry.is_live() || is_due_pay(entry)) else {
                continue;
            };
            let focus = self.focus_on(index, Some(entry));
            if self.fits(kind, &focus, caller).is_ok() {
                return Ok(focus);
            }
            fallback.get_or_insert(focus);
        }
        Ok(fallback.unwrap_or_else(|| self.focus_on(index, None)))
    }

    /// Whether pay is held for the entry, or an award waits for it.
    pub(super) fn is_owed(&self, entry: &Entry) -> bool {
        let award = self.case.milestones[entry.index()].award;
        entry.hold.is_some() || award.is_some_and(|award| award.entry == entry.number)
    }
}
