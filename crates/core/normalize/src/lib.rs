//! Reads what people paste (links, amounts, addresses, text), and reduces what GitHub and the web answer to
//! evidence that is the same for every validator.
//!
//! The contract links this crate, so it uses no floats and does no I/O of its own.

#![no_std]

extern crate alloc;

mod address;
mod amount;
mod checks;
mod diff;
mod github;
mod import;
pub mod json;
mod link;
mod page;
mod paste;
mod replay;
pub mod text;
mod url;
mod web;

pub use address::{AddressError, authorship_line, names_author, parse_address};
pub use amount::{AmountError, WEI_PER_GEN, format_gen, parse_gen};
pub use checks::{CheckState, Checks};
pub use diff::{DIFF_BUDGET, Diff, File, MAX_FILES, Seen};
pub use github::{Issue, Pull, PullState};
pub use import::{Draft, draft_from_issue};
pub use link::{GITHUB_API, LinkError, Reference, ReferenceKind, parse_issue, parse_pull, parse_reference};
pub use page::{PAGE_BUDGET, read_page};
pub use replay::{Replay, replay};
pub use text::clean_text;
pub use url::{is_github_url, is_local_url, parse_web_url};
pub use web::{FetchError, Fetcher, MAX_REPLY, MAX_REQUESTS, Reply, USER_AGENT, Web};

/// Makes an error enum, which has a `sentence` method, display as that sentence.
macro_rules! error_with_sentence {
    ($error:ty) => {
        impl core::fmt::Display for $error {
            fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                formatter.write_str(self.sentence())
            }
        }

        impl core::error::Error for $error {}
    };
}
use error_with_sentence;
