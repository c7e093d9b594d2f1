//! Who answers the validators' prompts, and the oracle that serves one transaction.

use std::cell::RefCell;
use std::collections::HashMap;

use futures_util::lock::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::consensus::{Oracle, Seat};
use crate::vm::Prompt;
use crate::web::WebPolicy;
use crate::world::{Peer, Request, Response, World};

const MAX_NOTES: usize = 10;
const MAX_QUOTED_CHARS: usize = 300;

/// A model behind an OpenAI-compatible endpoint. It has no `Debug`, so that its key is not logged.
#[derive(Clone, Serialize, Deserialize)]
pub struct Model {
    url: String,
    model: String,
    #[serde(default)]
    key: Option<String>,
}

impl Model {
    /// `url` is the server's address, its `/v1` base, or the whole `/chat/completions` URL.
    pub fn new(url: &str, model: &str, key: Option<&str>) -> Result<Self, String> {
        let (url, model) = (url.trim().trim_end_matches('/'), model.trim());
        let key = key.map(str::trim).filter(|key| !key.is_empty());
        let (scheme, rest) = url.split_once("://").unwrap_or_default();
        if !matches!(&*scheme.to_ascii_lowercase(), "http" | "https")
            || rest.is_empty()
            || rest.contains(char::is_whitespace)
        {
            return Err(
                "Give the model's address with http:// or https://, such as http://localhost:11434/v1."
                    .into(),
            );
        }
        if rest.contains(['@', '?', '#']) {
            return Err("Give the model's address without a login or a query, and its key separately.".into());
        }
        if model.is_empty() {
            return Err("Give the model's name.".into());
        }
        if key.is_some_and(|key| !key.bytes().all(|byte| byte.is_ascii_graphic())) {
            return Err("The key holds a space or a character that a header cannot carry.".into());
        }
        Ok(Self { url: url.into(), model: model.into(), key: key.map(Into::into) })
    }

    /// The chat completion request for a prompt.
    pub fn request(&self, prompt: &Prompt) -> Request {
        let path = match self.url.matches('/').count() {
            _ if self.url.ends_with("/chat/completions") => "",
            2 => "/v1/chat/completions",
            _ => "/chat/completions",
        };
        let mut body =
            json!({ "model": self.model, "messages": [{ "role": "user", "content": prompt.text }] });
        if prompt.json {
            body["response_format"] = json!({ "type": "json_object" });
        }
        let mut headers = vec![("content-type".into(), "application/json".into())];
        headers.extend(self.key.iter().map(|key| ("authorization".into(), format!("Bearer {key}"))));
        Request {
            method: "POST".into(),
            url: format!("{}{path}", self.url),
            headers,
            body: Some(body.to_string().into()),
        }
    }

    /// The text that the model answered, or why there is none.
    pub fn answer(&self, response: &Response) -> Result<String, String> {
        let reply: Value = serde_json::from_slice(&response.body).unwrap_or_default();
        if let (200..300, Some(text)) = (response.status, reply["choices"][0]["message"]["content"].as_str())
        {
            return Ok(text.into());
        }
        let said = match reply["error"]["message"].as_str().or(reply["error"].as_str()) {
            // Servers quote part of a key that they refuse.
            _ if matches!(response.status, 401 | 403) => "check the key".into(),
            Some(said) => self.key.as_ref().map_or_else(|| said.into(), |key| said.replace(key, "[key]")),
            None => "it is not a chat completion".into(),
        };
        let said: String = said.chars().filter(|it| !it.is_control()).take(MAX_QUOTED_CHARS).collect();
        Err(format!("The model's server answered with status {}: {said}.", response.status))
    }

    /// What may be shown of a judge.
    pub(crate) fn describe(model: Option<&Self>) -> Value {
        match model {
            Some(it) => {
                json!({ "kind": "model", "url": it.url, "model": it.model, "hasKey": it.key.is_some() })
            }
            None => json!({ "kind": "checker" }),
        }
    }
}

/// The user's own decision, given in place of every validator's.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Ruling {
    Payout { percent: u8, reason: String },
    Revision { request: String },
}

pub(crate) enum Judge {
    Checker,
    Model(Model),
    Hand(Ruling),
}

/// What happened outside the contract while a transaction ran, for the user to read.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Notes {
    /// Who answered the prompts, if there were any.
    pub(crate) judge: Option<String>,
    pub(crate) notes: Vec<Note>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Note {
    kind: String,
    message: String,
}

pub(crate) struct Session<'a> {
    world: &'a dyn World,
    policy: &'a WebPolicy,
    judge: Judge,
    /// The validators share one fetch of each URL, since GitHub allows only 60 an hour.
    fetched: Mutex<HashMap<Request, Result<Response, String>>>,
    notes: RefCell<Notes>,
}

impl<'a> Session<'a> {
    pub(crate) fn new(world: &'a dyn World, policy: &'a WebPolicy, judge: Judge) -> Self {
        Self { world, policy, judge, fetched: Mutex::default(), notes: RefCell::default() }
    }

    fn note(&self, kind: &str, message: String) {
        let (notes, note) = (&mut self.notes.borrow_mut().notes, Note { kind: kind.into(), message });
        if notes.len() < MAX_NOTES && !notes.contains(&note) {
            notes.push(note);
        }
    }
}

impl Oracle for Session<'_> {
    async fn fetch(&self, request: Request, _: Seat) -> Result<Response, String> {
        let mut fetched = self.fetched.lock().await;
        if let Some(known) = fetched.get(&request) {
            return known.clone();
        }
        let result = self.policy.fetch(self.world, request.clone()).await;
        match &result {
            Err(reason) => self.note("web", format!("{} could not be read. {reason}", request.url)),
            Ok(Response { status: status @ (403 | 429 | 500..), .. }) => {
                self.note("web", format!("{} answered with status {status}. Try again later.", request.url));
            }
            Ok(_) => {}
        }
        fetched.insert(request, result.clone());
        result
    }

    async fn ask(&self, prompt: Prompt, _: Seat) -> Result<String, String> {
        let (judge, failure, answer) = match &self.judge {
            Judge::Checker => {
                ("checker", "cannot_check", checker::answer(&prompt.text).map_err(|why| why.to_string()))
            }
            Judge::Hand(ruling) => {
                let ruling = match ruling.clone() {
                    Ruling::Payout { percent, reason } => checker::Ruling::Payout { percent, reason },
                    Ruling::Revision { request } => checker::Ruling::Revision { request },
                };
                (
                    "hand",
                    "cannot_check",
                    checker::rule_by_hand(&prompt.text, &ruling).map_err(|why| why.to_string()),
                )
            }
            Judge::Model(model) => {
                let response = self.world.http(&model.request(&prompt), Peer::Model).await;
                let response = response.map_err(|reason| format!("The model could not be reached. {reason}"));
                ("model", "model", response.and_then(|response| model.answer(&response)))
            }
        };
        self.notes.borrow_mut().judge = Some(judge.into());
        answer.inspect_err(|reason| self.note(failure, reason.clone()))
    }

    fn notes(&self) -> Notes {
        self.notes.borrow().clone()
    }
}
