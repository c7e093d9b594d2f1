//! The requests that a contract makes through `gl_call`, and where each is allowed.

use alloy_primitives::{B256, U256};
use calldata::Value;

use super::dialect::Dialect;
use super::effects::{Event, Outcome, Prompt, Transfer};
use super::frame::{Frame, Mode, Stop};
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
            allow(frame.mode != Mode::Block)?;
            let data = |key| body.get(key).and_then(Value::as_bytes).map(Vec::from).ok_or(BAD_REQUEST);
            Stop::Block { for_leader: data("data_leader")?, for_validator: data("data_validator")? }
        }
        ("WebRequest", _) => {
            allow(frame.mode == Mode::Block)?;
            Stop::Web(web_request(&body).ok_or(BAD_REQUEST)?)
        }
        ("ExecPrompt", _) => {
            allow(frame.mode == Mode::Block)?;
            Stop::Prompt(prompt(&body).ok_or(BAD_REQUEST)?)
        }
        _ => return Err(BAD_REQUEST),
    };
    Ok(Some(stop))
}

fn transfer(body: &Value) -> Option<Transfer> {
    let transfer = Transfer { to: body.get("address")?.as_address()?, value: body.get("value")?.as_u128()? };
    (body.as_map()?.len() == 3 && body.get("calldata")?.as_bytes()?.is_empty()).then_some(transfer)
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

fn prompt(body: &Value) -> Option<Prompt> {
    body.get("images")?.as_array()?;
    let json = body.get("response_format").and_then(Value::as_str) == Some("json");
    Some(Prompt { text: body.get("prompt")?.as_str()?.into(), json })
}
