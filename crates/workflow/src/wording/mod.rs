//! What actions and outcomes are called, and what a user is told before acting. What is allowed is the escrow's word.

mod actions;
mod confirming;
mod names;
mod stake;
mod transactions;

pub use self::actions::{JudgedBy, Reader, Wording, action, why_not};
pub use self::confirming::before_confirming;
pub use self::names::{basis, evidence, grading, purpose};
pub(crate) use self::stake::forfeit_warning;
pub use self::transactions::{outcome, waiting_for};
