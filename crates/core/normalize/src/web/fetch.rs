//! The one door to the network, and what a status code means for a case.

use alloc::string::String;
use alloc::vec::Vec;

use crate::json;
use crate::text::{contains, join};

/// Where every GitHub request goes. A caller with another server swaps this prefix in its [`Web`].
pub const GITHUB_API: &str = "https://api.github.com";

/// The largest body that is read. GenVM aborts the run on a larger one. A [`Web`] may stop downloading one byte past it.
pub const MAX_REPLY: usize = json::MAX_BYTES;

/// The most that one inspection or judging reads from the forges, beside files and GitHub's diffs. These replies are
/// searched several times over, so this is what keeps them within a validator's fuel.
pub const MAX_RECORDS: usize = 4 << 20;

/// What to send as `user-agent`, without which GitHub refuses a request.
pub const USER_AGENT: &str = "ProofWorks";

/// Something that can GET a URL. It follows redirects, as GenVM does.
pub trait Web {
    /// The server's reply, whatever its status; `None` when there was no reply.
    fn get(&mut self, url: &str) -> Option<Reply>;
}

/// The parts of an HTTP reply that evidence depends on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reply {
    pub status: u16,
    pub content_type: Option<String>,
    pub body: Vec<u8>,
}

/// Why a link gave no evidence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FetchError {
    /// 404, 410 or 451.
    Missing,
    /// The issue endpoint answered with a pull request.
    IssueIsPull,
    /// The link leads to a PDF, an image or another file that is not text.
    NotText,
    /// It is over a limit on size, or is a page with too much markup before its text ends.
    TooLarge,
    /// 403 or 429.
    Limited,
    /// No reply, a server error, or redirects that lead nowhere.
    Unreachable,
    /// A success whose body is not what the forge sends, or is not complete yet.
    Garbled,
}

impl FetchError {
    /// Whether the same request may succeed later. If not, the link itself is at fault.
    pub fn is_temporary(self) -> bool {
        matches!(self, Self::Limited | Self::Unreachable | Self::Garbled)
    }

    /// What to tell the user.
    pub fn sentence(self) -> &'static str {
        match self {
            Self::Missing => "Nothing public is at that link: it is mistyped, deleted or private.",
            Self::IssueIsPull => "That number is a pull request, and an issue is needed.",
            Self::NotText => "The link leads to a file that is not text. Link to a web page or a text file.",
            Self::TooLarge => "What is at that link is too large for validators to read.",
            Self::Limited => "The server is refusing requests for now. Try again later.",
            Self::Unreachable => "The server cannot be reached. Try again later.",
            Self::Garbled => "The server's reply cannot be read yet. Try again later.",
        }
    }
}

crate::sentence::error_with_sentence!(FetchError);

/// Makes the requests of one inspection or judging.
pub struct Fetcher<'a> {
    web: &'a mut dyn Web,
    records_left: usize,
    /// Of all replies, so that ten links take no more fuel than one can.
    bytes_left: usize,
}

impl<'a> Fetcher<'a> {
    pub fn new(web: &'a mut dyn Web) -> Self {
        Self { web, records_left: MAX_RECORDS, bytes_left: MAX_REPLY + MAX_RECORDS }
    }

    pub(crate) fn get(&mut self, url: &str) -> Result<Reply, FetchError> {
        let reply = self.web.get(url).ok_or(FetchError::Unreachable)?;
        match reply.status {
            200 if reply.body.len() > MAX_REPLY.min(self.bytes_left) => Err(FetchError::TooLarge),
            200 => {
                self.bytes_left -= reply.body.len();
                Ok(reply)
            }
            404 | 410 | 451 => Err(FetchError::Missing),
            // What GitHub answers for a name that is no commit's, and for a repository without any.
            409 | 422 if contains(url, "/commits/") => Err(FetchError::Missing),
            403 | 429 => Err(FetchError::Limited),
            _ => Err(FetchError::Unreachable),
        }
    }

    /// The body at the URL that these parts make, within what is left of [`MAX_RECORDS`].
    pub(crate) fn counted(&mut self, url: &[&str]) -> Result<Vec<u8>, FetchError> {
        let body = self.get(&join(url))?.body;
        self.records_left = self.records_left.checked_sub(body.len()).ok_or(FetchError::TooLarge)?;
        Ok(body)
    }

    /// The same, as text.
    pub(crate) fn record(&mut self, url: &[&str]) -> Result<String, FetchError> {
        String::from_utf8(self.counted(url)?).map_err(|_| FetchError::Garbled)
    }
}
