//! The address bar as signals, and going from page to page without loading the site again.

use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, HtmlAnchorElement, MouseEvent, UrlSearchParams};

use super::{base_path, href, listen, page_in_view, property, replace_address, sleep, spawn};

#[derive(Clone, Copy)]
pub(crate) struct Location {
    /// Below the site's folder, with no final slash: `/` or `/case/3`.
    pub(crate) path: RwSignal<String>,
    /// With its `?`, or empty.
    pub(crate) query: RwSignal<String>,
}

/// What going to a page does to the history and the view.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Arrival {
    /// A step that Back undoes. The view moves to the link's anchor, or else to the top.
    AtTop,
    /// The same with the view left where it is, as for a link that is marked `data-noscroll`.
    InPlace,
    /// It takes the present step's place.
    Instead,
}

pub(crate) fn use_location() -> Location {
    expect_context()
}

impl Location {
    /// Takes over the site's links, and follows Back and Forward.
    pub(crate) fn follow() -> Self {
        let location = Self { path: RwSignal::default(), query: RwSignal::default() };
        location.read_address_bar();
        listen(&window(), "popstate", move |_| location.read_address_bar());
        listen(&window(), "click", move |event| {
            let event: MouseEvent = event.unchecked_into();
            let Some(link) = own_link(&event) else { return };
            event.prevent_default();
            let arrival = if link.has_attribute("data-noscroll") { Arrival::InPlace } else { Arrival::AtTop };
            location.open(&link.href(), arrival);
        });
        location
    }

    pub(crate) fn parameter(self, name: &str) -> Option<String> {
        UrlSearchParams::new_with_str(&self.query.read()).ok()?.get(name)
    }

    /// Goes to a path of this site, such as `/case/3?m=2`.
    pub(crate) fn go(self, path: &str, arrival: Arrival) {
        self.open(&href(path), arrival);
    }

    fn open(self, link: &str, arrival: Arrival) {
        let is_here = link == page_in_view() || window().location().href().is_ok_and(|here| here == link);
        if arrival == Arrival::Instead || is_here {
            replace_address(link);
        } else if let Ok(history) = window().history() {
            let _ = history.push_state_with_url(&JsValue::NULL, "", Some(link));
        }
        self.read_address_bar();
        if arrival == Arrival::AtTop {
            window().scroll_to_with_x_and_y(0.0, 0.0);
        }
        if arrival != Arrival::Instead {
            show_anchor_when_drawn();
        }
    }

    fn read_address_bar(self) {
        let bar = window().location();
        let full = bar.pathname().unwrap_or_default();
        let path = format!("/{}", full.strip_prefix(&base_path()).unwrap_or(&full).trim_matches('/'));
        for (signal, text) in [(self.path, path), (self.query, bar.search().unwrap_or_default())] {
            if *signal.read_untracked() != text {
                signal.set(text);
            }
        }
    }
}

/// Scrolls to the place that the address bar names, once the page shows what has just changed.
pub(crate) fn show_anchor_when_drawn() {
    spawn(async {
        sleep(0).await;
        let anchor = window().location().hash().unwrap_or_default();
        if let Some(place) = document().get_element_by_id(anchor.trim_start_matches('#')) {
            place.scroll_into_view();
        }
    });
}

/// The link that was clicked, unless it leaves the site or is meant for another tab or a file.
fn own_link(event: &MouseEvent) -> Option<HtmlAnchorElement> {
    let has_modifier = event.meta_key() || event.ctrl_key() || event.shift_key() || event.alt_key();
    if event.default_prevented() || event.button() != 0 || has_modifier {
        return None;
    }
    let clicked: Element = property(event, "target").dyn_into().ok()?;
    let link = clicked.closest("a[href]:not([target], [download], [rel~=external])").ok()??;
    let link: HtmlAnchorElement = link.dyn_into().ok()?;
    let folder = window().location().origin().ok()? + &base_path() + "/";
    link.href().starts_with(&folder).then_some(link)
}
