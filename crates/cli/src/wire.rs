//! `proofworks wire`

use anyhow::{Context, Result};
use client::{Ballot, Record, State};
use console::style;

use crate::journal::Journal;
use crate::paint::amount;
use crate::session::Session;
use crate::table::Table;
use crate::{output, text, view, when};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A transaction to show in full: the start of a listed id, or the whole id of anyone's
    id: Option<String>,
    /// How many to list
    #[arg(long, short = 'n', value_name = "N", default_value_t = 10)]
    limit: usize,
}

pub(crate) async fn run(session: &Session, args: Args) -> Result<()> {
    let (client, journal) = (&session.client, Journal::of(session));
    let mut records = journal.records()?;
    records.reverse();
    if let Some(id) = args.id.map(|id| id.trim().to_lowercase()) {
        let mut record = match records
            .into_iter()
            .find(|record| record.id.is_some_and(|own| own.to_string().starts_with(&id)))
        {
            Some(record) => record,
            None => {
                client
                    .track(id.parse().ok().context("No transaction from here has an id that starts so.")?)
                    .await?
            }
        };
        client.step(&mut record).await?;
        return show(session, &record);
    }

    let mut shown = Vec::new();
    for (place, mut record) in records.into_iter().enumerate() {
        if place >= args.limit && record.state() != State::Waiting {
            continue;
        }
        // Looking again would send the bytes of one that never arrived.
        if !record.is_final() && !session.options.dry_run {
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
            when::relative(record.created_at, client.now()),
            record.stage.name().into(),
            result(record),
            if record.votes.is_empty() { String::new() } else { format!("{agreed}/{}", record.votes.len()) },
            record.id.map(|id| id.to_string()[..10].to_owned()).unwrap_or_default(),
            text::line(&format!("{}{reason}", record.label)),
        ]);
    }
    table.print_or("Nothing has been sent to this node from here.");
    Ok(())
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
    record.trail.iter().for_each(|step| out!("  Stage     {}  {}", when::stamp(step.at), step.stage.name()));
    record.votes.iter().for_each(|vote| out!("  Vote      {}  {}", vote.validator, vote.ballot.name()));
    for transfer in &record.transfers {
        out!("  Transfer  {} to {}  {}", amount(transfer.value), transfer.to, transfer.stage.name());
    }
    record.id.and_then(|id| network.transaction_link(id)).iter().for_each(|link| out!("  Explorer  {link}"));
    Ok(())
}
