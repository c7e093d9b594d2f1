//! The hearings that wait for this browser's jurors, each with all that is needed to vote.

use escrow::{Case, CaseId, Status, Summary};
use leptos::prelude::*;
use workflow::sync::Connection;

use crate::browser::href;
use crate::case::{hearing_file, with_case};
use crate::docket::CaseRows;
use crate::session::{Session, use_session};
use crate::ui::parts::live;
use crate::ui::{Amount, Empty, Failure, Loading, Panel, Title};

/// Each one costs requests to the node and to GitHub, so any more are only listed.
const OPENED_AT_ONCE: usize = 3;
const LISTED: usize = 30;

fn hearings(session: Session) -> Vec<Summary> {
    session.docket.read().rows().iter().filter(|case| case.status == Status::Appealed).cloned().collect()
}

#[component]
pub(crate) fn JuryScreen() -> impl IntoView {
    let session = use_session();
    let hearings = Memo::new(move |_| hearings(session));
    // A hearing stays after its last vote, so that the juror sees the ruling.
    let opened = Memo::new(move |earlier: Option<&Vec<CaseId>>| {
        let is_needed = |case: &&Summary| {
            case.waiting_on
                .iter()
                .any(|juror| case.others.contains(juror) && session.actor_for(*juror).is_some())
        };
        let (mut opened, hearings) = (earlier.cloned().unwrap_or_default(), hearings.read());
        for case in hearings.iter().rev().filter(is_needed).take(OPENED_AT_ONCE) {
            if !opened.contains(&case.id) {
                opened.push(case.id);
            }
        }
        opened
    });
    let others = move || {
        let cases: Vec<_> = hearings
            .read()
            .iter()
            .filter(|case| !opened.read().contains(&case.id))
            .take(LISTED)
            .cloned()
            .collect();
        (!cases.is_empty()).then(|| view! { <Panel title="Other open hearings"><CaseRows cases /></Panel> })
    };
    view! {
        <Title text="Jury" unseen=true />
        {live(move || opened.read().is_empty().then(|| view! {
            <Panel title="Jury">{live(move || nothing(session))}</Panel>
        }))}
        <For
            each=move || opened.get() key=|id| *id
            children=|id| view! { <div class="stack">{with_case(id, |_, state| state, file)}</div> }
        />
        {live(others)}
    }
}

fn nothing(session: Session) -> AnyView {
    let text = match session.connection.get() {
        Connection::Opening => return view! { <Loading what="the hearings" /> }.into_any(),
        Connection::Stale(reason) => return view! { <Failure reason /> }.into_any(),
        _ if session.account().is_none() => {
            "Choose an account above to see the hearings that wait for its vote."
        }
        _ => "No hearing waits for your vote.",
    };
    view! {
        <Empty>
            <p class="cursor">{text}</p>
            <p>
                "Each case seats three jurors. When its verdict is appealed or flagged they vote a payout, \
                    and earn a fee whichever way it goes."
            </p>
        </Empty>
    }
    .into_any()
}

fn file(case: Memo<Case>) -> AnyView {
    let first = case.get();
    let heard = |(index, milestone): (usize, &escrow::Milestone)| {
        milestone.open_hearing()?;
        let part = (!first.terms.is_plain()).then(|| {
            view! {
                {format!(", milestone {}: ", index + 1)}
                <bdi>{first.terms.milestones[index].title.clone()}</bdi>
            }
        });
        Some(view! {
            <article class="stack hearing-file">
                <header class="row spread">
                    <h2>
                        <a href=href(&format!("/case/{}?m={}", first.id, index + 1)) data-row="">
                            {format!("#{}", first.id)}
                        </a>
                        " "<bdi>{first.terms.title.clone()}</bdi>{part}
                    </h2>
                    <p><Amount wei=milestone.amount /><span class="dim">" at stake"</span></p>
                </header>
                {hearing_file(case, index)}
            </article>
        })
    };
    first.milestones.iter().enumerate().filter_map(heard).collect_view().into_any()
}
