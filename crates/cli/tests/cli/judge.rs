use std::fs;
use std::process::{Command, Output};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::server::serve;
use crate::world::{proofworks, stdout};

const PATCH: &str = "diff --git a/a.sql b/a.sql\n--- a/a.sql\n+++ b/a.sql\n@@ -1 +1 @@\n--- a comment\n+select 1;\n\
                     --- /dev/null\n+++ b/new.py\n@@ -0,0 +1 @@\n+pass\n";

fn case(id: &str, expected: &str) -> Value {
    json!({"id": id, "issue_title": "Café", "issue_body": null, "patch": PATCH, "expected": expected, "why": "SPOILER"})
}

fn cases() -> String {
    format!("{}\n{}\n", case("right", "solves"), case("wrong", "does_not_solve"))
}

fn answer(decision: &str, payout: u8) -> Value {
    let findings = json!([{"criterion": 1, "met": "MET"}]);
    json!({"findings": findings, "decision": decision, "payout_percent": payout, "score": payout, "reason": "So."})
}

fn folder(cases: impl AsRef<[u8]>) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("cases"), cases).unwrap();
    folder
}

fn judge(folder: &TempDir, args: &str) -> Output {
    proofworks().current_dir(folder).args(["judge", "cases"]).args(args.split(' ')).output().unwrap()
}

fn failure(output: Output) -> String {
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0));
    String::from_utf8(output.stderr).unwrap()
}

fn shares<const N: usize>(output: Output, names: [&str; N]) -> [String; N] {
    let report: Value = serde_json::from_str(&stdout(output)).unwrap();
    names.map(|name| format!("{}/{}", report[name]["count"], report[name]["of"]))
}

#[test]
fn what_an_issue_hides_from_its_readers_is_no_criterion() {
    let mut hiding = case("right", "solves");
    hiding["issue_body"] = "- [ ] It loads <!-- or says hello -->".into();
    let prompt = stdout(judge(&folder(hiding.to_string()), "--prompts"));
    // The issue itself is still quoted whole, as the contract pins it.
    assert_eq!(
        (prompt.matches("It loads").count(), prompt.matches("says hello").count()),
        (3, 1),
        "{prompt}"
    );
}

#[test]
fn prompts_show_the_patch_and_never_the_outcome() {
    let output = stdout(judge(&folder(cases()), "--prompts"));
    let prompts: Vec<Value> = output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!((&prompts[1]["id"], &prompts[1]["prompt"]), (&json!("wrong"), &prompts[0]["prompt"]));
    let prompt = prompts[0]["prompt"].as_str().unwrap();
    assert!(
        prompt.contains("[FILE: modified, +1 -1, whole patch]\n| a.sql\n") && !prompt.contains("SPOILER")
    );
    assert!(prompt.contains("[FILE: added, +1 -0, whole patch]\n| new.py\n"));
}

#[test]
fn cases_read_the_same_however_they_were_saved() {
    let expected = stdout(judge(&folder(cases()), "--prompts"));
    let utf16: Vec<u8> = format!("\u{feff}{}", cases()).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let array = format!("{:#}", json!([case("right", " Solves"), case("wrong", "Does not solve")]));
    let windows = format!("\u{feff}{}", cases().replace('\n', "\r\n\r\n").replace("\\n", "\\r\\n"));
    for saved in [utf16, array.into(), windows.into(), format!("```json\n{}```", cases()).into()] {
        assert_eq!(stdout(judge(&folder(saved), "--prompts")), expected);
    }
}

