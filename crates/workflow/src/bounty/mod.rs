//! A repository's bounties, run from its issues.
//!
//! An event only says where to look. Each run reads the thread and the chain, and does whatever is missing, so
//! events can be repeated or come in any order.

mod api;
mod cases;
mod closing;
mod command;
mod comment;
mod error;
mod event;
mod journal;
mod limits;
mod markdown;
mod notices;
mod obeying;
mod pulls;
mod requests;
mod run;
mod settings;
mod sponsoring;
mod sweep;
mod upkeep;
mod visit;

pub use self::api::Host;
pub use self::error::{Error, Result};
pub use self::event::Event;
pub use self::run::{Report, Run};
pub use self::settings::{Settings, Site};
