//! The one way in which a transaction leaves a front end, so that no command pays twice.
//!
//! Every call has a digest. Its transaction is stored under that digest before it is sent, and counts as
//! *unreported* until the front end says that the user has been told how it ended. While it does, the same call
//! finds it and reports it, instead of sending another.
//!
//! A front end supplies a [`Store`] and a [`Sender`], calls [`Outbox::perform`], tells the user, and then calls
//! [`Outbox::acknowledge`].

mod carry;
mod check;
mod deploy;
mod earlier;
mod entry;
mod error;
mod follow;
mod github;
mod host;
mod meaning;
mod order;
mod perform;
mod prepare;
mod records;
mod step;
mod withdraw;

pub use self::check::{WorkCheck, check_entry, check_work, check_work_on};
pub use self::deploy::{Deployed, Unfinished};
pub use self::entry::{Entry, Subject};
pub use self::error::{Doubt, Error, Result};
pub use self::host::{Consent, Event, Lock, OnCase, Proposal, Runs, Sender, Slot, Store};
pub use self::order::Order;
pub use self::records::{Outbox, Records, Sent};
pub use self::step::{EntryName, Step};
pub use self::withdraw::{Withdrawal, Withdrawals};
