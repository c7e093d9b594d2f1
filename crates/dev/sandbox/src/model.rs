//! Asking a language model over HTTP.

use futures_util::future::{Either, select};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::vm::prompt::Prompt;
use crate::world::{Peer, Request, Response, World};

const MAX_QUOTED_CHARS: usize = 300;
const CHECK_MS: u32 = 10_000;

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

    /// The text that the model answered, or why there is none. A setting that the server refuses is left out.
    pub(crate) async fn ask(&self, world: &dyn World, prompt: &Prompt) -> Result<String, String> {
        let mut body = self.body(prompt);
        loop {
            let response = world.http(&self.request(&body), Peer::Model).await;
            let response = response.map_err(|reason| format!("The model could not be reached. {reason}"))?;
            if !drop_refused_setting(&mut body, &response) {
                return self.answer(prompt, &response);
            }
        }
    }

    /// Whether its server answers and takes the key. It asks for the list of models, which costs nothing.
    pub(crate) async fn check(&self, world: &dyn World) -> Result<(), String> {
        let mut request = Request { method: "GET".into(), body: None, ..self.request(&Map::new()) };
        request.url = format!("{}models", request.url.trim_end_matches("chat/completions"));
        let status = match select(world.http(&request, Peer::Model), world.sleep(CHECK_MS)).await {
            Either::Left((response, _)) => response.map(|response| response.status),
            Either::Right(_) => Err("It did not answer in time.".into()),
        };
        match status.map_err(|reason| format!("The model could not be reached. {reason}"))? {
            401 | 403 => Err("The model's server refused the request: check the key.".into()),
            status @ 500.. => Err(format!("The model's server answered with status {status}.")),
            // Not every server has the list.
            _ => Ok(()),
        }
    }

    /// The chat completion that a validator asks for.
    fn body(&self, prompt: &Prompt) -> Map<String, Value> {
        let system = prompt.system_message().map(|text| json!({ "role": "system", "content": text }));
        let messages = system.into_iter().chain([json!({ "role": "user", "content": prompt.text })]);
        let settings = [
            ("model", json!(self.model)),
            ("messages", messages.collect()),
            ("temperature", json!(Prompt::TEMPERATURE)),
            ("max_tokens", json!(prompt.max_tokens)),
        ];
        let format = prompt.json.then(|| ("response_format", json!({ "type": "json_object" })));
        settings.into_iter().chain(format).map(|(key, value)| (key.into(), value)).collect()
    }

    fn request(&self, body: &Map<String, Value>) -> Request {
        let path = match self.url.matches('/').count() {
            _ if self.url.ends_with("/chat/completions") => "",
            2 => "/v1/chat/completions",
            _ => "/chat/completions",
        };
        let mut headers = vec![("content-type".into(), "application/json".into())];
        headers.extend(self.key.iter().map(|key| ("authorization".into(), format!("Bearer {key}"))));
        Request {
            method: "POST".into(),
            url: format!("{}{path}", self.url),
            headers,
            body: Some(json!(body).to_string().into()),
        }
    }

    fn answer(&self, prompt: &Prompt, response: &Response) -> Result<String, String> {
        let reply: Value = serde_json::from_slice(&response.body).unwrap_or_default();
        if let (200..300, Some(text)) = (response.status, text_of(&reply["choices"][0]["message"]["content"]))
        {
            return check_read_whole(prompt, &reply["usage"]).map(|()| text);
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

/// Whether the server refused a setting by name, which is then changed. LM Studio has no `json_object`, and
/// OpenAI's reasoning models have one temperature and another name for the limit.
fn drop_refused_setting(body: &mut Map<String, Value>, response: &Response) -> bool {
    let said = String::from_utf8_lossy(&response.body);
    let is_named =
        |key: &&str| matches!(response.status, 400 | 422) && said.contains(key) && body.contains_key(*key);
    let Some(key) = ["response_format", "temperature", "max_tokens"].into_iter().find(is_named) else {
        return false;
    };
    if let Some(limit) =
        body.remove(key).filter(|_| key == "max_tokens" && said.contains("max_completion_tokens"))
    {
        body.insert("max_completion_tokens".into(), limit);
    }
    true
}

/// Mistral gives a list of parts, of which some are its thinking.
fn text_of(content: &Value) -> Option<String> {
    let Some(parts) = content.as_array() else { return content.as_str().map(String::from) };
    Some(
        parts.iter().filter(|part| part["type"] == "text").filter_map(|part| part["text"].as_str()).collect(),
    )
}

/// Ollama cuts a prompt to its context without saying so. The sign is a count of tokens that is too low for the text.
fn check_read_whole(prompt: &Prompt, usage: &Value) -> Result<(), String> {
    const SMALLEST_CONTEXT: u64 = 2_000;
    const MOST_LETTERS_IN_A_TOKEN: u64 = 5;
    let letters = prompt.text.chars().filter(|c| c.is_alphanumeric()).count() as u64;
    match usage["prompt_tokens"].as_u64() {
        Some(read) if (SMALLEST_CONTEXT..letters / MOST_LETTERS_IN_A_TOKEN).contains(&read) => Err(format!(
            "The model's server read only {read} tokens of the prompt. Give it a longer context; for Ollama, \
             set OLLAMA_CONTEXT_LENGTH=65536."
        )),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vm::dialect::Dialect;

    #[test]
    fn a_question_for_json_has_a_system_message_and_loses_a_format_that_the_server_lacks() {
        let model = Model::new("http://localhost:1234", "tiny", None).unwrap();
        let mut body = model.body(&Prompt::new("Is it?", true, Dialect::V03));
        assert_eq!(
            body["messages"][0],
            json!({ "role": "system", "content": "respond with a valid json object" })
        );
        let refusal =
            Response::new(400, r#"{"error":"'response_format.type' must be 'json_schema' or 'text'"}"#);
        assert!(drop_refused_setting(&mut body, &refusal) && !body.contains_key("response_format"));
        assert!(!drop_refused_setting(&mut body, &refusal));
    }

    #[test]
    fn a_prompt_that_the_server_cut_to_its_context_gives_no_answer() {
        let prompt = Prompt::new(&"seven letters ".repeat(5_000), false, Dialect::V03);
        let read = |tokens: u64| check_read_whole(&prompt, &json!({ "prompt_tokens": tokens }));
        assert!(read(4_096).unwrap_err().contains("OLLAMA_CONTEXT_LENGTH"));
        assert_eq!((read(15_000), read(0)), (Ok(()), Ok(())));
    }
}
