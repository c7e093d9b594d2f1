//! Cases from creation to withdrawal, through the command line alone.

use serde_json::{Value, json};

use crate::world::*;

#[test]
fn a_bounty_goes_from_creation_to_withdrawal() {
    let world = World::new();
    assert_eq!(world.open("--stake 10%"), 1);
    assert_eq!(world.json(WORKER, "search say --status open")[0]["reward_gen"], "10");
    assert_eq!(world.refusal(CREATOR, "claim 1"), "CREATOR_CANNOT_CLAIM");

    world.json(WORKER, "claim #1");
    assert_eq!(world.balance(WORKER), 99 * GEN);
    assert_eq!(world.json(WORKER, "check 1 --text done")["standing"], "pass");
    world.json(WORKER, "submit 1 done");
    let verdict = world.text(OTHER, "evaluate 1");
    assert!(verdict.contains("APPROVE") && verdict.contains("████████████████████ 100"), "{verdict}");
    assert_eq!(world.json(CREATOR, "list --needs-me")[0]["id"], 1);
    assert_eq!(world.json(CREATOR, "finalize 1")["status"], "PAID");

    assert_eq!(world.text(WORKER, "withdraw --yes"), format!("Withdrew 11 GEN to {}.\n", WORKER.address()));
    assert_eq!((world.balance(WORKER), world.balance(CREATOR)), (110 * GEN, 90 * GEN));
    assert_eq!(world.json(OTHER, "status")["balance"], "0");
    assert_eq!(world.json(OTHER, "leaders")[0]["address"], WORKER.address());
    assert!(world.text(OTHER, "watch 1 --until paid").contains("#1 PAID"));
    let last = &world.json(WORKER, "wire")[0];
    assert_eq!(
        (&last["stage"], &last["transfers"][0]["value"]),
        (&json!("FINALIZED"), &json!((11 * GEN).to_string()))
    );
}

#[test]
fn a_case_is_drafted_from_its_issue_and_a_pull_request_is_checked_before_it_is_submitted() {
    // The sandbox brings this repository's issues and pull requests with it.
    const REPOSITORY: &str = "github.com/proofworks-example/fictional-lantern";
    let world = World::new();
    let open = format!("open --issue {REPOSITORY}/issues/12 --reward 1 --must-be-merged=no");
    assert_eq!(world.json(CREATOR, &open)["title"], "Respect the NO_COLOR variable");
    let checked = world.run(WORKER, "check 1 #13");
    let line = world.json(WORKER, "manifest 1")["authorship_line"].take();
    assert_eq!(checked.status.code(), Some(3));
    assert!(String::from_utf8_lossy(&checked.stdout).contains(line.as_str().unwrap()));

    world.json(CREATOR, &format!("{open} --prove-authorship=no --criteria 'The diff touches src/color.rs'"));
    world.json(WORKER, &format!("submit 2 {REPOSITORY}/pull/13/files"));
    assert_eq!(world.json(WORKER, "evaluate 2")["status"], "APPROVED");
    assert_eq!(world.json(OTHER, "check 2")["as_judged"], true);
    for name in
        [format!("https://{REPOSITORY}/issues/12"), format!("git@{}.git", REPOSITORY.replacen('/', ":", 1))]
    {
        assert_eq!(world.json(OTHER, &format!("list --repo {name}"))[0]["id"], 2, "{name}");
    }
}

#[test]
fn input_that_the_app_takes_opens_and_delivers_a_case() {
    let world = World::new();
    let terms = "--issue proofworks-example/fictional-lantern#12 --reward 1 --stake 60.00%";
    assert_eq!(
        world.json(CREATOR, &format!("open {terms} --dry-run")).get("id"),
        Some(&serde_json::Value::Null)
    );
    world.json(CREATOR, &format!("open {terms} --assignee {} --jurors {}", WORKER.address(), jurors()));
    let manifest = world.json(WORKER, "manifest 1");
    assert_eq!(manifest["named_jurors"], serde_json::json!(JURORS.map(Person::address)));
    assert_eq!((&manifest["stake_percent"], &manifest["next_step"]["kind"]), (&60.into(), &"CLAIM".into()));
    let shown = world.text(WORKER, "show 1");
    assert!(shown.contains("who has not taken it up yet.\n  Claim case: proofworks claim 1\n"), "{shown}");

    world.json(WORKER, "claim 1");
    let submitted = world.json(WORKER, "submit 1 13");
    let url = "https://github.com/proofworks-example/fictional-lantern/pull/13";
    assert_eq!(submitted["case"]["milestones"][0]["submission"]["url"], url);
}

