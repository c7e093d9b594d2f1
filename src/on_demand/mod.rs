//! The parts of the app that are downloaded apart from the frame. docs/architecture.md lists them.
//!
//! scripts/split.sh moves whatever only a `wasm_split` function reaches into that part's files. A direct call into a
//! part's code still works, but brings that code into the caller's download.

mod route;
mod screen;

use leptos::prelude::*;
use wasm_split_helpers::wasm_split;
use workflow::sync::Connection;

pub(crate) use self::route::{lists_cases, screen_in_view, use_subject};
use self::screen::{Screen, reach_case, reach_first_screens, reach_what_they_share};
use crate::browser::part::Loaded;
use crate::browser::{listen, spawn};
use crate::case::{load_entry_panels, load_forms, markdown};
use crate::frame::{load_dialogs, load_holding};
use crate::session::{Session, load_keys, load_signer};

/// Downloads every part at the visitor's first move after the docket is in. Screens then open at once, and go on
/// working without a connection or after the site is updated.
pub(crate) fn fetch_ahead(session: Session) {
    reach_what_they_share();
    let has_begun = StoredValue::new(false);
    for event in ["pointerover", "keydown"] {
        listen(&window(), event, move |_| {
            if !has_begun.get_value() && session.connection.get_untracked() != Connection::Opening {
                has_begun.set_value(true);
                spawn(async {
                    // A slow line brings first what is small or likely to be wanted first.
                    _ = load_dialogs().await;
                    _ = (load_keys().await, load_holding().await);
                    for screen in [Screen::Docket, Screen::Case] {
                        _ = screen.load().await;
                    }
                    _ = (widen_entries().await, load_entry_panels().await, load_refusals().await);
                    _ = (widen_markdown().await, markdown::load_reader().await);
                    spawn(async { _ = (widen_forms().await, load_forms().await) });
                    spawn(async { _ = (widen_signer().await, load_signer().await) });
                    spawn(async { _ = Screen::NewCase.load().await });
                    spawn(async { _ = Screen::Collect.load().await });
                    spawn(async { _ = widen_older().await });
                });
            }
        });
    }
}

/// The client declares what this part holds.
#[wasm_split(refusals, fallible)]
fn load_refusals() -> Loaded<()> {
    Ok(())
}

// Each of these adds only what `reach_first_screens` explains to a part that is declared elsewhere.

#[wasm_split(forms, fallible)]
fn widen_forms() -> Loaded<()> {
    reach_first_screens();
    Ok(())
}

#[wasm_split(signer, fallible)]
fn widen_signer() -> Loaded<()> {
    reach_first_screens();
    Ok(())
}

#[wasm_split(older, fallible)]
fn widen_older() -> Loaded<()> {
    reach_first_screens();
    Ok(())
}

#[wasm_split(entries, fallible)]
fn widen_entries() -> Loaded<()> {
    reach_case();
    Ok(())
}

#[wasm_split(markdown, fallible)]
fn widen_markdown() -> Loaded<()> {
    reach_case();
    Ok(())
}
