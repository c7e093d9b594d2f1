//! The commands for an open hearing: `answer`, `draw` and `vote`.

use anyhow::Result;
use escrow::{Action, CaseFile, EntryFile, Time, read_reason};
use workflow::input;
use workflow::next_step::draws;
use workflow::outbox::{EntryName, Order, Step};

use crate::context::session::{Session, case_now};
use crate::input::subject::OnEntry;
use crate::send::operator::Operator;
use crate::send::step;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Give the jurors your side of a dispute, for free, or pass
    #[command(group = clap::ArgGroup::new("words").args(["grounds", "pass"]).required(true))]
    Answer {
        #[command(flatten)]
        on: OnEntry,
        /// What the jurors should consider
        #[arg(long, value_name = "TEXT")]
        grounds: Option<String>,
        /// Say nothing, so that the jurors' votes need not wait for you
        #[arg(long)]
        pass: bool,
    },
    /// Seat a hearing's jurors, or replace those who have been silent
    Draw(OnEntry),
    /// Vote as a juror, after making the draw if that is due
    #[command(allow_missing_positional = true)]
    Vote {
        #[command(flatten)]
        on: OnEntry,
        /// The worker's percentage: 0, 20, 40, 60, 80 or 100
        #[arg(value_name = "PERCENT", value_parser = input::percent)]
        payout: u8,
        /// Why
        #[arg(long, value_name = "TEXT")]
        reason: String,
    },
}

pub(crate) async fn run(session: &Session, command: Command) -> Result<()> {
    let (operator, contract) = (Operator::of(session)?, session.contract().await?);
    let step = match command {
        Command::Answer { on, grounds, .. } => {
            // Empty grounds would be taken for a pass.
            let text = grounds.as_deref().map(read_reason).transpose()?.unwrap_or_default();
            on.step(Action::Answer { text })
        }
        Command::Draw(on) => {
            let case = contract.case(on.on.case).await?;
            let next =
                |entry: &&EntryFile| Some((entry.open_hearing()?.needed_draw()?.opens_at, entry.number));
            let step = match meant(&case, &on)?.iter().filter_map(next).min() {
                Some((_, number)) => Step { entry: Some(EntryName::Number(number)), ..on.step(Action::Draw) },
                None => on.step(Action::Draw),
            };
            Step { seen: Some(Box::new(case)), ..step }
        }
        Command::Vote { on, payout, reason } => {
            let (case, now) = case_now(&contract, on.on.case).await?;
            let vote = on.step(Action::Vote { payout, reason });
            match draw_before_vote(&case, now, &on, &operator)? {
                // Whether the vote would go through depends on who is drawn.
                Some(draw) if session.options.dry_run => draw,
                Some(draw) => {
                    note!("The jurors are due to be drawn, so that is done first.");
                    operator.acknowledge(operator.perform(&contract, &Order::Act(draw)).await?);
                    vote
                }
                None => Step { seen: Some(Box::new(case)), ..vote },
            }
        }
    };
    step::take(&operator, &contract, step).await
}

/// The entries in a hearing that the arguments can mean.
fn meant<'a>(case: &'a CaseFile, named: &OnEntry) -> Result<Vec<&'a EntryFile>> {
    let only = named.find(case)?.map(|entry| entry.number);
    let is_meant = |entry: &&EntryFile| {
        entry.open_hearing().is_some()
            && only.is_none_or(|number| number == entry.number)
            && named.on.milestone.is_none_or(|number| number == entry.milestone)
    };
    Ok(case.entries.iter().filter(is_meant).collect())
}

/// A due draw that could seat the voter. One who has a seat does not wait for the beacon.
fn draw_before_vote(case: &CaseFile, now: Time, named: &OnEntry, voter: &Operator) -> Result<Option<Step>> {
    let [entry] = meant(case, named)?[..] else { return Ok(None) };
    let may_be_drawn =
        entry.open_hearing().is_some_and(|it| case.jurors_in(it.undrawn).contains(&voter.address));
    let is_due = draws(case, now).iter().any(|job| job.act.entry == Some(entry.number));
    let draw = Step { entry: Some(EntryName::Number(entry.number)), ..named.step(Action::Draw) };
    Ok((may_be_drawn && is_due).then_some(draw))
}
