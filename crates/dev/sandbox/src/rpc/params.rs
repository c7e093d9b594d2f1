//! Reading a call's parameters.

use alloy_primitives::B256;
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};
use serde_json::json;
use serde_json::value::RawValue;

use crate::answer::{Answer, Error, ok};
use crate::chain::records::Record;
use crate::chain::state::Chain;

pub(super) struct Params<'a>(Vec<&'a RawValue>);

impl<'a> Params<'a> {
    pub(super) fn new(params: Option<&'a RawValue>) -> Result<Self, Error> {
        let list = params.map_or(Ok(Vec::new()), |params| serde_json::from_str(params.get()));
        list.map(Self).map_err(|_| Error::invalid("The parameters must be a list."))
    }

    /// The parameter at `index`. One that is missing reads as null.
    pub(super) fn get<T: DeserializeOwned>(&self, index: usize) -> Result<T, Error> {
        let text = self.0.get(index).map_or("null", |param| param.get());
        serde_json::from_str(text)
            .map_err(|error| Error::invalid(format!("Parameter {} is wrong: {error}.", index + 1)))
    }
}

/// A transaction's id, bare or as `{txId}`.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a transaction id")]
pub(super) enum Id {
    Bare(B256),
    Named {
        #[serde(rename = "txId", alias = "txID")]
        id: B256,
    },
}

impl Id {
    pub(super) fn find<'a>(&self, chain: &'a Chain) -> Result<&'a Record, Error> {
        let (Self::Bare(id) | Self::Named { id }) = self;
        let unknown =
            || Error::new(-32001, format!("Transaction {id} not found")).with(json!({ "hash": id }));
        chain.records.get(id).ok_or_else(unknown)
    }

    pub(super) fn status(&self, chain: &Chain) -> Answer {
        let (name, code) = self.find(chain)?.status();
        if matches!(self, Self::Bare(_)) {
            ok(name)
        } else {
            ok(json!({ "status": name, "statusCode": code }))
        }
    }
}

/// A whole number as clients write it: bare, as decimal or hex text, or as JavaScript's `1e+21`.
/// It is read from the JSON's text, and never passes through a float.
#[derive(Clone, Copy, Default)]
pub(super) struct Whole(pub(super) u128);

impl<'de> Deserialize<'de> for Whole {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let raw = <&RawValue>::deserialize(deserializer)?;
        let number = parse_whole(raw.get().trim_matches('"').trim());
        number.map(Self).ok_or_else(|| D::Error::custom("expected a whole number from 0 to 2^128 - 1"))
    }
}

fn parse_whole(text: &str) -> Option<u128> {
    if let Some(hex) = text.strip_prefix("0x") {
        return u128::from_str_radix(hex, 16).ok();
    }
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let fraction = fraction.trim_end_matches('0');
    let zeros = exponent.parse::<u32>().ok()?.checked_sub(u32::try_from(fraction.len()).ok()?)?;
    format!("{whole}{fraction}").parse::<u128>().ok()?.checked_mul(10u128.checked_pow(zeros)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_numbers_are_exact_in_every_spelling() {
        let read = |json| serde_json::from_str::<Whole>(json).ok().map(|whole| whole.0);
        assert_eq!(read("25000000000000000001"), Some(25_000_000_000_000_000_001));
        assert_eq!(read("\"25000000000000000001\""), Some(25_000_000_000_000_000_001));
        assert_eq!(read("1.5e+21"), Some(1_500_000_000_000_000_000_000));
        assert_eq!(read("\"0xff\""), Some(255));
        for wrong in ["-1", "1.5", "1e-3", "1e39", "null", "\"\"", "[1]"] {
            assert_eq!(read(wrong), None, "{wrong}");
        }
    }
}
