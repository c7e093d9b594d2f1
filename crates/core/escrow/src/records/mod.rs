//! What the escrow stores.

mod account;
mod case;
mod entry;
mod fields;
mod hearing;
mod ledger;
mod milestone;
mod race;
mod terms;
mod timeline;
mod verdict;

pub use account::{Account, HeldPay, Leader, Link, Registry, Score};
pub use case::{Cancellation, Case, Claim, Funder, Holder, Member};
pub use entry::{
    Basis, EndReason, Ending, Entry, Hold, Judging, Merge, PaidPull, PartlyPaid, Payout, Proof, Proposal,
    PullId, Share, Stage, Work,
};
pub use hearing::{Challenge, ChallengeKind, Direction, Draw, Hearing, Statement, StatementKind, Vote};
pub use ledger::{Batch, Line, Place, Purpose, Purse};
pub use milestone::{Award, Milestone, Settlement, Waiting};
pub use race::{EntryDate, Lead, Race, Rank};
pub(crate) use race::{Node, NodeId, parent};
pub use terms::{EvidenceKind, Grading, MilestoneTerms, SourceKind, Terms};
pub use timeline::{Event, EventKind};
pub use verdict::{Confidence, Decision, Finding, Lens, Met, Reading, ReasonCode, Verdict};
