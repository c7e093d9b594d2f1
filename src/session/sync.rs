//! Keeping the docket and the accounts' funds up to date, with few requests.
//!
//! A round asks for what changed. An idle tab makes one a minute, of one request; a hidden tab makes none.

use std::rc::Rc;

use alloy_primitives::Address;
use client::{Contract, Docket, Error, Finality, Kind};
use escrow::{Time, Wei};
use futures_util::lock::Mutex;
use leptos::prelude::*;

use super::{Actor, Funds, Session};
use crate::browser::storage::Store;
use crate::browser::{cache, is_hidden, listen, sleep, spawn, wall_clock};

const TICK_MS: u32 = 5000;
/// Seconds between rounds.
const IDLE: Time = 60;
/// The sandbox in this browser has no limit to respect.
const IDLE_IN_BROWSER: Time = 5;
/// For a hidden tab that must notify, and for an original, whose rounds read every open task.
const IDLE_LONG: Time = 300;
/// After a failure, and at the least between two returns to the tab.
const SOON: Time = 15;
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
    turn: Rc<Mutex<()>>,
    /// Someone asked for a full round since the last one began.
    is_wanted: bool,
    began_at: Time,
    saved_at: Time,
    has_probed: bool,
    /// The last step left changes unread, so the next brings rows though the overview stays the same.
    was_behind: bool,
    /// The options with which the sandbox in this browser was opened.
    pub(super) started_with: String,
    epoch: Option<String>,
    /// The burners for which the faucet has been asked.
    funded: Vec<Address>,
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

    pub(super) fn follow_network(self) {
        self.client().on_wait(move |cause, millis| {
            let reason = match cause {
                // A testnet counts by the second, so a short pause is routine.
                _ if millis < 2000 => return,
                Error::RateLimited { .. } => {
                    format!("The node is limiting requests. Trying again in {} s.", millis.div_ceil(1000))
                }
                _ => format!("{cause}. Trying again."),
            };
            self.connection.set(Connection::Stale(reason));
        });
        listen(&window(), "online", move |_| self.refresh());
        listen(&window(), "offline", move |_| {
            if !self.place.is_in_browser() {
                self.connection.set(Connection::Stale("This device is offline.".into()));
            }
        });
        listen(&document(), "visibilitychange", move |_| {
            self.wall_clock.set(wall_clock());
            if !is_hidden() && (self.place.is_in_browser() || self.has_rested(SOON)) {
                self.refresh();
            }
        });
        spawn(async move {
            let cached = cache::get(&self.place.query()).await.and_then(|text| Docket::load(&text).ok());
            if let Some(cached) = cached.filter(|_| self.docket.read_untracked().overview().is_none()) {
                self.clock_lead.set(cached.now().saturating_sub(cached.synced_at()));
                self.docket.set(cached);
            }
            self.round(true).await;
            loop {
                sleep(TICK_MS).await;
                if !is_hidden() {
                    self.wall_clock.set(wall_clock());
                }
                if untrack(|| self.pause()).is_some_and(|pause| self.has_rested(pause)) {
                    spawn(self.round(true));
                }
            }
        });
    }

    /// How long to wait between rounds; `None` for no rounds at all.
    fn pause(self) -> Option<Time> {
        Some(match self.connection.get() {
            _ if is_hidden() => return self.preferences.notifications.get().then_some(IDLE_LONG),
            Connection::NoContract => return None,
            _ if self.place.is_in_browser() => IDLE_IN_BROWSER,
            _ if self.is_read_only() => IDLE_LONG,
            Connection::Stale(_) => SOON,
            _ => IDLE,
        })
    }

    fn has_rested(self, seconds: Time) -> bool {
        let progress = self.progress.read_value();
        progress.turn.try_lock().is_some() && wall_clock().abs_diff(progress.began_at) >= seconds
    }

    /// Waits for any round that is under way. Unless this is a `poll`, it then runs only if one is still wanted.
    pub(super) async fn round(self, poll: bool) {
        let turn = self.progress.read_value().turn.clone();
        let _turn = turn.lock().await;
        let is_wanted = std::mem::take(&mut self.progress.write_value().is_wanted);
        if is_wanted || poll {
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
        let node = Some(self.client().node().await?);
        if self.node.get_untracked() != node {
            self.node.set(node);
        }

        let contract = untrack(|| self.deployment());
        let (mut has_changed, mut has_more) = (false, false);
        if let Some(contract) = &contract {
            (has_changed, has_more) = self.step(contract).await?;
        }
        self.settle_on(if contract.is_some() { Connection::Live } else { Connection::NoContract });
        let is_outdated = is_wanted || has_changed || matches!(before, Connection::Stale(_));
        if is_outdated && before != Connection::Opening {
            self.changed.notify();
        }

        // After the first rows, so that none of this delays them.
        self.probe().await?;
        self.resume_history(usize::from(!is_wanted));
        if is_outdated || before == Connection::Opening {
            self.read_funds(contract.as_ref()).await?;
        }
        self.withdraw_for_burners();
        while let Some(contract) = contract.as_ref().filter(|_| has_more) {
            has_more = self.step(contract).await?.1;
            has_changed = true;
        }
        self.settle_on(if contract.is_some() { Connection::Live } else { Connection::NoContract });
        if has_changed {
            self.save_docket().await;
        }
        Ok(())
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

    /// Asks once whether a node that is not a public one is `proofworks node`.
    async fn probe(self) -> client::Result<()> {
        if matches!(self.place.network.as_str(), "localnet" | "custom")
            && !self.progress.read_value().has_probed
        {
            self.read_sandbox().await?;
            self.progress.write_value().has_probed = true;
        }
        Ok(())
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

    async fn read_funds(self, contract: Option<&Contract>) -> client::Result<()> {
        let own = untrack(|| if self.is_read_only() { Vec::new() } else { self.own_accounts() });
        let addresses: Vec<Address> = own.iter().map(|(_, address)| *address).collect();
        let client = self.client();
        let mut balances = client.balances(&addresses).await?;

        let burners = &addresses[..own.iter().filter(|(actor, _)| *actor != Actor::Wallet).count()];
        let are_new = self.progress.read_value().funded != burners
            && balances[..burners.len()].iter().all(|wei| *wei == 0);
        if are_new && untrack(|| self.has_faucet()) {
            client.faucet(burners, super::burners::ALLOWANCE).await?;
            self.progress.write_value().funded = burners.to_vec();
            balances = client.balances(&addresses).await?;
        }

        let mut credits = Vec::new();
        let owes_anyone = self.docket.read_untracked().overview().is_some_and(|own| own.registry.credits > 0);
        if let Some(contract) = contract.filter(|_| owes_anyone) {
            let calls: Vec<_> = addresses.iter().map(|address| abi::query::credit(*address).call).collect();
            for credit in client.read_all(contract.address(), &calls, Finality::Accepted).await? {
                credits.push(credit?.as_u128().unwrap_or(0));
            }
        }
        credits.resize(addresses.len(), 0);
        let funds = addresses.into_iter().zip(balances).zip(credits);
        self.funds
            .set(funds.map(|((address, balance), credit)| Funds { address, balance, credit }).collect());
        Ok(())
    }

    pub(crate) fn has_faucet(self) -> bool {
        self.is_sandbox() || self.node.get().is_some_and(|node| node.kind == Kind::Studio)
    }
}
