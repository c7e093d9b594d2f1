//! `proofworks watch`

mod endpoint;
mod webhook;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use anyhow::{Result, ensure};
use client::{Address, Contract, Docket, Scope};
use escrow::{CaseId, Refusal, Status, Summary, Time};
use workflow::hearing::may_need_draw;
use workflow::webhook::Service;
use workflow::{format, input};

use self::endpoint::Endpoint;
use self::webhook::{Posted, Webhook};
use crate::context::session::Session;
use crate::context::summonses;
use crate::render::exit::Exit;
use crate::render::summonses::Heard;
use crate::render::{self, output, paint, text};

/// Slack takes one message a second.
const BETWEEN_POSTS: Duration = Duration::from_secs(1);
/// The longest pause that `--once` waits out, and how often.
const ONCE_WAITS: (u64, usize) = (60, 2);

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
    /// Post what needs this account to Slack, Discord or any endpoint that takes JSON. The URL is a secret, so prefer the variable
    // Read as text, since the parser's message about a bad one would repeat it.
    #[arg(long, value_name = "URL", env = "PROOFWORKS_WEBHOOK", hide_env_values = true)]
    webhook: Option<String>,
    /// slack, discord or json [default: by the webhook's host, else json]
    #[arg(long, value_name = "FORMAT", value_parser = Service::named, requires = "webhook")]
    webhook_format: Option<Service>,
    /// Post what is new and stop, for cron
    #[arg(long, requires = "webhook", conflicts_with = "until")]
    once: bool,
}

pub(crate) async fn run(session: &Session, args: Args) -> Result<()> {
    let endpoint = args.webhook.as_deref().map(|url| Endpoint::new(url, args.webhook_format)).transpose()?;
    let contract = session.contract().await?;
    let mut webhook = endpoint.map(|it| Webhook::open(session, &contract, it, args.case)).transpose()?;
    let scope = args.case.map_or(Scope::Whole, |id| Scope::Part { accounts: Vec::new(), cases: vec![id] });
    let mut docket = session.docket_within(&contract, &scope).await?;
    if let Some(webhook) = webhook.as_mut().filter(|_| args.once || session.options.dry_run) {
        args.case.map(|id| docket.get(id).ok_or(Refusal::TaskNotFound)).transpose()?;
        return post_all(webhook, &contract, &docket).await;
    }
    let mut changed = Vec::from_iter(args.case);
    if args.case.is_none() {
        note!("Watching {} cases. Stop with Ctrl-C.", docket.rows().len());
    }
    let is_watched = |id: &CaseId| args.case.is_none_or(|case| case == *id);
    let unread = docket.rows().iter().map(|row| row.id).filter(is_watched).collect();
    let mut hearings = Hearings { me: session.me().ok().flatten(), unread, told: BTreeMap::new() };
    loop {
        changed.retain(is_watched);
        hearings.unread.extend(&changed);
        let (heard, news) = hearings.read(&contract, &docket).await?;
        for id in changed {
            let row = docket.get(id).ok_or(Refusal::TaskNotFound)?;
            print(row, heard.get(&id), docket.now())?;
            if args.until.contains(&row.status_at(docket.now())) {
                return Ok(());
            }
            if args.case.is_some() && row.status.is_final() {
                ensure!(args.until.is_empty(), "The case ended as {}.", row.status.name());
                return Ok(());
            }
        }
        for line in news {
            if output::is_json() { note!("{line}") } else { out!("{}  {line}", dated(docket.now())) }
        }
        if let Some(webhook) = &mut webhook {
            match webhook.read(&contract, &docket).await {
                Err(error) if error.is_transient() => {
                    note!("{} Still watching.", text::line(&error.to_string()))
                }
                Err(error) => return Err(error.into()),
                Ok(()) => _ = webhook.post(&contract, docket.now()).await?,
            }
        }
        tokio::time::sleep(Duration::from_secs(args.interval.max(1))).await;
        let before = docket.clone();
        match contract.sync_within(&mut docket, &scope).await {
            Err(error) if error.is_transient() => note!("{} Still watching.", text::line(&error.to_string())),
            synced => synced?,
        }
        let falls_due =
            |row: &&Summary| may_need_draw(row, docket.now()) && !may_need_draw(row, before.now());
        hearings.unread.extend(docket.rows().iter().filter(falls_due).map(|row| row.id).filter(is_watched));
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

async fn post_all(webhook: &mut Webhook, contract: &Contract, docket: &Docket) -> Result<()> {
    let (longest, mut waits_left) = ONCE_WAITS;
    webhook.read(contract, docket).await?;
    loop {
        match webhook.post(contract, docket.now()).await? {
            Posted::All => return Ok(()),
            Posted::Some => tokio::time::sleep(BETWEEN_POSTS).await,
            Posted::Later(seconds) if seconds <= longest && waits_left > 0 => {
                waits_left -= 1;
                tokio::time::sleep(Duration::from_secs(seconds)).await;
            }
            Posted::Later(seconds) => {
                let wait = format::length(seconds);
                return Err(Exit::Unreachable.because(format!(
                    "The webhook has not taken everything. A run in {wait} or later posts the rest."
                )));
            }
        }
    }
}

/// What hearings ask of the account, so that each thing is said once.
struct Hearings {
    me: Option<Address>,
    /// The cases that have changed since they were read.
    unread: BTreeSet<CaseId>,
    told: BTreeMap<CaseId, Vec<String>>,
}

impl Hearings {
    /// Also gives the lines that are new.
    async fn read(
        &mut self,
        contract: &Contract,
        docket: &Docket,
    ) -> Result<(BTreeMap<CaseId, Heard>, Vec<String>)> {
        let Some(me) = self.me else { return Ok(Default::default()) };
        let rows = self.unread.iter().filter_map(|id| docket.get(*id));
        let heard = match summonses::read(contract, docket, rows, me).await {
            Err(error) if error.is_transient() => return Ok(Default::default()),
            heard => heard?,
        };
        let mut news = Vec::new();
        for id in std::mem::take(&mut self.unread) {
            let lines = heard.get(&id).map(render::summonses::lines).unwrap_or_default();
            let told = self.told.insert(id, lines.clone()).unwrap_or_default();
            news.extend(lines.into_iter().filter(|line| !told.contains(line)));
        }
        Ok((heard, news))
    }
}

fn dated(now: Time) -> String {
    console::style(format::utc(now)).dim().to_string()
}

fn print(row: &Summary, heard: Option<&Heard>, now: Time) -> Result<()> {
    if output::is_json() {
        return output::json(&render::summonses::row(row, heard, now));
    }
    out!("{}  {}", dated(now), paint::headline(row, now));
    Ok(())
}
