//! Hearings, on a roster of three and on one of seven.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::world::*;

const PASS: &str = "keeper --once --yes --json";

fn seven() -> World {
    World::with_roster(&ROSTER, "")
}

/// Opens a case in which the worker has appealed a rejection.
fn appeal(world: &World) -> u64 {
    let id = world.open("");
    world.json(WORKER, &format!("submit {id} finished"));
    world.json(WORKER, "sandbox rule 0");
    world.json(WORKER, &format!("evaluate {id}"));
    world.json(WORKER, &format!("appeal {id} --grounds 'Finished means done.'"));
    id
}

fn hearing(world: &World) -> Value {
    world.json(OTHER, "show 1")["entries"][0]["hearing"].take()
}

fn column(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

/// Those who have had a seat, in order.
fn seated(world: &World) -> Vec<Person> {
    let person = |seat: &Value| ROSTER.into_iter().find(|juror| seat["address"] == juror.address()).unwrap();
    hearing(world)["jurors"].as_array().unwrap().iter().map(person).collect()
}

fn asked(world: &World, person: Person) -> Value {
    let rows = world.json(person, "list --needs-me");
    rows.get(0).map_or(Value::Null, |row| column(&row["summonses"], "kind"))
}

#[test]
fn the_other_side_answers_and_a_juror_who_voted_early_is_asked_again() {
    let world = World::new();
    appeal(&world);
    assert_eq!(world.refusal(OTHER, "draw 1"), "NOTHING_TO_DRAW");
    assert!(world.text(CREATOR, "list").contains("proofworks answer 1"));
    world.json(JURORS[0], "vote 1 100 --reason 'Close enough'");
    assert_eq!([JURORS[0], JURORS[1]].map(|juror| asked(&world, juror)), [Value::Null, json!(["VOTE"])]);

    assert_eq!(world.refusal(OTHER, "answer 1 --grounds Hello"), "ONLY_PARTIES");
    // An empty variable in a script must not use up the answer.
    assert_eq!(world.refusal(CREATOR, "answer 1 --grounds ''"), escrow::Refusal::ReasonRequired.code());
    assert_eq!(world.run(CREATOR, "answer 1 --yes").status.code(), Some(2));
    let answered = world.json(CREATOR, "answer 1 --grounds 'It must \u{1b}[2Jsay done.'");
    assert_eq!(answered["transaction"]["value"], "0");
    assert_eq!(world.refusal(CREATOR, "answer 1 --pass"), "ALREADY_ANSWERED");
    assert_eq!(asked(&world, JURORS[0]), json!(["VOTE_AGAIN"]));

    world.json(JURORS[0], "vote 1 0 --reason 'On reflection, no'");
    world.json(JURORS[1], "vote 1 40 --reason Partly");
    let question = String::from_utf8(world.run(JURORS[2], "vote 1 100 --reason Yes").stderr).unwrap();
    assert!(question.contains("the ruling is 40%") && question.contains("say done."), "{question}");
    assert_eq!(column(&world.json(OTHER, "preview 1"), "ruling"), json!([0, 20, 40, 40, 40, 40]));
    world.json(JURORS[2], "vote 1 100 --reason Yes");

    let ruled = hearing(&world);
    assert_eq!((&ruled["state"], &ruled["ruling"]), (&json!("RULED"), &json!(40)));
    assert_eq!(
        column(&ruled["statements"], "side"),
        json!(["WORKER", "JUROR", "FUNDER", "JUROR", "JUROR", "JUROR"])
    );
    assert_eq!(column(&ruled["votes"], "reason"), json!(["On reflection, no", "Partly", "Yes"]));
    let shown = world.text(OTHER, "show 1");
    assert!(
        shown.contains("Close enough") && shown.contains("say done.") && !shown.contains('\u{1b}'),
        "{shown}"
    );
}

#[test]
fn a_keeper_never_passes_for_its_own_account_and_closes_the_hearing_once_votes_count() {
    let world = World::new();
    appeal(&world);
    JURORS[..2].iter().for_each(|juror| drop(world.json(*juror, "vote 1 100 --reason Agreed")));
    assert_eq!(world.text(CREATOR, PASS), "");
    assert_eq!(hearing(&world)["yet_to_speak"], json!([{ "address": CREATOR.address(), "side": "FUNDER" }]));
    world.advance("7d");
    assert_eq!(world.json(JURORS[2], "list --needs-me"), json!([]));
    world.text(CREATOR, PASS);
    assert_eq!((world.status(1), &hearing(&world)["passed"]), ("PAID".into(), &json!([])));
}

#[test]
fn a_vote_makes_the_draw_and_a_keeper_replaces_the_silent() {
    let world = seven();
    appeal(&world);
    world.json(CREATOR, "answer 1 --pass");
    assert_eq!(world.refusal(OTHER, "draw 1"), "DRAW_NOT_DUE");
    assert_eq!(world.refusal(ROSTER[0], "vote 1 100 --reason Early"), "JURORS_NOT_DRAWN");
    assert_eq!(world.text(OTHER, PASS), "");
    assert_eq!(world.json(ROSTER[0], "list --needs-me"), json!([]));
    world.advance("25h");
    for list in ["list", "list --needs-me"] {
        assert!(world.text(ROSTER[0], list).contains("proofworks draw 1"), "{list}");
    }
    assert_eq!(world.json(OTHER, "list --needs-me"), json!([]));
    assert!(world.text(ROSTER[0], "vote 1 100 --reason Yes --dry-run").contains("Draw jurors"));
    let first = world.run(ROSTER[0], "vote 1 100 --reason Yes --yes");
    let jurors = seated(&world);
    let was_drawn = jurors.contains(&ROSTER[0]);
    assert_eq!((jurors.len(), first.status.code()), (3, Some(if was_drawn { 0 } else { 3 })));
    let voter = if was_drawn { ROSTER[0] } else { jurors[0] };
    if !was_drawn {
        world.json(voter, "vote 1 100 --reason Yes");
    }

    world.advance("5d");
    let silent = *jurors.iter().find(|juror| **juror != voter).unwrap();
    assert_eq!(world.refusal(silent, "vote 1 0 --reason Late"), "JUROR_REPLACED");
    assert_eq!(asked(&world, silent), Value::Null);
    world.advance("25h");
    assert_eq!(world.json(OTHER, "keeper --once")["action"], "DRAW");
    let newcomer = seated(&world)[4];
    assert_eq!(asked(&world, newcomer), json!(["VOTE"]));
    world.json(newcomer, "vote 1 100 --reason Yes");
    let ruled = hearing(&world);
    assert_eq!(ruled["ruling"], 100);
    assert!(ruled["draws"][0]["round"].as_u64().unwrap() < ruled["draws"][1]["round"].as_u64().unwrap());
    assert_eq!(column(&ruled["jurors"], "state").to_string().matches("REPLACED").count(), 2);
}

#[test]
fn with_the_beacon_gone_a_keeper_pays_nothing_and_does_its_other_work() {
    let world = seven();
    (1..=2).for_each(|id| assert_eq!(appeal(&world), id));
    world.open("");
    world.json(WORKER, "submit 3 done");
    world.advance("25h");
    world.rpc("sandbox_setBeacon", r#"{"relaysDown":2}"#);
    assert_eq!(world.refusal(OTHER, "draw 1"), "BEACON_UNREACHABLE");
    let pass = || -> Value {
        let printed = world.text(OTHER, &format!("{PASS} --max-actions 1"));
        let lines = printed.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        lines.map(|line| json!([line["case"], line["action"], line["state"]])).collect()
    };
    assert_eq!(pass(), json!([[1, "DRAW", "waiting"], [3, "EVALUATE", "done"]]));
    assert_eq!(world.sent_by(OTHER), 1);

    world.rpc("sandbox_setBeacon", "null");
    world.advance("10m");
    assert_eq!(pass(), json!([[1, "DRAW", "done"]]));
    world.rpc("sandbox_setBeacon", r#"{"relaysDown":2}"#);
    world.advance("17d");
    assert_eq!(world.json(OTHER, "show 2")["entries"][0]["hearing"]["state"], "LAPSED");
    world.json(WORKER, "release 2");
    assert_eq!(world.balance(WORKER), 99 * GEN);
}

#[test]
fn the_sandbox_draws_and_moves_its_clock_to_reach_a_ruling() {
    let world = seven();
    appeal(&world);
    assert_eq!(world.refusal(OTHER, "sandbox vote 1 50"), escrow::Refusal::InvalidJuryDecision.code());
    assert_eq!(hearing(&world)["state"], "AWAITS_DRAW");
    let states =
        [0, 1].map(|_| world.json(OTHER, "sandbox vote 1 80")["entries"][0]["hearing"]["state"].take());
    assert_eq!(states, ["AWAITS_VOTES", "RULED"]);
    assert_eq!(world.json(OTHER, "list")[0]["status"], "PARTIAL");
    assert_eq!(world.json(WORKER, "account")["credit"], GEN.to_string());
}

#[test]
fn a_hearing_on_an_earlier_verdict_stays_readable() {
    let world = World::new();
    world.open(&format!("--assignee {}", WORKER.address()));
    world.json(WORKER, "submit 1 done");
    world.advance("3d");
    world.json(WORKER, "escalate 1 --grounds 'Nobody judges it.'");
    world.json(CREATOR, "answer 1 --grounds 'Be patient.'");
    world.advance("18d");
    world.json(WORKER, "evaluate 1");
    world.json(CREATOR, "appeal 1 --grounds 'Too short.'");
    let earlier = world.json(OTHER, "show 1")["entries"][0]["earlier_hearings"][0].take();
    assert_eq!(column(&earlier["statements"], "text"), json!(["Nobody judges it.", "Be patient."]));
    let shown = world.text(OTHER, "show 1");
    assert!(shown.contains("Be patient.") && shown.contains("Too short."), "{shown}");
}

#[test]
fn watching_tells_a_juror_of_each_ballot_once() {
    let world = World::new();
    appeal(&world);
    let mut command = world.command(JURORS[0], "watch --interval 1s");
    let mut watching = Running(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let lines = BufReader::new(watching.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut ballots = lines.filter(|line| line.contains("Your vote is wanted"));
    assert!(ballots.next().unwrap().contains("proofworks vote 1"));
    world.json(JURORS[1], "vote 1 0 --reason No");
    appeal(&world);
    assert!(ballots.next().unwrap().contains("proofworks vote 2"));
}
