//! Deployments of the contract's first storage format, read into today's records and written to in their own terms.
//!
//! Such a contract cannot be upgraded, and a stored sandbox keeps the one that it began with. Its rules are not
//! repeated here: a dry run says what it allows.

mod calls;
mod case;
mod entries;
mod ledger;
mod offers;
mod views;

pub(super) use calls::call;
pub(super) use case::case;
pub(super) use offers::RULES;
pub(super) use views::{saved_docket, upgrade};

/// What its `get_version` reports.
pub(super) const VERSION: &str = "proofworks-2";
