//! Division of money. Each function says which way it rounds and who gets the remainder.

use alloc::vec::Vec;

use crate::Wei;

/// `amount * part / whole`, where `part` is at most `whole`.
fn share_down(amount: Wei, part: u128, whole: u128) -> Wei {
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
pub fn apportion(amount: Wei, weights: &[u128]) -> Vec<Wei> {
    let whole = weights.iter().sum();
    let mut shares: Vec<Wei> = weights.iter().map(|weight| share_down(amount, *weight, whole)).collect();
    shares[0] += amount - shares.iter().sum::<Wei>();
    shares
}

/// Takes `amount` from some holdings in proportion, and returns what each gave. What rounding leaves comes from
/// the first that have it.
pub fn draw(amount: Wei, holdings: &[Wei]) -> Vec<Wei> {
    let whole = holdings.iter().sum::<Wei>().max(1);
    // Paying in full is the usual case, and needs no division.
    if amount == 0 || amount == whole {
        return holdings.iter().map(|holding| amount.min(*holding)).collect();
    }
    let mut parts: Vec<Wei> = holdings.iter().map(|holding| share_down(amount, *holding, whole)).collect();
    let mut left = amount - parts.iter().sum::<Wei>();
    for (part, holding) in parts.iter_mut().zip(holdings) {
        let more = left.min(holding - *part);
        *part += more;
        left -= more;
    }
    parts
}
