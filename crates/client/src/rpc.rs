//! JSON-RPC batches, and the one retry policy.

use crate::json::Json;
use crate::{Client, Error, Reply, Result, execution};

/// The pause after each failure in a row that names no pause of its own, in milliseconds.
const BACK_OFF: [u64; 4] = [250, 1000, 2000, 4000];
/// For a rate limit that does not say when it ends.
const DEFAULT_PAUSE: u64 = 2;
const NOT_A_NODE: &str =
    "an HTTP error in place of JSON-RPC. Check the RPC's URL, which on a Studio ends in /api";

pub(crate) struct Request {
    pub(crate) method: &'static str,
    /// The inside of the parameter array.
    pub(crate) params: String,
}

impl Request {
    pub(crate) fn new(method: &'static str, params: String) -> Self {
        Self { method, params }
    }

    pub(crate) fn bare(method: &'static str) -> Self {
        Self::new(method, String::new())
    }
}

/// The text of one `result`, or why there is none.
pub(crate) type Answer = Result<String>;

impl Client {
    pub(crate) async fn request(&self, request: Request) -> Answer {
        let [answer] = self.requests([request]).await?;
        answer
    }

    pub(crate) async fn requests<const N: usize>(&self, requests: [Request; N]) -> Result<[Answer; N]> {
        let answers = self.batch(&requests).await?;
        answers.try_into().map_err(|_| Error::decode("a full batch", ""))
    }

    /// One answer for each request, in order. Requests that met a rate limit or a transport
    /// failure are repeated; if any still has no answer the whole batch fails, so that a
    /// caller cannot take part of a list for all of it.
    pub(crate) async fn batch(&self, requests: &[Request]) -> Result<Vec<Answer>> {
        let mut answers: Vec<Option<Answer>> = requests.iter().map(|_| None).collect();
        let (mut failures, mut waited) = (0, 0);
        loop {
            let mut open = (0..requests.len()).filter(|&index| answers[index].is_none()).peekable();
            let Some(&first) = open.peek() else {
                return Ok(answers.into_iter().flatten().collect());
            };
            let url = self.url_for(&requests[first]);
            let round: Vec<usize> = open
                .filter(|&index| self.url_for(&requests[index]) == url)
                .take(self.0.batch_size.get())
                .collect();
            let asked: Vec<&Request> = round.iter().map(|&index| &requests[index]).collect();

            let mut setback = None;
            match self.exchange(url, &asked).await {
                Ok(replies) => {
                    for (index, answer) in round.into_iter().zip(replies) {
                        match answer {
                            Err(error) if error.is_transient() => setback = Some(error),
                            answer => {
                                answers[index] = Some(answer);
                                (failures, waited) = (0, 0);
                            }
                        }
                    }
                }
                Err(error) if error.is_transient() => setback = Some(error),
                // Testnet nodes cap batches at a size that they do not publish.
                Err(Error::Rpc { .. }) if asked.len() > 1 => self.0.batch_size.set(asked.len() / 2),
                Err(error) => return Err(error),
            }

            let Some(error) = setback else { continue };
            let millis = match error {
                Error::RateLimited { retry_after } => {
                    waited = retry_after.saturating_add(waited);
                    (waited <= self.0.patience.get()).then(|| retry_after.saturating_mul(1000))
                }
                _ => {
                    failures += 1;
                    BACK_OFF.get(failures - 1).copied()
                }
            };
            self.pause(&error, millis.ok_or_else(|| error.clone())?).await;
        }
    }

    /// Sends one request a single time, for a caller that must know what may have arrived.
    pub(crate) async fn request_once(&self, request: &Request) -> Answer {
        self.exchange(self.url_for(request), &[request]).await?.remove(0)
    }

    pub(crate) async fn pause(&self, cause: &Error, millis: u64) {
        let listener = self.0.on_wait.borrow().clone();
        if let Some(listener) = listener {
            listener(cause, millis);
        }
        self.0.transport.sleep(millis).await;
    }

    fn url_for(&self, request: &Request) -> &str {
        let network = self.network();
        if request.method.starts_with("eth_") { network.chain_rpc() } else { &network.rpc }
    }

    async fn exchange(&self, url: &str, requests: &[&Request]) -> Result<Vec<Answer>> {
        // Asking again inside the window would only lengthen it.
        let left = self.0.blocked_until.get().saturating_sub(self.now());
        if left > 1 {
            return Err(Error::RateLimited { retry_after: left });
        }
        let reply = self.0.transport.post(url, body(requests)).await.map_err(Error::Transport)?;
        let answers = answers(&reply, requests.len());
        if let Err(Error::RateLimited { retry_after }) = answers {
            self.0.blocked_until.set(self.now().saturating_add(retry_after.min(86_400)));
        }
        answers
    }
}

fn body(requests: &[&Request]) -> String {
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

fn answers(reply: &Reply, count: usize) -> Result<Vec<Answer>> {
    let body = Json(&reply.body);
    if reply.status == 429 {
        let stated = body.get("error").get("data").get("retry_after_seconds").small();
        return Err(rate_limit(stated.or(reply.retry_after)));
    }
    if reply.status >= 500 || reply.status == 408 {
        return Err(Error::Transport(format!("HTTP {}", reply.status)));
    }

    let is_batch = reply.body.trim_start().starts_with('[');
    let entries = if is_batch { body.items() } else { vec![body] };
    let mut answers: Vec<Answer> = vec![Err(Error::Transport("its reply left out an answer".into())); count];
    for entry in entries {
        let entry = entry.fields();
        let error = entry.get("error");
        let answer = if !error.is_null() {
            Err(node_error(error))
        } else if entry.has("result") {
            Ok(entry.get("result").0.to_owned())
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

fn node_error(error: Json<'_>) -> Error {
    let error = error.fields();
    let code = error.get("code").parse().unwrap_or_default();
    let message = error.get("message").text().unwrap_or_default();
    let data = error.get("data");
    if let Some(failure) = execution::failure_in(data) {
        return failure;
    }
    match code {
        -32005 | -32006 | -32029 | -32030 => rate_limit(data.get("retry_after_seconds").small()),
        -32001 => Error::NotFound(message),
        _ => Error::Rpc { code, message },
    }
}

fn rate_limit(seconds: Option<u64>) -> Error {
    Error::RateLimited { retry_after: seconds.unwrap_or(DEFAULT_PAUSE).max(1) }
}
