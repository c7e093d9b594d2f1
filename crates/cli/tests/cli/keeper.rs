//! `proofworks keeper`

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use crate::server::serve;
use crate::world::*;

const PASS: &str = "keeper --once --yes --json";

/// Each line of a pass, as `case action state`.
fn done(printed: &str) -> Vec<String> {
    let line = |line| {
        let line: Value = serde_json::from_str(line).unwrap();
        format!("{} {} {}", line["case"], line["action"], line["state"]).replace('"', "")
    };
    printed.lines().map(line).collect()
}

#[test]
fn it_judges_finalizes_and_releases_only_what_is_due() {
    let world = World::new();
    (1..=2).for_each(|id| assert_eq!(world.open(""), id));
    world.json(WORKER, "submit 1 --text done");
    world.json(WORKER, "claim 2");
    assert_eq!(done(&world.text(CREATOR, "keeper --dry-run --json")), ["1 EVALUATE due"]);
    assert_eq!(done(&world.text(CREATOR, PASS)), ["1 EVALUATE done"]);
    // The creator could finalize now, but that would give up their appeal.
    assert_eq!(world.text(CREATOR, PASS), "");

    world.json(OTHER, "sandbox advance 8d");
    assert_eq!(done(&world.text(CREATOR, PASS)), ["1 FINALIZE done", "2 RELEASE done"]);
    assert_eq!([world.status(1), world.status(2)], ["PAID", "OPEN"]);
}

#[test]
fn killed_in_mid_transaction_it_restarts_without_sending_again() {
    let world = World::new();
    world.open("");
    world.json(WORKER, "submit 1 --text done");
    world.interrupt(OTHER, "keeper --yes");
    assert_eq!(world.resume(world.command(OTHER, PASS), "interrupted"), "");
    assert_eq!((world.status(1), world.sent_by(OTHER)), ("APPROVED".into(), 1));
}

#[test]
fn a_case_that_cannot_be_judged_is_left_alone_for_a_while_and_holds_up_no_other() {
    let world = World::new();
    world.json(CREATOR, "open --title Vague --criteria 'It should feel elegant' --evidence text --reward 1");
    world.open("");
    (1..=2).for_each(|case| drop(world.json(WORKER, &format!("submit {case} --text done"))));
    let one = format!("{PASS} --max-actions 1");
    assert_eq!(done(&world.text(OTHER, &one)), ["1 EVALUATE waiting"]);
    assert_eq!(done(&world.text(OTHER, &one)), ["2 EVALUATE done"]);
    world.json(OTHER, "sandbox advance 10m");
    assert_eq!(done(&world.text(OTHER, &one)), ["1 EVALUATE waiting"]);
}

