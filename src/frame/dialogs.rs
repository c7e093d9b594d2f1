//! The frame's dialogs, whose code is downloaded apart from it.

use leptos::prelude::*;
use wasm_split_helpers::wasm_split;

use super::keys::{self, Overlay};
use crate::browser::part::Loaded;
use crate::session::{Question, Questions};
use crate::ui::asking;
use crate::ui::fetched::fetched;
use crate::ui::parts::live;

#[derive(Clone, Copy)]
pub(crate) struct Dialogs {
    overlay: fn(Overlay, RwSignal<Option<Overlay>>) -> AnyView,
    question: fn(Questions, Question) -> AnyView,
}

#[wasm_split(dialogs, fallible)]
pub(crate) fn load_dialogs() -> Loaded<Dialogs> {
    Ok(Dialogs { overlay: keys::dialog, question: asking })
}

pub(super) fn dialogs(overlay: RwSignal<Option<Overlay>>, questions: Questions) -> Vec<AnyView> {
    let meanwhile = |failure: Option<AnyView>| view! { <div class="over">{failure}</div> }.into_any();
    vec![
        live(move || {
            let open = overlay.get()?;
            Some(fetched(load_dialogs, move |dialogs| (dialogs.overlay)(open, overlay), meanwhile))
        }),
        live(move || {
            let question = questions.first()?;
            Some(fetched(
                load_dialogs,
                move |dialogs| (dialogs.question)(questions, question.clone()),
                meanwhile,
            ))
        }),
    ]
}
