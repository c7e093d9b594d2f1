//! What each action does to a case. `guards` decides whether it may; the other modules carry it out.

mod amending;
mod awards;
mod claims;
mod closing;
mod disputes;
pub(crate) mod effects;
mod entering;
mod finalizing;
mod funding;
mod guards;
mod judging;
mod settlement;
mod state;
mod tracking;
mod transition;

pub(crate) use amending::seat_jurors;
pub use finalizing::Finalizing;
pub(crate) use guards::Focus;
pub(crate) use settlement::Rest;
pub(crate) use state::{Records, State, Stored};
pub(crate) use transition::Transition;
