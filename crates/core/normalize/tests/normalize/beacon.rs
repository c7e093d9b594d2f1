use normalize::Reply;
use normalize::beacon::{first_round_from, read, time_of};
use serde_json::json;

use crate::{ok, server};

/// From quicknet's `/info`.
const GENESIS: u64 = 1_692_803_367;
const PATH: &str = "/52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971/public/7";
const RANDOMNESS: &str = "00ff10a9b8c7d6e5f40123456789abcdef00112233445566778899aabbccdd0e";

fn round(number: u64, randomness: &str) -> Reply {
    ok(json!({ "round": number, "randomness": randomness, "signature": "b5".repeat(48) }))
}

#[test]
fn round_one_is_at_genesis_and_the_rest_follow_every_three_seconds() {
    assert_eq!([1, 2, 1001].map(time_of), [GENESIS, GENESIS + 3, GENESIS + 3000]);
    assert_eq!([0, GENESIS, GENESIS + 1, GENESIS + 3, GENESIS + 4].map(first_round_from), [1, 1, 2, 2, 3]);
    for time in 1_800_000_000..1_800_000_010 {
        assert!((time..time + 3).contains(&time_of(first_round_from(time))));
    }
}

#[test]
fn the_first_relay_is_enough() {
    let mut web = server(|_| Some(round(7, RANDOMNESS)));
    assert_eq!(read(&mut web, 7), RANDOMNESS.parse().ok());
    assert_eq!(web.asked, [format!("https://api.drand.sh{PATH}")]);
}

#[test]
fn anything_but_the_round_that_was_asked_for_leads_to_the_second_relay() {
    let status = |status| Reply { status, ..round(7, RANDOMNESS) };
    let faults = [
        status(404),
        status(425),
        status(500),
        // A relay that missed a round answers those who were waiting with nothing.
        ok(""),
        ok("<html>Checking your browser</html>"),
        ok(json!({ "round": 7, "signature": "b5".repeat(48) })),
        round(8, RANDOMNESS),
        round(7, &RANDOMNESS[2..]),
        round(7, &format!("{RANDOMNESS}00")),
        round(7, &"zz".repeat(32)),
        round(7, &"é".repeat(32)),
    ];
    for fault in faults.into_iter().map(Some).chain([None]) {
        let mut web =
            server(|url| if url.contains("cloudflare") { Some(round(7, RANDOMNESS)) } else { fault.clone() });
        assert_eq!(read(&mut web, 7), RANDOMNESS.parse().ok(), "{fault:?}");
        assert_eq!(web.asked[1..], [format!("https://drand.cloudflare.com{PATH}")]);
        assert_eq!(read(&mut server(|_| fault.clone()), 7), None, "{fault:?}");
    }
}
