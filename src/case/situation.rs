//! Where a milestone stands, with its warnings and any offers to settle.

use escrow::{Case, Proposal, Stage, Time};
use leptos::prelude::*;
use workflow::next_step::{self, Phrase, Situation};

use crate::browser::href;
use crate::ui::format::moment;
use crate::ui::parts::{amount, notice, who};
use crate::ui::stranger::prose;
use crate::ui::{TimeLeft, Tone};

pub(super) fn situation(case: &Case, index: usize, now: Time) -> AnyView {
    let milestone = &case.milestones[index];
    let Situation { phrases, warnings } = next_step::situation(case, index, now, moment);
    let is_settled = milestone.stage() == Stage::Settled;
    let unsettled = case.milestones.iter().position(|other| other.settlement.is_none());
    let onward = unsettled.filter(|_| is_settled).map(|next| {
        let link = href(&format!("/case/{}?m={}", case.id, next + 1));
        view! { " "<a href=link data-noscroll="">{format!("Go on to milestone {}", next + 1)}</a> }
    });
    let request = milestone.verdict.as_ref().filter(|_| milestone.stage() == Stage::Revising);
    let request =
        request.map(|verdict| view! { <blockquote>{prose("warn", &verdict.required_revision)}</blockquote> });
    let mut notes: Vec<_> = warnings.into_iter().map(|text| notice(Tone::Warn, text)).collect();
    notes.extend(milestone.proposals.iter().filter(|_| !is_settled).map(proposal));
    view! { <p>{phrases.into_iter().map(phrase).collect_view()}{onward}</p>{request}{notes} }.into_any()
}

fn phrase(phrase: Phrase) -> AnyView {
    match phrase {
        Phrase::Words(words) => words.into_any(),
        Phrase::Account(account) => who(account),
        Phrase::Amount(wei) => amount(wei),
        Phrase::TimeLeft(until) => view! { <TimeLeft until /> }.into_any(),
    }
}

fn proposal(offer: &Proposal) -> AnyView {
    view! { <p class="info">{who(offer.by)}{format!(" offers to settle at {}%.", offer.payout)}</p> }
        .into_any()
}
