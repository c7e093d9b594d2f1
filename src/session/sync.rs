//! A round: one update of the docket and the accounts' funds, which asks only for what changed.
//!
//! After a write, the docket, the funds and the screen's readings share one request. Work that nobody waits for
//! stops while a node's limits are nearly reached.

use std::rc::Rc;

use alloy_primitives::Address;
use client::{Contract, Docket, Error, NodeFamily};
use escrow::{Time, Wei};
use futures_util::future::{OptionFuture, join};
use futures_util::lock::Mutex;
use leptos::prelude::*;

use super::Session;
use super::schedule::IDLE_LONG;
use crate::browser::storage::Store;
use crate::browser::{cache, sleep, spawn, wall_clock};

/// How many transactions that await finalization an idle round asks a Studio about.
const LOOKS_IN_A_REQUEST: usize = 8;
/// A docket with more rows takes long enough to encode that it is not saved after every change.
const SAVED_AT_ONCE: usize = 1000;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Connection {
    Opening,
    Live,
    /// The last request failed, for this reason. Whatever was read before still shows.
    Stale(String),
    /// The node answers, and no contract is set.
    NoContract,
}

#[derive(Default)]
pub(super) struct Progress {
    /// Held for the length of a round.
    pub(super) turn: Rc<Mutex<()>>,
    /// Someone asked for a full round since the last one began.
    is_wanted: bool,
    pub(super) began_at: Time,
    saved_at: Time,
    /// The last step left changes unread, so the next brings rows though the overview stays the same.
    pub(super) was_behind: bool,
    /// The options with which the sandbox in this browser was opened.
    pub(super) started_with: String,
    epoch: Option<String>,
    /// The burners for which the faucet has been asked.
    pub(super) funded: Vec<Address>,
    /// The contract probably owes someone, so credits are asked for without waiting for the overview to say so.
    pub(super) expects_credit: bool,
    /// Credits that a burner has tried to withdraw, so that a failure is not repeated for ever.
    pub(super) withdrawals: Vec<(Address, Wei)>,
    pub(super) open_reads: u32,
}

impl Session {
    /// Reads everything again, in the background.
    pub(crate) fn refresh(self) {
        self.progress.write_value().is_wanted = true;
        spawn(self.round(false));
    }

    /// Reads everything again, and waits until the screens have it.
    pub(crate) async fn catch_up(self) {
        self.progress.write_value().is_wanted = true;
        self.round(false).await;
        sleep(0).await;
        while self.progress.read_value().open_reads > 0 {
            sleep(10).await;
        }
    }

    /// The contract, once the docket holds all that it does: the one on screen may be saved, or a minute old.
    pub(crate) async fn fully_read(self) -> Result<Contract, String> {
        self.catch_up().await;
        if let Connection::Stale(reason) = self.connection.get_untracked() {
            return Err(reason);
        }
        if self.progress.read_value().was_behind {
            return Err("The docket is still being read. Try again in a minute.".into());
        }
        untrack(|| self.deployment().ok_or_else(|| self.why_no_deployment()))
    }

    /// Waits for any round that is under way. Unless this is a `poll`, it then runs only if one is still wanted,
    /// or if the first has yet to begin.
    pub(super) async fn round(self, poll: bool) {
        let turn = self.progress.read_value().turn.clone();
        let _turn = turn.lock().await;
        let is_wanted = std::mem::take(&mut self.progress.write_value().is_wanted);
        if is_wanted || poll || self.connection.get_untracked() == Connection::Opening {
            self.progress.write_value().began_at = wall_clock();
            if let Err(error) = self.synchronise(is_wanted).await {
                self.fall_behind(&error);
            }
        }
    }

    pub(super) fn fall_behind(self, error: &Error) {
        let reason = error.to_string();
        self.connection.set(Connection::Stale(format!("{}.", reason.trim_end_matches('.'))));
    }

