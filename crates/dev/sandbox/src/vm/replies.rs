//! What a contract reads back from a web or prompt request.

use calldata::Value;
use serde_json::Value as Json;

use super::dialect::Dialect;
use super::effects::map;
use crate::world::Response;

pub(crate) fn web_reply(response: Result<Response, String>) -> Vec<u8> {
    reply(response.map(|Response { status, headers, body }| {
        let headers =
            map(headers.iter().map(|(name, value)| (name.as_str(), Value::Bytes(value.clone().into()))));
        let status = u64::from(status).into();
        map([("response", map([("status", status), ("headers", headers), ("body", Value::Bytes(body))]))])
    }))
}

pub(crate) fn prompt_reply(answer: Result<String, String>, json: bool, dialect: Dialect) -> Vec<u8> {
    reply(answer.and_then(|text| match (json, dialect) {
        (false, _) => Ok(Value::Str(text)),
        (true, Dialect::V03) => Ok(Value::Str(unfenced(&text).into())),
        (true, Dialect::V02) => match serde_json::from_str(unfenced(&text)) {
            Ok(object @ Json::Object(_)) => Ok(from_json(object)),
            _ => Err("The model did not answer with a JSON object.".into()),
        },
    }))
}

fn reply(result: Result<Value, String>) -> Vec<u8> {
    calldata::encode(&match result {
        Ok(value) => map([("ok", value)]),
        Err(reason) => {
            map([("error", map([("causes", Value::Array(vec![Value::Str(reason)])), ("ctx", map([]))]))])
        }
    })
}

/// GenVM takes off the Markdown fence that models put around JSON.
fn unfenced(text: &str) -> &str {
    let text = text.trim();
    let inner = text.strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    inner.map_or(text, |inner| inner.strip_prefix("json").unwrap_or(inner).trim())
}

/// Calldata has no fractions, so v0.2 passes them as text.
fn from_json(json: Json) -> Value {
    match json {
        Json::Null => Value::Null,
        Json::Bool(flag) => Value::Bool(flag),
        Json::Number(number) => number.as_i64().map_or_else(|| Value::Str(number.to_string()), Value::from),
        Json::String(text) => Value::Str(text),
        Json::Array(items) => Value::Array(items.into_iter().map(from_json).collect()),
        Json::Object(entries) => {
            Value::Map(entries.into_iter().map(|(key, value)| (key, from_json(value))).collect())
        }
    }
}
