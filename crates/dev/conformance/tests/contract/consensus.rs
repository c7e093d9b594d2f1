//! No single node decides.

use escrow::{Decision, Declaration, Inspection, Judgement, Met, Pin};
use sandbox::testkit::Receipt;
use sandbox::{Leader, VALIDATORS};
use simulator::{Answer, Forge};

use crate::harness::*;
use crate::outside::{model, naming, on_issue, pull, web};

const EVERY_ROUND: u8 = u8::MAX;

fn with_submitted_pull(mut harness: Harness) -> Harness {
    harness.serve(&naming(WORKER));
    // With no repository there is no merge to look for, so a judging is the only block.
    harness.open(Terms { evidence: EvidenceKind::Pull, ..bounty() });
    harness.act(WORKER, 1, pull(2)).unwrap();
    harness
}

fn publishing(outcome: &impl Codec) -> Vec<u8> {
    [vec![0], outcome.to_bytes()].concat()
}

fn assert_nothing_comes_of(harness: &mut Harness, action: Action) -> Receipt {
    let before = (harness.case(1), harness.ask(query::overview()));
    let receipt = harness.attempt(WORKER, 1, action);
    assert!(!receipt.accepted, "{:?}", receipt.published);
    assert_eq!((harness.case(1), harness.ask(query::overview())), before);
    receipt
}

/// What an honest leader publishes when the model gives this payout. The validators' model is down, so it is not stored.
fn judgement(harness: &mut Harness, payout: u8) -> Judgement {
    let answer = move |role| if role == Role::Leader { Answer::Pays(payout) } else { Answer::Outage };
    harness.kit.on_prompt(move |prompt, role| model(prompt, answer(role)));
    Judgement::from_bytes(&assert_nothing_comes_of(harness, Action::Evaluate).published[0][1..]).unwrap()
}

#[test]
fn a_lying_or_malformed_leader_never_changes_a_case() {
    for mut harness in Harness::each().map(with_submitted_pull) {
        let (approval, Judgement::Decided(verdict)) =
            (judgement(&mut harness, 100), judgement(&mut harness, 40))
        else {
            panic!("the leader gave a verdict")
        };
        let forged = |edit: &dyn Fn(&mut escrow::Verdict)| {
            let mut verdict = verdict.clone();
            edit(&mut verdict);
            publishing(&Judgement::Decided(verdict))
        };
        let lies = [
            publishing(&approval),
            forged(&|verdict| verdict.payout = 60),
            forged(&|verdict| verdict.payout = 41),
            forged(&|verdict| verdict.decision = Decision::Approve),
            forged(&|verdict| verdict.digest.0[0] ^= 1),
            forged(&|verdict| verdict.reason = "x".repeat(1001)),
            forged(&|verdict| verdict.findings.clear()),
            forged(&|verdict| verdict.findings[0].met = Met::Yes),
            publishing(&Judgement::Wait(Refusal::PullHidden)),
            publishing(&Judgement::Wait(Refusal::NotMerged)),
            publishing(&Judgement::Wait(Refusal::PageDown)),
            publishing(&true),
            vec![0, 0xff, 0xff],
            b"\x01refused".to_vec(),
            b"\x02crashed".to_vec(),
            Vec::new(),
        ];
        harness.answer(Answer::Pays(40));
        for bytes in lies {
            harness.kit.set_leader(Leader::Publishes { bytes, rounds: EVERY_ROUND });
            let receipt = assert_nothing_comes_of(&mut harness, Action::Evaluate);
            assert!(receipt.rounds.iter().all(|round| round.votes == [false; VALIDATORS]));
        }

        // The same route takes the truth, so the lies fell for being lies.
        harness.kit.set_leader(Leader::Publishes { bytes: forged(&|_| ()), rounds: EVERY_ROUND });
        harness.act(WORKER, 1, Action::Evaluate).unwrap();
        assert_eq!(harness.status(1), Status::Partial);
    }
}

#[test]
fn an_honest_leader_takes_over_from_a_liar() {
    for mut harness in Harness::each().map(with_submitted_pull) {
        let bytes = publishing(&judgement(&mut harness, 100));
        harness.kit.set_leader(Leader::Publishes { bytes, rounds: 1 });
        harness.answer(Answer::Pays(0));
        assert_eq!(harness.attempt(WORKER, 1, Action::Evaluate).rounds.len(), 2);
        assert_eq!(harness.status(1), Status::Rejected);
    }
}

