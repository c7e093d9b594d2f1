//! `proofworks sandbox`

use alloy_primitives::hex;
use anyhow::{Context, Result, ensure};
use calldata::MethodKey;
use client::Until;
use escrow::Action;
use serde_json::{Value, json};
use workflow::sandbox::Ruling;
use workflow::{format, input, json};

use crate::commands::act::Part;
use crate::commands::show;
use crate::context::session::{Session, case_now};
use crate::render::{output, paint, view};

const NO_REASON: &str = "No reason was given.";

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Move the node's clock forward
    Advance {
        /// Such as 36h or 7d
        #[arg(value_parser = input::length)]
        length: u64,
    },
    /// Rule in the validators' place on the next transaction, which should be `evaluate`
    Rule {
        /// The worker's percentage: 0, 20, 40, 60, 80 or 100
        #[arg(value_parser = input::percent, required_unless_present = "revision")]
        payout: Option<u8>,
        /// Ask for this revision instead
        #[arg(long, value_name = "TEXT", conflicts_with = "payout")]
        revision: Option<String>,
        /// Why
        #[arg(long, value_name = "TEXT", default_value = NO_REASON)]
        reason: String,
    },
    /// Vote as a hearing's next juror, whose key is not needed
    Vote {
        #[command(flatten)]
        on: Part,
        /// The worker's percentage: 0, 20, 40, 60, 80 or 100
        #[arg(value_parser = input::percent)]
        payout: u8,
        /// Why
        #[arg(long, value_name = "TEXT", default_value = NO_REASON)]
        reason: String,
    },
}

pub(crate) async fn run(session: &Session, command: Command) -> Result<()> {
    ensure!(!session.options.dry_run, "The sandbox's controls have no dry run.");
    ensure!(session.client.node().await?.is_sandbox, "This needs a sandbox node: see `proofworks node`.");
    let ruling = match command {
        Command::Advance { length } => return advance(session, length).await,
        Command::Vote { on, payout, reason } => {
            return vote(session, on, Action::Vote { payout, reason }).await;
        }
        Command::Rule { payout: Some(percent), reason, .. } => Ruling::Payout { percent, reason },
        Command::Rule { revision, .. } => Ruling::Revision { request: revision.unwrap_or_default() },
    };
    workflow::sandbox::rule(&session.client, Some(&ruling)).await?;
    if output::is_json() {
        return output::json(&json!({ "now": null }));
    }
    out!("The next transaction will be judged so.");
    Ok(())
}

async fn advance(session: &Session, length: u64) -> Result<()> {
    let now = call(session, "sandbox_advanceTime", json!(length))
        .await?
        .as_u64()
        .context("The node gave no time.")?;
    if output::is_json() {
        return output::json(&json!({ "now": now }));
    }
    out!("It is now {}.", format::utc(now));
    Ok(())
}

async fn vote(session: &Session, Part { case: id, milestone }: Part, action: Action) -> Result<()> {
    let (client, contract) = (&session.client, session.contract().await?);
    let case = contract.case(id).await?;
    let index = case.index_of(milestone)?;
    // If all have voted, or there is no hearing, the contract gives the refusal.
    let hearing = case.milestones[index].open_hearing();
    let juror = case.jurors.iter().find(|juror| hearing.is_some_and(|hearing| !hearing.has_voted(**juror)));
    let juror = juror.or(case.jurors.first()).context("This case has no jurors.")?;

    let data = abi::call(&escrow::Command::Act { case: id, milestone, action }).encode(MethodKey::Legacy);
    let transaction = json!({ "from": view::address(*juror), "to": view::address(contract.address()), "data": hex::encode_prefixed(data) });
    let sent = call(session, "sandbox_sendAs", transaction).await?;
    let mut record = client.track(sent.as_str().unwrap_or_default().parse()?).await?;
    client.follow(&mut record, Until::Done, &|_| ()).await?;
    record.result()?;

    let (case, now) = case_now(&contract, id).await?;
    if output::is_json() {
        return output::json(&json::case(&case, None, now));
    }
    out!("{}\n{}", paint::headline(&case.summary(), now), show::outcome(&case, index, now).join("\n"));
    Ok(())
}

async fn call(session: &Session, method: &'static str, parameter: Value) -> Result<Value> {
    Ok(serde_json::from_str(&session.client.call_method(method, &parameter.to_string()).await?)?)
}
