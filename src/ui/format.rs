//! Values as short text.

use alloy_primitives::Address;
use normalize::format_gen;

const MINUTE: u64 = 60;
const HOUR: u64 = 60 * MINUTE;
const DAY: u64 = 24 * HOUR;

/// An exact amount with its unit: `1.5 GEN`.
pub(crate) fn exact_gen(wei: u128) -> String {
    format_gen(wei) + " GEN"
}

/// An amount cut to four decimals. It is never rounded up, and an ellipsis shows that digits follow.
pub(crate) fn brief_gen(wei: u128) -> String {
    let exact = format_gen(wei);
    match exact.find('.') {
        Some(point) if exact.len() > point + 5 => format!("{}…", &exact[..point + 5]),
        _ => exact,
    }
}

/// `0x1234…abCD`.
pub(crate) fn short_address(address: Address) -> String {
    let full = address.to_checksum(None);
    format!("{}…{}", &full[..6], &full[38..])
}

/// A length of time in its two largest units: `3d 4h`, `12m`.
pub(crate) fn duration(seconds: u64) -> String {
    let (large, large_unit, small, small_unit) = match seconds {
        0..MINUTE => return "<1m".to_owned(),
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

/// Unix seconds as the user's local date and time: `2027-01-04 09:30`.
pub(crate) fn moment(seconds: u64) -> String {
    let date = js_sys::Date::new(&(seconds as f64 * 1000.0).into());
    if date.get_time().is_nan() {
        return "the far future".to_owned();
    }
    let (year, month, day) = (date.get_full_year(), date.get_month() + 1, date.get_date());
    format!("{year}-{month:02}-{day:02} {:02}:{:02}", date.get_hours(), date.get_minutes())
}

/// `1 case`, `2 cases`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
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
    }

    #[test]
    fn a_duration_keeps_its_two_largest_units() {
        let shown = [59, 60, HOUR, HOUR + 90, DAY + 59, 3 * DAY + 4 * HOUR, 400 * DAY + HOUR].map(duration);
        assert_eq!(shown, ["<1m", "1m", "1h", "1h 1m", "1d", "3d 4h", "400d"]);
    }
}
