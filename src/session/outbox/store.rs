//! The outbox's store. Each transaction has a storage key of its own, so tabs never overwrite each other's.

use client::Pending;
use leptos::prelude::*;
use workflow::outbox::{self, Entry, Lock, Slot};

use crate::browser::lock;
use crate::browser::storage::Store;
use crate::session::Session;

/// It also shows each change in the session's history.
pub(super) struct BrowserStore(pub(super) Session);

impl BrowserStore {
    pub(super) fn key(&self, slot: Slot<'_>) -> String {
        match slot {
            Slot::Transaction(name) => self.0.history_prefix() + name,
            Slot::Deployment(owner) => format!("deployment.{}/{owner}", self.0.place.scope()),
        }
    }

    /// Brings the history's copy of one transaction up to what is stored.
    pub(super) fn show(&self, name: &str) {
        let stored =
            Store::Browser.get(&self.key(Slot::Transaction(name))).and_then(|text| Entry::read(name, &text));
        let mut history = self.0.history.write();
        history.retain(|entry| entry.name != name);
        if let Some(entry) = stored {
            let at = history.partition_point(|other| other.position > entry.position);
            history.insert(at, entry);
        }
    }

    fn changed(&self, slot: Slot<'_>) {
        if let Slot::Transaction(name) = slot {
            self.show(name);
        }
    }

    fn lock_name(&self, name: &str) -> String {
        format!("{name}.{}", self.0.place.scope())
    }
}

impl outbox::Store for BrowserStore {
    fn transactions(&self) -> Result<Vec<String>, String> {
        let prefix = self.0.history_prefix();
        Ok(Store::Browser.keys(&prefix).iter().map(|key| key[prefix.len()..].to_owned()).collect())
    }

    fn read(&self, slot: Slot<'_>) -> Result<Option<String>, String> {
        Ok(Store::Browser.get(&self.key(slot)))
    }

    fn write(&self, slot: Slot<'_>, text: &str) -> Result<(), String> {
        Store::Browser.set(&self.key(slot), text).map(|()| self.changed(slot))
    }

    fn remove(&self, slot: Slot<'_>) {
        Store::Browser.remove(&self.key(slot));
        self.changed(slot);
    }

    fn lock<'a>(&'a self, name: &'a str) -> Pending<'a, Result<Lock, String>> {
        Box::pin(async move { Ok(Box::new(lock::acquire(&self.lock_name(name)).await?) as Lock) })
    }

    fn try_lock<'a>(&'a self, name: &'a str) -> Pending<'a, Result<Option<Lock>, String>> {
        Box::pin(async move {
            Ok(lock::acquire_if_free(&self.lock_name(name)).await?.map(|held| Box::new(held) as Lock))
        })
    }
}
