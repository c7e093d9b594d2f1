//! The JSON that `--json` and the MCP server give. Amounts are wei in decimal strings, which no parser rounds.

use client::Address;
use escrow::Wei;
use serde::Serialize;
use serde_json::{Value, json};

pub(crate) fn wei(amount: Wei) -> Value {
    amount.to_string().into()
}

pub(crate) fn address(address: Address) -> Value {
    address.to_string().into()
}

pub(crate) fn list<T, U: Serialize>(items: &[T], each: impl Fn(&T) -> U) -> Value {
    items.iter().map(|item| json!(each(item))).collect()
}

pub(crate) fn addresses(all: &[Address]) -> Value {
    list(all, |one| address(*one))
}

/// One object with the fields of two.
pub(crate) fn merged(base: impl Serialize, more: impl Serialize) -> Value {
    let mut base = json!(base);
    if let (Value::Object(base), Value::Object(more)) = (&mut base, json!(more)) {
        base.extend(more);
    }
    base
}
