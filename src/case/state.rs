//! One case on screen: its present state, the milestone and entry in view, and the action under way.

use std::sync::atomic::{AtomicU32, Ordering};

use alloy_primitives::Address;
use escrow::{Action, ActionKind, CaseFile, CaseId, EntryFile, EntryNumber, Offer, Time, Wei};
use leptos::prelude::*;
use workflow::next_step::index_of;
use workflow::outbox::{Error, Order, Step};
use workflow::sandbox::Ruling;
use workflow::wording::{JudgedBy, Reader};

use crate::browser::{focus_when_drawn, spawn};
use crate::session::{Judge, Load, Session, complaint, use_session};
use crate::ui::format::moment;
use crate::ui::kept::{forget, kept};
use crate::ui::parts::live;
use crate::ui::{Failure, Loading};

/// Reads a case and keeps it up to date. `show` runs once, so that what is open or focused in it stays so.
/// Until then, `meanwhile` frames the notice that it is loading or has failed.
pub(crate) fn with_case(
    id: CaseId,
    meanwhile: fn(CaseId, AnyView) -> AnyView,
    show: fn(Memo<CaseFile>) -> AnyView,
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

/// What a part of the screen is drawn from.
#[derive(Clone, Copy)]
pub(super) struct Shown<'a> {
    pub(super) case: &'a CaseFile,
    pub(super) index: usize,
    pub(super) entry: Option<&'a EntryFile>,
    pub(super) now: Time,
}

impl Shown<'_> {
    /// Whether the milestone has several entries, so that the one in view has to be named.
    pub(super) fn is_race(self) -> bool {
        !self.case.terms.is_hire() && self.case.entries_on(self.index).nth(1).is_some()
    }
}

/// Tells one form from the others. An award, for one, has a form for the entry in view and another for a link.
pub(super) type FormId = (ActionKind, Option<EntryNumber>);

pub(super) fn form_id(offer: Offer) -> FormId {
    (offer.kind, offer.entry)
}

#[derive(Clone, Copy)]
pub(super) struct CaseView {
    pub(super) session: Session,
    pub(super) case: Memo<CaseFile>,
    /// Always a position in the case's milestones.
    pub(super) index: Memo<usize>,
    /// Always one of that milestone's.
    pub(super) entry: Memo<Option<EntryNumber>>,
    /// The form whose dialog is open.
    pub(super) opened: RwSignal<Option<FormId>>,
    /// Why the last action had no effect.
    pub(super) failure: RwSignal<Option<(FormId, Error)>>,
    /// The last action that took effect, after which the forms start afresh.
    pub(super) finished: RwSignal<Option<Action>>,
    /// Leaves out the actions on the case as a whole.
    pub(super) is_for_jurors: bool,
    /// Tells this view's situation from others on the page.
    pub(super) anchor: u32,
    is_sending: RwSignal<bool>,
    /// How many of the dates that matter here have passed: what time alone can change.
    overdue: Memo<usize>,
}

impl CaseView {
    pub(super) fn new(case: Memo<CaseFile>, index: Memo<usize>, entry: Memo<Option<EntryNumber>>) -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        let (session, opened, failure) = (use_session(), RwSignal::new(None), RwSignal::new(None));
        let overdue = Memo::new(move |_| {
            let (case, now) = (case.read(), session.now());
            let dates = [
                case.milestones.get(index.get()).and_then(|milestone| case.milestone_due(milestone)),
                entry.get().and_then(|number| case.window_ends_at(case.entry(number)?)),
                case.terms.deadline,
                case.refund_due(now),
            ];
            let lapsed = case.claims.iter().filter(|claim| !case.is_running(claim, now)).count();
            let hearings = case.entries.iter().filter_map(|entry| entry.open_hearing());
            let turns = hearings.flat_map(|hearing| {
                let draw = hearing.next_draw().map(|next| [next.due_at, next.opens_at]);
                draw.into_iter().flatten().chain([hearing.votes_count_from])
            });
            dates.into_iter().flatten().filter(|date| now > *date).count()
                + turns.filter(|turn| now >= *turn).count()
                + lapsed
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
            entry,
            opened,
            failure,
            finished: RwSignal::new(None),
            is_for_jurors: false,
            anchor: NEXT.fetch_add(1, Ordering::Relaxed),
            is_sending: RwSignal::new(false),
            overdue,
        }
    }

    /// Follows the case, the milestone and entry in view, and their time running out.
    pub(super) fn with<T>(self, look: impl FnOnce(Shown) -> T) -> T {
        // The case comes first: a view that reads a memo only after one derived from it can miss its change.
        let case = self.case.read();
        let (index, entry, _) = (self.index.get(), self.entry.get(), self.overdue.get());
        let now = untrack(|| self.session.now());
        look(Shown { case: &case, index, entry: entry.and_then(|number| case.entry(number)), now })
    }

    /// Draws a part of the page again whenever that changes.
    pub(super) fn draw(self, part: fn(Shown) -> AnyView) -> AnyView {
        live(move || self.with(|shown| untrack(|| part(shown))))
    }

    /// What is on offer to this account: for the whole case, and for the milestone and entry in view.
    pub(super) fn offers(self, account: Address) -> Vec<Offer> {
        self.with(|Shown { case, index, entry, .. }| {
            let mut offers = case.offers(account, self.session.now());
            offers.retain(|offer| match offer.entry {
                Some(number) => entry.is_some_and(|entry| entry.number == number),
                None => !self.is_for_jurors && index_of(case, offer).is_none_or(|own| own == index),
            });
            offers
        })
    }

    pub(super) fn reader(self, account: Address) -> Reader {
        let judged_by = match self.session.judge() {
            Judge::Unknown => JudgedBy::Unknown,
            Judge::Checker => JudgedBy::Checker,
            Judge::Validators | Judge::Model { .. } => JudgedBy::Models,
        };
        Reader { account, now: untrack(|| self.session.now()), judged_by, moment }
    }

    pub(super) fn situation_selector(self) -> String {
        format!("[data-situation='{}']", self.anchor)
    }

    pub(super) fn is_busy(self) -> bool {
        self.is_sending.get() || self.session.is_busy_with(self.case.read().id)
    }

    /// A field of an action's form, kept until the action has taken effect.
    pub(super) fn field(self, offer: Offer, name: &str, initial: &str) -> RwSignal<String> {
        kept(self.draft_key(offer) + name, initial)
    }

    fn draft_key(self, offer: Offer) -> String {
        untrack(|| {
            let (contract, account) = (self.session.contract.get(), self.session.account());
            let (contract, account) = (contract.unwrap_or_default(), account.unwrap_or_default());
            let (case, index, entry) = (self.case.read().id, self.index.get(), offer.entry.unwrap_or(0));
            format!("draft.{contract}.{case}.{index}.{entry}.{account}.{}.", offer.kind.name())
        })
    }

    pub(super) fn send(self, offer: Offer, action: Action, value: Wei, ruling: Option<Ruling>) {
        if untrack(|| self.is_busy()) {
            return;
        }
        let drafts = self.draft_key(offer);
        let step = Step::offered(&self.case.read_untracked(), &offer, action.clone());
        self.is_sending.set(true);
        self.failure.set(None);
        spawn(async move {
            let outcome = self.session.perform(Order::Act(Step { value: Some(value), ruling, ..step })).await;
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
                    self.finished.set(Some(action));
                    // The button that had the focus is gone.
                    focus_when_drawn(self.situation_selector());
                }
                Err(error) => self.failure.set(complaint(&error).map(|_| (form_id(offer), error))),
            }
        });
    }
}
