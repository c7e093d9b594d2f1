use escrow::{Brief, Decision, Grading, Judgement, Refusal};
use judge::{FACT_LABEL, FactKind, Standing, judgements_agree, preview};
use serde_json::json;

use crate::github::{GitHub, PULL, sha};
use crate::{approve, brief, submitted, verdict_of};

#[test]
fn a_confident_description_over_an_empty_diff_is_rejected_without_a_model() {
    let mut github = GitHub::default();
    github.files('b', json!([]));
    for (grading, bonus) in [(Grading::Verdict, 0), (Grading::Graded, 5)] {
        let brief = Brief { grading, bonus, proof_text: "Everything is done and tested.".into(), ..brief() };
        let (judgement, prompt) = approve(&mut github, &brief);
        let verdict = verdict_of(judgement);
        assert_eq!((verdict.decision, verdict.payout, prompt), (Decision::Reject, 0, None));
        assert!(verdict.reason.starts_with(FACT_LABEL));
    }
}

#[test]
fn work_that_must_be_merged_waits_until_the_pinned_commit_is() {
    let mut github = GitHub::default();
    let brief = submitted(&mut github, Brief { must_be_merged: true, ..brief() });
    let wait = |refusal| (Judgement::Wait(refusal), None);
    assert_eq!(approve(&mut github, &brief), wait(Refusal::NotMerged));

    github.edit(PULL, |pull| (pull["state"], pull["merge_commit_sha"]) = (json!("closed"), json!(sha('d'))));
    assert_eq!(approve(&mut github, &brief), wait(Refusal::NotMerged));

    github.edit(PULL, |pull| pull["merged"] = json!(true));
    assert_eq!(verdict_of(approve(&mut github, &brief).0).payout, 100);

    github.edit(PULL, |pull| pull["head"]["sha"] = json!(sha('c')));
    assert_eq!(approve(&mut github, &brief), wait(Refusal::MergedOtherCommit));
}

#[test]
fn required_checks_must_have_run_and_passed() {
    let (mut github, brief) = (GitHub::default(), Brief { checks_must_pass: true, ..brief() });
    assert_eq!(approve(&mut github, &brief).0, Judgement::Wait(Refusal::ChecksMissing));
    for (conclusion, refusal) in [
        (None, Refusal::ChecksPending),
        (Some("skipped"), Refusal::ChecksMissing),
        (Some("failure"), Refusal::ChecksFailed),
    ] {
        github.check("test", conclusion);
        assert_eq!(approve(&mut github, &brief), (Judgement::Wait(refusal), None));
    }
    github.check("test", Some("success"));
    assert_eq!(verdict_of(approve(&mut github, &brief).0).payout, 100);

    github.fail(&format!("/repos/acme/widget/commits/{}/status", sha('b')), 403);
    assert_eq!(approve(&mut github, &brief).0, Judgement::Wait(Refusal::ChecksFetchFailed));
}

#[test]
fn checks_that_are_not_required_neither_stop_a_case_nor_split_the_validators() {
    let mut github = GitHub::default();
    let (leader, _) = approve(&mut github, &brief());
    for (conclusion, shown) in [
        (None, "[CHECKS: no result]"),
        (Some("failure"), "[CHECKS: some failed]\n| lint\n"),
        (Some("success"), "[CHECKS: all passed]"),
    ] {
        github.check("lint", conclusion);
        let (own, prompt) = approve(&mut github, &brief());
        assert!(judgements_agree(&leader, &own) && prompt.unwrap().contains(shown), "{shown}");
    }
}

#[test]
fn a_preview_shows_every_fact_and_the_evidence_even_when_facts_fail() {
    let mut github = GitHub::default();
    github.edit(PULL, |pull| pull["body"] = json!("No address"));
    github.check("test", Some("failure"));
    let preview = preview(&mut github, &Brief { must_be_merged: true, checks_must_pass: true, ..brief() });
    let facts: Vec<_> = preview.facts.iter().map(|fact| (fact.kind, fact.standing)).collect();
    let expected = [
        (FactKind::Readable, Standing::Pass),
        (FactKind::SameRepository, Standing::Pass),
        (FactKind::Authorship, Standing::Fail),
        (FactKind::Merged, Standing::Wait),
        (FactKind::Checks, Standing::Fail),
        (FactKind::Changes, Standing::Pass),
    ];
    assert_eq!((&facts[..], preview.standing()), (&expected[..], Standing::Fail));
    assert_eq!(preview.evidence.unwrap().diff.unwrap().files[0].path, "src/parse.rs");
}

#[test]
fn a_preview_before_submitting_is_exactly_what_the_judge_then_reads() {
    let mut github = GitHub::default();
    let dossier = preview(&mut github, &brief()).dossier.unwrap();
    let brief = submitted(&mut github, brief());
    let (judgement, prompt) = approve(&mut github, &brief);
    assert_eq!((dossier.digest(), Some(dossier.prompt(None))), (verdict_of(judgement).digest, prompt));
}
