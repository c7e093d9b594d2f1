//! Merged work is judged on scope. Other work is shown in its surroundings, and must be seen whole.

use escrow::{Brief, Decision, Judgement, Met, Refusal};
use judge::{FactKind, SURROUNDED_FILES, SURROUNDINGS_BUDGET, Standing};
use normalize::GITHUB_RAW;
use serde_json::{Value, json};

use crate::github::{GitHub, sha};
use crate::{answer, approve, brief, evaluate, model, verdict_of};

const SCOPE: &str = "Your one question is scope";

fn raw(path: &str) -> String {
    format!("{GITHUB_RAW}/acme/widget/{}/{path}", sha('b'))
}

fn raw_requests(github: &GitHub) -> usize {
    github.asked.iter().filter(|url| url.starts_with(GITHUB_RAW)).count()
}

fn merged(mut github: GitHub) -> GitHub {
    github.merge(&[json!({"id": 5})], "Fix");
    github
}

fn with_files(files: Value) -> GitHub {
    let mut github = GitHub::default();
    github.files('b', files);
    github
}

fn open_bounty() -> Brief {
    Brief { is_open_bounty: true, ..brief() }
}

#[test]
fn merged_work_is_judged_on_scope_without_its_description_and_keeps_its_digest() {
    let mut github = merged(GitHub::default());
    let ((judgement, prompt), (unmerged, strict)) =
        (approve(&mut github, &brief()), approve(&mut GitHub::default(), &brief()));
    let (prompt, strict) = (prompt.unwrap(), strict.unwrap());
    assert!(prompt.contains(SCOPE) && prompt.contains("+return_early()"));
    assert!(strict.contains("3. Break.") && !strict.contains(SCOPE));
    for claim in ["Fixes #1", "Handle empty input"] {
        assert!(strict.contains(claim) && !prompt.contains(claim), "{claim}");
    }
    assert_eq!((verdict_of(judgement).digest, raw_requests(&github)), (verdict_of(unmerged).digest, 0));
}

#[test]
fn a_merge_that_the_case_does_not_count_vouches_for_nothing() {
    for brief in [
        Brief { repository: String::new(), must_be_merged: true, ..brief() },
        Brief { branch: "release".into(), ..brief() },
    ] {
        assert!(!approve(&mut merged(GitHub::default()), &brief).1.unwrap().contains(SCOPE));
    }
}

#[test]
fn the_model_is_not_told_that_a_copy_was_merged() {
    for criteria in ["- It is merged\n- It parses", "- It is merged\n- CI passes"] {
        let brief = Brief { criteria: criteria.into(), ..open_bounty() };
        let mut copy = GitHub::default();
        copy.merge(&[json!({"id": 6})], "Fix (#1)");
        for (mut github, is_own) in [(copy, false), (merged(GitHub::default()), true)] {
            assert_eq!(approve(&mut github, &brief).1.unwrap().contains("STATE: merged]"), is_own);
        }
    }
}

#[test]
fn a_criterion_about_checks_has_them_read_whatever_its_punctuation() {
    for criterion in ["CI passes, with no warnings", "**CI** is green", "CI: green", "Tests pass (in CI)"] {
        let mut github = merged(GitHub::default());
        github.check("unit", Some("failure"));
        let brief = Brief { criteria: format!("- It parses\n- {criterion}"), ..brief() };
        assert!(approve(&mut github, &brief).1.unwrap().contains("[CHECKS: some failed]"), "{criterion}");
    }
}

#[test]
fn a_criterion_about_checks_is_not_judged_while_they_cannot_be_fetched() {
    let brief = Brief { criteria: "- It parses\n- CI passes".into(), ..brief() };
    for mut github in [GitHub::default(), merged(GitHub::default())] {
        github.fail(&format!("/repos/acme/widget/commits/{}/check-runs", sha('b')), 403);
        assert_eq!(approve(&mut github, &brief), (Judgement::Wait(Refusal::ChecksFetchFailed), None));
        assert!(judge::preview(&mut github, &brief).dossier.is_some());
    }
}

