//! An award lasts until it is paid, and an offer only while the work is as it was.

use simulator::{Answer, Pull, pull_url};

use crate::first_case::{Race, agree, assert_on_each};
use crate::harness::*;
use crate::outside::{merge_bounty, on_issue, pull};

const FRIEND: Address = person(3);

/// The friend's merged work has 20%, and the creator has awarded the whole milestone to the worker's pull request.
fn awarded_behind_a_part(harness: Harness) -> Race {
    let mut race = Race::new(harness, merge_bounty());
    race.enter(1, FRIEND, Pull::by(2).naming(FRIEND));
    race.forge.put_pull(2, Pull::by(1).naming(WORKER));
    race.act(CREATOR, Action::Award { url: pull_url(2), percent: 100 }).unwrap();
    race.at(6 * DAY);
    race.land(1, 20);
    race
}

#[test]
fn an_award_is_paid_from_what_a_rivals_part_leaves() {
    let play = |harness| {
        let mut race = awarded_behind_a_part(harness);
        race.at(7 * DAY);
        race.on(1, CREATOR, 0, Action::Finalize).unwrap();
        race.act(CREATOR, Action::Cancel).unwrap();
        race.on(2, WORKER, 0, Action::Finalize).unwrap();
        race.credits([FRIEND, WORKER, CREATOR])
    };
    assert_on_each(play, [GEN / 5, GEN / 5 * 4, 0]);
}

#[test]
fn completing_a_cancellation_pays_an_award_from_what_a_rivals_part_leaves() {
    let play = |harness| {
        let mut race = awarded_behind_a_part(harness);
        race.act(CREATOR, Action::Cancel).unwrap();
        race.at(26 * DAY);
        race.act(CREATOR, Action::Cancel).unwrap();
        race.credits([FRIEND, WORKER, CREATOR])
    };
    assert_on_each(play, [GEN / 5, GEN / 5 * 4, 0]);
}

#[test]
fn a_hired_workers_offer_on_withdrawn_work_is_void_once_they_hand_in_other_work() {
    let play = |harness| {
        let mut race = Race::new(harness, on_issue().assigned_to(Some(WORKER)));
        race.enter(1, WORKER, Pull::by(1).naming(WORKER));
        race.act(WORKER, Action::WithdrawSubmission).unwrap();
        race.on(1, WORKER, 0, agree(0)).unwrap();
        race.at(10 * DAY);
        race.enter(2, WORKER, Pull::by(1).naming(WORKER));
        race.merge(2);
        race.at(17 * DAY);
        race.act(CREATOR, Action::Reset).unwrap();
        race.on(1, CREATOR, 0, agree(0))
    };
    assert_on_each(play, refused(Refusal::EntryEnded));
}

#[test]
fn a_funders_offer_on_a_withdrawn_entry_is_void_once_its_pull_request_is_merged_and_rejected() {
    let play = |harness| {
        let mut race = Race::new(harness, merge_bounty());
        race.enter(1, WORKER, Pull::by(1).naming(WORKER));
        race.act(WORKER, Action::WithdrawSubmission).unwrap();
        race.act(CREATOR, Action::Award { url: pull_url(1), percent: 60 }).unwrap();
        race.forge.pull(1).head = 2;
        race.act(WORKER, pull(1)).unwrap();
        race.forge.pull(1).merged_at = Some(race.harness.kit.time());
        race.judge(2, 0);
        race.on(2, WORKER, 0, Action::Finalize).unwrap();
        race.on(1, WORKER, 0, agree(60)).unwrap();
        race.harness.credit(WORKER)
    };
    assert_on_each(play, 0);
}

#[test]
fn an_award_is_paid_with_a_part_that_would_otherwise_close_the_milestone() {
    let play = |harness| {
        let (mut race, copiers) = (Race::new(harness, bounty()), [10, 11].map(person));
        race.act(WORKER, done()).unwrap();
        for (entry, copier) in (2..).zip(copiers) {
            race.act(copier, Action::Submit(Proof { url: String::new(), text: format!("Half {entry}") }))
                .unwrap();
            race.harness.answer(Answer::Meets { payout: 40, met: 0 });
            race.on(entry, STRANGER, 0, Action::Evaluate).unwrap();
        }
        race.on(1, CREATOR, 0, Action::Award { url: String::new(), percent: 100 }).unwrap();
        race.at(7 * DAY);
        race.on(2, STRANGER, 0, Action::Finalize).unwrap();
        race.credits([copiers[0], copiers[1], WORKER])
    };
    assert_on_each(play, [GEN / 10 * 4, 0, GEN / 10 * 6]);
}

#[test]
fn a_passed_deadline_is_not_extended_while_an_award_with_rivals_is_due() {
    let play = |harness: Harness| {
        let deadline = Some(harness.kit.time() + 8 * DAY);
        let mut race = Race::new(harness, Terms { deadline, ..merge_bounty() });
        race.enter(1, FRIEND, Pull::by(2).naming(FRIEND));
        race.forge.put_pull(2, Pull::by(1).naming(WORKER));
        race.act(CREATOR, Action::Award { url: pull_url(2), percent: 100 }).unwrap();
        race.at(9 * DAY);
        race.act(CREATOR, Action::Extend { deadline: race.start + 20 * DAY })
    };
    assert_on_each(play, refused(Refusal::PayBeforeExtending));
}
