//! Durations and deadlines, as typed and as shown.

use std::time::{Duration, UNIX_EPOCH};

use anyhow::{Context, Result, bail, ensure};
use escrow::Time;
use escrow::limits::{DAY, HOUR, LATEST_DEADLINE};
use toml::value::{Datetime, Offset};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Deadline {
    At(Time),
    /// Seconds from the chain's time.
    In(u64),
}

impl Deadline {
    pub(crate) fn resolve(self, now: Time) -> Time {
        match self {
            Self::At(time) => time,
            Self::In(seconds) => now.saturating_add(seconds),
        }
    }
}

/// Reads `36h`, `7 days` or `1w 2d` as seconds.
pub(crate) fn parse_duration(text: &str) -> Result<u64> {
    let mut units = text.split(|c: char| !c.is_ascii_alphabetic());
    ensure!(units.all(|unit| unit != "M"), "M could mean minutes or months. Write min or months.");
    let parsed = humantime::parse_duration(&text.trim().to_lowercase());
    Ok(parsed.ok().context("Give a length of time with its unit, like 36h or 7d.")?.as_secs())
}

/// Reads a length of time, a date (which lasts to its end in UTC) or a time with its zone.
pub(crate) fn parse_deadline(text: &str) -> Result<Deadline> {
    const FORMS: &str =
        "Give a date like 2027-01-31, a time like 2027-01-31T18:00:00+01:00, or a length like 14d.";
    // As `stamp` writes it, too.
    let zoned = text.trim().to_uppercase().replace(" UTC", "Z");
    let Ok(Datetime { date: Some(date), time, offset }) = zoned.parse() else {
        return parse_duration(text).ok().map(Deadline::In).context(FORMS);
    };
    let midnight = humantime::parse_rfc3339(&format!("{date}T00:00:00Z")).ok().context(FORMS)?;
    let midnight = midnight.duration_since(UNIX_EPOCH)?.as_secs();
    let Some(time) = time else { return Ok(Deadline::At(midnight + DAY - 1)) };
    let east = match offset {
        Some(Offset::Z) => 0,
        Some(Offset::Custom { minutes }) => i64::from(minutes) * 60,
        None => bail!("Say which time zone that is: end it with Z for UTC, or with an offset like +01:00."),
    };
    let of_day =
        u64::from(time.hour) * HOUR + u64::from(time.minute) * 60 + u64::from(time.second.unwrap_or(0));
    Ok(Deadline::At((midnight + of_day).saturating_add_signed(-east)))
}

/// `2027-01-31 18:00 UTC`
pub(crate) fn stamp(time: Time) -> String {
    let text = humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_secs(time.min(LATEST_DEADLINE)))
        .to_string();
    format!("{} {} UTC", &text[..10], &text[11..16])
}

/// The two largest units: `3d 4h`, `12m`.
pub(crate) fn length(seconds: u64) -> String {
    let parts = [(seconds / DAY, 'd'), (seconds % DAY / HOUR, 'h'), (seconds % HOUR / 60, 'm')];
    let largest = parts.iter().skip_while(|(count, _)| *count == 0).take(2).filter(|(count, _)| *count > 0);
    let shown: Vec<String> = largest.map(|(count, unit)| format!("{count}{unit}")).collect();
    if shown.is_empty() { format!("{seconds}s") } else { shown.join(" ") }
}

/// `in 3d 4h`, `12m ago`
pub(crate) fn relative(time: Time, now: Time) -> String {
    if time > now { format!("in {}", length(time - now)) } else { format!("{} ago", length(now - time)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn deadlines_are_read_in_each_form_and_ambiguous_ones_are_refused() {
        let noon = Deadline::At(1_801_396_800);
        assert_eq!(parse_deadline("2027-01-31T12:00:00Z").unwrap(), noon);
        assert_eq!(parse_deadline(" 2027-01-31 13:30:00+01:30").unwrap(), noon);
        assert_eq!(parse_deadline(&stamp(1_801_396_800)).unwrap(), noon);
        assert_eq!(parse_deadline("2027-01-31").unwrap(), Deadline::At(1_801_439_999));
        assert_eq!(parse_deadline("2 Weeks").unwrap(), Deadline::In(14 * DAY));
        for ambiguous in ["2027-01-31T12:00:00", "01/02/2027", "14", "3M", "2027-02-30", ""] {
            assert!(parse_deadline(ambiguous).is_err(), "{ambiguous}");
        }
        assert_eq!(stamp(1_801_396_800), "2027-01-31 12:00 UTC");
    }
}
