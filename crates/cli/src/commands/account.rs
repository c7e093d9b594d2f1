//! The commands about accounts.

use anyhow::Result;
use client::{Address, Contract, Lineage};
use console::style;
use escrow::{Author, Wei};
use normalize::{parse_address, parse_gen};
use serde_json::{Map, Value, json};
use workflow::format::amount;
use workflow::statement::{Filter, PARTIAL_LEDGER, Statement, Total};
use workflow::{json, succession};

use crate::context::session::Session;
use crate::render::paint::bar;
use crate::render::table::Table;
use crate::render::view::{self, wei};
use crate::render::{lineage, output, text};
use crate::send::withdraw;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Move an account's credit, in this contract and any earlier one, into its balance
    Withdraw,
    /// Show an account's balance, credit, totals, reputation and scores
    Account {
        /// [default: your own]
        #[arg(value_parser = parse_address)]
        address: Option<Address>,
    },
    /// List the workers who have earned the most by verdicts and rulings
    Leaders,
    /// Get test GEN from a Studio or a sandbox node
    Faucet {
        /// How much, in GEN
        #[arg(value_parser = parse_gen, default_value = "100")]
        amount: Wei,
        /// [default: your own account]
        #[arg(long, value_name = "ADDRESS", value_parser = parse_address)]
        to: Option<Address>,
    },
}

pub(crate) async fn run(session: &Session, command: Command) -> Result<()> {
    match command {
        Command::Account { address } => account(session, session.or_mine(address)?).await,
        Command::Leaders => leaders(session).await,
        Command::Faucet { amount, to } => faucet(session, session.or_mine(to)?, amount).await,
        Command::Withdraw => withdraw::run(session).await,
    }
}

/// What waits for an account because of earlier deployments, all of which `withdraw` collects.
pub(crate) struct Elsewhere {
    line: Lineage,
    credits: succession::Credits,
    held: Vec<(Author, Wei)>,
}

impl Elsewhere {
    pub(crate) async fn read(contract: &Contract, address: Address) -> Result<Self> {
        let line = contract.lineage().await?;
        let credits = succession::earlier_credits(contract, &line, address).await;
        Ok(Self { line, credits, held: succession::held_for(contract, address).await? })
    }

    pub(crate) fn json(&self) -> Value {
        let credit = |(contract, credit): &(Address, Wei)| json!({ "contract": view::address(*contract), "credit": wei(*credit) });
        let held = |(author, held): &(Author, Wei)| json!({ "login": author.login, "held": wei(*held) });
        json!({ "earlier_credits": view::list(&self.credits.owed, credit), "held_pay": view::list(&self.held, held) })
    }

    fn print(&self) {
        for (contract, credit) in &self.credits.owed {
            out!("              {} to withdraw from the earlier contract {contract}", amount(*credit));
        }
        for (author, held) in &self.held {
            out!("              {} to withdraw, held for {}", amount(*held), text::line(&author.login));
        }
    }

    fn note(&self) {
        lineage::note_earlier(&self.line, "its cases and totals");
        lineage::note_gaps(self.credits.gaps.iter().filter(|gap| Some(*gap) != self.line.gap.as_ref()));
        lineage::warn(&self.line);
    }
}

async fn account(session: &Session, address: Address) -> Result<()> {
    let contract = session.contract().await?;
    let (balance, account) = (session.client.balance(address).await?, contract.account(address).await?);
    if contract.was_read_alone() {
        note!("{}", succession::READ_ALONE);
    }
    let elsewhere = Elsewhere::read(&contract, address).await?;
    let scores = if account.score_count > 0 { contract.scores(address).await? } else { Vec::new() };
    let totals =
        Statement::new(address, super::export::ledger(&contract, address).await?, &Filter::default())
            .totals();
    if output::is_json() {
        let totals: Map<_, _> = totals
            .iter()
            .map(|total| (total.column.trim_end_matches("_gen").into(), wei(total.amount)))
            .collect();
        let more = json!({ "scores": view::list(&scores, json::score), "totals": totals });
        elsewhere.note();
        let more = view::merged(more, elsewhere.json());
        return output::json(&view::merged(json::account(address, balance, &account), more));
    }
    let escrow::Account {
        tasks_created, tasks_canceled, tasks_completed, open_claims, claims_lapsed, ..
    } = account;
    out!("{address}");
    out!("  Balance     {}", amount(balance));
    out!("  Credit      {}{}", amount(account.credit), if account.credit > 0 { " to withdraw" } else { "" });
    elsewhere.print();
    out!(
        "  As creator  {tasks_created} opened, {tasks_canceled} canceled; {} paid, {} refunded",
        amount(account.total_paid),
        amount(account.total_refunded)
    );
    out!(
        "  As worker   {tasks_completed} completed; {} earned, {} in tips",
        amount(account.total_earned),
        amount(account.total_tips)
    );
    out!(
        "  Verdicts    {} approved, {} partial, {} rejected",
        account.tasks_approved,
        account.tasks_partial,
        account.tasks_rejected
    );
    out!("  Claims      {open_claims} open, {claims_lapsed} lapsed");
    for score in scores.iter().rev().take(10) {
        let place = score.contract.map(|contract| format!(", in the earlier contract {contract}"));
        let (case, bar) = (format!("#{}", score.case), bar(score.score, 20));
        out!("  {case:<11} {bar}% of {}{}", amount(score.amount), place.unwrap_or_default());
    }
    if !totals.is_empty() {
        let width = totals.iter().map(|total| total.label.len()).max().unwrap_or(0);
        let (counted, since): (Vec<&Total>, Vec<&Total>) = totals.iter().partition(|total| total.is_in_net);
        out!("\n{}", style("In and out").bold());
        for total in counted {
            out!(
                "  {:<width$}  {}{}",
                total.label,
                if total.is_outgoing { '-' } else { '+' },
                amount(total.amount)
            );
        }
        if !since.is_empty() {
            out!("\n{}", style("What became of it").bold());
            since.iter().for_each(|total| out!("  {:<width$}  {}", total.label, amount(total.amount)));
        }
        if contract.has_other_rules().await? {
            note!("{PARTIAL_LEDGER}");
        }
    }
    elsewhere.note();
    Ok(())
}

async fn leaders(session: &Session) -> Result<()> {
    let contract = session.contract().await?;
    let leaders = contract.leaderboard().await?;
    if output::is_json() {
        return output::json(&view::list(&leaders, json::leader));
    }
    // An earlier deployment did not count where the pay came from.
    let is_counted = !contract.has_other_rules().await?;
    let count = |count: u32| if is_counted { count.to_string() } else { "?".into() };
    let mut table = Table::new(&["RANK", "WORKER", "CASES", "PAYERS", "REPOSITORIES", "EARNED"]);
    for (rank, leader) in (1..).zip(&leaders) {
        table.row(vec![
            format!("{rank}"),
            leader.address.to_string(),
            leader.tasks_completed.to_string(),
            count(leader.payers),
            count(leader.repositories),
            amount(leader.total_earned),
        ]);
    }
    table.print_or("Nobody has been paid for judged work yet.");
    lineage::note_earlier(&contract.lineage().await?, "the leaders");
    Ok(())
}

async fn faucet(session: &Session, to: Address, wanted: Wei) -> Result<()> {
    if !session.options.dry_run {
        session.client.faucet(&[to], wanted).await?;
    }
    let balance = session.client.balance(to).await?;
    if output::is_json() {
        return output::json(&json!({ "address": view::address(to), "balance": wei(balance) }));
    }
    out!("{to} holds {}.", amount(balance));
    Ok(())
}
