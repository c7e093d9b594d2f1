//! What a code host says about issues, pull requests, diffs, checks and gists. GitHub is the only host that is read.

mod checks;
mod diff;
mod gist;
mod github;
mod merge;
mod raw;
mod reference;

pub use checks::{CheckState, Checks};
pub use diff::{DIFF_BUDGET, Diff, File, MAX_FILES, Seen};
pub use gist::{Gist, link_text, linked_address};
pub use github::{Account, Issue, Pull, PullState, Repository};
pub use raw::{GITHUB_RAW, LARGEST_FILE, RAW_FOLDER};
pub use reference::{
    Reference, ReferenceKind, parse_gist, parse_issue, parse_pull, parse_reference, parse_repository,
};
