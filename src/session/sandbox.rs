//! What only a sandbox can do, in this browser or as `proofworks node`: its judge, clock and reset.

use alloy_primitives::{Address, B256};
use leptos::prelude::*;
use normalize::json::Json;

use super::Session;
use crate::browser::json_string;
use crate::browser::storage::Store;

/// Where the sandbox in this browser, and previews, look for GitHub's API. Absent for GitHub itself.
pub(crate) const GITHUB_ADDRESS: &str = "github";

/// Who decides a verdict.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Judge {
    /// The node has yet to say whether it is a sandbox.
    Unknown,
    /// A network's validators, each with its own model.
    Validators,
    /// The sandbox's offline checker, which is not AI.
    Checker,
    /// The sandbox's validators, all asking this model.
    Model { url: String, name: String, has_key: bool },
}

impl Judge {
    pub(crate) fn name(&self) -> String {
        match self {
            Self::Unknown => "not known yet".into(),
            Self::Validators => "AI validators".into(),
            Self::Checker => "offline checker".into(),
            Self::Model { name, .. } => format!("model {name}"),
        }
    }
}

/// A sandbox's account of itself.
#[derive(Clone, PartialEq)]
pub(crate) struct Sandbox {
    pub(crate) contract: Address,
    pub(crate) judge: Judge,
    /// False when its stored contract comes from another build of the app.
    pub(crate) is_current: bool,
}

/// Why a sandbox's judging came to nothing.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Note {
    /// `cannot_check`, `model` or `web`.
    pub(crate) kind: String,
    pub(crate) message: String,
}

impl Session {
    pub(crate) fn judge(self) -> Judge {
        match &*self.sandbox.read() {
            Some(sandbox) => sandbox.judge.clone(),
            None if self.place.is_in_browser() => Judge::Checker,
            None if self.may_be_sandbox.get() => Judge::Unknown,
            None => Judge::Validators,
        }
    }

    /// Whether the chain is a sandbox, in the browser or not, so that the user may rule by hand.
    pub(crate) fn is_sandbox(self) -> bool {
        self.sandbox.read().is_some()
    }

    /// Calls a `sandbox_*` method of docs/sandbox.md with a JSON parameter, then reads everything again.
    pub(crate) async fn steer_sandbox(self, method: &'static str, parameter: String) -> Result<(), String> {
        self.client().call_method(method, &parameter).await.map_err(|error| error.to_string())?;
        self.read_sandbox().await.map_err(|error| error.to_string())?;
        self.refresh();
        Ok(())
    }

    /// Opens the sandbox in this browser, or opens it anew if its jurors or its GitHub address have changed.
    pub(super) async fn start_sandbox(self) -> client::Result<()> {
        let github =
            Store::Browser.get(GITHUB_ADDRESS).map_or("null".into(), |address| json_string(&address));
        let options = format!(r#"{{"jurors":[{}],"github":{github}}}"#, self.quoted_jurors().await);
        if self.progress.read_value().started_with == options {
            return self.read_sandbox().await;
        }
        self.take_info(&self.client().call_method("sandbox_start", &options).await?);
        self.progress.write_value().started_with = options;
        Ok(())
    }

    /// Erases the sandbox's chain, even one that cannot be read.
    pub(crate) async fn reset_sandbox(self) -> Result<(), String> {
        let jurors = self.quoted_jurors().await;
        self.progress.write_value().started_with.clear();
        match self.sandbox.get_untracked() {
            Some(_) => self.steer_sandbox("sandbox_reset", format!(r#"{{"jurors":[{jurors}]}}"#)),
            None => self.steer_sandbox("sandbox_start", format!(r#"{{"jurors":[{jurors}],"discard":true}}"#)),
        }
        .await
    }

    /// The burner Jurors, whom a sandbox seats, as the inside of a JSON array.
    async fn quoted_jurors(self) -> String {
        // Reading must work even when the saved keys do not.
        let burners = match self.burners.get_untracked() {
            None => self.ensure_burners().await.ok(),
            saved => saved,
        };
        let jurors: Vec<String> =
            burners.iter().flat_map(|own| own.jurors()).map(|juror| format!(r#""{juror}""#)).collect();
        jurors.join(",")
    }

    /// Asks once whether the node is `proofworks node`.
    pub(super) async fn probe(self) -> client::Result<()> {
        if self.may_be_sandbox.get_untracked() {
            self.read_sandbox().await?;
            self.may_be_sandbox.set(false);
        }
        Ok(())
    }

    /// Finds out whether the node is a sandbox, and how that stands.
    pub(super) async fn read_sandbox(self) -> client::Result<()> {
        match self.client().call_method("sandbox_info", "").await {
            Ok(info) => drop(self.take_info(&info)),
            Err(error) if error.is_transient() || self.place.is_in_browser() => return Err(error),
            Err(_) => {}
        }
        Ok(())
    }

    fn take_info(self, info: &str) -> Option<()> {
        let info = Json::parse(info)?;
        let own = info.get("judge");
        let judge = match own.get("model").text() {
            Some(name) => {
                Judge::Model { url: own.get("url").text()?, name, has_key: own.get("hasKey").is_true() }
            }
            None => Judge::Checker,
        };
        let contract = info.get("contract").text()?.parse().ok()?;
        let sandbox = Some(Sandbox { contract, judge, is_current: info.get("current").raw() != "false" });
        self.enter_epoch(info.get("epoch").raw());
        self.set_clock(info.get("time").raw().parse().ok()?);
        if *self.sandbox.read_untracked() != sandbox {
            self.sandbox.set(sandbox);
        }
        Some(())
    }

    /// Who judged in this transaction (`checker`, `model` or `hand`), and what the sandbox noted.
    pub(super) async fn sandbox_notes(self, id: B256) -> Option<(String, Vec<Note>)> {
        let answer = self.client().call_method("sandbox_notes", &format!(r#""{id}""#)).await.ok()?;
        let answer = Json::parse(&answer)?;
        let note = |note: Json<'_>| {
            Some(Note { kind: note.get("kind").text()?, message: note.get("message").text()? })
        };
        Some((
            answer.get("judge").text().unwrap_or_default(),
            answer.get("notes").items().filter_map(note).collect(),
        ))
    }
}
