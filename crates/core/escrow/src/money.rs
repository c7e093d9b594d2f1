//! Division of money. Each function says which way it rounds and who gets the remainder.

use alloc::vec::Vec;

use alloy_primitives::Address;

use crate::Wei;
use crate::named::named_enum;

named_enum! {
    /// Why an account is credited.
    Purpose {
        Pay = "PAY",
        Refund = "REFUND",
        StakeReturned = "STAKE_RETURNED",
        StakeForfeited = "STAKE_FORFEITED",
        BondReturned = "BOND_RETURNED",
        /// From the other side's failed challenge.
        BondAwarded = "BOND_AWARDED",
        JurorFee = "JUROR_FEE",
        Tip = "TIP",
        /// Value that a call brought and did not need.
        Change = "CHANGE",
    }
}

/// A credit to an account. Only a withdrawal turns credit into a transfer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Payment {
    pub to: Address,
    pub amount: Wei,
    pub purpose: Purpose,
}

/// `amount * part / whole`, where `part` is at most `whole`.
pub(crate) fn share_down(amount: Wei, part: u128, whole: u128) -> Wei {
    if let Some(product) = amount.checked_mul(part) {
        return product / whole;
    }
    // Halves the amount until the product fits. A 256-bit division would add 8 KB to the contract.
    // The remainder is below `whole`, so it is exact even though its two terms wrap.
    let half = amount / 2;
    let half_share = share_down(half, part, whole);
    let remainder = half.wrapping_mul(part).wrapping_sub(half_share.wrapping_mul(whole));
    2 * half_share + (2 * remainder + amount % 2 * part) / whole
}

pub fn percent_down(amount: Wei, percent: u8) -> Wei {
    share_down(amount, percent.into(), 100)
}

pub(crate) fn percent_up(amount: Wei, percent: u8) -> Wei {
    amount - percent_down(amount, 100 - percent)
}

/// Divides all of `amount` by weight. The first share takes what rounding leaves.
pub(crate) fn apportion(amount: Wei, weights: &[u128]) -> Vec<Wei> {
    let whole = weights.iter().sum();
    let mut shares: Vec<Wei> = weights.iter().map(|weight| share_down(amount, *weight, whole)).collect();
    shares[0] += amount - shares.iter().sum::<Wei>();
    shares
}
