//! Agreements, hearings and leaving, timed so as to lock someone in or shut someone out.

use crate::scenario::*;

/// The funders and the front-runner's payee agree on more than its verdict.
fn agree_on(scenario: &mut Scenario, percent: u8) {
    for funder in scenario.case().funders.clone() {
        scenario.act_on(1, funder.address, award(percent)).unwrap();
    }
    scenario.act_on(1, WORKER, agree(percent)).unwrap();
}

#[test]
fn an_agreement_that_a_rival_holds_up_lapses_so_that_a_co_funder_gets_out() {
    for rivals_verdict in [Answer::Pays(20), Answer::Outage] {
        let mut scenario = Scenario::race(&[WORKER, RIVAL]);
        scenario.pay(BACKER, 9 * REWARD, Action::Fund).unwrap();
        scenario.land(1, 40);
        agree_on(&mut scenario, 60);
        scenario.merge(2);
        let _ = scenario.judge_on(2, rivals_verdict);
        scenario.act(BACKER, Action::Leave).unwrap();

        scenario.opens_after(39 * DAY, Refusal::AwardWaiting, |it| it.act_on(1, BACKER, Action::Finalize));
        scenario.wait(14 * DAY);
        scenario.act(BACKER, Action::Leave).unwrap();
        assert_eq!(scenario.credits([WORKER, BACKER]), [4000, 5400]);
    }
}

#[test]
fn unmerged_work_with_no_verdict_gets_its_hearing_in_a_closing_case_whoever_is_due_to_be_paid() {
    let mut scenario = Scenario::race(&[WORKER, RIVAL]);
    scenario.land(1, 20);
    scenario.wait(DAY - 1);
    let entry = scenario.join(MATE);
    agree_on(&mut scenario, 21);
    scenario.act(CREATOR, Action::Cancel).unwrap();
    scenario.wait(19 * DAY);
    assert_eq!(scenario.pay_on(entry, MATE, BOND, escalate()), Ok(()));

    scenario.wait(2 * DAY);
    assert_eq!(scenario.act(CREATOR, Action::Cancel), Err(Refusal::CancelAlreadyRequested));
    scenario.rule(100);
    scenario.wait(14 * DAY);
    scenario.act(CREATOR, Action::Cancel).unwrap();
    assert_eq!(scenario.credits([CREATOR, MATE]), [0, REWARD - FEE + BOND]);
}

#[test]
fn a_co_funder_cannot_outlast_a_verdict_that_came_in_time_by_one_hearing_after_another() {
    let mut scenario = Scenario::race(&[WORKER, MATE]);
    scenario.pay(BACKER, 99 * REWARD, Action::Fund).unwrap();
    scenario.act(BACKER, Action::Leave).unwrap();
    scenario.wait(15 * DAY);
    scenario.land(1, 100);
    scenario.wait(DAY - 1);
    scenario.pay_on(1, CREATOR, BOND, appeal()).unwrap();
    scenario.wait(18 * DAY - 1);
    scenario.merge(2);
    scenario.record(2).unwrap();
    scenario.pay_on(2, MATE, BOND, escalate()).unwrap();

    scenario.wait(18 * DAY - 1);
    assert!(scenario.case().leave_due(&scenario.case().funders[1]) < Some(scenario.world().now));
    assert_eq!(scenario.act(BACKER, Action::Leave), Err(Refusal::LeaveAlreadyRequested));
    scenario.wait(1);
    assert_eq!(scenario.act(BACKER, Action::Leave), Err(Refusal::LeaveAlreadyRequested));
    scenario.finalize(1).unwrap();
    assert_eq!(scenario.credits([WORKER, BACKER]), [100 * REWARD, 0]);
}

/// Entry 1 is due to be paid and waits for entry 2's hearing. Entry 3 was rejected too late to appeal, 14 days ago.
fn with_a_rejection_that_was_shut_out() -> Scenario {
    let mut scenario = Scenario::race(&[WORKER, RIVAL, MATE]);
    scenario.land(1, 20);
    scenario.wait(DAY - 1);
    scenario.pay_on(2, RIVAL, BOND, escalate()).unwrap();
    scenario.wait(DAY + 1);
    scenario.land(3, 0);
    assert_eq!(scenario.clone().pay_on(3, MATE, BOND, appeal()), Err(Refusal::PaymentDue));
    scenario.wait(14 * DAY);
    assert_eq!(scenario.finalize(3), Err(Refusal::PaymentDue));
    scenario
}

#[test]
fn cancelling_does_not_let_a_rejection_be_ended_that_could_never_be_appealed() {
    let mut scenario = with_a_rejection_that_was_shut_out();
    scenario.act(CREATOR, Action::Cancel).unwrap();
    assert_eq!(scenario.act_on(3, CREATOR, Action::Finalize), Err(Refusal::PaymentDue));
    scenario.wait(3 * DAY);
    scenario.finalize(1).unwrap();
    assert_eq!(scenario.pay_on(3, MATE, BOND, appeal()), Ok(()));
}

#[test]
fn an_agreement_made_after_payment_fell_due_gives_such_a_rejection_a_whole_new_window() {
    for is_closing in [false, true] {
        let mut scenario = with_a_rejection_that_was_shut_out();
        if is_closing {
            scenario.act(CREATOR, Action::Cancel).unwrap();
        }
        agree_on(&mut scenario, 90);
        scenario.wait(14 * DAY - 1);
        assert_eq!(scenario.clone().pay_on(3, MATE, BOND, appeal()), Ok(()));
        assert_eq!(scenario.finalize(1), Err(Refusal::AwardWaiting));
        assert_eq!(scenario.finalize(3), Err(Refusal::WindowActive));
        scenario.wait(1);
        assert_eq!(scenario.finalize(3), Ok(()));
    }
}

#[test]
fn a_rejection_whose_window_outlasts_an_agreements_time_for_appeals_is_not_ended() {
    let mut scenario = Scenario::race(&[WORKER, RIVAL]);
    scenario.land(1, 20);
    agree_on(&mut scenario, 90);
    scenario.wait(7 * DAY + 1);
    scenario.land(2, 0);
    scenario.wait(14 * DAY);
    assert_eq!(scenario.finalize(2), Err(Refusal::PaymentDue));
}

#[test]
fn another_entrys_agreement_does_not_hold_the_front_runner_up() {
    let mut scenario = Scenario::race(&[WORKER, MATE, RIVAL]);
    scenario.land(1, 100);
    scenario.act_on(2, CREATOR, award(1)).unwrap();
    scenario.act_on(2, MATE, agree(1)).unwrap();
    scenario.wait(8 * DAY);
    scenario.merge(3);
    scenario.record(3).unwrap();
    assert_eq!(scenario.pay_on(3, RIVAL, BOND, escalate()), Err(Refusal::PaymentDue));
    assert_eq!(scenario.finalize(2), Err(Refusal::AwardWaiting));
    scenario.finalize(1).unwrap();
    assert_eq!(scenario.credits([WORKER]), [REWARD]);
}
