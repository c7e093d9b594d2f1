//! Times as GenVM and GitHub give them, in RFC 3339. A date library would cost the contract several kilobytes.

use crate::text::parse_decimal;

/// The Unix time of `YYYY-MM-DDTHH:MM:SS`, in UTC, with or without a fraction and a zone of `Z` or `+00:00`.
pub fn parse_datetime(text: &str) -> Option<u64> {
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
    Some((days - DAYS_TO_1970) * 86_400 + seconds)
}
