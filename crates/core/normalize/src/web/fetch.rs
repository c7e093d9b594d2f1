//! The one door to the network, and what a status code means for a case.

use alloc::string::String;
use alloc::vec::Vec;

use super::url::{clean_url, is_local_url, split_authority};
use crate::json;
use crate::text::{contains, cut, head, join, strip_prefix_ignore_case};

/// Where every GitHub request goes. A caller with another server swaps this prefix in its [`Web`].
pub const GITHUB_API: &str = "https://api.github.com";

/// The most requests that one inspection or judging makes, redirects included.
pub const MAX_REQUESTS: usize = 8;

/// The largest body that is read. A [`Web`] may stop downloading one byte past it.
pub const MAX_REPLY: usize = json::MAX_BYTES;

/// What to send as `user-agent`, without which GitHub refuses a request.
pub const USER_AGENT: &str = "ProofWorks";

/// Something that can GET a URL. It may follow redirects or hand them back.
pub trait Web {
    /// The server's reply, whatever its status; `None` when there was no reply.
    fn get(&mut self, url: &str) -> Option<Reply>;
}

/// The parts of an HTTP reply that evidence depends on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reply {
    pub status: u16,
    pub location: Option<String>,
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
    TooLarge,
    /// 403 or 429.
    Limited,
    /// No reply, a server error, or redirects that lead nowhere.
    Unreachable,
    /// A success whose body is not what GitHub sends.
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
            Self::TooLarge => "What is at that link is over the limit of 16 MB.",
            Self::Limited => "The server is refusing requests for now. Try again later.",
            Self::Unreachable => "The server cannot be reached. Try again later.",
            Self::Garbled => "GitHub's reply cannot be read. Try again later.",
        }
    }
}

crate::sentence::error_with_sentence!(FetchError);

/// Makes the requests of one inspection or judging: it follows redirects, and stops at [`MAX_REQUESTS`].
pub struct Fetcher<'a> {
    web: &'a mut dyn Web,
    requests_left: usize,
}

impl<'a> Fetcher<'a> {
    pub fn new(web: &'a mut dyn Web) -> Self {
        Self { web, requests_left: MAX_REQUESTS }
    }

    pub(crate) fn get(&mut self, url: &str) -> Result<Reply, FetchError> {
        self.requests_left = self.requests_left.checked_sub(1).ok_or(FetchError::Unreachable)?;
        let reply = self.web.get(url).ok_or(FetchError::Unreachable)?;
        match reply.status {
            200 if reply.body.len() > MAX_REPLY => Err(FetchError::TooLarge),
            200 => Ok(reply),
            301..=303 | 307 | 308 => {
                let target = reply.location.and_then(|location| redirect(url, &location));
                self.get(&target.ok_or(FetchError::Unreachable)?)
            }
            404 | 410 | 451 => Err(FetchError::Missing),
            403 | 429 => Err(FetchError::Limited),
            _ => Err(FetchError::Unreachable),
        }
    }

    /// The body at a path of GitHub's API.
    pub(crate) fn github(&mut self, path: &[&str]) -> Result<String, FetchError> {
        let reply = self.get(&join(&[GITHUB_API, &join(path)]))?;
        String::from_utf8(reply.body).map_err(|_| FetchError::Garbled)
    }
}

/// Where a `location` header leads, if that may be followed. GitHub's API leads only to itself, and a public
/// page never leads into the reader's own network.
fn redirect(from: &str, location: &str) -> Option<String> {
    let (scheme, rest) = head(from, "://");
    let (host, path) = split_authority(rest);
    let target = if location.starts_with("//") {
        join(&[scheme, ":", location])
    } else if contains(head(location, "/").0, ":") {
        location.into()
    } else {
        let path = head(path, "?").0;
        let folder = match location.bytes().next() {
            Some(b'/') => "",
            Some(b'?') => path,
            _ => cut(path, path.bytes().rposition(|byte| byte == b'/')? + 1),
        };
        join(&[scheme, "://", host, folder, location])
    };
    let target = clean_url(&target).ok()?;
    if strip_prefix_ignore_case(from, GITHUB_API).is_some_and(|path| path.starts_with('/')) {
        // Keeping only the path also suits a stand-in for GitHub, which names itself in its redirects.
        return Some(join(&[GITHUB_API, split_authority(head(&target, "://").1).1]));
    }
    (is_local_url(from) || !is_local_url(&target)).then_some(target)
}
