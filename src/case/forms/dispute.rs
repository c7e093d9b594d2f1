//! Challenging a verdict.

use escrow::{Action, ActionKind, Direction};
use leptos::prelude::*;

use super::ActionForm;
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
