//! A form for each action. They share one frame: what it does, its fields, what it risks, and its button.

mod dispute;
mod judging;
mod money;
mod proof;
mod team;

use alloy_primitives::Address;
use escrow::{Action, ActionKind, Offer, Preview, Wei};
use leptos::prelude::*;
use workflow::wording::{self, JudgedBy, Reader, Wording};

use super::payouts::payments;
use super::state::CaseView;
use crate::session::Judge;
use crate::ui::format::moment;
use crate::ui::parts::{busy, button, live, paragraph, problem};
use crate::ui::{Button, Form, Look, Notice, Tone};

/// An open action, as the acting account faces it.
#[derive(Clone, Copy)]
struct ActionForm {
    case_view: CaseView,
    offer: Offer,
    account: Address,
    /// Problems stay unsaid until the first try.
    was_tried: RwSignal<bool>,
}

type Parser<T> = Box<dyn Fn(&str) -> Result<T, String> + Send + Sync>;

/// A field, and what its text means or what is wrong with it.
struct FormField<T: Send + Sync + 'static> {
    text: RwSignal<String>,
    meaning: Signal<Result<T, String>>,
    problem: Signal<Option<String>>,
}

impl<T: Send + Sync> Clone for FormField<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Send + Sync> Copy for FormField<T> {}

impl<T: Clone + Send + Sync> FormField<T> {
    fn value(self) -> Option<T> {
        self.meaning.get().ok()
    }
}

pub(super) fn wording_of(case_view: CaseView, offer: Offer, account: Address) -> Wording {
    let judged_by = match case_view.session.judge() {
        Judge::Unknown => JudgedBy::Unknown,
        Judge::Checker => JudgedBy::Checker,
        Judge::Validators | Judge::Model { .. } => JudgedBy::Models,
    };
    let reader = Reader { account, now: case_view.session.now(), judged_by, moment };
    case_view.with(|case, index| wording::action(case, index, offer, reader))
}

pub(super) fn form(case_view: CaseView, offer: Offer, account: Address) -> AnyView {
    let form = ActionForm { case_view, offer, account, was_tried: RwSignal::new(false) };
    match offer.kind {
        ActionKind::Submit | ActionKind::Resubmit => proof::form(form),
        ActionKind::Evaluate => judging::form(form),
        ActionKind::Fund | ActionKind::Tip => money::gift(form),
        ActionKind::Agree => money::agreement(form),
        ActionKind::SetTeam => team::form(form),
        ActionKind::Appeal | ActionKind::Flag | ActionKind::Escalate => dispute::challenge(form),
        ActionKind::Vote => dispute::vote(form),
        ActionKind::Finalize => {
            let payout =
                case_view.with(|case, index| case.milestones[index].award.map_or(0, |award| award.payout));
            form.frame(payments(&form.preview(payout)), None, Box::new(move || form.send(Action::Finalize)))
        }
        ActionKind::Claim => form.plain(Action::Claim),
        ActionKind::Leave => form.plain(Action::Leave),
        ActionKind::Release => form.plain(Action::Release),
        ActionKind::Cancel => form.plain(Action::Cancel),
        ActionKind::WithdrawSubmission => form.plain(Action::WithdrawSubmission),
        ActionKind::Reset => form.plain(Action::Reset),
        ActionKind::RefundStuck => form.plain(Action::RefundStuck),
    }
}

/// Why the last action failed, if it is one of those that `is_shown` picks.
pub(super) fn failure(
    case_view: CaseView,
    is_shown: impl Fn(ActionKind) -> bool + Send + 'static,
) -> AnyView {
    live(move || {
        let (_, error) = case_view.failure.get().filter(|(kind, _)| is_shown(*kind))?;
        let tone = if judging::is_unanswered(&error) { Tone::Warn } else { Tone::Bad };
        Some(view! { <Notice tone>{paragraph("prose", error.to_string())}</Notice> })
    })
}

