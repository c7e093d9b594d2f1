//! Which entry is ahead, and what its payment waits for.

use std::cmp::Reverse;

use crate::scenario::*;

#[test]
fn the_front_runner_has_the_highest_payout_then_the_earliest_merge_then_the_lowest_number() {
    let mut scenario = Scenario::race(&(0..6).map(fresh).collect::<Vec<_>>());
    scenario.wait(HOUR);
    for (entry, payout, merged_after, ahead) in [
        (1, 0, 0, None),
        (5, 40, 0, Some(5)),
        (2, 60, 9, Some(2)),
        (4, 60, 8, Some(4)),
        (6, 60, 8, Some(4)),
        (3, 60, 8, Some(3)),
    ] {
        scenario.pull(entry).merged_at = Some(START + merged_after);
        scenario.judge_on(entry, Answer::Pays(payout)).unwrap();
        assert_eq!(scenario.milestone().front_runner(), ahead);
    }
    scenario.wait(DAY);
    assert_eq!(scenario.finalize(4), Err(Refusal::NotFrontRunner));
    assert_eq!(scenario.finalize(3), Ok(()));
}

#[test]
fn merged_work_is_ahead_of_unmerged_work_with_the_same_payout() {
    let mut scenario = Scenario::opened(on_issue());
    let (unmerged, merged) = (scenario.join(RIVAL), scenario.join(WORKER));
    scenario.judge_on(unmerged, Answer::Pays(100)).unwrap();
    scenario.land(merged, 100);
    assert_eq!(scenario.milestone().front_runner(), Some(merged));
}

#[test]
fn each_time_the_front_runner_falls_the_best_of_the_rest_is_ahead() {
    let mut scenario = Scenario::race(&(1..=70).map(fresh).collect::<Vec<_>>());
    scenario.wait(HOUR);
    let mut order = Vec::new();
    for entry in (0..70).map(|step| step * 37 % 70 + 1) {
        let (payout, merged_at) = (limits::PAYOUTS[entry as usize * 5 % 6], START + u64::from(entry * 3 % 7));
        scenario.pull(entry).merged_at = Some(merged_at);
        scenario.judge_on(entry, Answer::Pays(payout)).unwrap();
        order.extend((payout > 0).then_some((Reverse(payout), merged_at, entry)));
    }
    order.sort();
    scenario.act(CREATOR, Action::Cancel).unwrap();
    for (.., entry) in order {
        assert_eq!(scenario.milestone().front_runner(), Some(entry));
        scenario.act_on(entry, fresh(entry), Action::WithdrawSubmission).unwrap();
    }
    assert_eq!(scenario.milestone().front_runner(), None);
}

#[test]
fn the_next_in_line_gets_a_whole_window_when_the_front_runner_is_overturned() {
    let mut scenario = Scenario::race(&[RIVAL, WORKER]);
    [1, 2].into_iter().for_each(|entry| scenario.land(entry, 100));
    scenario.pay_on(1, CREATOR, BOND, appeal()).unwrap();
    scenario.wait(10 * DAY);
    assert_eq!(scenario.enter_new(MATE, pull_by(MATE)), Err(Refusal::EntriesClosed));
    scenario.rule_on(1, 0);
    assert_eq!(scenario.enter_new(MATE, pull_by(MATE)), Ok(3));
    assert_eq!(scenario.clone().pay_on(2, CREATOR, BOND, appeal()), Ok(()));
    scenario.opens_after(11 * DAY, Refusal::RivalWaiting, |it| it.finalize(2));
    assert_eq!(scenario.credits([WORKER, RIVAL, CREATOR]), [REWARD - FEE, 0, BOND]);
}

#[test]
fn a_milestone_takes_no_entry_once_the_front_runners_window_has_ended() {
    let mut scenario = Scenario::race(&[WORKER]);
    scenario.land(1, 100);
    scenario.wait(DAY - 1);
    assert_eq!(scenario.enter_new(RIVAL, pull_by(RIVAL)), Ok(2));
    scenario.wait(1);
    assert_eq!(scenario.enter_new(MATE, pull_by(MATE).merged(START)), Err(Refusal::EntriesClosed));
    assert_eq!(scenario.finalize(1), Ok(()));
}

