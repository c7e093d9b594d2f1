//! The messages between the page and its node.

mod browser;
mod database;
mod locks;

use std::cell::RefCell;
use std::rc::Rc;

use alloy_primitives::Address;
use js_sys::Array;
use sandbox::{Config, Node, OpenError, WebPolicy};
use serde::Deserialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::MessageEvent;

use self::browser::{Browser, scope};
use self::database::Database;

const FAILED: i32 = -32000;
/// Tells the page to offer a start with `discard`.
const UNREADABLE: i32 = -32010;

type Running = RefCell<Option<Rc<Node>>>;

#[derive(Default, Deserialize)]
struct Head {
    id: Value,
    method: String,
}

#[derive(Deserialize)]
struct StartCall {
    params: (Start,),
}

#[derive(Deserialize)]
struct Start {
    #[serde(default)]
    jurors: Vec<Address>,
    samples: Option<bool>,
    github: Option<String>,
    gitlab: Option<String>,
    codeberg: Option<String>,
    #[serde(default)]
    discard: bool,
}

pub(crate) fn listen() {
    let running = Rc::new(Running::default());
    let on_message = Closure::<dyn Fn(MessageEvent)>::new(move |event: MessageEvent| {
        let (message, running) = (Array::from(&event.data()), running.clone());
        spawn_local(async move {
            let reply = answer(&running, &message.get(1).as_string().unwrap_or_default()).await;
            scope().post_message(&Array::of2(&message.get(0), &reply.into())).unwrap_throw();
            let Some(node) = running.borrow().clone() else { return };
            if let Err(reason) = node.work().await {
                web_sys::console::error_1(&reason.into());
            }
        });
    });
    scope().set_onmessage(Some(on_message.into_js_value().unchecked_ref()));
    scope().post_message(&"ready".into()).unwrap_throw();
}

async fn answer(running: &Running, request: &str) -> String {
    let Head { id, method } = serde_json::from_str(request).unwrap_or_default();
    let error = |code, message: String| json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": message } });
    if method != "sandbox_start" {
        let Some(node) = running.borrow().clone() else {
            return error(FAILED, "The sandbox has not been started.".into()).to_string();
        };
        return node.handle(request).await;
    }
    match start(request).await.map(Rc::new) {
        Ok(node) => {
            running.replace(Some(node.clone()));
            node.handle(&json!({ "id": id, "method": "sandbox_info" }).to_string()).await
        }
        Err(cause @ OpenError::Unreadable(_)) => error(UNREADABLE, cause.to_string()).to_string(),
        Err(cause) => error(FAILED, cause.to_string()).to_string(),
    }
}

async fn start(request: &str) -> Result<Node, OpenError> {
    let StartCall { params: (start,) } = serde_json::from_str(request)
        .map_err(|error| OpenError::Failed(format!("The options are wrong: {error}.")))?;
    let config = Config {
        jurors: start.jurors,
        samples: start.samples.unwrap_or(true),
        discard: start.discard,
        web: WebPolicy {
            github: start.github,
            gitlab: start.gitlab,
            codeberg: start.codeberg,
            allow_private: false,
        },
        ..Config::default()
    };
    let unavailable =
        |error| OpenError::Failed(format!("This browser does not let the sandbox store data: {error}."));
    Node::open(config, Box::new(Browser), Box::new(Database::open().await.map_err(unavailable)?)).await
}
