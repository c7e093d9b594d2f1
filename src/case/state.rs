//! One case on screen: its present state, the milestone in view, and the action under way.

use alloy_primitives::Address;
use escrow::{Action, ActionKind, Case, CaseId, Offer, Time, Wei};
use leptos::prelude::*;
use workflow::outbox::{Error, Order, Step};
use workflow::sandbox::Ruling;

use crate::browser::{focus_when_drawn, spawn};
use crate::session::{Load, Session, complaint, use_session};
use crate::ui::kept::{forget, kept};
use crate::ui::parts::live;
use crate::ui::{Failure, Loading};

/// Reads a case and keeps it up to date. `show` runs once, so that what is open or focused in it stays so.
/// Until then, `meanwhile` frames the notice that it is loading or has failed.
pub(crate) fn with_case(
    id: CaseId,
    meanwhile: fn(CaseId, AnyView) -> AnyView,
    show: fn(Memo<Case>) -> AnyView,
) -> AnyView {
    let session = use_session();
    let reading = session.read(move |contract| async move { contract.case(id).await });
    let read = move || if let Load::Ready(case) = reading.get() { Some(case) } else { None };
    let phase = Memo::new(move |_| match &*reading.read() {
        Load::Loading => Load::Loading,
        Load::Failed(reason) => Load::Failed(reason.clone()),
        Load::Ready(_) => Load::Ready(()),
    });
    live(move || match (phase.get(), untrack(read)) {
        (Load::Failed(reason), _) => meanwhile(id, view! { <Failure reason /> }.into_any()),
        (_, None) => meanwhile(id, view! { <Loading what="the case" /> }.into_any()),
        (_, Some(first)) => {
            let case = Memo::new(move |_| {
                let case = read().unwrap_or_else(|| first.clone());
                if session.is_read_only() { case } else { case.at(session.now()) }
            });
            untrack(|| show(case))
        }
    })
}

#[derive(Clone, Copy)]
pub(super) struct CaseView {
    pub(super) session: Session,
    pub(super) case: Memo<Case>,
    /// Always a position in the case's milestones.
    pub(super) index: Memo<usize>,
    /// The action whose dialog is open.
    pub(super) opened: RwSignal<Option<ActionKind>>,
    /// Why the last action had no effect.
    pub(super) failure: RwSignal<Option<(ActionKind, Error)>>,
    /// Fires when an action has taken effect, and its form starts afresh.
    pub(super) finished: Trigger,
    is_sending: RwSignal<bool>,
    /// Whether the present wait, and the deadline, have run out: what time alone can change.
    overdue: Memo<(bool, bool)>,
}

impl CaseView {
    pub(super) fn new(case: Memo<Case>, index: Memo<usize>) -> Self {
        let (session, opened, failure) = (use_session(), RwSignal::new(None), RwSignal::new(None));
        let overdue = Memo::new(move |_| {
            let (case, now) = (case.read(), session.now());
            (case.milestone_due(index.get()).is_some_and(|due| now > due), case.terms.is_past_deadline(now))
        });
        Effect::new(move || {
            let _ = (index.get(), session.account());
            opened.set(None);
            failure.set(None);
        });
        Self {
            session,
            case,
            index,
            opened,
            failure,
            finished: Trigger::new(),
            is_sending: RwSignal::new(false),
            overdue,
        }
    }

    /// Follows the case, the milestone in view and their time running out.
    pub(super) fn track(self) {
        // The case comes first: a view that reads a memo only after one derived from it can miss its change.
        self.case.with(|_| ());
        let _ = (self.index.get(), self.overdue.get());
    }

    pub(super) fn with<T>(self, look: impl FnOnce(&Case, usize) -> T) -> T {
        self.track();
        look(&self.case.read(), self.index.get())
    }

    /// Draws a part of the page again whenever the case or the milestone changes, or their time runs out.
    pub(super) fn draw(self, part: fn(&Case, usize, Time) -> AnyView) -> AnyView {
        live(move || self.with(|case, index| untrack(|| part(case, index, self.session.now()))))
    }

    /// What is on offer to this account, for the whole case and for the milestone in view.
    pub(super) fn offers(self, account: Address) -> Vec<Offer> {
        self.with(|case, index| {
            let mut offers = case.offers(account, self.session.now());
            offers.retain(|offer| offer.milestone.is_none_or(|number| number as usize == index + 1));
            offers
        })
    }

    pub(super) fn is_busy(self) -> bool {
        self.is_sending.get() || self.session.is_busy_with(self.case.read().id)
    }

    /// A field of an action's form, kept until the action has taken effect.
    pub(super) fn field(self, kind: ActionKind, name: &str, initial: &str) -> RwSignal<String> {
        kept(self.draft_key(kind) + name, initial)
    }

    fn draft_key(self, kind: ActionKind) -> String {
        untrack(|| {
            let contract = self.session.contract.get().unwrap_or_default();
            self.with(|case, index| format!("draft.{contract}.{}.{index}.{}.", case.id, kind.name()))
        })
    }

    pub(super) fn send(self, offer: Offer, action: Action, value: Wei, ruling: Option<Ruling>) {
        if untrack(|| self.is_busy()) {
            return;
        }
        let (case, drafts) = (self.case.read_untracked().id, self.draft_key(offer.kind));
        let seen = Some(Box::new(self.case.get_untracked()));
        let step = Step { case, milestone: offer.milestone, action, value: Some(value), seen, ruling };
        self.is_sending.set(true);
        self.failure.set(None);
        spawn(async move {
            let outcome = self.session.perform(Order::Act(step)).await;
            if outcome.is_ok() {
                forget(&drafts);
            }
            // The user may have left the screen meanwhile.
            if self.is_sending.try_set(false).is_some() {
                return;
            }
            match outcome {
                Ok(_) => {
                    self.opened.set(None);
                    self.finished.notify();
                    // The button that had the focus is gone.
                    focus_when_drawn(format!("[data-situation='{case}']"));
                }
                Err(error) => self.failure.set(complaint(&error).map(|_| (offer.kind, error))),
            }
        });
    }
}
