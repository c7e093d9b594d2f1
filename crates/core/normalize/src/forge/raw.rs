//! A repository's files at one commit. GitHub serves them apart from its API, and outside that API's limit.

use alloc::string::String;

use crate::text::{hex, join, push_all};
use crate::web::{FetchError, Fetcher};

/// Where files are read. A stand-in for GitHub serves them under [`RAW_FOLDER`].
pub const GITHUB_RAW: &str = "https://raw.githubusercontent.com";

pub const RAW_FOLDER: &str = "/raw";

/// A larger file was not written by hand, and costs too much fuel to go through.
pub const LARGEST_FILE: usize = 1 << 19;

impl Fetcher<'_> {
    /// The text of one file. A commit from a fork is also served under the repository that its pull request is in.
    pub fn raw_file(&mut self, repository: &str, commit: &str, path: &str) -> Result<String, FetchError> {
        let mut url = join(&[GITHUB_RAW, "/", repository, "/", commit, "/"]);
        for byte in path.bytes() {
            if byte.is_ascii_alphanumeric() || matches!(byte, b'/' | b'.' | b'-' | b'_') {
                url.push(byte.into());
            } else {
                push_all(&mut url, &["%", &hex(&[byte])]);
            }
        }
        let body = Some(self.get(&url)?.body)
            .filter(|body| body.len() <= LARGEST_FILE)
            .ok_or(FetchError::TooLarge)?;
        String::from_utf8(body).map_err(|_| FetchError::NotText)
    }
}
