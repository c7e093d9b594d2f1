//! `proofworks keeper`
//!
//! It keeps no plan: each pass works out from the chain what is due, so it can be killed at any moment.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use client::Contract;
use escrow::{CaseId, Summary, Time, limits};
use serde_json::json;
use workflow::next_step::{Job, jobs, may_be_due};
use workflow::outbox::{Order, Step};
use workflow::{format, input};

use crate::context::home;
use crate::context::session::Session;
use crate::context::web::Github;
use crate::render::exit::{self, Exit};
use crate::render::{output, progress, text};
use crate::send::operator::Operator;
use crate::send::perform::Performed;

/// The pause after an action's first failure. It doubles with each, up to a day.
const FIRST_PAUSE: u64 = 300;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Make one pass and stop
    #[arg(long)]
    once: bool,
    /// The time between passes
    #[arg(long, value_name = "LENGTH", default_value = "2m", value_parser = input::length)]
    interval: u64,
    /// The most actions to try in one pass
    #[arg(long, value_name = "N", default_value_t = 3)]
    max_actions: usize,
    /// Only cases that this account has a part in
    #[arg(long)]
    mine: bool,
    #[command(flatten)]
    github: Github,
}

/// For each job that failed: how often, and the time of its next try. On disk, so that a restart does not hammer.
struct Pauses {
    path: PathBuf,
    until: BTreeMap<String, (u32, Time)>,
}

pub(crate) async fn run(session: &Session, args: Args) -> Result<()> {
    if !session.options.yes && !session.options.dry_run {
        let advice = "A keeper sends transactions unattended and pays their fees. Add --yes to start it, or --dry-run to see what is due.";
        return Err(Exit::NotConfirmed.because(advice));
    }
    let (mut operator, contract) = (Operator::of(session)?, session.contract().await?);
    (operator.github, operator.payout_wait) = (args.github.clone(), Duration::ZERO);
    progress::run_unattended();
    if !session.options.dry_run {
        operator.unlock()?;
    }
    let path = session.directory.join(format!("keeper-1-{:x}.json", contract.address()));
    let until = home::read(&path)?.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default();
    let mut pauses = Pauses { path, until };
    loop {
        let passed = pass(&operator, &contract, &args, &mut pauses).await;
        if args.once || session.options.dry_run {
            return passed;
        }
        let mut pause = args.interval.max(1);
        if let Err(error) = passed {
            if let Some(client::Error::RateLimited { retry_after }) = error.downcast_ref() {
                pause = pause.max(*retry_after).min(limits::DAY);
            }
            note!("{} Next pass in {}.", text::line(&format!("{error:#}")), format::length(pause));
        }
        tokio::time::sleep(Duration::from_secs(pause)).await;
    }
}

async fn pass(operator: &Operator, contract: &Contract, args: &Args, pauses: &mut Pauses) -> Result<()> {
    let is_dry = operator.session.options.dry_run;
    if !is_dry {
        operator.explained(operator.outbox.finish_interrupted(operator.address).await).await?;
    }
    let docket = operator.session.docket(contract).await?;
    let now = docket.now();
    let is_candidate =
        |row: &&Summary| may_be_due(row, now) && (!args.mine || row.involves(operator.address));
    let ids: Vec<CaseId> = docket.rows().iter().rev().filter(is_candidate).map(|row| row.id).collect();
    pauses.until.retain(|_, (_, until)| *until + limits::DAY > now);

    let mut tries_left = args.max_actions;
    for ids in ids.chunks(8) {
        for job in contract.cases(ids).await?.0.iter().flat_map(|case| jobs(case, now)) {
            if pauses.until.get(&job.key).is_some_and(|(_, until)| *until > now) {
                continue;
            }
            if tries_left == 0 {
                return Ok(());
            }
            tries_left -= 1;
            let order = Order::Act(Step::new(job.case, job.milestone, job.action.clone()));
            let result = match operator.perform(contract, &order).await {
                // These say nothing about the job, and would fail the next one too.
                Err(error) if matches!(Exit::of(&error), Exit::Unreachable | Exit::Account) => {
                    return Err(error);
                }
                result => result,
            };
            report(&job, &result, now)?;
            match result {
                Ok(performed) => operator.acknowledge(performed),
                Err(_) if is_dry => {}
                Err(_) => pauses.lengthen(job.key, now)?,
            }
        }
    }
    Ok(())
}

impl Pauses {
    fn lengthen(&mut self, key: String, now: Time) -> Result<()> {
        let (failures, until) = self.until.entry(key).or_default();
        *until = now + (FIRST_PAUSE << (*failures).min(10)).min(limits::DAY);
        *failures += 1;
        home::write(&self.path, &serde_json::to_string(&self.until)?)
    }
}

fn report(job: &Job, result: &Result<Performed>, now: Time) -> Result<()> {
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
            &json!({ "at": now, "case": job.case, "milestone": job.milestone, "action": action, "state": state, "error": error }),
        );
    }
    let milestone = job.milestone.map(|number| format!(" milestone {number}")).unwrap_or_default();
    let reason = result.as_ref().err().map(|error| text::line(&format!(": {error:#}"))).unwrap_or_default();
    out!("{}  #{}{milestone} {} {state}{reason}", format::utc(now), job.case, action.to_lowercase());
    Ok(())
}
