//! Posting to a webhook. Its URL is its password, so no message here repeats it, or anything that it answers.

use std::time::Duration;

use alloy_primitives::{B256, keccak256};
use anyhow::{Result, anyhow};
use reqwest::header::RETRY_AFTER;
use reqwest::redirect::Policy;
use reqwest::{Client, Response, Url};
use serde_json::Value;
use workflow::webhook::Service;

use crate::input::site;

const TIMEOUT: Duration = Duration::from_secs(20);

pub(super) struct Endpoint {
    pub(super) service: Service,
    url: Url,
    client: Client,
}

pub(super) enum Failure {
    /// Trying again cannot help.
    Refused(u16),
    /// With the seconds that it asked to be left alone.
    Passing { cause: String, wait: Option<u64> },
}

impl Endpoint {
    pub(super) fn new(url: &str, service: Option<Service>) -> Result<Self> {
        let pasted = normalize::text::trim(url).trim_matches(['"', '\'', '<', '>']);
        let mut url =
            site::read(pasted).map_err(|advice| anyhow!("The webhook cannot be read: {advice}."))?;
        let service = service.unwrap_or(Service::at(url.host_str().unwrap_or_default()));
        if service == Service::Discord {
            // These are the same webhook in other services' formats.
            let path = url.path().trim_end_matches("/slack").trim_end_matches("/github").to_owned();
            url.set_path(&path);
            // Otherwise it reports success for a message that it does not save.
            let others: Vec<_> = url.query_pairs().into_owned().filter(|(name, _)| name != "wait").collect();
            url.query_pairs_mut().clear().extend_pairs(others).append_pair("wait", "true");
        }
        // A redirected post would arrive as a GET, and count as delivered.
        let client =
            Client::builder().user_agent(normalize::USER_AGENT).redirect(Policy::none()).timeout(TIMEOUT);
        Ok(Self { service, url, client: client.build()? })
    }

    /// Tells one endpoint from another, and gives nothing away.
    pub(super) fn digest(&self) -> B256 {
        keccak256(self.url.as_str())
    }

    pub(super) async fn post(&self, body: &Value) -> Result<(), Failure> {
        let response = self.client.post(self.url.clone()).json(body).send().await.map_err(|error| {
            let cause = if error.is_timeout() { "did not answer in time" } else { "cannot be reached" };
            Failure::Passing { cause: cause.into(), wait: None }
        })?;
        match response.status().as_u16() {
            200..300 => Ok(()),
            status if self.service.has_refused(status) => Err(Failure::Refused(status)),
            status => {
                Err(Failure::Passing { cause: format!("answered {status}"), wait: wait(response).await })
            }
        }
    }
}

/// Slack gives it in a header. Discord does too, or in the body, with a fraction.
async fn wait(mut response: Response) -> Option<u64> {
    let header =
        response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok()?.trim().parse().ok());
    let seconds: f64 = match header {
        Some(seconds) => seconds,
        None => {
            serde_json::from_slice::<Value>(&response.chunk().await.ok()??).ok()?["retry_after"].as_f64()?
        }
    };
    Some(seconds.ceil() as u64)
}