    async fn synchronise(self, is_wanted: bool) -> client::Result<()> {
        let before = self.connection.get_untracked();
        if self.place.is_in_browser() {
            self.start_sandbox().await?;
        } else if self.contract.get_untracked().is_none() {
            self.probe().await?;
        }
        let node = self.client().node().await?;
        if self.node.get_untracked() != Some(node) {
            self.node.set(Some(node));
        }

        let contract = untrack(|| self.deployment());
        let contract = contract.as_ref();
        let is_opening = before == Connection::Opening;
        let is_outdated = !is_opening && (is_wanted || matches!(before, Connection::Stale(_)));
        if is_outdated {
            self.renew_readings();
        }
        // The step goes first, so that the readings are at least as new as the overview.
        let step = OptionFuture::from(contract.map(|contract| self.step(contract)));
        let (step, holdings) =
            join(step, OptionFuture::from(is_outdated.then(|| self.look_up_funds(contract)))).await;
        let (mut has_changed, mut has_more) = step.transpose()?.unwrap_or_default();
        self.settle_on(if contract.is_some() { Connection::Live } else { Connection::NoContract });

        // After the first rows, so that none of this delays them.
        self.probe().await?;
        if has_changed && !is_outdated && !is_opening {
            self.renew_readings();
        }
        self.resume_history(match node.kind {
            _ if is_wanted => 0,
            NodeFamily::Studio => LOOKS_IN_A_REQUEST,
            NodeFamily::Testnet => 1,
        });
        match holdings {
            Some(holdings) => self.take_funds(holdings?, contract).await?,
            None if has_changed || is_opening => {
                self.take_funds(self.look_up_funds(contract).await?, contract).await?
            }
            None => {}
        }
        self.withdraw_for_burners();
        while let Some(contract) = contract.filter(|_| has_more && self.client().has_room_to_spare()) {
            has_more = self.step(contract).await?.1;
            has_changed = true;
        }
        self.settle_on(if contract.is_some() { Connection::Live } else { Connection::NoContract });
        if has_changed && !has_more {
            self.save_docket().await;
        }
        Ok(())
    }

    /// Has every reading read again, in the same request as whatever the round asks next.
    fn renew_readings(self) {
        self.client().gather();
        self.changed.notify();
    }

    fn settle_on(self, connection: Connection) {
        if self.connection.get_untracked() != connection {
            self.connection.set(connection);
        }
    }

    /// One request's worth of the docket. Says whether anything changed, and whether more should follow.
    async fn step(self, contract: &Contract) -> client::Result<(bool, bool)> {
        let cursor = self.docket.read_untracked().cursor();
        let update = contract.fetch(cursor).await?;
        let state = |docket: &Docket| {
            (
                docket.rows().len(),
                docket.overview().map(|own| (own.sequence, own.balance, own.registry.clone())),
            )
        };
        let mut docket = self.docket.write_untracked();
        let before = state(&docket);
        let has_more = docket.apply(update);
        let (now, differs) = (docket.now(), state(&docket) != before);
        drop(docket);
        self.set_clock(now);
        // An original has no sequence, so any of its rows may be new.
        let has_changed = differs || untrack(|| self.is_read_only());
        if has_changed || has_more || self.progress.read_value().was_behind {
            self.docket.notify();
        }
        self.progress.write_value().was_behind = has_more;
        Ok((has_changed, has_more))
    }

    async fn save_docket(self) {
        let is_small = self.docket.read_untracked().rows().len() <= SAVED_AT_ONCE;
        if is_small || wall_clock() > self.progress.read_value().saved_at + IDLE_LONG {
            self.progress.write_value().saved_at = wall_clock();
            let text = self.docket.read_untracked().save();
            cache::set(&self.place.query(), &text).await;
        }
    }

    /// A sandbox that was reset is another chain, to which nothing that is remembered applies.
    pub(super) fn enter_epoch(self, epoch: &str) {
        let key = format!("epoch.{}", self.place.scope());
        let is_other = |known: Option<String>| known.is_some_and(|known| known != epoch);
        let was_reset = is_other(Store::Browser.get(&key));
        if was_reset {
            Store::Browser.keys(&self.history_prefix()).iter().for_each(|key| Store::Browser.remove(key));
        }
        let _ = Store::Browser.set(&key, epoch);
        let seen = self.progress.write_value().epoch.replace(epoch.into());
        if was_reset || is_other(seen) {
            self.progress.write_value().funded.clear();
            self.docket.set(Docket::default());
            self.load_history();
            self.refresh();
        }
    }

    pub(crate) fn has_faucet(self) -> bool {
        self.is_sandbox() || self.node.get().is_some_and(|node| node.kind == NodeFamily::Studio)
    }
}
