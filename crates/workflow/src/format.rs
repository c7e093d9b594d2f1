//! Values as short text.

use std::time::{Duration, UNIX_EPOCH};

use alloy_primitives::Address;
use escrow::limits::{DAY, HOUR, LATEST_DEADLINE};
use escrow::{Time, Wei};
use normalize::format_gen;

const MINUTE: u64 = 60;

/// An exact amount with its unit: `1.5 GEN`.
pub fn amount(wei: Wei) -> String {
    format_gen(wei) + " GEN"
}

/// An amount to be read, not signed for: cut to six decimals, or to three digits of a smaller one.
pub fn brief_amount(wei: Wei) -> String {
    let exact = format_gen(wei);
    let zeros = exact.strip_prefix("0.").map_or(0, |rest| rest.len() - rest.trim_start_matches('0').len());
    cut(exact, (zeros + 3).max(6)) + " GEN"
}

/// An exact number of GEN, with a minus sign if it is below zero.
pub fn signed_gen(wei: i128) -> String {
    format!("{}{}", if wei < 0 { "-" } else { "" }, format_gen(wei.unsigned_abs()))
}

/// A number of GEN cut to four decimals. It is never rounded up, and an ellipsis shows that digits follow.
pub fn brief_gen(wei: Wei) -> String {
    cut(format_gen(wei), 4)
}

fn cut(exact: String, decimals: usize) -> String {
    match exact.find('.') {
        Some(point) if exact.len() > point + 1 + decimals => format!("{}…", &exact[..point + 1 + decimals]),
        _ => exact,
    }
}

/// `0x1234…abCD`.
pub fn short_address(address: Address) -> String {
    let full = address.to_checksum(None);
    format!("{}…{}", &full[..6], &full[38..])
}

/// A length of time in its two largest units: `3d 4h`, `12m`.
pub fn length(seconds: u64) -> String {
    let (large, large_unit, small, small_unit) = match seconds {
        0..MINUTE => (seconds, 's', 0, 's'),
        MINUTE..HOUR => (seconds / MINUTE, 'm', 0, 's'),
        HOUR..DAY => (seconds / HOUR, 'h', seconds % HOUR / MINUTE, 'm'),
        _ => (seconds / DAY, 'd', seconds % DAY / HOUR, 'h'),
    };
    if small == 0 || large >= 100 {
        format!("{large}{large_unit}")
    } else {
        format!("{large}{large_unit} {small}{small_unit}")
    }
}

/// `in 3d 4h`, `12m ago`.
pub fn relative(time: Time, now: Time) -> String {
    if time > now { format!("in {}", length(time - now)) } else { format!("{} ago", length(now - time)) }
}

/// `2027-01-31T18:00:00Z`.
pub(crate) fn rfc3339(time: Time) -> String {
    humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_secs(time.min(LATEST_DEADLINE))).to_string()
}

/// `2027-01-31 18:00 UTC`.
pub fn utc(time: Time) -> String {
    let text = rfc3339(time);
    format!("{} {} UTC", &text[..10], &text[11..16])
}

/// `1 case`, `2 cases`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `NEEDS_REVISION` as `needs revision`.
pub fn words(name: &str) -> String {
    name.replace('_', " ").to_ascii_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_brief_amount_is_never_more_than_the_real_one() {
        assert_eq!(brief_gen(1_500_000_000_000_000_000), "1.5");
        assert_eq!(brief_gen(999_999_999_999_999_999), "0.9999…");
        assert_eq!(brief_gen(100_000_000_000_000), "0.0001");
        assert_eq!(brief_gen(1), "0.0000…");
        assert_eq!(brief_gen(u128::MAX), "340282366920938463463.3746…");
        let shown =
            [0, 10u128.pow(19) / 3, 123_456 * 10u128.pow(12), 12_345_678_901_234, 1].map(brief_amount);
        assert_eq!(
            shown,
            ["0 GEN", "3.333333… GEN", "0.123456 GEN", "0.0000123… GEN", "0.000000000000000001 GEN"]
        );
    }

    #[test]
    fn a_length_keeps_its_two_largest_units() {
        let shown = [59, 60, HOUR, HOUR + 90, DAY + 59, 3 * DAY + 4 * HOUR, 400 * DAY + HOUR].map(length);
        assert_eq!(shown, ["59s", "1m", "1h", "1h 1m", "1d", "3d 4h", "400d"]);
        assert_eq!([relative(HOUR, 0), relative(0, DAY)], ["in 1h", "1d ago"]);
    }
}
