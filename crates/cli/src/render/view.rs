//! The JSON that `--json` and the MCP server give. Amounts are wei in decimal strings, which no parser rounds.

use client::{Address, FailureKind, Network, Quote, Record, State};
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

pub(crate) fn quote(quote: &Quote) -> Value {
    json!({
        "dry_run": true,
        "label": quote.write.label,
        "from": address(quote.from),
        "value": wei(quote.write.value),
        "fee": wei(quote.fee()),
    })
}

pub(crate) fn record(record: &Record, network: &Network) -> Value {
    let (state, error) = match record.state() {
        State::Waiting => ("waiting", None),
        State::Succeeded(_) => ("succeeded", None),
        State::Failed(failure) => {
            let state = if failure.kind == FailureKind::Unknown { "unknown" } else { "failed" };
            (state, Some(json!({ "code": failure.code, "message": failure.message })))
        }
    };
    json!({
        "label": record.label,
        "state": state,
        "error": error,
        "stage": record.stage.name(),
        "id": record.id.map(|id| id.to_string()),
        "link": record.id.and_then(|id| network.transaction_link(id)),
        "from": address(record.from),
        "value": wei(record.value),
        "fee": wei(record.fee),
        "created_at": record.created_at,
        "votes": list(&record.votes, |vote| json!({ "validator": address(vote.validator), "ballot": vote.ballot.name() })),
        "transfers": list(&record.transfers, |transfer| {
            json!({ "to": address(transfer.to), "value": wei(transfer.value), "stage": transfer.stage.name() })
        }),
    })
}
