//! The sums into which an account's lines are sorted.

use alloy_primitives::Address;
use escrow::Purpose::{self, *};
use escrow::{Line, Purse, Wei};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    /// Into the account's credit.
    In,
    /// Out of this purse of the account's.
    Out(Purse),
}

pub(super) struct Column {
    pub(super) name: &'static str,
    pub(super) label: &'static str,
    purposes: &'static [Purpose],
    pub(super) side: Side,
}

const fn column(name: &'static str, label: &'static str, purposes: &'static [Purpose], side: Side) -> Column {
    Column { name, label, purposes, side }
}

const FROM_WALLET: Side = Side::Out(Purse::Wallet);

/// The first ten make up the net. The rest say what became of money that is already counted.
pub(super) const COLUMNS: [Column; 15] = [
    column("paid_to_account_gen", "Pay", &[Pay], Side::In),
    column("refunded_to_account_gen", "Refunds", &[Refund], Side::In),
    column("funded_gen", "Put into rewards", &[Funding], FROM_WALLET),
    column("stake_paid_gen", "Stakes put up", &[Stake], FROM_WALLET),
    column("stake_received_gen", "Stakes received", &[StakeReturned, StakeForfeited], Side::In),
    column("bond_paid_gen", "Bonds put up", &[Bond], FROM_WALLET),
    column("bond_received_gen", "Bonds received", &[BondReturned, BondAwarded], Side::In),
    column("juror_fee_gen", "Juror's fees", &[JurorFee], Side::In),
    column("tips_paid_gen", "Tips given", &[Tip], FROM_WALLET),
    column("tips_received_gen", "Tips received", &[Tip], Side::In),
    column("spent_gen", "Rewards paid out", &[Spent], Side::Out(Purse::Reward)),
    column("stake_lost_gen", "Stakes forfeited", &[StakeForfeited], Side::Out(Purse::Deposit)),
    column("bond_lost_gen", "Bonds lost", &[BondLost], Side::Out(Purse::Deposit)),
    column("change_gen", "Change credited", &[Change], Side::In),
    column("withdrawn_gen", "Withdrawn", &[Withdrawal], Side::Out(Purse::Credit)),
];

impl Column {
    pub(super) fn is_in_net(&self) -> bool {
        self.side == FROM_WALLET || (self.side == Side::In && self.purposes != [Change])
    }

    /// What the line adds to this sum.
    pub(super) fn amount(&self, line: &Line, account: Address) -> Wei {
        let is_on_side = match self.side {
            Side::In => line.to == Purse::Credit.of(account),
            Side::Out(purse) => line.from == purse.of(account),
        };
        if is_on_side && self.purposes.contains(&line.kind) { line.amount } else { 0 }
    }
}
