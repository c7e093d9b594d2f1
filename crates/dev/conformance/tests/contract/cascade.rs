//! The methods kept from Cascade, whose milestones count from 0, whose views are JSON text and whose errors are sentences.

use serde_json::json;
use simulator::{Answer, Link};

use crate::stage::*;

const PAGE: &str = "https://example.com/work";
const ALLOCATIONS: &str = r#"[
    {"amount": 10000000000000000001, "criteria": "It is designed", "title": "Design"},
    {"amount": "500", "criteria": "It is built"}
]"#;
const FIRST: Wei = 10 * GEN + 1;

fn with_project(mut stage: Stage) -> Stage {
    stage.serve(Link::Commit(1), WORKER);
    let create = call!("create_project", WORKER.to_string(), ALLOCATIONS);
    assert_eq!(stage.write(CREATOR, &create, FIRST + 500), Ok(1u8.into()));
    stage
}

fn submit(project: u8, index: u8) -> Call {
    call!("submit_milestone_evidence", project, index, "Say \"done\"\n", PAGE)
}

fn json_view(stage: &Stage, call: &Call) -> serde_json::Value {
    serde_json::from_str(stage.view(call).unwrap().as_str().unwrap()).unwrap()
}

fn score_all_readings(stage: &mut Stage, score: u8) {
    stage.kit.on_prompt(move |_, _| Ok(json!({"score": score, "reason": "As scripted."}).to_string()));
}

#[test]
fn a_graded_milestone_pays_its_bucket_and_refunds_the_rest() {
    for mut stage in Stage::each().map(with_project) {
        stage.write(WORKER, &submit(1, 0), 0).unwrap();
        assert_eq!(
            json_view(&stage, &call!("get_project", 1u8))["milestones"][0]["status"],
            "awaiting_score"
        );
        score_all_readings(&mut stage, 70);
        stage.write(STRANGER, &call!("evaluate_milestone", 1u8, 1u8), 0).unwrap();
        stage.kit.advance(DAY);
        stage.write(STRANGER, &call!("finalize_milestone", 1u8, 1u8), 0).unwrap();

        assert_eq!(stage.case(1).milestones[0].verdict.as_ref().unwrap().readings.len(), 3);
        assert_eq!((stage.withdraw(WORKER), stage.withdraw(CREATOR)), (8 * GEN, 2 * GEN + 1));
        let milestones = json!([
            {"allocation": FIRST, "released": 8 * GEN, "status": "scored", "score": 80, "attempt": 1,
             "description": "Say \"done\"", "evidence_url": PAGE},
            {"allocation": 500, "released": 0, "status": "open", "score": null, "attempt": 0,
             "description": "", "evidence_url": ""},
        ]);
        assert_eq!(
            json_view(&stage, &call!("get_project", 1u8)),
            json!({"contractor": WORKER.to_string(), "payer": CREATOR.to_string(), "total_allocated": FIRST + 500,
                   "total_released": 8 * GEN, "milestones": milestones})
        );
        assert_eq!(stage.view(&call!("get_project_count")), Ok(1u8.into()));
    }
}

#[test]
fn three_good_scores_from_three_payers_earn_the_bonus() {
    for mut stage in Stage::each() {
        stage.serve(Link::Commit(1), WORKER);
        for (project, score) in (1..).zip([100, 80, 95, 85]) {
            let create = call!("create_project", WORKER, r#"[{"amount": 100, "criteria": "It is done"}]"#);
            stage.write(person(10 + project), &create, 100).unwrap();
            stage.write(WORKER, &submit(project, 0), 0).unwrap();
            score_all_readings(&mut stage, score);
            stage.act(WORKER, project.into(), Action::Evaluate).unwrap();
            stage.kit.advance(DAY);
            stage.act(WORKER, project.into(), Action::Finalize).unwrap();
        }
        assert_eq!(
            stage.case(4).milestones[0].verdict.as_ref().map(|it| (it.score, it.bonus)),
            Some((90, 5))
        );
        let recent = |worker: Value, count: u8| json_view(&stage, &call!("get_recent_scores", worker, count));
        let as_integer =
            Value::Int(alloy_primitives::U160::from_be_slice(WORKER.as_slice()).to_string().parse().unwrap());
        assert_eq!(recent(as_integer, 3), json!([80, 100, 100]));
        assert_eq!((recent(WORKER.into(), 0), recent(STRANGER.into(), 3)), (json!([]), json!([])));
        assert_eq!(stage.view(&call!("get_score_count", WORKER)), Ok(4u8.into()));
    }
}

#[test]
fn a_stuck_milestone_is_reset_or_refunded_only_after_its_wait() {
    for mut stage in Stage::each().map(with_project) {
        let (reset, refund) =
            (call!("reset_stuck_milestone", 1u8, 1u8), call!("refund_stuck_milestone", 1u8, 1u8));
        let second = |stage: &Stage| json_view(stage, &call!("get_project", 1u8))["milestones"][1].clone();
        stage.answer(Answer::Outage);
        stage.write(WORKER, &submit(1, 1), 0).unwrap();
        assert_eq!(stage.write(CREATOR, &reset, 0), refused(Refusal::NotStuckYet));
        stage.kit.advance(7 * DAY);
        assert_eq!(stage.write(CREATOR, &refund, 0), refused(Refusal::NotStuckYet));
        stage.write(CREATOR, &reset, 0).unwrap();
        assert_eq!(
            (&second(&stage)["status"], &second(&stage)["evidence_url"]),
            (&json!("open"), &json!(""))
        );

        stage.write(WORKER, &submit(1, 1), 0).unwrap();
        stage.kit.advance(14 * DAY);
        stage.write(CREATOR, &refund, 0).unwrap();
        assert_eq!((&second(&stage)["status"], &second(&stage)["attempt"]), (&json!("refunded"), &json!(2)));
        assert_eq!(stage.withdraw(CREATOR), 500);
    }
}

#[test]
fn errors_keep_their_sentences() {
    for mut stage in Stage::each().map(with_project) {
        let reset = |index: u8| call!("reset_stuck_milestone", 1u8, index);
        assert_eq!(stage.view(&call!("get_project", 9u8)), Err("project not found".into()));
        stage.write(WORKER, &submit(1, 0), 0).unwrap();
        for (caller, call, sentence) in [
            (WORKER, submit(9, 0), "project not found"),
            (WORKER, submit(1, 2), "milestone index out of range"),
            (WORKER, submit(1, 0), "milestone is not open for new evidence"),
            (STRANGER, submit(1, 1), "only the project's contractor can submit evidence"),
            (STRANGER, reset(0), "only the project's payer can recover a stuck milestone"),
            (CREATOR, reset(1), "milestone is not stuck awaiting a score"),
        ] {
            assert_eq!(stage.write(caller, &call, 0), Err(sentence.into()));
        }
    }
}

#[test]
fn a_project_needs_the_payers_criteria_and_its_whole_deposit() {
    for mut stage in Stage::each() {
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
            assert_eq!(stage.write(CREATOR, &create, 100), refused(refusal), "{allocations}");
            assert_eq!(stage.withdraw(CREATOR), 100);
        }
        stage.write(CREATOR, &call!("create_project", WORKER, one("60")), 100).unwrap();
        assert_eq!((stage.case(1).reward(), stage.credit(CREATOR)), (60, 40));
    }
}
