//! drand's quicknet beacon: a public random number every 3 seconds, which nobody can know or choose beforehand.

use alloy_primitives::B256;

use crate::json::Json;
use crate::text::{decimal, join};
use crate::{Fetcher, Web};

pub const CHAIN_HASH: &str = "52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971";
/// Relays with different operators, tried in this order.
pub const RELAYS: [&str; 2] = ["https://api.drand.sh", "https://drand.cloudflare.com"];
/// The time of round 1, in Unix seconds.
const GENESIS: u64 = 1_692_803_367;
const PERIOD: u64 = 3;

/// The first round that is published at this time or after it.
pub fn first_round_from(time: u64) -> u64 {
    time.saturating_sub(GENESIS).div_ceil(PERIOD) + 1
}

pub fn time_of(round: u64) -> u64 {
    GENESIS + round.saturating_sub(1) * PERIOD
}

/// `None` if no relay gives this round. Its signature is not checked: validators compare what each of them got.
pub fn read(web: &mut dyn Web, round: u64) -> Option<B256> {
    RELAYS.iter().find_map(|relay| {
        let reply =
            Fetcher::new(web).get(&join(&[relay, "/", CHAIN_HASH, "/public/", &decimal(round)])).ok()?;
        let beacon = Json::parse(str::from_utf8(&reply.body).ok()?)?;
        let digits = beacon.text_at("randomness");
        if beacon.get("round").number() != Some(round) || digits.len() != 64 {
            return None;
        }
        let mut randomness = B256::ZERO;
        for (at, digit) in digits.bytes().enumerate() {
            randomness[at / 2] = randomness[at / 2] << 4 | char::from(digit).to_digit(16)? as u8;
        }
        Some(randomness)
    })
}
