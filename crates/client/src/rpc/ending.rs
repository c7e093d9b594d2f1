//! How a run of the contract ended, in each of the forms that nodes report it.

use alloy_primitives::hex;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use calldata::Value;
use escrow::Refusal;

use super::json::Json;
use crate::error::{Error, Reason, Result};

/// Reads `gen_call`'s result: bare hex from a Studio, an object from a node.
pub(crate) fn returned(answer: Result<String>) -> Result<Value> {
    let text = answer?;
    let result = Json(&text);
    if !text.trim_start().starts_with('{') {
        return ending(0, &result.bytes().ok_or_else(|| Error::decode("calldata", &text))?);
    }
    let result = result.fields();
    let (status, data) = (result.get("status"), result.get("data").bytes().unwrap_or_default());
    match status.get("code").small() {
        Some(0) => ending(0, &data),
        Some(code) => {
            let message =
                wrapped_text(&data).or_else(|| String::from_utf8(data).ok().filter(|text| !text.is_empty()));
            ending(code, message.or_else(|| status.get("message").text()).unwrap_or_default().as_bytes())
        }
        None => Err(Error::decode("a call's result", &text)),
    }
}

/// The value in `gen_call`'s result, if the run neither failed nor refused.
pub(super) fn value_in(text: &str) -> Option<Value> {
    let mut data = Json(text);
    if text.trim_start().starts_with('{') {
        let result = data.fields();
        data = (result.get("status").get("code").small()? == 0).then(|| result.get("data"))?;
    }
    calldata::decode(&data.bytes()?).ok().filter(|value| abi::refusal_in(value).is_none())
}

/// The failed run that a JSON-RPC error's `data` describes, if it describes one.
pub(crate) fn failure_in(data: Json<'_>) -> Option<Error> {
    let Some(bytes) = data.bytes() else {
        return Some(with_notes(in_receipt(data.get("receipt"))?.err()?, data.get("sandbox")));
    };
    let is_users = calldata::decode(&bytes).ok()?.get("kind")?.as_str()? == "UserError";
    ending(if is_users { 1 } else { 2 }, wrapped_text(&bytes)?.as_bytes()).err()
}

/// The contract cannot tell why a judge or a page gave no answer. A sandbox can, and says so beside the failure.
fn with_notes(error: Error, sandbox: Json<'_>) -> Error {
    let Error::Refused(mut reason) = error else { return error };
    let notes = sandbox.get("notes").items();
    if let Some(note) = notes.first().and_then(|note| note.get("message").text()) {
        let is_bare = reason.refusal() == Some(Refusal::ModelUnavailable);
        reason.message = if is_bare { note } else { format!("{} {note}", reason.message) };
    }
    Error::Refused(reason)
}

/// How the run in one of Studio's receipts ended.
pub(crate) fn in_receipt(receipt: Json<'_>) -> Option<Result<Value>> {
    let receipt = receipt.fields();
    let bytes = STANDARD.decode(receipt.get("result").text()?).ok()?;
    let (code, payload) = bytes.split_first()?;
    if *code == 0 && receipt.get("execution_result").bare() == "ERROR" {
        return Some(Err(Error::Crashed("the node marks the run as failed".into())));
    }
    Some(ending((*code).into(), payload))
}

/// How a testnet's traced run ended, if the trace is of a run that did or did not return, as stated.
pub(crate) fn in_trace(trace: Json<'_>, returned: bool) -> Option<Result<Value>> {
    let trace = trace.fields();
    let code = trace.get("result_code").small().filter(|code| (*code == 0) == returned)?;
    let data = trace.get("return_data").bytes()?;
    if returned {
        return Some(unless_refusal(calldata::decode(&data).ok()?.get("data")?.clone()));
    }
    Some(ending(code, wrapped_text(&data)?.as_bytes()))
}

/// The message in the calldata map with which a node describes a failed run.
fn wrapped_text(bytes: &[u8]) -> Option<String> {
    let value = calldata::decode(bytes).ok()?;
    value.get("data").unwrap_or(&value).as_str().map(String::from)
}

/// Code 0 is a return, 1 the contract's own error, and any other the VM's.
fn ending(code: u64, payload: &[u8]) -> Result<Value> {
    let text = || String::from_utf8_lossy(payload).into_owned();
    match code {
        0 => unless_refusal(
            calldata::decode(payload).map_err(|_| Error::decode("calldata", &hex::encode(payload)))?,
        ),
        1 => Err(Error::Refused(Reason::from_text(&text()))),
        _ => Err(Error::Crashed(text())),
    }
}

/// A call that carries value never fails, lest the node keep the value: it returns its refusal.
fn unless_refusal(value: Value) -> Result<Value> {
    match abi::refusal_in(&value) {
        Some(code) => Err(Error::Refused(Reason::from_text(code))),
        None => Ok(value),
    }
}
