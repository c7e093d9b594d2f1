//! The docket's search box, filters and page, which live in the URL.

use escrow::Status;
use leptos::prelude::*;
use leptos_router::NavigateOptions;
use leptos_router::hooks::{use_location, use_navigate};
use web_sys::UrlSearchParams;

use super::search::{ACTIVE, CLOSED, Search};
use crate::browser::focus;
use crate::session::Session;
use crate::ui::{Field, Select, choices};

const NAMES: [&str; 7] = ["q", "status", "repo", "min", "show", "sort", "page"];

/// A signal for each of [`NAMES`], kept equal to the URL in both directions.
#[derive(Clone, Copy)]
pub(super) struct Finder([RwSignal<String>; 7]);

impl Finder {
    pub(super) fn from_url() -> Self {
        let (query, navigate) = (use_location().search, use_navigate());
        let parameters = move || UrlSearchParams::new_with_str(&query.get()).expect("any text is a query");
        let finder = Self(NAMES.map(|name| RwSignal::new(untrack(parameters).get(name).unwrap_or_default())));
        Effect::new(move || {
            let in_url = parameters();
            for (name, value) in NAMES.iter().zip(finder.0) {
                let text = in_url.get(name).unwrap_or_default();
                if text != *value.read_untracked() {
                    value.set(text);
                }
            }
        });
        Effect::new(move || {
            let in_url = untrack(parameters);
            let differs = |(name, value): &(&str, RwSignal<String>)| {
                in_url.get(name).unwrap_or_default() != *value.read()
            };
            let changed: Vec<_> = NAMES.into_iter().zip(finder.0).filter(differs).collect();
            let Some((first, _)) = changed.first() else { return };
            let turns_page = *first == "page";
            if !turns_page {
                in_url.delete("page");
            }
            for (name, value) in changed {
                let text = value.get_untracked();
                if text.is_empty() { in_url.delete(name) } else { in_url.set(name, &text) }
            }
            let options =
                NavigateOptions { replace: !turns_page, scroll: turns_page, ..NavigateOptions::default() };
            navigate(&format!("/?{}", String::from(in_url.to_string())), options);
        });
        finder
    }

    /// Counted from 1.
    pub(super) fn page(self) -> usize {
        self.0[6].read().parse().unwrap_or(1).max(1)
    }

    pub(super) fn turn_to(self, page: usize) {
        self.0[6].set(if page > 1 { page.to_string() } else { String::new() });
    }

    pub(super) fn clear(self) {
        for value in self.0 {
            value.set(String::new());
        }
    }

    fn least(self) -> Result<u128, String> {
        let text = self.0[3].read();
        if text.trim().is_empty() {
            Ok(0)
        } else {
            normalize::parse_gen(&text).map_err(|error| error.to_string())
        }
    }

    pub(super) fn search(self, session: Session) -> Search {
        let [words, status, repository, _, show, sort] = [0, 1, 2, 3, 4, 5].map(|at| self.0[at].get());
        let now = if show == "needs" { session.now() } else { 0 };
        Search {
            words,
            status,
            repository,
            least: self.least().unwrap_or(0),
            show,
            sort,
            account: session.account(),
            now,
        }
    }

    pub(super) fn view(self) -> impl IntoView {
        let [words, status, repository, least, show, sort, _] = self.0;
        let is_open = RwSignal::new(self.0[1..6].iter().any(|value| !value.read_untracked().is_empty()));
        let mut statuses = choices(&[("", "Any"), (ACTIVE, "Still running"), (CLOSED, "Ended")]);
        statuses.extend(Status::NAMES.iter().map(|name| (name.to_ascii_lowercase(), name.replace('_', " "))));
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
            view! { <Select label options value on_change=move |chosen| value.set(chosen) /> }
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
            <div class=move || if is_open.get() { "finder open" } else { "finder" } role="search">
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
                        problem=Signal::derive(move || self.least().err())
                    />
                    {select("Sort by", sorts, sort)}
                </div>
            </div>
        }
    }
}
