//! Who gets what. Every figure comes from the escrow's own settlement, rehearsed or done.

use alloy_primitives::Address;
use escrow::{Case, Payment, Preview, Stage, Time, limits};
use leptos::prelude::*;
use workflow::wording::{basis, purpose};

use crate::ui::Bar;
use crate::ui::parts::{amount, folded, lines, paragraph, payout_tone, who};

fn payment(payment: &Payment, to: AnyView) -> AnyView {
    view! {
        {amount(payment.amount)}
        <span class="dim">{format!(" {} to ", purpose(payment.purpose))}</span>
        {to}
    }
    .into_any()
}

fn listed(preview: &Preview, name: &dyn Fn(Address) -> AnyView) -> AnyView {
    let reopens = preview.reopens.then(|| "Stays in escrow, and reopens to other workers".into_any());
    lines(reopens.into_iter().chain(preview.payments.iter().map(|one| payment(one, name(one.to)))).collect())
}

pub(super) fn payments(preview: &Preview) -> AnyView {
    listed(preview, &who)
}

/// For comparing outcomes, where the two sides' names say more than their addresses.
pub(super) fn payments_by_side(case: &Case, preview: &Preview) -> AnyView {
    listed(preview, &|account| match account {
        _ if account == case.creator => "creator".into_any(),
        _ if account.is_zero() || case.worker().or(case.terms.assignee) == Some(account) => {
            "worker".into_any()
        }
        _ => who(account),
    })
}

/// One row for each payout that a judge or the jurors can give.
pub(crate) fn outcomes(case: &Case, index: usize, now: Time) -> AnyView {
    let row = |&percent: &u8| {
        view! {
            <tr>
                <th scope="row"><Bar percent cells=5 tone=payout_tone(percent) />{format!(" {percent}%")}</th>
                <td>{payments_by_side(case, &case.preview(index, percent, now))}</td>
            </tr>
        }
    };
    view! {
        <table class="outcomes" aria-label="Who gets what under each payout">
            <tbody>{limits::PAYOUTS.iter().rev().map(row).collect_view()}</tbody>
        </table>
    }
    .into_any()
}

pub(super) fn who_gets_what(case: &Case, index: usize, now: Time) -> AnyView {
    let milestone = &case.milestones[index];
    let fees = (milestone.fees > 0)
        .then(|| view! { <p>{amount(milestone.fees)}<span class="dim">" went to the jurors"</span></p> });
    let untraced = Some(case.untraced_refund(index)).filter(|refund| *refund > 0).map(|refund| {
        view! { <p>{amount(refund)}<span class="dim">" refund, shared with a funder who has since left"</span></p> }
    });
    let content = match (milestone.stage(), milestone.award) {
        (Stage::Settled, Some(award)) => view! {
            {paragraph("dim", format!("Settled at {}%, {}.", award.payout, basis(award.basis)))}
            {lines(case.settled_payments(index).iter().map(|one| payment(one, who(one.to))).collect())}
        }
        .into_any(),
        (Stage::Decided, Some(award)) => view! {
            {paragraph("dim", format!("On finalizing at {}%:", award.payout))}
            {payments(&case.preview(index, award.payout, now))}
            {case.window_ends_at(index).map(|_| {
                folded("Other payouts, before bonds and fees", outcomes(case, index, now))
            })}
        }
        .into_any(),
        (Stage::Heard, _) => view! {
            {paragraph("dim", "If the jurors rule a payout of:")}
            {outcomes(case, index, now)}
        }
        .into_any(),
        _ => view! { {paragraph("dim", "If the verdict is a payout of:")}{outcomes(case, index, now)} }
            .into_any(),
    };
    view! { <div class="stack tight">{content}{untraced}{fees}</div> }.into_any()
}
