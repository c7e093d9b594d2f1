//! `proofworks wire`

use anyhow::{Context, Result, ensure};
use client::{Ballot, Record, State};
use console::style;
use workflow::format::{self, amount};
use workflow::outbox::{Entry, Outbox, Records};
use workflow::{json, wording};

use crate::context::session::Session;
use crate::render::table::Table;
use crate::render::{output, text, view};
use crate::send::operator;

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
    let (client, outbox) = (&session.client, operator::outbox(session)?);
    let records = outbox.records()?;
    if let Some(id) = args.id {
        return one(session, &outbox, records, &id.trim().to_lowercase(), args.forget).await;
    }
    for name in &records.damaged {
        note!("{}", text::line(&format!("The record {name} cannot be read. It is left as it is.")));
    }
    let mut shown = Vec::new();
    for (place, mut entry) in records.entries.into_iter().enumerate() {
        if place >= args.limit && !entry.is_waiting() {
            continue;
        }
        let is_worth_a_look = entry.is_waiting()
            || outbox.may_have_arrived(&entry)
            || (place < FRESH && !entry.record.is_final());
        // Looking also sends the bytes of one that never arrived, which a dry run must not.
        if is_worth_a_look && !session.options.dry_run {
            outbox.look(&mut entry).await?;
        }
        shown.push(entry.record);
    }
    if output::is_json() {
        return output::json(&view::list(&shown, |record| json::transaction(record, client.network())));
    }
    let mut table = Table::new(&["SENT", "STAGE", "RESULT", "VOTES", "ID", "WHAT"]);
    for record in &shown {
        let agreed = record.votes.iter().filter(|vote| vote.ballot == Ballot::Agree).count();
        let reason = reason(record, client.now()).map(|reason| format!(": {reason}")).unwrap_or_default();
        table.row(vec![
            format::relative(record.created_at, client.now()),
            record.stage.name().into(),
            result(record),
            if record.votes.is_empty() { String::new() } else { format!("{agreed}/{}", record.votes.len()) },
            record.public_id().to_string()[..10].to_owned(),
            text::line(&format!("{}{reason}", record.label)),
        ]);
    }
    table.print_or("Nothing has been sent to this node from here.");
    Ok(())
}

async fn one(session: &Session, outbox: &Outbox, records: Records, id: &str, forgets: bool) -> Result<()> {
    ensure!(id.len() >= 6, "Give at least the first six characters of the id.");
    let is_dry = session.options.dry_run;
    let is_meant = |entry: &Entry| entry.record.public_id().to_string().starts_with(id);
    if let Some(mut entry) = records.entries.into_iter().find(is_meant) {
        if forgets && !is_dry {
            outbox.forget(&entry.name);
        } else if entry.record.id.is_some() || !is_dry {
            outbox.look(&mut entry).await?;
        }
        return show(session, &entry.record);
    }
    if let Some(name) = records.damaged.iter().find(|name| name.to_lowercase().starts_with(id)) {
        ensure!(forgets && !is_dry, "That record cannot be read. --forget removes it.");
        outbox.forget(name);
        note!("The record is removed.");
        return if output::is_json() { output::json(&()) } else { Ok(()) };
    }
    let id = id.parse().ok().context("No transaction from here has an id that starts so.")?;
    let mut record = session.client.track(id).await?;
    session.client.step(&mut record).await?;
    show(session, &record)
}

/// Why it failed, or what it waits for.
fn reason(record: &Record, now: u64) -> Option<String> {
    match record.state() {
        State::Failed(failure) => Some(failure.message.clone()),
        _ => wording::waiting_for(record, now),
    }
}

fn result(record: &Record) -> String {
    match record.state() {
        State::Waiting => style("waiting").yellow(),
        State::Succeeded(_) => style("succeeded").green(),
        State::Failed(_) if record.is_unknown() => style("unknown").yellow(),
        State::Failed(_) => style("failed").red(),
    }
    .to_string()
}

fn show(session: &Session, record: &Record) -> Result<()> {
    let network = session.client.network();
    if output::is_json() {
        return output::json(&json::transaction(record, network));
    }
    out!("{} · {} · {}", record.stage.name(), result(record), text::line(&record.label));
    if let Some(reason) = reason(record, session.client.now()) {
        out!("  Reason    {}", text::line(&reason));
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
