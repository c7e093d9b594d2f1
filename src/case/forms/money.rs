//! Adding funds, tipping, and settling by agreement.

use escrow::{Action, ActionKind, Proposal};
use leptos::prelude::*;
use workflow::{format, input, next_step};

use super::{ActionForm, FormField};
use crate::case::state::Shown;
use crate::case::terms::team;
use crate::ui::parts::{button, live, paragraph, row};
use crate::ui::{Field, Look};

pub(super) fn gift(form: ActionForm) -> AnyView {
    let (least, is_tip) = (form.offer.value, form.offer.kind == ActionKind::Tip);
    let read = move |text: &str| match input::amount(text)? {
        wei if wei >= least => Ok(wei),
        0 => Err("The amount must be more than 0.".into()),
        _ => Err(format!("Add at least {}.", format::amount(least))),
    };
    let amount = form.field("amount", "", Box::new(read));
    let submit = move || {
        amount
            .value()
            .into_iter()
            .for_each(|wei| form.pay(if is_tip { Action::Tip } else { Action::Fund }, wei))
    };
    let payees = is_tip.then(|| form.case_view.draw(|shown| team(&shown.case.last_payees)));
    let fields = view! {
        {payees}
        <Field label="Amount (GEN)" value=amount.text problem=amount.problem keyboard="decimal" />
        <p class="bright" role="status">
            {live(move || amount.value().map(|wei| format!("You send {}.", format::amount(wei))))}
        </p>
    };
    form.frame(fields.into_any(), None, Box::new(submit))
}

fn proposals(shown: Shown) -> Vec<Proposal> {
    next_step::proposals(shown.case, shown.index, shown.entry)
}

pub(super) fn agreement(form: ActionForm) -> AnyView {
    let share = form.field("share", "", Box::new(input::percent));
    let action = move || share.value().map(|payout| Action::Agree { payout: Some(payout) });
    let retract = move || {
        let has_offered = form.case_view.with(proposals).iter().any(|proposal| proposal.by == form.account);
        has_offered.then(|| {
            button(Look::Plain, "Take my offer back", move || form.send(Action::Agree { payout: None }))
        })
    };
    let fields = view! { {share_field(form, share)}{live(move || form.outcome(action()?, 0))} };
    let submit = move || action().into_iter().for_each(|action| form.send(action));
    form.frame(fields.into_any(), Some(live(retract)), Box::new(submit))
}

/// It is never filled in unasked from an offer, which its maker could change just before this account signs.
pub(super) fn share_field(form: ActionForm, share: FormField<u8>) -> AnyView {
    let latest = move || {
        let payout = form.case_view.with(proposals).last()?.payout;
        Some(row(vec![
            paragraph("dim", format!("The latest offer is {payout}%.")),
            button(Look::Quiet, format!("Fill in {payout}%"), move || share.text.set(payout.to_string())),
        ]))
    };
    view! {
        {live(latest)}
        <Field label="Worker's share (%)" value=share.text problem=share.problem keyboard="numeric" />
    }
    .into_any()
}
