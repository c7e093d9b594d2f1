//! `proofworks watch`

use std::time::Duration;

use anyhow::{Result, ensure};
use escrow::{CaseId, Refusal, Status, Summary, Time};
use workflow::{format, input, json};

use crate::context::session::Session;
use crate::render::{output, paint, text};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// One case to watch until it ends [default: the whole docket]
    #[arg(value_parser = input::case_number)]
    case: Option<CaseId>,
    /// Stop once the case has one of these statuses; fail if it ends without
    #[arg(long, value_name = "STATUS", value_delimiter = ',', value_parser = input::status, requires = "case")]
    until: Vec<Status>,
    /// The time between looks
    #[arg(long, value_name = "LENGTH", default_value = "30s", value_parser = input::length)]
    interval: u64,
}

pub(crate) async fn run(session: &Session, args: Args) -> Result<()> {
    let contract = session.contract().await?;
    let mut docket = session.docket(&contract).await?;
    let mut changed = Vec::from_iter(args.case);
    if args.case.is_none() {
        note!("Watching {} cases. Stop with Ctrl-C.", docket.rows().len());
    }
    loop {
        for id in changed.into_iter().filter(|id| args.case.is_none_or(|case| case == *id)) {
            let row = docket.get(id).ok_or(Refusal::TaskNotFound)?;
            print(row, docket.now())?;
            if args.until.contains(&row.status_at(docket.now())) {
                return Ok(());
            }
            if args.case.is_some() && row.status.is_final() {
                ensure!(args.until.is_empty(), "The case ended as {}.", row.status.name());
                return Ok(());
            }
        }
        tokio::time::sleep(Duration::from_secs(args.interval.max(1))).await;
        let before = docket.clone();
        match contract.sync(&mut docket).await {
            Err(error) if error.is_transient() => note!("{} Still watching.", text::line(&error.to_string())),
            synced => synced?,
        }
        changed = docket
            .rows()
            .iter()
            .rev()
            .filter(|row| {
                let is_same =
                    |old: &Summary| old == *row && old.status_at(before.now()) == row.status_at(docket.now());
                !before.get(row.id).is_some_and(is_same)
            })
            .map(|row| row.id)
            .collect();
    }
}

fn print(row: &Summary, now: Time) -> Result<()> {
    if output::is_json() {
        return output::json(&json::summary(row, now));
    }
    out!("{}  {}", console::style(format::utc(now)).dim(), paint::headline(row, now));
    Ok(())
}
