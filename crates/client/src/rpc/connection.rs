//! A connection to one network, and what its clones share.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use crate::rpc::gather::Gathering;
use crate::rpc::jsonrpc::Request;
use crate::rpc::pace::Usage;
use crate::{Error, Network, Node, Result, Transport};

/// Studio allows 20 reads of one contract in 10 seconds.
const BATCH_SIZE: usize = 20;
/// Long enough to sit out a limit that is counted by the minute.
const PATIENCE: u64 = 75;

/// Why the client pauses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait<'a> {
    /// To stay within the node's limits. Nothing has failed.
    Room,
    /// To repeat a request that failed so.
    Retry(&'a Error),
}

type Listener = Rc<dyn Fn(Wait<'_>, u64)>;

pub(crate) struct Shared {
    pub(crate) transport: Rc<dyn Transport>,
    network: Network,
    pub(crate) node: Cell<Option<Node>>,
    /// The seconds from acceptance to finalization, on a node that says.
    pub(crate) finality_window: Cell<Option<u64>>,
    pub(crate) batch_size: Cell<usize>,
    pub(crate) patience: Cell<u64>,
    pub(crate) blocked_until: Cell<u64>,
    pub(crate) usage: Usage,
    /// The batch that reads may still join.
    pub(crate) gathering: RefCell<Option<Rc<Gathering>>>,
    /// How far the chain's clock was ahead of the wall clock when it was last read.
    pub(crate) clock_lead: Cell<u64>,
    on_wait: RefCell<Option<Listener>>,
}

/// A connection to one network. Clones share what was detected and any rate limit.
#[derive(Clone)]
pub struct Client(pub(crate) Rc<Shared>);

impl Client {
    pub fn new(transport: Rc<dyn Transport>, network: Network) -> Self {
        Self(Rc::new(Shared {
            transport,
            network,
            node: Cell::new(None),
            finality_window: Cell::new(None),
            batch_size: Cell::new(BATCH_SIZE),
            patience: Cell::new(PATIENCE),
            blocked_until: Cell::new(0),
            usage: Usage::default(),
            gathering: RefCell::default(),
            clock_lead: Cell::new(0),
            on_wait: RefCell::new(None),
        }))
    }

    /// Sets how many seconds a request sits out rate limits before it fails. The default is 75.
    pub fn set_patience(&self, seconds: u64) {
        self.0.patience.set(seconds);
    }

    /// Calls `listener` with the cause and the milliseconds before each pause, so that a screen can say why
    /// the client waits.
    pub fn on_wait(&self, listener: impl Fn(Wait<'_>, u64) + 'static) {
        self.0.on_wait.replace(Some(Rc::new(listener)));
    }

    pub fn network(&self) -> &Network {
        &self.0.network
    }

    /// The transport's wall clock, in Unix seconds.
    pub fn now(&self) -> u64 {
        self.0.transport.now()
    }

    /// The time to hand to the rules. It is never behind the wall clock, and a sandbox's can be far ahead.
    pub fn chain_time(&self) -> u64 {
        self.now().saturating_add(self.0.clock_lead.get())
    }

    pub async fn sleep(&self, millis: u64) {
        self.0.transport.sleep(millis).await;
    }

    /// See [`Transport::rest`].
    pub async fn rest(&self, millis: u64) {
        self.0.transport.rest(millis).await;
    }

    pub(crate) async fn pause(&self, cause: Wait<'_>, millis: u64) {
        let listener = self.0.on_wait.borrow().clone();
        if let Some(listener) = listener {
            listener(cause, millis);
        }
        self.sleep(millis).await;
    }

    /// Any other method, such as the sandbox's own. `params` is the inside of the JSON array, and
    /// the result is JSON text. It is sent once, since a repeat might not be harmless.
    pub async fn call_method(&self, method: &'static str, params: &str) -> Result<String> {
        self.request_once(&Request::new(method, params.into())).await
    }
}
