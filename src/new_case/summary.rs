//! What is about to be funded, exactly as it will be stored.

use escrow::CaseFile;
use leptos::prelude::*;
use workflow::wording;

use crate::case::markdown::markdown;
use crate::case::payouts::outcomes;
use crate::case::terms::{criteria, source_text, terms};
use crate::ui::format::moment;
use crate::ui::parts::{amount, folded, paragraph};
use crate::ui::stranger::prose;

const HIRE: &str = "Only the assignee may deliver, and is paid for what meets the criteria.";

pub(super) fn summary(case: &CaseFile) -> AnyView {
    let (now, has_other_rules) = (case.created_at, case.has_other_rules());
    let payouts = |index| {
        (!has_other_rules).then(|| folded("Who gets what under each verdict", outcomes(case, index, now)))
    };
    let milestone = |(index, own): (usize, &escrow::MilestoneTerms)| {
        view! {
            <li class="inset">
                <p class="row spread">
                    <span>{format!("{}. ", index + 1)}<bdi class="bright">{own.title.clone()}</bdi></span>
                    {amount(case.milestones[index].amount)}
                </p>
                {wording::own_terms(&case.terms, index, moment).map(|text| paragraph("info", text))}
                {criteria(&own.criteria)}
                {payouts(index)}
            </li>
        }
    };
    let parts = match case.terms.is_plain() {
        true => {
            let own = &case.terms.milestones[0].criteria;
            view! { {(!own.is_empty()).then(|| criteria(own))}{payouts(0)} }.into_any()
        }
        false => view! {
            <ol class="stack tight plain">
                {case.terms.milestones.iter().enumerate().map(milestone).collect_view()}
            </ol>
        }
        .into_any(),
    };
    let (pays_for, caution) = match has_other_rules {
        true => (
            None,
            "These terms cannot change. You can cancel for a refund until a worker claims the case or submits.",
        ),
        false => (
            Some(wording::how_pay_works(&case.terms).unwrap_or_else(|| HIRE.into())),
            "You can change the terms or take the reward back until someone joins in. \
             After that, a refund waits until their work has had its chance.",
        ),
    };
    let description = &case.terms.description;
    let description = (!description.is_empty()).then(|| folded("The description", markdown(description)));
    // A short form is easy to imitate.
    let assignee = case.terms.assignee.map(|assignee| paragraph("", format!("The assignee is {assignee}.")));
    view! {
        <div class="stack tight">
            {prose("bright", &case.terms.title)}
            <p class="sum">{amount(case.reward())}<span class="dim">" goes into escrow"</span></p>
            {pays_for.map(|text| paragraph("pays-for", text))}
            {(!case.terms.criteria.is_empty()).then(|| criteria(&case.terms.criteria))}
            {parts}
            {description}
            {assignee}
            {case.terms.distinct_source().map(source_text)}
        </div>
        {paragraph("caution", caution)}
        {terms(case)}
    }
    .into_any()
}
