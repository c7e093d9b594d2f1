//! Replies to the requests that assets/boot.js sent while the app was downloading.

use js_sys::{Map, Promise};
use leptos::prelude::window;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;

use super::property;

fn replies() -> Option<Map> {
    property(&window(), "earlyReplies").dyn_into().ok()
}

/// The reply, once, if exactly this request was sent and succeeded.
pub(crate) async fn take(url: &str, body: &str) -> Option<String> {
    let (replies, request) = (replies()?, format!("{url} {body}").into());
    let reply: Promise = replies.get(&request).dyn_into().ok()?;
    replies.delete(&request);
    JsFuture::from(reply).await.ok()?.as_string()
}

/// Those that the app has not asked for by now would only grow old.
pub(crate) fn discard() {
    replies().inspect(|replies| replies.clear());
}
