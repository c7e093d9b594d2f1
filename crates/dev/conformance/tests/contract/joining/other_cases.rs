//! Joined work that fits two of a creator's cases.

use escrow::Act;

use super::*;

/// Two cases of 1 GEN on one issue. The first pays 20% for a pull request, and then approves it joined with another.
/// The second approves it alone.
fn pay_on_two_cases(harness: Harness, is_second_paid_first: bool) -> Wei {
    let mut race = race(harness);
    race.harness.open(terms());
    let second = |race: &mut Race, action| race.send(WORKER, &Command::Act(Act::new(2, None, action)), 0);
    (1..=2).for_each(|number| drop(race.forge.put_pull(number, workers().merged(race.start))));
    race.act(WORKER, pull(1)).unwrap();
    meets(&mut race, 1, 20, 0b0001);
    race.at(DAY);
    race.on(1, WORKER, 0, Action::Finalize).unwrap();
    race.act(WORKER, together(&[1, 2])).unwrap();
    race.judge(2, 100);
    second(&mut race, pull(1)).unwrap();
    second(&mut race, Action::Evaluate).unwrap();
    race.at(2 * DAY);
    for is_second in [is_second_paid_first, !is_second_paid_first] {
        match is_second {
            true => second(&mut race, Action::Finalize).unwrap(),
            false => race.on(2, WORKER, 0, Action::Finalize).unwrap(),
        }
    }
    race.harness.credit(WORKER)
}

/// A case of 1 GEN pays 60% for a pull request. It and a case of 0.7 GEN then approve that joined with another.
fn joined_on_two_cases(harness: Harness, is_second_paid_first: bool) -> Wei {
    let mut race = race(harness);
    race.send(CREATOR, &Command::open(terms(), GEN / 10 * 7), GEN / 10 * 7).unwrap();
    let second = |race: &mut Race, from, action| race.send(from, &Command::act(2, None, action), 0).unwrap();
    (1..=2).for_each(|number| drop(race.forge.put_pull(number, workers().merged(race.start))));
    race.act(WORKER, pull(1)).unwrap();
    meets(&mut race, 1, 60, 0b0011);
    race.at(DAY);
    race.on(1, WORKER, 0, Action::Finalize).unwrap();
    race.act(WORKER, together(&[1, 2])).unwrap();
    race.judge(2, 100);
    second(&mut race, WORKER, together(&[1, 2]));
    second(&mut race, WORKER, Action::Evaluate);
    for is_second in [is_second_paid_first, !is_second_paid_first] {
        match is_second {
            true => second(&mut race, CREATOR, Action::Finalize),
            false => race.on(2, CREATOR, 0, Action::Finalize).unwrap(),
        }
    }
    race.harness.credit(WORKER)
}

#[test]
fn work_that_was_paid_a_part_is_not_paid_twice_in_either_order() {
    for order in [false, true] {
        assert_on_each(|harness| pay_on_two_cases(harness, order), GEN);
    }
}

#[test]
fn a_smaller_case_does_not_take_the_rest_from_approved_work_in_either_order() {
    for order in [false, true] {
        assert_on_each(|harness| joined_on_two_cases(harness, order), GEN);
    }
}
