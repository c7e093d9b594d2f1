//! Settling only credits an account. This turns credit into balance.

use alloy_primitives::Address;
use client::{Account, Error, State};
use escrow::{Command, Wei};
use leptos::prelude::*;

use super::{Actor, Order, Session, Setback, Subject, load_signer};
use crate::browser::spawn;

impl Session {
    pub(crate) fn is_withdrawing(self, address: Address) -> bool {
        self.is_undecided(|record| record.from == address && record.pays_out)
    }

    /// Withdraws the acting account's credit.
    pub(crate) async fn withdraw(self) -> Result<(), String> {
        match self.perform_with_signer(self.acting_signer()?.1, Order::new(Command::Withdraw, 0)).await {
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
                    let may_work_later = match load_signer().await {
                        Ok(signer) => (signer.withdraw_unasked)(self, account, owed.1)
                            .await
                            .is_err_and(|error| error.is_transient()),
                        Err(_) => true,
                    };
                    if may_work_later {
                        self.progress.write_value().withdrawals.retain(|tried| *tried != owed);
                    }
                });
            }
        }
    }

    pub(super) async fn withdraw_unasked(self, account: &Account, credit: Wei) -> client::Result<()> {
        let Some(contract) = untrack(|| self.deployment()) else { return Ok(()) };
        // Every tab sees the credit. For all but the first, a withdrawal is under way or the dry run refuses.
        let only_sender = self.lock_for_sending(account.address()).await.map_err(Error::Storage)?;
        self.load_history();
        if untrack(|| self.is_withdrawing(account.address())) {
            return Ok(());
        }
        let quote =
            self.client().quote(account.address(), contract.write(&Command::Withdraw, 0).await?).await?;
        // Nobody is asked, so it must not cost more than it brings. The frame's button remains.
        if quote.fee() >= credit {
            return Ok(());
        }
        match self.send_holding(only_sender, account, &quote, &Subject::default(), None).await {
            // Until it is finalized, a free withdrawal changes nothing but the credit, so there is nothing to read.
            Ok(record) if record.state() == State::Waiting && record.fee + record.gas == 0 => {
                self.funds
                    .write()
                    .iter_mut()
                    .filter(|own| own.address == record.from)
                    .for_each(|own| own.credit = 0);
                self.progress.write_value().withdrawals.retain(|(tried, _)| *tried != record.from);
                self.resume_history(0);
            }
            Ok(_) => self.refresh(),
            Err(_) => {}
        }
        Ok(())
    }
}
