//! The keyboard, and the help that lists its keys.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, KeyboardEvent};

use super::SCREENS;
use super::palette::Palette;
use crate::browser::{find, focus, focus_when_drawn, json_string, listen, property};
use crate::session::{Session, use_session};
use crate::ui::parts::button;
use crate::ui::{Dialog, Look};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Overlay {
    Palette,
    Help,
}

const KEYS: [(&str, &str); 8] = [
    ("j k", "next and previous row"),
    ("Enter", "open the row"),
    ("/", "search the docket"),
    ("1 2 3 4 5 6", "go to a screen"),
    ("a", "act as the next account"),
    (": Ctrl+K", "commands"),
    ("Esc", "leave a field or close a box"),
    ("?", "this help"),
];

pub(super) fn listen_for_keys() -> RwSignal<Option<Overlay>> {
    let (session, overlay) = (use_session(), RwSignal::new(None));
    listen(&window(), "keydown", move |event| {
        // Autofill also sends "keydown", as a plain event.
        let Ok(event) = event.dyn_into::<KeyboardEvent>() else { return };
        if find("dialog[open]").is_none()
            && !event.is_composing()
            && untrack(|| press(session, overlay, &event))
        {
            event.prevent_default();
        }
    });
    overlay
}

/// Says whether the key was one of ours.
fn press(session: Session, overlay: RwSignal<Option<Overlay>>, event: &KeyboardEvent) -> bool {
    let (key, is_chord) = (event.key(), event.ctrl_key() || event.meta_key());
    let is_typing = find(":is(input:not([type=checkbox]), textarea, select):focus").is_some();
    match key.as_str() {
        // Its dialog is still on the way, and what is typed for it is no shortcut.
        "Escape" if overlay.get().is_some() => overlay.set(None),
        _ if overlay.get().is_some() => return false,
        "k" if is_chord => overlay.set(Some(Overlay::Palette)),
        "Escape" if is_typing => crate::browser::focus_in_place("main"),
        _ if is_chord || event.alt_key() || is_typing || !session.preferences.shortcuts.get() => {
            return false;
        }
        "j" => step_through_rows(1),
        "k" => step_through_rows(-1),
        "/" => search(session),
        "a" => next_account(session),
        ":" => overlay.set(Some(Overlay::Palette)),
        "?" => overlay.set(Some(Overlay::Help)),
        _ => match key.parse::<usize>().ok().and_then(|number| SCREENS.get(number.checked_sub(1)?)) {
            Some((path, _)) => session.go(path),
            None => return false,
        },
    }
    true
}

/// Moves the focus among whatever a screen marks with `data-row`.
fn step_through_rows(step: i32) {
    let Ok(rows) = document().query_selector_all("main [data-row]") else { return };
    let focused = document().active_element().map(web_sys::Node::from);
    let at = (0..rows.length()).find(|&at| rows.item(at) == focused);
    let next = at.map_or(0, |at| at.saturating_add_signed(step));
    if let Some(row) = rows.item(next) {
        let _ = row.unchecked_into::<HtmlElement>().focus();
    }
}

/// Back gives the focus to the row that was last opened, if the page has it.
pub(super) fn return_to_rows() {
    let opened = StoredValue::new(None::<String>);
    listen(&window(), "click", move |event| {
        let target = property(&event, "target").dyn_into::<web_sys::Element>().ok();
        let link = target.and_then(|target| target.closest("a[data-row]").ok()??.get_attribute("href"));
        if link.is_some() {
            opened.set_value(link);
        }
    });
    listen(&window(), "popstate", move |_| {
        if let Some(link) = opened.get_value() {
            focus_when_drawn(format!("main [data-row][href={}]", json_string(&link)));
        }
    });
}

fn search(session: Session) {
    if !focus("#search") {
        session.go("/");
        focus_when_drawn("#search".into());
    }
}

fn next_account(session: Session) {
    let own = session.own_accounts();
    let at = own.iter().position(|(actor, _)| Some(*actor) == session.actor.get());
    if let Some((actor, _)) = own.get(at.map_or(0, |at| (at + 1) % own.len())) {
        session.act_as(*actor);
        session.announce(format!("Acting as {}", actor.name()));
    }
}

pub(super) fn dialog(open: Overlay, overlay: RwSignal<Option<Overlay>>) -> AnyView {
    let close = move || overlay.set(None);
    let line = |(keys, meaning): (&'static str, &'static str)| {
        view! { <dt>{keys.split(' ').map(|key| view! { <kbd>{key}</kbd>" " }).collect_view()}</dt><dd>{meaning}</dd> }
    };
    match open {
        Overlay::Palette => view! { <Palette on_close=close /> }.into_any(),
        Overlay::Help => view! {
            <Dialog title="Keys" on_close=close>
                <dl class="facts">{KEYS.into_iter().map(line).collect_view()}</dl>
                <div class="row">{button(Look::Plain, "Close", close)}</div>
            </Dialog>
        }
        .into_any(),
    }
}
