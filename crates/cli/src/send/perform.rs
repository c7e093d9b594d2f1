//! Carries out one command for an account, and then withdraws whatever that left to its credit.

use anyhow::{Context, Result};
use client::{Contract, Record, State};
use escrow::{Action, ActionKind, CaseId, Command, Offer, Wei};
use serde_json::{Value, json};
use workflow::format::{self, amount};
use workflow::input;
use workflow::wording::{Reader, before_confirming};

use crate::context::session::{Session, case_now};
use crate::render::exit::{self, Exit};
use crate::render::{output, progress, text, view};
use crate::send::sender::{self, Ask, Sender, Sent};

pub(crate) struct Performed {
    pub(crate) sent: Sent,
    /// `None` when there was nothing to withdraw. A failure here does not undo `sent`.
    pub(crate) withdrawal: Option<Result<Record>>,
}

impl Sender {
    pub(crate) async fn perform(
        &self,
        contract: &Contract,
        command: &Command,
        value: Wei,
    ) -> Result<Performed> {
        let mut write = contract.write(command, value).await?;
        // An interrupted run is known by its label, and one file of terms can give many issues one title.
        if let Command::Open { terms, .. } = command
            && !terms.source_url.is_empty()
        {
            write.label += &format!(" for {}", terms.source_url);
        }
        let signed = self.signed.get();
        let sent = self.send(write, if moves_money(command) { Ask::Always } else { Ask::IfItCosts }).await;
        let may_credit = match &sent {
            Ok(Sent::Done(_)) => *command != Command::Withdraw,
            Ok(Sent::Quoted(_)) => false,
            // The value of a call that was sent and then refused is credited back.
            Err(error) => value > 0 && Exit::of(error) == Exit::Refused && self.signed.get() > signed,
        };
        let withdrawal = if may_credit { self.withdraw_credit(contract).await.transpose() } else { None };
        if let (Err(_), Some(withdrawal)) = (&sent, &withdrawal) {
            progress::note(&describe_withdrawal(withdrawal));
        }
        Ok(Performed { sent: sent?, withdrawal })
    }

    async fn withdraw_credit(&self, contract: &Contract) -> Result<Option<Record>> {
        let credit = contract.account(self.address).await?.credit;
        if credit == 0 {
            return Ok(None);
        }
        // This can take half an hour, and whoever stops it must not think that the command has yet to run.
        if self.shows_progress {
            progress::note(&format!(
                "That is decided. Withdrawing the account's credit of {}.",
                amount(credit)
            ));
        }
        Ok(match self.send(contract.write(&Command::Withdraw, 0).await?, Ask::Never).await? {
            Sent::Done(record) => Some(*record),
            Sent::Quoted(_) => None,
        })
    }

    /// Acts on a case. Without a `value`, it sends the stake or bond that the case asks for.
    pub(crate) async fn act(&self, contract: &Contract, step: Step) -> Result<Performed> {
        let Step { case: id, milestone, action, value } = step;
        let (case, now) = case_now(contract, id).await?;
        let offers = case.offers(self.address, now);
        let is_meant = |offer: &&Offer, kind| {
            offer.kind == kind
                && (milestone.is_none() || offer.milestone.is_none_or(|own| Some(own) == milestone))
        };
        let offered = |kind| offers.iter().filter(|offer| is_meant(offer, kind)).collect::<Vec<_>>();
        // The rules name these by who asks and when; a user need not.
        let is_revision = offered(ActionKind::Submit).is_empty() && !offered(ActionKind::Resubmit).is_empty();
        let action = match action {
            Action::Submit(proof) if is_revision => Action::Resubmit(input::proof(&case, proof)),
            Action::Submit(proof) => Action::Submit(input::proof(&case, proof)),
            action => action,
        };
        if !self.session.options.yes {
            before_confirming(&case, milestone, &action, Reader::in_utc(self.address, now))
                .iter()
                .for_each(|line| note!("{line}"));
        }
        let kind = match action.kind() {
            ActionKind::Flag if case.is_party(self.address) => ActionKind::Appeal,
            kind => kind,
        };
        let offer = offered(kind)
            .first()
            .copied()
            .filter(|offer| offer.milestone.is_none() || milestone.is_some() || case.milestones.len() == 1);

        let value = value.or(offer.map(|offer| offer.value)).unwrap_or(0);
        let performed = self.perform(contract, &Command::Act { case: id, milestone, action }, value).await;
        match offer.and_then(|offer| offer.opens_at) {
            Some(at) if performed.as_ref().is_err_and(|error| Exit::of(error) == Exit::Refused) => performed
                .with_context(|| format!("Not before {} ({})", format::utc(at), format::relative(at, now))),
            _ => performed,
        }
    }
}

