//! One case: where it stands, what may be done with it, its verdict, its evidence and who gets what.

mod diff;
mod evidence;
mod forms;
mod hearing;
mod manifest;
pub(crate) mod markdown;
mod next_step;
pub(crate) mod payouts;
mod progress;
mod situation;
mod state;
pub(crate) mod terms;
mod timeline;
mod verdict;

use escrow::{Case, CaseId, Stage};
use leptos::prelude::*;
use leptos_router::hooks::{use_params_map, use_query_map};
use workflow::next_step::liveliest_milestone;

use self::state::CaseView;
pub(crate) use self::state::with_case;
use crate::browser::href;
use crate::docket::CaseRows;
use crate::frame::NotFound;
use crate::session::use_session;
use crate::ui::parts::live;
use crate::ui::{Panel, Title};

#[component]
pub(crate) fn CaseScreen() -> impl IntoView {
    let parameters = use_params_map();
    let id = Memo::new(move |_| parameters.read().get("id")?.parse::<CaseId>().ok());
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
    view! {
        <Title text=format!("Case #{id}") />
        {live(row)}
        {state}
        <p><a href=href("/")>"Back to the docket"</a></p>
    }
    .into_any()
}

fn screen(case: Memo<Case>) -> AnyView {
    let (query, first) = (use_query_map(), case.get());
    // Chosen once, so that settling a milestone does not take it from view.
    let liveliest = liveliest_milestone(&first);
    let index = Memo::new(move |_| {
        let (case, asked) = (case.read(), query.read().get("m").and_then(|number| number.parse().ok()));
        case.index_of(asked).unwrap_or(liveliest.min(case.milestones.len() - 1))
    });
    let case_view = CaseView::new(case, index);
    // An original deployment has rules of its own, which this app's previews and actions do not follow.
    let is_ours = !case_view.session.is_read_only();
    let milestones = (!first.terms.is_plain()).then(|| {
        view! { <Panel title="Milestones">{live(move || progress::milestones(&case.read(), index))}</Panel> }
    });
    let payouts = is_ours
        .then(|| view! { <Panel title="Who gets what">{case_view.draw(payouts::who_gets_what)}</Panel> });
    let terms = case_view.draw(|case, _, _| terms::terms(case));
    let timeline = (!first.timeline.is_empty()).then(
        || view! { <Panel title="Timeline">{case_view.draw(|case, _, _| timeline::timeline(case))}</Panel> },
    );
    // They come first until there is work to read instead.
    let criteria = move |while_open: bool| {
        live(move || {
            case_view.with(|case, index| {
                let is_open = case.milestones[index].stage() == Stage::Open;
                (is_open == while_open).then(|| terms::criteria_panel(case, index))
            })
        })
    };
    let id = first.id;
    view! {
        {case_view.draw(|case, _, _| progress::heading(case))}
        {milestones}
        {case_view.draw(|case, index, _| progress::track(case, index))}
        <div class="case-body">
            <div class="stack">
                {criteria(true)}
                {is_ours.then(|| next_step::panel(case_view))}
                {findings(case_view)}
                {criteria(false)}
                {terms::description_panel(&first)}
            </div>
            <div class="stack">
                {payouts}
                <Panel title="Parties">{case_view.draw(|case, _, _| terms::people(case))}</Panel>
                <Panel title="Terms">{terms}{manifest::manifest(id)}</Panel>
            </div>
            {timeline}
        </div>
    }
    .into_any()
}

/// The hearing, the verdict and the evidence: the latest word first.
fn findings(case_view: CaseView) -> AnyView {
    view! {
        {case_view.draw(|case, index, _| hearing::panel(case, index).into_any())}
        {case_view.draw(|case, index, _| verdict::panel(case, index))}
        {evidence::panel(case_view)}
    }
    .into_any()
}

/// All that a juror needs to vote on one milestone.
pub(crate) fn hearing_file(case: Memo<Case>, index: usize) -> AnyView {
    let case_view = CaseView::new(case, Memo::new(move |_| index.min(case.read().milestones.len() - 1)));
    view! {
        <div class="case-body">
            <div class="stack">{findings(case_view)}</div>
            <div class="stack">
                {case_view.draw(|case, index, _| terms::criteria_panel(case, index))}
                {next_step::panel(case_view)}
                {terms::description_panel(&case.read())}
            </div>
        </div>
    }
    .into_any()
}
