//! Work that is merged after jurors have weighed it.

use super::*;

/// The author pushes, the maintainer merges, and both are recorded.
fn push_and_merge(race: &mut Race, entry: u32, number: u64) {
    race.forge.pull(number).head += 1;
    race.forge.pull(number).merged_at = Some(race.harness.kit.time());
    race.on(entry, WORKER, 0, Action::Record).unwrap();
    assert!(race.harness.case(1).entries[entry as usize - 1].merge.is_some());
}

#[test]
fn a_head_that_is_merged_after_the_jurors_voted_gets_a_verdict_before_the_refund() {
    let play = |harness| {
        let mut race = race(harness);
        race.enter(1, WORKER, workers());
        race.escalate(1, WORKER).unwrap();
        race.act(CREATOR, Action::Cancel).unwrap();
        race.vote(1, 0);
        race.at(DAY);
        push_and_merge(&mut race, 1, 1);
        for action in [Action::Evaluate, Action::WithdrawSubmission] {
            assert_eq!(race.on(1, WORKER, 0, action), refused(Refusal::HearingOpen));
        }
        race.on(1, CREATOR, 0, Action::Finalize).unwrap();
        assert_eq!(race.on(1, CREATOR, 0, Action::Finalize), refused(Refusal::NotEvaluated));
        race.judge(1, 100);
        race.on(1, CREATOR, 0, Action::Finalize).unwrap();
        race.harness.credit(WORKER)
    };
    assert_on_each(play, GEN);
}

#[test]
fn a_merge_that_is_recorded_after_a_rejection_by_the_jurors_gets_a_verdict() {
    let play = |harness| {
        let mut race = race(harness);
        race.enter(1, WORKER, workers());
        race.escalate(1, WORKER).unwrap();
        rule(&mut race, 1, CREATOR, 0);
        race.at(DAY);
        push_and_merge(&mut race, 1, 1);
        race.judge(1, 100);
        race.on(1, CREATOR, 0, Action::Finalize).unwrap();
        race.harness.credit(WORKER)
    };
    assert_on_each(play, GEN);
}

#[test]
fn a_head_that_is_merged_after_a_ruling_for_a_part_can_get_a_verdict() {
    let play = |harness| {
        let mut race = race(harness);
        race.enter(1, WORKER, workers());
        race.escalate(1, WORKER).unwrap();
        rule(&mut race, 1, CREATOR, 20);
        race.at(DAY);
        push_and_merge(&mut race, 1, 1);
        for action in [Action::Evaluate, Action::WithdrawSubmission, appeal()] {
            race.on(1, WORKER, 0, action).unwrap_err();
        }
        race.on(1, CREATOR, 0, Action::Finalize).unwrap();
        race.act(WORKER, pull(1)).unwrap();
        race.act(CREATOR, Action::Cancel).unwrap();
        race.judge(2, 100);
        race.on(2, CREATOR, 0, Action::Finalize).unwrap();
        race.credits([WORKER, CREATOR])
    };
    assert_on_each(play, [GEN - GEN / 50 + BOND, 0]);
}

#[test]
fn work_that_was_paid_a_part_by_a_ruling_is_not_entered_again_while_it_is_unmerged() {
    let play = |harness| {
        let mut race = race(harness);
        race.enter(1, WORKER, workers());
        race.escalate(1, WORKER).unwrap();
        rule(&mut race, 1, CREATOR, 20);
        race.on(1, CREATOR, 0, Action::Finalize).unwrap();
        race.forge.pull(1).head += 1;
        race.act(WORKER, pull(1))
    };
    assert_on_each(play, refused(Refusal::PullAlreadyUsed));
}

#[test]
fn an_approved_pull_request_earns_the_rest_after_a_part_for_its_unmerged_joined_entry() {
    let play = |harness| {
        let mut race = with_merged(harness, 1);
        race.enter(2, WORKER, workers());
        race.act(WORKER, together(&[1, 2])).unwrap();
        race.escalate(2, WORKER).unwrap();
        rule(&mut race, 2, CREATOR, 60);
        race.act(CREATOR, Action::Cancel).unwrap();
        race.at(7 * DAY);
        race.on(2, STRANGER, 0, Action::Finalize).unwrap();
        race.at(15 * DAY);
        push_and_merge(&mut race, 1, 2);
        race.judge(1, 100);
        assert_eq!(race.act(WORKER, together(&[1, 2])), refused(Refusal::CaseClosing));
        race.on(1, CREATOR, 0, Action::Finalize).unwrap();
        race.harness.credit(CREATOR)
    };
    assert_on_each(play, 0);
}
