//! The text of JSON-RPC requests and replies.

use serde::Serialize;

use crate::rpc::failures::failures;
use crate::rpc::json::Json;
use crate::{Error, Reply, Result};

/// For a rate limit that does not say when it ends.
const DEFAULT_PAUSE: u64 = 2;
const NOT_A_NODE: &str =
    "an HTTP error in place of JSON-RPC. Check the RPC's URL, which on a Studio ends in /api";

#[derive(Clone, PartialEq)]
pub(crate) struct Request {
    pub(crate) method: &'static str,
    /// The inside of the parameter array.
    pub(crate) params: String,
}

impl Request {
    pub(crate) fn new(method: &'static str, params: String) -> Self {
        Self { method, params }
    }

    pub(crate) fn with_json(method: &'static str, parameter: &impl Serialize) -> Self {
        Self::with_all(method, &[parameter])
    }

    /// `parameters` is a tuple or a list.
    pub(crate) fn with_all(method: &'static str, parameters: &impl Serialize) -> Self {
        let list = serde_json::to_string(parameters).expect("a request has only text as keys");
        Self::new(method, list[1..list.len() - 1].into())
    }

    pub(crate) fn bare(method: &'static str) -> Self {
        Self::new(method, String::new())
    }

    /// Whether the node runs the contract to answer it.
    pub(crate) fn runs_contract(&self) -> bool {
        matches!(self.method, "gen_call" | "sim_estimateTransactionFees")
    }
}

/// The text of one `result`, or why there is none.
pub(crate) type Answer = Result<String>;

pub(crate) fn body(requests: &[&Request]) -> String {
    let calls: Vec<String> = (1..)
        .zip(requests)
        .map(|(id, Request { method, params })| {
            format!(r#"{{"jsonrpc":"2.0","id":{id},"method":"{method}","params":[{params}]}}"#)
        })
        .collect();
    match calls.as_slice() {
        [one] => one.clone(),
        all => format!("[{}]", all.join(",")),
    }
}

/// One answer for each request, in their order.
pub(crate) async fn answers(reply: &Reply, requests: &[&Request]) -> Result<Vec<Answer>> {
    let (body, count) = (Json(&reply.body), requests.len());
    if reply.status == 429 {
        let stated = body.get("error").get("data").get("retry_after_seconds").small();
        return Err(rate_limit(stated.or(reply.retry_after)));
    }
    if reply.status >= 500 || reply.status == 408 {
        return Err(Error::Transport(format!("HTTP {}", reply.status)));
    }

    let may_have_failed = requests.iter().any(|it| it.runs_contract()) && reply.body.contains(r#""error""#);
    let failure_in: fn(Json<'_>) -> Option<Error> =
        if may_have_failed { failures().await?.failure_in } else { |_| None };
    let is_batch = reply.body.trim_start().starts_with('[');
    // A reply that was cut short could end in half a number.
    let is_whole = reply.body.trim_end().ends_with('}');
    let entries = if is_batch { body.items() } else { vec![if is_whole { body } else { Json("") }] };
    let mut answers: Vec<Answer> = vec![Err(Error::Transport("its reply left out an answer".into())); count];
    for entry in entries {
        let entry = entry.fields();
        let error = entry.get("error");
        let answer = if !error.is_null() {
            Err(node_error(error, failure_in))
        } else if let Some(result) = entry.find("result") {
            Ok(result.0.to_owned())
        } else if reply.status != 200 {
            return Err(Error::Rpc { code: reply.status.into(), message: NOT_A_NODE.into() });
        } else if reply.body.trim().is_empty() {
            return Err(Error::Transport("its reply was empty".into()));
        } else {
            return Err(Error::decode("JSON-RPC", &reply.body));
        };
        let index = entry.get("id").parse::<usize>().and_then(|id| id.checked_sub(1));
        match (index.and_then(|index| answers.get_mut(index)), answer) {
            (Some(slot), answer) if is_batch || count == 1 => *slot = answer,
            (_, Err(error)) => return Err(error),
            (_, Ok(_)) => return Err(Error::decode("an answer to this request", &reply.body)),
        }
    }
    Ok(answers)
}

fn node_error(error: Json<'_>, failure_in: fn(Json<'_>) -> Option<Error>) -> Error {
    let error = error.fields();
    let code = error.get("code").parse().unwrap_or_default();
    let message = error.get("message").text().unwrap_or_default();
    let data = error.get("data");
    if let Some(failure) = failure_in(data) {
        return failure;
    }
    match code {
        -32005 | -32006 | -32029 | -32030 => rate_limit(data.get("retry_after_seconds").small()),
        -32001 => Error::NotFound(message),
        // A gateway has timed out, or a Studio has no validators at the moment.
        -32002 => Error::Transport(message),
        _ => Error::Rpc { code, message },
    }
}

fn rate_limit(seconds: Option<u64>) -> Error {
    Error::RateLimited { retry_after: seconds.unwrap_or(DEFAULT_PAUSE).max(1) }
}

pub(crate) fn amount(answer: Answer) -> Result<u128> {
    let text = answer?;
    Json(&text).uint().ok_or_else(|| Error::decode("an amount", &text))
}

pub(crate) fn count(answer: Answer) -> Result<u64> {
    let text = answer?;
    Json(&text).small().ok_or_else(|| Error::decode("a number", &text))
}
