//! Reading GitHub for previews. No verdict depends on what is read here.

use leptos::prelude::*;
use normalize::json::Json;
use normalize::{GITHUB_API, Reply};

use super::sandbox::GITHUB_ADDRESS;
use super::{Session, transport};
use crate::browser::storage::Store;
use crate::browser::{find, json_string, url_encoded};

impl Session {
    /// GETs a URL of GitHub's API, in the shape that `normalize::replay` wants. `None` means no reply.
    ///
    /// The sample cases' evidence comes from the sandbox. Otherwise it asks the address in settings if there is
    /// one, else this site's proxy for what that serves, else GitHub. Other hosts are never contacted.
    pub(crate) async fn github(self, url: String) -> Option<Reply> {
        let path = url.strip_prefix(GITHUB_API).filter(|path| path.starts_with('/'))?;
        if let Some(sample) = self.sample_evidence(&url).await {
            return Some(sample);
        }
        if let Some(address) = Store::Browser.get(GITHUB_ADDRESS) {
            return get(&(address + path)).await;
        }
        let is_post = normalize::parse_reference(&url).is_ok_and(|reference| reference.api_url() == url);
        match find("meta[name=github-proxy]").and_then(|meta| meta.get_attribute("content")) {
            Some(proxy) if is_post => get(&format!("{proxy}?url={}", url_encoded(&url))).await,
            _ => get(&url).await,
        }
    }

    /// Whether the contract has been read, and it is known if the node is a sandbox with samples of its own.
    pub(crate) fn has_met_node(self) -> bool {
        let is_known = |node: client::Node| !node.is_sandbox || self.is_sandbox();
        self.docket.read().overview().is_some() && self.node.get().is_some_and(is_known)
    }

    async fn sample_evidence(self, url: &str) -> Option<Reply> {
        untrack(|| self.is_sandbox()).then_some(())?;
        let answer = self.client().call_method("sandbox_sampleEvidence", &json_string(url)).await.ok()?;
        let answer = Json::parse(&answer)?;
        let body = answer.get("body");
        Some(json_reply(
            answer.get("status").raw().parse().ok()?,
            body.text().unwrap_or_else(|| body.raw().into()),
        ))
    }
}

async fn get(url: &str) -> Option<Reply> {
    transport::fetch_text(url, None).await.ok().map(|reply| json_reply(reply.status, reply.body))
}

fn json_reply(status: u16, body: String) -> Reply {
    Reply { status, content_type: Some("application/json".into()), body: body.into_bytes() }
}
