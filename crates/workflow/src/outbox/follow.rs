//! Following stored transactions, whoever sent them.

use alloy_primitives::{Address, B256};
use client::{Contract, Failure, FailureKind, Record, Until};
use escrow::limits::HOUR;
use escrow::{ActionKind, EntryFile};

use super::entry::Entry;
use super::error::{Error, Result};
use super::host::{Event, Lock, Runs};
use super::records::Outbox;
use crate::sandbox;

/// The pause before asking again after an outage, in milliseconds.
const RETRY_MS: u64 = 5000;
/// For how long an unsent transaction is watched for unasked, in seconds. A signed one is valid for half of that.
const WATCHED_FOR: u64 = 2 * HOUR;

impl Outbox {
    /// Follows a transaction until `until`, and stores what it learns. `Ok` does not mean that it succeeded.
    pub async fn follow(&self, entry: &mut Entry, until: Until) -> Result<()> {
        if until.is_met_by(&entry.record) {
            return Ok(());
        }
        let was_decided = entry.record.stage.is_decided();
        let name = entry.name.clone();
        let watch = |record: &Record| {
            // A decided one is stored below, together with what it proves to have done.
            if was_decided || !record.stage.is_decided() {
                self.keep(&name, record);
            }
            (self.tell)(Event::Looked(record));
        };
        (self.tell)(Event::Looked(&entry.record));
        while let Err(error) = self.client.follow(&mut entry.record, until, &watch).await {
            if self.runs == Runs::Once {
                return Err(Error::Unsettled(error));
            }
            (self.tell)(Event::OutOfReach(&error));
            self.client.rest(RETRY_MS).await;
        }
        if !was_decided {
            self.interpret(entry).await;
        }
        self.keep(&name, &entry.record);
        Ok(())
    }

    /// Looks once, for a caller with its own schedule.
    pub async fn look(&self, entry: &mut Entry) -> Result<()> {
        // Whoever holds the claim knows more, such as a tab that waits for its wallet.
        let is_unsettled = !entry.record.stage.is_decided() || entry.record.may_still_arrive();
        let claim = if is_unsettled { self.try_claim(entry).await? } else { None };
        *entry = self.stored(&entry.name).unwrap_or_else(|| entry.clone());
        if is_unsettled && claim.is_none() {
            return Ok(());
        }
        if entry.record.may_still_arrive() {
            self.client.look_again(&mut entry.record).await?;
        } else {
            self.client.step(&mut entry.record).await?;
        }
        if is_unsettled && entry.record.stage.is_decided() {
            self.interpret(entry).await;
        }
        self.keep(&entry.name, &entry.record);
        Ok(())
    }

    /// Whether a [look](Self::look) could show that a transaction that was called unsent has arrived after all.
    pub fn may_have_arrived(&self, entry: &Entry) -> bool {
        entry.record.may_still_arrive() && self.client.now() < entry.record.created_at + WATCHED_FOR
    }

    /// Follows a transaction that no run or tab is following: until it is decided, or if it is, until `then`.
    /// Says whether it did.
    pub async fn resume(&self, entry: &Entry, then: Until) -> Result<bool> {
        let (lock, until) = match entry.record.stage.is_decided() {
            false => (self.try_claim(entry).await?, Until::Decided),
            true => (self.store.try_lock(&entry.name).await.map_err(Error::storage)?, then),
        };
        let current = lock.as_ref().and_then(|_| self.stored(&entry.name));
        let Some(mut entry) = current.filter(|entry| !until.is_met_by(&entry.record)) else {
            return Ok(false);
        };
        (self.tell)(Event::Resuming(&entry.record));
        self.follow(&mut entry, until).await?;
        Ok(true)
    }

    /// Sees an account's interrupted transactions decided, oldest first, so that its next one is checked against their effects.
    pub async fn finish_interrupted(&self, account: Address) -> Result<()> {
        for entry in self.records()?.entries.iter().rev() {
            if entry.record.from == account && !entry.record.stage.is_decided() {
                self.resume(entry, Until::Decided).await?;
            }
        }
        Ok(())
    }

    /// Takes the lock that says that a run of this call is alive.
    pub(super) async fn claim(&self, call: B256) -> Result<Lock> {
        match self.runs {
            Runs::Once => self.await_claim(call).await,
            Runs::UntilClosed => {
                self.store.try_lock(&claim_name(call)).await.map_err(Error::storage)?.ok_or(Error::UnderWay)
            }
        }
    }

    pub(super) async fn await_claim(&self, call: B256) -> Result<Lock> {
        self.store.lock(&claim_name(call)).await.map_err(Error::storage)
    }

    async fn try_claim(&self, entry: &Entry) -> Result<Option<Lock>> {
        self.store.try_lock(&claim_name(entry.call.unwrap_or(entry.record.key))).await.map_err(Error::storage)
    }

    pub(super) fn keep(&self, name: &str, record: &Record) {
        self.update(name, |stored| stored.record.clone_from(record));
    }

    /// Adds what the node's account of a newly decided transaction leaves out.
    pub(super) async fn interpret(&self, entry: &mut Entry) {
        let Entry { record, subject, .. } = entry;
        if let Some(id) = record.id.filter(|_| record.consults) {
            subject.judge = sandbox::notes(&self.client, id).await.judge;
            self.update(&entry.name, |stored| stored.subject.judge.clone_from(&subject.judge));
        }
        let is_unshown = record.is_unknown() && record.stage != client::Stage::Dropped;
        let needs_case = match subject.action() {
            Some(ActionKind::Cancel) => record.result().is_ok(),
            Some(ActionKind::Evaluate | ActionKind::Submit | ActionKind::Resubmit) => is_unshown,
            _ => false,
        };
        let Some((contract, id)) = record.contract.zip(subject.case).filter(|_| needs_case) else { return };
        let Ok(case) = Contract::new(self.client.clone(), contract).case(id).await else { return };
        if subject.action() == Some(ActionKind::Cancel) {
            // The contract answers a refund and a request for one alike.
            if !case.has_ended() && record.from == case.creator {
                record.label = format!("Ask to cancel case {id}");
            }
            return;
        }
        // A node without traces says only that the call returned, as it also does when it refuses.
        let is_meant = |it: &&EntryFile| match subject.entry {
            Some(number) => it.number == number,
            None => subject.milestone.is_none_or(|number| number == it.milestone),
        };
        let mut entries = case.entries.iter().filter(is_meant);
        let (took_effect, otherwise) = match subject.action() {
            Some(ActionKind::Evaluate) => (
                entries.next_back().is_some_and(|it| it.judging.is_some() || it.paid > 0),
                "The validators gave no verdict, and this node does not say why. Check the evidence, then try again.",
            ),
            action => (
                entries.any(|it| {
                    let is_handed_in =
                        action == Some(ActionKind::Submit) || it.stage() != escrow::Stage::Revising;
                    it.sender == record.from && it.is_live() && is_handed_in
                }),
                "The work was not taken, and this node does not say why. Check it, then try again.",
            ),
        };
        let failure = Failure { kind: FailureKind::Refused, code: String::new(), message: otherwise.into() };
        record.conclude(if took_effect { Ok(calldata::Value::Null) } else { Err(failure) });
    }
}

fn claim_name(call: B256) -> String {
    format!("call-{call:x}")
}
