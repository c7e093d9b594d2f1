//! GitHub's API, as a workflow's job reaches it.

use std::time::Duration;

use client::Pending;
use reqwest::header::{ACCEPT, CONTENT_TYPE};
use reqwest::{Method, Response};
use serde_json::Value;
use workflow::bounty::Host;

use crate::render::{progress, text};

const PUBLIC_API: &str = "https://api.github.com";

pub(super) struct Job {
    http: reqwest::Client,
    api: String,
    token: String,
}

impl Job {
    pub(super) fn new(api: &str, token: &str) -> reqwest::Result<Self> {
        let http = reqwest::Client::builder()
            .user_agent(concat!("proofworks/", env!("CARGO_PKG_VERSION")))
            .timeout(Duration::from_secs(30))
            .build()?;
        Ok(Self { http, api: api.trim_end_matches('/').into(), token: token.trim().into() })
    }

    async fn send(&self, method: &str, path: &str, body: Option<Value>) -> reqwest::Result<Response> {
        let method = Method::from_bytes(method.as_bytes()).unwrap_or_default();
        let request = self.http.request(method, format!("{}{path}", self.api));
        let request = request.header(ACCEPT, "application/vnd.github+json").bearer_auth(&self.token);
        body.iter().fold(request, |request, body| request.json(body)).send().await
    }
}

impl Host for Job {
    fn call<'a>(
        &'a self,
        method: &'static str,
        path: &'a str,
        body: Option<Value>,
    ) -> Pending<'a, Result<(u16, String), String>> {
        Box::pin(async move {
            let answer = async {
                let response = self.send(method, path, body).await?;
                reqwest::Result::Ok((response.status().as_u16(), response.text().await?))
            };
            answer.await.map_err(|error| format!("{:#}", anyhow::Error::from(error)))
        })
    }

    /// With the token, since runners share their addresses and so GitHub's small allowance for requests without one.
    fn fetch(&self, url: String) -> Pending<'_, Option<normalize::Reply>> {
        Box::pin(async move {
            let path = url.strip_prefix(PUBLIC_API).filter(|path| path.starts_with('/'))?;
            let response = self.send("GET", path, None).await.ok()?;
            let content_type =
                response.headers().get(CONTENT_TYPE).and_then(|it| it.to_str().ok()).map(String::from);
            let status = response.status().as_u16();
            Some(normalize::Reply { status, content_type, body: response.bytes().await.ok()?.into() })
        })
    }

    fn log(&self, line: &str) {
        progress::note(&text::line(line));
    }
}
