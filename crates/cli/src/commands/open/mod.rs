//! `proofworks open`

mod issue;
mod list;
mod once;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use client::Contract;
use escrow::{Case, CaseFile, Summary};
use serde_json::json;
use workflow::outbox::Order;
use workflow::terms::{Opener, Work};
use workflow::{json, succession};

use self::once::Once;
use crate::context::session::Session;
use crate::context::web::Forges;
use crate::input::terms::{self, Flags};
use crate::render::case::terms as shown;
use crate::render::{lineage, output, paint, view};
use crate::send::operator::Operator;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Fund a case for each row of a CSV file or a list of issue links; - is standard input. Terms fill in what a row leaves out
    #[arg(long, value_name = "FILE", conflicts_with_all = ["issue", "source", "title", "issue_json"])]
    from: Option<PathBuf>,
    /// If this account already has a case for the issue, here or in an earlier contract, print that one and fund nothing
    #[arg(long)]
    once: bool,
    /// The issue as its forge's API gives it, to use instead of fetching it
    #[arg(long, value_name = "FILE")]
    issue_json: Option<PathBuf>,
    #[command(flatten)]
    forges: Forges,
    #[command(flatten)]
    flags: Flags,
}

pub(crate) async fn run(session: &Session, args: Args) -> Result<()> {
    let Args { from, once, issue_json, forges, flags } = args;
    let given = flags.read()?;
    if let Some(path) = from {
        return list::run(session, &path, &given, &forges).await;
    }
    let (operator, contract) = (Operator::of(session)?.reading(&forges), session.contract().await?);
    let link = given.issue.clone();
    ensure!(link.is_some() || !(once || issue_json.is_some()), "--once and --issue-json need an --issue.");
    let mut once = match link.clone().filter(|_| once) {
        Some(link) => Some((Once::begin(&operator, &contract).await?, Work::Source(link))),
        None => None,
    };
    if let Some((once, work)) = &once
        && let Some(case) = once.first_case(work)
    {
        return print_existing(&contract, case);
    }
    if let Some((once, work)) = &once
        && let Some((address, case)) = once.earlier_cases(&[work]).await?.remove(work)
    {
        note!("The issue was funded in an earlier contract. To reach its case, add --contract {address}");
        return print_existing(&contract.relative(address), &case);
    }

    let drafted = match link.as_deref().filter(|_| given.wants_draft() || issue_json.is_some()) {
        Some(link) => Some(issue::draft(&given, &issue::read(link, issue_json, &forges).await?)),
        None => None,
    };
    let (now, has_chosen_any_repo) = (contract.overview().await?.now, given.any_repo.is_some());
    let opener = Opener::on(&contract, operator.address, now).await?;
    let opening = opener.read(given, drafted).map_err(terms::explain)?;
    let (order, draft) = (Order::opening(&opening), opening.draft);
    if draft.terms.any_repository && !has_chosen_any_repo {
        note!(
            "Its work may be in any repository. To tie it to one, give --repo, or --any-repo=no for the issue's."
        );
    }

    // A retired contract refuses the case, so its terms would only hide the reason.
    let can_open = contract.known_successor().is_none();
    if can_open && (!session.options.yes || (session.options.dry_run && !output::is_json())) {
        let parts = (0..draft.milestones.len()).flat_map(|index| shown::milestone(&draft, index, now));
        note!("{}\n", shown::terms(&draft, now).into_iter().chain(parts).collect::<Vec<_>>().join("\n"));
        warn_of_line(session, &contract, &draft.summary()).await?;
    }

    if let Some((once, work)) = once.as_mut().filter(|_| !session.options.dry_run) {
        once.await_queue().await?;
        if let Some(case) = once.first_case(work) {
            return print_existing(&contract, case);
        }
    }
    let performed = operator.perform(&contract, &order).await?;
    let id = performed.record().and_then(|record| record.result().ok()?.as_u64());
    if let Some(((once, work), id)) = once.as_mut().zip(id)
        && let Some(case) = once.give_way(work, id).await?
    {
        operator.acknowledge(performed);
        return print_existing(&contract, &case);
    }
    // An interrupted run's case may be what was opened, so the chain is asked. It stands even if that fails.
    let opened = match id {
        Some(id) => contract.case(id).await.unwrap_or(CaseFile { case: Case { id, ..draft.case }, ..draft }),
        None => draft,
    };
    let summary = opened.summary();
    // A dry run has no id.
    let more = json!({ "id": id, "created": id.is_some(), "contract": view::address(contract.address()) });
    operator.print(performed, view::merged(json::draft(&opened, now), more), &paint::headline(&summary, now))
}

/// Before a funder confirms: whether the contract borrows another's record, or an earlier one funds the same work.
async fn warn_of_line(session: &Session, contract: &Contract, new: &Summary) -> Result<()> {
    let line = contract.lineage().await?;
    lineage::warnings(&line).iter().for_each(|warning| note!("{warning}"));
    let docket = async |earlier: &Contract| session.docket(earlier).await;
    let twins = succession::earlier_twins(contract, &line, docket, |row| succession::is_twin(new, row)).await;
    for (address, twin) in twins.found {
        note!("Case {} of the earlier contract {address} already funds this work.", twin.id);
    }
    Ok(())
}

fn print_existing(contract: &Contract, case: &Summary) -> Result<()> {
    let now = contract.client().chain_time();
    if output::is_json() {
        let more = json!({ "created": false, "contract": view::address(contract.address()) });
        return output::json(&view::merged(json::summary(case, now), more));
    }
    note!("This account has a case for that issue already, so it is not funded again.");
    out!("{}", paint::headline(case, now));
    Ok(())
}
