//! Joined work that fits two of a creator's cases.

use escrow::Act;

use super::*;

const CENT: Wei = GEN / 100;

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

fn open_another(race: &mut Race, reward: Wei) {
    race.send(CREATOR, &Command::open(terms(), reward), reward).unwrap();
}

/// Pull request 1 is entered on another case and approved, and the creator accepts that.
fn approve_on(race: &mut Race, case: CaseId) {
    race.harness.answer(Answer::Pays(100));
    for (from, action) in [(STRANGER, pull(1)), (STRANGER, Action::Evaluate), (CREATOR, Action::Finalize)] {
        race.send(from, &Command::act(case, None, action), 0).unwrap();
    }
}

#[test]
fn an_authors_own_funds_on_another_case_do_not_spare_the_creator_after_a_part() {
    let play = |harness| {
        let mut race = with_merged(harness, 2);
        open_another(&mut race, CENT);
        race.send(WORKER, &Command::act(2, None, Action::Fund), 49 * CENT).unwrap();
        race.act(WORKER, pull(1)).unwrap();
        race.harness.answer(Answer::Meets { payout: 20, met: 0b0001 });
        race.on(1, STRANGER, 0, Action::Evaluate).unwrap();
        race.at(DAY);
        race.on(1, STRANGER, 0, Action::Finalize).unwrap();
        approve_on(&mut race, 2);
        race.at(2 * DAY);
        race.send(STRANGER, &Command::act(2, None, Action::Finalize), 0).unwrap();
        // All that the second case paid was the worker's own money.
        assert_eq!(race.credits([WORKER, CREATOR]), [69 * CENT, CENT]);
        race.act(WORKER, together(&[1, 2])).unwrap();
        race.judge(2, 100);
        race.on(2, CREATOR, 0, Action::Finalize).unwrap();
        race.credits([WORKER, CREATOR])
    };
    assert_on_each(play, [149 * CENT, CENT]);
}

#[test]
fn only_what_a_part_paid_counts_toward_an_agreement() {
    let play = |harness| {
        let mut race = with_merged(harness, 2);
        open_another(&mut race, 50 * CENT);
        approve_on(&mut race, 2);
        race.act(WORKER, pull(1)).unwrap();
        race.act(WORKER, together(&[1, 2])).unwrap();
        [CREATOR, WORKER].into_iter().for_each(|party| race.on(2, party, 0, agree(60)).unwrap());
        race.harness.answer(Answer::Meets { payout: 60, met: 0b0011 });
        race.on(1, CREATOR, 0, Action::Evaluate).unwrap();
        race.at(5 * DAY);
        race.on(1, CREATOR, 0, Action::Finalize).unwrap();
        race.harness.credit(WORKER)
    };
    // The other case's pay, and the agreement whole.
    assert_on_each(play, 110 * CENT);
}

#[test]
fn a_held_bond_that_goes_back_does_not_come_off_the_record_of_other_pay() {
    let play = |harness| {
        let mut race = race(harness);
        (2..=3).for_each(|_| open_another(&mut race, GEN));
        race.enter(1, STRANGER, Pull::by(1).merged(race.start));
        race.judge(1, 20);
        race.appeal(1, CREATOR).unwrap();
        race.at(2 * DAY);
        race.vote(1, 20);
        race.on(1, STRANGER, 0, Action::Finalize).unwrap();
        race.at(100 * DAY);
        approve_on(&mut race, 2);
        race.at(183 * DAY);
        race.on(1, CREATOR, 0, Action::Finalize).unwrap();
        let gist = race.forge.add_gist(1, WORKER, race.harness.kit.time());
        race.send(STRANGER, &Command::Link(gist), 0).unwrap();
        assert_eq!(race.harness.credit(WORKER), 80 * CENT);
        approve_on(&mut race, 3);
        race.harness.credit(WORKER)
    };
    assert_on_each(play, GEN);
}

#[test]
fn pay_on_another_case_does_not_come_off_an_agreement_by_way_of_a_part() {
    let play = |harness| {
        let mut race = with_merged(harness, 2);
        pay_elsewhere(&mut race, 1, GEN / 2);
        race.act(STRANGER, pull(1)).unwrap();
        race.act(WORKER, together(&[1, 2])).unwrap();
        meets(&mut race, 1, 60, 0b0011);
        race.at(5 * DAY);
        [WORKER, CREATOR].into_iter().for_each(|party| race.on(2, party, 0, agree(70)).unwrap());
        race.on(1, CREATOR, 0, Action::Finalize).unwrap();
        race.on(2, CREATOR, 0, Action::Finalize).unwrap();
        race.harness.credit(WORKER) - GEN / 2
    };
    assert_on_each(play, GEN / 10 * 7);
}

#[test]
fn pay_to_a_line_planted_on_another_case_does_not_keep_a_linked_author_from_joining_pinned_work() {
    let play = |harness| {
        let mut race = race(harness);
        (1..=2).for_each(|number| race.enter(number, WORKER, Pull::by(1)));
        race.forge.pull(1).worker = Some(FRIEND);
        pay_elsewhere(&mut race, 1, GEN);
        race.forge.pull(1).worker = None;
        link(&mut race, 1, WORKER);
        (1..=2).for_each(|entry| race.land(entry, 0));
        race.act(WORKER, together(&[1, 2]))
    };
    assert_on_each(play, Ok(()));
}

#[test]
fn a_planted_line_does_not_keep_pinned_work_out_once_its_author_has_linked() {
    let play = |harness| {
        let mut race = race(harness);
        race.enter(1, WORKER, Pull::by(1));
        race.forge.pull(1).worker = Some(FRIEND);
        race.on(1, CREATOR, 0, Action::Record).unwrap();
        pay_elsewhere(&mut race, 1, GEN);
        race.on(1, FRIEND, 0, Action::WithdrawSubmission).unwrap();
        link(&mut race, 1, WORKER);
        race.forge.pull(1).merged_at = Some(race.harness.kit.time());
        race.act(WORKER, pull(1))
    };
    assert_on_each(play, Ok(()));
}

/// A part is held for an author with no address, who links on `day`. Another case then pays as much for the same pull
/// request. Returns what the first case pays for joined work at 100%.
fn joined_after_a_hold(harness: Harness, day: u64) -> Wei {
    let mut race = race(harness);
    race.enter(1, STRANGER, Pull::by(1).merged(race.start));
    meets(&mut race, 1, 20, 0b0001);
    race.at(DAY);
    race.on(1, STRANGER, 0, Action::Finalize).unwrap();
    race.at(day * DAY);
    if day > 180 {
        race.on(1, CREATOR, 0, Action::Finalize).unwrap();
    }
    link(&mut race, 1, WORKER);
    pay_elsewhere(&mut race, 1, GEN / 5);
    let before = race.harness.credit(WORKER);
    merged(&mut race, 2);
    race.act(WORKER, together(&[1, 2])).unwrap();
    race.judge(2, 100);
    race.on(2, CREATOR, 0, Action::Finalize).unwrap();
    race.harness.credit(WORKER) - before
}

#[test]
fn pay_from_another_case_comes_off_joined_work_although_the_held_part_went_back() {
    for day in [2, 181] {
        assert_on_each(|harness| joined_after_a_hold(harness, day), GEN / 10 * 6);
    }
}
