//! Adding funds, tipping, and settling by agreement.

use escrow::{Action, ActionKind};
use leptos::prelude::*;
use workflow::{format, input};

use super::ActionForm;
use crate::case::payouts::payments;
use crate::case::terms::team;
use crate::ui::parts::{button, live, paragraph};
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
    let payees = form.case_view.case.read().last_payees().filter(|_| is_tip).map(team);
    let fields = view! {
        {payees}
        <Field label="Amount (GEN)" value=amount.text problem=amount.problem keyboard="decimal" />
        <p class="bright" role="status">
            {live(move || amount.value().map(|wei| format!("You send {}.", format::amount(wei))))}
        </p>
    };
    form.frame(fields.into_any(), None, Box::new(submit))
}

pub(super) fn agreement(form: ActionForm) -> AnyView {
    let ActionForm { case_view, account, .. } = form;
    let proposals = case_view.with(|case, index| case.milestones[index].proposals.clone());
    let latest =
        proposals.last().map(|last| paragraph("dim", format!("The latest offer is {}%.", last.payout)));
    // Never filled in from an offer, which its maker could change just before this account signs.
    let share = form.field("share", "", Box::new(input::percent));
    let submit = move || {
        share.value().into_iter().for_each(|payout| form.send(Action::Agree { payout: Some(payout) }))
    };
    let outcome = move || {
        let (payout, now) = (share.value()?, untrack(|| case_view.session.now()));
        Some(payments(&case_view.with(|case, index| case.preview_agreement(index, payout, now))))
    };
    let retract = proposals.iter().any(|proposal| proposal.by == account).then(|| {
        button(Look::Plain, "Take my offer back", move || form.send(Action::Agree { payout: None }))
    });
    let fields = view! {
        {latest}
        <Field label="Worker's share (%)" value=share.text problem=share.problem keyboard="numeric" />
        {live(outcome)}
    };
    form.frame(fields.into_any(), retract, Box::new(submit))
}
