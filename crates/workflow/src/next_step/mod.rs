//! Where a case stands, and what moves it on: for one account, and for anyone.

mod closed;
mod jobs;
mod needs;
mod race;
mod situation;
mod steps;
mod warnings;

pub use self::closed::{Awaited, Closed};
pub use self::jobs::{Job, draws, is_finished, is_likely_waiting, jobs, may_be_due, next_look};
pub use self::needs::{Need, may_concern, needs};
pub use self::race::{Runner, entry_note, first_entry, proposals, race};
pub use self::situation::{Phrase, Situation, liveliest_milestone, situation, situation_around};
pub use self::steps::{index_of, next_step, open_step};
