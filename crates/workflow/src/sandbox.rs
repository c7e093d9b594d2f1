//! What only a sandbox can be asked or told: who judges, and what the validators are to say.

use alloy_primitives::{Address, B256};
use client::{Client, Error};
use escrow::Time;
use normalize::json::Json;
use serde::Deserialize;
use serde_json::json;

/// A sandbox's account of itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Info {
    pub contract: Address,
    /// Changes with each reset.
    pub epoch: u64,
    pub time: Time,
    /// `None` where the offline checker judges.
    pub model: Option<Model>,
    /// False when its stored contract comes from another build.
    pub is_current: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Model {
    pub url: String,
    pub name: String,
    pub has_key: bool,
}

/// What the validators are to say, in place of the judge.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ruling {
    Payout { percent: u8, reason: String },
    Revision { request: String },
}

/// What a sandbox recorded of one transaction's judging.
#[derive(Clone, Debug, Default, Deserialize)]
pub(crate) struct Notes {
    /// `checker`, `model` or `hand`.
    pub(crate) judge: Option<String>,
    pub(crate) notes: Vec<Note>,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Note {
    pub(crate) message: String,
}

impl Info {
    /// Reads the answer to `sandbox_info` or `sandbox_start`. The app does so in its first load, so serde is not used.
    pub fn read(answer: &str) -> client::Result<Self> {
        let read = || {
            let info = Json::parse(answer)?;
            let judge = info.get("judge");
            let model = judge.get("url").text().zip(judge.get("model").text());
            Some(Self {
                contract: info.get("contract").text()?.parse().ok()?,
                epoch: info.get("epoch").raw().parse().ok()?,
                time: info.get("time").raw().parse().ok()?,
                model: model.map(|(url, name)| Model { url, name, has_key: judge.get("hasKey").is_true() }),
                is_current: info.get("current").raw() != "false",
            })
        };
        read().ok_or(Error::Unsupported("The sandbox's account of itself cannot be read."))
    }
}

/// `None` on any other node.
pub async fn info(client: &Client) -> client::Result<Option<Info>> {
    if !client.node().await?.is_sandbox {
        return Ok(None);
    }
    Info::read(&client.call_method("sandbox_info", "").await?).map(Some)
}

/// Why the sandbox's model cannot be asked, if so.
pub async fn model_problem(client: &Client) -> client::Result<Option<String>> {
    Ok(Json::parse(&client.call_method("sandbox_checkJudge", "").await?).and_then(Json::text))
}

/// Sets the ruling for the next transaction that the sandbox is sent, or takes it back.
pub async fn rule(client: &Client, ruling: Option<&Ruling>) -> client::Result<()> {
    let parameter = ruling.map(|ruling| match ruling {
        Ruling::Payout { percent, reason } => json!({ "payout": percent, "reason": reason }),
        Ruling::Revision { request } => json!({ "revision": request, "reason": request }),
    });
    client.call_method("sandbox_ruleByHand", &json!(parameter).to_string()).await.map(drop)
}

/// Empty on any other node, and when they cannot be had, since they only explain.
pub(crate) async fn notes(client: &Client, id: B256) -> Notes {
    if !client.node().await.is_ok_and(|node| node.is_sandbox) {
        return Notes::default();
    }
    let answer = client.call_method("sandbox_notes", &json!(id).to_string()).await.unwrap_or_default();
    serde_json::from_str(&answer).unwrap_or_default()
}
