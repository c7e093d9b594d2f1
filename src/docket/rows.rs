use escrow::{Status, Summary, Time};
use leptos::prelude::*;
use workflow::format::{brief_gen, counted};
use workflow::search::worth;

use crate::browser::href;
use crate::session::use_session;
use crate::ui::parts::live;
use crate::ui::rows::keep_focus_on_its_row;
use crate::ui::{Amount, Bar, StatusTag, TimeLeft};

/// Cases as the docket lists them. Each row is one link, which `j` and `k` move between.
#[component]
pub(crate) fn CaseRows(cases: Vec<Summary>) -> impl IntoView {
    keep_focus_on_its_row(".docket");
    view! {
        <div>
            <div class="docket-head" aria-hidden="true">
                <span class="case-id">"No."</span>
                <span>"Case"</span>
                <span>"Status"</span>
                <span class="case-reward">"Reward"</span>
                <span class="case-time">"Time left"</span>
                <span>"Score"</span>
            </div>
            <ol class="docket plain" aria-label="Cases" tabindex="-1">{cases.into_iter().map(row).collect_view()}</ol>
        </div>
    }
}

fn row(case: Summary) -> AnyView {
    let none = |class: &str| {
        view! { <span class=format!("{class} none dim") aria-hidden="true">"·"</span> }.into_any()
    };
    let time = match case.due.filter(|_| !case.status.is_final()) {
        Some(until) => {
            view! { <span class="case-time"><span class="label">"time left "</span><TimeLeft until /></span> }
                .into_any()
        }
        None => none("case-time"),
    };
    let score = match case.score {
        Some(percent) => view! {
            <span class="case-score"><Bar percent cells=5 /><span class="label">"score"</span>{format!(" {percent}")}</span>
        }
        .into_any(),
        None => none("case-score"),
    };
    let (wei, details, standing) = (worth(&case), details(&case), standing(case.clone()));
    view! {
        <li>
            <a href=href(&format!("/case/{}", case.id)) data-row="">
                <span class="case-id">{format!("#{}", case.id)}</span>
                <span class="case-name">
                    <bdi class="bright">{case.title}</bdi>
                    <span class="hint">{details}</span>
                </span>
                <span class="case-status">{standing}</span>
                <span class=if case.status.is_final() { "case-reward ended" } else { "case-reward" }>
                    <Amount wei brief=true />
                </span>
                {time}
                {score}
            </a>
        </li>
    }
    .into_any()
}

/// The status and the race, which a passing deadline changes without any call.
fn standing(case: Summary) -> AnyView {
    let session = use_session();
    let standing = Memo::new(move |_| (case.status_at(session.now()), race(&case, session.now())));
    live(move || {
        let (status, race) = standing.get();
        view! { <StatusTag status />" "<span class="hint">{race}</span> }
    })
}

/// How many entries race, and whether another may join where the status does not say so.
fn race(case: &Summary, now: Time) -> String {
    let entries = if case.entries == 1 { "1 entry".into() } else { format!("{} entries", case.entries) };
    match (case.entries, case.status != Status::Open && case.is_open(now)) {
        (0, false) => String::new(),
        (0, true) => "still open".into(),
        (_, false) => entries,
        (_, true) => entries + " · open",
    }
}

/// The line under a title.
fn details(case: &Summary) -> String {
    let evidence = match case.evidence {
        escrow::EvidenceKind::Pull => "pull request",
        escrow::EvidenceKind::Issue => "issue",
        escrow::EvidenceKind::Url => "web page",
        escrow::EvidenceKind::Text => "text",
    };
    let mut parts = Vec::new();
    if case.milestones > 1 {
        parts.push(format!("{} of {} settled", case.settled, counted(case.milestones as usize, "milestone")));
    }
    if worth(case) < case.reward {
        parts.push(format!("was {} GEN", brief_gen(case.reward)));
    }
    parts.push(if case.repository.is_empty() { evidence.into() } else { case.repository.clone() });
    parts.join(" · ")
}
