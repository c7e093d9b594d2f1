//! The browser's clock and `fetch`.

use futures_util::FutureExt;
use js_sys::Uint8Array;
use sandbox::{LocalBoxFuture, PRIVATE, Peer, Request, Response, World, is_public_url};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AbortSignal, DedicatedWorkerGlobalScope, Headers, ReferrerPolicy, RequestCache, RequestCredentials,
    RequestInit, RequestRedirect,
};

/// Any other header would need the site's consent, which most do not give.
const SENT_HEADERS: [&str; 3] = ["accept", "authorization", "content-type"];
const READ_HEADERS: [&str; 5] =
    ["content-type", "link", "retry-after", "x-ratelimit-remaining", "x-ratelimit-reset"];

pub(super) fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

pub(super) struct Browser;

impl World for Browser {
    fn now_ms(&self) -> u64 {
        js_sys::Date::now() as u64
    }

    fn sleep(&self, millis: u32) -> LocalBoxFuture<'_, ()> {
        gloo_timers::future::TimeoutFuture::new(millis).boxed_local()
    }

    fn http<'a>(&'a self, request: &'a Request, peer: Peer) -> LocalBoxFuture<'a, Result<Response, String>> {
        async move {
            // A browser does not say whether a request failed or was forbidden.
            let (url, response) = fetch(request, peer).await.map_err(|_| {
                format!(
                    "It is down, or does not let a browser read it. `proofworks node --allow-origin {}` runs \
                     the sandbox outside the browser, where that limit does not apply.",
                    scope().origin()
                )
            })?;
            if peer == Peer::Public && !is_public_url(&url) {
                return Err(PRIVATE.into());
            }
            Ok(response)
        }
        .boxed_local()
    }
}

/// The response, and the URL that it came from after redirects.
async fn fetch(request: &Request, peer: Peer) -> Result<(String, Response), JsValue> {
    let headers = Headers::new()?;
    for (name, value) in &request.headers {
        if SENT_HEADERS.contains(&name.to_ascii_lowercase().as_str()) {
            headers.set(name, value)?;
        }
    }
    let options = RequestInit::new();
    options.set_method(&request.method);
    options.set_headers(&headers);
    options.set_cache(RequestCache::NoCache);
    options.set_credentials(RequestCredentials::Omit);
    options.set_referrer_policy(ReferrerPolicy::NoReferrer);
    options.set_redirect(if peer == Peer::Model { RequestRedirect::Error } else { RequestRedirect::Follow });
    options.set_signal(Some(&AbortSignal::timeout_with_u32(peer.timeout_seconds() * 1000)));
    if let Some(body) = request.body.as_deref().filter(|body| !body.is_empty()) {
        options.set_body(&Uint8Array::from(body));
    }
    let reply: web_sys::Response =
        JsFuture::from(scope().fetch_with_str_and_init(&request.url, &options)).await?.into();
    let body = Uint8Array::new(&JsFuture::from(reply.array_buffer()?).await?).to_vec();
    let header = |name: &str| Some((name.into(), reply.headers().get(name).ok()??));
    let headers = READ_HEADERS.into_iter().filter_map(header).collect();
    Ok((reply.url(), Response { status: reply.status(), headers, body }))
}
