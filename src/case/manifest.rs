//! A case's manifest, as agents get it from the command line and the MCP server.

use alloy_primitives::Address;
use client::{Contract, Error};
use escrow::CaseId;
use leptos::prelude::*;
use wasm_split_helpers::wasm_split;

use crate::browser::part::{Loaded, Task};
use crate::session::use_session;
use crate::ui::parts::live;
use crate::ui::{CopyButton, when_loaded};

/// It is read only once it is opened.
pub(super) fn manifest(id: CaseId) -> AnyView {
    let (session, is_wanted) = (use_session(), RwSignal::new(false));
    let content = move || {
        let account = is_wanted.get().then(|| session.account())?;
        let reading = session.read(move |contract| async move {
            read_as_text(contract, id, account).await.map_err(|missing| Error::Storage(missing.into()))?.await
        });
        let show = |text: String| {
            view! { <pre class="verbatim">{text.clone()}</pre><CopyButton text label="Copy manifest" /> }
                .into_any()
        };
        Some(when_loaded(reading, "the manifest", show))
    };
    view! {
        <details class="fold">
            <summary on:click=move |_| if !is_wanted.get_untracked() { is_wanted.set(true) }>
                "Manifest for agents"
            </summary>
            {live(content)}
        </details>
    }
    .into_any()
}

/// It comes with the other screens, since few who follow a link to a case need the JSON writer.
#[wasm_split(screens, fallible)]
fn read_as_text(
    contract: Contract,
    id: CaseId,
    account: Option<Address>,
) -> Loaded<Task<client::Result<String>>> {
    Ok(Box::pin(async move {
        let manifest = workflow::json::manifest(&contract, id, account).await?;
        Ok(serde_json::to_string_pretty(&manifest).expect("its keys are all text"))
    }))
}
