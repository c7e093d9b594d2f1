//! Having work judged. Where a sandbox's judge cannot, the user may connect a model or rule in its place.

use escrow::{Action, Grading, Refusal};
use leptos::prelude::*;
use workflow::outbox::Error;
use workflow::sandbox::Ruling;

use super::{ActionForm, chosen_payout, payout_choice};
use crate::browser::href;
use crate::case::state::{FormId, form_id};
use crate::session::Judge;
use crate::ui::parts::{button, live};
use crate::ui::{Button, Field, Form, Look};

/// Whether the judge gave no answer, as the offline checker does for what it cannot check.
pub(super) fn is_unanswered(error: &Error) -> bool {
    error.reason().is_some_and(|reason| reason.refusal() == Some(Refusal::ModelUnavailable))
}

pub(super) fn form(form: ActionForm) -> AnyView {
    let case_view = form.case_view;
    let is_ruling = RwSignal::new(false);
    let is_unchecked = Memo::new(move |_| {
        let is_own = |id: &FormId| *id == form_id(form.offer);
        case_view.failure.read().as_ref().is_some_and(|(id, failure)| is_own(id) && is_unanswered(failure))
    });
    let session = case_view.session;
    let is_asking_model = move || case_view.is_busy() && matches!(session.judge(), Judge::Model { .. });
    let ways_on = move || {
        let look = if is_unchecked.get() { Look::Plain } else { Look::Quiet };
        view! {
            {is_unchecked.get().then(|| view! {
                <a class="button" href=href("/settings#sandbox")>"Connect a model"</a>
            })}
            {is_asking_model().then(|| button(Look::Plain, "Stop the model", move || session.attempt(session.stop_judging())))}
            {button(look, "Rule as the validators", move || is_ruling.set(!is_ruling.get_untracked()))}
        }
    };
    let ways_on = case_view.session.is_sandbox().then(|| live(ways_on));
    view! {
        {form.frame(().into_any(), ways_on, Box::new(move || form.send(Action::Evaluate)))}
        {live(move || is_ruling.get().then(|| untrack(|| by_hand(form))))}
    }
    .into_any()
}

fn by_hand(form: ActionForm) -> AnyView {
    let form = ActionForm { was_tried: RwSignal::new(false), ..form };
    let ActionForm { case_view, offer, was_tried, .. } = form;
    let (choice, reason) = (form.field("payout", "", Box::new(chosen_payout)), form.reason("reason"));
    let revision = (case_view.case.read().terms.grading == Grading::Verdict).then_some(("revise", "Revise"));
    let on_submit = move || {
        was_tried.set(true);
        let ruling = match untrack(|| (choice.value(), reason.value())) {
            (Some(Some(percent)), Some(reason)) => Ruling::Payout { percent, reason },
            (Some(None), Some(request)) => Ruling::Revision { request },
            _ => return,
        };
        case_view.send(offer, Action::Evaluate, 0, Some(ruling));
    };
    view! {
        <div class="inset">
            <Form name="Ruling by hand" on_submit>
                <p class="dim">
                    "Only a sandbox allows this. Every validator gives your answer, \
                        and the verdict is labelled as ruled by hand."
                </p>
                {payout_choice("Payout to the worker", choice, revision)}
                <Field label="Reason" value=reason.text problem=reason.problem rows=2 />
                <div class="row">
                    <Button look=Look::Primary disabled=Signal::derive(move || case_view.is_busy())>
                        "Give this verdict"
                    </Button>
                </div>
            </Form>
        </div>
    }
    .into_any()
}
