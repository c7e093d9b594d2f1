//! Thin wrappers around the browser's own APIs. Nothing here knows about escrow.

pub(crate) mod cache;
pub(crate) mod early;
pub(crate) mod location;
pub(crate) mod lock;
pub(crate) mod part;
pub(crate) mod storage;

use std::cell::RefCell;

use leptos::prelude::{document, window};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, HtmlAnchorElement, HtmlElement, Url};

/// The wall clock in Unix seconds. Deadlines go by the chain's clock instead.
pub(crate) fn wall_clock() -> u64 {
    js_sys::Date::now() as u64 / 1000
}

/// Where the site is served from, without a final slash: empty at the root, `/proofworks` under a sub-path.
pub(crate) fn base_path() -> String {
    let base = document().base_uri().ok().flatten().and_then(|uri| Url::new(&uri).ok());
    base.map(|url| url.pathname().trim_end_matches('/').to_owned()).unwrap_or_default()
}

thread_local! {
    static CARRIED: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Puts these parameters in every [`href`] from now on.
pub(crate) fn carry_in_links(query: String) {
    CARRIED.set(query);
}

/// The link to a page of this site, such as `/case/3`. Every `href` goes through here.
pub(crate) fn href(path: &str) -> String {
    CARRIED.with_borrow(|carried| with_query(&site_path(path), &[], carried))
}

/// Where a file of this site is.
pub(crate) fn site_path(path: &str) -> String {
    base_path() + path
}

/// The address bar's path, query and anchor.
pub(crate) fn page_in_view() -> String {
    let location = window().location();
    [location.pathname(), location.search(), location.hash()].map(Result::unwrap_or_default).concat()
}

pub(crate) fn replace_address(link: &str) {
    if let Ok(history) = window().history() {
        let _ = history.replace_state_with_url(&history.state().unwrap_or_default(), "", Some(link));
    }
}

/// A link with the `added` parameters at the end of its query, in place of any of their names or of `dropped`.
pub(crate) fn with_query(link: &str, dropped: &[&str], added: &str) -> String {
    fn name(pair: &str) -> &str {
        pair.split('=').next().unwrap_or_default()
    }
    if added.is_empty() {
        return link.into();
    }
    let (link, anchor) = link.split_at(link.find('#').unwrap_or(link.len()));
    let (path, query) = link.split_once('?').unwrap_or((link, ""));
    let is_kept = |pair: &&str| {
        let own = name(pair);
        !own.is_empty() && !dropped.contains(&own) && !added.split('&').any(|other| name(other) == own)
    };
    let kept: String = query.split('&').filter(is_kept).map(|pair| format!("{pair}&")).collect();
    format!("{path}?{kept}{added}{anchor}")
}

/// Loads a path of this site afresh, which starts a new session.
pub(crate) fn restart_at(path: &str) {
    let _ = window().location().assign(&site_path(path));
}

/// Text made safe to stand as one value in a query string.
pub(crate) fn url_encoded(text: &str) -> String {
    js_sys::encode_uri_component(text).into()
}

/// A part of a path as it was meant. One with a stray `%` stays as it is.
pub(crate) fn url_decoded(text: &str) -> String {
    js_sys::decode_uri_component(text).map_or_else(|_| text.into(), String::from)
}

/// Text as a JSON string.
pub(crate) fn json_string(text: &str) -> String {
    js_sys::JSON::stringify(&text.into()).map(String::from).unwrap_or_default()
}

/// A property of a JavaScript object; `undefined` when either is missing.
pub(crate) fn property(object: &JsValue, name: &str) -> JsValue {
    js_sys::Reflect::get(object, &name.into()).unwrap_or_default()
}

/// What a thrown value says.
pub(crate) fn message_of(thrown: JsValue) -> String {
    let message = property(&thrown, "message").as_string().or_else(|| thrown.as_string());
    message.unwrap_or_else(|| "no reason given".to_owned())
}

/// The first element that matches a selector.
pub(crate) fn find(selector: &str) -> Option<HtmlElement> {
    document().query_selector(selector).ok()??.dyn_into().ok()
}

/// Moves the keyboard focus to the first element that matches, and says whether there was one.
pub(crate) fn focus(selector: &str) -> bool {
    find(selector).is_some_and(|element| element.focus().is_ok())
}

/// Like [`focus`], once the page shows what has just changed. A field that the user entered meanwhile keeps it.
pub(crate) fn focus_when_drawn(selector: String) {
    let entered = || find(":focus:is(input, textarea, select)");
    let before = entered();
    spawn(async move {
        sleep(0).await;
        if entered().is_none() || entered() == before {
            focus(&selector);
        }
    });
}

/// Offers text to the user as a file.
pub(crate) fn download(file_name: &str, text: &str) {
    let offer = || -> Result<(), JsValue> {
        let blob = Blob::new_with_str_sequence(&js_sys::Array::of1(&text.into()))?;
        let link: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
        link.set_href(&Url::create_object_url_with_blob(&blob)?);
        link.set_download(file_name);
        link.click();
        Url::revoke_object_url(&link.href())
    };
    let _ = offer();
}

/// Puts text on the clipboard, and says whether the browser allowed it.
pub(crate) async fn copy(text: &str) -> bool {
    window().is_secure_context()
        && wasm_bindgen_futures::JsFuture::from(window().navigator().clipboard().write_text(text))
            .await
            .is_ok()
}

/// Runs a future in the background. Boxing it first keeps one copy of the executor's code in the download.
pub(crate) fn spawn(task: impl Future<Output = ()> + 'static) {
    wasm_bindgen_futures::spawn_local(Box::pin(task) as std::pin::Pin<Box<dyn Future<Output = ()>>>);
}

/// Waits this many milliseconds.
pub(crate) async fn sleep(milliseconds: u32) {
    gloo_timers::future::TimeoutFuture::new(milliseconds).await;
}

/// Calls `handler` on every `event` that reaches `target`, for the life of the page.
pub(crate) fn listen(target: &web_sys::EventTarget, event: &str, handler: impl FnMut(JsValue) + 'static) {
    let handler = wasm_bindgen::closure::Closure::wrap(Box::new(handler) as Box<dyn FnMut(JsValue)>);
    let _ = target.add_event_listener_with_callback(event, handler.into_js_value().unchecked_ref());
}

pub(crate) fn is_hidden() -> bool {
    document().hidden()
}

/// Like [`focus`], without scrolling.
pub(crate) fn focus_in_place(selector: &str) {
    let options = web_sys::FocusOptions::new();
    options.set_prevent_scroll(true);
    if let Some(element) = find(selector) {
        let _ = element.focus_with_options(&options);
    }
}
