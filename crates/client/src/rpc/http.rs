use std::time::{Duration, SystemTime, UNIX_EPOCH};

use reqwest::header::{CONTENT_TYPE, RETRY_AFTER};

use crate::{Pending, Reply, Transport};

/// A dry run of a judging waits for a language model.
const TIMEOUT: Duration = Duration::from_secs(300);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// HTTP through reqwest, on a Tokio runtime.
#[derive(Clone, Debug, Default)]
pub struct Http(reqwest::Client);

impl Http {
    pub fn new() -> reqwest::Result<Self> {
        reqwest::Client::builder()
            .user_agent(concat!("proofworks/", env!("CARGO_PKG_VERSION")))
            .connect_timeout(CONNECT_TIMEOUT)
            .timeout(TIMEOUT)
            .build()
            .map(Self)
    }

    async fn exchange(&self, url: &str, body: String) -> reqwest::Result<Reply> {
        let request = self.0.post(url).header(CONTENT_TYPE, "application/json");
        let response = request.body(body).send().await?;
        let retry_after = response.headers().get(RETRY_AFTER);
        Ok(Reply {
            status: response.status().as_u16(),
            retry_after: retry_after.and_then(|value| value.to_str().ok()?.parse().ok()),
            body: response.text().await?,
        })
    }
}

impl Transport for Http {
    fn post<'a>(&'a self, url: &'a str, body: String) -> Pending<'a, Result<Reply, String>> {
        Box::pin(async move { self.exchange(url, body).await.map_err(root_cause) })
    }

    fn sleep(&self, millis: u64) -> Pending<'_, ()> {
        Box::pin(tokio::time::sleep(Duration::from_millis(millis)))
    }

    fn now(&self) -> u64 {
        SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs()
    }
}

/// The outer layers only repeat the URL, which may hold an API key.
fn root_cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let mut cause: &dyn std::error::Error = &error;
    while let Some(source) = cause.source() {
        cause = source;
    }
    cause.to_string()
}
