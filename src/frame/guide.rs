//! A checklist through the first visit. It reads its progress from the docket, so a reload cannot confuse it.

use escrow::{CaseId, EvidenceKind, Status, Summary};
use leptos::prelude::*;

use crate::browser::location::use_location;
use crate::session::{Actor, Judge, Session, use_session};
use crate::ui::parts::{button, live};
use crate::ui::{Look, Panel};

const CREATOR: Actor = Actor::Burner(0);
const WORKER: Actor = Actor::Burner(1);

/// The form for a new case, filled with the example.
const EXAMPLE: &str = "/new?example";
pub(crate) const EXAMPLE_TITLE: &str = "Say done";

const STEPS: [&str; 6] =
    ["Get accounts", "Fund a case", "Deliver the work", "Have it judged", "Pay the worker", "Take a refund"];

#[component]
pub(super) fn Guide() -> impl IntoView {
    let (session, location) = (use_session(), use_location());
    // Someone who has come for another case or screen is not on the tour.
    let is_on_its_way = Memo::new(move |_| match location.path.read().as_str() {
        "/" => true,
        "/new" => ["amend", "issue"].iter().all(|name| location.parameter(name).is_none()),
        other => other.strip_prefix("/case/").and_then(|id| id.parse::<CaseId>().ok()).is_some_and(|id| {
            session.docket.read().rows().iter().any(|case| case.id == id && is_example(case))
        }),
    });
    let progress = Memo::new(move |_| {
        let suits = is_on_its_way.get()
            && !session.is_read_only()
            && session.contract.get().is_some()
            && session.successor().or(session.later_contract()).is_none()
            && session.actor.get() != Some(Actor::Wallet);
        (suits && session.preferences.guide.get()).then(|| progress(session))
    });
    live(move || progress.get().map(|(step, case)| panel(session, step, case)))
}

/// The advice is about the example, and could cost someone a real case.
fn is_example(case: &Summary) -> bool {
    case.title == EXAMPLE_TITLE && case.evidence == EvidenceKind::Text
}

/// The place in [`STEPS`] of the next step, and the case that it concerns.
fn progress(session: Session) -> (usize, Option<CaseId>) {
    let Some((_, creator)) = session.own_accounts().into_iter().find(|(actor, _)| *actor == CREATOR) else {
        return (0, None);
    };
    let docket = session.docket.read();
    let newest = |statuses: &[Status]| {
        docket
            .rows()
            .iter()
            .filter(|case| case.creator == creator && is_example(case))
            .find(|case| statuses.contains(&case.status))
            .map(|case| case.id)
    };
    if newest(&[Status::Paid, Status::PartiallyPaid]).is_some() {
        return if newest(&[Status::Canceled]).is_some() { (6, None) } else { (5, newest(&[Status::Open])) };
    }
    let stages: [(usize, &[Status]); 3] = [
        (4, &[Status::Approved, Status::Partial]),
        (3, &[Status::Submitted]),
        (2, &[Status::Open, Status::Claimed, Status::NeedsRevision]),
    ];
    stages.into_iter().find_map(|(step, statuses)| Some((step, Some(newest(statuses)?)))).unwrap_or((1, None))
}

fn panel(session: Session, step: usize, case: Option<CaseId>) -> AnyView {
    let judge = session.judge();
    let (advice, actor) = match (step, case) {
        (0, _) => ("Start with the free burners above: five test accounts, made in this browser.", None),
        (1, _) => ("As Creator, seal a case for 1 GEN whose proof text must say done.", Some(CREATOR)),
        (2, _) => ("As Worker, submit the word done.", Some(WORKER)),
        (3, _) if judge == Judge::Checker => {
            ("Run the offline checker. Five validators must reach the same verdict.", Some(WORKER))
        }
        (3, _) if judge == Judge::Unknown => ("Have the work judged.", Some(WORKER)),
        (3, _) => ("Run the AI jury. The validators must reach the same verdict.", Some(WORKER)),
        (4, _) => ("As Creator, finalize the payout. The Worker's balance rises by itself.", Some(CREATOR)),
        (5, None) => ("The Worker is paid. As Creator, seal a second case to try a refund.", Some(CREATOR)),
        (5, _) => ("As Creator, cancel the second case and get its reward back.", Some(CREATOR)),
        _ => ("That is the whole loop. Next, paste a GitHub issue into a new case.", None),
    };
    let line = move |(at, name): (usize, &'static str)| {
        let (mark, state) = if at < step {
            ("[x]", " (done)")
        } else if at == step {
            ("[>]", "")
        } else {
            ("[ ]", "")
        };
        view! {
            <li aria-current=(at == step).then_some("step")>
                <span class="mark good" aria-hidden="true">{mark}</span>
                <span>{name}<span class="unseen">{state}</span></span>
            </li>
        }
    };
    let go = actor.map(|actor| {
        let press = move || {
            session.act_as(actor);
            session.go(&case.map_or(EXAMPLE.into(), |id| format!("/case/{id}")));
        };
        let words = if case.is_some() { "Take me there" } else { "Fill in the example" };
        button(Look::Plain, words, press)
    });
    view! {
        <Panel title="First visit" class="guide">
            <ol class="plain">{STEPS.into_iter().enumerate().map(line).collect_view()}</ol>
            <div class="row">
                <p>{advice}</p>
                {go}
                {button(Look::Quiet, "Hide guide", move || session.preferences.guide.set(false))}
            </div>
        </Panel>
    }
    .into_any()
}
