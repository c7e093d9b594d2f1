//! The docket: every case, searched and sorted in memory, and drawn a page at a time.

mod earlier;
mod finder;
mod query;
mod rows;
mod searching;

use leptos::prelude::*;
use workflow::format::counted;
use workflow::sync::Connection;

use self::finder::Finder;
use self::query::Query;
pub(crate) use self::rows::CaseRows;
use crate::browser::href;
use crate::session::{Session, use_session};
use crate::ui::parts::live;
use crate::ui::{Button, Empty, Failure, Loading, Panel, Title};

const PAGE_ROWS: usize = 30;

#[component]
pub(crate) fn Docket() -> impl IntoView {
    let session = use_session();
    let query = Query::from_url();
    let is_waiting = move || query.searcher.read().is_none() && !query.is_blank();
    let texts = Memo::new(move |_| {
        query.searcher.get().map_or_else(Vec::new, |searcher| (searcher.texts)(session.docket.read().rows()))
    });
    let found = Memo::new(move |_| match query.searcher.get() {
        Some(searcher) => (searcher.positions)(query, session, session.docket.read().rows(), &texts.read()),
        None if is_waiting() => Vec::new(),
        None => (0..session.docket.read().rows().len()).collect(),
    });
    let pages = move || found.read().len().div_ceil(PAGE_ROWS).max(1);
    let page = move || query.page().min(pages());
    let shown = Memo::new(move |_| {
        let (skipped, found) = ((page() - 1) * PAGE_ROWS, found.read());
        let docket = session.docket.read();
        found
            .iter()
            .skip(skipped)
            .take(PAGE_ROWS)
            .filter_map(|&at| docket.rows().get(at).cloned())
            .collect::<Vec<_>>()
    });

    let list = move || match shown.get() {
        _ if is_waiting() => ().into_any(),
        cases if cases.is_empty() => nothing(session, query),
        cases => view! { <CaseRows cases /> }.into_any(),
    };
    let has_pages = Memo::new(move |_| pages() > 1);
    let pager = move || {
        view! {
            <nav class="row" aria-label="Pages">
                <Button disabled=Signal::derive(move || page() == 1) on_press=move || query.turn_to(page() - 1)>"Previous"</Button>
                <span>{live(move || format!("{} / {}", page(), pages()))}</span>
                <Button disabled=Signal::derive(move || page() == pages()) on_press=move || query.turn_to(page() + 1)>"Next"</Button>
            </nav>
        }
    };
    view! {
        <Title text="Docket" unseen=true />
        <Panel title="Docket">
            <Finder query />
            {searching::fetch_when_asked(query)}
            {live(list)}
            <div class="row spread">
                <p class="dim" role="status">{live(move || if is_waiting() { String::new() } else { tally(session, found.read().len()) })}</p>
                {live(move || has_pages.get().then(pager))}
            </div>
            {live(move || (query.searcher.get()?.repository_page)(&query.repository.read()))}
            {live(move || earlier::links(session))}
        </Panel>
    }
}

/// Says how many cases match, and owns up to any that have not been read.
fn tally(session: Session, matching: usize) -> String {
    let (read, missing) = session.docket.with(|docket| (docket.rows().len(), docket.missing()));
    let tally = if matching == read {
        counted(read, "case")
    } else {
        format!("{matching} of {}", counted(read, "case"))
    };
    match missing {
        0 if read == 0 => String::new(),
        0 => tally,
        unread => format!("{tally}; {unread} more not read yet"),
    }
}

fn nothing(session: Session, query: Query) -> AnyView {
    if !session.docket.read().rows().is_empty() {
        return view! {
            <Empty>
                <p>"No case matches."</p>
                <Button on_press=move || query.clear()>"Clear search and filters"</Button>
            </Empty>
        }
        .into_any();
    }
    match session.connection.get() {
        Connection::Opening if session.place.is_in_browser() => view! {
            <Loading what="the docket" />
            <p class="dim">"A chain is starting in this browser. On a first visit it runs the sample cases' transactions."</p>
        }
        .into_any(),
        Connection::Opening => view! { <Loading what="the docket" /> }.into_any(),
        Connection::Stale(reason) => view! { <Failure reason /> }.into_any(),
        Connection::NoContract => view! {
            <Empty>
                <p>"No contract is set for this network."</p>
                <a class="button primary" href=href("/settings")>"Enter or deploy one"</a>
            </Empty>
        }
        .into_any(),
        Connection::Live => view! {
            <Empty>
                <p class="cursor">"The docket is empty."</p>
                <a class="button primary" href=href("/new")>"Open the first case"</a>
            </Empty>
        }
        .into_any(),
    }
}
