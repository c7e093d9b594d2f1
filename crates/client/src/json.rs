//! A lazy view of JSON text. Nodes send amounts as bare integers above 2^64, which a
//! `serde_json::Value` would round, so numbers are read from their own digits.

use std::collections::BTreeMap;
use std::str::FromStr;

use alloy_primitives::hex;
use serde_json::value::RawValue;

/// One JSON value. Anything absent or malformed reads as null.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Json<'a>(pub(crate) &'a str);

/// The fields of an object, split once.
pub(crate) struct Fields<'a>(BTreeMap<String, &'a RawValue>);

impl<'a> Fields<'a> {
    pub(crate) fn get(&self, key: &str) -> Json<'a> {
        Json(self.0.get(key).map_or("null", |raw| raw.get()))
    }

    pub(crate) fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, Json<'a>)> {
        self.0.iter().map(|(key, raw)| (key.as_str(), Json(raw.get())))
    }
}

impl<'a> Json<'a> {
    pub(crate) fn is_null(self) -> bool {
        self.0.trim() == "null"
    }

    pub(crate) fn fields(self) -> Fields<'a> {
        Fields(serde_json::from_str(self.0).unwrap_or_default())
    }

    pub(crate) fn get(self, key: &str) -> Self {
        self.fields().get(key)
    }

    pub(crate) fn items(self) -> Vec<Self> {
        let items: Vec<&RawValue> = serde_json::from_str(self.0).unwrap_or_default();
        items.into_iter().map(|raw| Json(raw.get())).collect()
    }

    pub(crate) fn text(self) -> Option<String> {
        serde_json::from_str(self.0).ok()
    }

    /// The digits of a number or the inside of a string that needs no escapes.
    pub(crate) fn bare(self) -> &'a str {
        self.0.trim().trim_matches('"')
    }

    pub(crate) fn parse<T: FromStr>(self) -> Option<T> {
        self.bare().parse().ok()
    }

    /// An integer written bare, as a decimal string or as a hex quantity.
    pub(crate) fn uint(self) -> Option<u128> {
        match self.bare().strip_prefix("0x") {
            Some(digits) => u128::from_str_radix(digits, 16).ok(),
            None => self.parse(),
        }
    }

    pub(crate) fn small(self) -> Option<u64> {
        self.uint()?.try_into().ok()
    }

    /// A hex string, with or without `0x`.
    pub(crate) fn bytes(self) -> Option<Vec<u8>> {
        hex::decode(self.0.trim().strip_prefix('"')?.strip_suffix('"')?).ok()
    }
}

/// `text` as a JSON string.
pub(crate) fn quoted(text: &str) -> String {
    serde_json::to_string(text).unwrap_or_default()
}
