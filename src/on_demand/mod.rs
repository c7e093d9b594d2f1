//! The parts of the app that are downloaded after the first load: every screen but the docket, and the signer.
//!
//! scripts/split.sh moves whatever only a `wasm_split` function reaches into that part's files. A direct call from the
//! frame or the docket into a screen or the signer still works, but brings its code back into the first load.

mod screen;

use leptos::prelude::*;

use workflow::sync::Connection;

pub(crate) use self::screen::Screen;
use crate::browser::{listen, spawn};
use crate::session::{Session, load_signer};

/// Downloads every part at the visitor's first move after the docket is in. Screens then open at once, and go on
/// working without a connection or after the site is updated.
pub(crate) fn fetch_ahead(session: Session) {
    let has_begun = StoredValue::new(false);
    for event in ["pointerover", "keydown"] {
        listen(&window(), event, move |_| {
            if !has_begun.get_value() && session.connection.get_untracked() != Connection::Opening {
                has_begun.set_value(true);
                spawn(async { _ = Screen::Case.load().await });
                spawn(async { _ = Screen::NewCase.load().await });
                spawn(async { _ = load_signer().await });
            }
        });
    }
}
