//! The methods kept from Cascade, whose milestones count from 0, whose views are JSON text and whose errors are sentences.

use serde_json::json;
use simulator::Answer;

use crate::harness::*;
use crate::outside::naming;

const PAGE: &str = "https://example.com/work";
const ALLOCATIONS: &str = r#"[
    {"amount": 10000000000000000001, "criteria": "It is designed", "title": "Design"},
    {"amount": "500", "criteria": "It is built"}
]"#;
const FIRST: Wei = 10 * GEN + 1;

fn with_project(mut harness: Harness) -> Harness {
    harness.serve(&naming(WORKER));
    let create = call!("create_project", WORKER.to_string(), ALLOCATIONS);
    assert_eq!(harness.write(CREATOR, &create, FIRST + 500), Ok(1u8.into()));
    harness
}

fn submit(project: u8, index: u8) -> Call {
    call!("submit_milestone_evidence", project, index, "Say \"done\"\n", PAGE)
}

fn json_view(harness: &Harness, call: &Call) -> serde_json::Value {
    serde_json::from_str(harness.view(call).unwrap().as_str().unwrap()).unwrap()
}

pub(crate) fn score_all_readings(harness: &mut Harness, score: u8) {
    harness.kit.on_prompt(move |_, _| Ok(json!({"score": score, "reason": "As scripted."}).to_string()));
}

#[test]
fn a_graded_milestone_pays_its_bucket_and_refunds_the_rest() {
    for mut harness in Harness::each().map(with_project) {
        harness.write(WORKER, &submit(1, 0), 0).unwrap();
        assert_eq!(
            json_view(&harness, &call!("get_project", 1u8))["milestones"][0]["status"],
            "awaiting_score"
        );
        score_all_readings(&mut harness, 70);
        harness.write(STRANGER, &call!("evaluate_milestone", 1u8, 1u8), 0).unwrap();
        harness.kit.advance(DAY);
        harness.write(STRANGER, &call!("finalize_milestone", 1u8, 1u8), 0).unwrap();

        assert_eq!(harness.case(1).entries[0].verdict().unwrap().readings.len(), 3);
        assert_eq!((harness.withdraw(WORKER), harness.withdraw(CREATOR)), (8 * GEN, 2 * GEN + 1));
        let milestones = json!([
            {"allocation": FIRST, "released": 8 * GEN, "status": "scored", "score": 80, "attempt": 1,
             "description": "Say \"done\"", "evidence_url": PAGE},
            {"allocation": 500, "released": 0, "status": "open", "score": null, "attempt": 0,
             "description": "", "evidence_url": ""},
        ]);
        assert_eq!(
            json_view(&harness, &call!("get_project", 1u8)),
            json!({"contractor": WORKER.to_string(), "payer": CREATOR.to_string(), "total_allocated": FIRST + 500,
                   "total_released": 8 * GEN, "milestones": milestones})
        );
        assert_eq!(harness.view(&call!("get_project_count")), Ok(1u8.into()));
    }
}

