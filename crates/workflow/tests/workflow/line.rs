//! The line between one run of a program and the node, and all that can go wrong on it.

use std::cell::{Cell, RefCell};
use std::future::{pending, poll_fn};
use std::pin::pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use client::{Client, Network, Pending, Reply, Transport};
use serde_json::{Value, json};

use crate::chain::Chain;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fault {
    KillBefore,
    KillAfter,
    DropRequest,
    DropReply,
    Duplicate,
    /// The request is cut short, after this many thousandths.
    CutRequest(usize),
    CutReply(usize),
    /// Every result in the reply is null.
    EmptyReply,
    /// A gateway passes the request on, and then says that it timed out.
    TimeOut,
    /// A gateway says that it timed out, and passes the request on only after this many more.
    Delay(usize),
    /// A gateway refuses this request and all later ones, and holds them.
    Refuse,
    /// The reply is lost, and so is every later request.
    Outage,
}

pub(crate) struct Line {
    pub(crate) chain: Rc<Chain>,
    /// The fault, and what a request must be for it to strike: its number from 0, or a method that it holds.
    plan: Cell<Option<(Fault, Target)>>,
    pub(crate) requests: RefCell<Vec<String>>,
    /// Requests that a gateway holds, each with the number of the request before which it arrives.
    pub(crate) held: RefCell<Vec<(usize, String)>>,
    pub(crate) is_dead: Cell<bool>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Target {
    Number(usize),
    Method(&'static str),
}

impl Line {
    pub(crate) fn to(chain: &Rc<Chain>) -> Rc<Self> {
        let (plan, requests, held, is_dead) = Default::default();
        Rc::new(Self { chain: chain.clone(), plan, requests, held, is_dead })
    }

    pub(crate) fn fail(&self, fault: Fault, target: Target) {
        self.plan.set(Some((fault, target)));
    }

    pub(crate) fn client(self: &Rc<Self>) -> Client {
        Client::new(self.clone(), Network::custom("node"))
    }

    /// Runs a program to its end. `None` if it was killed.
    pub(crate) fn run<T>(&self, program: impl Future<Output = T>) -> Option<T> {
        let mut program = pin!(program);
        for _ in 0..100_000 {
            match program.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                _ if self.is_dead.get() => return None,
                Poll::Ready(result) => return Some(result),
                Poll::Pending => {}
            }
        }
        panic!("it never ends");
    }

    pub(crate) fn deliver_held(&self) {
        self.held.take().iter().for_each(|(_, body)| drop(self.chain.exchange(body)));
    }

    /// `None` if the program dies here.
    fn carry(&self, body: &str) -> Option<Result<Reply, String>> {
        let number = self.requests.borrow().len();
        self.requests.borrow_mut().push(body.into());
        let due: Vec<_> = self.held.borrow_mut().extract_if(.., |(before, _)| *before <= number).collect();
        due.iter().for_each(|(_, body)| drop(self.chain.exchange(body)));
        let is_target = |(_, target): &(Fault, Target)| match target {
            Target::Number(wanted) => *wanted == number,
            Target::Method(method) => body.contains(method),
        };
        let deliver = || self.chain.exchange(body);
        let Some((fault, target)) = self.plan.get().filter(is_target) else { return Some(deliver()) };
        self.plan.set(None);
        let cut = |text: &str, thousandths: usize| {
            text[..text.floor_char_boundary(text.len() * thousandths / 1000)].to_owned()
        };
        let error = |code: i64, message: &str| {
            Ok(answer_each(body, "error", &json!({ "code": code, "message": message })))
        };
        Some(match fault {
            Fault::KillBefore => return None,
            Fault::KillAfter => return deliver().ok().and(None),
            Fault::DropRequest => Err("connection refused".into()),
            Fault::DropReply => deliver().and(Err("connection reset".into())),
            Fault::Duplicate => deliver().and(deliver()),
            Fault::CutRequest(kept) => self.chain.exchange(&cut(body, kept)),
            Fault::CutReply(kept) => deliver().map(|reply| Reply { body: cut(&reply.body, kept), ..reply }),
            Fault::EmptyReply => deliver().map(|_| answer_each(body, "result", &Value::Null)),
            Fault::TimeOut => deliver().and(error(-32002, "request timed out")),
            Fault::Delay(requests) => {
                self.held.borrow_mut().push((number + 1 + requests, body.into()));
                error(-32000, "upstream timed out")
            }
            Fault::Refuse => {
                self.fail(fault, if let Target::Number(_) = target { Target::Method("") } else { target });
                self.held.borrow_mut().push((usize::MAX, body.into()));
                error(-32000, "upstream refused")
            }
            Fault::Outage => {
                self.fail(fault, Target::Method(""));
                if !matches!(target, Target::Method("")) {
                    deliver().ok();
                }
                Err("no route to host".into())
            }
        })
    }
}

fn answer_each(body: &str, key: &str, value: &Value) -> Reply {
    let answer = |call: &Value| json!({ "jsonrpc": "2.0", "id": call["id"], key: value });
    let answers = match serde_json::from_str(body).unwrap() {
        Value::Array(calls) => calls.iter().map(answer).collect(),
        call => answer(&call),
    };
    Reply::ok(answers.to_string())
}

/// Lets whatever else is running go on.
pub(crate) async fn give_way() {
    let mut has_waited = false;
    poll_fn(|context| {
        context.waker().wake_by_ref();
        if std::mem::replace(&mut has_waited, true) { Poll::Ready(()) } else { Poll::Pending }
    })
    .await;
}

impl Transport for Line {
    fn post<'a>(&'a self, _: &'a str, body: String) -> Pending<'a, Result<Reply, String>> {
        Box::pin(async move {
            give_way().await;
            if let Some(reply) = (!self.is_dead.get()).then(|| self.carry(&body)).flatten() {
                return reply;
            }
            self.is_dead.set(true);
            pending().await
        })
    }

    fn sleep(&self, millis: u64) -> Pending<'_, ()> {
        self.chain.pass_ms(millis);
        Box::pin(give_way())
    }

    fn now(&self) -> u64 {
        self.chain.now()
    }
}
