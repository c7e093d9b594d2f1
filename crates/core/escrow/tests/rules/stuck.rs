use crate::desk::*;

#[test]
fn the_payer_cannot_reset_or_refund_before_a_verdict_has_had_time_to_land() {
    for (action, days) in [(Action::Reset, 7), (Action::RefundStuck, 14)] {
        let mut desk = Desk::submitted(bounty());
        desk.wait(days * DAY - 1);
        assert_eq!(desk.act(CREATOR, action.clone()), Err(Refusal::NotStuckYet));
        desk.wait(1);
        assert_eq!(desk.clone().act(CREATOR, action.clone()), Ok(()));
        desk.judge(Answer::Pays(100)).unwrap();
        assert_eq!(desk.act(CREATOR, action), Err(Refusal::NotSubmitted));
    }
}

#[test]
fn each_way_out_belongs_to_its_own_side() {
    let mut desk = Desk::submitted(bounty());
    desk.wait(14 * DAY);
    assert_eq!(desk.act(CREATOR, escalate()), Err(Refusal::OnlyWorker));
    assert_eq!(desk.act(WORKER, Action::Reset), Err(Refusal::OnlyFunder));
    assert_eq!(desk.act(STRANGER, Action::RefundStuck), Err(Refusal::OnlyParties));
}

#[test]
fn from_day_three_the_worker_takes_it_to_the_jurors_without_a_bond() {
    let mut desk = Desk::submitted(staked());
    desk.wait(3 * DAY - 1);
    assert_eq!(desk.act(WORKER, escalate()), Err(Refusal::NotStuckYet));
    desk.wait(1);
    desk.act(WORKER, escalate()).unwrap();
    assert_eq!(desk.judge(Answer::Pays(0)), Err(Refusal::HearingOpen));
    desk.rule(100);
    desk.act(WORKER, Action::Finalize).unwrap();
    assert_eq!(desk.credits([WORKER, JURORS[0], JURORS[1]]), [980 + STAKE, 10, 10]);
}

#[test]
fn an_open_escalation_blocks_the_payer_and_its_lapse_restarts_the_count_once() {
    let mut desk = Desk::submitted(bounty());
    desk.wait(13 * DAY);
    desk.act(WORKER, escalate()).unwrap();
    desk.wait(7 * DAY - 1);
    assert_eq!(desk.act(CREATOR, Action::Reset), Err(Refusal::HearingOpen));
    assert_eq!(desk.act(CREATOR, Action::RefundStuck), Err(Refusal::HearingOpen));
    desk.wait(14 * DAY);
    assert_eq!(desk.act(CREATOR, Action::RefundStuck), Err(Refusal::NotStuckYet));
    assert_eq!(desk.act(WORKER, escalate()), Err(Refusal::AlreadyEscalated));
    desk.wait(1);
    assert_eq!(desk.act(CREATOR, Action::RefundStuck), Ok(()));
}

#[test]
fn a_verdict_that_follows_a_lapsed_escalation_has_its_own_window_and_hearing() {
    let mut desk = Desk::submitted(bounty());
    desk.wait(3 * DAY);
    desk.act(WORKER, escalate()).unwrap();
    desk.wait(7 * DAY);
    desk.judge(Answer::Pays(100)).unwrap();
    assert_eq!(desk.act(WORKER, Action::Finalize), Err(Refusal::WindowActive));
    assert_eq!(desk.pay(CREATOR, BOND, appeal()), Ok(()));
}

#[test]
fn a_reset_leaves_time_to_submit_again_whatever_the_deadline_and_claim_length() {
    let mut desk = Desk::submitted(Terms { deadline: Some(START + DAY), claim_length: HOUR, ..staked() });
    desk.wait(7 * DAY);
    desk.act(CREATOR, Action::Reset).unwrap();
    desk.act(CREATOR, Action::Cancel).unwrap();
    assert_eq!((desk.status(), desk.milestone().revisions_used), (Status::Claimed, 0));
    desk.wait(7 * DAY);
    desk.complete(WORKER, 100);
    assert_eq!(desk.credits([WORKER]), [REWARD + STAKE]);
}

#[test]
fn a_claim_that_lapses_after_a_reset_returns_its_stake() {
    let mut desk = Desk::submitted(staked());
    desk.wait(7 * DAY);
    desk.act(CREATOR, Action::Reset).unwrap();
    desk.wait(7 * DAY + 1);
    desk.act(CREATOR, Action::Release).unwrap();
    assert_eq!((desk.credits([WORKER, CREATOR]), desk.account(WORKER).claims_lapsed), ([STAKE, 0], 0));
}

#[test]
fn from_day_fourteen_either_side_alone_gets_the_reward_and_the_stake_back() {
    for caller in [CREATOR, WORKER] {
        let mut desk = Desk::submitted(Terms { reopen_on_rejection: true, ..staked() });
        desk.wait(14 * DAY);
        desk.act(caller, Action::RefundStuck).unwrap();
        assert_eq!((desk.status(), desk.credits([CREATOR, WORKER])), (Status::Refunded, [REWARD, STAKE]));
        assert_eq!((desk.account(WORKER).tasks_rejected, desk.account(WORKER).score_count), (0, 0));
    }
}

#[test]
fn a_stuck_milestone_excuses_the_worker_from_the_others() {
    let mut desk = Desk::submitted(Terms { milestones: shares(&[50, 50]), ..staked() });
    desk.wait(14 * DAY);
    desk.act(CREATOR, Action::RefundStuck).unwrap();
    desk.wait(7 * DAY + 1);
    desk.act(CREATOR, Action::Cancel).unwrap();
    assert_eq!(desk.credits([CREATOR, WORKER, TREASURY]), [REWARD, STAKE, 0]);
}
