//! Keeping what a front end shows up to date, with as few requests as can be.
//!
//! A command [catches up](catch_up) once. A page holds a [`Syncer`], which works in *rounds*: one update of the
//! docket and the accounts' funds, which asks only for what changed.

mod funds;
mod lineage;
mod money;
mod once;
mod round;
mod schedule;
mod state;

pub use self::funds::ALLOWANCE;
pub use self::once::catch_up;
pub use self::schedule::Attention;
pub use self::state::{Connection, Funds, Holder, News, Screen, Syncer};
