//! The docket: every case, searched and sorted in memory, and drawn a page at a time.

mod earlier;
mod finder;
mod query;
mod rows;

use leptos::prelude::*;
use workflow::format::counted;
use workflow::search::searched_text;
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
    let texts =
        Memo::new(move |_| session.docket.read().rows().iter().map(searched_text).collect::<Vec<_>>());
    let found =
        Memo::new(move |_| query.search(session).positions(session.docket.read().rows(), &texts.read()));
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
            {live(list)}
            <div class="row spread">
                <p class="dim" role="status">{live(move || tally(session, found.read().len()))}</p>
                {live(move || has_pages.get().then(pager))}
            </div>
            {live(move || repository_page(&query.repository.read()))}
            {live(move || earlier::links(session))}
        </Panel>
    }
}

/// A row is one link, to its case, so a repository's page is reached from the filter.
fn repository_page(filter: &str) -> Option<AnyView> {
    let name = normalize::parse_repository(filter).ok()?;
    Some(view! { <a href=href(&format!("/repo/{name}"))>{format!("The page of {name}")}</a> }.into_any())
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
