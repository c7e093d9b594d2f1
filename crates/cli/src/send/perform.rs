//! Carries out one order for an account, withdraws whatever that left to its credit, and prints the result.

use anyhow::{Result, anyhow};
use client::{Contract, Error, FailureKind, NodeFamily, Quote, Record, State};
use escrow::{Command, Wei};
use serde_json::{Value, json};
use workflow::format::{self, amount};
use workflow::json;
use workflow::outbox::{self, Doubt, Order, Sent, Withdrawal};

use super::operator::{Operator, describe};
use crate::context::session::Session;
use crate::render::exit::{self, Exit};
use crate::render::{output, progress, text, view};

#[must_use = "the same order counts as a repeat until this is printed or acknowledged"]
pub(crate) enum Performed {
    /// With `--dry-run`.
    Quoted(Box<Quote>),
    Sent {
        sent: Box<Sent>,
        /// `None` when there was nothing to withdraw. A failure here does not undo `sent`.
        withdrawal: Option<Result<Withdrawal>>,
    },
}

impl Operator {
    pub(crate) async fn perform(&self, contract: &Contract, order: &Order) -> Result<Performed> {
        self.explained(self.attempt(contract, order).await).await
    }

    async fn attempt(&self, contract: &Contract, order: &Order) -> outbox::Result<Performed> {
        if self.session.options.dry_run {
            let proposal = self.outbox.propose(self, contract, order).await?;
            progress::clear();
            if !self.session.options.yes {
                self.warn(&proposal);
            }
            return Ok(Performed::Quoted(Box::new(proposal.quote)));
        }
        self.outbox.finish_interrupted(self.address).await?;
        let sent = match self.outbox.perform(self, contract, order).await {
            Err(error) if error.leaves_credit() => {
                if let Some(withdrawal) = self.withdraw_credit(contract).await.transpose() {
                    progress::note(&describe_withdrawal(&withdrawal));
                }
                return Err(error);
            }
            sent => sent?,
        };
        let sent = self.arrived(sent).await?;
        let may_credit = !matches!(order, Order::Barrier);
        let withdrawal = if may_credit { self.withdraw_credit(contract).await.transpose() } else { None };
        Ok(Performed::Sent { sent: Box::new(sent), withdrawal })
    }

    /// Waits for its payout, if it has one.
    pub(super) async fn arrived(&self, mut sent: Sent) -> outbox::Result<Sent> {
        if sent.is_earlier {
            progress::note(
                "An interrupted run sent this already, so nothing new is sent. If you want a second one, run this again.",
            );
        }
        self.await_payout(&mut sent).await?;
        Ok(sent)
    }

    async fn await_payout(&self, sent: &mut Sent) -> outbox::Result<()> {
        tokio::time::timeout(self.payout_wait, self.outbox.await_payout(sent)).await.unwrap_or(Ok(()))
    }

    async fn withdraw_credit(&self, contract: &Contract) -> Result<Option<Withdrawal>> {
        let credit = contract.credits(&[self.address]).await?[0];
        if credit == 0 {
            return Ok(None);
        }
        // This can take half an hour, and whoever stops it must not think that the command has yet to run.
        progress::note(&format!("That is decided. The account now has a credit of {}.", amount(credit)));
        let withdraw = async {
            let mut withdrawal = self.outbox.collect(self, contract, credit).await?;
            if let Withdrawal::Sent(sent) = &mut withdrawal {
                self.await_payout(sent).await?;
            }
            Ok(withdrawal)
        };
        self.explained(withdraw.await).await.map(Some)
    }

    /// Ends the wait for the outbox, and passes its result on.
    pub(crate) async fn explained<T>(&self, result: outbox::Result<T>) -> Result<T> {
        progress::clear();
        match result {
            Ok(value) => Ok(value),
            Err(error) => Err(self.explain(error).await),
        }
    }

