//! A co-funder who wants their share back while work is under way.

use crate::scenario::*;

fn leave(scenario: &mut Scenario) -> Result<(), Refusal> {
    scenario.act(BACKER, Action::Leave)
}

/// The backer, who doubled the reward, has asked to leave after the worker entered.
fn leaving() -> Scenario {
    let mut scenario = Scenario::race(&[WORKER]);
    scenario.pay(BACKER, REWARD, Action::Fund).unwrap();
    leave(&mut scenario).unwrap();
    scenario
}

#[test]
fn leaving_fixes_a_date_for_that_share_alone_and_closes_nothing() {
    let mut scenario = leaving();
    assert_eq!(
        (scenario.case().funders[1].leaves_at, scenario.credits([BACKER])),
        (Some(START + 14 * DAY), [0])
    );
    for newcomer in (0..18).map(fresh) {
        scenario.wait(DAY);
        scenario.claim(newcomer);
        scenario.join(newcomer);
    }
    scenario.opens_after(19 * DAY + 1, Refusal::LeaveAlreadyRequested, leave);
    scenario.land(1, 100);
    scenario.settle();
    assert_eq!(scenario.credits([BACKER, WORKER, CREATOR]), [REWARD, REWARD, 0]);
}

#[test]
fn a_leaver_pays_their_part_of_work_that_is_approved_in_time() {
    let mut scenario = leaving();
    scenario.wait(19 * DAY);
    scenario.land(1, 60);
    scenario.wait(100 * DAY);
    assert_eq!(leave(&mut scenario), Err(Refusal::LeaveAlreadyRequested));
    scenario.finalize(1).unwrap();
    leave(&mut scenario).unwrap();
    assert_eq!((scenario.credits([WORKER, BACKER]), scenario.case().held()), ([1200, 400], 400));
}

#[test]
fn a_leaver_waits_for_the_time_to_appeal_and_for_the_hearing() {
    let mut scenario = leaving();
    scenario.wait(19 * DAY);
    scenario.land(1, 0);
    let mut appealed = scenario.clone();
    scenario.opens_after(33 * DAY, Refusal::LeaveAlreadyRequested, leave);

    appealed.wait(14 * DAY - 1);
    appealed.pay(WORKER, 2 * BOND, appeal()).unwrap();
    appealed.opens_after(51 * DAY - 1, Refusal::LeaveAlreadyRequested, leave);
}

#[test]
fn newcomers_hearings_do_not_keep_a_leaver_past_51_days() {
    let mut scenario = leaving();
    for newcomer in (0..5).map(fresh) {
        scenario.wait(10 * DAY);
        scenario.join(newcomer);
        scenario.pay(newcomer, 2 * BOND, escalate()).unwrap();
    }
    scenario.opens_after(59 * DAY, Refusal::LeaveAlreadyRequested, leave);
    assert_eq!(scenario.credits([BACKER]), [REWARD]);
}

#[test]
fn a_leaver_goes_at_once_when_no_work_is_left() {
    let mut scenario = leaving();
    scenario.act(WORKER, Action::WithdrawSubmission).unwrap();
    leave(&mut scenario).unwrap();
    assert_eq!((scenario.credits([BACKER]), scenario.status()), ([REWARD], Status::Open));
}

#[test]
fn adding_funds_takes_a_request_to_leave_back() {
    let mut scenario = leaving();
    scenario.pay(BACKER, 1, Action::Fund).unwrap();
    scenario.wait(60 * DAY);
    leave(&mut scenario).unwrap();
    assert_eq!(
        (scenario.case().funders[1].leaves_at, scenario.credits([BACKER])),
        (Some(START + 74 * DAY), [0])
    );
}

#[test]
fn a_leaver_waits_for_a_hired_workers_claim_as_it_was_when_they_asked() {
    let mut scenario = Scenario::claimed(hire());
    scenario.pay(BACKER, REWARD, Action::Fund).unwrap();
    leave(&mut scenario).unwrap();
    scenario.act(CREATOR, Action::Extend { deadline: START + 365 * DAY }).unwrap();
    scenario.opens_after(35 * DAY + 1, Refusal::LeaveAlreadyRequested, leave);
}

