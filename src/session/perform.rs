//! What a screen calls to have something done.

use escrow::{CaseId, EntryNumber};
use leptos::prelude::*;
use workflow::outbox::{Error, Order, Result};
use workflow::sync::Funds;

use super::signer::{Errand, run};
use super::{Actor, Question, Session, load_signer};
use crate::browser::spawn;

/// The sentence for an error, or `None` if the user backed out, which needs none.
pub(crate) fn complaint(error: &Error) -> Option<String> {
    Some(error.to_string()).filter(|sentence| !sentence.is_empty())
}

/// Nothing was sent, for a reason of the app's own.
pub(crate) fn stopped(why: impl Into<String>) -> Error {
    Error::NotConfirmed(why.into())
}

impl Session {
    /// Performs an order as the acting account, and gives what the contract returned (a new case's id, or null).
    /// By then every reading shows the effect, or the case as it stands after a refusal. Only an opening does not
    /// wait for that.
    pub(crate) async fn perform(self, order: Order) -> Result<calldata::Value> {
        let (actor, account) = (self.acting_actor()?, untrack(|| self.account()).unwrap_or_default());
        let credit = || untrack(|| self.funds_of(account)).map_or(0, |funds| funds.credit);
        let credit_before = credit();
        let outcome = (load_signer().await.map_err(stopped)?.perform)(self, actor, order).await;
        // Burners withdraw without being asked.
        if actor == Actor::Wallet && credit() > credit_before {
            self.attempt(self.withdraw());
        }
        outcome
    }

    /// Withdraws the acting account's credit, here and in earlier deployments.
    pub(crate) async fn withdraw(self) -> Result<(), String> {
        (load_signer().await?.withdraw)(self).await
    }

    pub(super) fn withdraw_for_burner(self, funds: Funds) {
        let may_now = untrack(|| self.is_familiar.get() && !self.is_withdrawing(funds.address));
        match untrack(|| self.actor_for(funds.address)).filter(|_| may_now) {
            Some(burner) => spawn(run(self, Errand::Collect(burner, funds))),
            None => self.syncer().retry_withdrawal(funds.address),
        }
    }

    /// The acting account, if it may sign without being asked: a burner, in a place that the user trusts.
    pub(crate) fn unasked_actor(self) -> Option<Actor> {
        let is_funded = self.funds_of(self.account()?).is_some_and(|funds| funds.balance > 0);
        self.actor.get().filter(|actor| *actor != Actor::Wallet && is_funded && self.is_familiar.get())
    }

    /// Seats a hearing's jurors in the background.
    pub(crate) fn draw_as(self, burner: Actor, case: CaseId, entry: EntryNumber) {
        spawn(run(self, Errand::Draw(burner, case, entry)));
    }

    pub(crate) fn acting_actor(self) -> Result<Actor> {
        let actor = self.actor.get_untracked().filter(|_| untrack(|| self.account()).is_some());
        actor.ok_or_else(|| stopped("Choose an account first: use the free burners, or connect a wallet."))
    }

    /// Nothing is signed for a place that only a link vouches for.
    pub(crate) async fn vouch_for_place(self) -> Result<()> {
        if !self.is_familiar.get_untracked() {
            self.insist_on(Question::destructive(
                "Trust this link?",
                &self.place.warning(),
                "Trust it and go on",
            ))
            .await?;
            self.trust_place().map_err(stopped)?;
        }
        Ok(())
    }

    pub(super) async fn insist_on(self, question: Question) -> Result<()> {
        if self.confirm(question).await { Ok(()) } else { Err(stopped("")) }
    }
}
