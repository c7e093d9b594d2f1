//! GenLayer's JSON-RPC.

mod call;
mod control;
mod eth;
mod fees;
mod params;
mod payload;
mod send;
mod solidity;
mod studio;
mod testnet;
mod upgrade;

use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;

use self::params::Params;
use crate::answer::{Answer, Error};
use crate::gate::{Fault, is_control};
use crate::kind::NodeKind;
use crate::node::Node;

const MAX_BATCH: usize = 100;
const MAX_TESTNET_REQUEST: usize = 31 * 1024;
const BAD_GATEWAY: &str = "<html><body><h1>502 Bad Gateway</h1></body></html>";

/// What a node does with one HTTP request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    Sent {
        status: u16,
        retry_after: Option<u64>,
        body: String,
    },
    /// The request was carried out, and the connection must break.
    Dropped,
}

impl Reply {
    fn with_status(status: u16, body: String) -> Self {
        Self::Sent { status, retry_after: None, body }
    }

    /// The body, which is empty if there is none.
    pub fn into_body(self) -> String {
        match self {
            Self::Sent { body, .. } => body,
            Self::Dropped => String::new(),
        }
    }
}

#[derive(Deserialize)]
struct Call<'a> {
    #[serde(borrow)]
    id: Option<&'a RawValue>,
    method: String,
    #[serde(borrow)]
    params: Option<&'a RawValue>,
}

fn reply_text(id: Option<&RawValue>, answer: Answer) -> String {
    let id = id.map_or("null", RawValue::get);
    match answer {
        Ok(result) => format!(r#"{{"jsonrpc":"2.0","id":{id},"result":{result}}}"#),
        Err(error) => format!(r#"{{"jsonrpc":"2.0","id":{id},"error":{}}}"#, json!(error)),
    }
}

impl Node {
    /// Answers a JSON-RPC request or batch.
    pub async fn handle(&self, request: &str) -> String {
        self.respond(request).await.into_body()
    }

    /// [`handle`](Self::handle), with what HTTP adds to it.
    pub async fn respond(&self, request: &str) -> Reply {
        let bad_request =
            |code, message: &str| Reply::with_status(400, reply_text(None, Err(Error::new(code, message))));
        let is_batch = request.trim_start().starts_with('[');
        let parsed = if is_batch {
            serde_json::from_str(request)
        } else {
            serde_json::from_str(request).map(|one| vec![one])
        };
        let Ok(items): Result<Vec<&RawValue>, _> = parsed else {
            return bad_request(-32700, "The request is not JSON.");
        };
        if !(1..=MAX_BATCH).contains(&items.len()) {
            return bad_request(-32600, "A batch holds 1 to 100 calls.");
        }
        let calls: Vec<Option<Call>> =
            items.iter().map(|item| serde_json::from_str(item.get()).ok()).collect();
        let methods: Vec<&str> = calls.iter().flatten().map(|call| call.method.as_str()).collect();
        if self.config.kind == NodeKind::Testnet
            && request.len() > MAX_TESTNET_REQUEST
            && !is_control(&methods)
        {
            return Reply::with_status(413, reply_text(None, Err(Error::new(-32600, "request too large"))));
        }
        let fault = self.gate.borrow_mut().admit_request(&methods, self.world.now_ms());
        let replies = match fault {
            Some(Fault::BadGateway) => return Reply::with_status(502, BAD_GATEWAY.into()),
            Some(Fault::Limited { error, seconds }) => {
                return Reply::Sent {
                    status: 429,
                    retry_after: Some(seconds),
                    body: reply_text(None, Err(error)),
                };
            }
            Some(Fault::Drop) => {
                self.answer_all(&calls).await;
                return Reply::Dropped;
            }
            Some(Fault::Timeout) => {
                self.answer_all(&calls).await;
                let timed_out = |id| reply_text(Some(id), Err(Error::new(-32002, "request timed out")));
                calls.iter().flatten().filter_map(|call| call.id.map(timed_out)).collect()
            }
            None => self.answer_all(&calls).await,
        };
        let body = match replies.join(",") {
            body if body.is_empty() => return Reply::with_status(204, body),
            body if is_batch => format!("[{body}]"),
            body => body,
        };
        if !is_control(&methods) {
            self.gate.borrow_mut().traffic.reply_bytes += body.len() as u64;
        }
        Reply::with_status(200, body)
    }

    async fn answer_all(&self, calls: &[Option<Call<'_>>]) -> Vec<String> {
        // Nothing can see the chain between requests, so finalizing needs no timer.
        let due = self.world.now_ms().saturating_sub(self.finality_ms());
        let current = self.update(|chain| chain.finalize(due, self.time(chain))).await;
        let mut replies = Vec::new();
        for call in calls {
            let Some(call) = call else {
                replies.push(reply_text(None, Err(Error::new(-32600, "A call is an object with a method."))));
                continue;
            };
            let answer = match &current {
                Ok(()) => self.answer(call).await,
                Err(reason) => Err(reason.clone().into()),
            };
            replies.extend(call.id.map(|id| reply_text(Some(id), answer)));
        }
        replies
    }

    async fn answer(&self, call: &Call<'_>) -> Answer {
        let (method, params) = (call.method.as_str(), &Params::new(call.params)?);
        self.gate.borrow_mut().admit_call(method, self.world.now_ms())?;
        match method {
            "gen_call" => self.gen_call(params).await,
            "eth_sendRawTransaction" => self.send_raw(params).await,
            _ if method.starts_with("sandbox_") => self.control(method, params).await,
            _ => match self.eth(method, params) {
                Some(answer) => answer,
                None if self.config.kind == NodeKind::Testnet => self.testnet(method, params),
                None => self.studio(method, params).await,
            },
        }
    }
}
