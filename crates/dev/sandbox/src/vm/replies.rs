//! What a contract reads back from a web or prompt request.

use calldata::Value;
use serde_json::Value as Json;

use super::dialect::Dialect;
use super::effects::map;
use super::prompt::repair;
use crate::world::Response;

pub(crate) fn web_reply(response: Result<Response, String>) -> Vec<u8> {
    reply(response.map(|Response { status, headers, body }| {
        let headers =
            map(headers.iter().map(|(name, value)| (name.as_str(), Value::Bytes(value.clone().into()))));
        let status = u64::from(status).into();
        map([("response", map([("status", status), ("headers", headers), ("body", Value::Bytes(body))]))])
    }))
}

/// `None` when the answer aborts the run, as one that is not plain JSON does on v0.2.
pub(crate) fn prompt_reply(answer: Result<String, String>, json: bool, dialect: Dialect) -> Option<Vec<u8>> {
    Some(reply(match (answer, json, dialect) {
        (Err(reason), ..) => Err(reason),
        (Ok(text), false, _) => Ok(Value::Str(text)),
        (Ok(text), true, Dialect::V03) => Ok(Value::Str(repair(&text))),
        (Ok(text), true, Dialect::V02) => {
            Ok(from_json(Json::Object(serde_json::from_str(&repair(&text)).ok()?))?)
        }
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

/// Calldata has no fractions.
fn from_json(json: Json) -> Option<Value> {
    Some(match json {
        Json::Null => Value::Null,
        Json::Bool(flag) => Value::Bool(flag),
        Json::Number(number) => number.as_i64()?.into(),
        Json::String(text) => Value::Str(text),
        Json::Array(items) => Value::Array(items.into_iter().map(from_json).collect::<Option<_>>()?),
        Json::Object(entries) => Value::Map(
            entries.into_iter().map(|(key, value)| Some((key, from_json(value)?))).collect::<Option<_>>()?,
        ),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_or_a_fraction_aborts_only_a_request_for_json_on_the_old_executor() {
        for text in [r#"Here it is: {"score": 87}"#, r#"{"score": 87.5}"#] {
            let aborts = |json, dialect| prompt_reply(Ok(text.into()), json, dialect).is_none();
            assert!(aborts(true, Dialect::V02), "{text}");
            assert!(!aborts(false, Dialect::V02) && !aborts(true, Dialect::V03), "{text}");
        }
    }

    #[test]
    fn the_old_executor_closes_json_and_keeps_the_last_of_a_repeated_key() {
        let given = prompt_reply(Ok(r#"{"score": 90, "score": 8"#.into()), true, Dialect::V02);
        assert_eq!(given, Some(reply(Ok(map([("score", 8_i64.into())])))));
    }
}
