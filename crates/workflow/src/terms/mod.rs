//! A case's terms as a user gives them, by flags, in a file or in the form, and the case that they would open or amend.

mod amend;
mod changes;
mod dates;
mod edits;
mod file;
mod given;
mod issue;
mod list;
mod opening;
mod problems;
mod read;

pub use self::changes::{Change, changes};
pub use self::edits::Edit;
pub use self::file::from_toml;
pub use self::given::{Given, Milestone, Share, Source, criteria_text};
pub(crate) use self::issue::beside;
pub use self::issue::{CriteriaFrom, Drafted, LeftOut, Split, Why, draft, read_source, split_pasted};
pub use self::list::{List, MOST_ROWS, Row, Work, from_list};
pub use self::opening::{Lengths, Opener, Opening};
pub use self::problems::Problems;
