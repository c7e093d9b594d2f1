//! Reading the forges for previews. No verdict depends on what is read here.

use leptos::prelude::*;
use normalize::json::Json;
use normalize::{Forge, Reply, is_codeberg_diff};

use super::sandbox::address_key;
use super::{Session, transport};
use crate::browser::storage::Store;
use crate::browser::{find, json_string, url_encoded};

impl Session {
    /// Whether a URL is in a forge's API, or is a diff on Codeberg. No other is ever requested.
    pub(crate) fn reads(url: &str) -> bool {
        Forge::serving(url).is_some_and(|(forge, path)| path.starts_with(forge.api_path()))
            || is_codeberg_diff(url)
    }

    /// GETs such a URL, in the shape that `normalize::replay` wants. `None` means no reply.
    ///
    /// The sample cases' evidence comes from the sandbox. Otherwise it asks the address in settings if there is
    /// one, else this site's proxy for what that serves, else the forge.
    pub(crate) async fn read_forge(self, url: String) -> Option<Reply> {
        let (forge, path) = Forge::serving(&url).filter(|_| Self::reads(&url))?;
        if let Some(sample) = self.sample_evidence(&url).await {
            return Some(sample);
        }
        if let Some(address) = Store::Browser.get(address_key(forge)) {
            return get(&format!("{}{path}", forge.stand_in(&address))).await;
        }
        let is_post = normalize::parse_reference(&url).is_ok_and(|reference| reference.api_url() == url);
        let proxy = find("meta[name=github-proxy]").and_then(|meta| meta.get_attribute("content"));
        match proxy.map(|proxy| format!("{proxy}?url={}", url_encoded(&url))) {
            Some(proxied) if is_post => get(&proxied).await,
            Some(proxied) if is_codeberg_diff(&url) => {
                let reply = get(&proxied).await?;
                let diff = Json::lazy(str::from_utf8(&reply.body).ok()?).text_at("diff");
                Some(Reply { body: diff.into_bytes(), ..reply })
            }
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
