//! The docket's search, filters and page, kept equal to the URL.

use leptos::prelude::*;
use web_sys::UrlSearchParams;
use workflow::input;
use workflow::search::{Search, Sort, StatusChoice};

use super::searching::Searcher;
use crate::browser::location::{Arrival, Location, use_location};
use crate::browser::{focus_when_drawn, sleep, spawn};
use crate::session::Session;

/// Typing reaches the URL after this pause. Changing the URL costs more than searching and drawing do, and Safari
/// throws if it changes too often.
const PAUSE_MS: u32 = 150;

/// Each text is the URL's parameter, as it was typed.
#[derive(Clone, Copy)]
pub(super) struct Query {
    pub(super) words: RwSignal<String>,
    pub(super) status: RwSignal<String>,
    pub(super) repository: RwSignal<String>,
    pub(super) least: RwSignal<String>,
    pub(super) show: RwSignal<String>,
    pub(super) sort: RwSignal<String>,
    page: RwSignal<String>,
    /// Counts the changes, so that only the last one's pause ends in a save.
    changes: StoredValue<u32>,
    location: Location,
    /// `None` until its code is here.
    pub(super) searcher: RwSignal<Option<Searcher>>,
}

impl Query {
    pub(super) fn from_url() -> Self {
        let query = Self {
            words: RwSignal::default(),
            status: RwSignal::default(),
            repository: RwSignal::default(),
            least: RwSignal::default(),
            show: RwSignal::default(),
            sort: RwSignal::default(),
            page: RwSignal::default(),
            changes: StoredValue::default(),
            location: use_location(),
            searcher: RwSignal::new(None),
        };
        untrack(|| query.load());
        Effect::new(move || query.load());
        query
    }

    fn parameters(self) -> [(&'static str, RwSignal<String>); 7] {
        [
            ("q", self.words),
            ("status", self.status),
            ("repo", self.repository),
            ("min", self.least),
            ("show", self.show),
            ("sort", self.sort),
            ("page", self.page),
        ]
    }

    fn in_url(self) -> UrlSearchParams {
        UrlSearchParams::new_with_str(&self.location.query.read()).expect("any text is a query")
    }

    fn load(self) {
        let in_url = self.in_url();
        for (name, value) in self.parameters() {
            let text = in_url.get(name).unwrap_or_default();
            if text != *value.read_untracked() {
                value.set(text);
            }
        }
    }

    fn save_with(self, arrival: Arrival) {
        let in_url = untrack(|| self.in_url());
        let mut has_changed = false;
        for (name, value) in self.parameters() {
            let text = value.read_untracked();
            has_changed |= in_url.get(name).unwrap_or_default() != *text;
            if text.is_empty() { in_url.delete(name) } else { in_url.set(name, &text) }
        }
        // The search box also loses the focus as the docket gives way to another screen.
        if has_changed && *self.location.path.read_untracked() == "/" {
            let query = String::from(in_url.to_string());
            self.location.go(format!("/?{query}").trim_end_matches('?'), arrival);
        }
    }

    /// Puts any change in the URL now, so that Back returns to it.
    pub(super) fn save(self) {
        if !self.changes.is_disposed() {
            self.save_with(Arrival::Instead);
        }
    }

    /// Call it after a change to the search or a filter.
    pub(super) fn start_over(self) {
        self.page.set(String::new());
        *self.changes.write_value() += 1;
        let change = self.changes.get_value();
        spawn(async move {
            sleep(PAUSE_MS).await;
            if self.changes.try_get_value() == Some(change) {
                self.save();
            }
        });
    }

    pub(super) fn clear(self) {
        self.parameters().iter().for_each(|(_, value)| value.set(String::new()));
        self.save();
    }

    /// Whether it asks for every case, newest first.
    pub(super) fn is_blank(self) -> bool {
        self.parameters().iter().all(|(name, value)| *name == "page" || value.read().is_empty())
    }

    /// Counted from 1.
    pub(super) fn page(self) -> usize {
        self.page.read().parse().unwrap_or(1).max(1)
    }

    pub(super) fn turn_to(self, page: usize) {
        self.save();
        self.page.set(if page > 1 { page.to_string() } else { String::new() });
        self.save_with(Arrival::AtTop);
        focus_when_drawn("[data-row]".into());
    }

    pub(super) fn least_wei(self) -> Result<u128, String> {
        let text = self.least.read();
        if text.trim().is_empty() { Ok(0) } else { input::amount(&text) }
    }

    /// A parameter that makes no sense filters nothing.
    pub(super) fn search(self, session: Session) -> Search {
        let (show, account) = (self.show.get(), session.account().unwrap_or_default());
        Search {
            words: self.words.get(),
            statuses: self
                .status
                .read()
                .split(',')
                .filter_map(|name| StatusChoice::read(name).ok())
                .collect(),
            repository: self.repository.get(),
            least: self.least_wei().unwrap_or(0),
            involving: (show == "mine").then_some(account),
            waiting_for: (show == "needs").then_some(account),
            open_to: None,
            sort: Sort::from_name(&self.sort.read()).unwrap_or_default(),
            // Reading the clock searches again at each of its ticks.
            now: if show == "needs" || !self.status.read().is_empty() { session.now() } else { 0 },
        }
    }
}
