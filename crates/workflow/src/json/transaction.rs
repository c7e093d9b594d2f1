//! A transaction, and one that was only priced.

use client::{Network, Quote, Record, State};
use serde::Serialize;
use serde_json::json;

pub fn quote(quote: &Quote) -> impl Serialize {
    json!({
        "dry_run": true,
        "label": quote.write.label,
        "from": quote.from.to_string(),
        "value": quote.write.value.to_string(),
        "fee": quote.fee().to_string(),
    })
}

pub fn transaction(record: &Record, network: &Network) -> impl Serialize + use<> {
    let (state, error) = match record.state() {
        State::Waiting => ("waiting", None),
        State::Succeeded(_) => ("succeeded", None),
        State::Failed(failure) => {
            let state = if record.is_unknown() { "unknown" } else { "failed" };
            (state, Some(json!({ "code": failure.code, "message": failure.message })))
        }
    };
    let votes = record
        .votes
        .iter()
        .map(|vote| json!({ "validator": vote.validator.to_string(), "ballot": vote.ballot.name() }));
    let transfers = record.transfers.iter().map(|transfer| {
        json!({ "to": transfer.to.to_string(), "value": transfer.value.to_string(), "stage": transfer.stage.name() })
    });
    json!({
        "label": record.label,
        "state": state,
        "error": error,
        "stage": record.stage.name(),
        "id": record.id,
        "link": record.id.and_then(|id| network.transaction_link(id)),
        "from": record.from.to_string(),
        "value": record.value.to_string(),
        "fee": record.fee.to_string(),
        "created_at": record.created_at,
        "votes": votes.collect::<Vec<_>>(),
        "transfers": transfers.collect::<Vec<_>>(),
    })
}
