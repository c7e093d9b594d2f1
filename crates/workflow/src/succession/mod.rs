//! Replacing a contract, and keeping within reach what its predecessors hold. [`client::Lineage`] is the line itself.

mod reach;
mod setup;
mod words;

pub use self::reach::{Credits, Twins, earlier_credits, earlier_twins, held_for, is_twin};
pub use self::setup::{Replacing, replacing};
pub use self::words::{CARRIES_OVER, READ_ALONE, describe, gap, retired, retiring, unconfirmed};
