//! A case's manifest, as agents get it from the command line and the MCP server.

use escrow::CaseId;
use leptos::prelude::*;
use wasm_split_helpers::wasm_split;

use crate::browser::part::Loaded;
use crate::session::use_session;
use crate::ui::fetched::fetched;
use crate::ui::parts::live;
use crate::ui::{CopyButton, Loading, when_loaded};

/// It is read only once it is opened.
pub(super) fn manifest(id: CaseId) -> AnyView {
    let is_wanted = RwSignal::new(false);
    let meanwhile = |failure: Option<AnyView>| {
        failure.unwrap_or_else(|| view! { <Loading what="the manifest" /> }.into_any())
    };
    view! {
        <details class="fold">
            <summary on:click=move |_| if !is_wanted.get_untracked() { is_wanted.set(true) }>
                "Manifest for agents"
            </summary>
            {live(move || is_wanted.get().then(|| fetched(load_text, move |text| text(id), meanwhile)))}
        </details>
    }
    .into_any()
}

/// It comes with the other screens, since few who follow a link to a case need the JSON writer.
#[wasm_split(screens, fallible)]
fn load_text() -> Loaded<fn(CaseId) -> AnyView> {
    Ok(text)
}

fn text(id: CaseId) -> AnyView {
    let session = use_session();
    live(move || {
        let account = session.account();
        let reading = session.read(move |contract| async move {
            let manifest = workflow::json::manifest(&contract, id, account).await?;
            Ok(serde_json::to_string_pretty(&manifest).expect("its keys are all text"))
        });
        let show = |text: String| {
            view! { <pre class="verbatim">{text.clone()}</pre><CopyButton text label="Copy manifest" /> }
                .into_any()
        };
        when_loaded(reading, "the manifest", show)
    })
}
