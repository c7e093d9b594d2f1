//! What the sandbox needs from the place where it runs.

use std::any::Any;

pub use futures_util::future::LocalBoxFuture;

use crate::model::Model;

/// The most that is read of a reply from the web or a model.
pub const MAX_RESPONSE: usize = 16 << 20;

/// An HTTP request.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Request {
    pub method: String,
    pub url: String,
    pub headers: Vec<(String, String)>,
    pub body: Option<Vec<u8>>,
}

/// An HTTP response. Header names are in lower case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Response {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Response {
    /// A response with no headers.
    pub fn new(status: u16, body: impl Into<Vec<u8>>) -> Self {
        Self { status, headers: Vec::new(), body: body.into() }
    }
}

/// Who a request goes to, which decides where it may connect and how long it may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Peer {
    /// A site that a contract chose. It must not turn out to be on a private network.
    Public,
    /// A site that the operator chose or allowed.
    Trusted,
    /// The operator's model.
    Model,
}

impl Peer {
    pub fn timeout_seconds(self) -> u32 {
        if self == Self::Model { 600 } else { 30 }
    }
}

/// The clock and the network. Errors are sentences for the user.
pub trait World {
    /// Unix time in milliseconds.
    fn now_ms(&self) -> u64;

    fn sleep(&self, millis: u32) -> LocalBoxFuture<'_, ()>;

    /// Makes one request. A redirect is returned, unless the platform insists on following it.
    fn http<'a>(&'a self, request: &'a Request, peer: Peer) -> LocalBoxFuture<'a, Result<Response, String>>;
}

/// The two locks through which nodes share one [`Store`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lock {
    /// Held briefly, from reading the journal to appending to it.
    Journal,
    /// Held while a transaction runs, which may take minutes.
    Execution,
}

/// A journal of records, which several nodes may share. Errors are sentences for the user.
pub trait Store {
    /// Waits for a lock, which is held until the guard is dropped.
    fn lock(&self, lock: Lock) -> LocalBoxFuture<'_, Result<Box<dyn Any>, String>>;

    /// The records that this node has neither read nor written, or all of them `from_start`.
    fn read(&self, from_start: bool) -> LocalBoxFuture<'_, Result<Vec<Vec<u8>>, String>>;

    /// Adds a record, wholly or not at all. One that `replaces_all` removes those before it.
    fn append(&self, record: Vec<u8>, replaces_all: bool) -> LocalBoxFuture<'_, Result<(), String>>;

    /// The chosen model. It is kept outside the journal, so that a key is gone once it is replaced.
    fn model(&self) -> LocalBoxFuture<'_, Result<Option<Model>, String>>;

    fn set_model(&self, model: Option<Model>) -> LocalBoxFuture<'_, Result<(), String>>;
}
