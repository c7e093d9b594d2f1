//! A node that answers from a closure, behind a wire that fails on request, on a clock that only sleep moves.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use client::{Address, Client, Network, Pending, Record, Reply, Transport};
use serde_json::{Value, json};

pub(crate) const START: u64 = 1_800_000_000;
pub(crate) const CONTRACT: Address = Address::repeat_byte(0x22);

/// The JSON text of a `result`, or of an `error`.
pub(crate) type Answer = Result<String, String>;
type Handler = Box<dyn FnMut(&str, &Value) -> Answer>;

pub(crate) enum Fault {
    /// The request does not arrive, and this comes back.
    Reply(Reply),
    /// The request does not arrive.
    Offline,
    /// The request is carried out, and its reply is lost.
    Drop,
}

pub(crate) struct Mock {
    handler: RefCell<Handler>,
    /// Each waits for a request with the method that it names.
    faults: RefCell<VecDeque<(&'static str, Fault)>>,
    millis: Cell<u64>,
    /// The millisecond at which each request came, and its text.
    pub(crate) posted: RefCell<Vec<(u64, String)>>,
    calls: RefCell<Vec<(String, Value)>>,
}

impl Mock {
    pub(crate) fn new(handler: impl FnMut(&str, &Value) -> Answer + 'static) -> Rc<Self> {
        Rc::new(Self {
            handler: RefCell::new(Box::new(handler)),
            faults: RefCell::default(),
            millis: Cell::new(0),
            posted: RefCell::default(),
            calls: RefCell::default(),
        })
    }

    /// A new client, as after a reload.
    pub(crate) fn client(self: &Rc<Self>) -> Client {
        Client::new(self.clone(), Network::custom("mock"))
    }

    pub(crate) fn fail(&self, method: &'static str, fault: Fault) {
        self.faults.borrow_mut().push_back((method, fault));
    }

    pub(crate) fn pass(&self, seconds: u64) {
        self.millis.set(self.millis.get() + seconds * 1000);
    }

    pub(crate) fn posts(&self) -> usize {
        self.posted.borrow().len()
    }

    pub(crate) fn elapsed(&self) -> u64 {
        self.millis.get() / 1000
    }

    /// The parameters of each call of `method` that arrived.
    pub(crate) fn calls(&self, method: &str) -> Vec<Value> {
        self.calls
            .borrow()
            .iter()
            .filter(|(name, _)| name == method)
            .map(|(_, params)| params.clone())
            .collect()
    }

    fn answer(&self, request: &Value) -> String {
        let (method, params) = (request["method"].as_str().unwrap(), &request["params"]);
        self.calls.borrow_mut().push((method.into(), params.clone()));
        match (self.handler.borrow_mut())(method, params) {
            Ok(result) => format!(r#"{{"jsonrpc":"2.0","id":{},"result":{result}}}"#, request["id"]),
            Err(error) => format!(r#"{{"jsonrpc":"2.0","id":{},"error":{error}}}"#, request["id"]),
        }
    }

    fn exchange(&self, body: &str) -> Result<Reply, String> {
        self.posted.borrow_mut().push((self.millis.get(), body.into()));
        assert!(self.posts() < 5000, "the client never stops asking");
        let fault = self.faults.borrow_mut().pop_front_if(|(method, _)| body.contains(*method));
        let fault = match fault {
            Some((_, Fault::Reply(reply))) => return Ok(reply),
            Some((_, Fault::Offline)) => return Err("offline".into()),
            fault => fault,
        };
        let text = match serde_json::from_str(body).unwrap() {
            Value::Array(requests) => {
                // A batch may be answered in any order.
                let mut answers: Vec<String> = requests.iter().map(|request| self.answer(request)).collect();
                answers.reverse();
                format!("[{}]", answers.join(","))
            }
            request => self.answer(&request),
        };
        if fault.is_some() { Err("connection reset".into()) } else { Ok(Reply::ok(text)) }
    }
}

impl Transport for Mock {
    fn post<'a>(&'a self, _: &'a str, body: String) -> Pending<'a, Result<Reply, String>> {
        Box::pin(std::future::ready(self.exchange(&body)))
    }

    fn sleep(&self, millis: u64) -> Pending<'_, ()> {
        let end = self.millis.get() + millis;
        Box::pin(async move {
            tokio::task::yield_now().await;
            self.millis.set(self.millis.get().max(end));
        })
    }

    fn now(&self) -> u64 {
        START + self.elapsed()
    }
}

pub(crate) fn ok(result: impl Into<Value>) -> Answer {
    Ok(result.into().to_string())
}

pub(crate) fn error(code: i64, message: &str) -> Answer {
    Err(json!({ "code": code, "message": message }).to_string())
}

/// What a legacy Studio says to everything that is not about a contract.
pub(crate) fn legacy_studio(method: &str) -> Answer {
    match method {
        "eth_chainId" => ok("0xf22f"),
        "sim_getFinalityWindowTime" => ok(30),
        "eth_getBalance" => ok("0xffffffffffffffffff"),
        "eth_estimateGas" => ok("0x7a120"),
        "eth_gasPrice" => ok("0x0"),
        _ => error(-32601, "Method not found"),
    }
}

pub(crate) fn http(status: u16, retry_after: Option<u64>, body: &str) -> Fault {
    Fault::Reply(Reply { status, retry_after, body: body.into() })
}

pub(crate) fn forget(_: &Record) -> Result<(), String> {
    Ok(())
}

/// A file of reference data, which is not part of the repository.
pub(crate) fn shared(name: &str) -> String {
    std::fs::read_to_string(shared_data::path!(name)).unwrap()
}
