//! When the same call is a repeat, and when it is a new one.

use client::FailureKind;
use escrow::limits::DAY;
use escrow::{Action, Proof, Refusal, Status, Terms};
use futures_util::future::{join, join_all};
use sandbox::NodeKind;
use serde_json::json;
use workflow::outbox::{Doubt, Error, Order, Runs, Step, Withdrawal};
use workflow::terms::{Opener, from_toml};

use crate::chain::Chain;
use crate::home::{GEN, SEND, User, act, fund, open, refusal, submit, terms};
use crate::line::{Fault, Target};

fn creator_and_worker(kind: NodeKind) -> (User, User) {
    let chain = Chain::new(kind);
    (User::new(&chain, 1), User::new(&chain, 2))
}

#[test]
fn a_gateways_error_after_passing_a_payment_on_is_not_believed() {
    for kind in NodeKind::ALL {
        let (creator, _) = creator_and_worker(kind);
        let run = creator.start();
        run.line.fail(Fault::TimeOut, Target::Method(SEND));
        assert_eq!(run.perform(&open(terms())).unwrap().unwrap().id(), 1, "{kind}");
    }
}

#[test]
fn a_payment_that_was_called_unsent_and_arrives_later_is_not_made_again() {
    for kind in NodeKind::ALL {
        for arrives_before in 0..8 {
            let (creator, _) = creator_and_worker(kind);
            let first = creator.start();
            first.line.fail(Fault::Refuse, Target::Method(SEND));
            let Some(Err(Error::Failed { failure, .. })) = first.perform(&open(terms())) else {
                panic!("{kind}")
            };
            assert!(failure.kind == FailureKind::NotSent && failure.message.contains("upstream refused"));

            let second = creator.start();
            second.line.held.borrow_mut().push((arrives_before, first.line.held.take().remove(0).1));
            assert_eq!(second.perform(&open(terms())).unwrap().unwrap().id(), 1);
            second.line.deliver_held();
            assert_eq!(creator.escrowed(), GEN, "{kind}, before request {arrives_before}");
        }
    }
}

#[test]
fn a_payment_that_was_never_printed_is_reported_once_and_then_made_again() {
    let (creator, _) = creator_and_worker(NodeKind::Sandbox);
    creator.start().perform_in_silence(&open(terms()));
    creator.start().outbox.clear_finished().unwrap();
    let reports = [(); 2].map(|()| creator.perform(&open(terms())).unwrap());
    assert_eq!(reports.map(|report| (report.id(), report.is_earlier)), [(1, true), (2, false)]);

    creator.start().perform_in_silence(&open(terms()));
    creator.chain.pass_ms(DAY * 1000);
    assert_eq!(creator.open(terms()), 4);
}

#[test]
fn other_terms_under_the_same_title_and_reward_are_another_case() {
    let (creator, _) = creator_and_worker(NodeKind::Sandbox);
    creator.start().perform_in_silence(&open(terms()));
    let id = creator.open(Terms { criteria: "Something else".into(), ..terms() });
    assert_eq!((id, creator.case(2).terms.criteria.as_str()), (2, "Something else"));
}

#[test]
fn a_due_date_is_part_of_the_call_as_it_was_given() {
    let (creator, worker) = creator_and_worker(NodeKind::Sandbox);
    let (funder, hired) = (creator.key.address(), worker.key.address());
    let opening = |due: &str| {
        let text = format!(
            "title = 'Grant'\nassignee = '{hired}'\n\
             [[milestone]]\ntitle = 'One'\namount = 1\ncriteria = 'It is done'\ndue = '{due}'\n\
             [[milestone]]\ntitle = 'Two'\namount = 1\ncriteria = 'It is done too'"
        );
        let run = creator.start();
        let opener = run.line.run(Opener::on(&run.contract, funder, creator.chain.now())).unwrap().unwrap();
        Order::opening(&opener.read(from_toml(&text).unwrap(), None).unwrap())
    };
    for (first, second, is_repeat) in [
        ("10d", "10d", true),
        ("11d", "12d", false),
        ("2097-01-01", "2097-01-01", true),
        ("2097-02-01", "2097-02-02", false),
    ] {
        creator.start().perform_in_silence(&opening(first));
        creator.chain.pass_ms(60_000);
        assert_eq!(creator.perform(&opening(second)).unwrap().is_earlier, is_repeat, "{first}, {second}");
    }
}

