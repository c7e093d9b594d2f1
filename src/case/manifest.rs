//! The contract's own account of a case for agents, as JSON.

use calldata::Value;
use escrow::CaseId;
use leptos::prelude::*;

use crate::browser::json_string;
use crate::session::use_session;
use crate::ui::parts::live;
use crate::ui::{CopyButton, when_loaded};

/// It is read only once it is opened.
pub(super) fn manifest(id: CaseId) -> AnyView {
    let (session, is_wanted) = (use_session(), RwSignal::new(false));
    let content = move || {
        let reading = is_wanted.get().then(|| {
            session.read(move |contract| async move {
                let manifest = contract.client().read(contract.address(), &abi::query::manifest(id)).await?;
                Ok(json(&manifest, 0))
            })
        })?;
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

/// An integer that a JSON reader might round is written as a string.
fn json(value: &Value, depth: usize) -> String {
    const EXACT: u128 = 1 << 53;
    let indent = |depth| format!("\n{}", "  ".repeat(depth));
    let nested = |open, items: Vec<String>, close| {
        format!(
            "{open}{}{}{}{close}",
            indent(depth + 1),
            items.join(&format!(",{}", indent(depth + 1))),
            indent(depth)
        )
    };
    match (value, value.as_u128()) {
        (_, Some(number)) if number < EXACT => number.to_string(),
        (_, Some(number)) => format!("\"{number}\""),
        (Value::Bool(truth), _) => truth.to_string(),
        (Value::Str(text), _) => json_string(text),
        (Value::Address(address), _) => format!("\"{address}\""),
        (Value::Array(items), _) => {
            nested('[', items.iter().map(|item| json(item, depth + 1)).collect(), ']')
        }
        (Value::Map(map), _) => nested(
            '{',
            map.iter()
                .map(|(key, item)| format!("{}: {}", json_string(key), json(item, depth + 1)))
                .collect(),
            '}',
        ),
        _ => "null".into(),
    }
}
