//! Asking a language model over HTTP.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::vm::effects::Prompt;
use crate::world::{Request, Response};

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
