//! A request's path and query, and the parts of replies that the forges share.

use std::collections::BTreeMap;

use percent_encoding::percent_decode_str;
use serde_json::Value;

pub(crate) type Answer = Option<(u16, String)>;

pub(crate) struct Request {
    /// Decoded one by one, so that `%2F` does not part them.
    segments: Vec<String>,
    query: BTreeMap<String, String>,
}

impl Request {
    pub(crate) fn read(target: &str) -> Self {
        let decode = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let pairs = query.split('&').filter_map(|pair| pair.split_once('='));
        Self {
            segments: path.split('/').skip(1).map(decode).collect(),
            query: pairs.map(|(key, value)| (key.into(), decode(value))).collect(),
        }
    }

    pub(crate) fn segments(&self) -> Vec<&str> {
        self.segments.iter().map(String::as_str).collect()
    }

    pub(crate) fn get(&self, key: &str) -> &str {
        self.query.get(key).map_or("", String::as_str)
    }

    /// The page that was asked for, whose size is under `key` and is capped at `most`.
    pub(crate) fn page(&self, items: impl IntoIterator<Item = Value>, key: &str, most: usize) -> Vec<Value> {
        let size = self.get(key).parse().unwrap_or(20).min(most);
        items.into_iter().skip((self.get("page").parse().unwrap_or(1) - 1) * size).take(size).collect()
    }
}

pub(crate) fn found(body: impl Into<Value>) -> Answer {
    Some((200, body.into().to_string()))
}

/// A time in RFC 3339, as a clock that is `hours` ahead of UTC shows it, without the zone.
pub(crate) fn clock(time: u64, hours: u64) -> String {
    let (mut days, seconds) = ((time + hours * 3600) / 86_400, (time + hours * 3600) % 86_400);
    let (mut year, mut month) = (1970_u64, 0);
    loop {
        let is_leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
        let length = [31, 28 + u64::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month];
        if days < length {
            let (hour, minute, second) = (seconds / 3600, seconds / 60 % 60, seconds % 60);
            return format!("{year}-{:02}-{:02}T{hour:02}:{minute:02}:{second:02}", month + 1, days + 1);
        }
        (days, year, month) = (days - length, year + u64::from(month == 11), (month + 1) % 12);
    }
}
