//! Times as the browser writes them.

/// Unix seconds as the user's local date and time: `2027-01-04 09:30`.
pub(crate) fn moment(seconds: u64) -> String {
    let date = js_sys::Date::new(&(seconds as f64 * 1000.0).into());
    if date.get_time().is_nan() {
        return "the far future".to_owned();
    }
    format!("{} {:02}:{:02}", day(seconds), date.get_hours(), date.get_minutes())
}

/// Unix seconds as the user's local date: `2027-01-04`.
pub(crate) fn day(seconds: u64) -> String {
    let date = js_sys::Date::new(&(seconds as f64 * 1000.0).into());
    format!("{}-{:02}-{:02}", date.get_full_year(), date.get_month() + 1, date.get_date())
}

/// The last second of a `2027-03-31` in the user's zone.
pub(crate) fn end_of_day(date: &str) -> Option<u64> {
    let milliseconds = js_sys::Date::parse(&format!("{date}T23:59:59"));
    (!date.is_empty() && !milliseconds.is_nan()).then_some(milliseconds as u64 / 1000)
}
