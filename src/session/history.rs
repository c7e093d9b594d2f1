//! This browser's transactions on this network, as the screens see them. Reading and following them is the
//! outbox's work, which a browser that has sent nothing never downloads.

use alloy_primitives::Address;
use escrow::{ActionKind, CaseId, EntryNumber};
use leptos::prelude::*;
use workflow::outbox::Entry;

use super::Session;
use super::signer::{Errand, run};
use crate::browser::spawn;
use crate::browser::storage::Store;

impl Session {
    /// The latest transaction from this browser that judged an entry, for its validators' votes.
    pub(crate) fn last_judging(self, case: CaseId, entry: EntryNumber) -> Option<Entry> {
        let contract = self.contract.get();
        let judged = |Entry { record, subject, .. }: &&Entry| {
            (record.contract, subject.case, subject.action())
                == (contract, Some(case), Some(ActionKind::Evaluate))
                && subject.entry == Some(entry)
                && record.result().is_ok()
        };
        self.history.read().iter().find(judged).cloned()
    }

    /// Whether a transaction on this case, from any tab, is still waiting for the validators.
    pub(crate) fn is_busy_with(self, case: CaseId) -> bool {
        let contract = self.contract.get();
        self.history.read().iter().any(|entry| {
            is_undecided(entry) && entry.subject.case == Some(case) && entry.record.contract == contract
        })
    }

    pub(crate) fn is_withdrawing(self, address: Address) -> bool {
        self.history
            .read()
            .iter()
            .any(|entry| is_undecided(entry) && entry.record.from == address && entry.record.pays_out)
    }

    /// What an action on this case, or the opening of a case, is waiting for.
    pub(crate) fn waiting_for(self, case: Option<CaseId>) -> String {
        let history = self.history.read();
        let is_meant =
            |entry: &&Entry| is_undecided(entry) && entry.subject.case == case && !entry.record.pays_out;
        let Some(entry) = history.iter().find(is_meant) else {
            return "Waiting for the node".into();
        };
        let reason = workflow::wording::waiting_for(&entry.record, self.wall_clock.get());
        reason.unwrap_or_else(|| "Waiting for the validators".into())
    }

    pub(super) fn history_prefix(self) -> String {
        format!("wire.{}/", self.place.scope())
    }

    pub(super) fn has_history(self) -> bool {
        !Store::Browser.keys(&self.history_prefix()).is_empty()
    }

    pub(super) async fn load_history(self) {
        if self.has_history() {
            run(self, Errand::LoadHistory).await;
        }
    }

    /// Follows every transaction without an outcome that no tab is following. Of those that only await
    /// finalization, it looks once at the oldest few.
    pub(crate) fn resume_history(self, looks: usize, chain_has_changed: bool) {
        let history = self.history.read_untracked();
        let is_open = |entry: &Entry| !entry.record.is_final() || entry.record.may_still_arrive();
        if history.iter().any(is_open) || (history.is_empty() && self.has_history()) {
            spawn(run(self, Errand::Resume { looks, chain_has_changed }));
        }
    }
}

fn is_undecided(entry: &Entry) -> bool {
    !entry.record.stage.is_decided()
}
