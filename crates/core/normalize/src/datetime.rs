//! Times as GenVM and the forges give them, in RFC 3339. A date library would cost the contract several kilobytes.

use crate::text::parse_decimal;

/// The Unix time of `YYYY-MM-DDTHH:MM:SS`, with or without a fraction, and a zone such as `Z` or `+02:00`. No zone
/// means UTC.
pub fn parse_datetime(text: &str) -> Option<u64> {
    let number = |start: usize, digits: usize| parse_decimal(text.get(start..start + digits)?);
    let (year, month, day) = (number(0, 4)?, number(5, 2)?, number(8, 2)?);
    let seconds = number(11, 2)? * 3600 + number(14, 2)? * 60 + number(17, 2)?;
    let zone = text.get(19..)?.trim_start_matches(|c: char| c == '.' || c.is_ascii_digit());
    if year < 1970 || !(1..=12).contains(&month) || day == 0 {
        return None;
    }
    let offset = || Some(number(text.len() - 5, 2)? * 3600 + number(text.len() - 2, 2)? * 60);
    let (ahead, behind) = match zone.as_bytes() {
        [] | [b'Z'] => (0, 0),
        [b'+', _, _, b':', _, _] => (offset()?, 0),
        [b'-', _, _, b':', _, _] => (0, offset()?),
        _ => return None,
    };
    // Years are counted from March, which puts the leap day last.
    let (year, month) = if month > 2 { (year, month - 3) } else { (year - 1, month + 9) };
    let days = year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day - 1;
    const DAYS_TO_1970: u64 = 719_468;
    ((days - DAYS_TO_1970) * 86_400 + seconds + behind).checked_sub(ahead)
}
