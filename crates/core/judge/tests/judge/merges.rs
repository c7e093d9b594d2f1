use escrow::{Brief, Inspection, Refusal};
use judge::{FactKind, Standing, inspect, preview};
use serde_json::{Value, json};

use crate::github::{COMMITS, GitHub, MERGED_AT, PULL, compare, sha};
use crate::{approve, brief, pinned, submitted, verdict_of};

fn bounty() -> Brief {
    Brief { must_be_merged: true, opened_at: MERGED_AT, ..brief() }
}

fn merged(authors: &[Value], message: &str) -> GitHub {
    let mut github = GitHub::default();
    github.merge(authors, message);
    github
}

#[test]
fn most_commits_by_the_author_show_a_merge_to_be_their_own_with_one_request_whatever_its_message() {
    let mut github = merged(&[json!({"id": 5}), json!({"id": 6}), json!({"id": 5})], "Tidy up (#3)");
    assert_eq!(bounty().merge_of(&pinned(&mut github, &bounty())), Ok(MERGED_AT));
    assert_eq!(github.asked, [PULL, COMMITS]);
}

#[test]
fn fewer_commits_by_the_author_are_enough_unless_they_came_in_through_another_pull_request() {
    for (message, is_own) in [
        ("Tidy up", true),
        ("Tidy up (#2)", true),
        ("Tidy up (#3)", false),
        ("The number of an older pull request (#1)", true),
        ("The number of an issue (#100)", true),
        ("Merge pull request #../pulls/3 from bob/fix", true),
    ] {
        let mut github = merged(&[json!(null), json!({}), json!({"id": 5}), json!({"id": 5})], message);
        for (number, commit) in [(1, 'e'), (3, 'd')] {
            github.serve(
                &format!("/repos/acme/widget/pulls/{number}"),
                json!({"merge_commit_sha": sha(commit)}),
            );
        }
        assert_eq!(pinned(&mut github, &bounty()).is_own_merge, is_own, "{message}");
    }
}

#[test]
fn without_one_the_merge_commit_must_name_the_number_as_github_writes_it() {
    for (message, is_own) in [
        ("Merge pull request #2 from ada/fix\n\nHandle empty input", true),
        ("Handle empty input (#2)", true),
        ("Handle empty input (#1) (#2)\r\n\r\n* A commit", true),
        ("Merge pull request #21 from bob/fix", false),
        ("Handle empty input (#12)", false),
        ("Handle empty input (#2) (#3)", false),
        ("Merge pull request #2 from ada/fix (#3)", false),
        ("Merge pull request #3 from bob/fix(#2)", false),
        ("Merge pull request #3 from bob/fix\n\nHandle empty input (#2)", false),
        ("Revert \"Merge pull request #2 from ada/fix\"", false),
        ("Closes #2", false),
    ] {
        let pull = pinned(&mut merged(&[json!({"id": 6, "login": "ada"})], message), &bounty());
        assert_eq!(pull.is_own_merge, is_own, "{message}");
    }
}

#[test]
fn a_deleted_author_is_not_matched_with_an_unattributed_commit() {
    let mut github = merged(&[json!(null)], "Merge pull request #3 from bob/fix");
    github.edit(PULL, |pull| pull["user"] = json!(null));
    assert!(!pinned(&mut github, &bounty()).is_own_merge);
}

#[test]
fn a_message_that_came_with_the_commits_shows_nothing() {
    let mut github = merged(&[json!(null)], "Fix (#2)");
    github.edit(PULL, |pull| pull["head"]["sha"] = json!(sha('d')));
    assert!(!pinned(&mut github, &bounty()).is_own_merge);
}

#[test]
fn an_outage_does_not_make_an_author_a_copier() {
    for path in [COMMITS.into(), format!("/repos/acme/widget/commits/{}", sha('d'))] {
        let mut github = merged(&[json!(null)], "Fix (#2)");
        github.fail(&path, 403);
        assert_eq!(inspect(&mut github, &bounty()), Inspection::Unreachable, "{path}");
    }
}

#[test]
fn an_outage_does_not_make_a_copier_an_author() {
    let mut github = merged(&[json!(null), json!({"id": 5})], "Fix (#3)");
    github.fail("/repos/acme/widget/pulls/3", 403);
    assert_eq!(inspect(&mut github, &bounty()), Inspection::Unreachable);
}

