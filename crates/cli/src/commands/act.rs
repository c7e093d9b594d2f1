//! The commands that act on a case.

use anyhow::{Context, Result, ensure};
use client::Contract;
use escrow::{Action, Direction, Member, Wei};
use workflow::input::{self, Deadline};
use workflow::outbox::{EntryName, Step};

use crate::context::session::Session;
use crate::context::web::Forges;
use crate::input::subject::{OnCase, OnEntry, OnMilestone, Work};
use crate::render::exit::Exit;
use crate::send::operator::Operator;
use crate::send::step;

#[derive(clap::Args)]
pub(crate) struct Payment {
    #[command(flatten)]
    on: OnCase,
    /// How much, in GEN
    #[arg(value_parser = input::amount, allow_negative_numbers = true)]
    amount: Wei,
}

#[derive(clap::Args)]
pub(crate) struct Challenge {
    #[command(flatten)]
    on: OnEntry,
    /// What the jurors should consider
    #[arg(long, value_name = "TEXT")]
    grounds: String,
}

#[derive(clap::Args)]
pub(crate) struct Award {
    #[command(flatten)]
    on: OnMilestone,
    /// The entry's link or its pull request's number, or the link to a pull request that nobody entered
    #[arg(required_unless_present = "entry")]
    link: Option<String>,
    /// How much of the reward. Less than all needs the payee's `agree` [default: 100]
    #[arg(value_parser = input::percent)]
    percent: Option<u8>,
    /// The entry's own number, which `show` lists, in place of LINK
    #[arg(long, short, value_name = "NUMBER", conflicts_with = "percent")]
    entry: Option<EntryName>,
    #[command(flatten)]
    forges: Box<Forges>,
}

#[derive(clap::Args)]
#[command(override_usage = "proofworks agree [OPTIONS] <CASE> [LINK] <PERCENT|--retract>")]
pub(crate) struct Agreement {
    #[command(flatten)]
    on: OnMilestone,
    /// The entry's link or its pull request's number
    link: Option<String>,
    /// The worker's percentage
    #[arg(value_parser = input::percent)]
    percent: Option<u8>,
    /// The entry's own number, which `show` lists, in place of LINK
    #[arg(long, short, value_name = "NUMBER", conflicts_with = "percent")]
    entry: Option<EntryName>,
    /// Take your offer back
    #[arg(long, conflicts_with = "percent")]
    retract: bool,
}

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Say that you are working on a case, putting up its stake if it has one
    Claim(OnCase),
    /// Give up your claim
    Drop(OnCase),
    /// Enter work, or a revision of it
    #[command(alias = "resubmit")]
    Submit {
        #[command(flatten)]
        work: Work,
        #[command(flatten)]
        forges: Box<Forges>,
    },
    /// End your entry, which accepts any rejection of it
    Unsubmit(OnEntry),
    /// Have the validators note an entry's merge, new commits or closing, without judging it
    Record(OnEntry),
    /// Have the validators judge an entry
    Evaluate {
        #[command(flatten)]
        on: OnEntry,
        #[command(flatten)]
        forges: Box<Forges>,
    },
    /// Do what is due on an entry: accept its verdict, pay it, end it or release held pay
    Finalize(OnEntry),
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
    /// Take an entry that gets no verdict to the jurors, with a bond unless you were hired
    Escalate(Challenge),
    /// Name the payout that you would settle for; it settles when all parties name the same
    Agree(Agreement),
    /// Pay an entry as a funder, whatever its verdict or with none
    Award(Award),
    /// Add to a case's reward
    Fund {
        #[command(flatten)]
        payment: Payment,
        #[command(flatten)]
        forges: Box<Forges>,
    },
    /// Move a case's deadline later or, with --milestone, that milestone's due date
    Extend {
        #[command(flatten)]
        on: OnMilestone,
        /// A date, a time with its zone, or a length from now like 14d
        #[arg(value_parser = input::deadline)]
        when: Deadline,
    },
    /// Take back what you added to a case, with notice if work is under way
    Leave(OnCase),
    /// Tip those who did the work
    Tip(Payment),
    /// Set who shares the pay, or as the creator propose it
    Team {
        #[command(flatten)]
        on: OnCase,
        /// Each member, with percentages that add up to 100
        #[arg(required = true, value_name = "ADDRESS=PERCENT", value_parser = input::member)]
        members: Vec<Member>,
    },
    /// Cancel a case, agree to that as a worker, or complete a cancellation that is due
    Cancel(OnCase),
    /// End the claims and hearings that have run out
    Release(OnCase),
    /// In a hire, clear an entry that has been stuck for 7 days, and renew the claim
    Reset(OnEntry),
    /// In a hire, refund an entry that has been stuck for 14 days
    Refund(OnEntry),
}

