//! The earlier deployments, and what they owe the user's accounts. Nothing here fails a round, and a contract with no
//! predecessor takes no request.

use alloy_primitives::Address;
use client::{Contract, GapCause};

use super::schedule::IDLE_LONG;
use super::state::{News, Syncer};

impl Syncer {
    /// Reads them in a round that someone asked for, and otherwise every few minutes.
    pub(super) async fn follow_lineage(&self, contract: &Contract, is_wanted: bool) {
        let (now, holders) = (self.client.now(), self.screen.holders());
        let addresses: Vec<Address> = holders.iter().map(|holder| holder.address).collect();
        let is_due = {
            let state = self.state.borrow();
            let is_old = now >= state.lineage_read_at + IDLE_LONG || self.is_in_page();
            state.lineage_read_at == 0
                || state.lineage.successor != contract.known_successor()
                || state.earlier_credits.iter().map(|(address, _)| address).ne(&addresses)
                || ((is_wanted || is_old) && self.client.has_room_to_spare())
        };
        if !is_due {
            return;
        }
        let Ok(lineage) = contract.lineage().await else { return };
        let mut is_whole =
            !lineage.gap.as_ref().is_some_and(|gap| matches!(gap.cause, GapCause::Unanswered(_)));
        let mut credits: Vec<_> = addresses.iter().map(|address| (*address, 0)).collect();
        for earlier in &lineage.earlier {
            match contract.credits_in(earlier, &addresses).await {
                Ok(owed) => credits.iter_mut().zip(owed).for_each(|((_, sum), credit)| *sum += credit),
                Err(error) => is_whole &= !error.is_transient(),
            }
        }
        let mut state = self.state.borrow_mut();
        state.lineage_read_at = if is_whole { now } else { 0 };
        let has_new_credits = std::mem::replace(&mut state.earlier_credits, credits.clone()) != credits;
        let is_news = std::mem::replace(&mut state.lineage, lineage.clone()) != lineage;
        let funds = state.funds.clone();
        drop(state);
        if is_news {
            self.screen.tell(News::Lineage(lineage));
        }
        if has_new_credits && contract.known_predecessor().is_some() {
            self.show_funds(funds);
        }
    }
}
