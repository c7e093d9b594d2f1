//! A randomness beacon with drand quicknet's schedule.

use alloy_primitives::{Address, B256, keccak256};
use escrow::{Brief, Declaration, Inspection, Judgement, Refusal, Time, Validators};

/// The time of round 1, and from each round to the next.
const GENESIS: Time = 1_692_803_367;
const PERIOD: u64 = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Beacon {
    /// Another seed gives every round another number.
    pub seed: u64,
    pub is_down: bool,
}

impl Beacon {
    pub fn randomness(&self, round: u64) -> B256 {
        keccak256([self.seed.to_le_bytes(), round.to_le_bytes()].concat())
    }

    pub fn published_at(round: u64) -> Time {
        GENESIS + (round - 1) * PERIOD
    }

    pub fn first_round_from(time: Time) -> u64 {
        (time - GENESIS).div_ceil(PERIOD) + 1
    }
}

/// Validators at one moment, who cannot read a round that is still to come.
pub(crate) struct At<'a>(pub(crate) Time, pub(crate) &'a mut dyn Validators);

impl Validators for At<'_> {
    fn inspect(&mut self, brief: &Brief) -> Inspection {
        self.1.inspect(brief)
    }

    fn judge(&mut self, brief: &Brief) -> Judgement {
        self.1.judge(brief)
    }

    fn read_gist(&mut self, id: &str, earlier: Option<Address>) -> Result<Declaration, Refusal> {
        self.1.read_gist(id, earlier)
    }

    fn read_beacon(&mut self, round: u64) -> Option<B256> {
        (Beacon::published_at(round) <= self.0).then(|| self.1.read_beacon(round))?
    }
}
