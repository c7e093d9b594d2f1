//! Web Locks: one holder at a time across all tabs, released when the holder's tab closes.

use futures_channel::oneshot;
use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = ["navigator", "locks"], catch)]
    fn request(name: &str, granted: &JsValue) -> Result<Promise, JsValue>;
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

/// Waits for the lock of this name.
pub(crate) async fn acquire(name: &str) -> Result<Held, String> {
    const UNAVAILABLE: &str = "This needs a secure page. Open the app over https, or on localhost.";
    let (sender, receiver) = oneshot::channel();
    let granted = Closure::once_into_js(move || {
        let mut sender = Some(sender);
        Promise::new(&mut |release, _| {
            sender.take().map(|sender| sender.send(Held { release }));
        })
    });
    let _ = request(&format!("proofworks.{name}"), &granted).map_err(|_| UNAVAILABLE)?;
    receiver.await.map_err(|_| UNAVAILABLE.to_owned())
}
