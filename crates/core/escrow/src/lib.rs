//! The escrow's rules: cases, money and time as a pure state machine.
//!
//! It is handed the caller, the time, the storage and the validators' answers, and knows no wire format.
#![no_std]

extern crate alloc;

mod brief;
mod case;
mod command;
mod effects;
mod engine;
mod hearing;
mod ledger;
pub mod limits;
mod milestone;
mod money;
mod named;
mod offers;
mod preview;
mod refusal;
mod rules;
mod store;
mod summary;
mod terms;
mod validate;
mod verdict;

pub use brief::{Brief, Inspection, Judgement, Pin, PinnedIssue, PinnedPull, Validators};
pub use case::{Case, Claim, Event, EventKind, Funder};
pub use command::{Action, ActionKind, Command, Context, Outcome};
pub use engine::{credit, execute, initialize, refuse, valid_roster};
pub use hearing::{Challenge, ChallengeKind, Direction, Hearing, Vote};
pub use milestone::{
    Award, Basis, Member, Milestone, Proof, Proposal, Rejection, Settlement, Stage, Submission,
};
pub use money::{Payment, Purpose, percent_down};
pub use offers::Offer;
pub use preview::{Preview, tip_payments};
pub use refusal::{Refusal, ensure};
pub use store::{Account, Leader, PullUse, Registry, Score, Store};
pub use summary::{Status, Summary};
pub use terms::{EvidenceKind, Grading, MilestoneTerms, SourceKind, Terms};
pub use validate::{Field, check_team, read_reason};
pub use verdict::{Confidence, Decision, Finding, Lens, Met, Reading, ReasonCode, Verdict};

/// An amount of GEN, in units of 10^-18.
pub type Wei = u128;
/// Unix seconds.
pub type Time = u64;
/// Counted from 1.
pub type CaseId = u64;
