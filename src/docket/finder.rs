//! The docket's search box and filters.

use escrow::Status;
use leptos::prelude::*;
use workflow::search::StatusChoice;

use super::query::Query;
use crate::browser::focus;
use crate::ui::{Field, Select, choices};

#[component]
pub(super) fn Finder(query: Query) -> impl IntoView {
    let Query { words, status, repository, least, show, sort, .. } = query;
    let is_set = |value: &RwSignal<String>| !value.read_untracked().is_empty();
    let is_open = RwSignal::new([status, repository, least, show, sort].iter().any(is_set));
    let mut statuses = choices(&[
        ("", "Any"),
        ("open", "Open to entries"),
        (StatusChoice::ACTIVE, "Still running"),
        (StatusChoice::CLOSED, "Ended"),
    ]);
    let names = Status::NAMES.iter().filter(|name| **name != Status::Open.name());
    statuses.extend(names.map(|name| (name.to_ascii_lowercase(), name.replace('_', " "))));
    // A link can ask for several at once.
    let linked = status.get_untracked();
    if linked.contains(',') {
        statuses.push((linked.clone(), linked));
    }
    let shows = choices(&[("", "All cases"), ("mine", "Mine"), ("needs", "Needs my action")]);
    let sorts = choices(&[
        ("", "Newest"),
        ("oldest", "Oldest"),
        ("updated", "Last changed"),
        ("reward", "Reward"),
        ("due", "Time left"),
        ("score", "Score"),
    ]);
    let select = |label: &'static str, options, value: RwSignal<String>| {
        let choose = move |chosen| {
            value.set(chosen);
            query.start_over();
        };
        view! { <Select label options value on_change=choose /> }
    };
    let into_results = move |event: web_sys::KeyboardEvent| {
        if matches!(event.key().as_str(), "Enter" | "ArrowDown")
            && !event.is_composing()
            && focus("[data-row]")
        {
            event.prevent_default();
        }
    };
    view! {
        <div
            class=move || if is_open.get() { "finder open" } else { "finder" } role="search"
            on:input=move |_| query.start_over() on:focusout=move |_| query.save()
        >
            <div class="row">
                <label class="search">
                    <span class="good" aria-hidden="true">"/"</span>
                    <input
                        id="search" class="control" type="search" aria-label="Search cases" autocomplete="off"
                        spellcheck="false" placeholder="search: title, #number, address, link"
                        prop:value=move || words.get()
                        on:input=move |event| words.set(event_target_value(&event))
                        on:keydown=into_results
                    />
                </label>
                <button
                    type="button" class="button more-filters" aria-expanded=move || is_open.get().to_string()
                    on:click=move |_| is_open.set(!is_open.get())
                >
                    "Filters"
                </button>
            </div>
            <div class="filters">
                {select("Status", statuses, status)}
                {select("Show", shows, show)}
                <Field label="Repository" value=repository placeholder="owner/name" />
                <Field
                    label="At least (GEN)" value=least keyboard="decimal" placeholder="0"
                    problem=Signal::derive(move || (query.searcher.get()?.least_problem)(query))
                />
                {select("Sort by", sorts, sort)}
            </div>
        </div>
    }
}
