//! `proofworks amend`

use anyhow::{Context, Result, ensure};
use escrow::Action;
use workflow::outbox::Step;
use workflow::terms::Given;

use crate::context::session::{Session, case_now};
use crate::context::web::Forges;
use crate::input::subject::OnCase;
use crate::input::terms::{self, Flags};
use crate::render::case::terms::changes;
use crate::render::output;
use crate::send::operator::Operator;
use crate::send::step;

#[derive(clap::Args)]
#[command(
    after_help = "Terms that you leave out stay as they are. The creator may change a bounty until someone claims, enters or \
    co-funds it. A hire that is under way changes once the worker and every funder have agreed."
)]
pub(crate) struct Args {
    #[command(flatten)]
    on: OnCase,
    /// In a hire, agree to the terms that another party has proposed
    #[arg(long)]
    agree: bool,
    /// In a hire, turn the proposed terms down or take them back
    #[arg(long, conflicts_with = "agree")]
    decline: bool,
    /// One more milestone. Its share, as 10% or "2 GEN", comes from the unsettled ones in proportion
    #[arg(long, num_args = 3, value_names = ["TITLE", "SHARE", "CRITERIA"])]
    add_milestone: Vec<String>,
    #[command(flatten)]
    forges: Forges,
    #[command(flatten)]
    flags: Flags,
}

pub(crate) async fn run(session: &Session, args: Args) -> Result<()> {
    let (mut given, is_answer) = (args.flags.read()?, args.agree || args.decline);
    given.added.extend(terms::milestones(&args.add_milestone)?);
    let is_blank = given == Given::default();
    ensure!(
        is_answer || !is_blank,
        "Say what to change, with the flags that `proofworks amend --help` lists."
    );
    ensure!(
        is_blank || !is_answer,
        "--agree and --decline answer the proposed terms as they are, and take no others."
    );
    let (operator, contract) = (Operator::of(session)?.reading(&args.forges), session.contract().await?);
    let (case, now) = case_now(&contract, args.on.case).await?;
    let new = if is_answer {
        let proposed = case.amendment.as_ref().context("Nobody has proposed other terms for this case.")?;
        if args.agree { proposed.clone() } else { case.terms.clone() }
    } else {
        given.amend(&case, now).map_err(terms::explain)?
    };
    // Without --yes, the question lists them.
    if session.options.yes && !output::is_json() {
        changes(&case.terms, &new).iter().for_each(|line| note!("{line}"));
    }
    let step = Step { seen: Some(Box::new(case)), ..args.on.step(Action::Amend(Box::new(new))) };
    step::take(&operator, &contract, step).await
}
