//! The commands that act on a case.

use anyhow::{Context, Result};

use escrow::{Action, ActionKind, CaseId, Direction, Member, Proof, Wei};
use serde_json::json;
use workflow::outbox::{Order, Step};
use workflow::{input, json};

use crate::commands::show;
use crate::context::session::{Session, case_now};
use crate::context::web::Github;
use crate::render::paint;
use crate::send::operator::Operator;

#[derive(clap::Args)]
pub(crate) struct Whole {
    /// The case's number
    #[arg(value_parser = input::case_number)]
    pub(crate) case: CaseId,
}

#[derive(clap::Args)]
pub(crate) struct Part {
    /// The case's number
    #[arg(value_parser = input::case_number)]
    pub(crate) case: CaseId,
    /// Which milestone, counted from 1, if the case has several
    #[arg(long, short, value_name = "N")]
    pub(crate) milestone: Option<u32>,
}

#[derive(clap::Args)]
pub(crate) struct Evidence {
    /// The pull request, issue or page; or the text, for a case that takes text
    #[arg(value_name = "WORK")]
    url: Option<String>,
    /// The work itself for text evidence, or a note beside a link
    #[arg(long)]
    text: Option<String>,
}

impl Evidence {
    pub(crate) fn proof(self) -> Proof {
        Proof { url: self.url.unwrap_or_default(), text: self.text.unwrap_or_default() }
    }
}

#[derive(clap::Args)]
pub(crate) struct Payment {
    #[command(flatten)]
    on: Whole,
    /// How much, in GEN
    #[arg(value_parser = input::amount, allow_negative_numbers = true)]
    amount: Wei,
}

#[derive(clap::Args)]
pub(crate) struct Challenge {
    #[command(flatten)]
    on: Part,
    /// What the jurors should consider
    #[arg(long, value_name = "TEXT")]
    grounds: String,
}

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Take a case, putting up its stake if it has one
    Claim(Whole),
    /// Hand in work, or a revision of it
    #[command(alias = "resubmit")]
    Submit {
        #[command(flatten)]
        on: Part,
        #[command(flatten)]
        evidence: Evidence,
    },
    /// Take back a submission that has not been judged; it uses up a revision
    Unsubmit(Part),
    /// Have the validators judge a submission
    Evaluate {
        #[command(flatten)]
        on: Part,
        #[command(flatten)]
        github: Github,
    },
    /// Settle a verdict, or accept it if others still may appeal
    Finalize(Part),
    /// Take a verdict to the jurors, with a bond
    Appeal(Challenge),
    /// Challenge a verdict as an outsider, with a bond
    Flag {
        #[command(flatten)]
        challenge: Challenge,
        /// Which way the payout should move: up or down [default: down, unless it is 0]
        #[arg(long, value_parser = parse_direction)]
        direction: Option<Direction>,
    },
    /// Take a submission that gets no verdict to the jurors, without a bond
    Escalate(Challenge),
    /// Vote as a juror
    Vote {
        #[command(flatten)]
        on: Part,
        /// The worker's percentage: 0, 20, 40, 60, 80 or 100
        #[arg(value_parser = input::percent)]
        payout: u8,
        /// Why
        #[arg(long, value_name = "TEXT")]
        reason: String,
    },
    /// Name the payout that you would settle for; it settles when all parties name the same
    Agree {
        #[command(flatten)]
        on: Part,
        /// The worker's percentage
        #[arg(value_parser = input::percent, required_unless_present = "retract")]
        payout: Option<u8>,
        /// Take your offer back
        #[arg(long, conflicts_with = "payout")]
        retract: bool,
    },
    /// Add to a case's reward
    Fund(Payment),
    /// Take back what you added to an unclaimed case
    Leave(Whole),
    /// Tip those who did the work
    Tip(Payment),
    /// Set who shares the pay, or as the creator propose it
    Team {
        #[command(flatten)]
        on: Whole,
        /// Each member, with percentages that add up to 100
        #[arg(required = true, value_name = "ADDRESS=PERCENT", value_parser = input::member)]
        members: Vec<Member>,
    },
    /// Cancel a case and refund it, or as the worker agree to that
    Cancel(Whole),
    /// End a claim that has lapsed
    Release(Whole),
    /// Clear a submission that has been stuck for 7 days, and renew the claim
    Reset(Part),
    /// Refund a submission that has been stuck for 14 days
    Refund(Part),
}

