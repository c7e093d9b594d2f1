//! The clock and the network of the place where it runs.

pub use futures_util::future::LocalBoxFuture;

/// Reading a reply from the web or a model may stop once it is longer than this. GenVM aborts the run on such a web reply.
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
