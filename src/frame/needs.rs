//! The cases that wait for one of this browser's accounts, and notifications of new ones.

use alloy_primitives::Address;
use escrow::{CaseId, Status, Summary, Time};
use leptos::prelude::*;
use web_sys::{Notification, NotificationOptions};
use workflow::sync::Connection;

use crate::browser::{href, listen};
use crate::session::{Actor, Session, use_session};
use crate::ui::parts::live;
use crate::ui::{Panel, TimeLeft};

const LISTED: usize = 5;

#[derive(Clone, PartialEq)]
struct Need {
    case: CaseId,
    title: String,
    actor: Actor,
    task: &'static str,
    due: Option<Time>,
}

/// One for each case, the most urgent first. The acting account is preferred where several are needed.
fn needs(session: Session) -> Vec<Need> {
    let (mut own, acting, now) = (session.own_accounts(), session.actor.get(), session.now());
    if session.is_read_only() {
        own.clear();
    }
    if let Some(at) = own.iter().position(|(actor, _)| Some(*actor) == acting) {
        own.swap(0, at);
    }
    let need = |case: &Summary| {
        let (actor, account) = *own.iter().find(|(_, address)| case.needs(*address, now))?;
        let is_on_roster = session.docket.read().overview()?.registry.roster.contains(&account);
        let task = task(case, account, is_on_roster, now);
        Some(Need { case: case.id, title: case.title.clone(), actor, task, due: case.due })
    };
    let mut needs = Vec::<Need>::new();
    for need in session.docket.read().rows().iter().filter_map(need) {
        let urgency = |need: &Need| need.due.unwrap_or(Time::MAX);
        needs.insert(needs.partition_point(|other| urgency(other) <= urgency(&need)), need);
    }
    needs
}

fn task(case: &Summary, account: Address, is_on_roster: bool, now: Time) -> &'static str {
    let is_party = account == case.creator || case.worker == Some(account);
    match case.status {
        Status::Appealed if is_on_roster && !is_party => "vote",
        _ if case.due.is_some_and(|due| now > due) => "move it on",
        Status::Appealed if is_party => "answer or pass",
        // A row does not tell a named juror from a co-funder or a rival.
        Status::Appealed => "join its hearing",
        Status::Submitted => "have it judged",
        Status::Approved | Status::Partial | Status::Rejected => "accept or appeal",
        Status::NeedsRevision => "revise",
        _ if account == case.creator => "extend a late milestone",
        _ => "deliver",
    }
}

#[component]
pub(super) fn Needs() -> impl IntoView {
    let session = use_session();
    let all = Memo::new(move |_| needs(session));
    let line = move |need: &Need| {
        let actor = need.actor;
        view! {
            <li>
                <a href=href(&format!("/case/{}", need.case)) on:click=move |_| session.act_as(actor)>
                    {format!("#{} ", need.case)}<bdi>{need.title.clone()}</bdi>
                </a>
                <p class="row spread hint">
                    <span>{format!("{}: {}", actor.name(), need.task)}</span>
                    {need.due.map(|until| view! { <TimeLeft until /> })}
                </p>
            </li>
        }
    };
    live(move || {
        let all = all.get();
        let more = (all.len() > LISTED)
            .then(|| view! { <li><a href=href("/?show=needs&sort=due")>"See the rest"</a></li> });
        (!all.is_empty()).then(|| {
            view! {
                <Panel title=format!("Needs you: {}", all.len()) class="needs">
                    <ul class="plain stack tight">{all.iter().take(LISTED).map(line).collect_view()}{more}</ul>
                </Panel>
            }
        })
    })
}

/// Tells a user who is looking elsewhere when a case starts to wait for them.
pub(super) fn notify_of_new_needs(session: Session) {
    Effect::new(move |known: Option<Option<Vec<Need>>>| {
        let known = known.flatten();
        if session.connection.get() != Connection::Live {
            return known;
        }
        let current = needs(session);
        if let Some(known) = known.filter(|_| !document().has_focus().unwrap_or(true)) {
            let is_new =
                |need: &&Need| !known.iter().any(|old| (old.case, old.task) == (need.case, need.task));
            current.iter().filter(is_new).take(LISTED).for_each(|need| notify(session, need));
        }
        Some(current)
    });
}

fn notify(session: Session, need: &Need) {
    let options = NotificationOptions::new();
    options.set_body(&format!("{}: {}\n{}", need.actor.name(), need.task, need.title));
    // Several tabs show one notification between them.
    options.set_tag(&format!("case-{}", need.case));
    if let Ok(shown) = Notification::new_with_options(&format!("Case #{} needs you", need.case), &options) {
        let path = format!("/case/{}", need.case);
        listen(&shown, "click", move |_| {
            let _ = window().focus();
            session.go(&path);
        });
    }
}