/// Carries out a command that concerns no case, and prints the result.
pub(crate) async fn alone(session: &Session, command: &Command) -> Result<()> {
    let performed = Sender::of(session)?.perform(&session.contract().await?, command, 0).await?;
    performed.print(session, Value::Null, "Done.")
}

pub(crate) struct Step {
    pub(crate) case: CaseId,
    pub(crate) milestone: Option<u32>,
    pub(crate) action: Action,
    pub(crate) value: Option<Wei>,
}

/// Whether it settles, frees or redirects money, even when it sends none.
fn moves_money(command: &Command) -> bool {
    use ActionKind::{Claim, Escalate, Evaluate, Resubmit, Submit};
    let Command::Act { action, .. } = command else { return true };
    !matches!(action.kind(), Claim | Submit | Resubmit | Evaluate | Escalate)
}

impl Performed {
    pub(crate) fn record(&self) -> Option<&Record> {
        if let Sent::Done(record) = &self.sent { Some(record) } else { None }
    }

    pub(crate) fn json(&self, session: &Session) -> Value {
        let network = session.client.network();
        let withdrawal = self.withdrawal.as_ref().map(|withdrawal| match withdrawal {
            Ok(record) => view::record(record, network),
            Err(error) => json!({ "state": "failed", "error": exit::describe(error) }),
        });
        match &self.sent {
            Sent::Quoted(quote) => view::quote(quote),
            Sent::Done(record) => {
                json!({ "transaction": view::record(record, network), "withdrawal": withdrawal })
            }
        }
    }

    /// Prints the result, with `more` among the JSON's fields or `summary` after the text.
    pub(crate) fn print(&self, session: &Session, more: Value, summary: &str) -> Result<()> {
        if output::is_json() {
            return output::json(&view::merged(self.json(session), more));
        }
        match &self.sent {
            Sent::Quoted(quote) => out!(
                "{}\nDry run: this would go through. Nothing was sent.",
                sender::describe(quote, session)
            ),
            Sent::Done(record) => {
                out!("{}", if record.pays_out { describe_payout(record) } else { summary.to_owned() });
                self.withdrawal.iter().for_each(|withdrawal| out!("{}", describe_withdrawal(withdrawal)));
                if let Some(link) = record.id.and_then(|id| session.client.network().transaction_link(id)) {
                    note!("{link}");
                }
            }
        }
        Ok(())
    }
}

pub(crate) fn describe_withdrawal(withdrawal: &Result<Record>) -> String {
    match withdrawal {
        Ok(record) => describe_payout(record),
        Err(error) => text::line(&format!(
            "The account's credit was not withdrawn: {error:#} Run `proofworks withdraw` later."
        )),
    }
}

fn describe_payout(record: &Record) -> String {
    let total = amount(record.transfers.iter().map(|transfer| transfer.value).fold(0, Wei::saturating_add));
    match record.state() {
        State::Waiting => format!(
            "{total} is on its way to {}. It arrives at finalization: see `proofworks wire`.",
            record.from
        ),
        _ => format!("Withdrew {total} to {}.", record.from),
    }
}
