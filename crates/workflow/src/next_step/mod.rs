//! Where a case stands, and what moves it on: for one account, and for anyone.

mod jobs;
mod situation;
mod steps;

pub use self::jobs::{Job, jobs, may_be_due};
pub use self::situation::{Phrase, Situation, liveliest_milestone, situation};
pub use self::steps::{next_step, open_step};
