//! The hearings that wait for this browser's jurors, each with all that is needed to vote.

use escrow::{CaseFile, CaseId, EntryFile, EntryNumber, Status, Summary};
use leptos::prelude::*;
use workflow::sync::Connection;

use crate::browser::href;
use crate::case::{entry_link, entry_name, hearing_file, with_case};
use crate::docket::CaseRows;
use crate::session::{Session, use_session};
use crate::ui::parts::{first_lines, live};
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

/// A case's hearings, one for each entry. Those that wait for this browser's jurors are opened first.
fn file(case: Memo<CaseFile>) -> AnyView {
    let session = use_session();
    let opened = Memo::new(move |earlier: Option<&Vec<EntryNumber>>| {
        let (case, mut opened) = (case.read(), earlier.cloned().unwrap_or_default());
        let is_needed = |entry: &&EntryFile| {
            let is_own = |juror: &&_| session.actor_for(**juror).is_some();
            let mut jurors = case.jurors.iter().filter(is_own);
            entry.open_hearing().is_some_and(|hearing| jurors.any(|juror| !hearing.has_voted(*juror)))
        };
        for entry in case.entries.iter().filter(is_needed).take(OPENED_AT_ONCE) {
            if !opened.contains(&entry.number) {
                opened.push(entry.number);
            }
        }
        opened
    });
    let others = move || {
        let (case, opened) = (case.read(), opened.read());
        let unopened = |entry: &&EntryFile| entry.open_hearing().is_some() && !opened.contains(&entry.number);
        let link = |entry: &EntryFile| {
            view! { <a href=entry_link(case.id, entry.number) data-row="">{entry_name(entry)}</a> }.into_any()
        };
        let links: Vec<_> = case.entries.iter().filter(unopened).map(link).collect();
        let (id, link) = (case.id, href(&format!("/case/{}", case.id)));
        match (links.is_empty(), opened.is_empty()) {
            (false, _) => {
                view! { <Panel title=format!("More hearings on case #{id}")>{first_lines(links)}</Panel> }.into_any()
            }
            // The docket learns that a hearing has run out only with the next call on its case.
            (true, true) => {
                view! { <p class="dim">"The hearing on "<a href=link>{format!("#{id}")}</a>" has run out."</p> }
                    .into_any()
            }
            (true, false) => ().into_any(),
        }
    };
    view! {
        <For each=move || opened.get() key=|number| *number children=move |number| untrack(|| hearing(case, number)) />
        {live(others)}
    }
    .into_any()
}

fn hearing(case: Memo<CaseFile>, number: EntryNumber) -> Option<AnyView> {
    let first = case.read();
    let entry = first.entry(number)?;
    let part = (!first.terms.is_plain()).then(|| {
        view! {
            {format!(", milestone {}: ", entry.milestone)}
            <bdi>{first.terms.milestones[entry.index()].title.clone()}</bdi>
        }
    });
    let name = (!first.terms.is_hire()).then(|| view! { <p class="info">{entry_name(entry)}</p> });
    let article = view! {
        <article class="stack hearing-file">
            <header class="row spread">
                <div>
                    <h2>
                        <a href=entry_link(first.id, number) data-row="">{format!("#{}", first.id)}</a>
                        " "<bdi>{first.terms.title.clone()}</bdi>{part}
                    </h2>
                    {name}
                </div>
                <p><Amount wei=first.milestones[entry.index()].held() /><span class="dim">" at stake"</span></p>
            </header>
            {hearing_file(case, number)}
        </article>
    };
    Some(article.into_any())
}
