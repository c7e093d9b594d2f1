//! A node on a stopped clock, with a scripted network and a journal that several nodes can share.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use abi::Query;
use alloy_primitives::{Address, Bytes, hex};
use base64::Engine;
use calldata::{Call, MethodKey};
use escrow::{Action, Command, EvidenceKind, Proof, Status, Terms};
use futures_util::FutureExt;
use futures_util::future::ready;
use sandbox::testkit::START_TIME;
use sandbox::{
    Config, LocalBoxFuture, Lock, Model, Node, NodeKind, OpenError, Peer, Request, Response, Store, World,
};
use serde_json::{Value, json};

pub(crate) const CREATOR: Address = Address::repeat_byte(0xc1);
pub(crate) const WORKER: Address = Address::repeat_byte(0xc2);
pub(crate) const GEN: u128 = 10u128.pow(18);

type Web = Box<dyn Fn(&Request) -> Option<Response>>;

#[derive(Default)]
pub(crate) struct Outside {
    pub(crate) elapsed_ms: Cell<u64>,
    pub(crate) web: RefCell<Option<Web>>,
    pub(crate) requests: RefCell<Vec<Request>>,
    pub(crate) journal: RefCell<Vec<Vec<u8>>>,
    /// No request is ever answered.
    pub(crate) hangs: Cell<bool>,
    pub(crate) disk_is_full: Cell<bool>,
    model: RefCell<Option<Model>>,
}

struct Link {
    outside: Rc<Outside>,
    seen: Cell<usize>,
}

impl World for Link {
    fn now_ms(&self) -> u64 {
        START_TIME * 1000 + self.outside.elapsed_ms.get()
    }

    fn sleep(&self, millis: u32) -> LocalBoxFuture<'_, ()> {
        self.outside.elapsed_ms.set(self.outside.elapsed_ms.get() + u64::from(millis));
        ready(()).boxed_local()
    }

    fn http<'a>(&'a self, request: &'a Request, _: Peer) -> LocalBoxFuture<'a, Result<Response, String>> {
        self.outside.requests.borrow_mut().push(request.clone());
        if self.outside.hangs.get() {
            return std::future::pending().boxed_local();
        }
        let response = self.outside.web.borrow().as_ref().and_then(|web| web(request));
        ready(response.ok_or_else(|| "Connection refused.".into())).boxed_local()
    }
}

impl Store for Link {
    fn lock(&self, _: Lock) -> LocalBoxFuture<'_, Result<Box<dyn Any>, String>> {
        ready(Ok(Box::new(()) as Box<dyn Any>)).boxed_local()
    }

    fn read(&self, from_start: bool) -> LocalBoxFuture<'_, Result<Vec<Vec<u8>>, String>> {
        let journal = self.outside.journal.borrow();
        let seen = self.seen.replace(journal.len());
        ready(Ok(journal[if from_start { 0 } else { seen }..].to_vec())).boxed_local()
    }

    fn append(&self, record: Vec<u8>, _: bool) -> LocalBoxFuture<'_, Result<(), String>> {
        if self.outside.disk_is_full.get() {
            return ready(Err("the disk is full".into())).boxed_local();
        }
        self.outside.journal.borrow_mut().push(record);
        self.seen.set(self.outside.journal.borrow().len());
        ready(Ok(())).boxed_local()
    }

    fn model(&self) -> LocalBoxFuture<'_, Result<Option<Model>, String>> {
        ready(Ok(self.outside.model.borrow().clone())).boxed_local()
    }

    fn set_model(&self, model: Option<Model>) -> LocalBoxFuture<'_, Result<(), String>> {
        self.outside.model.replace(model);
        ready(Ok(())).boxed_local()
    }
}

pub(crate) struct Rig {
    pub(crate) node: Node,
    pub(crate) outside: Rc<Outside>,
}

impl Rig {
    pub(crate) fn new(kind: NodeKind) -> Self {
        Self::open(Config { kind, no_rate_limits: true, ..Config::default() }, Rc::default()).unwrap()
    }

