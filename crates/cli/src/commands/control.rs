//! `proofworks sandbox`

use anyhow::{Context, Result, ensure};
use escrow::{Act, Action};
use serde_json::json;
use workflow::sandbox::Ruling;
use workflow::{format, input, json};

use crate::context::controls;
use crate::context::session::{Session, case_now};
use crate::input::subject::OnEntry;
use crate::render::case::entry;
use crate::render::{output, paint};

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
    #[command(allow_missing_positional = true)]
    Vote {
        #[command(flatten)]
        on: OnEntry,
        /// The worker's percentage: 0, 20, 40, 60, 80 or 100
        #[arg(value_name = "PERCENT", value_parser = input::percent)]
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
    let now = controls::advance(&session.client, length).await?;
    if output::is_json() {
        return output::json(&json!({ "now": now }));
    }
    out!("It is now {}.", format::utc(now));
    Ok(())
}

async fn vote(session: &Session, named: OnEntry, action: Action) -> Result<()> {
    let (id, contract) = (named.on.case, session.contract().await?);
    let (case, now) = case_now(&contract, id).await?;
    let entry = named.find(&case)?.map(|entry| entry.number);
    let act = Act { entry, ..Act::new(id, named.on.milestone, action) };
    // If none of them may vote, the first one's refusal says why.
    let juror = case.jurors.iter().find(|juror| case.refusal_of(&act, **juror, now).is_none());
    let juror = *juror.or(case.jurors.first()).context("This case has no jurors.")?;
    let offer = case.offer_for(&act, juror, now).map_err(client::Error::from)?;
    let act = Act { milestone: offer.milestone, entry: offer.entry, ..act };
    controls::send_as(&contract, juror, &escrow::Command::Act(act)).await?;

    let (case, now) = case_now(&contract, id).await?;
    if output::is_json() {
        return output::json(&json::case(&case, None, now));
    }
    let voted_on = offer.entry.map(|number| entry::one(&case, number, None, now)).unwrap_or_default();
    out!("{}\n\n{}", paint::headline(&case.summary(), now), voted_on.join("\n"));
    Ok(())
}