#[test]
fn three_good_scores_from_three_payers_earn_the_bonus() {
    for mut harness in Harness::each() {
        harness.serve(&naming(WORKER));
        for (project, score) in (1..).zip([100, 80, 95, 85]) {
            let create = call!("create_project", WORKER, r#"[{"amount": 100, "criteria": "It is done"}]"#);
            harness.write(person(10 + project), &create, 100).unwrap();
            harness.write(WORKER, &submit(project, 0), 0).unwrap();
            score_all_readings(&mut harness, score);
            harness.act(WORKER, project.into(), Action::Evaluate).unwrap();
            harness.kit.advance(DAY);
            harness.act(WORKER, project.into(), Action::Finalize).unwrap();
        }
        assert_eq!(harness.case(4).entries[0].verdict().map(|it| (it.score, it.bonus)), Some((90, 5)));
        let recent =
            |worker: Value, count: u8| json_view(&harness, &call!("get_recent_scores", worker, count));
        let as_integer =
            Value::Int(alloy_primitives::U160::from_be_slice(WORKER.as_slice()).to_string().parse().unwrap());
        assert_eq!(recent(as_integer, 3), json!([80, 100, 100]));
        assert_eq!((recent(WORKER.into(), 0), recent(STRANGER.into(), 3)), (json!([]), json!([])));
        assert_eq!(harness.view(&call!("get_score_count", WORKER)), Ok(4u8.into()));
    }
}

#[test]
fn a_stuck_milestone_is_reset_or_refunded_only_after_its_wait() {
    for mut harness in Harness::each().map(with_project) {
        let (reset, refund) =
            (call!("reset_stuck_milestone", 1u8, 1u8), call!("refund_stuck_milestone", 1u8, 1u8));
        let second =
            |harness: &Harness| json_view(harness, &call!("get_project", 1u8))["milestones"][1].clone();
        harness.answer(Answer::Outage);
        harness.write(WORKER, &submit(1, 1), 0).unwrap();
        assert_eq!(harness.write(CREATOR, &reset, 0), refused(Refusal::NotStuckYet));
        harness.kit.advance(7 * DAY);
        assert_eq!(harness.write(CREATOR, &refund, 0), refused(Refusal::NotStuckYet));
        harness.write(CREATOR, &reset, 0).unwrap();
        assert_eq!(
            (&second(&harness)["status"], &second(&harness)["evidence_url"]),
            (&json!("open"), &json!(""))
        );

        harness.write(WORKER, &submit(1, 1), 0).unwrap();
        harness.kit.advance(14 * DAY);
        harness.write(CREATOR, &refund, 0).unwrap();
        assert_eq!(
            (&second(&harness)["status"], &second(&harness)["attempt"]),
            (&json!("refunded"), &json!(2))
        );
        assert_eq!(harness.withdraw(CREATOR), 500);
    }
}

#[test]
fn errors_keep_their_sentences() {
    for mut harness in Harness::each().map(with_project) {
        let reset = |index: u8| call!("reset_stuck_milestone", 1u8, index);
        assert_eq!(harness.view(&call!("get_project", 9u8)), Err("project not found".into()));
        harness.write(WORKER, &submit(1, 0), 0).unwrap();
        for (caller, call, sentence) in [
            (WORKER, submit(9, 0), "project not found"),
            (WORKER, submit(1, 2), "milestone index out of range"),
            (WORKER, submit(1, 0), "milestone is not open for new evidence"),
            (STRANGER, submit(1, 1), "only the project's contractor can submit evidence"),
            (STRANGER, reset(0), "only the project's payer can recover a stuck milestone"),
            (CREATOR, reset(1), "milestone is not stuck awaiting a score"),
        ] {
            assert_eq!(harness.write(caller, &call, 0), Err(sentence.into()));
        }
    }
}

#[test]
fn a_project_needs_the_payers_criteria_and_its_whole_deposit() {
    for mut harness in Harness::each() {
        let one = |amount| format!(r#"[{{"amount": {amount}, "criteria": "It is done"}}]"#);
        let bad = [
            ("[60, 40]".to_string(), Refusal::MilestoneCriteriaRequired),
            ("[]".into(), Refusal::MilestoneRequired),
            ("[{".into(), Refusal::MilestoneRequired),
            (one("0"), Refusal::InvalidMilestoneShare),
            (one("-100"), Refusal::InvalidMilestoneShare),
            (one("99.5"), Refusal::InvalidMilestoneShare),
            (one("101"), Refusal::InsufficientDeposit),
        ];
        for (allocations, refusal) in bad {
            let create = call!("create_project", WORKER, allocations.as_str());
            assert_eq!(harness.write(CREATOR, &create, 100), refused(refusal), "{allocations}");
            assert_eq!(harness.withdraw(CREATOR), 100);
        }
        harness.write(CREATOR, &call!("create_project", WORKER, one("60")), 100).unwrap();
        assert_eq!((harness.case(1).reward(), harness.credit(CREATOR)), (60, 40));
    }
}
