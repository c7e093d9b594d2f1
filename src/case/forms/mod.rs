//! A form for each action. They share one frame: what it does, its fields, what it risks, and its button.

mod award;
mod dispute;
mod hearing;
mod judging;
mod money;
mod proof;
mod team;
mod terms;

use alloy_primitives::Address;
use escrow::{Act, Action, ActionKind, Offer, Wei};
use leptos::prelude::*;
use workflow::wording::{self, Wording};

pub(super) use self::terms::amending_path;
use super::entry::entry_name;
use super::payouts::payments;
use super::state::{CaseView, FormId, form_id};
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

pub(super) fn form(case_view: CaseView, offer: Offer, account: Address) -> AnyView {
    let form = ActionForm { case_view, offer, account, was_tried: RwSignal::new(false) };
    match offer.kind {
        ActionKind::Submit | ActionKind::Resubmit => proof::form(form),
        ActionKind::Evaluate => judging::form(form),
        ActionKind::Fund | ActionKind::Tip => money::gift(form),
        ActionKind::Agree => money::agreement(form),
        ActionKind::Award if offer.entry.is_some() => award::of_entry(form),
        ActionKind::Award => award::of_link(form),
        ActionKind::SetTeam => team::form(form),
        ActionKind::Extend | ActionKind::ExtendMilestone => terms::extension(form),
        ActionKind::Amend => terms::amendment(form),
        ActionKind::Appeal | ActionKind::Flag | ActionKind::Escalate => dispute::challenge(form),
        ActionKind::Vote => hearing::vote(form),
        ActionKind::Answer => hearing::answer(form),
        ActionKind::Finalize => form.plain(Action::Finalize),
        ActionKind::Record => form.plain(Action::Record),
        ActionKind::Claim => form.plain(Action::Claim),
        ActionKind::Drop => form.plain(Action::Drop),
        ActionKind::Leave => form.plain(Action::Leave),
        ActionKind::Release => form.plain(Action::Release),
        ActionKind::Cancel => form.plain(Action::Cancel),
        ActionKind::WithdrawSubmission => form.plain(Action::WithdrawSubmission),
        ActionKind::Reset => form.plain(Action::Reset),
        ActionKind::Draw => form.plain(Action::Draw),
        ActionKind::RefundStuck => form.plain(Action::RefundStuck),
    }
}

/// Why the last action failed, if it is one of those that `is_shown` picks.
pub(super) fn failure(case_view: CaseView, is_shown: impl Fn(FormId) -> bool + Send + 'static) -> AnyView {
    live(move || {
        let (_, error) = case_view.failure.get().filter(|(id, _)| is_shown(*id))?;
        let tone = if judging::is_unanswered(&error) { Tone::Warn } else { Tone::Bad };
        Some(view! { <Notice tone>{paragraph("prose", error.to_string())}</Notice> })
    })
}

impl ActionForm {
    fn field<T: Clone + Send + Sync>(self, name: &str, initial: &str, read: Parser<T>) -> FormField<T> {
        let text = self.case_view.field(self.offer, name, initial);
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

    /// Who gets what from this action, if it moves any money.
    fn outcome(self, action: Action, value: Wei) -> Option<AnyView> {
        let Self { case_view, offer, account, .. } = self;
        case_view.with(|shown| {
            let act = Act { entry: offer.entry, ..Act::new(shown.case.id, offer.milestone, action) };
            let preview = wording::preview_of(shown.case, &act, value, case_view.reader(account));
            (!preview.lines.is_empty())
                .then(|| payments(&preview, shown.entry.filter(|_| offer.entry.is_some())))
        })
    }

    /// Sends the action with the stake or bond that it needs.
    fn send(self, action: Action) {
        self.pay(action, self.offer.value);
    }

    fn pay(self, action: Action, value: Wei) {
        self.case_view.send(self.offer, action, value, None);
    }

    fn plain(self, action: Action) -> AnyView {
        let previewed = action.clone();
        let outcome = live(move || self.outcome(previewed.clone(), 0));
        self.frame(outcome, None, Box::new(move || self.send(action.clone())))
    }

    /// `beside` holds further buttons.
    fn frame(self, fields: AnyView, beside: Option<AnyView>, submit: Box<dyn Fn()>) -> AnyView {
        self.frame_with(Signal::stored(None), fields, beside, submit)
    }

    /// While there is a `button_name`, the button goes by that instead of the action's label.
    fn frame_with(
        self,
        button_name: Signal<Option<&'static str>>,
        fields: AnyView,
        beside: Option<AnyView>,
        submit: Box<dyn Fn()>,
    ) -> AnyView {
        use ActionKind::{Cancel, Drop, RefundStuck, Reset, WithdrawSubmission};
        let Self { case_view, offer, account, was_tried } = self;
        let words =
            move || case_view.with(|shown| wording::action(shown.case, offer, case_view.reader(account)));
        let Wording { label, .. } = words();
        let gives_up = matches!(offer.kind, Cancel | Drop | WithdrawSubmission | Reset | RefundStuck);
        let look = if gives_up { Look::Danger } else { Look::Primary };
        let is_busy = Signal::derive(move || case_view.is_busy());
        let back = (case_view.opened.get() == Some(form_id(offer)))
            .then(|| button(Look::Plain, "Back", move || case_view.opened.set(None)));
        let subject = move || {
            case_view.with(|shown| {
                let entry = shown.case.entry(offer.entry?).filter(|_| shown.is_race())?;
                Some(paragraph("info", entry_name(entry)))
            })
        };
        let on_submit = move || {
            was_tried.set(true);
            untrack(&submit);
        };
        view! {
            <Form name=label on_submit>
                {live(subject)}
                {live(move || Some(words().effect).filter(|text| !text.is_empty()).map(|text| paragraph("dim", text)))}
                {fields}
                {live(move || words().warning.map(|text| paragraph("caution", text)))}
                {failure(case_view, move |id| id == form_id(offer))}
                <div class="row">
                    {back}
                    <Button look disabled=is_busy>{live(move || button_name.get().unwrap_or(label))}</Button>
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
