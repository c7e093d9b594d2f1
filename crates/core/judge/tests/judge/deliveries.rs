//! Several links, pinned together and judged on one budget.

use escrow::{Brief, EvidenceKind, Inspection, Judgement, Pack, Refusal};
use judge::{FactKind, inspect, preview};
use normalize::DIFF_BUDGET;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::github::{GitHub, PULL, compare, sha};
use crate::{approve, manual, seeded, submitted};

const HOME: &str = "https://github.com/acme/widget";
const PAGE: &str = "https://example.com/report";

fn hire(links: &[&str]) -> Brief {
    let links: Vec<String> = links
        .iter()
        .map(|link| if link.starts_with('/') { format!("{HOME}{link}") } else { link.to_string() })
        .collect();
    Brief { takes_several: true, prove_authorship: false, ..manual(EvidenceKind::Pull, &links.join(" ")) }
}

fn raw(path: &str) -> String {
    format!("https://raw.githubusercontent.com/acme/widget/{}/{path}", sha('e'))
}

impl GitHub {
    fn add_pull(&mut self, number: u64, head: char, files: Value) {
        let mut pull = self.body(PULL);
        (pull["number"], pull["head"]["sha"]) = (json!(number), json!(sha(head)));
        self.serve(&format!("/repos/acme/widget/pulls/{number}"), pull);
        self.files(head, files);
    }

    /// The tag `v2` is one commit after `v1`, and has these files.
    fn add_release(&mut self, files: &[(&str, &str)]) {
        self.serve("/repos/acme/widget/commits/v1", json!({"sha": sha('a'), "parents": []}));
        self.serve("/repos/acme/widget/commits/v2", json!({"sha": sha('e'), "parents": [{"sha": sha('a')}]}));
        self.files('e', json!([{"filename": "src/range.rs", "patch": "@@\n+in_range()"}]));
        let tree: Value = files.iter().map(|(path, _)| json!({"path": path, "type": "blob"})).collect();
        self.serve(&format!("/repos/acme/widget/git/trees/{}", sha('e')), json!({ "tree": tree }));
        files.iter().for_each(|(path, text)| self.serve(&raw(path), text));
    }
}

fn with_everything() -> (GitHub, Brief) {
    let mut github = GitHub::default();
    github.add_pull(3, 'c', json!([{"filename": "tests/invented.rs", "patch": "@@\n+second_pull()"}]));
    github.add_release(&[("README.md", "Folder readme"), ("logo.png", "\0PNG")]);
    github.serve(PAGE, "Page text");
    (github, hire(&["/pull/2", "/pull/3", "/compare/v1...v2", "/tree/v2", PAGE, "/issues/1"]))
}

#[test]
fn every_part_is_judged_as_it_was_pinned() {
    let (mut github, brief) = with_everything();
    let brief = submitted(&mut github, brief);
    let digest = preview(&mut github, &brief).dossier.unwrap().digest();
    github.serve(PAGE, "Rewritten");
    github.serve(&raw("README.md"), "Rewritten");
    github.serve("/repos/acme/widget/commits/v2", json!({"sha": sha('f')}));
    github.add_pull(3, 'f', json!([{"filename": "x", "patch": "@@\n+Rewritten"}]));
    let (Judgement::Decided(verdict), Some(prompt)) = approve(&mut github, &brief) else {
        panic!("no verdict")
    };
    for shown in [
        "JUDGED TOGETHER: 6]",
        "+return_early()",
        "+second_pull()",
        "+in_range()",
        "Files shown: 1 of 2\n|\n| ==> README.md <==\n| Folder readme",
        "Not shown:\n| logo.png",
        "[PART 5]\n[SUBMITTED PAGE]\n| Page text",
        "Steps to crash",
        "[PART 2]\n[PULL REQUEST STATE: open, not merged]\n[IT HAS OTHER COMMITS NOW",
    ] {
        assert!(prompt.contains(shown), "{shown}\n{prompt}");
    }
    assert!(!prompt.contains("Rewritten"));
    assert_eq!((verdict.digest, verdict.findings[1].file.as_str()), (digest, "tests/invented.rs"));
}

#[test]
fn a_link_that_cannot_be_read_is_refused_and_named() {
    for (link, refusal) in [
        ("https://example.com/report.bin", Refusal::NotText),
        ("https://example.com/gone", Refusal::PageNotFound),
        ("/pull/9", Refusal::PullNotFound),
        ("/compare/v1...v9", Refusal::CommitNotFound),
        ("/compare/v2...v2", Refusal::EmptyDiff),
        ("/commit/v1", Refusal::FirstCommit),
        ("/tree/v2", Refusal::NotText),
    ] {
        let (mut github, brief) = (GitHub::default(), hire(&["/pull/2", link]));
        github.add_release(&[("report.pdf", "%PDF-1.7")]);
        github.serve("https://example.com/report.bin", "%PDF-1.7");
        assert_eq!(inspect(&mut github, &brief), Inspection::Refused(refusal), "{link}");
        let fact = preview(&mut github, &brief).facts[0];
        assert_eq!(fact.refusal, Some(refusal));
        assert!(fact.link_in(&brief).unwrap().ends_with(link));
    }
}

#[test]
fn a_range_must_be_in_the_cases_repository() {
    let (mut github, _) = with_everything();
    let in_repository = |name: &str| Brief { repository: name.into(), ..hire(&["/commit/v2"]) };
    assert_eq!(
        inspect(&mut github, &in_repository("acme/other")),
        Inspection::Refused(Refusal::RepositoryMismatch)
    );
    assert!(approve(&mut github, &in_repository("acme/widget")).1.unwrap().contains("+in_range()"));
}

