use std::pin::Pin;

/// A boxed future. It need not be `Send`, because browser futures are not.
pub type Pending<'a, T> = Pin<Box<dyn Future<Output = T> + 'a>>;

/// What came back from one HTTP request, whatever its status.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reply {
    pub status: u16,
    /// The `Retry-After` header, in seconds.
    pub retry_after: Option<u64>,
    pub body: String,
}

impl Reply {
    /// A reply with status 200, for transports that are not HTTP.
    pub fn ok(body: String) -> Self {
        Self { status: 200, retry_after: None, body }
    }
}

/// Everything that the client needs from its surroundings.
pub trait Transport {
    /// Posts JSON text, once. `Err` says why no reply came; the request may still have arrived.
    fn post<'a>(&'a self, url: &'a str, body: String) -> Pending<'a, Result<Reply, String>>;

    fn sleep(&self, millis: u64) -> Pending<'_, ()>;

    /// The pause between two looks at a transaction. It may last longer while nobody is watching.
    fn rest(&self, millis: u64) -> Pending<'_, ()> {
        self.sleep(millis)
    }

    /// The wall clock, in Unix seconds.
    fn now(&self) -> u64;
}
