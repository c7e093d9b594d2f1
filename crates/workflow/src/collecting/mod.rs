//! Getting paid as a GitHub account: what waits for it, and what its owner does next.

mod gist;
mod pay;
mod step;
#[cfg(test)]
mod tests;
mod waiting;

pub use self::gist::{CheckedGist, Expected, GistError, check_gist, gist_url, link_comment};
pub use self::pay::{Pay, PayStage};
pub use self::step::{Step, pause};
pub use self::waiting::{Claimant, Fee, SEARCHED_CASES, Waiting, cases_to_search, read};
