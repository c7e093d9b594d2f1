//! What the ledger says: an account's statement, a case's timeline, and who gets what. No sum is worked out from events.

mod account;
mod columns;
mod csv;
mod receipts;
#[cfg(test)]
mod tests;
mod timeline;

pub use self::account::{Filter, Statement, Total};
pub use self::receipts::{Receipt, Recipient, purpose, who_gets_what, who_lost_what};
pub use self::timeline::{Happening, timeline};

/// To show beside whatever is read from the ledger of a deployment in storage format 1.
pub const PARTIAL_LEDGER: &str =
    "This older contract keeps no ledger, so some stakes, bonds, fees, tips and withdrawals are missing.";
