//! The deployments before and after the one in use.

use alloy_primitives::Address;
use client::{Contract, Docket, Lineage};
use leptos::prelude::*;

use super::Session;
use crate::browser::{cache, spawn};

impl Session {
    /// What the contract was deployed to carry on from.
    pub(crate) fn predecessor(self) -> Option<Address> {
        self.docket.read().overview()?.registry.predecessor
    }

    /// What the contract's owner named in retiring it.
    pub(crate) fn successor(self) -> Option<Address> {
        self.docket.read().overview()?.registry.successor
    }

    /// A contract that the user trusts, and that has this one in its line. One that is not retired cannot know of it.
    pub(crate) fn later_contract(self) -> Option<Address> {
        self.sandbox.track();
        self.place.with_contract(self.contract.get()?).later_contract()
    }

    pub(super) fn show_lineage(self, lineage: Lineage) {
        self.lineage.set(lineage);
        self.note_lineage();
    }

    /// Leaves each earlier deployment a way back to this one.
    pub(super) fn note_lineage(self) {
        if let Some(own) = self.contract.get_untracked().filter(|_| self.is_familiar.get_untracked()) {
            for earlier in &self.lineage.read_untracked().earlier {
                self.place.with_contract(earlier.address).note_later_contract(own);
            }
        }
    }

    /// Another deployment's cases. Only what has changed since they were last read is asked for.
    pub(crate) async fn docket_of(self, contract: &Contract) -> client::Result<Docket> {
        let key = self.place.with_contract(contract.address()).query();
        let saved = cache::get(&key).await;
        let save = |text: String| spawn(async move { cache::set(&key, &text).await });
        workflow::sync::catch_up(contract, &client::Scope::Whole, saved.as_deref(), save).await
    }
}
