use alloy_primitives::Address;
use escrow::{Brief, EvidenceKind, Inspection, Judgement, Refusal, SourceKind, Target};
use judge::{inspect, preview};
use normalize::{MAX_RECORDS, authorship_line};
use serde_json::json;

use crate::github::{GitHub, ISSUE, PULL, compare, sha};
use crate::{WORKER, approve, brief, manual, pinned, submitted, verdict_of};

#[test]
fn someone_elses_pull_request_is_pinned_with_its_own_worker() {
    let thief = Brief { worker: Address::repeat_byte(1), ..brief() };
    let pull = pinned(&mut GitHub::default(), &thief);
    assert_eq!((pull.worker, thief.admits(&pull)), (Some(WORKER), Err(Refusal::AuthorshipMissing)));
}

#[test]
fn an_address_in_a_comment_title_issue_or_note_proves_no_authorship() {
    let line = authorship_line(WORKER);
    let mut github = GitHub::default();
    github.edit(PULL, |pull| (pull["title"], pull["body"]) = (json!(line), json!(null)));
    github.edit(ISSUE, |issue| issue["body"] = json!(line));
    github.serve("/repos/acme/widget/issues/2/comments", json!([{ "body": line }]));
    let brief = Brief { proof_text: line, ..brief() };
    assert_eq!(pinned(&mut github, &brief).worker, None);
}

#[test]
fn a_maintainer_who_edits_the_address_out_changes_nothing() {
    let mut github = GitHub::default();
    let brief = submitted(&mut github, brief());
    github.edit(PULL, |pull| pull["body"] = json!("Fixes #1"));
    assert_eq!(verdict_of(approve(&mut github, &brief).0).payout, 100);
}

#[test]
fn authorship_is_found_past_the_part_of_a_description_that_is_kept() {
    let mut github = GitHub::default();
    github.edit(PULL, |pull| {
        pull["body"] = json!(format!("{}\n{}", "é".repeat(30_000), authorship_line(WORKER)))
    });
    let pull = submitted(&mut github, brief()).pin.unwrap().pull.unwrap();
    assert!(
        pull.worker == Some(WORKER)
            && pull.description.len() <= 4000
            && pull.description.ends_with("not shown]")
    );
}

#[test]
fn edits_and_pushes_after_submission_are_not_judged() {
    let mut github = GitHub::default();
    let brief = submitted(&mut github, brief());
    let digest = verdict_of(approve(&mut github, &brief).0).digest;

    github.edit(ISSUE, |issue| (issue["title"], issue["body"]) = (json!("EDITED"), json!("EDITED")));
    github.edit(PULL, |pull| {
        (pull["title"], pull["body"], pull["head"]["sha"]) =
            (json!("EDITED"), json!("EDITED"), json!(sha('c')));
    });
    github.files('c', json!([{"filename": "EDITED", "patch": "+EDITED"}]));

    let (judgement, prompt) = approve(&mut github, &brief);
    let prompt = prompt.unwrap();
    assert!(
        !prompt.contains("EDITED") && prompt.contains("Steps to crash") && prompt.contains("+return_early()")
    );
    assert_eq!(verdict_of(judgement).digest, digest);
    assert!(preview(&mut github, &brief).evidence.unwrap().exhibits[0].has_moved_on);
}

#[test]
fn a_pull_request_from_another_repository_is_refused() {
    let mut github = GitHub::default();
    github.serve("/repos/acme/other", json!({"id": 8}));
    let target = |repository_id| Some(Target { repository_id, branch: "main".into() });
    for (repository, target) in [("acme/other", None), ("acme/deleted", None), ("acme/widget", target(8))] {
        let brief = Brief { repository: repository.into(), target, ..brief() };
        assert_eq!(
            inspect(&mut github, &brief),
            Inspection::Refused(Refusal::RepositoryMismatch),
            "{repository}"
        );
    }
    github.fail("/repos/acme/other", 502);
    assert_eq!(
        inspect(&mut github, &Brief { repository: "acme/other".into(), ..brief() }),
        Inspection::Unreachable
    );
}

#[test]
fn a_case_that_has_its_target_and_source_asks_only_for_the_pull_request() {
    let mut github = GitHub::default();
    let brief = Brief {
        repository: "acme/old".into(),
        target: Some(Target { repository_id: 7, branch: "main".into() }),
        source_text: Some(judge::pinned_issue("Crash", "As first pinned")),
        ..brief()
    };
    let brief = submitted(&mut github, brief);
    assert_eq!(github.asked, [PULL]);
    assert!(approve(&mut github, &brief).1.unwrap().contains("[SOURCE TEXT]\n| As first pinned\n"));
}

#[test]
fn a_moved_repository_is_the_same_one_by_its_id() {
    let mut github = GitHub::default();
    github.redirect("/repos/acme/old", "/repositories/7");
    github.serve("/repositories/7", json!({"id": 7}));
    github.redirect("/repos/acme/older/pulls/2", PULL);
    github.merge(&[json!(null)], "Fix (#2)");
    github.check("test", Some("success"));
    let brief = Brief {
        repository: "acme/old".into(),
        source_url: "github.com/acme/old/issues/1".into(),
        proof_url: "github.com/acme/older/pull/2".into(),
        must_be_merged: true,
        checks_must_pass: true,
        ..brief()
    };
    assert!(pinned(&mut github, &brief).is_own_merge);
    assert_eq!(preview(&mut github, &brief).standing(), judge::Standing::Pass);
}