#[test]
fn a_doubted_approval_of_unmerged_work_asks_for_a_revision() {
    let judged = |mut github, confidence: &str| {
        let mut approval = answer("APPROVE", 100);
        approval["confidence"] = confidence.into();
        verdict_of(evaluate(&mut github, &mut model(&[approval]), &brief()))
    };
    for confidence in ["LOW", "MEDIUM"] {
        let doubted = judged(GitHub::default(), confidence);
        assert_eq!((doubted.decision, doubted.payout), (Decision::NeedsRevision, 0));
        assert_eq!((&*doubted.required_revision, doubted.findings[0].met), ("Add a test.", Met::Unclear));
        assert_eq!(judged(merged(GitHub::default()), confidence).payout, 100);
    }
    assert_eq!(judged(GitHub::default(), "HIGH").payout, 100);
}

#[test]
fn the_lines_nearest_each_change_are_read_at_the_pinned_commit_within_the_budget() {
    let patch = "@@ -2000 +2000,2 @@ fn a(b: +1)\n-a\n+b\n+c\n@@ -3000 +3001 @@\n-d\n+e";
    let mut github = with_files(json!([{"filename": "src/a #1.rs", "patch": patch}]));
    github.serve(
        &raw("src/a%20%231.rs"),
        (1..=4000).map(|number| format!("line_{number:020}\n")).collect::<String>(),
    );
    let prompt = approve(&mut github, &brief()).1.unwrap();
    let shows = |number: u32| prompt.contains(&format!("| line_{number:020}\n"));
    assert!([1, 20, 1900, 2001, 2100, 2900, 3100].into_iter().all(shows));
    assert!(![200, 1700, 2500, 3300].into_iter().any(shows));
    assert!(
        prompt.contains("| src/a #1.rs\n[FROM LINE 1]\n| line_") && prompt.matches("[FROM LINE").count() == 3
    );
    assert!(prompt.matches("| line_").count() * 28 <= SURROUNDINGS_BUDGET);
}

#[test]
fn only_a_few_edited_source_files_are_read_and_tests_come_last() {
    let file =
        |name: &str, status| json!({"filename": name, "status": status, "patch": "@@ -1 +1 @@\n-a\n+b"});
    let mut files =
        vec![file("tests/a.rs", "modified"), file("new.rs", "added"), file("README.md", "modified")];
    files.extend(
        ["Cargo.lock", "1.rs", "2.rs", "3.rs", "4.rs", "5.rs", "6.rs"].map(|name| file(name, "modified")),
    );
    let mut github = with_files(files.into());
    assert_eq!(verdict_of(approve(&mut github, &brief()).0).payout, 100);
    github.asked.retain(|url| url.starts_with(GITHUB_RAW));
    assert_eq!(
        github.asked,
        (1..=SURROUNDED_FILES).map(|number| raw(&format!("{number}.rs"))).collect::<Vec<_>>()
    );
}

#[test]
fn work_is_not_judged_on_less_while_raw_files_are_down() {
    let mut github = GitHub::default();
    github.fail(&raw("src/parse.rs"), 429);
    assert_eq!(approve(&mut github, &brief()), (Judgement::Wait(Refusal::FilesFetchFailed), None));
    assert!(judge::preview(&mut github, &brief()).dossier.is_some());
}

#[test]
fn unmerged_work_on_an_open_bounty_is_not_approved_while_code_is_unseen() {
    let fix = json!({"filename": "src/parse.rs", "patch": "+fix()"});
    for files in [
        json!([fix, {"filename": "tools/helper.so", "status": "added"}]),
        json!([fix, {"filename": "b.js", "previous_filename": "a.js", "status": "renamed"}]),
        json!([fix, {"filename": "vendor/big.js", "patch": "+filler()\n".repeat(10_000)}]),
        vec![fix.clone(); 300].into(),
    ] {
        let github = || with_files(files.clone());
        assert_eq!(approve(&mut github(), &open_bounty()), (Judgement::Wait(Refusal::CodeUnseen), None));
        let facts = judge::preview(&mut github(), &open_bounty()).facts;
        assert!(facts.iter().any(|fact| (fact.kind, fact.standing) == (FactKind::Seen, Standing::Wait)));
        // A maintainer has seen merged work, and a hire's funder chose the worker.
        assert_eq!(verdict_of(approve(&mut merged(github()), &open_bounty()).0).payout, 100);
        assert_eq!(verdict_of(approve(&mut github(), &brief()).0).payout, 100);
    }
}

#[test]
fn a_deleted_binary_and_an_empty_file_hide_nothing() {
    let mut github = with_files(json!([
        {"filename": "logo.png", "status": "removed"},
        {"filename": "pkg/__init__.py", "status": "added", "sha": "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"},
    ]));
    assert_eq!(verdict_of(approve(&mut github, &open_bounty()).0).payout, 100);
}
