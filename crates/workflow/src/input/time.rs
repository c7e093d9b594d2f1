//! Lengths of time, dates and deadlines.

use std::time::UNIX_EPOCH;

use escrow::Time;
use escrow::limits::{DAY, HOUR};
use normalize::text::trim;
use toml::value::{Datetime, Offset};

const DATE_FORMS: &str = "Give a date like 2027-01-31, or a time like 2027-01-31T18:00:00+01:00.";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deadline {
    At(Time),
    /// Seconds from the chain's time.
    In(u64),
}

impl Deadline {
    pub fn resolve(self, now: Time) -> Time {
        match self {
            Self::At(time) => time,
            Self::In(seconds) => now.saturating_add(seconds),
        }
    }
}

/// Reads `36h`, `7 days` or `1w 2d` as seconds.
pub fn length(text: &str) -> Result<u64, String> {
    if text.split(|c: char| !c.is_ascii_alphabetic()).any(|unit| unit == "M") {
        return Err("M could mean minutes or months. Write min or months.".into());
    }
    let length = humantime::parse_duration(&trim(text).to_ascii_lowercase());
    Ok(length.or(Err("Give a length of time with its unit, like 36h or 7d."))?.as_secs())
}

/// Reads a length of time, a date (which lasts to its end in UTC) or a time with its zone.
pub fn deadline(text: &str) -> Result<Deadline, String> {
    const FORMS: &str =
        "Give a date like 2027-01-31, a time like 2027-01-31T18:00:00+01:00, or a length like 14d.";
    match moment(text, DAY - 1)? {
        Some(time) => Ok(Deadline::At(time)),
        None => length(text).map(Deadline::In).or(Err(FORMS.into())),
    }
}

/// Where a period starts: at a date's first second in UTC, or at a time with its zone.
pub fn day_start(text: &str) -> Result<Time, String> {
    moment(text, 0)?.ok_or_else(|| DATE_FORMS.into())
}

/// Where a period ends: at a date's last second in UTC, or at a time with its zone.
pub fn day_end(text: &str) -> Result<Time, String> {
    moment(text, DAY - 1)?.ok_or_else(|| DATE_FORMS.into())
}

/// `None` for text that is no date. One with no time stands for `second_of_day` in UTC.
fn moment(text: &str, second_of_day: u64) -> Result<Option<Time>, String> {
    // As `format::utc` writes it, too.
    let zoned = trim(text).to_ascii_uppercase().replace(" UTC", "Z");
    let Ok(Datetime { date: Some(date), time, offset }) = zoned.parse() else { return Ok(None) };
    let midnight = humantime::parse_rfc3339(&format!("{date}T00:00:00Z")).ok();
    let Some(midnight) = midnight.and_then(|it| it.duration_since(UNIX_EPOCH).ok()) else { return Ok(None) };
    let Some(time) = time else { return Ok(Some(midnight.as_secs() + second_of_day)) };
    let east = match offset {
        Some(Offset::Z) => 0,
        Some(Offset::Custom { minutes }) => i64::from(minutes) * 60,
        None => {
            return Err(
                "Say which time zone that is: end it with Z for UTC, or with an offset like +01:00.".into()
            );
        }
    };
    let of_day =
        u64::from(time.hour) * HOUR + u64::from(time.minute) * 60 + u64::from(time.second.unwrap_or(0));
    Ok(Some((midnight.as_secs() + of_day).saturating_add_signed(-east)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::utc;

    #[test]
    fn deadlines_are_read_in_each_form_and_ambiguous_ones_are_refused() {
        let noon = Deadline::At(1_801_396_800);
        assert_eq!(deadline("2027-01-31T12:00:00Z").unwrap(), noon);
        assert_eq!(deadline(" 2027-01-31 13:30:00+01:30").unwrap(), noon);
        assert_eq!(deadline(&utc(1_801_396_800)).unwrap(), noon);
        assert_eq!(deadline("2027-01-31").unwrap(), Deadline::At(1_801_439_999));
        assert_eq!(deadline("2 Weeks").unwrap(), Deadline::In(14 * DAY));
        for ambiguous in ["2027-01-31T12:00:00", "01/02/2027", "14", "3M", "2027-02-30", ""] {
            assert!(deadline(ambiguous).is_err(), "{ambiguous}");
        }
        assert_eq!(utc(1_801_396_800), "2027-01-31 12:00 UTC");
    }

    #[test]
    fn a_period_has_the_whole_of_its_first_and_last_day() {
        assert_eq!(
            [day_start(" 2027-01-31\n"), day_end("2027-01-31")],
            [Ok(1_801_353_600), Ok(1_801_439_999)]
        );
        assert_eq!(day_start("2027-01-31T13:00:00+01:00"), Ok(1_801_396_800));
        assert!(
            ["14d", "01/02/2027", "2027-02-30", "2027-01-31 12:00:00"]
                .map(day_end)
                .iter()
                .all(Result::is_err)
        );
    }
}
