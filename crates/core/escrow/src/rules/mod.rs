//! What each action does to a case. `focus`, `stages` and `guards` decide whether it may; the other modules carry it out.

mod amending;
mod awards;
mod claims;
mod closing;
pub(crate) mod effects;
mod entering;
mod finalizing;
mod focus;
mod funding;
mod guards;
mod hearing;
mod holds;
mod judging;
mod naming;
mod pinning;
mod reuse;
mod rulings;
mod settlement;
mod stages;
mod state;
mod tracking;
mod transition;

pub use finalizing::Finalizing;
pub(crate) use focus::Focus;
pub(crate) use settlement::Rest;
pub(crate) use state::{Records, State, Stored};
pub(crate) use transition::Transition;
