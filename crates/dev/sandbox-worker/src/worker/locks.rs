//! Web Locks, which the browser releases when their tab closes.

use futures_channel::oneshot;
use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = ["navigator", "locks"])]
    fn request(name: &str, holder: &JsValue) -> Result<Promise, JsValue>;
}

/// Waits for the lock, and holds it until the result is dropped.
pub(super) async fn acquire(name: &str) -> Result<oneshot::Sender<()>, String> {
    let (grant, granted) = oneshot::channel();
    let holder = Closure::once_into_js(move || {
        let (guard, released) = oneshot::channel();
        let _ = grant.send(guard);
        future_to_promise(async {
            let _ = released.await;
            Ok(JsValue::UNDEFINED)
        })
    });
    let unavailable = "The sandbox needs a page served over HTTPS or from localhost.";
    drop(request(name, &holder).map_err(|_| unavailable)?);
    granted.await.map_err(|_| unavailable.into())
}