impl ActionForm {
    fn field<T: Clone + Send + Sync>(self, name: &str, initial: &str, read: Parser<T>) -> FormField<T> {
        let text = self.case_view.field(self.offer.kind, name, initial);
        let meaning = Signal::derive(move || read(&text.read()));
        FormField {
            text,
            meaning,
            problem: Signal::derive(move || meaning.get().err().filter(|_| self.was_tried.get())),
        }
    }

    fn reason(self, name: &str) -> FormField<String> {
        self.field(
            name,
            "",
            Box::new(|text| escrow::read_reason(text).map_err(|refusal| refusal.sentence().into())),
        )
    }

    /// Who gets what if the milestone ends with this payout.
    fn preview(self, payout: u8) -> Preview {
        let now = untrack(|| self.case_view.session.now());
        self.case_view.with(|case, index| case.preview(index, payout, now))
    }

    /// Sends the action with the stake or bond that it needs.
    fn send(self, action: Action) {
        self.pay(action, self.offer.value);
    }

    fn pay(self, action: Action, value: Wei) {
        self.case_view.send(self.offer, action, value, None);
    }

    fn plain(self, action: Action) -> AnyView {
        self.frame(().into_any(), None, Box::new(move || self.send(action.clone())))
    }

    /// `beside` holds further buttons.
    fn frame(self, fields: AnyView, beside: Option<AnyView>, submit: Box<dyn Fn()>) -> AnyView {
        let Self { case_view, offer, account, was_tried } = self;
        let Wording { label, effect, warning } = wording_of(case_view, offer, account);
        let gives_up = matches!(
            offer.kind,
            ActionKind::Cancel | ActionKind::WithdrawSubmission | ActionKind::Reset | ActionKind::RefundStuck
        );
        let look = if gives_up { Look::Danger } else { Look::Primary };
        let is_busy = Signal::derive(move || case_view.is_busy());
        let back = (case_view.opened.get() == Some(offer.kind))
            .then(|| button(Look::Plain, "Back", move || case_view.opened.set(None)));
        let on_submit = move || {
            was_tried.set(true);
            untrack(&submit);
        };
        view! {
            <Form name=label on_submit>
                {(!effect.is_empty()).then(|| paragraph("dim", effect))}
                {fields}
                {warning.map(|text| paragraph("caution", text))}
                {failure(case_view, move |kind| kind == offer.kind)}
                <div class="row">
                    {back}
                    <Button look disabled=is_busy>{label}</Button>
                    {beside}
                    {live(move || is_busy.get().then(|| busy(case_view.session.waiting_for(Some(case_view.case.read().id)))))}
                </div>
            </Form>
        }
        .into_any()
    }
}

/// A choice among the payouts that validators and jurors can give, then any `more`. Nothing is chosen at first.
fn payout_choice(label: &'static str, field: FormField<Option<u8>>, more: Option<(&str, &str)>) -> AnyView {
    let payouts = escrow::limits::PAYOUTS.iter().map(|payout| (payout.to_string(), format!("{payout}%")));
    let choice = |(value, words): (String, String)| {
        let chosen = value.clone();
        view! {
            <button
                type="button" class="button" on:click=move |_| field.text.set(chosen.clone())
                aria-pressed=move || (*field.text.read() == value).to_string()
            >
                {words}
            </button>
        }
    };
    let choices =
        payouts.chain(more.map(|(value, words)| (value.into(), words.into()))).map(choice).collect_view();
    view! {
        <fieldset class="field">
            <legend class="bright">{label}</legend>
            <div class="switch">{choices}</div>
            {problem(field.problem)}
        </fieldset>
    }
    .into_any()
}

/// Reads a `payout_choice`: `None` for a choice that is no payout.
fn chosen_payout(text: &str) -> Result<Option<u8>, String> {
    if text.is_empty() { Err("Choose one.".into()) } else { Ok(text.parse().ok()) }
}
