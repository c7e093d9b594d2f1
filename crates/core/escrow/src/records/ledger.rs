//! Movements of money. Balances change by these lines and in no other way.

use alloc::vec::Vec;

use alloy_primitives::Address;

use crate::named::named_enum;
use crate::{CaseId, EntryNumber, Event, Time, Wei};

named_enum! {
    /// Somewhere that money can be.
    Purse {
        /// Outside the contract.
        Wallet = "WALLET",
        /// Ready to be withdrawn.
        Credit = "CREDIT",
        /// A funder's part of a case's reward.
        Reward = "REWARD",
        /// A stake or a bond.
        Deposit = "DEPOSIT",
        /// On its way from several accounts to several others. It is empty after each call.
        Pool = "POOL",
        /// Waiting for the author of the line's entry to link their account.
        Held = "HELD",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub purse: Purse,
    /// `None` for the pool and for held pay.
    pub owner: Option<Address>,
}

impl Place {
    pub const POOL: Self = Self { purse: Purse::Pool, owner: None };
    pub const HELD: Self = Self { purse: Purse::Held, owner: None };
}

impl Purse {
    pub fn of(self, owner: Address) -> Place {
        Place { purse: self, owner: Some(owner) }
    }
}

named_enum! {
    /// Why money moves.
    Purpose {
        Funding = "FUNDING",
        /// A funder's part of some pay, or of a jurors' fee.
        Spent = "SPENT",
        Pay = "PAY",
        Held = "HELD",
        Refund = "REFUND",
        Stake = "STAKE",
        StakeReturned = "STAKE_RETURNED",
        StakeForfeited = "STAKE_FORFEITED",
        Bond = "BOND",
        BondReturned = "BOND_RETURNED",
        BondLost = "BOND_LOST",
        /// From the other side's failed challenge.
        BondAwarded = "BOND_AWARDED",
        JurorFee = "JUROR_FEE",
        Tip = "TIP",
        /// Value that a call brought and did not need, or a withdrawal that the network sent back.
        Change = "CHANGE",
        Withdrawal = "WITHDRAWAL",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    pub at: Time,
    pub case: Option<CaseId>,
    /// Counted from 1.
    pub milestone: Option<u32>,
    pub entry: Option<EntryNumber>,
    pub kind: Purpose,
    pub amount: Wei,
    pub from: Place,
    pub to: Place,
}

impl Line {
    /// A line that belongs to no case.
    pub fn new(at: Time, kind: Purpose, amount: Wei, from: Place, to: Place) -> Self {
        Self { at, case: None, milestone: None, entry: None, kind, amount, from, to }
    }

    pub fn names(&self, account: Address) -> bool {
        self.from.owner == Some(account) || self.to.owner == Some(account)
    }

    /// What it adds to the purse at this place.
    pub fn change_at(&self, place: Place) -> i128 {
        self.amount as i128 * (i128::from(self.to == place) - i128::from(self.from == place))
    }

    /// What it adds to the account's own money: its wallet and its credit together.
    pub fn change_for(&self, account: Address) -> i128 {
        self.change_at(Purse::Wallet.of(account)) + self.change_at(Purse::Credit.of(account))
    }
}

/// What one call did to one case, or to none. It is stored once, and listed for its case and its accounts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Batch {
    pub lines: Vec<Line>,
    pub events: Vec<Event>,
}
