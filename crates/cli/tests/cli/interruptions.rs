//! Commands that are killed, overlap, or find what an earlier version left behind.

use std::path::Path;
use std::process::Stdio;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Barrier};

use serde_json::{Value, json};

use crate::server::serve;
use crate::world::*;

const OPEN: &str = "open --title 'Say it' --criteria Done --evidence text --reward 10";

/// Runs the command once for each of its requests, kills it when the node has answered that one, and repeats it.
/// `check` is given the number of kills so far, and what the repeat printed.
pub(crate) fn kill_at_each_request(
    world: &World,
    person: Person,
    line: impl Fn(usize) -> String,
    check: impl Fn(usize, Value),
) -> usize {
    let (left, meeting) = (Arc::new(AtomicUsize::new(0)), Arc::new(Barrier::new(2)));
    let (countdown, held, rpc) = (left.clone(), meeting.clone(), world.rpc.clone());
    let gateway = serve(move |_, body| {
        let reply = post(&rpc, body);
        if countdown.fetch_update(Ordering::SeqCst, Ordering::SeqCst, |left| left.checked_sub(1)) == Ok(1) {
            held.wait();
        }
        (200, reply)
    });
    let command = |kills| {
        let mut command = world.command(person, &format!("{} --yes --json --no-wait", line(kills)));
        command.env("PROOFWORKS_RPC", &gateway.url);
        command
    };
    for kills in 0.. {
        left.store(kills + 1, Ordering::SeqCst);
        let mut run = Running(command(kills).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
        while left.load(Ordering::SeqCst) > 0 {
            if let Some(status) = run.0.try_wait().unwrap() {
                assert!(status.success());
                return kills;
            }
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        drop(run);
        meeting.wait();
        check(kills + 1, serde_json::from_str(&stdout(command(kills).output().unwrap())).unwrap());
    }
    unreachable!()
}

#[test]
fn open_killed_at_any_request_and_repeated_funds_one_case() {
    let world = World::new();
    let line = |_| format!("{} --deadline 14d", OPEN.replace("10", "1"));
    let kills = kill_at_each_request(&world, CREATOR, line, |kills, printed| {
        assert_eq!((&printed["id"], world.sent_by(CREATOR)), (&json!(kills), kills as u64));
    });
    assert!(kills >= 7, "{kills}");
}

#[test]
fn cancel_killed_at_any_request_and_repeated_succeeds_and_withdraws_the_refund() {
    let world = World::new();
    let line = |kills| {
        if world.json(OTHER, "status")["cases"] == kills {
            world.json(CREATOR, &OPEN.replace("10", "1"));
        }
        format!("cancel {}", kills + 1)
    };
    let kills = kill_at_each_request(&world, CREATOR, line, |_, printed| {
        assert_eq!(
            (&printed["status"], &world.json(CREATOR, "account")["credit"]),
            (&json!("CANCELED"), &json!("0"))
        );
    });
    assert!(kills >= 10, "{kills}");
}

#[test]
fn runs_with_one_key_and_separate_homes_each_pay_once() {
    let world = World::new();
    world.open("");
    let homes = [(); 8].map(|()| tempfile::tempdir().unwrap());
    let start = |home: &tempfile::TempDir| {
        let mut command = world.command(OTHER, "fund 1 1 --yes");
        command
            .env("PROOFWORKS_HOME", home.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    };
    for run in homes.each_ref().map(start) {
        stdout(run.wait_with_output().unwrap());
    }
    assert_eq!(world.balance(OTHER), 92 * GEN);
}

/// The fixture is what the released version stored and listed, after three transactions and a killed fourth.
/// Never record it again.
#[test]
fn records_of_format_1_open_whole_and_an_interrupted_payment_among_them_is_not_repeated() {
    let (world, fixtures) = (World::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures"));
    world.json(CREATOR, "list");
    let wire =
        world.home.path().join("chains").read_dir().unwrap().next().unwrap().unwrap().path().join("wire");
    std::fs::create_dir(&wire).unwrap();
    for file in fixtures.join("wire-format-1").read_dir().unwrap().map(Result::unwrap) {
        std::fs::copy(file.path(), wire.join(file.file_name())).unwrap();
    }
    let listed: Value =
        serde_json::from_slice(&std::fs::read(fixtures.join("wire-format-1.json")).unwrap()).unwrap();
    assert_eq!(world.json(CREATOR, "wire --dry-run"), listed);

    let stopped = world.run(CREATOR, &format!("{OPEN} --yes"));
    assert_eq!((stopped.status.code(), world.sent_by(CREATOR)), (Some(7), 0));
    let advice = String::from_utf8(stopped.stderr).unwrap();
    world.json(CREATOR, advice.rsplit("`proofworks ").next().unwrap().split('`').next().unwrap());
    assert_eq!(world.json(CREATOR, OPEN)["id"], 1);
}

#[test]
fn a_command_that_was_killed_and_run_again_funds_one_case() {
    let world = World::new();
    let line = format!("{OPEN} --yes --json");
    world.interrupt(CREATOR, &line);
    let opened: Value =
        serde_json::from_str(&world.resume(world.command(CREATOR, &line), "interrupted")).unwrap();
    assert_eq!((&opened["id"], world.sent_by(CREATOR), world.balance(CREATOR)), (&json!(1), 1, 90 * GEN));
}

#[test]
fn a_killed_payment_is_not_repeated_even_after_another_command_has_finished_it() {
    let world = World::new();
    world.open("");
    world.interrupt(OTHER, "fund 1 5 --yes");
    world.resume(world.command(OTHER, &format!("{OPEN} --yes")), "interrupted");
    world.json(OTHER, "fund 1 5");
    assert_eq!(world.balance(OTHER), 85 * GEN);
    world.json(OTHER, "fund 1 5");
    assert_eq!(world.balance(OTHER), 80 * GEN);
}

#[test]
fn a_killed_run_for_one_issue_does_not_stand_in_for_another() {
    let world = World::new();
    let line = |issue: u8| {
        format!("{OPEN} --description Same --issue acme/widget#{issue} --yes --json").replace("text", "pr")
    };
    world.interrupt(CREATOR, &line(1));
    let opened: Value =
        serde_json::from_str(&world.resume(world.command(CREATOR, &line(2)), "interrupted")).unwrap();
    assert_eq!(opened["id"], 2);
}

#[test]
fn a_repeated_payment_whose_first_outcome_is_unknown_stops() {
    let world = World::new();
    let line = format!("{OPEN} --yes");
    world.interrupt(CREATOR, &line);
    world.json(CREATOR, "wire");
    world.rpc("sandbox_reset", "");
    world.rpc("sandbox_pause", "false");
    world.json(CREATOR, "faucet");
    assert_eq!((world.run(CREATOR, &line).status.code(), world.sent_by(CREATOR)), (Some(7), 0));
    let lost = world.json(CREATOR, "wire")[0].take();
    assert_eq!((&lost["state"], world.run(CREATOR, &line).status.code()), (&json!("unknown"), Some(7)));
    world.json(CREATOR, &format!("wire {} --forget", lost["id"].as_str().unwrap()));
    assert_eq!(world.json(CREATOR, OPEN)["id"], 1);
}

#[test]
fn a_transaction_that_is_never_decided_can_be_forgotten() {
    let world = World::new();
    world.interrupt(CREATOR, &format!("{OPEN} --yes"));
    let stuck = world.json(CREATOR, "wire")[0].take();
    assert_eq!(stuck["state"], "waiting");
    world.json(CREATOR, &format!("wire {} --forget", &stuck["id"].as_str().unwrap()[..10]));
    assert_eq!(world.json(CREATOR, "wire"), json!([]));
}

#[test]
fn a_payment_whose_reader_has_gone_is_not_taken_for_an_interrupted_one() {
    let world = World::new();
    world.open("");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert!(
        world
            .command(OTHER, "fund 1 2 --yes")
            .stdout(writer)
            .stderr(Stdio::null())
            .status()
            .unwrap()
            .success()
    );
    world.json(OTHER, "fund 1 2");
    assert_eq!(world.balance(OTHER), 96 * GEN);
}
