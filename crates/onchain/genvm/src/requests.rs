//! What a contract can ask of the VM.

use alloc::string::String;
use alloc::vec::Vec;
use core::arch::wasm32;

use alloy_primitives::Address;
use calldata::{Map, Value};

use crate::host;

const UNKNOWN_REQUEST: u32 = 2;
/// The first byte of a block's outcome when the block returned.
const RETURNED: u8 = 0;

/// Tries the request under each name, newest dialect first, until the VM knows one.
fn request(names: &[&str], encoded_body: &[u8]) -> Option<Vec<u8>> {
    for name in names {
        match host::call(&calldata::encode_map_of(&[(name, encoded_body)])) {
            Err(UNKNOWN_REQUEST) => {}
            answer => return answer.ok(),
        }
    }
    None
}

fn request_with(names: &[&str], body: Map) -> Option<Vec<u8>> {
    request(names, &calldata::encode(&body.into()))
}

/// Ends the run with a result that is already calldata.
pub fn finish(encoded_result: &[u8]) -> ! {
    request(&["Return"], encoded_result);
    wasm32::unreachable()
}

/// Ends the run with an error, which undoes its writes.
pub fn fail(message: &str) -> ! {
    request(&["UserError", "Rollback"], &calldata::encode(&message.into()));
    wasm32::unreachable()
}

/// Queues a transfer for when the transaction is final. False if the VM refused to.
#[must_use]
pub fn transfer(to: Address, amount: u128) -> bool {
    let body =
        Map::new().with("address", to).with("calldata", Value::Bytes(Vec::new())).with("value", amount);
    request_with(&["EmitExternalMessage", "EthSend"], body).is_some()
}

/// Runs this module again, non-deterministically, with `data` as its entry data.
/// Gives what the leader returned, which is untrusted on every node.
pub fn run_block(data: &[u8]) -> Option<Value> {
    returned(&request_with(
        &["RunNondet"],
        Map::new().with("data_leader", data).with("data_validator", data),
    )?)
}

/// Reads another contract. `None` if it refuses. If it breaks, only the newest GenVM lets its caller go on.
pub fn view(contract: Address, call: Value) -> Option<Value> {
    let body = |state| Map::new().with("address", contract).with("calldata", call.clone()).with(state, 0u8);
    // The request has had three forms. A VM refuses the ones that it does not know before it runs anything.
    let catching = |state| body(state).with("catch_vm_error", true);
    let forms = [catching("storage_view"), catching("state"), body("state")];
    returned(&forms.into_iter().find_map(|form| request_with(&["CallContract"], form))?)
}

/// What the leader returned, from a validator's `entry_stage_data`. `None` if the leader failed.
pub fn leader_outcome(stage_data: &Value) -> Option<Value> {
    returned(stage_data.get("leader_result").or(stage_data.get("leaders_result"))?.as_bytes()?)
}

fn returned(outcome: &[u8]) -> Option<Value> {
    calldata::decode(outcome.strip_prefix(&[RETURNED])?).ok()
}

fn take(value: Value, key: &str) -> Option<Value> {
    if let Value::Map(mut map) = value { map.remove(key) } else { None }
}

fn ask(name: &str, body: Map) -> Option<Value> {
    take(calldata::decode(&request_with(&[name], body)?).ok()?, "ok")
}

/// An HTTP reply, whatever its status.
pub struct WebReply(Value);

impl WebReply {
    pub fn status(&self) -> Option<u16> {
        self.0.get("status")?.as_u64()?.try_into().ok()
    }

    pub fn header(&self, name: &str) -> Option<String> {
        let (_, value) =
            self.0.get("headers")?.as_map()?.iter().find(|(key, _)| key.eq_ignore_ascii_case(name))?;
        value.as_str().or_else(|| str::from_utf8(value.as_bytes()?).ok()).map(String::from)
    }

    pub fn into_body(self) -> Vec<u8> {
        if let Some(Value::Bytes(body)) = take(self.0, "body") { body } else { Vec::new() }
    }
}

/// Only inside a block.
pub fn web_get(url: &str, user_agent: &str) -> Option<WebReply> {
    let headers = Map::new().with("user-agent", user_agent.as_bytes());
    let reply =
        ask("WebRequest", Map::new().with("method", "GET").with("url", url).with("headers", headers))?;
    take(reply, "response").map(WebReply)
}

/// The model's answer as it wrote it, only inside a block. Asked for JSON, GenVM would close an answer that was
/// cut off, and v0.2 would abort on a fraction or on a word beside the object.
pub fn prompt(text: &str) -> Option<String> {
    let body = Map::new().with("prompt", text).with("images", Value::Array(Vec::new()));
    let answer = ask("ExecPrompt", body.with("response_format", "text"))?;
    if let Value::Str(text) = answer { Some(text) } else { None }
}
