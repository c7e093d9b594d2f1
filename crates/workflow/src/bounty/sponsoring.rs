//! Sending someone who has been paid, and has no GEN, the fee for their withdrawal.

use alloy_primitives::Address;
use escrow::Command;

use super::error::Result;
use super::limits::FEE_TRIES;
use super::visit::Visit;
use crate::format::amount;
use crate::outbox::Sender;

/// Prices may rise before they come, and a wallet may add a margin of its own.
const MARGIN: u128 = 2;
const LOOKS: u32 = 30;
const LOOK_MS: u64 = 2000;

impl Visit<'_> {
    pub(super) async fn send_fees(&mut self) -> Result<()> {
        let mut paid = Vec::new();
        // Without a comment to note it in, a fee could be had again and again.
        for bounty in self.bounties.iter().filter(|_| self.issue.is_some()) {
            let entries = bounty.case.entries.iter().filter(|entry| entry.paid > 0);
            paid.extend(entries.filter_map(|entry| {
                let key = format!("{} {}", bounty.key().name(), entry.number);
                Some((key, bounty.contract, entry.payees.first()?.address, entry.paid))
            }));
        }
        for (key, contract, payee, pay) in paid {
            if self.journal.fees.get(&key).is_none_or(|tries| *tries < FEE_TRIES) {
                self.send_fee(key, contract, payee, pay).await?;
            }
        }
        Ok(())
    }

    async fn send_fee(&mut self, key: String, contract: Address, payee: Address, pay: u128) -> Result<()> {
        let (run, tries) = (self.run, self.journal.fees.get(&key).copied().unwrap_or(0));
        if tries > 0 {
            run.await_earlier(contract).await?;
        }
        let (client, contract) = (run.contract.client(), run.contract_at(contract).await?);
        let (credit, balance) = (contract.credits(&[payee]).await?[0], client.balance(payee).await?);
        let cost = match credit {
            0 => 0,
            _ => client.cost(payee, &contract.write(&Command::Withdraw, 0).await?, run.address()).await?,
        };
        if balance < cost && cost < pay {
            self.journal.fees.insert(key.clone(), tries + 1);
            self.save().await?;
            let sum = cost * MARGIN - balance;
            if let Err(error) = client.transfer(run.key, payee, sum).await {
                if matches!(error, client::Error::Funds { .. }) {
                    self.journal.fees.insert(key, tries);
                }
                return Err(error.into());
            }
            run.api.host.log(&format!("Sent {} to {payee} for a withdrawal's fee.", amount(sum)));
            if !self.sees_arrive(payee, balance).await? {
                return Ok(());
            }
        }
        self.journal.fees.insert(key, FEE_TRIES);
        Ok(())
    }

    async fn sees_arrive(&self, payee: Address, before: u128) -> Result<bool> {
        let client = self.run.contract.client();
        for _ in 0..LOOKS {
            if client.balance(payee).await? != before {
                return Ok(true);
            }
            client.sleep(LOOK_MS).await;
        }
        Ok(false)
    }
}
