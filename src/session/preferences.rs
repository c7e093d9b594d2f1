//! Switches that belong to the browser, whatever the network.

use leptos::prelude::*;

use crate::browser::storage::Store;

#[derive(Clone, Copy)]
pub(crate) struct Preferences {
    pub(crate) amber: RwSignal<bool>,
    pub(crate) effects: RwSignal<bool>,
    /// Single-key shortcuts, which speech input can set off by accident.
    pub(crate) shortcuts: RwSignal<bool>,
    pub(crate) guide: RwSignal<bool>,
    pub(crate) notifications: RwSignal<bool>,
}

impl Preferences {
    pub(super) fn load() -> Self {
        Self {
            amber: switch("theme", "amber", true),
            effects: switch("effects", "off", false),
            shortcuts: switch("shortcuts", "off", false),
            guide: switch("guide", "off", false),
            notifications: switch("notifications", "on", true),
        }
    }
}

/// A switch that is `when_stored` while `word` is stored under `key`. The style sheets and assets/boot.js see
/// the same word as a `data-` attribute of the page.
fn switch(key: &'static str, word: &'static str, when_stored: bool) -> RwSignal<bool> {
    let is_stored = Store::Browser.get(key).is_some_and(|stored| stored == word);
    let switch = RwSignal::new(is_stored == when_stored);
    Effect::new(move |earlier: Option<()>| {
        let word = if switch.get() == when_stored { word } else { "" };
        if earlier.is_some() {
            let _ = Store::Browser.set(key, word);
            document().document_element().map(|page| page.set_attribute(&format!("data-{key}"), word));
        }
    });
    switch
}
