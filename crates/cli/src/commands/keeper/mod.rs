//! `proofworks keeper`
//!
//! It keeps no plan: each pass works out from the chain what is due, so it can be killed at any moment.

mod memory;

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::Result;
use client::Contract;
use escrow::{Act, Action, CaseFile, CaseId, Refusal, Summary, Time, limits};
use serde_json::json;
use workflow::next_step::{Job, is_finished, jobs, may_be_due};
use workflow::outbox::{EntryName, Order, Step};
use workflow::{format, input};

use self::memory::{Finished, Pauses};
use crate::context::session::Session;
use crate::context::web::Github;
use crate::render::exit::{self, Exit};
use crate::render::{lineage, output, progress, text};
use crate::send::operator::Operator;
use crate::send::perform::Performed;

/// The longest time between two looks at a pull request that is not merged yet.
const MERGE_PAUSE: u64 = 6 * limits::HOUR;
/// How many such pull requests one pass looks at, since entries are free and GitHub limits requests.
const LOOKS_A_PASS: usize = 10;
/// The longest time between two dry runs of a draw while the beacon is down. They are free, and a hearing's days run on.
const BEACON_PAUSE: u64 = limits::HOUR;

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

struct Keeper {
    operator: Operator,
    contract: Contract,
    args: Args,
    pauses: Pauses,
    finished: Finished,
}