#[test]
fn a_source_whose_text_was_not_sent_at_funding_is_never_read() {
    let (mut github, page) = (GitHub::default(), "https://example.org/spec");
    github.serve(page, "Steps to crash");
    let on_issue = Brief { source_text: None, ..brief() };
    for brief in [Brief { source: SourceKind::Url, source_url: page.into(), ..on_issue.clone() }, on_issue] {
        assert!(!approve(&mut github, &brief).1.unwrap().contains("Steps to crash"));
    }
    assert!(!github.asked.iter().any(|path| path == ISSUE || path == page));
}

#[test]
fn a_later_inspection_does_not_publish_the_pinned_words_again() {
    let mut github = GitHub::default();
    let entered = submitted(&mut github, brief());
    let (again, first) = (pinned(&mut github, &entered), entered.pin.unwrap().pull.unwrap());
    assert_eq!([&again.title, &again.description], [""; 2]);
    assert_eq!(first.following(&again), first);
}

#[test]
fn what_is_too_large_is_refused_by_name_in_a_preview_at_entry_and_at_judging() {
    let (mut github, page) = (GitHub::default(), "https://example.org/report");
    let entered = submitted(&mut github, brief());
    github.edit(PULL, |pull| pull["labels"] = json!(" ".repeat(MAX_RECORDS)));
    github.serve(page, format!("<html>{}The report", "<i></i>".repeat(100_000)));
    for brief in [brief(), manual(EvidenceKind::Url, page)] {
        assert_eq!(preview(&mut github, &brief).facts[0].refusal, Some(Refusal::EvidenceTooLarge));
        assert_eq!(inspect(&mut github, &brief), Inspection::Refused(Refusal::EvidenceTooLarge));
    }
    assert_eq!(approve(&mut github, &entered), (Judgement::Wait(Refusal::EvidenceTooLarge), None));
}

#[test]
fn a_missing_link_is_refused_and_an_outage_is_not() {
    for (status, expected) in [
        (404, Inspection::Refused(Refusal::PullNotFound)),
        (410, Inspection::Refused(Refusal::PullNotFound)),
        (403, Inspection::Unreachable),
        (429, Inspection::Unreachable),
        (502, Inspection::Unreachable),
        (200, Inspection::Unreachable),
    ] {
        let mut github = GitHub::default();
        github.fail(PULL, status);
        assert_eq!(inspect(&mut github, &brief()), expected, "{status}");
    }
}

#[test]
fn a_pinned_pull_request_that_cannot_be_read_waits() {
    for (path, status, refusal) in [
        (PULL.into(), 404, Refusal::PullHidden),
        (PULL.into(), 451, Refusal::PullHidden),
        (PULL.into(), 403, Refusal::PullFetchFailed),
        (compare('b'), 404, Refusal::PullHidden),
        (compare('b'), 500, Refusal::FilesFetchFailed),
    ] {
        let mut github = GitHub::default();
        let brief = submitted(&mut github, brief());
        github.fail(&path, status);
        assert_eq!(approve(&mut github, &brief), (Judgement::Wait(refusal), None));
    }
}

#[test]
fn another_repository_that_takes_over_the_name_is_not_judged() {
    let mut github = GitHub::default();
    let brief = submitted(&mut github, brief());
    github.edit(PULL, |pull| pull["base"]["repo"]["id"] = json!(8));
    assert_eq!(approve(&mut github, &brief).0, Judgement::Wait(Refusal::PullHidden));
}

#[test]
fn every_kind_of_link_is_really_fetched() {
    let mut github = GitHub::default();
    github.serve("https://example.org/report", "<html><p>The report");
    let page = manual(EvidenceKind::Url, "https://example.org/report");
    let issue = manual(EvidenceKind::Issue, "https://github.com/acme/widget/issues/1");
    for (brief, expected) in
        [(page, "[SUBMITTED PAGE]\n| The report\n"), (issue, "[SUBMITTED ISSUE TEXT]\n| Steps to crash\n")]
    {
        let brief = submitted(&mut github, brief);
        assert!(approve(&mut github, &brief).1.unwrap().contains(expected), "{expected}");
    }
}

#[test]
fn an_issue_that_is_really_a_pull_request_is_refused() {
    let mut github = GitHub::default();
    github.edit(ISSUE, |issue| issue["pull_request"] = json!({}));
    let brief = manual(EvidenceKind::Issue, "https://github.com/acme/widget/issues/1");
    assert_eq!(inspect(&mut github, &brief), Inspection::Refused(Refusal::IssueIsPull));
}

#[test]
fn a_page_is_judged_and_shown_as_it_was_entered_whatever_becomes_of_it() {
    let (mut github, url) = (GitHub::default(), "https://example.org/report");
    let brief = manual(EvidenceKind::Url, url);
    assert_eq!(inspect(&mut github, &brief), Inspection::Refused(Refusal::PageNotFound));
    github.serve(url, "<html><script>nonce = 1</script>The report");
    let brief = submitted(&mut github, brief);
    github.serve(url, "<html>A better report");
    github.asked.clear();
    let (judgement, prompt) = approve(&mut github, &brief);
    assert!(prompt.unwrap().contains("[SUBMITTED PAGE]\n| The report\n"));
    assert_eq!(preview(&mut github, &brief).matches(verdict_of(judgement).digest), Some(true));
    assert_eq!(github.asked, [""; 0]);
}

#[test]
fn a_page_that_format_1_did_not_store_is_previewed_as_it_is_now() {
    let (mut github, url) = (GitHub::default(), "https://example.org/report");
    github.serve(url, "The report");
    let brief = Brief { pin: Some(escrow::Pin::default()), ..manual(EvidenceKind::Url, url) };
    assert_eq!(
        preview(&mut github, &brief).evidence.unwrap().exhibits[0].pin.page.as_deref(),
        Some("The report")
    );
}
