//! `proofworks wire`

use anyhow::{Context, Result, ensure};
use client::{Ballot, Record, State};
use console::style;
use workflow::format::{self, amount};

use crate::context::session::Session;
use crate::render::table::Table;
use crate::render::{output, text, view};
use crate::send::journal::Journal;

/// How many decided transactions are looked up again. Each costs requests, so older ones show their last known stage.
const FRESH: usize = 4;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A transaction to show in full: the start of a listed id, or the whole id of anyone's
    id: Option<String>,
    /// Stop waiting for that transaction, so that it no longer holds up the account. It may still go through
    #[arg(long, requires = "id")]
    forget: bool,
    /// How many to list
    #[arg(long, short = 'n', value_name = "N", default_value_t = 10)]
    limit: usize,
}

pub(crate) async fn run(session: &Session, args: Args) -> Result<()> {
    let (client, journal) = (&session.client, Journal::of(session));
    let mut records = journal.records()?;
    records.reverse();
    if let Some(id) = args.id.map(|id| id.trim().to_lowercase()) {
        ensure!(id.len() >= 6, "Give at least the first six characters of the id.");
        let mut record = match records.into_iter().find(|record| name(record).starts_with(&id)) {
            Some(record) if args.forget && !session.options.dry_run => {
                journal.remove(&record)?;
                return show(session, &record);
            }
            Some(record) => record,
            None => {
                client
                    .track(id.parse().ok().context("No transaction from here has an id that starts so.")?)
                    .await?
            }
        };
        if record.id.is_some() || !session.options.dry_run {
            client.step(&mut record).await?;
        }
        return show(session, &record);
    }

    let mut shown = Vec::new();
    for (place, mut record) in records.into_iter().enumerate() {
        if place >= args.limit && record.state() != State::Waiting {
            continue;
        }
        let is_worth_a_look = record.state() == State::Waiting || (place < FRESH && !record.is_final());
        // Looking also sends the bytes of one that never arrived, which a dry run must not.
        if is_worth_a_look && !session.options.dry_run {
            client.step(&mut record).await?;
            journal.save(&record).map_err(anyhow::Error::msg)?;
        }
        shown.push(record);
    }
    if output::is_json() {
        return output::json(&view::list(&shown, |record| view::record(record, client.network())));
    }
    let mut table = Table::new(&["SENT", "STAGE", "RESULT", "VOTES", "ID", "WHAT"]);
    for record in &shown {
        let agreed = record.votes.iter().filter(|vote| vote.ballot == Ballot::Agree).count();
        let reason = if let State::Failed(failure) = record.state() {
            format!(": {}", failure.message)
        } else {
            String::new()
        };
        table.row(vec![
            format::relative(record.created_at, client.now()),
            record.stage.name().into(),
            result(record),
            if record.votes.is_empty() { String::new() } else { format!("{agreed}/{}", record.votes.len()) },
            name(record)[..10].to_owned(),
            text::line(&format!("{}{reason}", record.label)),
        ]);
    }
    table.print_or("Nothing has been sent to this node from here.");
    Ok(())
}

/// Its id, or until it has one its hash.
fn name(record: &Record) -> String {
    record.id.or(record.hash).unwrap_or(record.key).to_string()
}

fn result(record: &Record) -> String {
    match record.state() {
        State::Waiting => style("waiting").yellow(),
        State::Succeeded(_) => style("succeeded").green(),
        State::Failed(failure) if failure.kind == client::FailureKind::Unknown => style("unknown").yellow(),
        State::Failed(_) => style("failed").red(),
    }
    .to_string()
}

fn show(session: &Session, record: &Record) -> Result<()> {
    let network = session.client.network();
    if output::is_json() {
        return output::json(&view::record(record, network));
    }
    out!("{} · {} · {}", record.stage.name(), result(record), text::line(&record.label));
    if let State::Failed(failure) = record.state() {
        out!("  Reason    {}", text::line(&failure.message));
    }
    record.id.iter().for_each(|id| out!("  Id        {id}"));
    record.trail.iter().for_each(|step| out!("  Stage     {}  {}", format::utc(step.at), step.stage.name()));
    record.votes.iter().for_each(|vote| out!("  Vote      {}  {}", vote.validator, vote.ballot.name()));
    for transfer in &record.transfers {
        out!("  Transfer  {} to {}  {}", amount(transfer.value), transfer.to, transfer.stage.name());
    }
    record.id.and_then(|id| network.transaction_link(id)).iter().for_each(|link| out!("  Explorer  {link}"));
    Ok(())
}
