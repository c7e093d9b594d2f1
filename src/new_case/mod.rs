//! The form for a case's terms: to open a new case, or to change those of one that is open.

mod amending;
mod draft;
mod fields;
mod form;
mod import;
mod lengths;
mod milestones;
mod more_terms;
mod opening;
mod read;
mod sealing;
mod summary;

use leptos::prelude::*;
use leptos_router::hooks::use_query_map;

use crate::frame::NotFound;
use crate::ui::parts::live;

#[component]
pub(crate) fn NewCaseScreen() -> impl IntoView {
    let query = use_query_map();
    let asked = Memo::new(move |_| ["amend", "example", "issue"].map(|name| query.read().get(name)));
    live(move || {
        let [amend, example, issue] = asked.get();
        untrack(|| match amend.map(|id| id.parse()) {
            Some(Ok(id)) => amending::screen(id),
            Some(Err(_)) => view! { <NotFound /> }.into_any(),
            None => opening::screen(example.is_some(), issue),
        })
    })
}
