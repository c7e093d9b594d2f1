//! Keeping a keyboard's place when the control that has the focus leaves the page.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{FocusOptions, HtmlElement, MutationObserver, MutationObserverInit};

use crate::browser::{find, listen, property};

/// The focus then goes to the nearest of these that is still there, from where Tab leads on.
const PLACES: &str = "dialog > *, section, article, main";

pub(super) fn keep_focus_near() {
    // What last had the focus, then the places around it from the inside out.
    let trail = StoredValue::new_local(Vec::<HtmlElement>::new());
    listen(&window(), "focusin", move |event| {
        let around = |inner: &HtmlElement| inner.parent_element()?.closest(PLACES).ok()??.dyn_into().ok();
        trail.set_value(std::iter::successors(property(&event, "target").dyn_into().ok(), around).collect());
    });
    let look = Closure::<dyn FnMut()>::new(move || {
        let trail = trail.get_value();
        if trail.first().is_none_or(|last| last.is_connected()) || find(":focus").is_some() {
            return;
        }
        if let Some(place) = trail.into_iter().find(|place| place.is_connected()).or_else(|| find("main")) {
            let options = FocusOptions::new();
            options.set_prevent_scroll(true);
            place.set_tab_index(-1);
            let _ = place.focus_with_options(&options);
        }
    });
    // Not every browser sends an event when it removes the focused element.
    let changes = MutationObserverInit::new();
    changes.set_child_list(true);
    changes.set_subtree(true);
    let _ = MutationObserver::new(look.into_js_value().unchecked_ref())
        .and_then(|observer| observer.observe_with_options(&document(), &changes));
}
