//! Links, and fetching what they lead to.

mod fetch;
mod link_error;
mod paste;
mod replay;
mod url;

pub use fetch::{FetchError, Fetcher, GITHUB_API, MAX_RECORDS, MAX_REPLY, Reply, USER_AGENT, Web};
pub use link_error::LinkError;
pub(crate) use paste::bare_link;
pub use replay::{Replay, replay};
pub use url::{is_local_url, parse_web_url};
pub(crate) use url::{percent_decode, percent_encode, split_scheme};