#[test]
fn a_team_wins_an_appeal_and_a_tip_on_a_co_funded_case() {
    let world = World::new();
    world.open("");
    world.json(OTHER, "fund 1 5");
    assert_eq!(world.json(OTHER, "leave 1")["withdrawal"]["state"], "succeeded");
    assert_eq!(world.balance(OTHER), 100 * GEN);

    world.json(WORKER, "claim 1");
    let team = format!("team 1 {}=75% {}=25", WORKER.address(), OTHER.address());
    let question = String::from_utf8(world.run(WORKER, &team).stderr).unwrap();
    assert!(question.contains(&format!("{} gets 25%", OTHER.address())), "{question}");
    world.json(WORKER, &team);
    world.json(WORKER, "submit 1 --text finished");
    world.json(WORKER, "sandbox rule 0 --reason 'It does not say done.'");
    assert_eq!(world.json(WORKER, "evaluate 1")["status"], "REJECTED");
    assert_eq!(
        world.json(WORKER, "appeal 1 --grounds 'Finished means done.'")["transaction"]["value"],
        GEN.to_string()
    );
    assert_eq!(world.json(JURORS[0], "list --needs-me")[0]["status"], "APPEALED");
    assert_eq!(world.json(OTHER, "preview 1")[5]["payout"], 100);
    world.json(CREATOR, "answer 1 --pass");
    JURORS[..2].iter().for_each(|juror| drop(world.json(*juror, "vote 1 100 --reason Agreed")));
    assert!(world.text(OTHER, "show 1").contains("by the jurors' ruling"));
    if world.status(1) != "PAID" {
        world.json(WORKER, "finalize 1");
    }

    world.json(CREATOR, "tip 1 4");
    assert_eq!(world.json(OTHER, "account")["tips"], GEN.to_string());
    assert_eq!(world.balance(JURORS[1]), GEN / 10);
}

#[test]
fn a_graded_project_from_a_terms_file_is_revised_agreed_and_refunded() {
    let world = World::new();
    let path = world.home.path().join("terms.toml");
    let milestone = |title, amount| {
        format!(
            "[[milestone]]\r\ntitle = '{title}'\r\namount = {amount}\r\ncriteria = 'The text must say done'\r\n"
        )
    };
    let head = format!(
        "\u{feff}title = 'Docs'\r\nevidence = 'text'\r\ngraded = true\r\nassignee = '{}'\r\n",
        WORKER.address()
    );
    std::fs::write(
        &path,
        [head, milestone("One", "1.1"), milestone("Two", "2"), milestone("Three", "3")].concat(),
    )
    .unwrap();
    assert_eq!(world.json(CREATOR, &format!("open --terms '{}'", path.display()))["reward_gen"], "6.1");

    assert_eq!(world.refusal(WORKER, "submit 1 --text done"), "MILESTONE_INDEX_REQUIRED");
    world.json(WORKER, "submit 1 -m 1 --text oops");
    world.json(WORKER, "unsubmit 1 -m 1");
    (1..=3).for_each(|number| drop(world.json(WORKER, &format!("submit 1 -m {number} --text done"))));
    world.json(WORKER, "agree 1 -m 1 100");
    world.json(WORKER, "agree 1 -m 1 --retract");
    world.json(WORKER, "agree 1 -m 1 40");
    let settlement = world.json(CREATOR, "agree 1 -m 1 40%")["case"]["milestones"][0]["settlement"].take();
    assert_eq!(settlement["paid"], "440000000000000000");

    let early = world.run(CREATOR, "refund 1 -m 2 --yes");
    assert!(String::from_utf8_lossy(&early.stderr).contains("Not before"), "{early:?}");
    world.json(OTHER, "sandbox advance 15d");
    world.json(CREATOR, "refund 1 -m 2");
    world.json(CREATOR, "reset 1 -m 3");
    world.json(WORKER, "submit 1 -m 3 --text done");
    world.json(OTHER, "sandbox advance 4d");
    assert_eq!(world.json(WORKER, "escalate 1 -m 3 --grounds 'No verdict'")["status"], "APPEALED");
}

#[test]
fn a_revision_is_resubmitted_and_an_outsider_flags_the_verdict() {
    let world = World::new();
    world.open("");
    world.json(WORKER, "submit 1 --text nearly");
    world.json(OTHER, "sandbox rule --revision 'Say done.' --reason Close");
    assert!(world.text(OTHER, "evaluate 1").contains("Say done."));
    world.json(WORKER, "submit 1 --text done");
    world.json(OTHER, "evaluate 1");
    let case = world.json(OTHER, "flag 1 --grounds 'Too easy'")["case"].take();
    assert_eq!(case["milestones"][0]["hearing"]["challenges"][0]["kind"], "FLAG");
}

#[test]
fn the_walkthrough_passes_on_a_fresh_deployment_on_each_kind_of_node() {
    for kind in ["legacy-studio", "studio", "testnet"] {
        let world = World::with(&format!("--kind {kind} --no-rate-limits --finality-ms 100"));
        let own = world.json(OTHER, "status")["contract"].take();
        let deployed = world.json(OTHER, &format!("deploy --jurors {}", jurors()));
        assert_eq!(deployed["transactions"].as_u64() > Some(1), kind == "testnet");
        assert_ne!(deployed["contract"], own);
        world.json(OTHER, &format!("owner treasury {}", JURORS[0].address()));
        let status = world.json(OTHER, "status");
        assert_eq!(
            (&status["contract"], &status["treasury"]),
            (&deployed["contract"], &json!(JURORS[0].address()))
        );

        world.open("");
        world.json(WORKER, "submit 1 --text done");
        world.json(WORKER, "evaluate 1");
        world.json(CREATOR, "finalize 1");
        let withdrawal = world.json(WORKER, "withdraw")["transaction"].take();
        assert_eq!(withdrawal["fee"] != "0", kind != "legacy-studio");
        assert!(world.balance(WORKER) > 109 * GEN, "{kind}");
    }
}

