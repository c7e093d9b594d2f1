//! Running contract code without a transaction, and reading how any run ended.

use alloy_primitives::{Address, hex};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use calldata::{Call, MethodKey, Value};
use escrow::Refusal;

use crate::rpc::json::Json;
use crate::rpc::jsonrpc::{Answer, Request};
use crate::tx::envelope::{self, Flag};
use crate::{Client, Error, Generation, Node, NodeFamily, Reason, Result};

/// A Studio cannot parse a read whose calldata is this long.
const STUDIO_READ_LIMIT: usize = 253;

#[derive(Clone, Copy)]
pub(crate) enum Run {
    Read,
    Write { from: Address, value: u128 },
}

impl Run {
    /// The inside of `gen_call`'s object. Addresses are checksummed, since Studio matches their text.
    pub(crate) fn fields(self, node: &Node, to: Address, call: &Call) -> String {
        let calldata = calldata(node, call);
        let is_long = node.kind == NodeFamily::Studio && calldata.len() >= STUDIO_READ_LIMIT;
        let (kind, from, value) = match self {
            Self::Read => (if is_long { "write" } else { "read" }, Address::ZERO, 0),
            Self::Write { from, value } => ("write", from, value),
        };
        let data = hex::encode(envelope::payload(None, &calldata, Flag::Zero));
        let mut fields = format!(
            r#""type":"{kind}","to":"{to}","from":"{from}","data":"0x{data}","transaction_hash_variant":"latest-nonfinal""#
        );
        if node.kind == NodeFamily::Testnet {
            fields += r#","status":"accepted""#;
        }
        if value > 0 {
            fields += &format!(r#","value":"{value:#x}""#);
        }
        fields
    }

    pub(crate) fn request(self, node: &Node, to: Address, call: &Call) -> Request {
        Request::new("gen_call", format!("{{{}}}", self.fields(node, to, call)))
    }
}

impl Client {
    /// Calls one view on the accepted state.
    pub async fn read(&self, contract: Address, call: &Call) -> Result<Value> {
        self.read_all(contract, std::slice::from_ref(call)).await?.remove(0)
    }

    /// Calls many views in as few requests as the node allows. The inner errors are the
    /// contract's; if any call goes unanswered the whole read fails.
    pub async fn read_all(&self, contract: Address, calls: &[Call]) -> Result<Vec<Result<Value>>> {
        let node = self.node().await?;
        let requests: Vec<Request> =
            calls.iter().map(|call| Run::Read.request(&node, contract, call)).collect();
        Ok(self.batch(&requests).await?.into_iter().map(returned).collect())
    }
}

pub(crate) fn calldata(node: &Node, call: &Call) -> Vec<u8> {
    call.encode(match node.generation {
        Generation::Legacy => MethodKey::Legacy,
        Generation::V06 => MethodKey::Empty,
    })
}

/// Reads `gen_call`'s result: bare hex from a Studio, an object from a node.
pub(crate) fn returned(answer: Answer) -> Result<Value> {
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

impl Reason {
    /// Reads a contract's error text: one of the escrow's codes, `CODE: sentence`, or free text.
    pub fn from_text(text: &str) -> Self {
        let is_code = |code: &str| {
            !code.is_empty() && code.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_')
        };
        let (code, message) = match text.split_once(": ") {
            Some((code, sentence)) if is_code(code) => (code, sentence),
            _ if is_code(text) => (text, text),
            _ => ("", text),
        };
        Refusal::from_code(code)
            .map_or_else(|| Self { code: code.into(), message: message.into() }, Self::from)
    }

    /// The escrow's refusal, if this is one.
    pub fn refusal(&self) -> Option<Refusal> {
        Refusal::from_code(&self.code)
    }
}

impl From<Refusal> for Reason {
    fn from(refusal: Refusal) -> Self {
        Self { code: refusal.code().into(), message: refusal.sentence().into() }
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal.into())
    }
}
