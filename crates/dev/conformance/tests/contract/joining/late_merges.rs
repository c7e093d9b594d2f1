//! Work that is merged after jurors have weighed it.

use super::*;

/// The author pushes, the maintainer merges, and both are recorded.
fn push_and_merge(race: &mut Race, entry: u32, number: u64) {
    race.forge.pull(number).head += 1;
    race.forge.pull(number).merged_at = Some(race.harness.kit.time());
    race.on(entry, WORKER, 0, Action::Record).unwrap();
    assert!(race.harness.case(1).entries[entry as usize - 1].merge.is_some());
}

/// Jurors give 20% to these pull requests, of which the last is unmerged. It is paid, and a day passes.
fn paid_a_part_unmerged(harness: Harness, numbers: &[u64]) -> Race {
    let count = numbers.len() as u64;
    let mut race = with_merged(harness, count - 1);
    race.forge.put_pull(count, workers());
    race.act(WORKER, together(numbers)).unwrap();
    race.escalate(1, WORKER).unwrap();
    rule(&mut race, 1, CREATOR, 20);
    race.on(1, CREATOR, 0, Action::Finalize).unwrap();
    race.at(DAY);
    race
}

/// The worker's unmerged entry goes to the jurors in a canceled case, with these votes. It is merged a day later.
fn merged_after(harness: Harness, votes: &[u8]) -> Race {
    let mut race = race(harness);
    race.enter(1, WORKER, workers());
    race.enter(2, FRIEND, Pull::by(9).naming(FRIEND));
    race.act(CREATOR, Action::Cancel).unwrap();
    race.escalate(1, WORKER).unwrap();
    race.on(1, CREATOR, 0, Action::Answer { text: String::new() }).unwrap();
    for (&juror, &payout) in JURORS.iter().zip(votes) {
        race.on(1, juror, 0, Action::Vote { payout, reason: "As it stands.".into() }).unwrap();
    }
    race.at(DAY);
    push_and_merge(&mut race, 1, 1);
    race
}

#[test]
fn the_payee_has_a_verdict_on_a_later_merge_whatever_the_jurors_have_done() {
    let after_fee = GEN - GEN / 50;
    let votes: [(&[u8], Wei); 4] =
        [(&[], GEN + BOND), (&[0], GEN + BOND), (&[0, 0], GEN), (&[20, 20], after_fee + BOND)];
    for (votes, credit) in votes {
        let play = |harness| {
            let mut race = merged_after(harness, votes);
            race.at(DAY + 60);
            race.land(2, 100);
            race.act(WORKER, pull(1)).unwrap();
            race.judge(3, 100);
            race.at(3 * DAY);
            race.on(3, STRANGER, 0, Action::Finalize).unwrap();
            (votes, race.credits([WORKER, FRIEND]))
        };
        assert_on_each(play, (votes, [credit, 0]));
    }
}

#[test]
fn nobody_else_and_no_outage_undoes_a_ruling_after_a_merge() {
    let play = |harness| {
        let mut race = merged_after(harness, &[80, 80]);
        race.act(CREATOR, pull(1)).unwrap_err();
        race.forge.is_down = true;
        (race.act(WORKER, pull(1)), race.harness.case(1).entries[0].percent())
    };
    assert_on_each(play, (refused(Refusal::PullFetchFailed), 80));
}

