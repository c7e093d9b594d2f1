//! Times as GenLayer writes and reads them.

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, SecondsFormat};

pub(crate) fn rfc3339(unix_seconds: u64) -> String {
    let time = DateTime::from_timestamp(unix_seconds.cast_signed(), 0).unwrap_or_default();
    time.to_rfc3339_opts(SecondsFormat::Secs, true)
}

/// Unix seconds from an ISO 8601 date. As on Studio, one without an offset is in UTC.
pub(crate) fn parse_iso8601(text: &str) -> Option<u64> {
    let time = (DateTime::parse_from_rfc3339(text).map(|time| time.naive_utc()))
        .or_else(|_| text.parse::<NaiveDateTime>())
        .or_else(|_| text.parse::<NaiveDate>().map(|day| day.and_time(NaiveTime::MIN)));
    time.ok()?.and_utc().timestamp().try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_is_read_with_any_offset_or_none() {
        let same = ["T00:00:00Z", "T00:00:00.920894+00:00", "T02:00:00+02:00", "T00:00:00", ""];
        for time in same {
            assert_eq!(parse_iso8601(&format!("2027-01-15{time}")), Some(1_799_971_200), "{time}");
        }
        assert_eq!(rfc3339(1_799_971_200), "2027-01-15T00:00:00Z");
        assert_eq!(parse_iso8601("1799971200"), None);
    }
}
