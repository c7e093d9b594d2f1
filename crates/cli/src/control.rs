//! `proofworks sandbox`

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::session::Session;
use crate::terms::parse_percent;
use crate::{output, when};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Move the node's clock forward
    Advance {
        /// Such as 36h or 7d
        #[arg(value_parser = when::parse_duration)]
        length: u64,
    },
    /// Rule in the validators' place on the next transaction, which should be `evaluate`
    Rule {
        /// The worker's percentage: 0, 20, 40, 60, 80 or 100
        #[arg(value_parser = parse_percent, required_unless_present = "revision")]
        payout: Option<u8>,
        /// Ask for this revision instead
        #[arg(long, value_name = "TEXT", conflicts_with = "payout")]
        revision: Option<String>,
        /// Why
        #[arg(long, value_name = "TEXT")]
        reason: String,
    },
}

pub(crate) async fn run(session: &Session, command: Command) -> Result<()> {
    ensure!(!session.options.dry_run, "The sandbox's controls have no dry run.");
    let (method, parameter) = match command {
        Command::Advance { length } => ("sandbox_advanceTime", json!(length)),
        Command::Rule { payout: Some(payout), reason, .. } => {
            ("sandbox_ruleByHand", json!({ "payout": payout, "reason": reason }))
        }
        Command::Rule { revision, reason, .. } => {
            ("sandbox_ruleByHand", json!({ "revision": revision, "reason": reason }))
        }
    };
    let result = session
        .client
        .call_method(method, &parameter.to_string())
        .await
        .context("This needs a sandbox node")?;
    match serde_json::from_str::<Value>(&result)?.as_u64() {
        time if output::is_json() => return output::json(&json!({ "now": time })),
        Some(time) => out!("It is now {}.", when::stamp(time)),
        None => out!("The next transaction will be judged so."),
    }
    Ok(())
}
