//! Carrying an order out: once, however often it is interrupted and repeated.

use std::cell::Cell;

use alloy_primitives::{Address, B256};
use client::{Account, Contract, FailureKind, Record, State, Until};
use escrow::Refusal;

use super::earlier::Earlier;
use super::entry::{Entry, Subject};
use super::error::{Error, Result};
use super::host::{Event, Lock, Proposal, Sender, Slot};
use super::order::{Order, Step};
use super::records::{Outbox, Records, Sent};
use crate::sandbox;

/// How often a transaction is signed anew because another from the same account took its nonce.
const MOST_SIGNATURES: usize = 64;

/// One run of one call.
pub(super) struct Attempt<'a> {
    pub(super) sender: &'a dyn Sender,
    pub(super) call: B256,
    /// For an order, as against a step of a deployment or an unasked withdrawal.
    pub(super) order: Option<(&'a Contract, &'a Order)>,
}

impl Attempt<'_> {
    fn step(&self) -> Option<(&Contract, &Step)> {
        if let Some((contract, Order::Act(step))) = self.order { Some((contract, step)) } else { None }
    }

    /// Whether this refusal is what an earlier run's effect would cause.
    fn is_explained_by_earlier(&self, error: &Error) -> bool {
        match self.order {
            Some((_, Order::Act(_))) => matches!(error, Error::NotAllowed { .. }),
            _ => error.reason().is_some(),
        }
    }
}

impl Outbox {
    /// Carries out an order, or reports the interrupted run that did, and waits until the validators have decided.
    pub async fn perform(&self, sender: &dyn Sender, contract: &Contract, order: &Order) -> Result<Sent> {
        let call = order.digest(sender.address(), contract.address());
        let attempt = Attempt { sender, call, order: Some((contract, order)) };
        let approve = async |proposal: &Proposal| {
            let account = sender.approve(proposal).await?;
            if let Order::Act(step) = order {
                self.confirm_meaning(contract, step, proposal).await?;
            }
            Ok(account)
        };
        self.once(&attempt, self.claim(call).await?, self.propose(sender, contract, order), approve).await
    }

    /// Waits for a payout to be finalized. Anything else is done already.
    pub async fn await_payout(&self, sent: &mut Sent) -> Result<()> {
        self.follow(&mut sent.entry, Until::Done).await?;
        self.failure_of(&sent.entry).await.map_or(Ok(()), Err)
    }

    /// `claim` is the call's, and is kept until the outcome is acknowledged.
    pub(super) async fn once(
        &self,
        attempt: &Attempt<'_>,
        claim: Lock,
        proposal: impl Future<Output = Result<Proposal>>,
        approve: impl AsyncFnOnce(&Proposal) -> Result<Account>,
    ) -> Result<Sent> {
        let records = self.records()?;
        let mut earlier = self.earlier(attempt.sender, &records, attempt.call).await?;
        if let (Earlier::Ran(entry) | Earlier::RanForFree(entry), Some((contract, step))) =
            (&earlier, attempt.step())
            && entry.record.result().is_ok()
            && !self.still_stands(contract, step, attempt.sender.address()).await?
        {
            self.mark_reported(entry);
            earlier = Earlier::None;
        }
        let (proposal, unsent) = match earlier {
            Earlier::None => (proposal.await?, None),
            Earlier::Unsent(entry) => (proposal.await?, Some(entry.record)),
            Earlier::Ran(entry) => return self.outcome(entry, true, claim).await,
            Earlier::RanForFree(entry) => match proposal.await {
                Err(error) if attempt.is_explained_by_earlier(&error) => {
                    return self.outcome(entry, true, claim).await;
                }
                proposal => (proposal.inspect(|_| self.mark_reported(&entry))?, None),
            },
        };
        self.rule_out_strays(attempt.sender, &records, &proposal.quote).await?;
        let account = approve(&proposal).await?;
        let entry = self.send(attempt, &account, &proposal, unsent, &records).await?;
        self.outcome(entry, false, claim).await
    }

