//! The requests that a contract makes through `gl_call`, and where each is allowed.

use alloy_primitives::{B256, U256};
use calldata::Value;

use super::dialect::Dialect;
use super::effects::{Event, Outcome, Transfer};
use super::frame::{ContractCall, Frame, Mode, Stop, StorageView};
use super::prompt::Prompt;
use crate::world::Request;

pub(super) const BAD_REQUEST: u32 = 2;
pub(super) const FORBIDDEN: u32 = 6;
pub(super) const LOW_BALANCE: u32 = 7;

const MAX_TOPICS: usize = 4;
const MAX_EFFECTS: usize = 4096;

/// Carries out a request, or says what the run must stop for. The error is a status code.
pub(super) fn perform(frame: &mut Frame, request: &[u8]) -> Result<Option<Stop>, u32> {
    let Ok(Value::Map(mut request)) = calldata::decode(request) else { return Err(BAD_REQUEST) };
    let name = request.iter().next().filter(|_| request.len() == 1).ok_or(BAD_REQUEST)?.0.to_owned();
    let body = request.remove(&name).unwrap_or_default();
    let allow = |allowed: bool| if allowed { Ok(()) } else { Err(FORBIDDEN) };
    let may_emit = frame.mode == Mode::Write && frame.transfers.len() + frame.events.len() < MAX_EFFECTS;
    let stop = match (name.as_str(), frame.dialect) {
        ("Return", _) => Stop::Done(Outcome::Return(body)),
        ("Rollback", Dialect::V02) if body.as_str().is_some() => Stop::Done(Outcome::UserError(body)),
        ("UserError", Dialect::V03) => Stop::Done(Outcome::UserError(body)),
        ("EthSend", Dialect::V02) | ("EmitExternalMessage", Dialect::V03) => {
            let transfer = transfer(&body).ok_or(BAD_REQUEST)?;
            allow(may_emit)?;
            frame.balance = frame.balance.checked_sub(U256::from(transfer.value)).ok_or(LOW_BALANCE)?;
            frame.transfers.push(transfer);
            return Ok(None);
        }
        ("EmitEvent", _) => {
            let event = event(&body).ok_or(BAD_REQUEST)?;
            allow(may_emit)?;
            frame.events.push(event);
            return Ok(None);
        }
        ("RunNondet", _) => {
            allow(frame.mode != Mode::Block && frame.dialect.pick(true, frame.mode != Mode::Callee))?;
            let data = |key| body.get(key).and_then(Value::as_bytes).map(Vec::from).ok_or(BAD_REQUEST);
            Stop::Block { for_leader: data("data_leader")?, for_validator: data("data_validator")? }
        }
        ("CallContract", dialect) => {
            let call = contract_call(&body, dialect).ok_or(BAD_REQUEST)?;
            allow(frame.mode != Mode::Block)?;
            Stop::Call(call)
        }
        ("WebRequest", _) => {
            allow(frame.mode == Mode::Block)?;
            Stop::Web(web_request(&body).ok_or(BAD_REQUEST)?)
        }
        ("ExecPrompt", _) => {
            allow(frame.mode == Mode::Block)?;
            Stop::Prompt(prompt(&body, frame.dialect).ok_or(BAD_REQUEST)?)
        }
        _ => return Err(BAD_REQUEST),
    };
    Ok(Some(stop))
}

fn transfer(body: &Value) -> Option<Transfer> {
    let transfer = Transfer { to: body.get("address")?.as_address()?, value: body.get("value")?.as_u128()? };
    (body.as_map()?.len() == 3 && body.get("calldata")?.as_bytes()?.is_empty()).then_some(transfer)
}

fn contract_call(body: &Value, dialect: Dialect) -> Option<ContractCall> {
    let view = match body.get(dialect.pick("state", "storage_view"))?.as_u64()? {
        0 => StorageView::Default,
        1 => StorageView::Finalized,
        2 => StorageView::Decided,
        _ => return None,
    };
    let catches = dialect.pick(None, body.get("catch_vm_error").and_then(Value::as_bool));
    let calldata = body.get("calldata").filter(|calldata| dialect.pick(true, is_method_call(calldata)))?;
    let (address, calldata) = (body.get("address")?.as_address()?, calldata::encode(calldata));
    let has_no_stray_field = body.as_map()?.len() == 3 + usize::from(catches.is_some());
    has_no_stray_field.then_some(ContractCall { address, calldata, view, catches: catches == Some(true) })
}

/// The shape that v0.3 requires of a call.
fn is_method_call(calldata: &Value) -> bool {
    let fits = |field| {
        matches!(field, ("", &Value::Str(_)) | ("args", &Value::Array(_)) | ("kwargs", &Value::Map(_)))
    };
    calldata.as_map().is_some_and(|fields| fields.iter().all(fits))
}

fn event(body: &Value) -> Option<Event> {
    let topics = body.get("topics")?.as_array().filter(|topics| topics.len() <= MAX_TOPICS)?;
    let topics = topics.iter().map(|topic| B256::try_from(topic.as_bytes()?).ok()).collect::<Option<_>>()?;
    Some(Event { topics, blob: body.get("blob")?.as_map()?.clone() })
}

fn web_request(body: &Value) -> Option<Request> {
    let header =
        |(name, value): (&str, &Value)| Some((name.into(), str::from_utf8(value.as_bytes()?).ok()?.into()));
    Some(Request {
        method: body.get("method")?.as_str()?.into(),
        url: body.get("url")?.as_str()?.into(),
        headers: body.get("headers")?.as_map()?.iter().map(header).collect::<Option<_>>()?,
        body: body.get("body").and_then(Value::as_bytes).map(Vec::from),
    })
}

fn prompt(body: &Value, dialect: Dialect) -> Option<Prompt> {
    body.get("images")?.as_array()?;
    let json = body.get("response_format").and_then(Value::as_str) == Some("json");
    Some(Prompt::new(body.get("prompt")?.as_str()?, json, dialect))
}
