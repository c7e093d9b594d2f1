//! The one thing that an account's owner does next.

use alloy_primitives::Address;
use escrow::Wei;

use super::pay::{Pay, PayStage};
use super::waiting::{Fee, Waiting};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// Nothing waits, and nothing is to come.
    Nothing,
    /// Get a wallet, or connect it.
    Connect,
    /// Say in a gist that the wallet is to be paid.
    Link,
    /// One linking releases only so many holds, so the gist with this id is to be sent again.
    LinkAgain(String),
    /// The pay goes to this address, which is not the wallet's.
    Switch(Address),
    /// The pay will come to the wallet once it is settled.
    AwaitPay,
    /// The wallet has this much credit, and too little GEN to withdraw it.
    AwaitFee(Wei),
    Withdraw(Wei),
}

impl Waiting {
    pub fn step(&self) -> Step {
        let to_come: Vec<&Pay> = self.pays.iter().filter(|pay| pay.is_to_come()).collect();
        let Some(wallet) = self.wallet else {
            return if to_come.is_empty() && self.credits.is_empty() { Step::Nothing } else { Step::Connect };
        };
        let is_linked = self.linked() == Some(wallet);
        let is_held = to_come.iter().any(|pay| matches!(pay.stage, PayStage::Held { .. }));
        // A withdrawal carries an earlier contract's link over, which releases what is held.
        let carried = if is_linked && self.link.earlier.is_some() { self.link.link.held } else { 0 };
        let credit = self.credit_of(wallet) + carried;
        let payees =
            self.credits.iter().map(|(own, _)| *own).chain(to_come.iter().filter_map(|pay| pay.payee));
        let other = payees.into_iter().find(|payee| *payee != wallet);
        // Credit that can be withdrawn is never kept waiting. Otherwise linking comes first, since it brings the fee.
        match (self.fee, other) {
            _ if is_linked && is_held && carried == 0 && (credit == 0 || self.fee == Fee::Lacking) => {
                Step::LinkAgain(self.link.link.gist.clone())
            }
            (Fee::Covered, _) if credit > 0 => Step::Withdraw(credit),
            _ if to_come.iter().any(|pay| pay.payee.is_none()) => Step::Link,
            (Fee::Lacking, _) if credit > 0 => Step::AwaitFee(credit),
            (_, Some(other)) => Step::Switch(other),
            _ if to_come.is_empty() => Step::Nothing,
            _ => Step::AwaitPay,
        }
    }
}

/// How many seconds a page waits before it looks again for what others do, once it has looked this often in vain.
/// An action answers within minutes, and a hosted node counts requests by the hour.
pub fn pause(looks: u32) -> u32 {
    match looks {
        0..15 => 8,
        15..30 => 20,
        _ => 60,
    }
}
