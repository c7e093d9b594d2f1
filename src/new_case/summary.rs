//! What is about to be funded, exactly as it will be stored.

use escrow::Case;
use leptos::prelude::*;

use crate::case::payouts::outcomes;
use crate::case::terms::{criteria, terms};
use crate::ui::parts::{amount, folded, paragraph};
use crate::ui::stranger::prose;

pub(super) fn summary(case: &Case) -> AnyView {
    let now = case.created_at;
    let payouts = |index| folded("Who gets what under each verdict", outcomes(case, index, now));
    let milestone = |(index, own): (usize, &escrow::MilestoneTerms)| {
        view! {
            <li class="inset">
                <p class="row spread">
                    <span>{format!("{}. ", index + 1)}<bdi class="bright">{own.title.clone()}</bdi></span>
                    {amount(case.milestones[index].amount)}
                </p>
                {criteria(&own.criteria)}
                {payouts(index)}
            </li>
        }
    };
    let parts = match case.terms.is_plain() {
        true => payouts(0),
        false => view! {
            <ol class="stack tight plain">
                {case.terms.milestones.iter().enumerate().map(milestone).collect_view()}
            </ol>
        }
        .into_any(),
    };
    view! {
        <div class="stack tight">
            {prose("bright", &case.terms.title)}
            <p class="sum">{amount(case.reward())}<span class="dim">" goes into escrow"</span></p>
            {(!case.terms.criteria.is_empty()).then(|| criteria(&case.terms.criteria))}
            {parts}
        </div>
        {terms(case)}
        {paragraph("caution", "These terms cannot change. You can cancel for a refund \
            until a worker claims the case or submits.")}
    }
    .into_any()
}
