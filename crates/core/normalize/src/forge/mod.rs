//! What GitHub, GitLab.com and Codeberg say about issues, pull requests, diffs, files and checks, and GitHub about gists.

mod checks;
mod compare;
mod diff;
mod files;
mod gist;
mod host;
mod location;
mod merge;
mod place;
mod records;
mod reference;

pub use checks::{CheckState, Checks};
pub use compare::{UNLISTED_FILES, is_codeberg_diff};
pub use diff::{DIFF_BUDGET, Diff, File, MAX_FILES, Seen, rank};
pub use files::{Commit, FOLDER_LIMIT, GITHUB_RAW, LARGEST_FILE, RAW_FOLDER};
pub use gist::{Gist, link_text, linked_address};
pub use host::{Forge, repository_api_url, repository_url};
pub use place::{Place, PlaceKind, parse_place};
pub use records::{Account, Issue, Pull, PullState, Repository};
pub use reference::{
    Reference, ReferenceKind, parse_gist, parse_issue, parse_pull, parse_reference, parse_repository,
};
