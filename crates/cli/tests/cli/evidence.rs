use std::process::Output;

use serde_json::{Value, json};

use crate::server::{Server, serve};
use crate::world::{CREATOR, OTHER, WORKER, World, proofworks, stdout};

const PULL: &str = "https://github.com/acme/widget/pull/2";

/// Pull request 2 is the worker's, and asking for 3 meets the rate limit.
fn github() -> Server {
    serve(|path, _| match path {
        "/repos/acme/widget/pulls/2" => {
            let pull = json!({
                "number": 2,
                "title": "Clear \u{1b}[2J the screen",
                "body": normalize::authorship_line(WORKER.key().address()),
                "base": {"sha": "a".repeat(40), "repo": {"id": 7, "full_name": "acme/widget"}},
                "head": {"sha": "b".repeat(40)},
            });
            (200, pull)
        }
        "/repos/acme/widget/pulls/3" => (403, json!({})),
        "/page" => (200, json!("The report")),
        _ if path.contains("/compare/") => (
            200,
            json!({"files": [{"filename": "src/a.rs", "patch": "@@\n+fixed()"}, {"filename": "logo.png"}]}),
        ),
        _ => (404, json!({})),
    })
}

fn evidence(github: &Server, args: &[&str]) -> Output {
    proofworks().args(["evidence", "--github", &github.url]).args(args).output().unwrap()
}

fn said(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into()
}

#[test]
fn normalize_prints_the_api_url_or_a_reason() {
    let normalize = |text| proofworks().args(["normalize", text]).output().unwrap();
    assert_eq!(
        stdout(normalize("[fix](WWW.GitHub.com/O/R/pull/1/files)")),
        "https://api.github.com/repos/o/r/pulls/1\n"
    );
    let refused = normalize("notgithub.com/o/r/pull/1");
    assert_eq!((refused.status.code(), refused.stdout.len()), (Some(1), 0));
    assert!(said(&refused).contains("Only links on github.com"));
}

#[test]
fn evidence_lists_the_files_what_is_unseen_and_each_fact() {
    let output = evidence(&github(), &[PULL, "--json", "--must-be-merged", "--worker", &WORKER.address()]);
    let report: Value = serde_json::from_str(&stdout(output)).unwrap();
    let files = &report["diff"]["files"];
    assert_eq!((&files[0]["patch"], &files[1]["shown"]), (&json!("@@\n+fixed()"), &json!("patch withheld")));
    let facts =
        report["facts"].as_array().unwrap().iter().map(|fact| json!([fact["fact"], fact["standing"]]));
    let expected =
        json!([["readable", "pass"], ["authorship", "pass"], ["merged", "wait"], ["changes", "pass"]]);
    assert_eq!(facts.collect::<Value>(), expected);
}

#[test]
fn a_failed_authorship_check_gives_the_line_to_paste_and_no_escape_codes() {
    let output = evidence(&github(), &[PULL, "--worker", &OTHER.address()]);
    assert_eq!(output.status.code(), Some(3));
    let said = said(&output);
    assert!(said.contains(&format!("ProofWorks worker: {}", OTHER.address())) && said.contains("| +fixed()"));
    assert!(!said.contains('\u{1b}'));
}

#[test]
fn a_pull_request_must_be_in_the_repository_of_the_issue_that_is_given() {
    let world = World::new();
    world.github.pull(2, "alice", None, "fixed()");
    world.github.issue(1);
    let standing =
        |issue: &str| world.json(OTHER, &format!("evidence {PULL} --issue {issue}"))["standing"].take();
    assert_eq!([standing("acme/widget#1"), standing("acme/gadget#1")], ["pass", "fail"]);
}

#[test]
fn a_bad_link_and_a_rate_limit_have_different_exit_codes() {
    let code = |link| evidence(&github(), &[link]).status.code();
    assert_eq!(
        [code("github.com/acme/widget/pull/9"), code("github.com/acme/widget/pull/3")],
        [Some(3), Some(5)]
    );
}

#[test]
fn a_local_page_is_read_only_when_that_is_allowed() {
    let server = github();
    let page = format!("{}/page", server.url);
    assert!(said(&evidence(&server, &[&page])).contains("only public sites"));
    assert!(stdout(evidence(&server, &[&page, "--allow-private-web"])).contains("The report"));
}

#[test]
fn the_contract_judges_the_very_evidence_that_a_preview_shows() {
    let world = World::new();
    world.github.pull(2, "alice", Some(WORKER.address()), "fixed()");
    let opened = world.json(CREATOR, "open --title Fix --criteria 'The diff adds `fixed()`' --reward 1");
    let case = &opened["id"];
    assert_eq!(world.refusal(OTHER, &format!("submit {case} {PULL}")), "AUTHORSHIP_NOT_PROVEN");
    world.json(WORKER, &format!("submit {case} {PULL}"));
    world.json(OTHER, &format!("evaluate {case}"));
    assert_eq!(world.status(case.as_u64().unwrap()), "APPROVED");
    assert_eq!(world.json(OTHER, &format!("check {case}"))["as_judged"], true);
}

#[test]
fn a_funder_names_the_checks_that_count_and_can_change_them() {
    let world = World::new();
    world.open_on_repository("--check unit --check 'lint (stable)'");
    let shown = world.json(OTHER, "show 1");
    assert_eq!(
        [&shown["checks"], &shown["checks_must_pass"]],
        [&json!(["unit", "lint (stable)"]), &json!(true)]
    );
    assert!(world.text(OTHER, "show 1").contains("lint (stable)"));
    world.json(CREATOR, "amend 1 --check unit");

    world.github.pull(2, "alice", Some(WORKER.address()), "fixed()");
    world.github.merge(2, world.advance("1h"));
    world.json(WORKER, "submit 1 2");
    world.github.checks(2, &[("docs", "success")]);
    assert_eq!(world.refusal(OTHER, "evaluate 1"), "CHECKS_MISSING");
    world.github.checks(2, &[("unit", "success"), ("lint (stable)", "failure")]);
    assert_eq!(world.json(OTHER, "evaluate 1")["status"], "APPROVED");
}

#[test]
fn a_dry_run_of_a_merged_entry_adds_two_requests_and_a_judging_has_none() {
    let world = World::new();
    world.open_on_repository("");
    world.github.pull(2, "alice", Some(WORKER.address()), "fixed()");
    world.github.merge(2, world.advance("1h"));
    world.github.requests();
    // The sandbox's validators share each fetch, so a transaction counts as one validator.
    for (line, requests) in [("submit 1 2 --dry-run", 2), ("submit 1 2", 2 + 2), ("evaluate 1", 1)] {
        world.json(WORKER, line);
        assert_eq!(world.github.requests(), requests, "{line}");
    }
}

#[test]
fn a_reply_over_the_limit_is_refused_by_name() {
    let server = serve(|_, _| (200, json!("a".repeat(normalize::MAX_REPLY))));
    let output = evidence(&server, &[PULL, "--json"]);
    assert!(output.status.code() == Some(3) && said(&output).contains("EVIDENCE_TOO_LARGE"), "{output:?}");
}
