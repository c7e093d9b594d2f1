//! The time of a call, which GenVM gives as RFC 3339 text. A date library would cost the contract several kilobytes.

use escrow::Time;
use normalize::text::parse_decimal;

/// The Unix time of `YYYY-MM-DDTHH:MM:SS`, in UTC, with or without a fraction and a zone of `Z` or `+00:00`.
pub fn parse_datetime(text: &str) -> Option<Time> {
    let number = |start: usize, digits: usize| parse_decimal(text.get(start..start + digits)?);
    let (year, month, day) = (number(0, 4)?, number(5, 2)?, number(8, 2)?);
    let seconds = number(11, 2)? * 3600 + number(14, 2)? * 60 + number(17, 2)?;
    let zone = text.get(19..)?.trim_start_matches(|c: char| c == '.' || c.is_ascii_digit());
    if year < 1970 || !(1..=12).contains(&month) || day == 0 || !matches!(zone, "" | "Z" | "+00:00") {
        return None;
    }
    // Years are counted from March, which puts the leap day last.
    let (year, month) = if month > 2 { (year, month - 3) } else { (year - 1, month + 9) };
    let days = year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day - 1;
    const DAYS_TO_1970: u64 = 719_468;
    Some((days - DAYS_TO_1970) * escrow::limits::DAY + seconds)
}

#[cfg(test)]
mod tests {
    use super::parse_datetime;

    #[test]
    fn reads_the_forms_that_executors_send() {
        assert_eq!(parse_datetime("1970-01-01T00:00:00Z"), Some(0));
        assert_eq!(parse_datetime("2024-02-29T23:59:59.999999Z"), Some(1_709_251_199));
        assert_eq!(parse_datetime("2026-12-31T21:00:00+00:00"), Some(1_798_750_800));
        assert_eq!(parse_datetime("2100-03-01T00:00:00"), Some(4_107_542_400));
    }

    #[test]
    fn refuses_what_it_would_misread() {
        for text in
            ["", "2026-12-31", "2026-13-01T00:00:00Z", "2026-12-31T21:00:00+02:00", "1969-12-31T00:00:00Z"]
        {
            assert_eq!(parse_datetime(text), None, "{text}");
        }
    }
}
