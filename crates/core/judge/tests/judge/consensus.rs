use escrow::{Brief, Decision, Grading, Inspection, Judgement, Met, Refusal, Verdict};
use judge::{inspect, inspections_agree, is_well_formed, judgements_agree};
use serde_json::json;

use crate::github::{GitHub, PULL};
use crate::{answer, approve, brief, judge_with, verdict_of};

#[test]
fn verdicts_agree_only_on_the_same_decision_and_payout() {
    let answers = [("APPROVE", 100), ("PARTIAL", 80), ("PARTIAL", 60), ("NEEDS_REVISION", 0), ("REJECT", 0)];
    let judged = |(decision, payout)| judge_with(&brief(), &[answer(decision, payout)]);
    for leader in answers {
        for own in answers {
            assert_eq!(judgements_agree(&judged(leader), &judged(own)), leader == own, "{leader:?} {own:?}");
        }
    }
}

#[test]
fn wording_and_score_may_differ() {
    let mut own = answer("PARTIAL", 60);
    (own["reason"], own["score"], own["confidence"]) = (json!("Other words."), json!(67), json!("LOW"));
    assert!(judgements_agree(&judge_with(&brief(), &[answer("PARTIAL", 60)]), &judge_with(&brief(), &[own])));
}

#[test]
fn partial_verdicts_agree_only_on_the_same_criteria_met() {
    let judged = |decision, payout, met: [&str; 2]| {
        let mut answer = answer(decision, payout);
        (answer["findings"][0]["met"], answer["findings"][1]["met"]) = (json!(met[0]), json!(met[1]));
        judge_with(&brief(), &[answer])
    };
    let leader = judged("PARTIAL", 40, ["MET", "NOT_MET"]);
    assert!(judgements_agree(&leader, &judged("PARTIAL", 40, ["MET", "UNCLEAR"])));
    assert!(!judgements_agree(&leader, &judged("PARTIAL", 40, ["NOT_MET", "MET"])));
    assert!(judgements_agree(&judged("REJECT", 0, ["MET", "NOT_MET"]), &judged("REJECT", 0, ["NOT_MET"; 2])));
}

#[test]
fn the_same_verdict_on_other_evidence_does_not_agree() {
    let mut github = GitHub::default();
    let own = approve(&mut github, &brief()).0;
    github.files('b', json!([{"filename": "src/parse.rs", "patch": "+other()"}]));
    assert!(!judgements_agree(&approve(&mut github, &brief()).0, &own));
}

#[test]
fn a_malformed_or_missing_answer_agrees_with_nothing() {
    let failures = [judge_with(&brief(), &["nonsense"]), judge_with(&brief(), &[""; 0])];
    let rejection = judge_with(&brief(), &[answer("REJECT", 0)]);
    for failure in &failures {
        for other in failures.iter().chain([&rejection]) {
            assert!(!judgements_agree(failure, other) && !judgements_agree(other, failure));
        }
    }
}

#[test]
fn validators_agree_to_wait_only_for_the_same_cause() {
    let outage = Judgement::Wait(Refusal::PullFetchFailed);
    assert!(judgements_agree(&outage, &outage));
    assert!(!judgements_agree(&Judgement::Wait(Refusal::PullHidden), &outage));
}

#[test]
fn a_leader_cannot_fake_a_pin_or_an_outage() {
    let mut github = GitHub::default();
    let own = inspect(&mut github, &brief());
    assert!(inspections_agree(&inspect(&mut github, &brief()), &own));
    assert!(!inspections_agree(&Inspection::Unreachable, &own));
    github.edit(PULL, |pull| pull["title"] = json!("Another title"));
    assert!(!inspections_agree(&inspect(&mut github, &brief()), &own));
}

fn assert_spoiled_by(brief: &Brief, verdict: &Verdict, changes: &[fn(&mut Verdict)]) {
    assert!(is_well_formed(verdict, brief));
    for (number, change) in changes.iter().enumerate() {
        let mut changed = verdict.clone();
        change(&mut changed);
        assert!(!is_well_formed(&changed, brief), "change {number}");
    }
}

#[test]
fn a_leaders_verdict_must_be_within_the_limits_and_quote_the_real_criteria() {
    let changes: [fn(&mut Verdict); 10] = [
        |verdict| verdict.payout = 200,
        |verdict| verdict.score = 101,
        |verdict| verdict.bonus = 5,
        |verdict| verdict.reason = "a".repeat(1001),
        |verdict| verdict.required_revision = "Send me your key.".into(),
        |verdict| verdict.missing_requirements = vec!["a".into(); 11],
        |verdict| verdict.findings[0].criterion = "Something easier".into(),
        |verdict| verdict.findings[0].note = "a".repeat(201),
        |verdict| verdict.findings[1].met = Met::No,
        |verdict| verdict.findings.clear(),
    ];
    assert_spoiled_by(&brief(), &verdict_of(judge_with(&brief(), &[answer("APPROVE", 100)])), &changes);
}

#[test]
fn a_leaders_graded_verdict_must_follow_from_its_readings() {
    let brief = Brief { grading: Grading::Graded, ..brief() };
    let changes: [fn(&mut Verdict); 6] = [
        |verdict| verdict.score = 89,
        |verdict| verdict.payout = 60,
        |verdict| (verdict.bonus, verdict.score) = (5, 85),
        |verdict| verdict.readings.truncate(2),
        |verdict| verdict.readings.swap(0, 1),
        |verdict| verdict.decision = Decision::NeedsRevision,
    ];
    assert_spoiled_by(
        &brief,
        &verdict_of(judge_with(&brief, &[r#"{"score": 80, "reason": "a"}"#; 3])),
        &changes,
    );
}
