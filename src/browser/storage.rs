//! What the app keeps in the browser. Every key starts with `proofworks.`; docs/app.md lists them.

use leptos::prelude::window;
use normalize::json::Json;
use web_sys::Storage;

use super::json_string;

const PREFIX: &str = "proofworks.";

/// The format of the JSON documents that [`Store::save`] writes.
const VERSION: &str = "1";

/// One of the browser's two stores of text.
#[derive(Clone, Copy)]
pub(crate) enum Store {
    /// Shared by all tabs, and kept.
    Browser,
    /// This tab's own; it survives a reload.
    Tab,
}

impl Store {
    fn open(self) -> Option<Storage> {
        match self {
            Self::Browser => window().local_storage().ok()?,
            Self::Tab => window().session_storage().ok()?,
        }
    }

    pub(crate) fn get(self, key: &str) -> Option<String> {
        self.open()?.get_item(&format!("{PREFIX}{key}")).ok()?
    }

    pub(crate) fn set(self, key: &str, text: &str) -> Result<(), String> {
        let written = self.open().and_then(|store| store.set_item(&format!("{PREFIX}{key}"), text).ok());
        written.ok_or_else(|| {
            "The browser's storage is full or blocked. Allow this site to store data.".to_owned()
        })
    }

    pub(crate) fn remove(self, key: &str) {
        if let Some(store) = self.open() {
            let _ = store.remove_item(&format!("{PREFIX}{key}"));
        }
    }

    /// Every key that starts with `start`.
    pub(crate) fn keys(self, start: &str) -> Vec<String> {
        let Some(store) = self.open() else { return Vec::new() };
        let all = (0..store.length().unwrap_or(0)).filter_map(|index| store.key(index).ok()?);
        all.filter_map(|key| own_key(&key).filter(|key| key.starts_with(start)).map(str::to_owned)).collect()
    }

    /// The list under `key`, empty if there is none. An error means that something is there which must not be overwritten.
    pub(crate) fn load(self, key: &str) -> Result<Vec<String>, String> {
        let read = |text: String| {
            from_document(&text).ok_or_else(|| {
                format!("The saved {key} are damaged or come from a newer version. They have been left as they are.")
            })
        };
        self.get(key).map_or(Ok(Vec::new()), read)
    }

    /// Writes a list, unless that would overwrite one that cannot be read.
    pub(crate) fn save(self, key: &str, items: &[String]) -> Result<(), String> {
        self.load(key)?;
        self.set(key, &to_document(items))
    }

    /// Moves what is under `key` out of the way, to a key of its own, where it stays.
    pub(crate) fn set_aside(self, key: &str) -> Result<(), String> {
        if let Some(text) = self.get(key) {
            self.set(&format!("aside.{key}.{}", js_sys::Date::now() as u64), &text)?;
            self.remove(key);
        }
        Ok(())
    }
}

/// A key without its prefix, or `None` if it is not this app's.
pub(crate) fn own_key(key: &str) -> Option<&str> {
    key.strip_prefix(PREFIX)
}

/// A list of texts as JSON, with the format's version.
pub(crate) fn to_document(items: &[String]) -> String {
    let items: Vec<String> = items.iter().map(|item| json_string(item)).collect();
    format!(r#"{{"version":{VERSION},"items":[{}]}}"#, items.join(","))
}

pub(crate) fn from_document(text: &str) -> Option<Vec<String>> {
    let document = Json::parse(text).filter(|document| document.get("version").raw() == VERSION)?;
    Some(document.get("items")).filter(|items| items.is_array())?.items().map(Json::text).collect()
}
