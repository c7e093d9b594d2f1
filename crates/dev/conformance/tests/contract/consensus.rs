//! No single node decides.

use escrow::{Decision, Inspection, Judgement, Pin};
use sandbox::testkit::Receipt;
use sandbox::{Leader, VALIDATORS};
use simulator::{Answer, Link};

use crate::outside::{model, on_issue, pull, web};
use crate::stage::*;

const EVERY_ROUND: u8 = u8::MAX;

fn with_submitted_pull(mut stage: Stage) -> Stage {
    stage.serve(Link::Commit(1), WORKER);
    stage.open(on_issue());
    stage.act(WORKER, 1, pull(2)).unwrap();
    stage
}

fn publishing(outcome: &impl Codec) -> Vec<u8> {
    [vec![0], outcome.to_bytes()].concat()
}

fn assert_nothing_comes_of(stage: &mut Stage, action: Action) -> Receipt {
    let before = (stage.case(1), stage.ask(query::overview()));
    let receipt = stage.attempt(WORKER, 1, action);
    assert!(!receipt.accepted, "{:?}", receipt.published);
    assert_eq!((stage.case(1), stage.ask(query::overview())), before);
    receipt
}

/// What an honest leader publishes when the model gives this payout. The validators' model is down, so it is not stored.
fn judgement(stage: &mut Stage, payout: u8) -> Judgement {
    let answer = move |seat| if seat == Seat::Leader { Answer::Pays(payout) } else { Answer::Outage };
    stage.kit.on_prompt(move |prompt, seat| model(prompt, answer(seat)));
    Judgement::from_bytes(&assert_nothing_comes_of(stage, Action::Evaluate).published[0][1..]).unwrap()
}

#[test]
fn a_lying_or_malformed_leader_never_changes_a_case() {
    for mut stage in Stage::each().map(with_submitted_pull) {
        let (approval, Judgement::Decided { verdict, pin }) =
            (judgement(&mut stage, 100), judgement(&mut stage, 40))
        else {
            panic!("the leader gave a verdict")
        };
        let forged = |edit: &dyn Fn(&mut escrow::Verdict, &mut Pin)| {
            let (mut verdict, mut pin) = (verdict.clone(), pin.clone());
            edit(&mut verdict, &mut pin);
            publishing(&Judgement::Decided { verdict, pin })
        };
        let lies = [
            publishing(&approval),
            forged(&|verdict, _| verdict.payout = 60),
            forged(&|verdict, _| verdict.payout = 41),
            forged(&|verdict, _| verdict.decision = Decision::Approve),
            forged(&|verdict, _| verdict.digest.0[0] ^= 1),
            forged(&|verdict, _| verdict.reason = "x".repeat(1001)),
            forged(&|verdict, _| verdict.findings.clear()),
            forged(&|_, pin| pin.pull.as_mut().unwrap().number += 1),
            publishing(&Judgement::Invalid(Refusal::PullNotFound)),
            publishing(&Judgement::Wait(Refusal::NotMerged)),
            publishing(&Judgement::PageDown),
            publishing(&true),
            vec![0, 0xff, 0xff],
            b"\x01refused".to_vec(),
            b"\x02crashed".to_vec(),
            Vec::new(),
        ];
        stage.answer(Answer::Pays(40));
        for bytes in lies {
            stage.kit.set_leader(Leader::Publishes { bytes, rounds: EVERY_ROUND });
            let receipt = assert_nothing_comes_of(&mut stage, Action::Evaluate);
            assert!(receipt.rounds.iter().all(|round| round.votes == [false; VALIDATORS]));
        }

        // The same route takes the truth, so the lies fell for being lies.
        stage.kit.set_leader(Leader::Publishes { bytes: forged(&|_, _| ()), rounds: EVERY_ROUND });
        stage.act(WORKER, 1, Action::Evaluate).unwrap();
        assert_eq!(stage.case(1).status(), Status::Partial);
    }
}

#[test]
fn an_honest_leader_takes_over_from_a_liar() {
    for mut stage in Stage::each().map(with_submitted_pull) {
        let bytes = publishing(&judgement(&mut stage, 100));
        stage.kit.set_leader(Leader::Publishes { bytes, rounds: 1 });
        stage.answer(Answer::Pays(0));
        assert_eq!(stage.attempt(WORKER, 1, Action::Evaluate).rounds.len(), 2);
        assert_eq!(stage.case(1).status(), Status::Rejected);
    }
}

#[test]
fn a_leader_cannot_admit_someone_elses_pull_request() {
    for mut stage in Stage::each().map(with_submitted_pull) {
        let mut pin = stage.case(1).milestones[0].submission.clone().unwrap().pin.unwrap();
        stage.act(WORKER, 1, Action::WithdrawSubmission).unwrap();
        stage.serve(Link::Commit(1), STRANGER);
        pin.pull.as_mut().unwrap().description = normalize::authorship_line(STRANGER);
        for lie in [Inspection::Pinned(pin), Inspection::Pinned(Pin::default()), Inspection::Unreachable] {
            stage.kit.set_leader(Leader::Publishes { bytes: publishing(&lie), rounds: EVERY_ROUND });
            assert_nothing_comes_of(&mut stage, pull(2));
        }
    }
}

#[test]
fn validators_one_bucket_apart_do_not_agree_and_a_majority_is_needed() {
    for mut stage in Stage::each().map(with_submitted_pull) {
        let agreeing = |stage: &mut Stage, count| {
            stage.kit.on_prompt(move |prompt, seat| {
                let differs = matches!(seat, Seat::Validator(number) if number >= count);
                model(prompt, Answer::Pays(if differs { 60 } else { 80 }))
            });
        };
        agreeing(&mut stage, 2);
        let receipt = assert_nothing_comes_of(&mut stage, Action::Evaluate);
        assert_eq!(receipt.rounds[0].votes, [true, true, false, false, false]);
        agreeing(&mut stage, 3);
        stage.act(WORKER, 1, Action::Evaluate).unwrap();
        assert_eq!(stage.case(1).milestones[0].award.unwrap().payout, 80);
    }
}

#[test]
fn validators_who_saw_other_evidence_do_not_agree_even_on_the_same_payout() {
    for mut stage in Stage::each() {
        let version = |seat| Link::Commit(if seat == Seat::Leader { 1 } else { 2 });
        stage.kit.on_web(move |request, seat| Ok(web(request, version(seat), WORKER)));
        stage.answer(Answer::Pays(100));
        stage.open(Terms { evidence: EvidenceKind::Url, ..bounty() });
        let page = Proof { url: "https://example.com/work".into(), text: String::new() };
        stage.act(WORKER, 1, Action::Submit(page)).unwrap();
        assert_nothing_comes_of(&mut stage, Action::Evaluate);

        let id = stage.open(on_issue());
        assert!(!stage.attempt(WORKER, id, pull(2)).accepted);
    }
}

#[test]
fn malformed_model_output_is_a_failure_and_not_a_score() {
    for mut stage in Stage::each().map(with_submitted_pull) {
        for text in ["", "{}", "Out of 100, I give it 5", r#"{"decision": "REJECT", "reason": "No."}"#] {
            stage.kit.on_prompt(move |_, _| Ok(text.into()));
            assert_nothing_comes_of(&mut stage, Action::Evaluate);
        }
    }
}
