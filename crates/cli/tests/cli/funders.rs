//! Changing terms and leaving.

use serde_json::{Value, json};

use crate::world::*;

#[test]
fn the_creator_changes_the_terms_until_someone_relies_on_them() {
    let world = World::new();
    world.open_on_repository("--deadline 2d");
    assert_eq!(world.run(CREATOR, "amend 1 --yes").status.code(), Some(1));
    let question = String::from_utf8(world.run(CREATOR, "amend 1 --branch release").stderr).unwrap();
    assert!(question.contains("trunk") && question.contains("release"), "{question}");
    let case =
        world.json(CREATOR, "amend 1 --branch release --must-be-merged=no --title Mend")["case"].take();
    assert_eq!(
        [&case["title"], &case["branch"], &case["criteria"]],
        ["Mend", "release", "The diff adds `fixed()`"]
    );
    assert_eq!(case["must_be_merged"], false);

    world.json(WORKER, "claim 1");
    assert_eq!(world.refusal(CREATOR, "amend 1 --title Late"), "TERMS_IN_USE");
    assert_eq!(world.refusal(CREATOR, "extend 1 1d"), "DEADLINE_NOT_LATER");
    let later = world.json(CREATOR, "extend 1 9d")["case"]["deadline"].as_u64().unwrap();
    assert!(later >= case["deadline"].as_u64().unwrap() + 7 * 86_400);
    world.json(WORKER, "drop 1");
    assert_eq!(world.json(CREATOR, "amend 1 --title Late")["case"]["title"], "Late");
}

#[test]
fn a_hire_changes_once_both_sides_agree() {
    let world = World::new();
    world.open(&format!("--assignee {}", WORKER.address()));
    world.json(WORKER, "claim 1");
    assert_eq!(world.run(WORKER, "amend 1 --agree --yes").status.code(), Some(1));
    assert!(world.text(WORKER, "agree 1 50 --yes").contains("would settle for 50%"));
    world.json(CREATOR, "amend 1 --criteria 'Twice as much'");
    assert!(world.text(WORKER, "show 1").contains("Twice as much"));
    assert_eq!(world.json(WORKER, "amend 1 --decline")["case"]["amendment"], Value::Null);
    world.json(WORKER, "amend 1 --title 'Say it slowly' --deadline 60d");
    assert_eq!(world.json(OTHER, "show 1")["title"], "Say it");
    assert_eq!(world.json(CREATOR, "amend 1 --agree")["case"]["title"], "Say it slowly");
}

#[test]
fn a_repository_that_does_not_exist_is_not_funded() {
    let world = World::new();
    let open = "open --title Fix --criteria Done --reward 1 --repo acme/wigdet";
    assert_eq!(
        (world.refusal(CREATOR, open), world.sent_by(CREATOR)),
        (json!(escrow::Refusal::RepositoryNotFound.code()), 0)
    );
}

#[test]
fn hires_and_expired_cases_are_not_listed_as_open() {
    let world = World::new();
    world.open("");
    world.open(&format!("--assignee {}", WORKER.address()));
    world.open("--deadline 1d");
    world.advance("2d");
    let listed = |line| -> Vec<Value> {
        world.json(OTHER, line).as_array().unwrap().iter().map(|row| row["status"].clone()).collect()
    };
    assert_eq!(listed("list"), ["CLOSING", "ASSIGNED", "OPEN"]);
    assert_eq!(listed("list --status open"), ["OPEN"]);
    assert_eq!(world.text(OTHER, "list").matches("OPEN").count(), 1);
}

#[test]
fn nobody_joins_a_case_whose_repository_id_is_not_that_of_its_name() {
    let world = World::new();
    world.open_on_repository("");
    world.json(OTHER, "fund 1 1");
    world.github.pass_name_on();
    assert_eq!(world.refusal(WORKER, "fund 1 1"), "REPOSITORY_NOT_AS_NAMED");
    world.json(CREATOR, "fund 1 1");
}
