//! One case: where it stands, its race, what may be done, an entry's verdict and evidence, and who gets what.

mod acting;
pub(crate) mod amendment;
mod check;
mod choice;
mod clock;
mod diff;
mod draws;
mod entered;
mod entry;
mod evidence;
mod forms;
mod hearing;
mod manifest;
pub(crate) mod markdown;
mod next_step;
pub(crate) mod payouts;
mod progress;
mod race;
mod situation;
mod state;
pub(crate) mod terms;
mod timeline;
mod verdict;

use escrow::{CaseFile, CaseId, EntryNumber};
use leptos::prelude::*;

pub(crate) use self::acting::load_forms;
pub(crate) use self::draws::Drawer;
pub(crate) use self::entered::load_entry_panels;
pub(crate) use self::entry::{entry_link, entry_name};
pub(crate) use self::state::with_case;
use self::state::{CaseView, Shown};
use crate::browser::href;
use crate::docket::CaseRows;
use crate::frame::NotFound;
use crate::on_demand::use_subject;
use crate::session::use_session;
use crate::ui::elsewhere::case_link;
use crate::ui::parts::{lines, live, paragraph};
use crate::ui::{Panel, Title};

#[component]
pub(crate) fn CaseScreen() -> impl IntoView {
    let subject = use_subject();
    let id = Memo::new(move |_| subject.read().parse::<CaseId>().ok());
    live(move || {
        id.get().map_or_else(|| view! { <NotFound /> }.into_any(), |id| with_case(id, unread, screen))
    })
}

/// What is known of a case that has not been read: its number, and its row if the docket has one.
fn unread(id: CaseId, state: AnyView) -> AnyView {
    let session = use_session();
    let row = move || {
        let summary = session.docket.read().rows().iter().find(|row| row.id == id).cloned()?;
        Some(view! { <CaseRows cases=vec![summary] /> })
    };
    // A link that names no contract may be from before this one took over.
    let namesakes = move || {
        session.docket.read().overview().filter(|own| own.registry.case_count < id)?;
        let lineage = session.lineage.read();
        let having = lineage.earlier.iter().filter(|it| (1..=it.overview.registry.case_count).contains(&id));
        let links: Vec<_> = having.map(|earlier| case_link(Some(earlier.address), id)).collect();
        (!links.is_empty())
            .then(|| vec![paragraph("", "An earlier contract has a case with this number:"), lines(links)])
    };
    view! {
        <Title text=format!("Case #{id}") />
        {live(row)}
        {state}
        {live(namesakes)}
        <p><a href=href("/")>"Back to the docket"</a></p>
    }
    .into_any()
}

fn screen(case: Memo<CaseFile>) -> AnyView {
    let case_view = choice::follow_address_bar(case);
    // An original deployment has rules of its own, which this app's previews and actions do not follow.
    let is_ours = !case_view.session.is_read_only();
    let payouts = is_ours
        .then(|| view! { <Panel title="Who gets what">{case_view.draw(payouts::who_gets_what)}</Panel> });
    let (id, has_timeline) = case.with(|case| (case.id, !case.timeline.is_empty()));
    // They come first until there is work to read instead.
    let criteria = move |before_work: bool| {
        live(move || {
            case_view
                .with(|shown| (shown.entry.is_none() == before_work).then(|| terms::criteria_panel(shown)))
        })
    };
    // A hire has one entry at a time, so its earlier ones are only history.
    let entries = move |of_hire: bool| {
        let is_here = Memo::new(move |_| case.read().terms.is_hire() == of_hire);
        live(move || is_here.get().then(|| untrack(|| entered::race_panel(case_view))))
    };
    view! {
        {case_view.draw(progress::heading)}
        {choice::missing(case)}
        {progress::milestones(case_view)}
        {case_view.draw(progress::milestone_heading)}
        {entries(false)}
        <div class="chosen" tabindex="-1">{case_view.draw(progress::track)}</div>
        <div class="case-body">
            <div class="stack">
                {criteria(true)}
                {is_ours.then(|| next_step::panel(case_view))}
                {proposed_terms(case_view)}
                {entered::findings_panels(case_view)}
                {entries(true)}
                {criteria(false)}
                {terms::description_panel(case)}
            </div>
            <div class="stack">
                {payouts}
                <Panel title="Parties">{case_view.draw(terms::people)}</Panel>
                <Panel title="Terms">
                    {case_view.draw(|shown| terms::terms(shown.case))}
                    {manifest::manifest(id)}
                </Panel>
            </div>
            {has_timeline.then(|| timeline::panel(case))}
        </div>
    }
    .into_any()
}

fn proposed_terms(case_view: CaseView) -> AnyView {
    let is_proposed = Memo::new(move |_| case_view.case.read().amendment.is_some());
    live(move || is_proposed.get().then(|| acting::with_forms(move |forms| case_view.draw(forms.amendment))))
}

/// The hearing, the verdict and the evidence of the entry in view: the latest word first.
fn findings(case_view: CaseView) -> AnyView {
    view! {
        {case_view.draw(|Shown { case, entry, now, .. }| entry.map(|entry| hearing::panel(case, entry, now)).into_any())}
        {case_view.draw(|Shown { case, entry, .. }| entry.map(|entry| verdict::panel(case, entry)).into_any())}
        {evidence::panel(case_view)}
    }
    .into_any()
}

/// All that a juror needs to vote on one entry.
pub(crate) fn hearing_file(case: Memo<CaseFile>, number: EntryNumber) -> AnyView {
    let index = Memo::new(move |_| case.read().entry(number).map_or(0, |entry| entry.index()));
    let mut case_view = CaseView::new(case, index, Memo::new(move |_| Some(number)));
    case_view.is_for_jurors = true;
    view! {
        <div class="case-body">
            <div class="stack">{findings(case_view)}</div>
            <div class="stack">
                {case_view.draw(terms::criteria_panel)}
                {next_step::panel(case_view)}
                {terms::description_panel(case)}
            </div>
        </div>
    }
    .into_any()
}
