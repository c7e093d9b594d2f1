//! A sandbox node in this thread, on a clock that only waiting moves.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::future::ready;
use std::rc::Rc;

use alloy_primitives::Address;
use futures_util::FutureExt;
use sandbox::testkit::START_TIME;
use sandbox::{Config, LocalBoxFuture, Lock, Model, Node, NodeKind, Peer, Request, Response};
use serde_json::{Value, json};

type Web = Box<dyn Fn(&str) -> Option<Response>>;

#[derive(Default)]
pub(crate) struct Outside {
    elapsed_ms: Cell<u64>,
    /// Answers the validators' requests, and a user's to GitHub, by their URL.
    pub(crate) web: RefCell<Option<Web>>,
    model: RefCell<Option<Model>>,
}

struct Shared(Rc<Outside>);

impl sandbox::World for Shared {
    fn now_ms(&self) -> u64 {
        START_TIME * 1000 + self.0.elapsed_ms.get()
    }

    fn sleep(&self, millis: u32) -> LocalBoxFuture<'_, ()> {
        self.0.elapsed_ms.update(|elapsed| elapsed + u64::from(millis));
        ready(()).boxed_local()
    }

    fn http<'a>(&'a self, request: &'a Request, _: Peer) -> LocalBoxFuture<'a, Result<Response, String>> {
        ready(self.0.get(&request.url).ok_or_else(|| "Connection refused.".into())).boxed_local()
    }
}

/// One node needs no journal.
impl sandbox::Store for Shared {
    fn lock(&self, _: Lock) -> LocalBoxFuture<'_, Result<Box<dyn Any>, String>> {
        ready(Ok(Box::new(()) as Box<dyn Any>)).boxed_local()
    }

    fn read(&self, _: bool) -> LocalBoxFuture<'_, Result<Vec<Vec<u8>>, String>> {
        ready(Ok(Vec::new())).boxed_local()
    }

    fn append(&self, _: Vec<u8>, _: bool) -> LocalBoxFuture<'_, Result<(), String>> {
        ready(Ok(())).boxed_local()
    }

    fn model(&self) -> LocalBoxFuture<'_, Result<Option<Model>, String>> {
        ready(Ok(self.0.model.borrow().clone())).boxed_local()
    }

    fn set_model(&self, model: Option<Model>) -> LocalBoxFuture<'_, Result<(), String>> {
        self.0.model.replace(model);
        ready(Ok(())).boxed_local()
    }
}

impl Outside {
    pub(crate) fn get(&self, url: &str) -> Option<Response> {
        self.web.borrow().as_ref().and_then(|web| web(url))
    }
}

pub(crate) struct Chain {
    pub(crate) node: Node,
    pub(crate) outside: Rc<Outside>,
    /// The one that users talk to.
    pub(crate) contract: Cell<Address>,
}

impl Chain {
    pub(crate) fn new(kind: NodeKind) -> Rc<Self> {
        Self::with(Config { kind, no_rate_limits: true, ..Config::default() })
    }

    pub(crate) fn with(config: Config) -> Rc<Self> {
        let outside = Rc::new(Outside::default());
        let shared = || Box::new(Shared(outside.clone()));
        let node = Node::open(config, shared(), shared()).now_or_never().unwrap().unwrap();
        Rc::new(Self { contract: Cell::new(node.contract()), node, outside })
    }

    pub(crate) fn now(&self) -> u64 {
        START_TIME + self.outside.elapsed_ms.get() / 1000
    }

    pub(crate) fn pass_ms(&self, millis: u64) {
        self.outside.elapsed_ms.update(|elapsed| elapsed + millis);
    }

    /// Answers a request, and then lets the node work.
    pub(crate) fn exchange(&self, body: &str) -> Result<client::Reply, String> {
        let reply = self.node.respond(body).now_or_never().expect("the node hangs");
        self.node.work().now_or_never().unwrap().unwrap();
        match reply {
            sandbox::Reply::Sent { status, retry_after, body } => {
                Ok(client::Reply { status, retry_after, body })
            }
            sandbox::Reply::Dropped => Err("connection reset".into()),
        }
    }

    #[track_caller]
    pub(crate) fn call(&self, method: &str, params: Value) -> Value {
        let request = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        let mut reply: Value =
            serde_json::from_str(&self.exchange(&request.to_string()).unwrap().body).unwrap();
        assert!(reply["error"].is_null(), "{reply}");
        reply["result"].take()
    }

    /// One of the counts of `sandbox_traffic`.
    pub(crate) fn count(&self, name: &str) -> u64 {
        self.call("sandbox_traffic", json!([]))[name].as_u64().unwrap()
    }

    pub(crate) fn sent_by(&self, account: Address) -> u64 {
        let count = self.call("eth_getTransactionCount", json!([account.to_string(), "latest"]));
        u64::from_str_radix(&count.as_str().unwrap()[2..], 16).unwrap()
    }
}
