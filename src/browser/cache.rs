//! Text that is large and can be read again from the network. It stays out of local storage, whose small
//! allowance is for keys and transactions.

use wasm_bindgen::prelude::*;

use super::url_encoded;

#[wasm_bindgen]
extern "C" {
    type Cache;

    #[wasm_bindgen(js_namespace = caches, catch)]
    async fn open(name: &str) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(method, catch, js_name = match)]
    async fn find(this: &Cache, url: &str) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(method, catch)]
    async fn put(this: &Cache, url: &str, response: &web_sys::Response) -> Result<JsValue, JsValue>;
}

async fn cache() -> Option<Cache> {
    open("proofworks").await.ok().map(JsCast::unchecked_into)
}

pub(crate) async fn get(key: &str) -> Option<String> {
    let response: web_sys::Response = cache().await?.find(&url_encoded(key)).await.ok()?.dyn_into().ok()?;
    wasm_bindgen_futures::JsFuture::from(response.text().ok()?).await.ok()?.as_string()
}

pub(crate) async fn set(key: &str, text: &str) {
    if let (Some(cache), Ok(response)) = (cache().await, web_sys::Response::new_with_opt_str(Some(text))) {
        let _ = cache.put(&url_encoded(key), &response).await;
    }
}
