//! `proofworks export`

use anyhow::{Result, ensure};
use client::{Address, Contract};
use escrow::Time;
use escrow::read::LedgerRow;
use workflow::statement::{Filter, PARTIAL_LEDGER, Statement};
use workflow::{input, json};

use crate::context::session::Session;
use crate::render::{lineage, output, progress, text};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// [default: your own]
    #[arg(value_parser = input::address)]
    address: Option<Address>,
    /// The first day, in UTC, such as 2027-01-01
    #[arg(long, value_name = "DATE", value_parser = input::day_start)]
    from: Option<Time>,
    /// The last day, which is included
    #[arg(long, value_name = "DATE", value_parser = input::day_end)]
    to: Option<Time>,
    /// Only the cases of this repository
    #[arg(long, value_name = "OWNER/NAME", value_parser = input::repository)]
    repo: Option<String>,
}

/// The account's ledger. A long one shows how far it has been read.
pub(super) async fn ledger(contract: &Contract, account: Address) -> client::Result<Vec<LedgerRow>> {
    let show = |percent| progress::show("Reading the ledger", &format!("{percent}%"), None);
    let rows = contract.ledger_with_progress(account, &show).await;
    progress::clear();
    rows
}

pub(crate) async fn run(session: &Session, args: Args) -> Result<()> {
    let Args { address, from, to, repo } = args;
    ensure!(from.zip(to).is_none_or(|(from, to)| from <= to), "--from is later than --to.");
    let (account, contract) = (session.or_mine(address)?, session.contract().await?);
    let statement = Statement::new(account, ledger(&contract, account).await?, &Filter { from, to, repo });
    if contract.has_other_rules().await? {
        note!("{PARTIAL_LEDGER}");
    }
    let line = contract.lineage().await?;
    lineage::note_earlier(&line, "the ledger");
    lineage::note_gaps(&line.gap);
    if output::is_json() {
        return output::json(&json::statement(&statement));
    }
    out!("{}", text::block(&statement.csv()).trim_end_matches('\n'));
    if statement.is_empty() {
        note!("The ledger has no such line for {account}.");
    }
    Ok(())
}
