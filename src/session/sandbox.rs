//! What only a sandbox can do, in this browser or as `proofworks node`: its judge, clock and reset.

use std::cell::RefCell;

use leptos::prelude::*;
use normalize::Forge;
use workflow::sandbox::{Info, Model};

use super::{Question, Session};
use crate::browser::storage::Store;
use crate::browser::{json_string, restart_at};

/// The key of the address at which the sandbox in this browser, and previews, look for a forge. Nothing is stored for
/// the forge itself. The sandbox's option has the same name.
pub(crate) fn address_key(forge: Forge) -> &'static str {
    match forge {
        Forge::GitHub => "github",
        Forge::GitLab => "gitlab",
        Forge::Codeberg => "codeberg",
    }
}

thread_local! {
    /// The options with which the sandbox in this browser was opened.
    static STARTED_WITH: RefCell<String> = const { RefCell::new(String::new()) };
}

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

impl Session {
    pub(crate) fn judge(self) -> Judge {
        let may_be_sandbox = matches!(self.place.network.as_str(), "localnet" | "custom")
            && self.node.get().is_none_or(|node| node.is_sandbox);
        match self.sandbox.get().map(|sandbox| sandbox.model) {
            Some(Some(Model { url, name, has_key })) => Judge::Model { url, name, has_key },
            Some(None) => Judge::Checker,
            None if self.place.is_in_browser() => Judge::Checker,
            None if may_be_sandbox => Judge::Unknown,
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
        self.syncer().read_sandbox().await.map_err(|error| error.to_string())?;
        self.refresh();
        Ok(())
    }

    /// Opens the sandbox in this browser, or opens it anew if its jurors or a forge's address have changed.
    pub(super) async fn start_sandbox(self) -> client::Result<()> {
        let addresses = Forge::ALL.map(address_key).map(|key| {
            format!(
                r#","{key}":{}"#,
                Store::Browser.get(key).map_or("null".into(), |address| json_string(&address))
            )
        });
        let options = format!(r#"{{"jurors":[{}]{}}}"#, self.quoted_jurors().await, addresses.concat());
        if STARTED_WITH.with_borrow(|earlier| *earlier == options) {
            return self.syncer().read_sandbox().await;
        }
        self.syncer().take_sandbox(Info::read(&self.client().call_method("sandbox_start", &options).await?)?);
        STARTED_WITH.set(options);
        Ok(())
    }

    /// Ends a judging whose model does not answer. It fails as if the model could not be reached.
    pub(crate) async fn stop_judging(self) -> Result<(), String> {
        self.steer_sandbox("sandbox_stopJudging", String::new()).await
    }

    /// Asks the sandbox who judges now, and why its model cannot be asked, if so.
    pub(crate) async fn check_judge(self) -> Option<String> {
        // The frame says when the node itself is out of reach.
        self.syncer().read_sandbox().await.ok()?;
        workflow::sandbox::model_problem(&self.client()).await.ok()?
    }

    pub(crate) async fn move_clock(self, seconds: u64) -> Result<(), String> {
        self.steer_sandbox("sandbox_advanceTime", seconds.to_string()).await
    }

    /// Resets the sandbox if the user agrees, and opens the new one at `path`.
    pub(crate) async fn ask_to_reset_sandbox(self, path: &str) -> Result<(), String> {
        let text = "Its cases, balances, clock and transactions are erased. Your burner keys stay.";
        if self.confirm(Question::destructive("Reset the sandbox?", text, "Reset")).await {
            self.reset_sandbox().await?;
            restart_at(path);
        }
        Ok(())
    }

    /// Erases the sandbox's chain, even one that cannot be read.
    async fn reset_sandbox(self) -> Result<(), String> {
        let jurors = self.quoted_jurors().await;
        STARTED_WITH.take();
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

    pub(super) fn show_sandbox(self, info: Info) {
        // A sandbox that was reset is another chain, to which nothing that is stored applies.
        let (scope, epoch) = (self.place.scope(), info.epoch.to_string());
        let key = format!("epoch.{scope}");
        if Store::Browser.get(&key).is_some_and(|known| known != epoch) {
            for prefix in [self.history_prefix(), format!("deployment.{scope}/"), self.place.later_prefix()] {
                Store::Browser.keys(&prefix).iter().for_each(|key| Store::Browser.remove(key));
            }
            self.history.write().clear();
            self.syncer().start_over();
        }
        let _ = Store::Browser.set(&key, &epoch);
        // Its clock is kept apart, so that views of the rest are not drawn again as it ticks.
        let info = Some(Info { time: 0, ..info });
        if *self.sandbox.read_untracked() != info {
            self.sandbox.set(info);
        }
    }
}
