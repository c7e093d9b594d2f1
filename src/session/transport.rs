//! The two ways to reach a node: over HTTP, and in the sandbox's Web Worker.

use std::cell::RefCell;
use std::rc::Rc;

use client::{Pending, Reply, Transport};
use futures_channel::oneshot;
use js_sys::{Array, Promise, Uint8Array};
use leptos::prelude::window;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortSignal, RequestInit, Response, Worker};

use crate::browser::{self, early, listen, property};

/// A request with no answer by then counts as failed, and the client decides whether to repeat it.
const TIME_LIMIT_MS: u32 = 60_000;
/// A hidden tab makes only the first few looks at a transaction, whose pauses are shorter than this.
const POLLING_MS: u64 = 3000;

/// Sends a request, and gives the reply whatever its status.
async fn fetch(url: &str, json: Option<String>) -> Result<Response, String> {
    let (request, signal) = (RequestInit::new(), AbortSignal::timeout_with_u32(TIME_LIMIT_MS));
    request.set_signal(Some(&signal));
    if let Some(json) = json {
        request.set_method("POST");
        request.set_headers(&Array::of1(&Array::of2(&"content-type".into(), &"application/json".into())));
        request.set_body(&json.into());
    }
    let response = JsFuture::from(window().fetch_with_str_and_init(url, &request)).await;
    response.map(JsCast::unchecked_into).map_err(|_| why_failed(&signal).to_owned())
}

fn why_failed(signal: &AbortSignal) -> &'static str {
    if !window().navigator().on_line() {
        "this device is offline"
    } else if signal.aborted() {
        "it took too long"
    } else {
        "the connection failed"
    }
}

pub(crate) async fn fetch_text(url: &str, json: Option<String>) -> Result<Reply, String> {
    let response = fetch(url, json).await?;
    Ok(Reply {
        status: response.status(),
        retry_after: response
            .headers()
            .get("retry-after")
            .ok()
            .flatten()
            .and_then(|seconds| seconds.parse().ok()),
        body: body(response.text()).await.and_then(|text| text.as_string()).ok_or("the reply broke off")?,
    })
}

pub(crate) async fn fetch_bytes(url: &str) -> Option<Vec<u8>> {
    let buffer = body(fetch(url, None).await.ok()?.array_buffer()).await?;
    Some(Uint8Array::new(&buffer).to_vec())
}

async fn body(reading: Result<Promise, JsValue>) -> Option<JsValue> {
    JsFuture::from(reading.ok()?).await.ok()
}

pub(super) enum Link {
    Http,
    Worker(SandboxWorker),
}

impl Transport for Link {
    fn post<'a>(&'a self, url: &'a str, body: String) -> Pending<'a, Result<Reply, String>> {
        match self {
            Self::Http => Box::pin(async move {
                match early::take(url, &body).await {
                    Some(reply) => Ok(Reply::ok(reply)),
                    None => fetch_text(url, Some(body)).await,
                }
            }),
            Self::Worker(worker) => Box::pin(worker.post(body)),
        }
    }

    fn sleep(&self, millis: u64) -> Pending<'_, ()> {
        Box::pin(browser::sleep(millis.min(i32::MAX as u64) as u32))
    }

    fn rest(&self, millis: u64) -> Pending<'_, ()> {
        Box::pin(async move {
            self.sleep(millis).await;
            while millis >= POLLING_MS && browser::is_hidden() {
                browser::sleep(500).await;
            }
        })
    }

    fn now(&self) -> u64 {
        browser::wall_clock()
    }
}

#[derive(Default)]
struct Mailbox {
    next_ticket: u32,
    /// Messages held back until the worker says that it is ready; `None` from then on.
    unsent: Option<Vec<Array>>,
    awaited: Vec<(u32, oneshot::Sender<String>)>,
    has_failed: bool,
}

/// The sandbox's worker. Its protocol is in docs/sandbox.md.
pub(super) struct SandboxWorker {
    worker: Option<Worker>,
    mailbox: Rc<RefCell<Mailbox>>,
}

impl SandboxWorker {
    pub(super) fn start() -> Self {
        let mailbox = Rc::new(RefCell::new(Mailbox { unsent: Some(Vec::new()), ..Mailbox::default() }));
        let worker = Worker::new(&browser::site_path("/sandbox-worker_loader.js")).ok();
        if let Some(worker) = &worker {
            let (inbox, outlet) = (mailbox.clone(), worker.clone());
            listen(worker, "message", move |event| {
                inbox.borrow_mut().receive(property(&event, "data"), &outlet)
            });
            let inbox = mailbox.clone();
            listen(worker, "error", move |_| {
                *inbox.borrow_mut() = Mailbox { has_failed: true, ..Mailbox::default() }
            });
        }
        Self { worker, mailbox }
    }

    async fn post(&self, body: String) -> Result<Reply, String> {
        const STOPPED: &str = "the sandbox stopped. Reload the page";
        let (sender, reply) = oneshot::channel();
        {
            let mut mailbox = self.mailbox.borrow_mut();
            let worker = self.worker.as_ref().filter(|_| !mailbox.has_failed).ok_or(STOPPED)?;
            mailbox.next_ticket += 1;
            let ticket = mailbox.next_ticket;
            let message = Array::of2(&ticket.into(), &body.into());
            mailbox.awaited.push((ticket, sender));
            match &mut mailbox.unsent {
                Some(unsent) => unsent.push(message),
                None => worker.post_message(&message).map_err(|_| STOPPED)?,
            }
        }
        reply.await.map(Reply::ok).map_err(|_| STOPPED.to_owned())
    }
}

impl Mailbox {
    fn receive(&mut self, data: JsValue, worker: &Worker) {
        if data == "ready" {
            for message in self.unsent.take().unwrap_or_default() {
                let _ = worker.post_message(&message);
            }
        } else if let Some(at) = self.awaited.iter().position(|(ticket, _)| property(&data, "0") == *ticket) {
            let _ = self.awaited.swap_remove(at).1.send(property(&data, "1").as_string().unwrap_or_default());
        }
    }
}
