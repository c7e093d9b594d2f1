//! One round. After a write, the docket, the funds and the screen's own reads share one request. Work that nobody
//! waits for stops while a node's limits are nearly reached.

use abi::COMPRESSED_PAGE;
use client::{Contract, Docket, NodeFamily, Scope};
use futures_util::future::{OptionFuture, join};

use super::schedule::IDLE_LONG;
use super::state::{Connection, News, Syncer};
use crate::sandbox;

/// How many transactions that await finalization an idle round asks a Studio about.
const LOOKS_IN_A_REQUEST: usize = 8;
/// A docket with more rows takes long enough to encode that it is not saved after every change.
const SAVED_AT_ONCE: usize = 1000;

impl Syncer {
    /// Has the next round read everything again, and not only what the docket says has changed.
    pub fn want_everything(&self) {
        self.state.borrow_mut().is_wanted = true;
    }

    /// Waits for any round that is under way, then runs one if it is still wanted or the first has yet to begin.
    pub async fn round_if_wanted(&self) {
        let _turn = self.turn.lock().await;
        let is_needed =
            self.state.borrow().is_wanted || self.state.borrow().connection == Connection::Opening;
        if is_needed {
            self.run().await;
        }
    }

    /// The same if the screen has come to need rows that were left unread.
    pub async fn round_if_lacking(&self) {
        let _turn = self.turn.lock().await;
        let scope = self.scope();
        if self.docket(|docket| docket.overview().is_some() && !docket.covers(&scope)) {
            self.run().await;
        }
    }

    pub async fn round(&self) {
        let _turn = self.turn.lock().await;
        self.run().await;
    }

    async fn run(&self) {
        self.state.borrow_mut().began_at = self.client.now();
        let is_wanted = std::mem::take(&mut self.state.borrow_mut().is_wanted);
        if let Err(error) = self.synchronise(is_wanted).await {
            self.fall_behind(&error);
        }
    }

    async fn synchronise(&self, is_wanted: bool) -> client::Result<()> {
        let before = self.state.borrow().connection.clone();
        let revision = self.docket(|docket| docket.revision());
        self.screen.start_chain().await?;
        let node = self.client.node().await?;
        self.screen.tell(News::Node(node));
        if self.screen.contract().is_none() {
            self.meet_sandbox().await?;
        }
        let contract = self.screen.contract();
        let contract = contract.as_ref();
        let connection = if contract.is_some() { Connection::Live } else { Connection::NoContract };
        let is_opening = before == Connection::Opening;
        let is_outdated = !is_opening && (is_wanted || matches!(before, Connection::Stale(_)));
        if is_outdated {
            self.renew_readings();
        }
        // The step goes first, so that the readings are at least as new as the overview.
        let step = OptionFuture::from(contract.map(|contract| self.step(contract)));
        let (step, holdings) =
            join(step, OptionFuture::from(is_outdated.then(|| self.look_up_any_funds(contract)))).await;
        let (has_changed, mut has_more) = step.transpose()?.unwrap_or_default();
        self.settle_on(connection.clone());
        // After the first rows, so that none of this delays them. A sandbox that was away may have another judge.
        match before {
            Connection::Stale(_) => self.read_sandbox().await?,
            _ => self.meet_sandbox().await?,
        }
        if has_changed && !is_outdated && !is_opening {
            self.renew_readings();
        }
        let looks = match node.kind {
            _ if is_wanted || !self.client.has_room_to_spare() => 0,
            NodeFamily::Studio => LOOKS_IN_A_REQUEST,
            NodeFamily::Testnet => 1,
        };
        self.screen.tell(News::Transactions { looks, chain_has_changed: has_changed || is_opening });
        let holdings = match holdings {
            Some(holdings) => holdings?,
            None if has_changed || is_opening => self.look_up_any_funds(contract).await?,
            None => None,
        };
        self.follow_money(holdings, contract, is_wanted).await?;
        while let Some(contract) = contract.filter(|_| has_more && self.client.has_room_to_spare()) {
            has_more = self.step(contract).await?.1;
        }
        self.settle_on(connection);
        if !has_more && (has_changed || self.docket(|docket| docket.revision()) != revision) {
            self.save_docket();
        }
        Ok(())
    }

    /// Asks a sandbox about itself, once.
    async fn meet_sandbox(&self) -> client::Result<()> {
        if self.state.borrow().epoch.is_some() {
            return Ok(());
        }
        self.read_sandbox().await
    }

    pub async fn read_sandbox(&self) -> client::Result<()> {
        if let Some(info) = sandbox::info(&self.client).await? {
            self.take_sandbox(info);
        }
        Ok(())
    }

    fn renew_readings(&self) {
        self.client.gather();
        self.screen.tell(News::Outdated);
    }

    /// The holders' cases are always wanted. Of a docket that takes several pages, they come before the rest.
    fn scope(&self) -> Scope {
        let own = self.screen.holders().into_iter().map(|holder| holder.address);
        match self.screen.scope() {
            Scope::Part { mut accounts, cases } => {
                accounts.extend(own);
                Scope::Part { accounts, cases }
            }
            // Looking for them takes as many runs as reading every row, so there it would only double the wait.
            Scope::Whole if self.client.is_rationed() => Scope::Whole,
            Scope::Whole => {
                let own = Scope::of(own);
                let is_early = |docket: &mut Docket| {
                    docket.missing() > u64::from(COMPRESSED_PAGE) && !docket.covers(&own)
                };
                if self.docket(is_early) { own } else { Scope::Whole }
            }
        }
    }

    /// One request's worth of the docket. Says whether the chain has changed, and whether more should follow.
    async fn step(&self, contract: &Contract) -> client::Result<(bool, bool)> {
        let scope = self.scope();
        let update = contract.fetch(self.docket(|docket| docket.cursor(&scope))).await?;
        let state =
            |docket: &Docket| docket.overview().map(|own| (own.sequence, own.balance, own.registry.clone()));
        let (has_changed, has_new_rows, has_more, now) = self.docket(|docket| {
            let (before, revision) = (state(docket), docket.revision());
            let has_more = docket.apply(update);
            // An original has no sequence, so any of its rows may be new.
            let has_changed = state(docket) != before || docket.is_original();
            (has_changed, docket.revision() != revision, has_more, docket.now())
        });
        let next = self.scope();
        let has_more = has_more || (next != scope && !self.docket(|docket| docket.covers(&next)));
        self.screen.tell(News::Clock(now));
        self.state.borrow_mut().was_behind = has_more;
        if has_changed || has_new_rows {
            self.screen.tell(News::Rows);
        }
        Ok((has_changed, has_more))
    }

    fn save_docket(&self) {
        let now = self.client.now();
        let is_small = self.docket(|docket| docket.rows().len()) <= SAVED_AT_ONCE;
        if is_small || now > self.state.borrow().saved_at + IDLE_LONG {
            self.state.borrow_mut().saved_at = if is_small { 0 } else { now };
            self.screen.tell(News::Saved(self.docket(|docket| docket.save())));
        }
    }
}
