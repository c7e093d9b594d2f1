//! Carrying an order out: once, however often it is interrupted and repeated.

use std::cell::{Cell, RefCell};

use alloy_primitives::{Address, B256};
use client::{Account, Contract, FailureKind, Record, State, Until};
use escrow::{Action, ActionKind, Refusal};

use super::carry::Carried;
use super::earlier::Earlier;
use super::entry::{Entry, OPENING, Subject};
use super::error::{Error, Result};
use super::host::{Event, Lock, OnCase, Proposal, Sender, Slot};
use super::meaning;
use super::order::Order;
use super::prepare::moves_money;
use super::records::{Outbox, Sent};
use super::step::{EntryName, Step};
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
        let Some((_, step)) = self.step() else { return error.reason().is_some() };
        // The guards do not look at a call's arguments, so for these only a dry run tells.
        let repeated = match step.action.kind() {
            ActionKind::Submit => error.reason().and_then(|it| it.refusal()) == Some(Refusal::AlreadyEntered),
            ActionKind::Record
            | ActionKind::Amend
            | ActionKind::Extend
            | ActionKind::ExtendMilestone
            | ActionKind::Award => error.reason().is_some(),
            _ => false,
        };
        repeated || matches!(error, Error::NotAllowed { .. })
    }
}

/// Whether a call that names no entry has come to mean another than it did, which it must not go on to settle too.
fn has_moved_on(earlier: &Entry, proposal: &Proposal) -> bool {
    let Some(OnCase { act, .. }) = &proposal.on_case else { return false };
    moves_money(act.action.kind())
        && earlier.subject.entry.zip(act.entry).is_some_and(|(then, now)| then != now)
}

impl Outbox {
    /// Carries out an order, or reports the interrupted run that did, and waits until the validators have decided.
    pub async fn perform(&self, sender: &dyn Sender, contract: &Contract, order: &Order) -> Result<Sent> {
        let approved = RefCell::new(None);
        let mut outcome = self.carry_out(sender, contract, order, &approved).await;
        // A judging records a merge even when it gives no verdict, but not if the validators could not agree.
        if let (Err(Error::Failed { failure, .. }), Some(judged)) = (&mut outcome, approved.into_inner())
            && failure.kind != FailureKind::Refused
            && judged.act.action == Action::Evaluate
            && let Some(note) = self.record_instead(sender, contract, judged).await
        {
            failure.message = format!("{} {note}", failure.message);
        }
        outcome
    }

    /// `approved` is given the action that the user agreed to.
    async fn carry_out(
        &self,
        sender: &dyn Sender,
        contract: &Contract,
        order: &Order,
        approved: &RefCell<Option<OnCase>>,
    ) -> Result<Sent> {
        let call = order.digest(sender.address(), contract.address());
        let attempt = Attempt { sender, call, order: Some((contract, order)) };
        let carried = Carried::default();
        let approve = async |proposal: &Proposal| {
            let account = sender.approve(proposal).await?;
            if let (Order::Act(step), Some(shown)) = (order, &proposal.on_case) {
                let step = carried.step.take().unwrap_or_else(|| step.clone());
                meaning::confirm(contract, &step, sender.address(), shown).await?;
            }
            approved.replace(proposal.on_case.clone());
            Ok(account)
        };
        let proposal = Box::pin(self.propose_carrying(sender, contract, order, &carried));
        match self.once(&attempt, self.claim(call).await?, proposal, approve).await {
            Err(error) if error.reason().is_some() => carried.collected.take().ok_or(error),
            outcome => outcome,
        }
    }

    /// Has validators record what the forge shows of the entry, if a dry run finds anything new. Gives a sentence about it.
    async fn record_instead(
        &self,
        sender: &dyn Sender,
        contract: &Contract,
        judged: OnCase,
    ) -> Option<&'static str> {
        let OnCase { case, act, .. } = judged;
        let entry = case.entry(act.entry?).filter(|entry| entry.merge.is_none())?;
        if case.has_other_rules() || !case.entry_brief(entry).counts_merges() {
            return None;
        }
        let entry = Some(EntryName::Number(entry.number));
        let order = Order::Act(Step { entry, ..Step::new(act.case, act.milestone, Action::Record) });
        match self.carry_out(sender, contract, &order, &RefCell::default()).await {
            Ok(sent) => {
                self.acknowledge(sent);
                Some(
                    "What the forge shows of the pull request, such as its merge, was recorded all the same.",
                )
            }
            Err(error) if error.reason().is_some() => None,
            Err(_) => {
                Some("If the pull request is merged, that is not recorded yet: record it, or judge again.")
            }
        }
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
                Ok(proposal) if has_moved_on(&entry, &proposal) => {
                    return self.outcome(entry, true, claim).await;
                }
                proposal => (proposal.inspect(|_| self.mark_reported(&entry))?, None),
            },
        };
        self.rule_out_strays(attempt.sender, &records, &proposal.quote).await?;
        let account = approve(&proposal).await?;
        let entry = self.send(attempt, &account, &proposal, unsent).await?;
        self.outcome(entry, false, claim).await
    }

    async fn send(
        &self,
        attempt: &Attempt<'_>,
        account: &Account,
        proposal: &Proposal,
        mut unsent: Option<Record>,
    ) -> Result<Entry> {
        let newest = self.records()?.entries.first().map_or(0, |entry| entry.position);
        let position = self.client.now().saturating_mul(1000).max(newest + 1);
        let subject = match &proposal.on_case {
            Some(OnCase { act, .. }) => Subject {
                case: Some(act.case),
                milestone: act.milestone,
                entry: act.entry,
                action: Some(act.action.kind().name().into()),
                judge: None,
            },
            None => Subject { action: proposal.opens.as_ref().map(|_| OPENING.into()), ..Subject::default() },
        };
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
