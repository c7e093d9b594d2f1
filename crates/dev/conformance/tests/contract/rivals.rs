//! A front-runner leaves its rivals their time, however it came to lead.

use simulator::{Answer, Pull, pull_url};

use crate::first_case::{Race, assert_on_each};
use crate::harness::*;
use crate::outside::{merge_bounty, on_issue};

const FRIEND: Address = person(3);
const HOUR: u64 = DAY / 24;

#[test]
fn unjudged_work_that_came_late_in_the_window_reaches_the_jurors_before_it_ends() {
    let play = |harness| {
        let mut race = Race::new(harness, on_issue());
        race.enter(1, FRIEND, Pull::by(2).naming(FRIEND));
        race.judge(1, 20);
        race.at(4 * DAY + HOUR);
        race.enter(2, WORKER, Pull::by(1).naming(WORKER));
        [5 * DAY - 1, 5 * DAY].map(|time| {
            race.at(time);
            race.escalate(2, WORKER)
        })
    };
    assert_on_each(play, [refused(Refusal::NotStuckYet), Ok(())]);
}

#[test]
fn a_ruling_that_lifts_a_rejection_gives_rivals_a_whole_window() {
    let play = |harness| {
        let mut race = Race::new(harness, on_issue());
        race.enter(1, FRIEND, Pull::by(2).naming(FRIEND));
        race.judge(1, 0);
        race.at(6 * DAY);
        race.appeal(1, FRIEND).unwrap();
        race.at(10 * DAY);
        race.enter(2, WORKER, Pull::by(1).naming(WORKER));
        race.vote(1, 20);
        [17 * DAY - 1, 17 * DAY].map(|time| {
            race.at(time);
            race.on(1, CREATOR, 0, Action::Finalize)
        })
    };
    assert_on_each(play, [refused(Refusal::RivalWaiting), Ok(())]);
}

#[test]
fn a_ruling_that_lifts_a_rejection_leaves_a_rival_time_to_record_a_merge() {
    let play = |harness| {
        let mut race = Race::new(harness, merge_bounty());
        race.enter(1, FRIEND, Pull::by(2).naming(FRIEND));
        race.enter(2, WORKER, Pull::by(1).naming(WORKER));
        race.land(1, 0);
        race.appeal(1, FRIEND).unwrap();
        race.vote(1, 80);
        // The creator picks the moment of the ruling, since they are the last to speak.
        race.at(2 * DAY);
        race.forge.pull(2).merged_at = Some(race.harness.kit.time());
        race.on(1, CREATOR, 0, Action::Finalize).unwrap();
        race.at(2 * DAY + 60);
        race.judge(2, 100);
        race.at(4 * DAY);
        race.on(2, WORKER, 0, Action::Finalize).unwrap();
        race.harness.credit(WORKER)
    };
    assert_on_each(play, GEN - GEN / 50);
}

#[test]
fn a_merge_that_is_recorded_after_a_ruling_leaves_rivals_a_day() {
    let play = |harness| {
        let mut race = Race::new(harness, merge_bounty());
        race.enter(1, WORKER, Pull::by(1).naming(WORKER));
        race.enter(2, FRIEND, Pull::by(9).naming(FRIEND));
        race.escalate(2, FRIEND).unwrap();
        race.on(2, CREATOR, 0, Action::Answer { text: String::new() }).unwrap();
        race.vote(2, 100);
        race.at(2 * DAY);
        assert_eq!(race.on(2, FRIEND, 0, Action::Finalize), refused(Refusal::RivalWaiting));
        race.forge.pull(1).merged_at = Some(race.harness.kit.time());
        race.at(2 * DAY + 1);
        race.merge(2);
        race.on(2, FRIEND, 0, Action::Finalize)
    };
    assert_on_each(play, refused(Refusal::RivalWaiting));
}

#[test]
fn a_late_revision_reaches_the_jurors_before_a_rivals_award_is_due() {
    let play = |harness| {
        let mut race = Race::new(harness, on_issue());
        race.enter(1, WORKER, Pull::by(1).naming(WORKER));
        race.harness.answer(Answer::Revision);
        race.on(1, WORKER, 0, Action::Evaluate).unwrap();
        race.forge.put_pull(2, Pull::by(2).naming(FRIEND));
        race.act(CREATOR, Action::Award { url: pull_url(2), percent: 100 }).unwrap();
        race.at(6 * DAY);
        race.forge.pull(1).head = 2;
        race.on(1, WORKER, 0, Action::Resubmit(Proof { url: pull_url(1), text: String::new() })).unwrap();
        race.escalate(1, WORKER)
    };
    assert_on_each(play, Ok(()));
}
