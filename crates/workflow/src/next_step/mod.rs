//! Where a case stands, and what moves it on: for one account, and for anyone.

mod jobs;
mod race;
mod situation;
mod steps;
mod warnings;

pub use self::jobs::{Job, draws, is_finished, jobs, may_be_due};
pub use self::race::{Runner, entry_note, first_entry, proposals, race};
pub use self::situation::{Phrase, Situation, liveliest_milestone, situation, situation_around};
pub use self::steps::{index_of, next_step, open_step};
