//! A node's JSON, read lazily. Amounts come as bare integers above 2^64, so numbers are read from their own digits.

use std::str::FromStr;

use alloy_primitives::hex;
use normalize::json::Json as Reader;

/// The text of one JSON value. Anything absent or malformed reads as null.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Json<'a>(pub(crate) &'a str);

/// The fields of an object, split once.
pub(crate) struct Fields<'a>(pub(crate) Vec<(&'a str, Json<'a>)>);

impl<'a> Fields<'a> {
    pub(crate) fn get(&self, key: &str) -> Json<'a> {
        self.find(key).unwrap_or(Json("null"))
    }

    pub(crate) fn find(&self, key: &str) -> Option<Json<'a>> {
        self.0.iter().find(|(name, _)| *name == key).map(|(_, value)| *value)
    }
}

impl<'a> Json<'a> {
    pub(crate) fn is_null(self) -> bool {
        self.0.trim() == "null"
    }

    pub(crate) fn fields(self) -> Fields<'a> {
        Fields(Reader::lazy(self.0).fields().map(|(name, value)| (name, Json(value.raw()))).collect())
    }

    pub(crate) fn get(self, key: &str) -> Self {
        self.fields().get(key)
    }

    pub(crate) fn items(self) -> Vec<Self> {
        Reader::lazy(self.0).items().map(|item| Json(item.raw())).collect()
    }

    pub(crate) fn text(self) -> Option<String> {
        Reader::parse(self.0)?.text()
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
