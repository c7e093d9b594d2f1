//! A milestone's entries, best first. Each row links to its entry, which the panels below then show.

use escrow::{ActionKind, EntryNumber, EntryStatus};
use leptos::prelude::*;
use workflow::format::short_address;
use workflow::next_step::{Runner, race};
use workflow::wording;

use super::acting::{load_forms, with_forms};
use super::entry::{entry_link, status_tag};
use super::state::{CaseView, Shown};
use crate::browser::focus_when_drawn;
use crate::ui::fetched::fetched;
use crate::ui::parts::{live, paragraph};
use crate::ui::rows::keep_focus_on_its_row;
use crate::ui::stranger::unmasked;
use crate::ui::{Bar, Button, Field, Panel, Tone};

const PAGE: usize = 6;

/// Which part of a long race is in view.
#[derive(Clone, Copy)]
pub(super) struct Pages {
    search: RwSignal<String>,
    turned_to: RwSignal<usize>,
    last_page: Memo<usize>,
    runners: Memo<Vec<Runner>>,
    found: Memo<Vec<EntryNumber>>,
}

pub(super) fn panel(case_view: CaseView) -> AnyView {
    // A lone entry that is in view by itself needs no list.
    let is_needed = Memo::new(move |_| {
        case_view.with(|Shown { case, index, .. }| {
            case.entries_on(index).count() > usize::from(case.leading_entry(index).is_some())
        })
    });
    live(move || {
        case_view.index.track();
        is_needed.get().then(|| untrack(|| list(case_view)))
    })
}

fn list(case_view: CaseView) -> AnyView {
    let (session, search) = (case_view.session, RwSignal::new(String::new()));
    let runners = Memo::new(move |_| {
        let case = case_view.case.read();
        race(&case, case_view.index.get(), session.account(), session.now())
    });
    let found = Memo::new(move |_| {
        let (runners, search) = (runners.read(), search.read());
        runners.iter().filter(|runner| runner.matches(&search)).map(|it| it.number).collect::<Vec<_>>()
    });
    let chosen = found.read().iter().position(|number| Some(*number) == case_view.entry.get());
    let turned_to = RwSignal::new(chosen.unwrap_or(0) / PAGE);
    let last_page = Memo::new(move |_| found.read().len().saturating_sub(1) / PAGE);
    let page = move || turned_to.get().min(last_page.get());
    Effect::watch(move || search.track(), move |_, _, _| turned_to.set(0), false);
    let rows = Memo::new(move |_| {
        let (runners, found) = (runners.read(), found.read());
        let runner = |number: &EntryNumber| runners.iter().find(|runner| runner.number == *number).cloned();
        found.iter().skip(page() * PAGE).take(PAGE).filter_map(runner).collect::<Vec<_>>()
    });
    let is_long = Memo::new(move |_| runners.read().len() > PAGE);
    let pages = Pages { search, turned_to, last_page, runners, found };
    let pager = move || with_forms(move |forms| (forms.pager)(pages));
    let items = move || match rows.get() {
        rows if rows.is_empty() => paragraph("dim", "No entry matches."),
        rows => {
            keep_focus_on_its_row(".race");
            let rows: Vec<_> = rows.into_iter().map(|one| untrack(|| row(case_view, one))).collect();
            view! { <ol class="race picker plain" tabindex="-1">{rows}</ol> }.into_any()
        }
    };
    let title = if case_view.case.read().terms.is_hire() { "Submissions" } else { "Entries" };
    view! { <Panel title>{live(move || is_long.get().then(pager))}{live(items)}</Panel> }.into_any()
}

pub(super) fn pager(Pages { search, turned_to, last_page, runners, found }: Pages) -> AnyView {
    let page = move || turned_to.get().min(last_page.get());
    let count = move || {
        let (runners, found) = (runners.read(), found.read().len());
        let live = runners.iter().filter(|runner| runner.is_live).count();
        let (first, last) = ((page() * PAGE + 1).min(found), (page() * PAGE + PAGE).min(found));
        format!("{first}–{last} of {found} · {live} live")
    };
    let (is_first, is_last) =
        (Signal::derive(move || page() == 0), Signal::derive(move || page() == last_page.get()));
    view! {
        <div class="row spread pager">
            <Field label="Find an entry" value=search placeholder="author, #12 or title" />
            <div class="row">
                <p class="dim" role="status">{live(count)}</p>
                <Button on_press=move || turned_to.set(page() - 1) disabled=is_first>"Previous"</Button>
                <Button on_press=move || turned_to.set(page() + 1) disabled=is_last>"Next"</Button>
            </div>
        </div>
    }
    .into_any()
}

/// Names what the viewer can do with an entry.
pub(super) fn actions(case_view: CaseView, runner: &Runner) -> AnyView {
    let runner = runner.clone();
    live(move || {
        let labels = labels(case_view, &runner);
        (!labels.is_empty()).then(|| paragraph("hint can", format!("You can: {}", labels.join(" · "))))
    })
}

fn labels(case_view: CaseView, runner: &Runner) -> Vec<&'static str> {
    let session = case_view.session;
    let Some(account) = session.account().filter(|_| !session.is_read_only()) else { return Vec::new() };
    let (case, reader) = (case_view.case.read(), case_view.reader(account));
    // The rules allow these, in case GitHub has changed its mind, but they seldom lead anywhere.
    let is_idle = |kind| match kind {
        ActionKind::Evaluate => runner.status == EntryStatus::Closed,
        ActionKind::Record => runner.score.is_some(),
        _ => false,
    };
    let open = runner.offers.iter().filter(|offer| offer.refusal.is_none() && !is_idle(offer.kind));
    open.map(|offer| wording::action(&case, *offer, reader).label).collect()
}

/// Choosing it moves the focus to the entry, which on a phone is below the screen.
fn row(case_view: CaseView, runner: Runner) -> AnyView {
    // *Next step* says so if the forms are missing.
    let can = (!runner.offers.is_empty()).then(|| runner.clone()).map(|runner| {
        fetched(load_forms, move |forms| (forms.runners_actions)(case_view, &runner), |_| ().into_any())
    });
    let Runner { number, author, payee, name, title, status, score, is_front_runner, is_own, .. } = runner;
    let author = author.map(|login| unmasked(&login)).or(payee.map(short_address));
    let figure = score.map_or("not judged".into(), |score| format!("{score}/100"));
    view! {
        <li>
            <a
                href=entry_link(case_view.case.read().id, number) data-row="" data-noscroll=""
                on:click=|_| focus_when_drawn(".chosen".into())
                aria-current=move || (case_view.entry.get() == Some(number)).to_string()
            >
                <span class="number"><span class="unseen">"Entry "</span>{number.to_string()}</span>
                <p class="work">
                    <bdi class="bright">{author}</bdi>
                    {is_own.then(|| view! { <span class="dim">" (you)"</span> })}
                    " "<span class="info">{unmasked(&name)}</span>" "<bdi>{unmasked(&title)}</bdi>
                </p>
                <p class="standing">
                    {status_tag(status)}
                    {is_front_runner.then(|| view! { " "<span class="lead">"front-runner"</span> })}
                </p>
                <p class="score">
                    <Bar percent=score.unwrap_or(0) cells=10 tone=Tone::Info />" "
                    <span class=if score.is_some() { "bright" } else { "dim" }>{figure}</span>
                </p>
                {can}
            </a>
        </li>
    }
    .into_any()
}