pub(crate) async fn run(session: &Session, args: Args) -> Result<()> {
    if !session.options.yes && !session.options.dry_run {
        let advice = "A keeper sends transactions unattended and pays their fees. Add --yes to start it, or --dry-run to see what is due.";
        return Err(Exit::NotConfirmed.because(advice));
    }
    let (mut operator, contract) = (Operator::of(session)?.reading(&args.github), session.contract().await?);
    operator.payout_wait = Duration::ZERO;
    progress::run_unattended();
    if !session.options.dry_run {
        operator.unlock()?;
    }
    let (pauses, finished) = (
        Pauses::open(&session.directory, contract.address())?,
        Finished::open(&session.directory, contract.address())?,
    );
    // It works on one contract, so that it pays fees only where its operator said.
    let mut line = contract.lineage().await.unwrap_or_default();
    line.earlier
        .retain(|earlier| earlier.overview.registry.active_escrow + earlier.overview.registry.held > 0);
    lineage::note_earlier(&line, "a second keeper, to look after the cases");
    let mut keeper = Keeper { operator, contract, args, pauses, finished };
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
        let Self { operator, contract, args, finished, .. } = self;
        if !operator.session.options.dry_run {
            operator.explained(operator.outbox.finish_interrupted(operator.address).await).await?;
        }
        let docket = operator.session.docket(contract).await?;
        let now = docket.now();
        let is_candidate = |row: &&Summary| {
            may_be_due(row, now) && !finished.has(row) && (!args.mine || row.involves(operator.address))
        };
        let ids: Vec<CaseId> = docket.rows().iter().rev().filter(is_candidate).map(|row| row.id).collect();
        self.pauses.forget_old(now);

        let (mut tries_left, mut looks_left) = (self.args.max_actions, LOOKS_A_PASS);
        let mut is_beacon_down = false;
        for ids in ids.chunks(8) {
            for mut case in self.contract.cases(ids).await?.0 {
                if self.release_held_pay(&case, now).await? {
                    case = self.contract.case(case.id).await?;
                }
                // One action can end a rival's job or open the next, so the case is read again after each.
                let mut tried = BTreeSet::new();
                while let Some(job) = jobs(&case, now)
                    .into_iter()
                    .find(|job| !self.pauses.holds(&job.key, now) && tried.insert(job.key.clone()))
                {
                    if tries_left == 0 {
                        return Ok(());
                    }
                    if looks_left == 0 && job.act.action == Action::Record {
                        continue;
                    }
                    if !self.is_ready(&job, now).await? {
                        looks_left = looks_left.saturating_sub(1);
                        continue;
                    }
                    let order = order(&case, &job);
                    if needs_beacon(&case, &job) {
                        is_beacon_down = is_beacon_down || self.is_beacon_down(&job, &order, now).await?;
                        if is_beacon_down {
                            continue;
                        }
                    }
                    tries_left -= 1;
                    if self.attempt(job, &order, now).await? {
                        case = self.contract.case(case.id).await?;
                    }
                }
                if is_finished(&case) && jobs(&case, now).is_empty() {
                    self.finished.add(case.id, case.created_at)?;
                }
            }
        }
        Ok(())
    }

    /// Carries over the links for which pay is held. Says whether any was.
    async fn release_held_pay(&mut self, case: &CaseFile, now: Time) -> Result<bool> {
        let Self { operator, contract, pauses, .. } = self;
        let key = format!("{} held pay", case.id);
        let may_help =
            contract.known_predecessor().is_some() && case.entries.iter().any(|it| it.hold.is_some());
        if !may_help || operator.session.options.dry_run || pauses.holds(&key, now) {
            return Ok(false);
        }
        pauses.lengthen(key, now, limits::DAY)?;
        Ok(operator.outbox.carry_for_held_pay(operator, contract, case).await)
    }

    async fn is_ready(&mut self, job: &Job, now: Time) -> Result<bool> {
        let is_ready = self.args.github.replay(|web| job.is_ready(web)).await;
        if !is_ready && !self.operator.session.options.dry_run {
            self.pauses.lengthen(job.key.clone(), now, MERGE_PAUSE)?;
        }
        Ok(is_ready)
    }

    /// A dry run of the draw tells, at no fee.
    async fn is_beacon_down(&mut self, job: &Job, draw: &Order, now: Time) -> Result<bool> {
        let Self { operator, contract, pauses, .. } = self;
        let reason =
            operator.outbox.propose(operator, contract, draw).await.err().and_then(|error| error.reason());
        let Some(reason) = reason.filter(|it| it.refusal() == Some(Refusal::BeaconUnreachable)) else {
            return Ok(false);
        };
        report(&job.act, &Err(client::Error::Refused(reason).into()), now)?;
        if !operator.session.options.dry_run {
            pauses.lengthen(job.key.clone(), now, BEACON_PAUSE)?;
        }
        Ok(true)
    }

    /// Whether a transaction went through.
    async fn attempt(&mut self, job: Job, order: &Order, now: Time) -> Result<bool> {
        let result = match self.operator.perform(&self.contract, order).await {
            // These say nothing about the job, and would fail the next one too.
            Err(error) if matches!(Exit::of(&error), Exit::Unreachable | Exit::Account) => return Err(error),
            result => result,
        };
        report(&job.act, &result, now)?;
        let is_sent = matches!(result, Ok(Performed::Sent { .. }));
        if let Ok(performed) = result {
            self.operator.acknowledge(performed);
        }
        // A call that went through and changed nothing leaves the same job, which must not cost a fee at each pass.
        if !self.operator.session.options.dry_run {
            self.pauses.lengthen(job.key, now, limits::DAY)?;
        }
        Ok(is_sent)
    }
}

fn order(case: &CaseFile, job: &Job) -> Order {
    let Act { milestone, entry, action, .. } = job.act.clone();
    // Were a hearing to open meanwhile, finalizing could come to mean this account's pass.
    let seen = (action == Action::Finalize).then(|| Box::new(case.clone()));
    Order::Act(Step { entry: entry.map(EntryName::Number), seen, ..Step::new(case.id, milestone, action) })
}

fn needs_beacon(case: &CaseFile, job: &Job) -> bool {
    let next = job.act.entry.and_then(|number| case.entry(number)?.open_hearing()?.needed_draw());
    job.act.action == Action::Draw && next.is_some_and(|next| next.round.is_some())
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
