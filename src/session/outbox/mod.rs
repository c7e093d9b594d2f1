//! The session's side of `workflow::outbox`. Only `signer` and the screens may call into this folder.

mod sender;
mod store;
mod withdrawing;

use std::rc::Rc;

use client::{Contract, Until};
use escrow::{Action, CaseId, EntryNumber};
use leptos::prelude::*;
use workflow::outbox::{Entry, EntryName, Error, Event, Order, Outbox, Result, Runs, Step};

pub(crate) use self::sender::Visitor;
use self::store::BrowserStore;
use super::signer::Errand;
use super::{Actor, Session, complaint, stopped};
use crate::browser::{is_hidden, spawn};

impl Session {
    pub(crate) fn outbox(self) -> Outbox {
        Outbox::new(self.client(), Rc::new(BrowserStore(self)), Runs::UntilClosed, move |event| match event {
            Event::OutOfReach(error) => self.syncer().fall_behind(error),
            Event::NotCarried(error) => {
                let text = |why| format!("A record was not carried over from the earlier contract. {why}");
                self.alert.set(complaint(error).map(text));
            }
            _ => {}
        })
    }

    /// Who signs and for which contract, once the place is trusted and the account's funds are known.
    async fn get_ready(self, actor: Actor) -> Result<(Visitor, Contract)> {
        let visitor = Visitor::new(self, actor)?;
        self.vouch_for_place().await?;
        // New burners may be getting their GEN in a round that is under way. Any other round can wait for room alone.
        let has_funds =
            untrack(|| self.funds_of(visitor.account.address())).is_some_and(|funds| funds.balance > 0);
        if !has_funds || self.client().has_room_to_spare() {
            self.syncer().round_if_wanted().await;
        }
        let contract = untrack(|| self.deployment().ok_or_else(|| stopped(self.why_no_deployment())))?;
        Ok((visitor, contract))
    }

    pub(super) async fn perform_as(self, actor: Actor, order: Order) -> Result<calldata::Value> {
        let (visitor, contract) = self.get_ready(actor).await?;
        self.perform_for(visitor, contract, order).await
    }

    async fn draw(self, burner: Actor, case: CaseId, entry: EntryNumber) {
        let Ok((mut visitor, contract)) = self.get_ready(burner).await else { return };
        visitor.is_unasked = true;
        let step = Step { entry: Some(EntryName::Number(entry)), ..Step::new(case, None, Action::Draw) };
        let text = match self.perform_for(visitor, contract, Order::Act(step)).await {
            Ok(_) => format!("Jurors were drawn for case #{case}."),
            // Somebody else, or another tab, was quicker.
            Err(Error::NotAllowed { .. } | Error::UnderWay | Error::CaseChanged) => return,
            Err(error) => format!("No jurors were drawn for case #{case}. {error}"),
        };
        self.announce_for(text, 8000);
    }

    async fn perform_for(
        self,
        visitor: Visitor,
        contract: Contract,
        order: Order,
    ) -> Result<calldata::Value> {
        let outbox = self.outbox();
        let sent = match outbox.perform(&visitor, &contract, &order).await {
            Ok(sent) => sent,
            Err(error) => {
                // The rules may have refused because the case on screen is out of date.
                if error.reason().is_some() || matches!(error, Error::CaseChanged | Error::Failed { .. }) {
                    self.catch_up().await;
                }
                return Err(error);
            }
        };
        sent.entry.subject.action().into_iter().for_each(|action| self.syncer().acted(action));
        if matches!(order, Order::Open { .. }) {
            // The new case's screen comes next, and its read then shares the round's request.
            self.client().gather();
            self.refresh();
        } else {
            self.catch_up().await;
        }
        let record = &sent.entry.record;
        if sent.is_earlier && record.value > 0 {
            let text = "was sent before the page closed, so nothing more was paid. If you want a second one, repeat it.";
            self.alert.set(Some(format!("{} {text}", record.label)));
        }
        let returned = record.result().cloned().unwrap_or_default();
        outbox.acknowledge(sent);
        Ok(returned)
    }

    pub(super) async fn run_errand(self, errand: Errand) {
        match errand {
            Errand::LoadHistory => self.read_history(),
            Errand::Reload(name) => {
                let settled = || {
                    let weight = |entry: &Entry| {
                        usize::from(entry.record.stage.is_decided()) + usize::from(!entry.is_waiting())
                    };
                    self.history.read_untracked().iter().map(weight).sum::<usize>()
                };
                let before = settled();
                BrowserStore(self).show(&name);
                if settled() != before && !is_hidden() {
                    self.refresh();
                }
            }
            Errand::Resume { looks, chain_has_changed } => self.resume(looks, chain_has_changed),
            Errand::Collect(burner, funds) => self.collect(burner, funds).await,
            Errand::Draw(burner, case, entry) => self.draw(burner, case, entry).await,
        }
    }

    fn read_history(self) {
        self.history.set(self.outbox().records().unwrap_or_default().entries);
    }

    fn resume(self, looks: usize, chain_has_changed: bool) {
        if self.history.read_untracked().is_empty() {
            self.read_history();
        }
        // The sandbox in this page has no limit, and finalizes at once.
        let is_in_page = self.place.is_in_browser();
        let mut looks = if is_in_page { usize::MAX } else { looks };
        for entry in self.history.read_untracked().iter().rev() {
            let (outbox, mut entry) = (self.outbox(), entry.clone());
            let is_due_a_look = !entry.is_waiting() && !entry.record.is_final() && looks > 0;
            looks -= usize::from(is_due_a_look);
            if entry.is_waiting() {
                spawn(async move {
                    if outbox.resume(&entry, Until::Done).await == Ok(true) {
                        self.refresh();
                    }
                });
            } else if is_due_a_look && is_in_page {
                spawn(async move { drop(outbox.resume(&entry, Until::Final).await) });
            } else if is_due_a_look || (chain_has_changed && outbox.may_have_arrived(&entry)) {
                spawn(async move {
                    self.client().gather();
                    if outbox.look(&mut entry).await.is_ok() && entry.is_waiting() {
                        self.refresh();
                    }
                });
            }
        }
    }
}
