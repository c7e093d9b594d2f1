//! Several entries on one bounty: who is paid, and how each command names an entry.

use serde_json::{Value, json};

use crate::world::*;

fn statuses(world: &World, case: u64) -> Vec<Value> {
    let shown = world.json(OTHER, &format!("show {case}"));
    shown["entries"].as_array().unwrap().iter().map(|entry| entry["status"].clone()).collect()
}

#[test]
fn the_merged_pull_request_pays_its_author_whoever_sends_the_calls() {
    let world = World::new();
    world.open_on_repository("");
    let terms = world.json(OTHER, "show 1");
    assert_eq!((&terms["must_be_merged"], &terms["branch"]), (&json!(true), &json!("trunk")));
    let copy = world.github.pull(21, "copier", Some(OTHER.address()), "fixed()");
    let original = world.github.pull(22, "alice", Some(WORKER.address()), "todo()");
    assert_eq!(world.json(OTHER, &format!("submit 1 {copy}"))["entry"], 1);
    assert_eq!(world.json(OTHER, "submit 1 22")["entry"], 2);
    assert_eq!(world.refusal(OTHER, "evaluate 1 21"), "PR_NOT_MERGED");

    world.github.push(22, "nearly()");
    world.github.push(22, "fixed()");
    world.github.merge(22, world.advance("1h"));
    world.github.close(21);
    world.json(CREATOR, "record 1 #21");
    world.json(CREATOR, "record 1 --entry 2");
    assert_eq!(statuses(&world, 1), ["CLOSED", "MERGED"]);
    world.json(OTHER, &format!("evaluate 1 {original}/files"));
    assert_eq!(world.json(CREATOR, "check 1 22")["as_judged"], true);
    assert_eq!(world.json(OTHER, "preview 1 22")[5]["payments"][0]["to"], WORKER.address());

    let shown = world.text(CREATOR, "show 1");
    let (ahead, behind) = (shown.find("Entry 2 APPROVED").unwrap(), shown.find("Entry 1 CLOSED").unwrap());
    assert!(ahead < behind && shown.contains("100 · by alice"), "{shown}");
    assert!(shown.contains("proofworks appeal 1 --entry 2 --grounds TEXT"), "{shown}");
    assert_eq!(world.json(OTHER, "list")[0]["id"], 1);

    world.advance("25h");
    assert_eq!(world.json(OTHER, "finalize 1 22")["status"], "PAID");
    let paid = world.json(OTHER, "show 1")["entries"][1].take();
    assert_eq!([&paid["url"], &paid["payee"], &paid["status"]], [&original, &WORKER.address(), "PAID"]);
    let shown = world.text(OTHER, "show 1");
    assert!(shown.contains(&format!("Who got what\n  {}  10 GEN (pay)", WORKER.address())), "{shown}");
    world.json(WORKER, "withdraw");
    assert_eq!((world.balance(WORKER), world.balance(OTHER)), (110 * GEN, 100 * GEN));
    let leader = world.json(OTHER, "leaders")[0].take();
    assert_eq!((&leader["payers"], &leader["repositories"]), (&json!(1), &json!(1)));
}

#[test]
fn pay_is_held_for_an_author_until_a_gist_links_their_account() {
    let world = World::new();
    world.open_on_repository("");
    let link = world.github.pull(5, "bob", None, "fixed()");
    let question = world.run(CREATOR, &format!("award 1 {link}"));
    assert_eq!(question.status.code(), Some(6), "{question:?}");
    world.json(CREATOR, &format!("award 1 {link}"));
    assert_eq!(statuses(&world, 1), ["HELD"]);

    let told = world.run(WORKER, "link --text @Bob");
    assert!(String::from_utf8_lossy(&told.stderr).contains("10 GEN is held"), "{told:?}");
    let wrong = world.github.gist("mallory", &String::from_utf8_lossy(&told.stdout), world.advance("1m"));
    assert_eq!(world.run(OTHER, &format!("link {wrong} --yes")).status.code(), Some(3));
    let gist = world.github.gist("bob", &format!("Hello.\n{}", stdout(told)), world.advance("1m"));
    assert!(world.text(OTHER, &format!("link {gist} --yes")).contains(&WORKER.address()));
    assert_eq!(statuses(&world, 1), ["PAID"]);
    world.json(WORKER, "withdraw");
    assert_eq!(world.balance(WORKER), 110 * GEN);

    let unknown = world.run(WORKER, "link --text nobody");
    assert!(String::from_utf8_lossy(&unknown.stderr).contains("no account named nobody"), "{unknown:?}");
}

