//! What actions and outcomes are called, and what a user is told before acting. What is allowed is the escrow's word.

mod actions;
mod confirming;
mod ending;
mod hearing;
mod names;
mod older;
mod outcomes;
mod reader;
mod settling;
mod terms;
mod transactions;

pub use self::actions::{action, why_not};
pub use self::confirming::before_confirming;
pub use self::hearing::{
    drawn, hearing_state, pass_effect, said, seating, side, summons, vote_effect, who_hears,
};
pub use self::names::{basis, entry_status, evidence, grading};
pub(crate) use self::older::lapsed_stake;
pub use self::outcomes::preview_of;
pub(crate) use self::outcomes::{act_of, forfeited};
pub use self::reader::{JudgedBy, Reader, Wording};
pub use self::terms::{SOURCE_UNREAD, handed_in, how_pay_works, kind, own_terms, window};
pub use self::transactions::{outcome, waiting_for};