#[test]
fn a_hearing_on_merged_work_is_not_given_up_for_a_new_entry() {
    let play = |harness| {
        let mut race = with_merged(harness, 1);
        race.act(WORKER, pull(1)).unwrap();
        race.at(3 * DAY);
        race.escalate(1, WORKER).unwrap();
        race.act(WORKER, pull(1))
    };
    assert_on_each(play, refused(Refusal::AlreadyEntered));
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
        let mut race = paid_a_part_unmerged(harness, &[1]);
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

/// Jurors give 20% to joined work whose latest part is unmerged. Returns the answer to joining its merged head.
fn joined_again(harness: Harness, is_paid_before_the_merge: bool) -> Result<(), String> {
    let mut race = with_merged(harness, 1);
    race.forge.put_pull(2, workers());
    race.act(WORKER, together(&[1, 2])).unwrap();
    race.escalate(1, WORKER).unwrap();
    rule(&mut race, 1, CREATOR, 20);
    race.at(DAY);
    if is_paid_before_the_merge {
        race.on(1, CREATOR, 0, Action::Finalize).unwrap();
        *race.forge.pull(2) = Pull { head: 2, ..workers().merged(race.harness.kit.time()) };
    } else {
        push_and_merge(&mut race, 1, 2);
        race.on(1, CREATOR, 0, Action::Finalize).unwrap();
    }
    race.act(WORKER, together(&[1, 2]))
}

#[test]
fn a_part_that_was_ruled_on_unmerged_work_does_not_bar_the_same_head_once_it_is_merged() {
    let play = |harness| {
        let mut race = paid_a_part_unmerged(harness, &[1]);
        race.forge.pull(1).merged_at = Some(race.harness.kit.time());
        race.act(WORKER, pull(1))
    };
    assert_on_each(play, Ok(()));
}

#[test]
fn a_ruling_on_joined_work_does_not_bar_a_head_that_was_pushed_after_it() {
    assert_on_each(|harness| joined_again(harness, true), Ok(()));
    assert_on_each(|harness| joined_again(harness, false), Ok(()));
}

#[test]
fn a_silent_hearing_on_unmerged_work_does_not_keep_its_merged_and_hidden_head_from_the_jurors() {
    let play = |harness| {
        let mut race = race(harness);
        race.enter(1, WORKER, workers());
        race.escalate(1, WORKER).unwrap();
        race.at(30 * DAY);
        push_and_merge(&mut race, 1, 1);
        race.forge.repository().is_hidden = true;
        race.act(CREATOR, Action::Cancel).unwrap();
        assert_eq!(race.on(1, WORKER, 0, Action::Evaluate), refused(Refusal::PullHidden));
        race.at(40 * DAY);
        race.escalate(1, WORKER).unwrap();
        race.at(50 * DAY);
        race.act(CREATOR, Action::Cancel)
    };
    assert_on_each(play, refused(Refusal::CancelAlreadyRequested));
}

#[test]
fn a_ruling_on_merged_work_is_its_verdict_although_earlier_pay_covers_it() {
    let play = |harness| {
        let mut race = paid_a_part_unmerged(harness, &[1]);
        merged(&mut race, 1);
        race.act(WORKER, pull(1)).unwrap();
        race.at(4 * DAY);
        race.escalate(2, WORKER).unwrap();
        rule(&mut race, 2, CREATOR, 20);
        race.on(2, WORKER, 0, Action::Finalize).unwrap();
        race.act(WORKER, pull(1))
    };
    assert_on_each(play, refused(Refusal::AlreadyJudged));
}

#[test]
fn work_that_was_merged_before_its_part_was_ruled_on_is_not_entered_again_alone() {
    let play = |harness| paid_a_part_unmerged(harness, &[1, 2]).act(WORKER, pull(1));
    assert_on_each(play, refused(Refusal::PullAlreadyUsed));
}

#[test]
fn an_unmerged_head_is_not_heard_again_after_a_part_that_earlier_pay_covers() {
    let play = |harness| {
        let mut race = paid_a_part_unmerged(harness, &[1, 2]);
        race.forge.pull(2).head += 1;
        race.act(WORKER, together(&[1, 2])).unwrap();
        race.escalate(2, WORKER).unwrap();
        rule(&mut race, 2, CREATOR, 20);
        race.on(2, WORKER, 0, Action::Finalize).unwrap();
        race.act(WORKER, together(&[1, 2]))
    };
    assert_on_each(play, refused(Refusal::AlreadyJudged));
}