#[test]
fn a_merge_settles_quality_only_if_all_of_the_work_is_merged() {
    let (mut github, _) = with_everything();
    github.merge(&[json!({"id": 5})], "Fix");
    for (links, is_scope_only) in
        [(&["/pull/2"][..], true), (&["/pull/2", "/pull/3"], false), (&["/pull/2", PAGE], false)]
    {
        let brief = Brief { repository: "acme/widget".into(), ..hire(links) };
        assert_eq!(preview(&mut github, &brief).evidence.unwrap().is_scope_only, is_scope_only);
    }
}

#[test]
fn required_checks_must_pass_on_each_pull_request_of_a_hire() {
    let (mut github, _) = with_everything();
    github.check("unit", Some("success"));
    let commit = format!("/repos/acme/widget/commits/{}", sha('c'));
    github.serve(
        &format!("{commit}/check-runs"),
        json!({"check_runs": [{"name": "unit", "conclusion": "failure"}]}),
    );
    github.serve(&format!("{commit}/status"), json!({"statuses": []}));
    let brief = Brief { checks_must_pass: true, ..hire(&["/pull/2", "/pull/3"]) };
    assert_eq!(approve(&mut github, &brief), (Judgement::Wait(Refusal::ChecksFailed), None));
    let facts = preview(&mut github, &brief).facts;
    let of_checks: Vec<_> = facts.iter().filter(|it| it.kind == FactKind::Checks).map(|it| it.link).collect();
    assert_eq!(of_checks, [Some(1)]);
}

#[test]
fn the_checks_of_joined_work_are_those_of_the_part_that_was_merged_last() {
    let (mut github, _) = with_everything();
    github.check("unit", Some("failure"));
    let commit = format!("/repos/acme/widget/commits/{}", sha('c'));
    github.serve(
        &format!("{commit}/check-runs"),
        json!({"check_runs": [{"name": "unit", "conclusion": "success"}]}),
    );
    github.serve(&format!("{commit}/status"), json!({"statuses": []}));
    let joined = submitted(&mut github, Brief { checks_must_pass: true, ..hire(&["/pull/3", "/pull/2"]) });
    let waits = [1, 3].map(|merged_at| {
        let mut brief = Brief { pays_author: true, ..joined.clone() };
        let pin = brief.pin.as_mut().unwrap();
        pin.pull.as_mut().unwrap().merged_at = Some(2);
        pin.parts[0].pull.as_mut().unwrap().merged_at = Some(merged_at);
        approve(&mut github, &brief).0 == Judgement::Wait(Refusal::ChecksFailed)
    });
    assert_eq!(waits, [false, true]);
}

#[test]
fn reading_an_entry_again_reads_no_page() {
    let (mut github, brief) = with_everything();
    let brief = submitted(&mut github, brief);
    github.asked.clear();
    assert!(matches!(inspect(&mut github, &brief), Inspection::Pinned(pin) if pin.parts.is_empty()));
    assert_eq!(github.asked, [PULL]);
}

#[test]
fn replies_share_one_limit() {
    let mut github = GitHub::default();
    let files = json!([{"filename": "big.rs", "patch": "x".repeat(12 << 20)}]);
    github.serve(&compare('b'), json!({ "files": files }));
    github.add_pull(3, 'c', files);
    let too_large = (Judgement::Wait(Refusal::EvidenceTooLarge), None);
    assert_eq!(approve(&mut github, &hire(&["/pull/2", "/pull/3"])), too_large);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn any_delivery_keeps_within_the_budgets_and_shows_some_of_each_part(
        pulls in prop::collection::vec((1..200_usize, 1..400_usize), 1..6),
        pages in prop::collection::vec(1..40_000_usize, 0..6),
    ) {
        let (mut github, mut links) = (GitHub::default(), Vec::new());
        github.edit(PULL, |pull| (pull["title"], pull["body"]) = (json!("𝔱".repeat(256)), json!("b\n".repeat(9000))));
        for ((number, head), (files, lines)) in (3..).zip('1'..).zip(&pulls) {
            let file = |at| json!({"filename": format!("src/{head}/{at}.rs"), "patch": "+line\n".repeat(*lines)});
            github.add_pull(number, head, (0..*files).map(file).collect());
            links.push(format!("/pull/{number}"));
        }
        for (at, length) in pages.iter().enumerate() {
            links.push(format!("{PAGE}/{at}"));
            github.serve(&format!("{PAGE}/{at}"), "é".repeat(*length));
        }
        let brief = submitted(&mut github, hire(&links.iter().map(String::as_str).collect::<Vec<_>>()));
        let pin = brief.pin.as_ref().unwrap();
        // What is left of a leader's 32,768 bytes is for the keys.
        prop_assert!(pin.packed().len() + 300 * links.len() < 32_768);
        prop_assert!(pin.parts.iter().all(|part| part.pull.is_some() || part.text.starts_with('é')));
        let evidence = preview(&mut github, &brief).evidence.unwrap();
        let files = || evidence.diffs().flat_map(|diff| &diff.files);
        prop_assert!(files().map(|file| file.patch.len() + file.path.len()).sum::<usize>() <= DIFF_BUDGET);
        for ((diff, (count, _)), head) in evidence.diffs().zip(&pulls).zip('1'..) {
            let folder = format!("src/{head}/");
            prop_assert!(diff.files.iter().all(|file| file.path.starts_with(&folder)));
            prop_assert!(diff.files.iter().any(|file| !file.patch.is_empty()));
            prop_assert_eq!(diff.may_have_more_files(), diff.files.len() < *count);
        }
    }
}