impl Command {
    async fn step(self, contract: &Contract) -> Result<Step> {
        let paying = |Payment { on, amount }, action| Step { value: Some(amount), ..on.step(action) };
        Ok(match self {
            Self::Claim(on) => on.step(Action::Claim),
            Self::Drop(on) => on.step(Action::Drop),
            Self::Fund { payment, .. } => paying(payment, Action::Fund),
            Self::Extend { on, when } => {
                let at = when.resolve(contract.overview().await?.now);
                on.step(match on.milestone {
                    Some(_) => Action::ExtendMilestone { due: at },
                    None => Action::Extend { deadline: at },
                })
            }
            Self::Leave(on) => on.step(Action::Leave),
            Self::Tip(payment) => paying(payment, Action::Tip),
            Self::Team { on, members } => on.step(Action::SetTeam(members)),
            Self::Cancel(on) => on.step(Action::Cancel),
            Self::Release(on) => on.step(Action::Release),
            Self::Submit { work, .. } => work.step(),
            Self::Unsubmit(on) => on.step(Action::WithdrawSubmission),
            Self::Record(on) => on.step(Action::Record),
            Self::Evaluate { on, .. } => on.step(Action::Evaluate),
            Self::Finalize(on) => on.step(Action::Finalize),
            Self::Appeal(Challenge { on, grounds }) => on.step(Action::Appeal { grounds }),
            Self::Flag { challenge: Challenge { on, grounds }, direction } => {
                on.step(Action::Flag { grounds, direction })
            }
            Self::Escalate(Challenge { on, grounds }) => on.step(Action::Escalate { grounds }),
            Self::Agree(agreement) => agreement.step()?,
            Self::Award(award) => award.step(contract).await?,
            Self::Reset(on) => on.step(Action::Reset),
            Self::Refund(on) => on.step(Action::RefundStuck),
        })
    }
}

impl Agreement {
    fn step(self) -> Result<Step> {
        let (link, payout) = match (self.link, self.percent) {
            (Some(word), None) if !self.retract => (None, Some(percent_in_place_of_link(&word)?)),
            (None, None) if !self.retract => {
                return Err(Exit::Usage.because("Give a percentage, or --retract."));
            }
            given => given,
        };
        Ok(Step { entry: self.entry.or(link.map(EntryName::Link)), ..self.on.step(Action::Agree { payout }) })
    }
}

/// Where the link is left out, the parser takes the percentage for it.
fn percent_in_place_of_link(word: &str) -> Result<u8> {
    input::percent(word)
        .map_err(|advice| Exit::Usage.because(format!("The percentage cannot be read. {advice}")))
}

impl Award {
    async fn step(self, contract: &Contract) -> Result<Step> {
        let award =
            |url, percent: Option<u8>| self.on.step(Action::Award { url, percent: percent.unwrap_or(100) });
        if self.entry.is_some() {
            let percent = self.link.as_deref().map(percent_in_place_of_link).transpose()?;
            return Ok(Step { entry: self.entry.clone(), ..award(String::new(), percent) });
        }
        let link = self.link.clone().unwrap_or_default();
        // `award 1 50` may be meant as 50%, and must not pay whoever wrote pull request 50.
        if let Ok(number) = input::case_number(&link) {
            let case = contract.case(self.on.case).await?;
            ensure!(
                EntryName::Link(link.clone()).find(&case, self.on.milestone).is_ok(),
                "Pull request {number} is not entered on this case. To award it all the same, give its whole link. A percentage goes after the link."
            );
            return Ok(Step { entry: Some(EntryName::Link(link)), ..award(String::new(), self.percent) });
        }
        Ok(award(link, self.percent))
    }
}

pub(crate) async fn run(session: &Session, command: Command) -> Result<()> {
    let (mut operator, contract) = (Operator::of(session)?, session.contract().await?);
    if let Command::Evaluate { forges, .. }
    | Command::Submit { forges, .. }
    | Command::Fund { forges, .. }
    | Command::Award(Award { forges, .. }) = &command
    {
        operator = operator.reading(forges);
    }
    step::take(&operator, &contract, command.step(&contract).await?).await
}

fn parse_direction(text: &str) -> Result<Direction> {
    Direction::from_name(text).context("Say up or down.")
}
