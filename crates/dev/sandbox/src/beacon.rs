//! The sandbox's own drand quicknet, which follows the sandbox's clock and needs no network.

use alloy_primitives::{hex, keccak256};
use normalize::beacon::{CHAIN_HASH, RELAYS, first_round_from};
use sha2::{Digest, Sha256};

use crate::world::Response;

/// The length of a BLS signature on G1.
const SIGNATURE: usize = 48;

#[derive(Clone, Copy, Default)]
pub(crate) struct Beacon {
    /// Rounds after this time are not published yet.
    pub(crate) time: u64,
    /// How many of the relays cannot be reached, counted in the order in which a contract tries them.
    pub(crate) relays_down: usize,
}

impl Beacon {
    /// What a relay makes of a request for a round, or `None` for any other URL.
    pub(crate) fn answer(self, url: &str) -> Option<Result<Response, String>> {
        let (relay, round) = RELAYS.iter().enumerate().find_map(|(number, relay)| {
            Some((number, url.strip_prefix(&format!("{relay}/{CHAIN_HASH}/public/"))?))
        })?;
        if relay < self.relays_down {
            return Some(Err("The sandbox's beacon has been taken down there.".into()));
        }
        let latest = first_round_from(self.time + 1) - 1;
        Some(Ok(match if round == "latest" { Ok(0) } else { round.parse() } {
            Err(_) => Response::new(400, ""),
            Ok(0) => published(latest),
            Ok(round) if round <= latest => published(round),
            // drand's own relays run a newer server than Cloudflare's.
            Ok(_) if relay == 0 => Response::new(425, "Requested future beacon\n"),
            Ok(_) => Response::new(404, ""),
        }))
    }
}

/// The signature is made up from the round alone, so a transaction that runs again makes the same draw.
fn published(round: u64) -> Response {
    let half = keccak256(round.to_be_bytes());
    let signature = &[half, keccak256(half)].concat()[..SIGNATURE];
    let (randomness, signature) = (hex::encode(Sha256::digest(signature)), hex::encode(signature));
    let body = format!(r#"{{"round":{round},"randomness":"{randomness}","signature":"{signature}"}}"#);
    Response { headers: vec![("content-type".into(), "application/json".into())], ..Response::new(200, body) }
}

#[cfg(test)]
mod tests {
    use normalize::beacon::time_of;
    use serde_json::Value;

    use super::*;

    fn ask(beacon: Beacon, relay: usize, round: &str) -> Result<Response, String> {
        beacon.answer(&format!("{}/{CHAIN_HASH}/public/{round}", RELAYS[relay])).unwrap()
    }

    #[test]
    fn a_round_appears_at_its_second_and_never_changes() {
        let at = |time| Beacon { time, relays_down: 0 };
        let early = at(time_of(1000) - 1);
        assert_eq!([0, 1].map(|relay| ask(early, relay, "1000").unwrap().status), [425, 404]);
        assert_eq!(ask(early, 0, "latest"), ask(early, 0, "999"));
        assert_eq!(ask(early, 0, "0"), ask(early, 0, "999"));
        assert_eq!(ask(early, 0, "soon").unwrap().status, 400);

        let first = ask(at(time_of(1000)), 0, "1000").unwrap();
        assert_eq!(ask(at(time_of(5000)), 1, "1000").as_ref(), Ok(&first));
        assert_ne!(ask(early, 0, "999").as_ref(), Ok(&first));
        let round: Value = serde_json::from_slice(&first.body).unwrap();
        let bytes = |key: &str| hex::decode(round[key].as_str().unwrap()).unwrap();
        assert_eq!((round["round"].as_u64(), bytes("signature").len()), (Some(1000), SIGNATURE));
        assert_eq!(bytes("randomness"), Sha256::digest(bytes("signature")).to_vec());
    }

    #[test]
    fn relays_go_down_in_order_and_other_sites_are_left_alone() {
        let beacon = Beacon { time: time_of(9), relays_down: 1 };
        assert_eq!([0, 1].map(|relay| ask(beacon, relay, "9").is_ok()), [false, true]);
        assert_eq!(beacon.answer(&format!("{}.example.org/{CHAIN_HASH}/public/9", RELAYS[0])), None);
    }
}
