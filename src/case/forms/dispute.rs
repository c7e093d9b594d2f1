//! Challenging a verdict, and voting on the challenge.

use escrow::{Action, ActionKind, Direction};
use leptos::prelude::*;

use super::{ActionForm, chosen_payout, payout_choice};
use crate::case::payouts::payments_by_side;
use crate::case::state::Shown;
use crate::ui::parts::live;
use crate::ui::{Field, Select, choices};

pub(super) fn challenge(form: ActionForm) -> AnyView {
    let kind = form.offer.kind;
    let (grounds, direction) =
        (form.reason("grounds"), form.case_view.field(form.offer, "direction", Direction::Down.name()));
    let payout = form.case_view.with(|shown| shown.entry.map_or(0, |entry| entry.percent()));
    // All or nothing can move only one way.
    let has_choice = kind == ActionKind::Flag && (1..100).contains(&payout);
    let submit = move || {
        let Some(grounds) = grounds.value() else { return };
        form.send(match kind {
            ActionKind::Flag => Action::Flag {
                grounds,
                direction: Direction::from_name(&direction.get()).filter(|_| has_choice),
            },
            ActionKind::Appeal => Action::Appeal { grounds },
            _ => Action::Escalate { grounds },
        });
    };
    let options = choices(&[(Direction::Down.name(), "Too high"), (Direction::Up.name(), "Too low")]);
    let fields = view! {
        {has_choice.then(|| view! {
            <Select
                label="The payout is" options value=direction on_change=move |chosen| direction.set(chosen)
            />
        })}
        <Field
            label="Grounds" value=grounds.text problem=grounds.problem rows=4
            hint="The jurors read this beside the evidence."
        />
    };
    form.frame(fields.into_any(), None, Box::new(submit))
}

pub(super) fn vote(form: ActionForm) -> AnyView {
    let (choice, reason) = (form.field("payout", "", Box::new(chosen_payout)), form.reason("reason"));
    let submit = move || {
        if let (Some(Some(payout)), Some(reason)) = (choice.value(), reason.value()) {
            form.send(Action::Vote { payout, reason });
        }
    };
    let outcome = move || {
        let payout = choice.value()??;
        let payments = form.case_view.with(|Shown { case, index, entry, now }| {
            let preview = case.preview(index, form.offer.entry, payout, now);
            (!case.has_other_rules()).then(|| payments_by_side(case, entry, &preview))
        })?;
        Some(view! { <div><p class="dim">"If that becomes the ruling:"</p>{payments}</div> })
    };
    let fields = view! {
        {payout_choice("Payout to the worker", choice, None)}
        {live(outcome)}
        <Field label="Reason" value=reason.text problem=reason.problem rows=2 />
    };
    form.frame(fields.into_any(), None, Box::new(submit))
}