#[test]
fn an_interrupted_claim_or_cancel_is_reported_though_the_rules_now_refuse_it() {
    let (creator, worker) = creator_and_worker(NodeKind::Testnet);
    let [staked, other] = [10, 0].map(|stake_percent| creator.open(Terms { stake_percent, ..terms() }));
    for (user, order) in [(&worker, act(staked, Action::Claim)), (&creator, act(other, Action::Cancel))] {
        user.start().perform_in_silence(&order);
        assert!(user.perform(&order).unwrap().is_earlier);
        assert!(matches!(user.perform(&order), Err(Error::NotAllowed { .. })));
    }
}

#[test]
fn an_interrupted_judging_does_not_stand_in_for_the_next_revisions() {
    let (creator, worker) = creator_and_worker(NodeKind::Sandbox);
    let id = creator.open(terms());
    worker.act(id, submit());
    creator.chain.call("sandbox_ruleByHand", json!([{ "revision": "More" }]));
    creator.start().perform_in_silence(&act(id, Action::Evaluate));
    worker.act(id, Action::Submit(Proof { url: String::new(), text: "done, and more".into() }));
    assert!(!creator.act(id, Action::Evaluate).is_earlier);
    assert_eq!(creator.case(id).status(creator.chain.now()), Status::Approved);
}

#[test]
fn twenty_machines_with_one_key_each_pay_once() {
    for kind in NodeKind::ALL {
        let (creator, _) = creator_and_worker(kind);
        let order = fund(creator.open(terms()));
        let count = if kind == NodeKind::Sandbox { 20 } else { 4 };
        let machines: Vec<User> =
            (0..count).map(|_| User::elsewhere(&creator.chain, creator.key.clone())).collect();
        let runs: Vec<_> = machines.iter().map(User::start).collect();
        let reports = runs[0].line.run(join_all(runs.iter().map(|run| run.report(&order)))).unwrap();
        assert!(reports.iter().all(Result::is_ok), "{kind}: {reports:?}");
        assert_eq!(creator.escrowed(), (1 + count) * GEN, "{kind}");
    }
}

#[test]
fn two_commands_at_once_are_two_payments_and_two_presses_are_one() {
    for (runs, expected) in [(Runs::Once, None), (Runs::UntilClosed, Some(Error::UnderWay))] {
        let (creator, _) = creator_and_worker(NodeKind::Sandbox);
        let (one, other, order) = (creator.start_as(runs), creator.start_as(runs), open(terms()));
        let (first, second) = one.line.run(join(one.report(&order), other.report(&order))).unwrap();
        assert_eq!(creator.escrowed(), if expected.is_none() { 2 * GEN } else { GEN });
        assert_eq!((first.err(), second.err()), (None, expected));
    }
}

#[test]
fn a_record_that_is_cut_off_stops_payments_until_it_is_forgotten() {
    let (creator, worker) = creator_and_worker(NodeKind::Sandbox);
    worker.open(terms());
    creator.start().perform_in_silence(&open(terms()));
    creator.texts.borrow_mut().values_mut().for_each(|text| text.truncate(100));
    let Err(Error::Doubt(Doubt::Damaged { name })) = creator.perform(&open(terms())) else { panic!() };
    creator.act(1, submit());
    creator.start().outbox.forget(&name);
    assert_eq!(creator.open(terms()), 3);
}

#[test]
fn a_payment_that_a_reset_node_has_forgotten_is_not_reported_as_made() {
    let (creator, _) = creator_and_worker(NodeKind::Sandbox);
    creator.start().perform_in_silence(&open(terms()));
    creator.chain.call("sandbox_reset", json!([]));
    User::new(&creator.chain, 1);
    assert!(matches!(creator.perform(&open(terms())), Err(Error::Doubt(Doubt::Unknown { .. }))));
    creator.overrules.set(true);
    assert_eq!(creator.open(terms()), 1);
}

