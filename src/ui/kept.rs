//! What was typed into a form, kept for the life of the tab.

use leptos::prelude::*;

use crate::browser::storage::Store;

/// A field's value that outlives a reload, a redraw and a change of account.
pub(crate) fn kept(key: String, initial: &str) -> RwSignal<String> {
    let saved = Store::Tab.load(&key).ok().and_then(|mut items| items.pop());
    let value = RwSignal::new(saved.unwrap_or_else(|| initial.into()));
    Effect::new(move |earlier: Option<()>| {
        let text = value.get();
        if earlier.is_some() {
            // A full store costs only the copy: the field still holds the text.
            let _ = Store::Tab.save(&key, &[text]);
        }
    });
    value
}

/// Drops every kept value whose key starts so.
pub(crate) fn forget(start: &str) {
    for key in Store::Tab.keys(start) {
        Store::Tab.remove(&key);
    }
}
