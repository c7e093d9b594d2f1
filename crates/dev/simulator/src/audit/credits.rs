//! The audit's own arithmetic.

use std::collections::BTreeMap;

use alloy_primitives::{Address, U256};
use escrow::Wei;

use crate::Memory;

/// Amounts by account. An account with nothing is not listed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Credits(BTreeMap<Address, Wei>);

impl Credits {
    pub(crate) fn in_store(store: &Memory) -> Self {
        let mut credits = Self::default();
        store.accounts.iter().for_each(|(address, account)| credits.add(*address, account.credit));
        credits
    }

    pub(super) fn remove(&mut self, account: Address) -> Option<Wei> {
        self.0.remove(&account)
    }

    pub(crate) fn add(&mut self, account: Address, amount: Wei) {
        if amount > 0 {
            *self.0.entry(account).or_default() += amount;
        }
    }

    /// Shares all of `amount` by weight. The first takes what rounding leaves.
    pub(super) fn share(&mut self, amount: Wei, weights: &[(Address, u128)]) {
        let whole = weights.iter().map(|(_, weight)| weight).sum();
        let mut left = amount;
        for (account, weight) in &weights[1..] {
            left -= part(amount, *weight, whole);
            self.add(*account, part(amount, *weight, whole));
        }
        self.add(weights[0].0, left);
    }

    pub(super) fn total(&self) -> Wei {
        self.0.values().sum()
    }

    pub(super) fn gains_since(&self, earlier: &Self) -> Self {
        let mut gains = Self::default();
        for account in earlier.0.keys() {
            assert!(self.0.get(account) >= earlier.0.get(account), "only a withdrawal lowers a credit");
        }
        for (account, credit) in &self.0 {
            gains.add(*account, credit - earlier.0.get(account).unwrap_or(&0));
        }
        gains
    }
}

/// `amount * share / whole`, rounded down.
pub(crate) fn part(amount: Wei, share: u128, whole: u128) -> Wei {
    (U256::from(amount) * U256::from(share) / U256::from(whole)).to()
}