#[test]
fn the_worker_finalizes_after_the_window_and_is_paid_on_each_kind_of_node() {
    for kind in ["sandbox", "legacy-studio", "studio", "testnet"] {
        let world = World::with(&format!("--kind {kind} --no-rate-limits --finality-ms 100"));
        world.open("");
        world.json(WORKER, "submit 1 --text done");
        world.json(WORKER, "evaluate 1");
        assert_eq!(world.refusal(WORKER, "finalize 1"), "FLAGGING_WINDOW_ACTIVE");
        world.json(OTHER, "sandbox advance 8d");
        assert_eq!(world.refusal(CREATOR, "appeal 1 --grounds Late"), "FLAGGING_WINDOW_EXPIRED");
        let paid = world.json(WORKER, "finalize 1");
        assert_eq!([&paid["status"], &paid["withdrawal"]["state"]], ["PAID", "succeeded"], "{kind}");
        assert!(world.balance(WORKER) > 109 * GEN, "{kind}");
    }
}

#[test]
fn a_judging_that_waits_for_a_model_says_so() {
    let model = crate::server::serve(|_, _| (503, json!("down")));
    let world =
        World::with(&format!("--kind legacy-studio --no-rate-limits --model-url {} --model m", model.url));
    world.open("");
    world.json(WORKER, "submit 1 --text done");
    let recover = || drop(world.rpc("sandbox_setJudge", "null"));
    let printed =
        world.when_it_says(world.command(WORKER, "evaluate 1"), "cannot reach their model", recover);
    assert!(printed.contains("#1 APPROVED"), "{printed}");
}

#[test]
fn an_appeal_reaches_a_ruling_without_the_jurors_keys() {
    let world = World::new();
    world.open("");
    world.json(WORKER, "submit 1 finished");
    world.json(WORKER, "sandbox rule 0");
    world.json(WORKER, "evaluate 1");
    assert_eq!(world.refusal(WORKER, "sandbox vote 1 100"), "TASK_NOT_APPEALED");
    world.json(WORKER, "appeal 1 --grounds 'Finished means done.'");
    world.json(WORKER, "sandbox vote 1 100");
    let ruled = world.json(WORKER, "sandbox vote 1 100")["milestones"][0]["award"].take();
    assert_eq!(ruled, json!({ "payout": 100, "basis": "JURORS" }));
}

#[test]
fn the_owner_changes_the_roster_of_future_cases_and_hands_over() {
    let world = World::new();
    let own = world.json(OTHER, "status")["contract"].take();
    world.json(OTHER, &format!("deploy --jurors {}", jurors()));
    world.open("");
    let roster = [7, 8, 9].map(|byte| client::Address::repeat_byte(byte).to_string());
    let change = format!("owner roster {}", roster.join(" "));
    assert_eq!(world.refusal(WORKER, &change), "ONLY_OWNER");
    world.json(OTHER, &change);
    world.open("");
    assert_eq!(world.json(OTHER, "show 1")["jurors"], json!(JURORS.map(Person::address)));
    let mut seated: Vec<String> =
        serde_json::from_value(world.json(OTHER, "show 2")["jurors"].take()).unwrap();
    seated.sort();
    assert_eq!(seated, roster);

    let transfer = format!("owner transfer {}", WORKER.address());
    assert_eq!(world.run(OTHER, &transfer).status.code(), Some(6));
    world.json(OTHER, &transfer);
    assert_eq!(world.refusal(OTHER, &change), "ONLY_OWNER");
    world.json(WORKER, &format!("owner roster {}", jurors()));

    // The deployment goes with the chain, and commands go back to the node's own contract.
    world.rpc("sandbox_reset", "");
    assert_eq!(world.json(OTHER, "status")["contract"], own);
}

#[test]
fn the_demo_pays_the_winner_of_a_race_a_graded_project_and_a_dispute() {
    let demo: Value =
        serde_json::from_str(&stdout(proofworks().args(["demo", "--json"]).output().unwrap())).unwrap();
    assert_eq!(
        (&demo["cases"][0]["status"], &demo["cases"][1]["status"]),
        (&json!("PAID"), &json!("PARTIALLY_PAID"))
    );
    assert_eq!(demo["cases"][2]["entries"][0]["hearing"]["ruling"], 100);
    let wei = |tenths: u128| (tenths * GEN / 10).to_string();
    assert_eq!(
        demo["balances"],
        json!({ "creator": wei(819), "author": wei(50), "worker": wei(130), "contract": "0" })
    );
}