#[test]
fn a_merge_commit_that_is_too_large_to_read_decides_nothing() {
    let mut github = merged(&[json!(null), json!({"id": 5})], &"x".repeat(normalize::MAX_RECORDS));
    assert_eq!(inspect(&mut github, &bounty()), Inspection::Refused(Refusal::EvidenceTooLarge));
}

#[test]
fn commits_are_not_read_where_they_make_no_difference() {
    let anywhere = Brief { repository: String::new(), ..brief() };
    for (mut github, brief) in [(GitHub::default(), bounty()), (merged(&[], ""), anywhere)] {
        pinned(&mut github, &brief);
        assert_eq!(github.asked, [PULL]);
    }
}

#[test]
fn a_preview_says_why_a_pull_request_does_not_count_as_merged() {
    let changes: [(fn(&mut Value), _); 6] = [
        (|_| {}, None),
        (|pull| pull["merged"] = json!(false), Some(Refusal::PullClosed)),
        (|pull| pull["base"]["ref"] = json!("Main"), Some(Refusal::MergedElsewhere)),
        (|pull| pull["merged_at"] = json!("2026-12-31T20:59:59Z"), Some(Refusal::MergedBeforeCase)),
        (|pull| pull["merged_at"] = json!(null), Some(Refusal::MergedBeforeCase)),
        (|pull| pull["user"]["id"] = json!(6), Some(Refusal::MergedAsCopy)),
    ];
    for (change, refusal) in changes {
        let mut github = merged(&[json!({"id": 5})], "Merge pull request #3 from ada/fix");
        github.edit(PULL, change);
        let preview = preview(&mut github, &bounty());
        let fact = preview.facts.iter().find(|fact| fact.kind == FactKind::Merged).unwrap();
        let standing = if refusal.is_some() { Standing::Fail } else { Standing::Pass };
        assert_eq!((fact.refusal, preview.standing()), (refusal, standing));
    }
}

#[test]
fn a_preview_follows_the_pull_request_until_its_merge_is_pinned() {
    let mut github = GitHub::default();
    let entered = submitted(&mut github, bounty());
    github.edit(PULL, |pull| pull["head"]["sha"] = json!(sha('c')));
    github.files('c', json!([{"filename": "reviewed.rs", "patch": "+reviewed()"}]));
    github.merge(&[json!({"id": 5})], "");
    let recorded = submitted(&mut github, bounty());
    let digest = verdict_of(approve(&mut github, &recorded).0).digest;

    github.edit(PULL, |pull| pull["body"] = json!("The line is gone"));
    assert_eq!(preview(&mut github, &entered).matches(digest), Some(true));
    assert_eq!(preview(&mut github, &entered).standing(), Standing::Pass);
    assert_eq!(preview(&mut github, &recorded).matches(digest), Some(true));
    github.fail(PULL, 404);
    assert_eq!(preview(&mut github, &entered).facts[0].refusal, Some(Refusal::PullHidden));
}

#[test]
fn judging_merged_work_reads_only_its_diff_unless_the_terms_or_the_criteria_ask_for_checks() {
    let with_criteria = |criteria: &str| Brief { criteria: format!("- It parses\n- {criteria}"), ..bounty() };
    for (brief, reads_checks) in [
        (bounty(), false),
        (with_criteria("The parser checks its bounds"), false),
        (with_criteria("All checks must pass."), true),
        (with_criteria("CI is green"), true),
        (Brief { checks_must_pass: true, ..bounty() }, true),
    ] {
        let mut github = merged(&[json!({"id": 5})], "");
        github.check("test", Some("success"));
        let brief = submitted(&mut github, brief);
        github.asked.clear();
        assert_eq!(verdict_of(approve(&mut github, &brief).0).payout, 100);
        github.asked.retain(|path| path.starts_with('/'));
        assert!(github.asked.contains(&compare('b')));
        assert_eq!(github.asked.len(), if reads_checks { 4 } else { 1 }, "{}", brief.criteria);
    }
}

#[test]
fn a_repository_that_takes_over_the_name_cannot_vouch_for_the_checks() {
    let mut github = merged(&[json!({"id": 5})], "");
    github.check("test", Some("success"));
    let brief = submitted(&mut github, Brief { checks_must_pass: true, ..bounty() });
    github.edit(PULL, |pull| pull["base"]["repo"]["id"] = json!(8));
    assert_eq!(approve(&mut github, &brief).0, escrow::Judgement::Wait(Refusal::PullHidden));
}
