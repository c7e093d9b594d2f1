//! Who gets a tip or a failed bond.

use escrow::Direction;
use simulator::Pull;

use crate::first_case::{BOND, Race, assert_on_each};
use crate::harness::*;
use crate::outside::merge_bounty;

const FRIEND: Address = person(3);
const BACKER: Address = person(4);

#[test]
fn a_tip_does_not_go_to_an_earlier_payee_when_the_last_pay_is_held() {
    let play = |harness| {
        let mut race = Race::new(harness, merge_bounty());
        race.enter(1, FRIEND, Pull::by(2).naming(FRIEND));
        race.land(1, 20);
        race.at(DAY);
        race.on(1, STRANGER, 0, Action::Finalize).unwrap();
        race.enter(2, STRANGER, Pull::by(1));
        race.land(2, 100);
        race.on(2, CREATOR, 0, Action::Finalize).unwrap();
        race.send(BACKER, &Command::act(1, None, Action::Tip), GEN).unwrap_err();
        race.harness.credit(FRIEND)
    };
    assert_on_each(play, GEN / 5);
}

/// The worker appeals a rejection on day 53, and on day 60 nine tenths of the reward are free to go.
fn appealed_as_a_share_leaves(harness: Harness) -> Race {
    let mut race = Race::new(harness, merge_bounty());
    race.fund(BACKER, 9 * GEN);
    race.enter(1, WORKER, Pull::by(1).naming(WORKER));
    race.act(BACKER, Action::Leave).unwrap();
    race.at(53 * DAY);
    race.land(1, 0);
    race.on(1, WORKER, GEN, Action::Appeal { grounds: "Look again.".into() }).unwrap();
    race.at(60 * DAY);
    race
}

#[test]
fn a_failed_bond_is_shared_with_a_funder_who_left_after_the_challenge() {
    let play = |harness| {
        let mut race = appealed_as_a_share_leaves(harness);
        race.act(BACKER, Action::Leave).unwrap();
        race.at(68 * DAY);
        race.vote(1, 0);
        race.credits([CREATOR, BACKER])
    };
    let rest = GEN - GEN / 5;
    assert_on_each(play, [rest / 10, 9 * GEN + rest / 10 * 9]);
}

#[test]
fn collecting_older_held_pay_does_not_take_the_tips_for_the_last_settled_work() {
    let play = |harness| {
        let mut race = Race::new(harness, merge_bounty());
        race.enter(1, STRANGER, Pull::by(2));
        race.land(1, 20);
        race.at(DAY);
        race.on(1, STRANGER, 0, Action::Finalize).unwrap();
        race.enter(2, WORKER, Pull::by(1).naming(WORKER));
        race.land(2, 100);
        race.on(2, CREATOR, 0, Action::Finalize).unwrap();
        let gist = race.forge.add_gist(2, FRIEND, race.harness.kit.time());
        race.send(FRIEND, &Command::Link(gist), 0).unwrap();
        let before = race.credits([WORKER, FRIEND]);
        race.send(CREATOR, &Command::act(1, None, Action::Tip), GEN).unwrap();
        let after = race.credits([WORKER, FRIEND]);
        [after[0] - before[0], after[1] - before[1]]
    };
    assert_on_each(play, [GEN, 0]);
}

#[test]
fn joining_a_hearing_does_not_take_a_co_funders_part_of_its_bonds() {
    let play = |harness| {
        let mut race = appealed_as_a_share_leaves(harness);
        let flag = Action::Flag { grounds: "More.".into(), direction: Some(Direction::Up) };
        race.on(1, CREATOR, BOND, flag).unwrap();
        race.at(68 * DAY);
        race.vote(1, 0);
        race.harness.credit(BACKER)
    };
    assert_on_each(play, 9 * GEN + (GEN + BOND - GEN / 5) / 10 * 9);
}
