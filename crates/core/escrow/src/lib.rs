//! The escrow's rules: cases, money and time as a pure state machine.
//!
//! It is handed the caller, the time, the storage and the validators' answers, and knows no wire format.
#![no_std]

extern crate alloc;

mod books;
mod brief;
mod command;
mod dates;
mod delivery;
mod engine;
mod file;
pub mod limits;
mod money;
mod named;
mod offers;
mod other_rules;
mod preview;
pub mod read;
mod records;
mod refusal;
mod rules;
mod seating;
mod storage;
mod succession;
mod summary;
mod validate;

pub use brief::{
    Author, Brief, Declaration, Inspection, Judgement, Pin, PinnedIssue, PinnedPull, Target, Validators,
};
pub use command::{Act, Action, ActionKind, Command, Context, Outcome, Scope};
pub use delivery::{LinkTo, Part, first_link, is_several, links};
pub use engine::{Setup, credit, execute, initialize, refuse, valid_roster};
pub use file::{CaseFile, EntryFile, EntryStatus};
pub use money::{apportion, draw, percent_down};
pub use named::name_position;
pub use offers::Offer;
pub use other_rules::OtherRules;
pub use preview::Preview;
pub use records::*;
pub use refusal::{Refusal, ensure};
pub use rules::Finalizing;
pub use seating::NextDraw;
pub use storage::{FORMAT, Key, Pack, RecordKind, Shape, Store, Writer};
pub use succession::Predecessor;
pub use summary::{Status, Summary};
pub use validate::{Field, check_team, read_reason};

/// An amount of GEN, in units of 10^-18.
pub type Wei = u128;
/// Unix seconds.
pub type Time = u64;
/// Counted from 1.
pub type CaseId = u64;
/// Counted from 1, across all of a case's milestones.
pub type EntryNumber = u32;
