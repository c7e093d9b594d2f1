//! Settling only credits an account. This turns the credit into balance, without asking.

use client::Contract;
use escrow::{Command, Wei};

use super::error::{Error, Result};
use super::host::{Consent, Proposal, Sender};
use super::order::Order;
use super::perform::Attempt;
use super::records::{Outbox, Sent};

#[derive(Debug)]
pub enum Withdrawal {
    /// It needs no acknowledging: the contract pays a credit only once.
    Sent(Box<Sent>),
    /// Nobody is asked, so it must not cost as much as it brings.
    NotWorthIt { credit: Wei, fee: Wei },
}

impl Outbox {
    /// Withdraws the `credit` that the sender is known to have.
    pub async fn collect(&self, sender: &dyn Sender, contract: &Contract, credit: Wei) -> Result<Withdrawal> {
        let order = Order::plain(Command::Withdraw);
        let call = order.digest(sender.address(), contract.address());
        let attempt = Attempt { sender, call, order: None };
        let proposal = async {
            Ok(Proposal { consent: Consent::Given, ..self.propose(sender, contract, &order).await? })
        };
        let mut left = None;
        let approve = async |proposal: &Proposal| {
            let fee = proposal.quote.fee();
            if fee >= credit {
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
