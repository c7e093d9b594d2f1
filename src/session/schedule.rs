//! When rounds run. An idle tab makes one a minute, of one request; a hidden tab makes none.

use client::{Docket, Error, Wait};
use escrow::Time;
use leptos::prelude::*;

use super::{Connection, Session};
use crate::browser::{cache, is_hidden, listen, sleep, spawn, wall_clock};

const TICK_MS: u32 = 5000;
/// Seconds between rounds.
const IDLE: Time = 60;
/// The sandbox in this browser has no limit to respect.
const IDLE_IN_BROWSER: Time = 5;
/// For a hidden tab that must notify, and for an original, whose rounds read every open task.
pub(super) const IDLE_LONG: Time = 300;
/// After a failure, and at the least between two returns to the tab.
const SOON: Time = 15;

impl Session {
    pub(super) fn follow_network(self) {
        self.client().on_wait(move |cause, millis| self.explain_wait(cause, millis));
        listen(&window(), "online", move |_| self.refresh());
        listen(&window(), "offline", move |_| {
            if !self.place.is_in_browser() {
                self.connection.set(Connection::Stale("This device is offline.".into()));
                // A round under way may still report success, and a node on this device stays within reach.
                self.refresh();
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
                let is_due = untrack(|| self.pause()).is_some_and(|pause| self.has_rested(pause));
                // An hour's limit can stay nearly reached for long, and the docket must not fall that far behind.
                if is_due && (self.client().has_room_to_spare() || self.has_rested(IDLE_LONG)) {
                    spawn(self.round(true));
                }
            }
        });
    }

    fn explain_wait(self, cause: Wait<'_>, millis: u64) {
        let seconds = millis.div_ceil(1000);
        let go_stale = |reason| self.connection.set(Connection::Stale(reason));
        match cause {
            // A testnet counts by the second, so a short pause is routine.
            _ if millis < 2000 => {}
            Wait::Room => {
                let text = format!("Waiting up to {seconds} s to stay within the node's request limit…");
                self.announce_for(text, millis as u32);
            }
            Wait::Retry(Error::RateLimited { .. }) => {
                go_stale(format!("The node is limiting requests. Trying again in {seconds} s."));
            }
            Wait::Retry(error) => go_stale(format!("{error}. Trying again.")),
        }
    }

    /// How long to wait between rounds; `None` for no rounds at all.
    fn pause(self) -> Option<Time> {
        Some(match self.connection.get() {
            _ if is_hidden() => return self.preferences.notifications.get().then_some(IDLE_LONG),
            Connection::NoContract => return None,
            _ if self.place.is_in_browser() => IDLE_IN_BROWSER,
            Connection::Live if self.progress.read_value().was_behind => 0,
            _ if self.is_read_only() => IDLE_LONG,
            Connection::Stale(_) => SOON,
            _ => IDLE,
        })
    }

    fn has_rested(self, seconds: Time) -> bool {
        let progress = self.progress.read_value();
        progress.turn.try_lock().is_some() && wall_clock().abs_diff(progress.began_at) >= seconds
    }
}