    /// Gives the outbox's error its exit code, and says which command helps.
    async fn explain(&self, error: outbox::Error) -> anyhow::Error {
        let (client, text) = (&self.session.client, error.to_string());
        let forget = |name: &str| {
            format!(
                "Look at the case, or at `proofworks list --mine`. To send this all the same, first run `proofworks wire {name} --forget`."
            )
        };
        match error {
            outbox::Error::Client(Error::Funds { .. })
                if client.node().await.is_ok_and(|node| node.kind == NodeFamily::Studio) =>
            {
                Exit::Account.because(format!("{text} Get some with `proofworks faucet`."))
            }
            outbox::Error::Client(error) => error.into(),
            outbox::Error::NotAllowed { refusal, opens_at: None } => Error::from(refusal).into(),
            outbox::Error::NotAllowed { refusal, opens_at: Some(at) } => anyhow!(Error::from(refusal))
                .context(format!(
                    "Not before {} ({})",
                    format::utc(at),
                    format::relative(at, client.chain_time())
                )),
            outbox::Error::NotConfirmed(_) | outbox::Error::CaseChanged => Exit::NotConfirmed.because(text),
            outbox::Error::Doubt(Doubt::Damaged { name }) => {
                Exit::Unsettled.because(format!("{text} {}", forget(&name)))
            }
            outbox::Error::Doubt(Doubt::Unknown { id, .. }) => {
                Exit::Unsettled.because(format!("{text} {}", forget(&id.to_string()[..10])))
            }
            outbox::Error::Unsettled(_) | outbox::Error::UnderWay | outbox::Error::Doubt(Doubt::InWallet) => {
                Exit::Unsettled
                    .because(format!("{text} `proofworks wire` finds out, and never sends it twice."))
            }
            outbox::Error::Failed { mut failure, .. } => {
                if failure.kind == FailureKind::Refused && failure.message.starts_with("The offline checker")
                {
                    failure.message += " Start the node with --model-url, or decide it yourself with `proofworks sandbox rule`.";
                }
                Error::from(failure).into()
            }
        }
    }

    /// Prints the result, with `more` among the JSON's fields or `summary` after the text. Only then is it acknowledged.
    pub(crate) fn print(&self, performed: Performed, more: Value, summary: &str) -> Result<()> {
        output::outlast_closed_pipe();
        match &performed {
            _ if output::is_json() => output::json(&view::merged(performed.json(&self.session), more))?,
            Performed::Quoted(quote) => {
                let verdict =
                    if quote.write.has_dry_run { "this would go through" } else { "the rules allow this" };
                out!("{}\nDry run: {verdict}. Nothing was sent.", describe(quote, &self.session));
            }
            Performed::Sent { sent, withdrawal } => {
                let record = &sent.entry.record;
                out!("{summary}");
                withdrawal.iter().for_each(|withdrawal| out!("{}", describe_withdrawal(withdrawal)));
                if let Some(link) =
                    record.id.and_then(|id| self.session.client.network().transaction_link(id))
                {
                    note!("{link}");
                }
            }
        }
        self.acknowledge(performed);
        Ok(())
    }

    pub(crate) fn acknowledge(&self, performed: Performed) {
        if let Performed::Sent { sent, .. } = performed {
            self.outbox.acknowledge(*sent);
        }
    }
}

/// Carries out a command that concerns no case, and prints the result.
pub(crate) async fn alone(session: &Session, command: &Command) -> Result<()> {
    let operator = Operator::of(session)?;
    let performed = operator.perform(&session.contract().await?, &Order::plain(command.clone())).await?;
    operator.print(performed, Value::Null, "Done.")
}

impl Performed {
    pub(crate) fn record(&self) -> Option<&Record> {
        if let Self::Sent { sent, .. } = self { Some(&sent.entry.record) } else { None }
    }

    pub(crate) fn json(&self, session: &Session) -> Value {
        let (sent, withdrawal) = match self {
            Self::Quoted(quote) => return json!(json::quote(quote)),
            Self::Sent { sent, withdrawal } => (sent, withdrawal),
        };
        let transaction =
            |sent: &Sent| json!(json::transaction(&sent.entry.record, session.client.network()));
        let withdrawal = withdrawal.as_ref().and_then(|withdrawal| match withdrawal {
            Ok(Withdrawal::Sent(sent)) => Some(transaction(sent)),
            Ok(Withdrawal::NotWorthIt { .. }) => None,
            Err(error) => {
                let state = if Exit::of(error) == Exit::Unsettled { "unknown" } else { "failed" };
                Some(json!({ "state": state, "error": exit::describe(error) }))
            }
        });
        json!({ "transaction": transaction(sent), "sent_earlier": sent.is_earlier, "withdrawal": withdrawal })
    }
}

pub(crate) fn describe_withdrawal(withdrawal: &Result<Withdrawal>) -> String {
    match withdrawal {
        Ok(Withdrawal::Sent(sent)) => describe_payout(&sent.entry.record),
        Ok(Withdrawal::NotWorthIt { credit, fee }) => format!(
            "The account's credit of {} stays in the contract, since withdrawing it can cost {}. `proofworks withdraw` does so anyway.",
            amount(*credit),
            amount(*fee)
        ),
        Err(error) => text::line(&format!(
            "The account's credit has not arrived: {error:#} Run `proofworks withdraw` later."
        )),
    }
}

pub(super) fn describe_payout(record: &Record) -> String {
    let total = amount(record.transfers.iter().map(|transfer| transfer.value).fold(0, Wei::saturating_add));
    match record.state() {
        State::Waiting => format!(
            "{total} is on its way to {}. It arrives at finalization: see `proofworks wire`.",
            record.from
        ),
        _ => format!("Withdrew {total} to {}.", record.from),
    }
}
