//! The only way from the docket to the code that searches, which a visitor who reads the newest cases never needs.

use escrow::Summary;
use leptos::prelude::*;
use wasm_split_helpers::wasm_split;
use workflow::search::searched_text;

use super::query::Query;
use crate::browser::href;
use crate::browser::part::Loaded;
use crate::session::Session;
use crate::ui::fetched::fetched;
use crate::ui::parts::{busy, live};

/// Takes the rows and their texts, and gives the places of those that match, in order.
type Find = fn(Query, Session, &[Summary], &[String]) -> Vec<usize>;

#[derive(Clone, Copy)]
pub(super) struct Searcher {
    pub(super) texts: fn(&[Summary]) -> Vec<String>,
    pub(super) positions: Find,
    pub(super) least_problem: fn(Query) -> Option<String>,
    pub(super) repository_page: fn(&str) -> Option<AnyView>,
}

#[wasm_split(dialogs, fallible)]
fn load_searcher() -> Loaded<Searcher> {
    Ok(Searcher {
        texts: |rows| rows.iter().map(searched_text).collect(),
        positions: |query, session, rows, texts| query.search(session).positions(rows, texts),
        least_problem: |query| query.least_wei().err(),
        repository_page,
    })
}

/// Fetches the searcher once there is something to search for, and says so while that takes time or has failed.
pub(super) fn fetch_when_asked(query: Query) -> AnyView {
    let is_asked = Memo::new(move |_| !query.is_blank());
    let arrive = move |searcher| {
        query.searcher.set(Some(searcher));
        ().into_any()
    };
    let meanwhile = |failure: Option<AnyView>| failure.unwrap_or_else(|| busy("Searching"));
    live(move || {
        (is_asked.get() && query.searcher.read_untracked().is_none())
            .then(|| fetched(load_searcher, arrive, meanwhile))
    })
}

/// A row is one link, to its case, so a repository's page is reached from the filter.
fn repository_page(filter: &str) -> Option<AnyView> {
    let name = normalize::parse_repository(filter).ok()?;
    Some(view! { <a href=href(&format!("/repo/{name}"))>{format!("The page of {name}")}</a> }.into_any())
}
