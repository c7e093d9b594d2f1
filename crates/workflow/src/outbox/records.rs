//! The outbox's stored transactions.

use std::cmp::Reverse;
use std::rc::Rc;

use client::Client;

use super::entry::Entry;
use super::error::{Error, Result};
use super::host::{Event, Lock, Runs, Slot, Store};

/// How many transactions are kept, besides any that are undecided.
const KEPT: usize = 500;

#[derive(Clone)]
pub struct Outbox {
    pub(super) client: Client,
    pub(super) store: Rc<dyn Store>,
    pub(super) runs: Runs,
    pub(super) tell: Rc<dyn Fn(Event<'_>)>,
}

#[derive(Debug, Default)]
pub struct Records {
    /// Newest first.
    pub entries: Vec<Entry>,
    /// The names of those that cannot be read. They are left as they are.
    pub damaged: Vec<String>,
}

/// A transaction that succeeded, or a payout that was accepted and is not finalized yet.
#[derive(Debug)]
#[must_use = "until it is acknowledged, the same call is taken for a repeat of it"]
pub struct Sent {
    pub entry: Entry,
    /// An interrupted run sent it, and this one sent nothing.
    pub is_earlier: bool,
    /// Shows other runs of the same call that this one is alive, and so has not been interrupted.
    pub(super) _claim: Option<Lock>,
}

impl Outbox {
    pub fn new(client: Client, store: Rc<dyn Store>, runs: Runs, tell: impl Fn(Event<'_>) + 'static) -> Self {
        Self { client, store, runs, tell: Rc::new(tell) }
    }

    pub fn records(&self) -> Result<Records> {
        let mut records = Records::default();
        for name in self.store.transactions().map_err(Error::storage)? {
            match self
                .store
                .read(Slot::Transaction(&name))
                .map(|text| text.map(|text| Entry::read(&name, &text)))
            {
                Ok(Some(Some(entry))) => records.entries.push(entry),
                // Another run has just removed it.
                Ok(None) => {}
                Ok(Some(None)) | Err(_) => records.damaged.push(name),
            }
        }
        records.entries.sort_by_key(|entry| Reverse(entry.position));
        let surplus = records.entries.split_off(records.entries.len().min(KEPT));
        for entry in surplus {
            if entry.record.stage.is_decided() && !self.awaits_report(&entry) {
                self.forget(&entry.name);
            } else {
                records.entries.push(entry);
            }
        }
        Ok(records)
    }

    /// Call it once the user has been told. From then on the same call is a new one.
    pub fn acknowledge(&self, sent: Sent) {
        self.mark_reported(&sent.entry);
    }

    /// Drops a transaction's record. The transaction itself may still go through.
    pub fn forget(&self, name: &str) {
        self.store.remove(Slot::Transaction(name));
    }

    /// Drops the records to which nothing more can happen, and on which no repeated payment depends.
    pub fn clear_finished(&self) -> Result<()> {
        for entry in self.records()?.entries {
            if entry.record.is_final() && !(entry.pays() && self.awaits_report(&entry)) {
                self.forget(&entry.name);
            }
        }
        Ok(())
    }

    /// Whether the same call would still be taken for a repeat of it. That holds for a day after it last moved.
    pub(super) fn awaits_report(&self, Entry { record, is_reported, .. }: &Entry) -> bool {
        let moved_at = record.trail.last().map_or(record.created_at, |step| step.at);
        !record.stage.is_decided() || (!is_reported && self.client.now() < moved_at + escrow::limits::DAY)
    }

    pub(super) fn stored(&self, name: &str) -> Option<Entry> {
        Entry::read(name, &self.store.read(Slot::Transaction(name)).ok()??)
    }

    pub(super) fn mark_reported(&self, entry: &Entry) {
        self.update(&entry.name, |stored| stored.is_reported = true);
    }

    /// Changes one part of what is stored, of which another run may have changed another. A failure is of no
    /// account: the copy saved before sending is enough to resume from.
    pub(super) fn update(&self, name: &str, change: impl FnOnce(&mut Entry)) {
        let Some(before) = self.stored(name) else { return };
        let mut entry = before.clone();
        change(&mut entry);
        if entry != before {
            self.store.write(Slot::Transaction(name), &entry.text()).ok();
        }
    }
}