#[test]
fn an_award_never_takes_a_percentage_for_a_pull_request() {
    let world = World::new();
    world.open_on_repository("--reopen-on-rejection=no");
    world.github.pull(5, "alice", Some(WORKER.address()), "fixed()");
    world.github.pull(50, "stranger", Some(OTHER.address()), "other()");
    world.json(WORKER, "submit 1 5");
    for slip in ["award 1 50", "award 1 50%", "award 1 5 150", "award 1 --entry 1 5 50", "award 1 --entry 9"]
    {
        assert!(!world.run(CREATOR, &format!("{slip} --yes")).status.success(), "{slip}");
    }
    assert_eq!(world.sent_by(CREATOR), 1);

    assert_eq!(world.run(CREATOR, "agree 1 --yes").status.code(), Some(2));
    world.json(CREATOR, "award 1 --entry 1 40");
    world.json(CREATOR, "agree 1 5 --retract");
    world.json(CREATOR, "award 1 5 60");
    assert_eq!(statuses(&world, 1), ["SUBMITTED"]);
    world.json(WORKER, "agree 1 5 60");
    assert_eq!(world.balance(WORKER), 106 * GEN);
}

#[test]
fn each_of_two_hearings_is_voted_on_by_naming_its_entry() {
    let world = World::new();
    world.open_on_repository("--must-be-merged=no");
    for (person, number) in [(WORKER, 60), (OTHER, 80)] {
        world.github.pull(number, &format!("user{number}"), Some(person.address()), "todo()");
        world.json(person, &format!("submit 1 {number}"));
        world.json(person, "evaluate 1");
        world.json(person, &format!("appeal 1 {number} --grounds 'Look again'"));
    }
    assert_eq!(world.refusal(JURORS[0], "vote 1 60 --reason Unnamed"), "ENTRY_REQUIRED");
    world.json(JURORS[0], "vote 1 60 100 --reason 'It does'");
    world.json(OTHER, "sandbox vote 1 --entry 1 100");
    world.json(JURORS[1], "vote 1 --entry 2 0 --reason 'It does not'");
    world.json(OTHER, "sandbox vote 1 https://github.com/acme/widget/pull/80 0");
    assert!(world.text(OTHER, "show 1 80").contains("It does not"));
    world.advance("8d");
    world.json(WORKER, "finalize 1");
    assert_eq!(statuses(&world, 1)[0], "PAID");
}

#[test]
fn check_fails_for_what_only_the_chain_knows() {
    let world = World::new();
    (1..=2).for_each(|_| world.open_on_repository("--must-be-merged=no"));
    world.github.pull(5, "alice", Some(WORKER.address()), "fixed()");
    world.json(WORKER, "submit 1 5");
    world.json(OTHER, "sandbox rule --revision 'Add a test.'");
    world.json(WORKER, "evaluate 1");
    let unchanged = world.run(WORKER, "check 1 5");
    assert_eq!(unchanged.status.code(), Some(3), "{unchanged:?}");
    world.github.push(5, "fixed() // tested");
    assert_eq!(world.json(WORKER, "check 1 5")["standing"], "pass");

    ["submit 1 5", "evaluate 1"].into_iter().for_each(|line| drop(world.json(WORKER, line)));
    world.json(CREATOR, "finalize 1");
    let paid = world.json(WORKER, "check 2 5");
    assert_eq!(paid["standing"], "fail");
    assert_eq!(paid["refusal"]["code"], world.refusal(WORKER, "submit 2 5"));
}