    pub(crate) fn open(config: Config, outside: Rc<Outside>) -> Result<Self, OpenError> {
        let link = || Box::new(Link { outside: outside.clone(), seen: Cell::new(0) });
        Ok(Self { node: Node::open(config, link(), link()).now_or_never().unwrap()?, outside })
    }

    /// Makes a call, and then lets the node work.
    pub(crate) fn attempt(&self, method: &str, params: Value) -> Result<Value, Value> {
        let reply = self.node.handle(&request(method, params)).now_or_never().unwrap();
        let _ = self.node.work().now_or_never().unwrap();
        let mut reply: Value = serde_json::from_str(&reply).unwrap();
        if reply["error"].is_null() { Ok(reply["result"].take()) } else { Err(reply["error"].take()) }
    }

    #[track_caller]
    pub(crate) fn call(&self, method: &str, params: Value) -> Value {
        self.attempt(method, params).unwrap()
    }

    pub(crate) fn wait_for_finality(&self) {
        self.outside.elapsed_ms.set(self.outside.elapsed_ms.get() + 1000);
    }

    /// Sends a command unsigned, and gives the transaction once it is decided.
    pub(crate) fn send(&self, from: Address, command: &Command, value: u128) -> Value {
        let id = self.call("sandbox_sendAs", send_as(from, command, value));
        self.call("eth_getTransactionByHash", json!([id]))
    }

    pub(crate) fn act(&self, from: Address, case: u64, action: Action) -> Value {
        self.send(from, &Command::act(case, None, action), 0)
    }

    /// Opens case 1 for 1 GEN, and has the worker submit this link, or else the text `done`.
    pub(crate) fn submitted_case(&self, terms: Terms, url: &str) -> Value {
        self.send(CREATOR, &Command::open(terms, GEN), GEN);
        let text = if url.is_empty() { "done" } else { "" };
        self.act(WORKER, 1, Action::Submit(Proof { url: url.into(), text: text.into() }))
    }

    pub(crate) fn read<T: abi::Codec>(&self, query: &Query<T>) -> T {
        let result = self.call(
            "gen_call",
            json!([{ "to": self.node.contract().to_string(), "data": payload(&query.call) }]),
        );
        let bytes = hex::decode(result.get("data").unwrap_or(&result).as_str().unwrap()).unwrap();
        query.decode(&calldata::decode(&bytes).unwrap()).unwrap()
    }

    /// Every case's status, oldest first.
    pub(crate) fn statuses(&self) -> Vec<Status> {
        self.read(&abi::query::page(None, 100)).rows.iter().rev().map(|row| row.status).collect()
    }

    pub(crate) fn balance(&self, account: Address) -> u128 {
        u128::from_str_radix(
            &self.call("eth_getBalance", json!([account, "latest"])).as_str().unwrap()[2..],
            16,
        )
        .unwrap()
    }
}

pub(crate) fn request(method: &str, params: Value) -> String {
    json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }).to_string()
}

pub(crate) fn send_as(from: Address, command: &Command, value: u128) -> Value {
    json!([{ "from": from, "data": Bytes::from(abi::call(command).encode(MethodKey::Legacy)), "value": value.to_string() }])
}

pub(crate) fn payload(call: &Call) -> Bytes {
    alloy_rlp::encode(vec![Bytes::from(call.encode(MethodKey::Legacy)), Bytes::from([0])]).into()
}

pub(crate) fn text_terms(criteria: &str) -> Terms {
    Terms {
        title: "Say done".into(),
        criteria: criteria.into(),
        evidence: EvidenceKind::Text,
        ..Terms::default()
    }
}

pub(crate) fn say_done() -> Terms {
    text_terms("The proof text must say done")
}

pub(crate) fn open_case() -> Command {
    Command::open(say_done(), GEN)
}

/// The text of the error with which a Studio says that a transaction's leader failed.
pub(crate) fn error_text(transaction: &Value) -> String {
    let result = transaction["consensus_data"]["leader_receipt"][0]["result"].as_str().unwrap();
    let bytes = base64::engine::general_purpose::STANDARD.decode(result).unwrap();
    assert_ne!(bytes[0], 0, "it returned");
    String::from_utf8_lossy(&bytes[1..]).into()
}
