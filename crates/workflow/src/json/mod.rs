//! The JSON that `--json`, the MCP server and the app's manifest give.
//!
//! Amounts are wei in decimal strings, which no parser rounds. Addresses carry their checksum.

mod account;
mod case;
mod entry;
mod hearing;
mod ledger;
mod manifest;
mod milestone;
mod repository;
mod transaction;
mod verdict;

use std::fmt::Display;

use serde::{Serialize, Serializer};

pub use self::account::{Account, Leader, Link, Score, account, leader, link, score};
pub use self::case::{Case, Draft, Summary, case, draft, summary};
pub use self::hearing::{Summons, summons};
pub use self::ledger::{Outcome, Statement, outcome, statement};
pub use self::manifest::{Manifest, manifest, manifest_of};
pub use self::repository::{Repository, repository};
pub use self::transaction::{quote, transaction};

/// An amount, an address or a hash, written as a string.
#[derive(Clone, Copy, Debug)]
pub struct Quoted<T>(pub T);

impl<T: Display> Serialize for Quoted<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

type Wei = Quoted<escrow::Wei>;
type Address = Quoted<alloy_primitives::Address>;
/// The name of an enum's variant, such as `NEEDS_REVISION`.
type Name = &'static str;

fn each<T, U>(items: &[T], convert: impl Fn(&T) -> U) -> Vec<U> {
    items.iter().map(convert).collect()
}
