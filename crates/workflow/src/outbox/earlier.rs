//! What became of an earlier run of the same call.

use alloy_primitives::{Address, B256};
use client::{Contract, FailureKind, Quote, State, Target, Until};
use escrow::{Action, CaseFile, EntryFile, Proof, is_several};

use super::entry::Entry;
use super::error::{Doubt, Error, Result};
use super::host::{Event, Sender};
use super::records::{Outbox, Records};
use super::step::Step;
use crate::input;

pub(super) enum Earlier {
    None,
    /// It never ran. The next attempt carries on its record.
    Unsent(Entry),
    /// It ran, and its outcome is the answer.
    Ran(Entry),
    /// It succeeded and paid nothing. It is the answer if the rules now refuse the call, as they do one that has had
    /// its effect. Otherwise the case has come round to the same step again.
    RanForFree(Entry),
}

impl Outbox {
    /// The caller holds the call's claim, so nobody else is sending it.
    pub(super) async fn earlier(
        &self,
        sender: &dyn Sender,
        records: &Records,
        call: B256,
    ) -> Result<Earlier> {
        let found =
            records.entries.iter().find(|entry| entry.call == Some(call) && self.awaits_report(entry));
        let Some(mut entry) = found.cloned() else { return Ok(Earlier::None) };
        let was_decided = entry.record.stage.is_decided();
        if was_decided {
            let had_arrived = entry.record.id.is_some();
            self.client.look_again(&mut entry.record).await.map_err(Error::Unsettled)?;
            if !had_arrived && entry.record.id.is_some() && entry.record.stage.is_decided() {
                self.interpret(&mut entry).await;
            }
            self.keep(&entry.name, &entry.record);
        } else {
            (self.tell)(Event::Resuming(&entry.record));
        }
        self.follow(&mut entry, Until::Decided).await?;
        let State::Failed(failure) = entry.record.state() else {
            return Ok(if entry.pays() || !was_decided {
                Earlier::Ran(entry)
            } else {
                Earlier::RanForFree(entry)
            });
        };
        match failure.kind {
            FailureKind::NotSent | FailureKind::Overtaken => {
                if entry.pays() && entry.record.may_wait_in_wallet() {
                    insist(sender, Doubt::InWallet).await?;
                }
                return Ok(Earlier::Unsent(entry));
            }
            // The user has yet to learn that their value, or their payout, is not where they expect.
            FailureKind::Refused if entry.record.value > 0 => return Ok(Earlier::Ran(entry)),
            FailureKind::Undelivered => return Ok(Earlier::Ran(entry)),
            FailureKind::Unknown if entry.pays() => insist(sender, unknown(&entry)).await?,
            _ => {}
        }
        self.mark_reported(&entry);
        Ok(Earlier::None)
    }

    /// Whether what an earlier run of a step achieved is still so. A claim that has lapsed since is no answer to claiming.
    pub(super) async fn still_stands(&self, contract: &Contract, step: &Step, from: Address) -> Result<bool> {
        if !matches!(step.action, Action::Claim | Action::Submit(_) | Action::Resubmit(_)) {
            return Ok(true);
        }
        let (case, now) = contract.stored_case(step.case).await.map_err(Error::Unsettled)?;
        Ok(match &step.action {
            Action::Submit(proof) | Action::Resubmit(proof) => has_entered(&case, step, from, proof),
            _ => case.running_claim(from, now).is_some(),
        })
    }

    /// Stops a payment that a record without a readable digest may already have made.
    pub(super) async fn rule_out_strays(
        &self,
        sender: &dyn Sender,
        records: &Records,
        quote: &Quote,
    ) -> Result<()> {
        let Target::Call { contract, .. } = quote.write.target else { return Ok(()) };
        if quote.write.value == 0 {
            return Ok(());
        }
        for name in &records.damaged {
            insist(sender, Doubt::Damaged { name: name.clone() }).await?;
        }
        for entry in
            records.entries.iter().filter(|entry| !entry.has_current_digest() && self.awaits_report(entry))
        {
            let record = &entry.record;
            let has_failed = matches!(record.state(), State::Failed(_)) && !record.is_unknown();
            if !has_failed
                && (record.from, record.contract, record.value)
                    == (quote.from, Some(contract), quote.write.value)
            {
                insist(sender, unknown(entry)).await?;
                self.mark_reported(entry);
            }
        }
        Ok(())
    }
}

fn has_entered(case: &CaseFile, step: &Step, from: Address, proof: &Proof) -> bool {
    let url = |index| input::link(case, index, &proof.url).unwrap_or_default();
    // Its payee may enter the latest of several pull requests alone too.
    let is_own_join =
        |entry: &EntryFile| case.is_merge_bounty() && is_several(&entry.url) && entry.payee() == Some(from);
    let is_this_work = |entry: &EntryFile| match url(entry.index()).as_str() {
        "" => entry.sender == from,
        url => case.entry_of_link(entry.index(), url).is_some_and(|it| {
            it.number == entry.number && (it.url == url || !(is_several(url) || is_own_join(it)))
        }),
    };
    // On a merge bounty, entering what someone else has entered brings it up to date.
    let is_theirs = |entry: &EntryFile| entry.sender == from || case.is_merge_bounty();
    let stands = |entry: &EntryFile| {
        entry.is_live() || entry.paid > 0 || case.milestones[entry.index()].settlement.is_some()
    };
    let mut entries =
        case.entries.iter().filter(|it| step.milestone.is_none_or(|number| number == it.milestone));
    entries.any(|entry| is_theirs(entry) && stands(entry) && is_this_work(entry))
}

fn unknown(Entry { record, .. }: &Entry) -> Doubt {
    let fate = record.result().map_or_else(|error| error.to_string(), |_| "It went through.".into());
    Doubt::Unknown { id: record.public_id(), label: record.label.clone(), fate }
}

async fn insist(sender: &dyn Sender, doubt: Doubt) -> Result<()> {
    if sender.overrules(&doubt).await { Ok(()) } else { Err(Error::Doubt(doubt)) }
}