impl Command {
    fn step(self) -> Step {
        let whole = |Whole { case }, action, value| Step { value, ..Step::new(case, None, action) };
        let part = |Part { case, milestone }, action| Step::new(case, milestone, action);
        match self {
            Self::Claim(on) => whole(on, Action::Claim, None),
            Self::Fund(Payment { on, amount }) => whole(on, Action::Fund, Some(amount)),
            Self::Leave(on) => whole(on, Action::Leave, None),
            Self::Tip(Payment { on, amount }) => whole(on, Action::Tip, Some(amount)),
            Self::Team { on, members } => whole(on, Action::SetTeam(members), None),
            Self::Cancel(on) => whole(on, Action::Cancel, None),
            Self::Release(on) => whole(on, Action::Release, None),
            Self::Submit { on, evidence } => part(on, Action::Submit(evidence.proof())),
            Self::Unsubmit(on) => part(on, Action::WithdrawSubmission),
            Self::Evaluate { on, .. } => part(on, Action::Evaluate),
            Self::Finalize(on) => part(on, Action::Finalize),
            Self::Appeal(Challenge { on, grounds }) => part(on, Action::Appeal { grounds }),
            Self::Flag { challenge: Challenge { on, grounds }, direction } => {
                part(on, Action::Flag { grounds, direction })
            }
            Self::Escalate(Challenge { on, grounds }) => part(on, Action::Escalate { grounds }),
            Self::Vote { on, payout, reason } => part(on, Action::Vote { payout, reason }),
            Self::Agree { on, payout, .. } => part(on, Action::Agree { payout }),
            Self::Reset(on) => part(on, Action::Reset),
            Self::Refund(on) => part(on, Action::RefundStuck),
        }
    }
}

pub(crate) async fn run(session: &Session, command: Command) -> Result<()> {
    let (mut operator, contract) = (Operator::of(session)?, session.contract().await?);
    if let Command::Evaluate { github, .. } = &command {
        operator.github = github.clone();
    }
    let step = command.step();
    let (id, milestone, kind) = (step.case, step.milestone, step.action.kind());
    let performed = operator.perform(&contract, &Order::Act(step)).await?;

    // The action stands even if the case cannot be read back.
    let Ok((case, now)) = case_now(&contract, id).await else {
        return operator.print(
            performed,
            json!({ "id": id }),
            &format!("Sent and accepted. See how the case stands with `proofworks show {id}`."),
        );
    };
    let mut summary = paint::headline(&case.summary(), now);
    match (kind, case.index_of(milestone)) {
        (ActionKind::Evaluate | ActionKind::Vote | ActionKind::Agree, Ok(index)) => {
            summary = [summary, show::outcome(&case, index, now).join("\n")].join("\n");
        }
        (ActionKind::Finalize, Ok(index)) if case.window_ends_at(index).is_some() => {
            let others: Vec<String> = case.yet_to_accept(index).iter().map(ToString::to_string).collect();
            summary += &format!(
                "\nYou have accepted it. It can be settled when appeals close, or by {}.",
                others.join(" and ")
            );
        }
        (ActionKind::Cancel, _) if !case.has_ended() => {
            summary += "\nIt is claimed, so it is canceled only if the worker agrees or the claim lapses.";
        }
        _ => {}
    }
    let more = json!({ "id": id, "status": case.status().name(), "case": json::case(&case, Some(operator.address), now) });
    operator.print(performed, more, &summary)
}

fn parse_direction(text: &str) -> Result<Direction> {
    Direction::from_name(text).context("Say up or down.")
}
