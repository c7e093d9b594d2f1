//! The session as the screen that `workflow::sync` keeps up to date: its news become signals.

use std::any::Any;

use client::{Contract, Docket, Error, NodeFamily, Pending, Scope, Wait};
use leptos::prelude::*;
use workflow::sync::{Attention, Holder, News, Screen, Syncer};

use super::{Actor, Session};
use crate::browser::{cache, early, is_hidden, listen, lock, sleep, spawn, wall_clock};

const TICK_MS: u32 = 5000;

impl Screen for Session {
    fn start_chain(&self) -> Pending<'_, client::Result<()>> {
        Box::pin(async { if self.place.is_in_browser() { self.start_sandbox().await } else { Ok(()) } })
    }

    fn contract(&self) -> Option<Contract> {
        untrack(|| self.deployment())
    }

    fn holders(&self) -> Vec<Holder> {
        let holder = |(actor, address)| Holder { address, is_burner: actor != Actor::Wallet };
        untrack(|| self.own_accounts()).into_iter().map(holder).collect()
    }

    fn scope(&self) -> Scope {
        if self.needs_whole_docket.get_untracked() { Scope::Whole } else { self.own_part.get_untracked() }
    }

    fn with_docket(&self, borrower: &mut dyn FnMut(&mut Docket)) {
        borrower(&mut self.docket.write_untracked());
    }

    fn lock_faucet(&self) -> Pending<'_, Result<Box<dyn Any>, String>> {
        Box::pin(async { Ok(Box::new(lock::acquire(&format!("faucet.{}", self.place.scope())).await?) as _) })
    }

    fn tell(&self, news: News) {
        let session = *self;
        match news {
            News::Connection(connection) => self.connection.set(connection),
            News::Node(node) if self.node.get_untracked() == Some(node) => {}
            News::Node(node) => self.node.set(Some(node)),
            News::Sandbox(info) => self.show_sandbox(info),
            News::Reset => self.refresh(),
            News::Clock(time) => self.set_clock(time),
            News::Rows => self.docket.notify(),
            News::Saved(text) => spawn(async move { cache::set(&session.place.query(), &text).await }),
            News::Outdated => self.changed.notify(),
            News::Lineage(lineage) => self.show_lineage(lineage),
            News::Funds(funds) => self.funds.set(funds),
            News::Credit(funds) => self.withdraw_for_burner(funds),
            News::Transactions { looks, chain_has_changed } => self.resume_history(looks, chain_has_changed),
        }
    }
}

impl Session {
    pub(super) fn syncer(self) -> &'static Syncer {
        self.syncer.get_value().expect("a session has its syncer from the start")
    }

    pub(super) fn follow_network(self) {
        let syncer: &Syncer = Box::leak(Box::new(Syncer::new(self.client(), self)));
        self.syncer.set_value(Some(syncer));
        self.client().on_wait(move |cause, millis| self.explain_wait(cause, millis));
        listen(&window(), "online", move |_| self.refresh());
        listen(&window(), "offline", move |_| {
            if !self.place.is_in_browser() {
                syncer.go_stale("This device is offline.".into());
                // A round under way may still report success, and a node on this device stays within reach.
                self.refresh();
            }
        });
        listen(&document(), "visibilitychange", move |_| {
            self.wall_clock.set(wall_clock());
            if !is_hidden() && syncer.is_due_on_return() {
                self.refresh();
            }
        });
        spawn(async move {
            if let Some(saved) = cache::get(&self.place.query()).await {
                syncer.restore(&saved);
            }
            syncer.round().await;
            early::discard();
            loop {
                sleep(TICK_MS).await;
                let attention = match (is_hidden(), self.preferences.notifications.get_untracked()) {
                    (false, _) => Attention::Visible,
                    (true, true) => Attention::Listening,
                    (true, false) => Attention::Hidden,
                };
                if attention == Attention::Visible {
                    self.wall_clock.set(wall_clock());
                }
                if syncer.is_due(attention) {
                    spawn(syncer.round());
                }
            }
        });
    }

    fn explain_wait(self, cause: Wait<'_>, millis: u64) {
        let seconds = millis.div_ceil(1000);
        match cause {
            // A testnet counts by the second, so a short pause is routine.
            _ if millis < 2000 => {}
            Wait::Room => {
                let text = format!("Waiting up to {seconds} s to stay within the node's request limit…");
                self.announce_for(text, millis as u32);
            }
            Wait::Retry(Error::RateLimited { .. }) => {
                self.syncer()
                    .go_stale(format!("The node is limiting requests. Trying again in {seconds} s."));
            }
            Wait::Retry(error) => self.syncer().go_stale(format!("{error}. Trying again.")),
        }
    }

    /// Reads the rows that a change of scope has made wanted.
    pub(crate) fn fill_docket(self) {
        spawn(self.syncer().round_if_lacking());
    }

    /// Reads everything again, in the background.
    pub(crate) fn refresh(self) {
        self.syncer().want_everything();
        spawn(self.syncer().round_if_wanted());
    }

    /// Reads everything again, and waits until the screens have it.
    pub(crate) async fn catch_up(self) {
        self.syncer().want_everything();
        self.syncer().round_if_wanted().await;
        sleep(0).await;
        while self.open_reads.get_value() > 0 {
            sleep(10).await;
        }
    }

    pub(crate) fn has_faucet(self) -> bool {
        self.is_sandbox() || self.node.get().is_some_and(|node| node.kind == NodeFamily::Studio)
    }
}
