//! A stand-in for the deployment that a world's own replaces.

use std::collections::BTreeMap;

use alloy_primitives::Address;
use escrow::{Link, Predecessor, Score};

pub const EARLIER: Address = Address::repeat_byte(0x03);

/// What the views at `EARLIER` say, true or not.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Earlier {
    /// By worker, oldest first.
    pub scores: BTreeMap<Address, Vec<Score>>,
    /// By GitHub account.
    pub links: BTreeMap<u64, Link>,
    pub is_unreadable: bool,
}

impl Earlier {
    fn at(&self, contract: Address) -> Option<&Self> {
        (contract == EARLIER && !self.is_unreadable).then_some(self)
    }
}

impl Predecessor for Earlier {
    fn scores(&self, contract: Address, worker: Address, count: u32) -> Option<Vec<Score>> {
        let scores = self.at(contract)?.scores.get(&worker).map_or(&[][..], Vec::as_slice);
        Some(scores[scores.len().saturating_sub(count as usize)..].to_vec())
    }

    fn link(&self, contract: Address, author: u64) -> Option<Link> {
        Some(self.at(contract)?.links.get(&author).cloned().unwrap_or_default())
    }
}
