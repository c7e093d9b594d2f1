//! Giving more time, and answering new terms. Writing new terms is the New case screen's work.

use escrow::{Action, ActionKind, CaseId, Time};
use leptos::prelude::*;

use super::ActionForm;
use crate::browser::href;
use crate::case::amendment::differences;
use crate::ui::format::{end_of_day, moment};
use crate::ui::parts::{button, live};
use crate::ui::{Field, Look};

pub(in crate::case) fn amending_path(case: CaseId) -> String {
    format!("/new?amend={case}")
}

pub(super) fn extension(form: ActionForm) -> AnyView {
    let read = |text: &str| end_of_day(text).ok_or_else(|| "Enter a whole date.".into());
    let date = form.field("deadline", "", Box::new(read));
    let (label, action): (_, fn(Time) -> Action) = match form.offer.kind {
        ActionKind::ExtendMilestone => ("New due date", |due| Action::ExtendMilestone { due }),
        _ => ("New deadline", |deadline| Action::Extend { deadline }),
    };
    let submit = move || date.value().into_iter().for_each(|at| form.send(action(at)));
    let fields = view! {
        <Field label value=date.text problem=date.problem kind="date" />
        <p class="bright" role="status">
            {live(move || date.value().map(|deadline| format!("Work is then due by {}.", moment(deadline))))}
        </p>
    };
    form.frame(fields.into_any(), None, Box::new(submit))
}

pub(super) fn amendment(form: ActionForm) -> AnyView {
    // What is signed is what was drawn, whatever has been proposed since.
    let case = form.case_view.case.read();
    let (present, proposed) = (Box::new(case.terms.clone()), case.amendment.clone().map(Box::new));
    let has_agreed = case.amended_by.contains(&form.account);
    let keep = move || form.send(Action::Amend(present.clone()));
    let other = view! { <a class="button" href=href(&amending_path(case.id))>"Propose other terms"</a> };
    let (name, beside, submit): (_, _, Box<dyn Fn()>) = match proposed.filter(|_| !has_agreed) {
        Some(terms) => (
            "Agree to these terms",
            view! { {button(Look::Plain, "Keep the present terms", keep)}{other} }.into_any(),
            Box::new(move || form.send(Action::Amend(terms.clone()))),
        ),
        None => ("Take the proposal back", other.into_any(), Box::new(keep)),
    };
    form.frame_with(Signal::stored(Some(name)), differences(&case).into_any(), Some(beside), submit)
}
