//! Settling only credits an account. This turns credit into balance.

use alloy_primitives::Address;
use client::Account;
use escrow::{Command, Wei};
use leptos::prelude::*;

use super::{Actor, Order, Session, Setback, Subject};
use crate::browser::spawn;

impl Session {
    pub(crate) fn is_withdrawing(self, address: Address) -> bool {
        self.is_undecided(|record| record.from == address && record.pays_out)
    }

    /// Withdraws the acting account's credit.
    pub(crate) async fn withdraw(self) -> Result<(), String> {
        match self.perform_as(&self.acting_signer()?.1, Order::new(Command::Withdraw, 0)).await {
            Err(Setback { message, .. }) if !message.is_empty() => Err(message),
            _ => Ok(()),
        }
    }

    /// Each burner withdraws its credit unasked, whoever's action earned it.
    pub(super) fn withdraw_for_burners(self) {
        let funds = self.funds.get_untracked();
        let is_current =
            |tried: &(Address, Wei)| funds.iter().any(|funds| (funds.address, funds.credit) == *tried);
        self.progress.write_value().withdrawals.retain(is_current);
        for funds in funds.iter().filter(|funds| funds.credit > 0 && self.is_familiar.get_untracked()) {
            let owed = (funds.address, funds.credit);
            let burner = untrack(|| {
                self.actor_for(owed.0).filter(|actor| *actor != Actor::Wallet && !self.is_withdrawing(owed.0))
            });
            let is_new = !self.progress.read_value().withdrawals.contains(&owed);
            if let Some(account) = burner.filter(|_| is_new).and_then(|burner| self.signer(burner)) {
                self.progress.write_value().withdrawals.push(owed);
                spawn(async move {
                    if self.withdraw_unasked(&account, owed.1).await.is_err_and(|error| error.is_transient())
                    {
                        self.progress.write_value().withdrawals.retain(|tried| *tried != owed);
                    }
                });
            }
        }
    }

    async fn withdraw_unasked(self, account: &Account, credit: Wei) -> client::Result<()> {
        let Some(contract) = untrack(|| self.deployment()) else { return Ok(()) };
        let quote =
            self.client().quote(account.address(), contract.write(&Command::Withdraw, 0).await?).await?;
        // Nobody is asked, so it must not cost more than it brings. The frame's button remains.
        if quote.fee() < credit && self.send(account, &quote, &Subject::default(), None).await.is_ok() {
            self.refresh();
        }
        Ok(())
    }
}