#[test]
fn a_leader_cannot_admit_someone_elses_pull_request() {
    for mut harness in Harness::each().map(with_submitted_pull) {
        let mut pin = harness.case(1).entries[0].work.pin.clone().unwrap();
        harness.act(WORKER, 1, Action::WithdrawSubmission).unwrap();
        harness.serve(&naming(STRANGER));
        pin.pull.as_mut().unwrap().description = normalize::authorship_line(STRANGER);
        for lie in [Inspection::Pinned(pin), Inspection::Pinned(Pin::default()), Inspection::Unreachable] {
            harness.kit.set_leader(Leader::Publishes { bytes: publishing(&lie), rounds: EVERY_ROUND });
            assert_nothing_comes_of(&mut harness, pull(2));
        }
    }
}

#[test]
fn a_leader_cannot_link_an_account_to_an_address_of_its_own() {
    for mut harness in Harness::each() {
        let mut forge = Forge::default();
        let link = Command::Link(forge.add_gist(21, WORKER, 5));
        harness.serve(&forge);
        for (address, is_accepted) in [(STRANGER, false), (WORKER, true)] {
            let bytes = publishing(&Declaration { author: simulator::author(21), address, created_at: 5 });
            harness.kit.set_leader(Leader::Publishes { bytes, rounds: EVERY_ROUND });
            assert_eq!(harness.send(STRANGER, &link, 0).accepted, is_accepted);
        }
        assert_eq!(harness.ask(query::link(21)).link.address, Some(WORKER));
    }
}

#[test]
fn validators_one_bucket_apart_do_not_agree_and_a_majority_is_needed() {
    for mut harness in Harness::each().map(with_submitted_pull) {
        let agreeing = |harness: &mut Harness, count| {
            harness.kit.on_prompt(move |prompt, role| {
                let differs = matches!(role, Role::Validator(number) if number >= count);
                model(prompt, Answer::Pays(if differs { 60 } else { 80 }))
            });
        };
        agreeing(&mut harness, 2);
        let receipt = assert_nothing_comes_of(&mut harness, Action::Evaluate);
        assert_eq!(receipt.rounds[0].votes, [true, true, false, false, false]);
        agreeing(&mut harness, 3);
        harness.act(WORKER, 1, Action::Evaluate).unwrap();
        assert_eq!(harness.case(1).entries[0].percent(), 80);
    }
}

#[test]
fn validators_who_saw_other_evidence_do_not_agree_even_on_the_same_payout() {
    for mut harness in Harness::each() {
        let contract = harness.contract;
        harness.kit.on_web(move |request, role| {
            let version = if role == Role::Leader { 1 } else { 2 };
            let mut forge = Forge { page: Some(format!("Version {version} is done.")), ..naming(WORKER) };
            forge.pull(2).head = version;
            Ok(web(request, &forge, contract))
        });
        harness.answer(Answer::Pays(100));
        harness.open(Terms { evidence: EvidenceKind::Url, ..bounty() });
        let page = Proof { url: "https://example.com/work".into(), text: String::new() };
        assert!(!harness.attempt(WORKER, 1, Action::Submit(page)).accepted);

        let id = harness.open(on_issue());
        assert!(!harness.attempt(WORKER, id, pull(2)).accepted);
    }
}

#[test]
fn malformed_model_output_is_a_failure_and_not_a_score() {
    for mut harness in Harness::each().map(with_submitted_pull) {
        for text in ["", "{}", "Out of 100, I give it 5", r#"{"decision": "REJECT", "reason": "No."}"#] {
            harness.kit.on_prompt(move |_, _| Ok(text.into()));
            assert_nothing_comes_of(&mut harness, Action::Evaluate);
        }
    }
}

#[test]
fn a_leader_that_publishes_too_much_or_bytes_that_do_not_decode_ends_the_run() {
    for dialect in sandbox::Dialect::ALL {
        let mut harness = with_submitted_pull(Harness::new(dialect));
        let mut ends_in_vm = |bytes| {
            harness.kit.set_leader(Leader::Publishes { bytes, rounds: EVERY_ROUND });
            matches!(
                assert_nothing_comes_of(&mut harness, Action::Evaluate).outcome,
                sandbox::Outcome::VmError(_)
            )
        };
        let text = |bytes| publishing(&"x".repeat(bytes));
        assert!(
            ends_in_vm(text(sandbox::MAX_LEADER_OUTPUT)) && !ends_in_vm(text(sandbox::MAX_LEADER_OUTPUT - 4))
        );
        assert_eq!(ends_in_vm(vec![0, 0xff, 0xff]), dialect == sandbox::Dialect::V03);
    }
}
