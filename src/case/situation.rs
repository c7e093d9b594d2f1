//! Where a milestone stands, with its warnings, any offers to settle, and pay that is held.

use escrow::{CaseId, EntryFile, Proposal, Stage};
use leptos::prelude::*;
use workflow::next_step::{self, Phrase, Situation};

use super::entry::{author_name, linking};
use super::state::{CaseView, Shown};
use crate::browser::href;
use crate::ui::format::moment;
use crate::ui::parts::{amount, live, notice, who};
use crate::ui::stranger::prose;
use crate::ui::{Notice, TimeLeft, Tone};

pub(super) fn situation(case_view: CaseView) -> AnyView {
    let said = Memo::new(move |_| {
        let Situation { phrases, warnings } = case_view.with(|it| {
            let entry = it.entry.map(|entry| entry.number);
            next_step::situation_around(it.case, it.index, entry, case_view.session.now(), moment)
        });
        (phrases, warnings)
    });
    live(move || case_view.with(|shown| draw(shown, said.get())))
}

fn draw(shown: Shown, (phrases, warnings): (Vec<Phrase>, Vec<String>)) -> AnyView {
    let Shown { case, index, entry, .. } = shown;
    let is_settled = case.milestones[index].settlement.is_some();
    let unsettled = case.milestones.iter().position(|other| other.settlement.is_none());
    let onward = unsettled.filter(|_| is_settled).map(|next| {
        let link = href(&format!("/case/{}?m={}", case.id, next + 1));
        view! { " "<a href=link data-noscroll="">{format!("Go on to milestone {}", next + 1)}</a> }
    });
    let request = entry.filter(|entry| entry.stage() == Stage::Revising).and_then(EntryFile::verdict);
    let request =
        request.map(|verdict| view! { <blockquote>{prose("warn", &verdict.required_revision)}</blockquote> });
    let mut notes: Vec<_> = warnings.into_iter().map(|text| notice(Tone::Warn, text)).collect();
    notes.extend(case.entries.iter().filter_map(|entry| held(case.id, entry)));
    notes.extend(next_step::proposals(case, index, entry).iter().map(proposal));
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

fn held(case: CaseId, entry: &EntryFile) -> Option<AnyView> {
    let (sum, link) = (amount(entry.hold.as_ref()?.amount()), linking(case, entry)?);
    let words = format!(" waits for {} on GitHub. ", author_name(entry));
    Some(view! { <Notice tone=Tone::Info><p>{sum}{words}{link}</p></Notice> }.into_any())
}