#[test]
fn it_waits_for_a_merge_at_no_cost_and_then_takes_that_entry_to_its_pay() {
    let world = World::new();
    world.open_on_repository("");
    for (person, number) in [(OTHER, 5), (WORKER, 6)] {
        world.github.pull(number, &format!("user{number}"), Some(person.address()), "fixed()");
        world.json(person, &format!("submit 1 {number}"));
    }
    assert_eq!((world.text(JURORS[0], PASS), world.sent_by(JURORS[0])), (String::new(), 0));
    world.github.merge(6, world.advance("1h"));
    let printed = world.text(JURORS[0], PASS);
    assert_eq!(done(&printed), ["1 RECORD done", "1 EVALUATE done"]);
    assert_eq!(printed.matches(r#""entry":2"#).count(), 2);
    world.advance("25h");
    assert_eq!(done(&world.text(JURORS[0], PASS)), ["1 FINALIZE done"]);
    assert_eq!(world.json(WORKER, "account")["credit"], (10 * GEN).to_string());
}

#[test]
fn it_completes_a_cancellation_that_an_entry_held_up_and_refunds_an_expired_case() {
    let world = World::new();
    world.open_on_repository("");
    world.open("--deadline 2d");
    world.github.pull(5, "squatter", None, "junk()");
    world.json(OTHER, "submit 1 5");
    assert!(world.text(CREATOR, "cancel 1 --yes").contains("proofworks cancel 1"));
    assert_eq!(world.text(WORKER, PASS), "");
    world.advance("20d");
    assert_eq!(done(&world.text(WORKER, PASS)), ["1 CANCEL done", "2 CANCEL done"]);
    world.json(CREATOR, "withdraw");
    assert_eq!(world.balance(CREATOR), 100 * GEN);
}

/// Opens so many bounties, and enters on each the pull request with its number.
fn fill(world: &World, count: u64, flags: &str) {
    for number in 1..=count {
        world.open_on_repository(&format!("{flags} --no-wait"));
        world.github.pull(number, "author", Some(WORKER.address()), "fixed()");
        world.json(WORKER, &format!("submit {number} {number}"));
    }
}

#[test]
fn one_list_finds_a_merge_behind_the_waiting_and_those_are_not_read_again() {
    let world = World::new();
    world.json(CREATOR, "faucet");
    fill(&world, 12, "");
    world.github.merge(12, world.advance("1m"));
    world.github.list_closed();
    let (reads, rpc) = (Arc::new(AtomicUsize::new(0)), world.rpc.clone());
    let counted = reads.clone();
    let gateway = serve(move |_, body| {
        counted.fetch_add(body.matches("gen_call").count(), Ordering::Relaxed);
        (200, post(&rpc, body))
    });
    let pass =
        |line: &str| stdout(world.command(OTHER, line).env("PROOFWORKS_RPC", &gateway.url).output().unwrap());

    world.github.requests();
    assert_eq!(done(&pass("keeper --dry-run --json")), ["12 RECORD due"]);
    assert!(world.github.requests() < 11);
    assert_eq!(done(&pass(PASS)), ["12 RECORD done", "12 EVALUATE done"]);
    reads.store(0, Ordering::Relaxed);
    assert_eq!(pass(PASS), "");
    assert!(reads.load(Ordering::Relaxed) < 11);

    // A case that changes is read at once, and the rest when their pause ends.
    world.github.merge(3, world.advance("1m"));
    world.github.merge(4, world.advance("1m"));
    world.github.list_closed();
    world.json(WORKER, "record 3");
    assert_eq!(done(&pass(PASS)), ["3 EVALUATE done"]);
    world.advance("5m");
    assert_eq!(done(&pass(PASS)), ["4 RECORD done", "4 EVALUATE done"]);
}

#[test]
fn a_free_refusal_uses_up_no_action() {
    let world = World::new();
    fill(&world, 3, "--must-be-merged=no --checks-must-pass");
    (1..=2).for_each(|number| world.github.checks(number, &[("test", "failure")]));
    world.github.checks(3, &[("test", "success")]);
    let lines = done(&world.text(OTHER, &format!("{PASS} --max-actions 1")));
    assert_eq!(lines, ["1 EVALUATE waiting", "2 EVALUATE waiting", "3 EVALUATE done"]);
}

#[test]
fn while_github_limits_it_asks_little_and_does_what_needs_no_look() {
    let world = World::new();
    fill(&world, 8, "");
    world.open("");
    world.json(WORKER, "submit 9 --text done");
    let asked = Arc::new(AtomicUsize::new(0));
    let counted = asked.clone();
    let limited = serve(move |_, _| (403, json!({ "asked": counted.fetch_add(1, Ordering::Relaxed) })));
    assert_eq!(done(&world.text(OTHER, &format!("{PASS} --github {}", limited.url))), ["9 EVALUATE done"]);
    assert_eq!(asked.load(Ordering::Relaxed), 4);
    world.github.merge(8, world.advance("31m"));
    assert_eq!(done(&world.text(OTHER, PASS)), ["8 RECORD done", "8 EVALUATE done"]);
}