#[test]
fn payment_waits_five_days_for_a_merged_rival_that_has_no_verdict() {
    let mut scenario = Scenario::race(&[WORKER, RIVAL]);
    scenario.land(1, 60);
    scenario.wait(HOUR);
    scenario.merge(2);
    scenario.record(2).unwrap();
    let mut judged = scenario.clone();
    scenario.opens_after(5 * DAY + HOUR, Refusal::RivalWaiting, |it| it.finalize(1));
    assert_eq!(scenario.credits([WORKER]), [600]);

    judged.wait(5 * DAY - 1);
    judged.judge_on(2, Answer::Pays(100)).unwrap();
    assert_eq!(judged.finalize(1), Err(Refusal::NotFrontRunner));
    judged.settle();
    assert_eq!(judged.credits([WORKER, RIVAL]), [0, REWARD]);
}

#[test]
fn a_merged_rival_that_no_model_will_judge_reaches_the_jurors_in_time() {
    let mut scenario = Scenario::race(&[RIVAL]);
    scenario.land(1, 100);
    let earlier = scenario.enter_new(WORKER, pull_by(WORKER).merged(START)).unwrap();
    scenario.opens_after(3 * DAY, Refusal::NotStuckYet, |it| it.pay_on(earlier, WORKER, BOND, escalate()));
    scenario.opens_after(21 * DAY, Refusal::RivalWaiting, |it| it.finalize(1));
}

#[test]
fn a_merge_that_is_recorded_after_the_window_does_not_put_the_payment_off() {
    let mut scenario = Scenario::race(&[WORKER, RIVAL]);
    scenario.land(1, 100);
    scenario.wait(5 * DAY);
    scenario.merge(2);
    scenario.record(2).unwrap();
    assert_eq!(scenario.finalize(1), Ok(()));
}

#[test]
fn payment_waits_for_hearings_that_were_opened_in_time_and_for_no_other() {
    let mut scenario = Scenario::race(&[WORKER, RIVAL, MATE, BACKER]);
    scenario.land(1, 100);
    scenario.land(4, 0);
    scenario.wait(DAY - 1);
    scenario.pay_on(2, RIVAL, BOND, escalate()).unwrap();
    scenario.wait(1);
    assert_eq!(scenario.pay_on(3, MATE, BOND, escalate()), Err(Refusal::PaymentDue));
    assert_eq!(scenario.pay_on(4, BACKER, BOND, appeal()), Err(Refusal::PaymentDue));
    assert_eq!(scenario.finalize(1), Err(Refusal::RivalWaiting));
    scenario.rule_on(2, 0);
    scenario.finalize(1).unwrap();
    assert_eq!(scenario.credits([WORKER, RIVAL]), [REWARD, 0]);
}

#[test]
fn only_payment_waits_for_another_entrys_hearing() {
    let mut scenario = Scenario::race(&[RIVAL]);
    scenario.pay(RIVAL, BOND, escalate()).unwrap();
    let entry = scenario.join(WORKER);
    scenario.land(entry, 60);
    scenario.pay_on(entry, WORKER, BOND, appeal()).unwrap();
    scenario.rule_on(entry, 100);
    assert_eq!(
        [scenario.entry_status(1), scenario.entry_status(entry)],
        [EntryStatus::Appealed, EntryStatus::Approved]
    );
}

#[test]
fn hearings_that_ran_out_together_are_closed_a_few_at_a_time() {
    let mut scenario = Scenario::race(&(1..=8).map(fresh).collect::<Vec<_>>());
    (1..=7).for_each(|entry| scenario.pay_on(entry, fresh(entry), BOND, escalate()).unwrap());
    scenario.wait(18 * DAY);
    scenario.merge(8);
    assert_eq!(scenario.judge_on(8, Answer::Pays(100)), Err(Refusal::HearingsToClose));
    (0..2).for_each(|_| scenario.act(STRANGER, Action::Release).unwrap());
    assert_eq!(scenario.world().registry().deposits, BOND);
    scenario.judge_on(8, Answer::Pays(100)).unwrap();
    assert_eq!(scenario.credits([fresh(1), fresh(7)]), [BOND, BOND]);
}

#[test]
fn an_early_entry_that_is_revised_into_a_copy_does_not_win_the_tie() {
    let mut scenario = Scenario::opened(Terms { reopen_on_rejection: true, ..bounty() });
    scenario.act(RIVAL, Action::Submit(text("Soon."))).unwrap();
    scenario.judge_on(1, Answer::Revision).unwrap();
    scenario.act(WORKER, Action::Submit(text("It is done."))).unwrap();
    scenario.judge_on(2, Answer::Pays(100)).unwrap();
    scenario.wait(1);
    scenario.act(RIVAL, Action::Resubmit(text("It is done!"))).unwrap();
    scenario.judge_on(1, Answer::Pays(100)).unwrap();
    assert_eq!(scenario.milestone().front_runner(), Some(2));
}