    async fn send(
        &self,
        attempt: &Attempt<'_>,
        account: &Account,
        proposal: &Proposal,
        mut unsent: Option<Record>,
        records: &Records,
    ) -> Result<Entry> {
        let newest = records.entries.first().map_or(0, |entry| entry.position);
        let position = self.client.now().saturating_mul(1000).max(newest + 1);
        let subject = proposal.on_case.as_ref().map_or_else(Subject::default, |on| Subject {
            case: Some(on.case.id),
            milestone: on.milestone,
            action: Some(on.action.kind().name().into()),
            judge: None,
        });
        let entry_of = |record: &Record| Entry {
            name: record.key.to_string(),
            position,
            call: Some(attempt.call),
            is_reported: false,
            subject: subject.clone(),
            record: record.clone(),
        };
        // Only one of its signatures can run, so it is counted once.
        let is_counted = Cell::new(false);
        let save = |record: &Record| {
            if !is_counted.replace(true) {
                attempt.sender.spend(record.value.saturating_add(record.fee).saturating_add(record.gas))?;
            }
            let entry = entry_of(record);
            self.store.write(Slot::Transaction(&entry.name), &entry.text())?;
            (self.tell)(Event::Looked(record));
            Ok(())
        };
        let mut signatures = 0;
        loop {
            let mut entry = entry_of(&self.submit(attempt, account, proposal, unsent.as_ref(), &save).await?);
            self.follow(&mut entry, Until::Decided).await?;
            signatures += 1;
            let is_overtaken = matches!(entry.record.state(), State::Failed(failure) if failure.kind == FailureKind::Overtaken);
            if !is_overtaken || signatures == MOST_SIGNATURES {
                return Ok(entry);
            }
            unsent = Some(entry.record);
        }
    }

    async fn submit(
        &self,
        attempt: &Attempt<'_>,
        account: &Account,
        proposal: &Proposal,
        unsent: Option<&Record>,
        save: client::Save<'_>,
    ) -> Result<Record> {
        // One transaction at a time takes an account's next nonce, or a sandbox's next ruling.
        let turn = if self.client.node().await?.is_sandbox { Address::ZERO } else { account.address() };
        let _turn = self.store.lock(&format!("turn-{turn:x}")).await.map_err(Error::storage)?;
        let ruling = attempt.step().and_then(|(_, step)| step.ruling.as_ref());
        if ruling.is_some() {
            sandbox::rule(&self.client, ruling).await?;
        }
        let submitted = self.client.submit(account, &proposal.quote, unsent, save).await;
        if submitted.is_err() && ruling.is_some() {
            sandbox::rule(&self.client, None).await?;
        }
        Ok(submitted?)
    }

    async fn outcome(&self, entry: Entry, is_earlier: bool, claim: Lock) -> Result<Sent> {
        match self.failure_of(&entry).await {
            Some(error) => Err(error),
            // A payout can take half an hour, during which the account must be able to withdraw again.
            None => Ok(Sent { _claim: entry.pays().then_some(claim), entry, is_earlier }),
        }
    }

    async fn failure_of(&self, entry: &Entry) -> Option<Error> {
        let record = &entry.record;
        let State::Failed(failure) = record.state() else { return None };
        // These two are not the last word, so a repeat must look at them again.
        if !record.is_unknown() && !record.may_still_arrive() {
            self.mark_reported(entry);
        }
        let mut failure = failure.clone();
        // The contract cannot tell why a judge or a page gave no answer. A sandbox can.
        if let Some(id) = record.id.filter(|_| record.consults)
            && let Some(note) = sandbox::notes(&self.client, id).await.notes.into_iter().next()
        {
            if failure.code == Refusal::ModelUnavailable.code() {
                (failure.kind, failure.message) = (FailureKind::Refused, note.message);
            } else {
                failure.message = format!("{} {}", failure.message, note.message);
            }
        }
        Some(Error::Failed { failure, value: record.value })
    }
}
