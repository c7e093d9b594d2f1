//! The hearings that wait for this browser's jurors, each with all that is needed to vote.

mod queue;

use escrow::{CaseFile, CaseId, Status, Summary};
use leptos::prelude::*;
use workflow::hearing::may_be_heard;
use workflow::sync::Connection;

use self::queue::HearingId;
use crate::browser::{find, focus_in_place, href, sleep, spawn};
use crate::case::{Drawer, entry_link, hearing_file};
use crate::docket::CaseRows;
use crate::session::{Load, Session, use_session};
use crate::ui::parts::{button, live, paragraph, row};
use crate::ui::{Amount, Empty, Failure, Loading, Look, Panel, Title};

/// Each can cost requests to GitHub, so any more are opened from the list.
const OPENED_UNASKED: usize = 5;
const LISTED: usize = 30;

#[component]
pub(crate) fn JuryScreen() -> impl IntoView {
    let session = use_session();
    // A hearing stays after its last vote, so that the juror sees the ruling.
    let opened = RwSignal::new(Vec::<HearingId>::new());
    let open = move |id| {
        if !opened.read_untracked().contains(&id) {
            opened.write().push(id);
        }
    };
    let ids = Memo::new(move |_| queue::candidates(session, &opened.read()));
    let reading = session.read(move |contract| {
        let ids = ids.get();
        async move { Ok(if ids.is_empty() { Vec::new() } else { contract.cases(&ids).await?.0 }) }
    });
    let cases = Memo::new(move |before: Option<&Vec<CaseFile>>| match &*reading.read() {
        Load::Ready(cases) => cases.iter().map(|case| case.clone().at(session.now())).collect(),
        _ => before.cloned().unwrap_or_default(),
    });
    let waiting = Memo::new(move |_| queue::waiting(session, &cases.read()));
    Effect::new(move || waiting.get().iter().take(OPENED_UNASKED).for_each(|it| open(it.id)));
    let drawer = Drawer::new();
    Effect::new(move || cases.get().iter().for_each(|case| drawer.tend(case)));

    let state = Memo::new(move |_| match (&*reading.read(), session.connection.get()) {
        (Load::Failed(reason), _) => Load::Failed(reason.clone()),
        (_, Connection::Stale(reason)) if waiting.read().is_empty() => Load::Failed(reason),
        (Load::Ready(cases), Connection::Live | Connection::Stale(_))
            if ids.read().iter().all(|id| cases.iter().any(|case| case.id == *id)) =>
        {
            Load::Ready(())
        }
        _ => Load::Loading,
    });
    let is_idle = Memo::new(move |_| waiting.read().is_empty());
    let notice = move || match state.get() {
        Load::Failed(reason) => Some(view! { <Failure reason /> }.into_any()),
        Load::Loading => is_idle.get().then(|| view! { <Loading what="the hearings" /> }.into_any()),
        Load::Ready(()) => is_idle.get().then(|| nothing(session, opened.read().is_empty())),
    };
    let show = move |id| {
        open(id);
        spawn(bring_into_view(id));
    };
    let others = Memo::new(move |_| others(session, &cases.read(), &opened.read()));
    let has_none = Memo::new(move |_| {
        let is_read = state.get() == Load::Ready(()) && session.place.is_in_browser();
        is_read && opened.read().is_empty() && others.read().0.is_empty()
    });
    view! {
        <Title text="Jury" unseen=true />
        <Panel title="Jury">
            {live(move || Some(waiting.get()).filter(|all| !all.is_empty()).map(|all| queue::list(all, show)))}
            {live(notice)}
            {live(move || run_out(&others.read().1))}
            {live(move || has_none.get().then(|| fresh_sandbox(session)))}
        </Panel>
        <For each=move || opened.get() key=|id| *id children=move |id| untrack(|| hearing(cases, id)) />
        {live(move || {
            let cases = others.get().0;
            (!cases.is_empty()).then(|| view! { <Panel title="Other open hearings"><CaseRows cases /></Panel> })
        })}
    }
}

/// The cases under appeal that are not on screen: those whose hearings go on, and those whose hearings ran out.
fn others(session: Session, read: &[CaseFile], opened: &[HearingId]) -> (Vec<Summary>, Vec<CaseId>) {
    let (docket, now) = (session.docket.read(), session.now());
    let goes_on = |row: &&Summary| match read.iter().find(|case| case.id == row.id) {
        Some(case) => case.entries.iter().any(|entry| entry.open_hearing().is_some()),
        None => docket.is_original() || may_be_heard(row, now),
    };
    let is_other = |row: &&Summary| row.status == Status::Appealed && opened.iter().all(|id| id.0 != row.id);
    let (open, over): (Vec<_>, Vec<_>) = docket.rows().iter().filter(is_other).partition(goes_on);
    (open.into_iter().take(LISTED).cloned().collect(), over.iter().take(LISTED).map(|row| row.id).collect())
}

fn nothing(session: Session, is_alone: bool) -> AnyView {
    let text = match session.account() {
        None => "Choose an account above to see the hearings that wait for its vote.",
        Some(_) if !is_alone => return paragraph("dim", "No hearing waits for your vote."),
        Some(_) => "No hearing waits for your vote.",
    };
    view! {
        <Empty>
            <p class="cursor">{text}</p>
            <p>
                "When a verdict is appealed or flagged, three jurors from the contract's roster hear both sides \
                    and vote a payout. They earn a fee whichever way it goes."
            </p>
        </Empty>
    }
    .into_any()
}

fn run_out(ids: &[CaseId]) -> Option<AnyView> {
    let link = |id: &CaseId| view! { " "<a href=href(&format!("/case/{id}"))>{format!("#{id}")}</a> };
    let links = ids.iter().map(link).collect_view();
    (!ids.is_empty()).then(|| view! { <p class="dim">"Time has ended a hearing on"{links}"."</p> }.into_any())
}

/// For a sandbox whose sample appeal is over.
fn fresh_sandbox(session: Session) -> AnyView {
    let reset = move || session.attempt(session.ask_to_reset_sandbox("/jury"));
    row(vec![
        button(Look::Plain, "Start a fresh sandbox", reset),
        paragraph("hint", "It comes with a new sample appeal."),
    ])
}

fn anchor((case, entry): HearingId) -> String {
    format!("hearing-{case}-{entry}")
}

async fn bring_into_view(id: HearingId) {
    sleep(0).await;
    find(&format!("#{}", anchor(id))).inspect(|article| article.scroll_into_view());
    focus_in_place(&format!("#{} h2 a", anchor(id)));
}

fn hearing(cases: Memo<Vec<CaseFile>>, (id, number): HearingId) -> Option<AnyView> {
    let read = move || cases.read().iter().find(|case| case.id == id).cloned();
    let first = read()?;
    let (title, part) = (first.terms.title.clone(), queue::part(&first, number));
    let at_stake = first.milestones[first.entry(number)?.index()].held();
    let case = Memo::new(move |before: Option<&CaseFile>| {
        read().unwrap_or_else(|| before.unwrap_or(&first).clone())
    });
    let article = view! {
        <article class="stack hearing-file" id=anchor((id, number))>
            <header class="row spread">
                <div>
                    <h2><a href=entry_link(id, number) data-row="">{format!("#{id}")}</a>" "<bdi>{title}</bdi></h2>
                    <p class="info"><bdi>{part}</bdi></p>
                </div>
                <p><Amount wei=at_stake /><span class="dim">" at stake"</span></p>
            </header>
            {hearing_file(case, number)}
        </article>
    };
    Some(article.into_any())
}
