//! What stands between a user and a mistake.

use std::fs::File;
use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::world::*;

const OPEN: &str = "open --title 'Say it' --criteria Done --evidence text --reward 10";

#[test]
fn money_does_not_move_without_a_yes_or_in_a_dry_run() {
    let world = World::new();
    let unconfirmed = world.run(CREATOR, OPEN);
    assert_eq!(unconfirmed.status.code(), Some(6));
    assert!(String::from_utf8_lossy(&unconfirmed.stderr).contains("Sends     10 GEN"));
    assert_eq!(world.json(CREATOR, &format!("{OPEN} --dry-run"))["value"], (10 * GEN).to_string());
    assert_eq!(world.sent_by(CREATOR), 0);

    world.open("");
    assert_eq!(world.run(CREATOR, "cancel 1").status.code(), Some(6));
    assert_eq!(world.json(CREATOR, "cancel 1")["status"], "CANCELED");
    assert_eq!(world.balance(CREATOR), 100 * GEN);
}

#[test]
fn each_kind_of_failure_has_its_exit_code() {
    let world = World::new();
    let code = |person, line: &str| world.run(person, line).status.code().unwrap();
    assert_eq!(code(CREATOR, "open --title A --criteria B --yes"), 1);
    assert_eq!(code(CREATOR, "open --title A --criteria B --reward 1e3 --yes"), 2);
    assert_eq!(code(CREATOR, "show 9"), 3);
    assert_eq!(code(CREATOR, "open --title A --criteria B --reward 101 --yes"), 8);
    assert_eq!(world.anonymous("withdraw").output().unwrap().status.code(), Some(8));

    world.open("");
    world.json(WORKER, "submit 1 --text unfinished");
    let lie = json!({ "findings": [{ "criterion": 1, "met": "MET" }], "decision": "APPROVE", "payout_percent": 100, "score": 99, "reason": "Yes" });
    world.rpc("sandbox_setLeader", &json!({ "answer": lie.to_string() }).to_string());
    assert_eq!((code(WORKER, "evaluate 1"), world.status(1)), (4, json!("SUBMITTED")));

    world.rpc("sandbox_setFaults", r#"[{"fault":"429","retryAfter":600}]"#);
    assert_eq!(code(CREATOR, "list"), 5);
}

#[test]
fn control_characters_in_a_case_never_reach_the_terminal() {
    let world = World::new();
    let nasty = "a\u{1b}[2J\u{1b}]0;title\u{7}\u{9b}31m\u{202e}\u{8}\u{7f}\u{2066}z";
    world.json(
        CREATOR,
        &format!(
            "open --title '{nasty}' --description '{nasty}' --criteria '{nasty}' --evidence text --reward 1"
        ),
    );
    world.json(WORKER, &format!("submit 1 --text '{nasty}'"));
    let titled = format!("open --title '{nasty}' --criteria x --reward 1");
    let keyed = world.home.path().join("terms.toml");
    std::fs::write(&keyed, "\"a\\u001b[2Jz\" = 1").unwrap();
    let keyed = format!("open --terms '{}'", keyed.display());
    for line in ["list", "show 1", "check 1 --full", "wire", "list --json", "show 1 --json", &titled, &keyed]
    {
        let output = world.run(CREATOR, line);
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        let is_unsafe = |c: char| (c.is_control() && c != '\n') || matches!(c, '\u{202e}' | '\u{2066}');
        assert!(printed.contains('z') && !printed.contains(is_unsafe), "{line}: {printed:?}");
    }
}

#[test]
fn a_key_is_stored_encrypted_and_is_never_printed_or_replaced() {
    let world = World::new();
    let secret = CREATOR.key().export();
    let run = |line: &str, password: &str, input: &str| {
        let mut command = world.anonymous(line);
        command
            .env("PROOFWORKS_PASSWORD", password)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).ok();
        let output = child.wait_with_output().unwrap();
        assert!(!format!("{output:?}").contains(&secret[2..]), "{line}");
        output
    };
    assert_eq!(stdout(run("key import", "hunter2", &format!("{secret}\r\n"))).trim(), CREATOR.address());
    let file = std::fs::read_to_string(world.home.path().join("keys/default.json")).unwrap();
    assert!(file.contains(r#""n":262144"#) && !file.contains(&secret[2..]));
    #[cfg(unix)]
    for (path, mode) in [("keys", 0o700), ("keys/default.json", 0o600)] {
        let permissions = world.home.path().join(path).metadata().unwrap().permissions();
        assert_eq!(std::os::unix::fs::PermissionsExt::mode(&permissions) & 0o777, mode);
    }
    for slip in ["key import", "key import spare", "account", "tip 1"] {
        assert!(!run(&format!("{slip} {secret}"), "", "").status.success());
    }
    assert!(!run("key new", "other", "").status.success());
    assert!(!run(&format!("account --account {secret}"), "", "").status.success());

    assert_eq!(run(&format!("{OPEN} --yes"), "wrong", "").status.code(), Some(8));
    assert!(stdout(run(&format!("{OPEN} --yes"), "hunter2", "")).contains("#1 OPEN"));
}

#[test]
fn a_flag_is_never_taken_for_text_and_a_pasted_list_item_always_is() {
    let world = World::new();
    let unset = world.run(CREATOR, &format!("{OPEN} --yes --description --dry-run"));
    assert_eq!((unset.status.code(), world.sent_by(CREATOR)), (Some(2), 0));

    let terms =
        "--title '--help is empty' --criteria '- One' --criteria '- Two' --milestone All 100% '- Three'";
    world.json(CREATOR, &format!("open {terms} --evidence text --reward 1"));
    let case = world.json(WORKER, "submit 1 -m 1 '- Done'")["case"].take();
    let part = &case["milestones"][0];
    assert_eq!(
        [&case["title"], &case["criteria"], &part["criteria"], &part["submission"]["text"]],
        ["--help is empty", "- One\n- Two", "- Three", "- Done"]
    );
    let link = world.text(OTHER, "normalize '- https://github.com/a/b/pull/1'");
    assert_eq!(link, "https://api.github.com/repos/a/b/pulls/1\n");
}

#[test]
fn an_empty_variable_counts_as_unset() {
    let world = World::new();
    let mut command = world.command(CREATOR, &format!("{OPEN} --yes"));
    command.envs(["GITHUB", "CONTRACT", "ACCOUNT", "NETWORK"].map(|name| (format!("PROOFWORKS_{name}"), "")));
    assert!(stdout(command.output().unwrap()).contains("#1 OPEN"));
}

#[test]
fn once_funds_an_issue_once_even_after_a_kill_on_another_machine() {
    let world = World::new();
    let issue = world.home.path().join("issue.json");
    let body = "It panics.\r\n\r\n- [ ] Empty input is an error";
    let url = "https://github.com/acme/widget/issues/7";
    let reply = json!({ "number": 7, "title": "Parser panic", "body": body, "state": "open", "user": { "login": "a" },
        "html_url": url, "repository_url": "https://api.github.com/repos/acme/widget" });
    std::fs::write(&issue, reply.to_string()).unwrap();
    let line =
        |link: &str| format!("open --issue {link} --issue-json '{}' --reward 2 --once", issue.display());

    world.interrupt(CREATOR, &format!("{} --yes", line(url)));
    let elsewhere = tempfile::tempdir().unwrap();
    let mut again =
        world.command(CREATOR, &format!("{} --yes --json", line("github.com/Acme/Widget/issues/7#top")));
    again.env("PROOFWORKS_HOME", elsewhere.path());
    let found: Value = serde_json::from_str(&world.resume(again, "Wait for earlier")).unwrap();
    assert_eq!((&found["id"], &found["created"]), (&json!(1), &json!(false)));
    assert_eq!(world.json(CREATOR, &line(url))["created"], false);
    assert_eq!(world.balance(CREATOR), 98 * GEN);
    assert_eq!(world.json(OTHER, "show 1")["criteria"], "- Empty input is an error");

    // Someone else's case for the issue does not stand in for this account's.
    assert_eq!(world.json(OTHER, &line(url))["created"], true);
}

const ONCE: &str =
    "open --once --issue acme/widget#7 --title Fix --description It --criteria Done --reward 2 --yes --json";

#[test]
fn once_funds_an_issue_once_when_runs_overlap_on_one_machine() {
    let world = World::new();
    let runs = [(); 2].map(|()| world.command(CREATOR, ONCE).stdout(Stdio::piped()).spawn().unwrap());
    let created = runs.map(|run| stdout(run.wait_with_output().unwrap()).contains(r#""created":true"#));
    assert_ne!(created[0], created[1]);
    assert_eq!((world.json(OTHER, "status")["cases"].take(), world.balance(CREATOR)), (json!(1), 98 * GEN));
}

#[test]
fn once_takes_its_case_back_when_a_run_on_another_machine_got_in_first() {
    let world = World::new();
    // Holding the account's turn stops the later run between its last look and its payment.
    world.json(CREATOR, "list");
    let chain = world.home.path().join("chains").read_dir().unwrap().next().unwrap().unwrap().path();
    std::fs::create_dir(chain.join("locks")).unwrap();
    let turn = File::create(chain.join(format!("locks/turn-{:x}.lock", client::Address::ZERO))).unwrap();
    turn.lock().unwrap();
    let later = world.when_it_says(world.command(CREATOR, ONCE), "Waiting for another command", || {
        let elsewhere = tempfile::tempdir().unwrap();
        stdout(world.command(CREATOR, ONCE).env("PROOFWORKS_HOME", elsewhere.path()).output().unwrap());
        turn.unlock().unwrap();
    });

    let later: Value = serde_json::from_str(&later).unwrap();
    assert_eq!((&later["id"], &later["created"]), (&json!(1), &json!(false)));
    assert_eq!([world.status(1), world.status(2)], ["OPEN", "CANCELED"]);
    assert_eq!(world.balance(CREATOR), 98 * GEN);
}

#[test]
fn completions_name_the_commands() {
    for shell in ["bash", "zsh", "fish", "PowerShell"] {
        assert!(stdout(proofworks().args(["completions", shell]).output().unwrap()).contains("keeper"));
    }
}
