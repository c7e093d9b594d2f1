//! `proofworks sandbox`

use anyhow::{Result, ensure};
use client::{Address, Contract};
use escrow::{Act, Action, CaseFile, Refusal, Time};
use serde_json::json;
use workflow::hearing::{Proceedings, State, latest_hearing};
use workflow::sandbox::Ruling;
use workflow::{format, input, json};

use crate::context::controls;
use crate::context::session::{Session, case_now};
use crate::input::subject::OnEntry;
use crate::render::case::entry;
use crate::render::{output, paint};

const NO_REASON: &str = "No reason was given.";
/// Makes the calls that anyone may, and is no party to any case.
const BYSTANDER: Address = Address::repeat_byte(0xb7);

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
    /// Vote as a hearing's next juror, whose key is not needed. It draws, and moves the clock as far as it must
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
            return vote(session, on, payout, reason).await;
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

async fn vote(session: &Session, named: OnEntry, payout: u8, reason: String) -> Result<()> {
    // A vote that would be refused must not move the clock first.
    escrow::ensure(escrow::limits::PAYOUTS.contains(&payout), Refusal::InvalidJuryDecision)?;
    let action = Action::Vote { payout, reason: escrow::read_reason(&reason)? };
    let (id, contract) = (named.on.case, session.contract().await?);
    let (case, now) = case_now(&contract, id).await?;
    let act = Act {
        entry: named.find(&case)?.map(|entry| entry.number),
        ..Act::new(id, named.on.milestone, action)
    };
    let offer = case.offer_for(&act, Address::ZERO, now).map_err(client::Error::from)?;
    let mut bench =
        Bench { contract, act: Act { milestone: offer.milestone, entry: offer.entry, ..act }, case, now };

    if matches!(bench.hearing()?.state, State::AwaitsDraw { .. }) {
        bench.wait("for the draw").await?;
        bench.send(BYSTANDER, Action::Draw).await?;
    }
    let mut seats = bench.hearing()?.seats;
    // A juror whom the entry would pay can only vote 0.
    let payee = offer.entry.and_then(|number| bench.case.entry(number)?.payee()).filter(|_| payout > 0);
    seats.retain(|seat| seat.may_vote());
    seats.sort_by_key(|seat| Some(seat.juror) == payee);
    if let Some(seat) = seats.first() {
        bench.send(seat.juror, bench.act.action.clone()).await?;
    }
    let why = match bench.hearing()?.state {
        State::AwaitsAnswers { .. } => Some("when votes count without the other side's answer"),
        State::AwaitsEnd { .. } => Some("when the hearing ends"),
        _ => None,
    };
    if let Some(why) = why {
        bench.wait(why).await?;
        bench.send(BYSTANDER, Action::Release).await?;
    }

    let Bench { case, now, .. } = bench;
    if output::is_json() {
        return output::json(&json::case(&case, None, now));
    }
    let voted_on = offer.entry.map(|number| entry::one(&case, number, None, now)).unwrap_or_default();
    out!("{}\n\n{}", paint::headline(&case.summary(), now), voted_on.join("\n"));
    Ok(())
}

/// One hearing on a sandbox, kept current as it is moved on.
struct Bench {
    contract: Contract,
    /// The vote, which names the entry.
    act: Act,
    case: CaseFile,
    now: Time,
}

impl Bench {
    fn hearing(&self) -> Result<Proceedings, Refusal> {
        let entry = self.act.entry.and_then(|number| self.case.entry(number));
        entry.and_then(|entry| latest_hearing(&self.case, entry, self.now)).ok_or(Refusal::NotAppealed)
    }

    async fn wait(&self, why: &str) -> Result<()> {
        if let Some(until) = self.hearing()?.waits_until(self.now) {
            let now = controls::advance(self.contract.client(), until - self.now).await?;
            note!("Moved the clock {} on to {}, {why}.", format::length(until - self.now), format::utc(now));
        }
        Ok(())
    }

    async fn send(&mut self, from: Address, action: Action) -> Result<()> {
        let act = Act { action, ..self.act.clone() };
        controls::send_as(&self.contract, from, &escrow::Command::Act(act)).await?;
        (self.case, self.now) = case_now(&self.contract, self.case.id).await?;
        Ok(())
    }
}