#[test]
fn the_creator_cannot_lock_a_co_funder_in_by_extending_a_hire() {
    for deadline in [None, Some(START + 90 * DAY)] {
        let mut scenario = Scenario::claimed(Terms { deadline, ..hire() });
        scenario.act(CREATOR, Action::Extend { deadline: limits::LATEST_DEADLINE }).unwrap();
        scenario.pay(BACKER, REWARD, Action::Fund).unwrap();
        leave(&mut scenario).unwrap();
        assert_eq!(scenario.case().funders[1].leaves_at, deadline.or(Some(START + 30 * DAY)));
    }
}

#[test]
fn a_share_that_is_free_to_go_leaves_before_new_work_can_count_on_it() {
    let mut scenario = leaving();
    scenario.wait(19 * DAY);
    scenario.join(RIVAL);
    assert_eq!(scenario.case().held(), 2 * REWARD);
    scenario.wait(1);
    scenario.join(MATE);
    assert_eq!((scenario.case().held(), scenario.credits([BACKER])), (REWARD, [REWARD]));
}

#[test]
fn a_first_request_to_cancel_or_leave_counts_however_many_hearings_are_still_to_be_closed() {
    let mut scenario = Scenario::opened(merge_bounty());
    scenario.pay(BACKER, REWARD, Action::Fund).unwrap();
    for squatter in (0..8).map(fresh) {
        scenario.join(squatter);
        scenario.pay(squatter, 2 * BOND, escalate()).unwrap();
    }
    scenario.wait(18 * DAY);
    leave(&mut scenario).unwrap();
    scenario.act(CREATOR, Action::Cancel).unwrap();
    let case = scenario.case();
    assert_eq!(case.milestones[0].race.hearings, 2);
    assert_eq!([case.funders[1].leaves_at, case.canceled.map(|it| it.date)], [Some(START + 32 * DAY); 2]);
}

#[test]
fn a_co_funder_waits_for_the_appeal_of_a_timely_verdict_that_was_shut_out() {
    let mut scenario = Scenario::race(&[WORKER, MATE, RIVAL]);
    scenario.pay(BACKER, 99 * REWARD, Action::Fund).unwrap();
    scenario.act(BACKER, Action::Leave).unwrap();
    scenario.wait(18 * DAY - 3600);
    scenario.land(2, 20);
    scenario.wait(DAY - 60);
    scenario.pay_on(3, RIVAL, BOND, escalate()).unwrap();
    scenario.wait(120);
    scenario.land(1, 0);
    assert_eq!(scenario.pay_on(1, WORKER, BOND, appeal()), Err(Refusal::PaymentDue));
    scenario.wait(18 * DAY);
    scenario.finalize(2).unwrap();
    scenario.pay_on(1, WORKER, BOND, appeal()).unwrap();
    scenario.wait(15 * DAY);
    assert_eq!(scenario.act(BACKER, Action::Leave), Err(Refusal::LeaveAlreadyRequested));
    scenario.rule_on(1, 100);
    scenario.wait(DAY);
    scenario.finalize(1).unwrap();
    assert_eq!(scenario.entry(1).paid, 80 * (REWARD - FEE));
}

#[test]
fn the_jurors_fee_for_a_share_that_has_left_does_not_come_from_the_other_shares() {
    let mut scenario = Scenario::race(&[WORKER]);
    scenario.pay(BACKER, 99 * REWARD, Action::Fund).unwrap();
    scenario.act(BACKER, Action::Leave).unwrap();
    scenario.wait(53 * DAY);
    scenario.land(1, 0);
    scenario.pay(WORKER, BOND, appeal()).unwrap();
    scenario.wait(6 * DAY);
    scenario.act(BACKER, Action::Leave).unwrap();
    scenario.rule(100);
    scenario.finalize(1).unwrap();
    assert_eq!((scenario.entry(1).paid, scenario.milestone().fees), (REWARD - FEE, FEE));
}
