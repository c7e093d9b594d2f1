//! `proofworks repo`: one repository's open bounties, totals and contributors.

use anyhow::Result;
use client::Address;
use console::style;
use workflow::format::{amount, short_address};
use workflow::repository::{self, Reader, Report, Request};
use workflow::{input, json};

use crate::context::session::Session;
use crate::context::web::Forges;
use crate::render::table::Table;
use crate::render::{lineage, output, text};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The repository, by its name or a link
    #[arg(value_name = "OWNER/NAME", value_parser = input::repository)]
    repository: String,
    /// Only the cases that this address opened
    #[arg(long, value_name = "ADDRESS", value_parser = input::address)]
    funder: Option<Address>,
    #[command(flatten)]
    forges: Forges,
}

pub(crate) async fn run(session: &Session, args: Args) -> Result<()> {
    let contract = session.contract().await?;
    let (docket, line) = (session.docket(&contract).await?, contract.lineage().await?);
    let github = args.forges.replay(|web| repository::look_up(web, &args.repository)).await;
    let request = Request { name: args.repository, funder: args.funder, github };
    let report =
        Reader::default().report(&contract, &request, &request.rows(docket.rows()), docket.now()).await?;
    report.warnings.iter().for_each(|warning| note!("{warning}"));
    lineage::note_earlier(&line, "the cases");
    lineage::warn(&line);
    if output::is_json() {
        return output::json(&serde_json::json!(json::repository(&request, &report, docket.now())));
    }
    if report.funders.is_empty() {
        note!("No case holds or has paid anything for {}.", request.name);
        return Ok(());
    }
    out!("{}\n{}\n", style(&request.name).bold(), repository::CAUTION);
    for (name, wei) in report.totals() {
        out!("  {} {}", style(format!("{name:<21}")).dim(), amount(wei));
    }
    bounties(&report);
    contributors(&report);
    funders(&report);
    Ok(())
}

fn heading(text: &str) {
    out!("\n{}", style(text).bold());
}

fn bounties(report: &Report) {
    heading("Open bounties");
    let mut table = Table::new(&["CASE", "REWARD", "ENTRIES", "FUNDER", "TITLE"]);
    for bounty in &report.open {
        let row = &bounty.row;
        table.row(vec![
            format!("#{}", row.id),
            amount(row.held),
            row.entries.to_string(),
            short_address(row.creator),
            text::line(&row.title),
        ]);
    }
    table.print_or("None is open.");
    for bounty in report.open.iter().filter(|bounty| !bounty.cautions.is_empty()) {
        out!("! #{} {}.", bounty.row.id, text::line(&bounty.cautions.join(", ")));
    }
}

fn contributors(report: &Report) {
    heading("Contributors");
    let mut table = Table::new(&["LOGIN", "MERGED", "FUNDERS", "EARNED"]);
    for it in &report.contributors {
        table.row(vec![
            text::line(&it.login),
            it.pulls.to_string(),
            it.funders.to_string(),
            amount(it.earned),
        ]);
    }
    table.print_or("Nobody has been paid for a merged pull request yet.");
}

fn funders(report: &Report) {
    heading("Funders");
    let mut table = Table::new(&["ADDRESS", "CASES", "IN ESCROW", "PAID FOR MERGED WORK"]);
    for it in &report.funders {
        table.row(vec![
            it.address.to_string(),
            it.cases.to_string(),
            amount(it.in_escrow),
            amount(it.paid_for_merged),
        ]);
    }
    table.print_or("");
}
