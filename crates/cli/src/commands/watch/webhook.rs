//! `watch --webhook`: works out what needs the account at each look, and posts what the endpoint has not been told.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::PathBuf;

use alloy_primitives::{hex, keccak256};
use anyhow::{Context, Result, bail};
use client::{Address, Contract, Docket};
use escrow::{CaseFile, CaseId, Summary, Time, limits};
use serde::{Deserialize, Serialize};
use workflow::format::{counted, length};
use workflow::next_step::{Need, may_concern, needs};
use workflow::webhook::{Message, Notice, Told};

use super::endpoint::{Endpoint, Failure};
use crate::context::home;
use crate::context::session::Session;
use crate::render::case::offers::command;
use crate::render::output;

/// The pause after a failed post. It doubles with each, and stays well within the shortest window.
const FIRST_PAUSE: u64 = 1;
const LONGEST_PAUSE: u64 = 600;

pub(super) struct Webhook {
    endpoint: Endpoint,
    account: Address,
    only: Option<CaseId>,
    is_dry_run: bool,
    /// Each with its row as it was when the case was read.
    cases: BTreeMap<CaseId, (Summary, CaseFile)>,
    state: State,
    saved: State,
    path: PathBuf,
    _alone: Option<File>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct State {
    told: Told,
    /// The cases that the account has a part in. Later workers can push it out of a case's row.
    followed: BTreeSet<CaseId>,
    failures: u32,
    /// On the wall clock.
    paused_until: Time,
}

pub(super) enum Posted {
    /// The endpoint knows of everything.
    All,
    /// As many as one message holds.
    Some,
    /// The rest waits for this many seconds.
    Later(u64),
}

impl Webhook {
    pub(super) fn open(
        session: &Session,
        contract: &Contract,
        endpoint: Endpoint,
        only: Option<CaseId>,
    ) -> Result<Self> {
        let (account, is_dry_run) = (session.or_mine(None)?, session.options.dry_run);
        let name = keccak256(format!(
            "{} {account} {} {}",
            endpoint.digest(),
            contract.address(),
            only.unwrap_or(0)
        ));
        let path = session.directory.join(format!("webhook-1-{}.json", hex::encode(&name[..12])));
        let lock = || {
            home::try_lock(&path.with_extension("lock"))?
                .context("Another watch is posting the same to this webhook.")
        };
        let _alone = (!is_dry_run).then(lock).transpose()?;
        let state: State =
            home::read(&path)?.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default();
        Ok(Self {
            endpoint,
            account,
            only,
            is_dry_run,
            cases: BTreeMap::new(),
            saved: state.clone(),
            state,
            path,
            _alone,
        })
    }

    /// Reads the account's cases that have changed.
    pub(super) async fn read(&mut self, contract: &Contract, docket: &Docket) -> client::Result<()> {
        let is_on_roster = docket.overview().is_some_and(|it| it.registry.roster.contains(&self.account));
        let is_watched = |row: &&Summary| {
            let is_followed = self.state.followed.contains(&row.id) && !row.status.is_final();
            self.only.is_none_or(|id| id == row.id)
                && (is_followed || may_concern(row, self.account, is_on_roster, docket.now()))
        };
        let rows: BTreeMap<CaseId, &Summary> =
            docket.rows().iter().filter(is_watched).map(|row| (row.id, row)).collect();
        self.cases.retain(|id, (read_at, _)| rows.get(id).is_some_and(|row| *row == read_at));
        self.state.followed.retain(|id| rows.contains_key(id));
        self.state.told.keep_only(|id| rows.contains_key(&id));
        let unread: Vec<CaseId> = rows.keys().copied().filter(|id| !self.cases.contains_key(id)).collect();
        for ids in unread.chunks(8) {
            for case in contract.cases(ids).await?.0 {
                if case.is_party(self.account, docket.now()) {
                    self.state.followed.insert(case.id);
                }
                self.cases.insert(case.id, (rows[&case.id].clone(), case));
            }
        }
        Ok(())
    }

    /// Posts at most one message. `now` is the chain's time.
    pub(super) async fn post(&mut self, contract: &Contract, now: Time) -> Result<Posted> {
        let posted = self.try_post(contract, now).await;
        if self.state != self.saved && !self.is_dry_run {
            home::write(&self.path, &serde_json::to_string(&self.state)?)?;
            self.saved = self.state.clone();
        }
        posted
    }

    async fn try_post(&mut self, contract: &Contract, now: Time) -> Result<Posted> {
        let news = self.news(now);
        if news.is_empty() && self.state.told.is_greeted {
            return Ok(Posted::All);
        }
        // The clock may have been set back.
        let wait = self.state.paused_until.saturating_sub(contract.client().now());
        if (1..=limits::HOUR).contains(&wait) && !self.is_dry_run {
            return Ok(Posted::Later(wait));
        }
        let count = news.len();
        let message = Message::new(self.endpoint.service, self.account, contract.address(), news);
        if self.is_dry_run {
            output::json(&message.body)?;
        } else if let Err(failure) = self.endpoint.post(&message.body).await {
            return self.pause(failure, contract.client().now());
        } else {
            note!("Posted {} to the webhook.", counted(message.notices.len(), "notice"));
        }
        self.state.told.add(&message.notices);
        self.state.failures = 0;
        Ok(if message.notices.len() == count { Posted::All } else { Posted::Some })
    }

    fn news(&mut self, now: Time) -> Vec<Notice> {
        let mut news = Vec::new();
        for (id, (_, case)) in &self.cases {
            // Time can close a hearing, and a case that is read shows that only once.
            let is_ahead = case.is_ahead;
            let mut case = case.clone().at(now);
            case.is_ahead |= is_ahead;
            let notice = |need: Need| {
                let command = command(&case, &need.offer);
                Notice::new(&case, need, command, now)
            };
            news.extend(
                self.state.told.news(*id, needs(&case, self.account, now).into_iter().map(notice).collect()),
            );
        }
        news
    }

    fn pause(&mut self, failure: Failure, wall_clock: Time) -> Result<Posted> {
        let (cause, asked) = match failure {
            Failure::Refused(status) => bail!(
                "The webhook refuses posts (status {status}). It may have been deleted, or its channel archived: check its URL."
            ),
            Failure::Passing { cause, wait } => (cause, wait),
        };
        let own = (FIRST_PAUSE << self.state.failures.min(10)).min(LONGEST_PAUSE);
        // The clock gives whole seconds, of which the first may be all but over.
        let wait = asked.unwrap_or(0).max(own).min(limits::HOUR - 1) + 1;
        (self.state.failures, self.state.paused_until) =
            (self.state.failures.saturating_add(1), wall_clock + wait);
        note!("The webhook {cause}. The next try is in {} at the earliest.", length(wait));
        Ok(Posted::Later(wait))
    }
}
