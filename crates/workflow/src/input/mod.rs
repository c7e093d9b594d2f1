//! Reading what was typed or pasted, into a field, a flag or a file. An error is a sentence to show the user.

mod lists;
mod numbers;
mod time;
mod work;

pub use self::lists::{address, addresses, member, team};
pub use self::numbers::{amount, case_number, percent, small_number, whole_number, yes_or_no};
pub use self::time::{Deadline, deadline, length};
pub use self::work::{evidence_kind, link, proof, pull_repository};
