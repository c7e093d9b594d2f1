//! GitHub's API, as a workflow's job reaches it.

use client::Pending;
use reqwest::Method;
use serde_json::Value;
use workflow::bounty::Host;

use crate::context::token::{WithToken, api_path};
use crate::render::{progress, text};

pub(super) struct Job(pub(super) WithToken);

impl Host for Job {
    fn call<'a>(
        &'a self,
        method: &'static str,
        path: &'a str,
        body: Option<Value>,
    ) -> Pending<'a, Result<(u16, String), String>> {
        Box::pin(async move {
            let answer = async {
                let request = self.0.request(Method::from_bytes(method.as_bytes()).unwrap_or_default(), path);
                let response = body.iter().fold(request, |request, body| request.json(body)).send().await?;
                reqwest::Result::Ok((response.status().as_u16(), response.text().await?))
            };
            answer.await.map_err(|error| format!("{:#}", anyhow::Error::from(error)))
        })
    }

    /// With the token, since runners share their addresses and so GitHub's small allowance for requests without one.
    fn fetch(&self, url: String) -> Pending<'_, Option<normalize::Reply>> {
        Box::pin(async move { self.0.get(api_path(&url)?).await })
    }

    fn log(&self, line: &str) {
        progress::note(&text::line(line));
    }
}
