//! `proofworks repo`

use serde_json::json;

use crate::world::*;

#[test]
fn a_repository_shows_its_open_bounties_its_totals_and_who_was_paid_by_whom() {
    let world = World::new();
    assert_eq!(world.json(OTHER, "repo acme/widget")["funders"], json!([]));
    world.open_on_repository("");
    world.github.pull(5, "alice", Some(WORKER.address()), "fixed()");
    world.json(WORKER, "submit 1 5");
    world.github.merge(5, world.advance("1h"));
    world.json(WORKER, "evaluate 1");
    world.json(CREATOR, "finalize 1");
    world.json(OTHER, "open --title Bait --criteria Done --repo acme/widget --branch never --reward 3");
    world.open("");

    let report = world.json(OTHER, "repo https://github.com/Acme/Widget.git");
    let wei = |whole: u128| (whole * GEN).to_string();
    assert_eq!([&report["on_offer"], &report["paid_for_merged"]], [&wei(3), &wei(10)]);
    let alice = json!({ "login": "alice", "merged_pulls": 1, "earned": wei(10), "funders": 1 });
    assert_eq!((&report["contributors"], &report["github"]), (&json!([alice]), &json!("FOUND")));
    assert_eq!(report["open_bounties"][0]["cautions"], json!(["is for the branch “never”"]));

    let own = world.json(OTHER, &format!("repo acme/widget --funder {}", CREATOR.address()));
    assert_eq!((&own["open_bounties"], &own["contributors"]), (&json!([]), &report["contributors"]));
    let text = world.text(OTHER, "repo acme/widget");
    for words in ["Anyone can fund", "! #2 is for the branch “never”.", "alice", &OTHER.address()] {
        assert!(text.contains(words), "{words}: {text}");
    }
    assert_eq!(world.json(OTHER, "repo acme/gone")["github"], "MISSING");
    assert!(!world.run(OTHER, "repo acme").status.success());
}
