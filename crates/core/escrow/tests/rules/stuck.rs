//! A hire's entry that gets no verdict.

use crate::scenario::*;

#[test]
fn the_payer_cannot_reset_or_refund_before_a_verdict_has_had_time_to_land() {
    for (action, days) in [(Action::Reset, 7), (Action::RefundStuck, 14)] {
        let mut scenario = Scenario::submitted(hire());
        scenario.wait(days * DAY - 1);
        assert_eq!(scenario.act(CREATOR, action.clone()), Err(Refusal::NotStuckYet));
        scenario.wait(1);
        assert_eq!(scenario.clone().act(CREATOR, action.clone()), Ok(()));
        scenario.judge(Answer::Pays(100)).unwrap();
        assert_eq!(scenario.act(CREATOR, action), Err(Refusal::NotSubmitted));
    }
}

#[test]
fn each_way_out_belongs_to_its_own_side() {
    let mut scenario = Scenario::submitted(hire());
    scenario.wait(14 * DAY);
    assert_eq!(scenario.act(CREATOR, escalate()), Err(Refusal::OnlyWorker));
    assert_eq!(scenario.act(WORKER, Action::Reset), Err(Refusal::OnlyCreator));
    scenario.pay(BACKER, REWARD, Action::Fund).unwrap();
    for (caller, action) in
        [(STRANGER, Action::RefundStuck), (BACKER, Action::RefundStuck), (BACKER, Action::Reset)]
    {
        assert_eq!(scenario.act(caller, action), Err(Refusal::OnlyCreator));
    }
}

#[test]
fn from_day_three_a_hired_worker_takes_it_to_the_jurors_without_a_bond() {
    let mut scenario = Scenario::submitted(staked_hire());
    scenario.wait(3 * DAY - 1);
    assert_eq!(scenario.act(WORKER, escalate()), Err(Refusal::NotStuckYet));
    scenario.wait(1);
    scenario.act(WORKER, escalate()).unwrap();
    assert_eq!(scenario.judge(Answer::Pays(0)), Err(Refusal::HearingOpen));
    scenario.rule(100);
    scenario.act(WORKER, Action::Finalize).unwrap();
    assert_eq!(scenario.credits([WORKER, JURORS[0], JURORS[1]]), [980 + STAKE, 10, 10]);
}

#[test]
fn an_open_escalation_blocks_the_payer_and_its_lapse_restarts_the_count_once() {
    let mut scenario = Scenario::submitted(hire());
    scenario.wait(13 * DAY);
    scenario.act(WORKER, escalate()).unwrap();
    scenario.wait(18 * DAY - 1);
    assert_eq!(scenario.act(CREATOR, Action::Reset), Err(Refusal::HearingOpen));
    assert_eq!(scenario.act(CREATOR, Action::RefundStuck), Err(Refusal::HearingOpen));
    scenario.wait(14 * DAY);
    assert_eq!(scenario.act(CREATOR, Action::RefundStuck), Err(Refusal::NotStuckYet));
    assert_eq!(scenario.act(WORKER, escalate()), Err(Refusal::AlreadyEscalated));
    scenario.wait(1);
    assert_eq!(scenario.act(CREATOR, Action::RefundStuck), Ok(()));
}

#[test]
fn a_verdict_that_follows_a_lapsed_escalation_has_its_own_window_and_hearing() {
    let mut scenario = Scenario::submitted(hire());
    scenario.wait(3 * DAY);
    scenario.act(WORKER, escalate()).unwrap();
    scenario.wait(18 * DAY);
    scenario.judge(Answer::Pays(100)).unwrap();
    assert_eq!(scenario.act(WORKER, Action::Finalize), Err(Refusal::WindowActive));
    assert_eq!(scenario.pay(CREATOR, BOND, appeal()), Ok(()));
}

#[test]
fn a_reset_leaves_time_to_submit_again_whatever_the_deadline_and_claim_length() {
    let mut scenario =
        Scenario::submitted(Terms { deadline: Some(START + DAY), claim_length: HOUR, ..staked_hire() });
    scenario.wait(7 * DAY);
    scenario.act(CREATOR, Action::Reset).unwrap();
    assert_eq!(scenario.act(CREATOR, Action::Cancel), Err(Refusal::CancelAlreadyRequested));
    assert_eq!((scenario.status(), scenario.entry(1).revisions_used), (Status::Claimed, 0));
    scenario.wait(7 * DAY);
    scenario.complete(WORKER, 100);
    assert_eq!(scenario.credits([WORKER]), [REWARD + STAKE]);
}

#[test]
fn a_claim_that_lapses_after_a_reset_returns_its_stake() {
    let mut scenario = Scenario::submitted(staked_hire());
    scenario.wait(7 * DAY);
    scenario.act(CREATOR, Action::Reset).unwrap();
    scenario.wait(23 * DAY + 1);
    scenario.act(CREATOR, Action::Release).unwrap();
    assert_eq!(
        (scenario.credits([WORKER, CREATOR]), scenario.account(WORKER).claims_lapsed),
        ([STAKE, 0], 0)
    );
}

#[test]
fn from_day_fourteen_either_side_alone_gets_the_reward_and_the_stake_back() {
    for caller in [CREATOR, WORKER] {
        let mut scenario = Scenario::submitted(Terms { reopen_on_rejection: true, ..staked_hire() });
        scenario.wait(14 * DAY);
        scenario.act(caller, Action::RefundStuck).unwrap();
        assert_eq!(
            (scenario.status(), scenario.credits([CREATOR, WORKER])),
            (Status::Refunded, [REWARD, STAKE])
        );
        assert_eq!((scenario.account(WORKER).tasks_rejected, scenario.account(WORKER).score_count), (0, 0));
    }
}

#[test]
fn a_stuck_milestone_excuses_the_worker_from_the_others() {
    let mut scenario = Scenario::submitted(Terms { milestones: shares(&[50, 50]), ..staked_hire() });
    scenario.wait(14 * DAY);
    scenario.act(CREATOR, Action::RefundStuck).unwrap();
    scenario.wait(30 * DAY + 1);
    scenario.act(CREATOR, Action::Cancel).unwrap();
    assert_eq!(scenario.credits([CREATOR, WORKER, TREASURY]), [REWARD, STAKE, 0]);
}
