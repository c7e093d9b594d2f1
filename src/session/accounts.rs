//! Who is acting, and what this browser's accounts hold.

use alloy_primitives::Address;
use client::Account;
use leptos::prelude::*;
use workflow::sync::Funds;

use super::{ROLES, Session};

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

    pub(super) fn signer(self, actor: Actor) -> Option<Account> {
        match actor {
            Actor::Burner(role) => {
                self.burners.read_untracked().as_ref()?.key(role).cloned().map(Account::Key)
            }
            Actor::Wallet => self.wallet.read_untracked().as_ref().map(|wallet| wallet.account()),
        }
    }
}
