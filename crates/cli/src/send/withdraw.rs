//! Withdraws an account's credit from a contract and from those that it replaces.

use anyhow::Result;
use client::{Address, Contract};
use escrow::Command;
use serde_json::{Value, json};
use workflow::format::amount;
use workflow::outbox::{Order, Withdrawals};
use workflow::succession;

use super::operator::{Operator, describe};
use super::perform::{Performed, describe_payout};
use crate::context::session::Session;
use crate::render::{exit, lineage, output, progress, text, view};

/// Each deployment that was tried, nearest first. At least one paid, or would.
pub(crate) struct Withdrawn {
    own: Address,
    outcomes: Vec<(Address, Result<Performed>)>,
}

pub(crate) async fn run(session: &Session) -> Result<()> {
    let (operator, contract) = (Operator::of(session)?, session.contract().await?);
    let withdrawn = operator.withdraw(&contract).await;
    // Only its predecessor's owner vouches for a successor, so nothing is signed for it unless the user names it.
    if let Some(successor) = contract.known_successor()
        && let Ok([credit]) = contract.relative(successor).credits(&[operator.address]).await.as_deref()
        && *credit > 0
    {
        note!(
            "The successor says that it owes this account {}. To withdraw that, add --contract {successor}",
            amount(*credit)
        );
    }
    let withdrawn = withdrawn?;
    output::outlast_closed_pipe();
    if output::is_json() {
        output::json(&withdrawn.json(session))?;
    } else {
        withdrawn.print(session);
    }
    withdrawn.acknowledge(&operator);
    Ok(())
}

impl Operator {
    /// Fails if the contract's own withdrawal does, or if nothing was withdrawn.
    pub(crate) async fn withdraw(&self, contract: &Contract) -> Result<Withdrawn> {
        let own = contract.address();
        let outcomes = if self.session.options.dry_run {
            self.quote_all(contract).await
        } else {
            self.send_all(contract).await?
        };
        let mut withdrawn = Withdrawn { own, outcomes };
        let is_failed = |(_, outcome): &(Address, Result<Performed>)| outcome.is_err();
        let first = &withdrawn.outcomes[0];
        if is_failed(first)
            && (first.0 == own || withdrawn.outcomes.iter().all(is_failed))
            && let (address, Err(error)) = withdrawn.outcomes.remove(0)
        {
            withdrawn.outcomes.iter().for_each(|outcome| note!("{}", withdrawn.line(outcome, &self.session)));
            withdrawn.acknowledge(self);
            return Err(if address == own {
                error
            } else {
                error.context(format!("The earlier contract {address}"))
            });
        }
        Ok(withdrawn)
    }

    async fn send_all(&self, contract: &Contract) -> Result<Vec<(Address, Result<Performed>)>> {
        self.explained(self.outbox.finish_interrupted(self.address).await).await?;
        let Withdrawals { outcomes, gaps } = self.outbox.withdraw_all(self, contract).await;
        progress::clear();
        lineage::note_gaps(&gaps);
        let mut all = Vec::new();
        for (address, sent) in outcomes {
            let arrived = async {
                Ok(Performed::Sent { sent: Box::new(self.arrived(sent?).await?), withdrawal: None })
            };
            all.push((address, self.explained(arrived.await).await));
        }
        Ok(all)
    }

    async fn quote_all(&self, contract: &Contract) -> Vec<(Address, Result<Performed>)> {
        let order = Order::plain(Command::Withdraw);
        let mut all = vec![(contract.address(), self.perform(contract, &order).await)];
        let line = contract.lineage().await.unwrap_or_default();
        let credits = succession::earlier_credits(contract, &line, self.address).await;
        lineage::note_gaps(&credits.gaps);
        if !credits.owed.is_empty() && contract.credits(&[self.address]).await == Ok(vec![0]) {
            all.clear();
        }
        for (address, _) in credits.owed {
            all.push((address, self.perform(&contract.relative(address), &order).await));
        }
        all
    }
}

impl Withdrawn {
    /// The first that succeeded, and `withdrawals` with all of them.
    pub(crate) fn json(&self, session: &Session) -> Value {
        let one = |(address, outcome): &(Address, Result<Performed>)| {
            let outcome = match outcome {
                Ok(performed) => performed.json(session),
                Err(error) => json!({ "error": exit::describe(error) }),
            };
            view::merged(json!({ "contract": view::address(*address) }), outcome)
        };
        let first = self.outcomes.iter().find(|(_, outcome)| outcome.is_ok());
        view::merged(first.map(one), json!({ "withdrawals": view::list(&self.outcomes, one) }))
    }

    fn print(&self, session: &Session) {
        for outcome in &self.outcomes {
            out!("{}", self.line(outcome, session));
            let id = outcome.1.as_ref().ok().and_then(|performed| performed.record()?.id);
            id.and_then(|id| session.client.network().transaction_link(id))
                .iter()
                .for_each(|link| note!("{link}"));
        }
    }

    fn line(&self, (address, outcome): &(Address, Result<Performed>), session: &Session) -> String {
        let place =
            if *address == self.own { String::new() } else { format!("Earlier contract {address}: ") };
        match outcome {
            Ok(Performed::Quoted(quote)) => {
                format!("{}\nDry run: this would go through. Nothing was sent.", describe(quote, session))
            }
            Ok(Performed::Sent { sent, .. }) => place + &describe_payout(&sent.entry.record),
            Err(error) => text::line(&format!("{place}The credit has not arrived. {error:#}")),
        }
    }

    pub(crate) fn acknowledge(self, operator: &Operator) {
        self.outcomes
            .into_iter()
            .filter_map(|(_, outcome)| outcome.ok())
            .for_each(|it| operator.acknowledge(it));
    }
}
