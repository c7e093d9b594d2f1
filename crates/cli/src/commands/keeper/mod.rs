//! `proofworks keeper`
//!
//! It keeps no plan: each pass works out from the chain what is due, so it can be killed at any moment.

mod looks;
mod memory;
mod pass;

use std::time::Duration;

use anyhow::Result;
use client::{Contract, Scope};
use escrow::{Act, Time, limits};
use serde_json::json;
use workflow::{format, input};

use self::memory::Memory;
use self::pass::Pass;
use crate::context::session::Session;
use crate::context::token;
use crate::context::web::Forges;
use crate::render::exit::{self, Exit};
use crate::render::{lineage, output, progress, text};
use crate::send::operator::Operator;
use crate::send::perform::Performed;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Make one pass and stop
    #[arg(long)]
    once: bool,
    /// The time between passes
    #[arg(long, value_name = "LENGTH", default_value = "2m", value_parser = input::length)]
    interval: u64,
    /// The most transactions to send in one pass
    #[arg(long, value_name = "N", default_value_t = 3)]
    max_actions: usize,
    /// Only cases that this account has a part in
    #[arg(long)]
    mine: bool,
    #[command(flatten)]
    forges: Forges,
}

struct Keeper {
    operator: Operator,
    contract: Contract,
    args: Args,
    forges: token::Reader,
    memory: Memory,
}

pub(crate) async fn run(session: &Session, args: Args) -> Result<()> {
    if !session.options.yes && !session.options.dry_run {
        let advice = "A keeper sends transactions unattended and pays their fees. Add --yes to start it, or --dry-run to see what is due.";
        return Err(Exit::NotConfirmed.because(advice));
    }
    let (mut operator, contract) = (Operator::of(session)?.reading(&args.forges), session.contract().await?);
    operator.payout_wait = Duration::ZERO;
    progress::run_unattended();
    if !session.options.dry_run {
        operator.unlock()?;
    }
    let (forges, memory) =
        (token::Reader::new(&args.forges)?, Memory::open(&session.directory, contract.address())?);
    // It works on one contract, so that it pays fees only where its operator said.
    let mut line = contract.lineage().await.unwrap_or_default();
    line.earlier
        .retain(|earlier| earlier.overview.registry.active_escrow + earlier.overview.registry.held > 0);
    lineage::note_earlier(&line, "a second keeper, to look after the cases");
    let mut keeper = Keeper { operator, contract, args, forges, memory };
    loop {
        let passed = keeper.pass().await;
        if keeper.args.once || session.options.dry_run {
            return passed;
        }
        let mut pause = keeper.args.interval.max(1);
        if let Err(error) = passed {
            if let Some(client::Error::RateLimited { retry_after }) = error.downcast_ref() {
                pause = pause.max(*retry_after).min(limits::DAY);
            }
            note!("{} Next pass in {}.", text::line(&format!("{error:#}")), format::length(pause));
        }
        tokio::time::sleep(Duration::from_secs(pause)).await;
    }
}

impl Keeper {
    async fn pass(&mut self) -> Result<()> {
        let Self { operator, contract, args, forges, memory } = self;
        if !operator.session.options.dry_run {
            operator.explained(operator.outbox.finish_interrupted(operator.address).await).await?;
        }
        let scope = if args.mine { Scope::of([operator.address]) } else { Scope::Whole };
        let docket = operator.session.docket_within(contract, &scope).await?;
        let pass = Pass::new(operator, contract, memory, &docket, args.max_actions);
        pass.run(forges, |row| !args.mine || row.involves(operator.address)).await
    }
}

fn report(job: &Act, result: &Result<Performed>, now: Time) -> Result<()> {
    let (action, state) = (
        job.action.kind().name(),
        match result {
            Ok(Performed::Sent { .. }) => "done",
            Ok(Performed::Quoted(_)) => "due",
            Err(_) => "waiting",
        },
    );
    if output::is_json() {
        let error = result.as_ref().err().map(exit::describe);
        return output::json(
            &json!({ "at": now, "case": job.case, "milestone": job.milestone, "entry": job.entry, "action": action, "state": state, "error": error }),
        );
    }
    let milestone = job.milestone.map(|number| format!(" milestone {number}")).unwrap_or_default();
    let entry = job.entry.map(|number| format!(" entry {number}")).unwrap_or_default();
    let reason = result.as_ref().err().map(|error| text::line(&format!(": {error:#}"))).unwrap_or_default();
    out!("{}  #{}{milestone}{entry} {} {state}{reason}", format::utc(now), job.case, action.to_lowercase());
    Ok(())
}
