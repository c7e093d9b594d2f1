//! Reading what was typed or pasted, into a field, a flag or a file. An error is a sentence to show the user.

mod choices;
mod github;
mod links;
mod lists;
mod numbers;
mod time;
mod work;

pub use self::choices::{evidence_kind, status, yes_or_no};
pub use self::github::{login, repository};
pub use self::lists::{address, addresses, member, team};
pub use self::numbers::{amount, case_number, percent, small_number, whole_number};
pub use self::time::{Deadline, day_end, day_start, deadline, length};
pub(crate) use self::work::read_link;
pub use self::work::{delivery, link, proof, pull_link, pull_repository, takes_several};
