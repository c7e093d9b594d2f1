//! Settling only credits an account. This turns the credit into balance.

use alloy_primitives::Address;
use client::{Contract, Gap};
use escrow::{Command, Refusal, Wei};

use super::error::{Error, Result};
use super::host::{Consent, Proposal, Sender};
use super::order::Order;
use super::perform::Attempt;
use super::records::{Outbox, Sent};
use crate::succession::{self, Credits};

#[derive(Debug)]
pub enum Withdrawal {
    /// It needs no acknowledging: the contract pays a credit only once.
    Sent(Box<Sent>),
    /// Nobody is asked, so it must not cost as much as it brings.
    NotWorthIt { credit: Wei, fee: Wei },
}

/// A withdrawal from a contract and its predecessors.
#[derive(Debug)]
pub struct Withdrawals {
    /// One for each deployment that was tried, nearest first. Never empty: if none owes anything, it has the
    /// contract's refusal. Acknowledge each that was sent.
    pub outcomes: Vec<(Address, Result<Sent>)>,
    /// Where there may be more.
    pub gaps: Vec<Gap>,
}

impl Outbox {
    /// Withdraws from the contract, and from each earlier one that owes the sender, going on past any that fails.
    /// None is sent any value, and each is confirmed by itself.
    pub async fn withdraw_all(&self, sender: &dyn Sender, contract: &Contract) -> Withdrawals {
        let order = Order::plain(Command::Withdraw);
        let own = self.perform(sender, contract, &order).await;
        let Credits { owed, gaps } = credits_before(contract, sender.address()).await;
        let refusal = own.as_ref().err().and_then(|error| error.reason()?.refusal());
        let is_moot = refusal == Some(Refusal::NothingToWithdraw) && !owed.is_empty();
        let mut outcomes = Vec::from_iter((!is_moot).then_some((contract.address(), own)));
        for (address, _) in owed {
            outcomes.push((address, self.perform(sender, &contract.relative(address), &order).await));
        }
        Withdrawals { outcomes, gaps }
    }

    /// Withdraws from earlier deployments without asking. A false one could promise any sum to earn a fee, so this
    /// is done only where it is free.
    pub async fn collect_earlier(&self, sender: &dyn Sender, contract: &Contract) -> Vec<Result<Withdrawal>> {
        let mut withdrawals = Vec::new();
        for (address, credit) in credits_before(contract, sender.address()).await.owed {
            withdrawals.push(self.collect_for(sender, &contract.relative(address), credit, 0).await);
        }
        withdrawals
    }

    /// Withdraws the `credit` that the sender is known to have, without asking.
    pub async fn collect(&self, sender: &dyn Sender, contract: &Contract, credit: Wei) -> Result<Withdrawal> {
        self.collect_for(sender, contract, credit, credit.saturating_sub(1)).await
    }

    async fn collect_for(
        &self,
        sender: &dyn Sender,
        contract: &Contract,
        credit: Wei,
        highest_fee: Wei,
    ) -> Result<Withdrawal> {
        let order = Order::plain(Command::Withdraw);
        let call = order.digest(sender.address(), contract.address());
        let attempt = Attempt { sender, call, order: None };
        let proposal = async {
            Ok(Proposal { consent: Consent::Given, ..self.propose(sender, contract, &order).await? })
        };
        let mut left = None;
        let approve = async |proposal: &Proposal| {
            let fee = proposal.quote.fee();
            if fee > highest_fee {
                left = Some(Withdrawal::NotWorthIt { credit, fee });
                return Err(Error::NotConfirmed(String::new()));
            }
            sender.approve(proposal).await
        };
        match self.once(&attempt, self.claim(call).await?, proposal, approve).await {
            Ok(sent) => {
                self.mark_reported(&sent.entry);
                Ok(Withdrawal::Sent(Box::new(sent)))
            }
            Err(error) => left.ok_or(error),
        }
    }
}

/// The contract has been read before, if it can be.
async fn credits_before(contract: &Contract, account: Address) -> Credits {
    if contract.known_predecessor().is_none() {
        return Credits::default();
    }
    succession::earlier_credits(contract, &contract.lineage().await.unwrap_or_default(), account).await
}