#[test]
fn a_refund_that_a_claim_has_turned_into_a_request_is_not_sent() {
    let (creator, worker) = creator_and_worker(NodeKind::Sandbox);
    let [on_screen, in_dialog] = [(); 2].map(|()| creator.open(terms()));
    let seen = Some(Box::new(creator.case(on_screen)));
    worker.act(on_screen, Action::Claim);
    let cancel = Order::Act(Step { seen, ..Step::new(on_screen, None, Action::Cancel) });
    assert_eq!(creator.perform(&cancel).unwrap_err(), Error::CaseChanged);

    let run = creator.start();
    run.while_asked.set(Some(Box::new(|| drop(worker.act(in_dialog, Action::Claim)))));
    assert_eq!(run.perform(&act(in_dialog, Action::Cancel)).unwrap().unwrap_err(), Error::CaseChanged);
    assert_eq!(creator.chain.sent_by(creator.key.address()), 2);
}

#[test]
fn a_refund_that_a_claim_overtakes_in_the_queue_is_reported_as_a_request() {
    let (creator, worker) = creator_and_worker(NodeKind::Sandbox);
    let id = creator.open(terms());
    creator.chain.call("sandbox_pause", json!([true]));
    for (user, action) in [(&worker, Action::Claim), (&creator, Action::Cancel)] {
        let run = user.start();
        run.line.fail(Fault::KillAfter, Target::Method(SEND));
        assert!(run.perform(&act(id, action)).is_none());
    }
    creator.chain.call("sandbox_pause", json!([false]));
    assert_eq!(creator.act(id, Action::Cancel).record.label, "Ask to cancel case 1");
}

#[test]
fn a_payment_that_was_refused_after_its_dry_run_says_that_it_left_a_credit() {
    let (creator, worker) = creator_and_worker(NodeKind::Sandbox);
    let id = creator.open(Terms { stake_percent: 10, ..terms() });
    let run = worker.start();
    run.while_asked.set(Some(Box::new(|| drop(creator.act(id, Action::Cancel)))));
    let error = run.perform(&act(id, Action::Claim)).unwrap().unwrap_err();
    assert_eq!(
        (error.leaves_credit(), error.reason().unwrap().refusal()),
        (true, Some(Refusal::TaskNotOpen))
    );
}

#[test]
fn a_credit_is_not_withdrawn_unasked_for_a_larger_fee() {
    let (creator, _) = creator_and_worker(NodeKind::Studio);
    let collect = |reward| {
        let id = creator
            .perform(&Order::Open {
                terms: Box::new(terms()),
                reward,
                lengths: Default::default(),
                roster_revision: None,
            })
            .unwrap()
            .id();
        creator.act(id, Action::Cancel);
        let run = creator.start();
        run.line.run(run.outbox.collect(&run, &run.contract, reward)).unwrap().unwrap()
    };
    assert!(matches!(collect(100), Withdrawal::NotWorthIt { credit: 100, .. }));
    let Withdrawal::Sent(sent) = collect(10 * GEN) else { panic!() };
    assert_eq!(sent.entry.record.transfers[0].value, 10 * GEN + 100);
}

#[test]
fn an_interrupted_claim_that_has_lapsed_is_not_reported_as_made() {
    for stake_percent in [0, 10] {
        let (creator, worker) = creator_and_worker(NodeKind::Sandbox);
        let id = creator.open(Terms { stake_percent, claim_length: 3600, ..terms() });
        worker.start().perform_in_silence(&act(id, Action::Claim));
        creator.chain.pass_ms(7_200_000);
        User::new(&creator.chain, 3).act(id, Action::Claim);
        // Only a stake keeps others out.
        match worker.perform(&act(id, Action::Claim)) {
            Ok(report) => assert_eq!((stake_percent, report.is_earlier), (0, false)),
            refused => assert_eq!((stake_percent, refusal(refused)), (10, Refusal::TaskNotOpen)),
        }
    }
}

#[test]
fn an_unsent_payment_does_not_keep_its_nonce_after_a_reset() {
    let (creator, _) = creator_and_worker(NodeKind::Sandbox);
    creator.open(terms());
    let run = creator.start();
    run.line.fail(Fault::KillBefore, Target::Method(SEND));
    assert!(run.perform(&open(terms())).is_none());
    creator.chain.call("sandbox_reset", json!([]));
    User::new(&creator.chain, 1);
    assert_eq!(creator.open(terms()), 1);
}
