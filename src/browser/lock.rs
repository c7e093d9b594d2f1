//! Web Locks: one holder at a time across all tabs, released when the holder's tab closes.

use futures_channel::oneshot;
use js_sys::{Function, Object, Promise, Reflect};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = ["navigator", "locks"], catch)]
    fn request(name: &str, options: &JsValue, granted: &JsValue) -> Result<Promise, JsValue>;
}

/// Holds a lock until dropped.
pub(crate) struct Held {
    release: Function,
}

impl Drop for Held {
    fn drop(&mut self) {
        let _ = self.release.call0(&JsValue::UNDEFINED);
    }
}

const UNAVAILABLE: &str = "This needs a secure page. Open the app over https, or on localhost.";

/// Waits for the lock of this name.
pub(crate) async fn acquire(name: &str) -> Result<Held, String> {
    ask_for(name, &Object::new()).await?.ok_or_else(|| UNAVAILABLE.into())
}

/// `None` if it is held.
pub(crate) async fn acquire_if_free(name: &str) -> Result<Option<Held>, String> {
    // A lock that this tab has just let go is free only once the browser has heard of it.
    super::sleep(0).await;
    let options = Object::new();
    let _ = Reflect::set(&options, &"ifAvailable".into(), &JsValue::TRUE);
    ask_for(name, &options).await
}

async fn ask_for(name: &str, options: &Object) -> Result<Option<Held>, String> {
    let (sender, receiver) = oneshot::channel();
    let granted = Closure::once_into_js(move |lock: JsValue| {
        let mut sender = Some(sender);
        Promise::new(&mut |release, _| {
            sender.take().map(|sender| sender.send(Some(Held { release }).filter(|_| !lock.is_null())));
        })
    });
    let _ = request(&format!("proofworks.{name}"), options, &granted).map_err(|_| UNAVAILABLE)?;
    receiver.await.map_err(|_| UNAVAILABLE.to_owned())
}