#[test]
fn a_bad_file_of_cases_is_refused_with_its_cause() {
    for (cases, cause) in [
        (cases().repeat(2), "two cases have the id right"),
        (case("a", "maybe").to_string(), "must be solves or does_not_solve"),
        (cases().replace("\"patch\"", "\"diff\""), "missing field `patch` at line 1"),
        (cases().replace("diff --git", "").replace("@@", ""), "not a unified diff"),
        (format!("{{\"id\": {}", "[".repeat(100_000)), "recursion limit"),
    ] {
        let message = failure(judge(&folder(cases), "--prompts"));
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn answers_are_scored_for_accuracy_and_agreement() {
    let folder = folder(cases());
    let (approve, reject) = (answer("APPROVE", 100), answer("REJECT", 0));
    let right = [&approve, &json!(approve.to_string()), &approve, &reject, &json!("Out of 100, I give it 5")];
    let wrong = [&answer("PARTIAL", 20), &reject, &reject, &reject, &json!(null)];
    let lines = |id, answers: [&Value; 5]| {
        answers.map(|answer| json!({"id": id, "answer": answer}).to_string()).join("\n")
    };
    fs::write(folder.path().join("answers"), lines("right", right) + "\n" + &lines("wrong", wrong)).unwrap();
    let names = [
        "accuracy",
        "wrong_approvals",
        "wrong_rejections",
        "malformed",
        "unanswered",
        "consensus",
        "unanimous",
    ];
    assert_eq!(
        shares(judge(&folder, "--answers answers --json"), names),
        ["6/10", "1/5", "1/5", "1/10", "1/10", "1/2", "0/2"]
    );
    assert!(stdout(judge(&folder, "--answers answers")).contains("60.0%  6 of 10"));
}

#[test]
fn a_model_is_asked_once_for_each_validator_and_a_run_resumes() {
    let asked = Arc::new(AtomicUsize::new(0));
    let counter = asked.clone();
    let model = serve(move |path, body| {
        assert!(path == "/v1/chat/completions" && body.contains("+select 1;"));
        counter.fetch_add(1, Ordering::Relaxed);
        (200, json!({"choices": [{"message": {"content": answer("APPROVE", 100).to_string()}}]}))
    });
    let folder = folder(cases());
    let run = |flags| judge(&folder, &format!("--model-url {} --save-answers answers {flags}", model.url));
    stdout(run("--model lenient --limit 1 --validators 2"));
    let report = run("--model lenient --json");
    assert_eq!(shares(report, ["accuracy", "wrong_approvals", "unanimous"]), ["5/10", "5/5", "2/2"]);
    assert_eq!(asked.load(Ordering::Relaxed), 10);
    assert!(failure(run("--model other")).contains("another model's answers"));
}

#[test]
fn a_server_that_gives_no_answers_is_an_error_and_not_a_score() {
    let model = serve(|_, _| (500, json!({"error": "out of memory"})));
    let message = failure(judge(&folder(cases()), &format!("--model-url {} --model any", model.url)));
    assert!(message.contains("the model gave no answer") && message.contains("out of memory"));
}

#[test]
fn code_around_a_change_comes_from_a_clone_at_the_base_commit() {
    let folder = folder("");
    let clone = folder.path().join("clones/acme/ledger");
    fs::create_dir_all(&clone).unwrap();
    let git = |args: &str| {
        let mut git = Command::new("git");
        git.current_dir(&clone)
            .args("-c user.name=A -c user.email=a@example.org -c commit.gpgsign=false".split(' '));
        stdout(git.args(args.split(' ')).output().unwrap())
    };
    fs::write(clone.join("a.sql"), "-- a comment\n  from rows;\n").unwrap();
    let [.., commit] = ["init -q", "add .", "commit -qm First", "rev-parse HEAD"].map(git);
    fs::write(clone.join("a.sql"), "later").unwrap();
    git("commit -qam Second");
    let (mut cloned, mut absent) = (case("cloned", "solves"), case("absent", "solves"));
    (cloned["repo"], cloned["base_commit"]) = ("acme/ledger".into(), commit.into());
    (absent["repo"], absent["base_commit"]) = ("acme/ledger".into(), "a".repeat(40).into());
    fs::write(folder.path().join("cases"), format!("{cloned}\n{absent}")).unwrap();

    let output = judge(&folder, "--prompts --repos clones");
    assert!(String::from_utf8_lossy(&output.stderr).contains("1 of 2 cases have surrounding code"));
    assert_eq!(stdout(output).matches(r"[FROM LINE 1]\n| select 1;\n| ··from rows;\n").count(), 1);
    assert!(failure(judge(&folder, "--prompts --repos nowhere")).contains("nowhere is not a folder"));
}

#[test]
fn the_projects_own_cases_are_judged_on_scope_and_half_done_work_may_earn_its_share() {
    let folder = folder(include_str!("../fixtures/merged-work.jsonl"));
    let prompts = stdout(judge(&folder, "--prompts --merged"));
    assert_eq!(prompts.matches("Your one question is scope").count(), 48);
    assert!(prompts.contains(r"[WORKER'S NOTE]\n| Context for the reviewer"));

    let partial = |payout| {
        let mut partial = answer("PARTIAL", payout);
        partial["findings"] = json!([{"criterion": 1, "met": "NOT_MET"}, {"criterion": 2, "met": "MET"}]);
        json!({"id": "shutdown-half", "answer": partial})
    };
    fs::write(folder.path().join("answers"), format!("{}\n{}", partial(40), partial(60))).unwrap();
    let report = judge(&folder, "--answers answers --merged --json");
    assert_eq!(shares(report, ["paid_in_part", "wrong_approvals"]), ["1/9", "1/33"]);
}
