//! Who is acting, and what this browser's accounts hold.

use alloy_primitives::Address;
use client::{Account, Contract, Error};
use futures_util::future::{OptionFuture, join};
use leptos::prelude::*;

use super::burners::ALLOWANCE;
use super::{ROLES, Session};
use crate::browser::lock;
use crate::browser::storage::Store;

const CHOSEN: &str = "actor";
/// Present once the user has chosen burners. The sandbox needs their keys for its jurors before that.
pub(super) const USES_BURNERS: &str = "uses-burners";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Actor {
    /// A place in [`ROLES`].
    Burner(usize),
    Wallet,
}

impl Actor {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Burner(role) => ROLES[role],
            Self::Wallet => "Wallet",
        }
    }

    /// Each tab keeps its own actor. A new tab starts with the one chosen last.
    pub(super) fn remembered() -> Option<Self> {
        let name = Store::Tab.get(CHOSEN).or_else(|| Store::Browser.get(CHOSEN))?;
        (0..ROLES.len()).map(Self::Burner).chain([Self::Wallet]).find(|actor| actor.name() == name)
    }
}

/// What an account holds, in wei.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Funds {
    pub(crate) address: Address,
    pub(crate) balance: u128,
    /// What the contract owes it, and a withdrawal would send.
    pub(crate) credit: u128,
}

/// What one request said of this browser's accounts.
pub(super) struct Holdings {
    accounts: Vec<(Actor, Address)>,
    balances: Vec<u128>,
    /// `None` if they were not asked for.
    credits: Option<Vec<u128>>,
}

impl Session {
    /// The acting account's address. `None` for a visitor who only reads.
    pub(crate) fn account(self) -> Option<Address> {
        self.acting.get()
    }

    /// Every account that this browser can sign for, burners first.
    pub(crate) fn own_accounts(self) -> Vec<(Actor, Address)> {
        let burners =
            self.burners.read().as_ref().filter(|_| self.uses_burners.get()).map(|own| own.addresses());
        let burners =
            burners.into_iter().flatten().enumerate().map(|(role, address)| (Actor::Burner(role), address));
        burners.chain(self.wallet.read().as_ref().map(|wallet| (Actor::Wallet, wallet.address))).collect()
    }

    /// The actor that signs for this address, if it is one of this browser's.
    pub(crate) fn actor_for(self, address: Address) -> Option<Actor> {
        self.own_accounts().into_iter().find(|own| own.1 == address).map(|own| own.0)
    }

    /// The three burner Jurors, for a case that names its own.
    pub(crate) fn burner_jurors(self) -> Option<Vec<Address>> {
        self.burners.read().as_ref().filter(|_| self.uses_burners.get()).map(|own| own.jurors())
    }

    pub(crate) fn act_as(self, actor: Actor) {
        for store in [Store::Tab, Store::Browser] {
            let _ = store.set(CHOSEN, actor.name());
        }
        if actor != Actor::Wallet && !self.uses_burners.get_untracked() {
            let _ = Store::Browser.set(USES_BURNERS, "1");
            self.uses_burners.set(true);
        }
        self.actor.set(Some(actor));
    }

    /// The balance and credit of one of this browser's accounts, once they have been read.
    pub(crate) fn funds_of(self, address: Address) -> Option<Funds> {
        self.funds.read().iter().find(|funds| funds.address == address).copied()
    }

    pub(super) async fn look_up_funds(self, contract: Option<&Contract>) -> client::Result<Holdings> {
        let accounts = untrack(|| if self.is_read_only() { Vec::new() } else { self.own_accounts() });
        let addresses: Vec<Address> = accounts.iter().map(|(_, address)| *address).collect();
        let contract = contract.filter(|_| self.progress.read_value().expects_credit);
        let credits = OptionFuture::from(contract.map(|contract| contract.credits(&addresses)));
        let (balances, credits) = join(self.client().balances(&addresses), credits).await;
        Ok(Holdings { accounts, balances: balances?, credits: credits.transpose()? })
    }

    /// Shows the funds, once new burners have their GEN and any credit that the overview points to is read.
    pub(super) async fn take_funds(
        self,
        holdings: Holdings,
        contract: Option<&Contract>,
    ) -> client::Result<()> {
        let Holdings { accounts, mut balances, credits } = holdings;
        let addresses: Vec<Address> = accounts.iter().map(|(_, address)| *address).collect();
        let burners = &addresses[..accounts.iter().filter(|(actor, _)| *actor != Actor::Wallet).count()];
        let are_new = self.progress.read_value().funded != burners && are_empty(&balances[..burners.len()]);
        if are_new && untrack(|| self.has_faucet() && !self.is_read_only()) {
            balances = self.fund_new_burners(burners, &addresses).await?;
        }

        let owed = self.docket.read_untracked().overview().map_or(0, |overview| overview.registry.credits);
        let credits = match (credits, contract) {
            (Some(credits), _) => credits,
            (None, Some(contract)) if owed > 0 => contract.credits(&addresses).await?,
            (None, _) => vec![0; addresses.len()],
        };
        // This browser's own credit is soon withdrawn. That of others may stay for good.
        self.progress.write_value().expects_credit =
            credits.iter().fold(owed, |rest, own| rest.saturating_sub(*own)) > 0;
        let funds = addresses.into_iter().zip(balances).zip(credits);
        self.funds
            .set(funds.map(|((address, balance), credit)| Funds { address, balance, credit }).collect());
        Ok(())
    }

    /// Has the faucet pay the burners, unless another tab has. Gives the balances of `all`, which they lead.
    async fn fund_new_burners(self, burners: &[Address], all: &[Address]) -> client::Result<Vec<u128>> {
        let client = self.client();
        let _only_tab =
            lock::acquire(&format!("faucet.{}", self.place.scope())).await.map_err(Error::Storage)?;
        let balances = client.balances(all).await?;
        if !are_empty(&balances[..burners.len()]) {
            return Ok(balances);
        }
        client.gather();
        let (funded, balances) = join(client.faucet(burners, ALLOWANCE), client.balances(all)).await;
        funded?;
        self.progress.write_value().funded = burners.to_vec();
        balances
    }

    pub(super) fn signer(self, actor: Actor) -> Option<Account> {
        match actor {
            Actor::Burner(role) => {
                self.burners.read_untracked().as_ref()?.key(role).cloned().map(Account::Key)
            }
            Actor::Wallet => self.wallet.read_untracked().as_ref().map(|wallet| wallet.account()),
        }
    }
}

fn are_empty(balances: &[u128]) -> bool {
    balances.iter().all(|wei| *wei == 0)
}
