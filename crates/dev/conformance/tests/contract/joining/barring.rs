//! What a hearing or a join shuts out, and what it should not.

use escrow::Basis;

use super::*;

const RIVAL: Address = person(5);

#[test]
fn the_appeal_of_a_co_funder_who_has_left_does_not_keep_work_from_being_joined() {
    let results = Harness::each().map(|harness| {
        let mut race = race(harness);
        race.send(FRIEND, &Command::act(1, None, Action::Fund), GEN / 100).unwrap();
        (1..=2).for_each(|number| race.enter(number, WORKER, workers()));
        race.act(FRIEND, Action::Leave).unwrap();
        race.at(59 * DAY);
        (1..=2).for_each(|entry| race.land(entry, 0));
        race.on(2, FRIEND, BOND, appeal()).unwrap();
        race.act(CREATOR, Action::Cancel).unwrap();
        let joined = race.act(WORKER, together(&[1, 2]));
        race.judge(3, 100);
        race.at(90 * DAY);
        race.act(CREATOR, Action::Cancel).unwrap();
        (joined, [WORKER, CREATOR].map(|it| race.harness.credit(it)))
    });
    assert_eq!(results.collect::<Vec<_>>(), vec![(Ok(()), [GEN, 0]); 2]);
}

#[test]
fn merged_work_that_a_funder_resets_after_a_silent_hearing_is_entered_again() {
    let results = Harness::each().map(|harness| {
        let terms = Terms { must_be_merged: false, ..merge_bounty() }.assigned_to(Some(WORKER));
        let mut race = Race::new(harness, terms);
        merged(&mut race, 1);
        race.act(WORKER, pull(1)).unwrap();
        race.at(3 * DAY);
        race.on(1, WORKER, 0, Action::Escalate { grounds: "No verdict comes.".into() }).unwrap();
        race.at(28 * DAY);
        race.on(1, CREATOR, 0, Action::Reset).unwrap();
        let again = race.act(WORKER, pull(1));
        race.act(CREATOR, Action::Cancel).unwrap();
        race.judge(2, 100);
        race.at(70 * DAY);
        race.act(CREATOR, Action::Cancel).unwrap();
        (again, [WORKER, CREATOR].map(|it| race.harness.credit(it)))
    });
    assert_eq!(results.collect::<Vec<_>>(), vec![(Ok(()), [GEN, 0]); 2]);
}

#[test]
fn work_that_was_merged_before_jurors_rejected_it_is_not_entered_again() {
    let results = Harness::each().map(|harness| {
        let mut race = race(harness);
        race.enter(1, WORKER, workers());
        race.forge.pull(1).merged_at = Some(race.start);
        race.escalate(1, WORKER).unwrap();
        race.on(1, CREATOR, 0, Action::Record).unwrap();
        rule(&mut race, 1, CREATOR, 0);
        race.on(1, CREATOR, 0, Action::Finalize).unwrap();
        race.act(WORKER, pull(1))
    });
    assert_eq!(results.collect::<Vec<_>>(), vec![refused(Refusal::AlreadyJudged); 2]);
}

/// The rival was rejected before the agreement was made.
fn agreed_pay(harness: Harness, rival_joins: bool) -> (Wei, Option<Basis>) {
    let mut race = race(harness);
    race.enter(1, WORKER, workers().merged(race.start));
    meets(&mut race, 1, 20, 0b0001);
    race.forge.put_pull(2, Pull::by(9).naming(RIVAL).merged(race.start));
    race.enter(3, RIVAL, Pull::by(9).naming(RIVAL).merged(race.start));
    race.judge(2, 0);
    for party in [CREATOR, WORKER] {
        race.on(1, party, 0, Action::Agree { payout: Some(100) }).unwrap();
    }
    race.at(13 * DAY);
    if rival_joins {
        assert_eq!(race.act(RIVAL, together(&[2, 3])), refused(Refusal::EntriesClosed));
    }
    for day in [14, 21, 27, 28, 39] {
        race.at(day * DAY);
        // Each is refused until it is due.
        if race.harness.credit(WORKER) == 0 {
            let _ = race.on(2, STRANGER, 0, Action::Finalize);
            let _ = race.on(1, STRANGER, 0, Action::Finalize);
        }
    }
    (race.harness.credit(WORKER), race.harness.case(1).entries[0].payout.map(|it| it.basis))
}

#[test]
fn a_rejected_rival_cannot_undo_an_agreement_by_joining() {
    for rival_joins in [false, true] {
        let paid: Vec<_> = Harness::each().map(|harness| agreed_pay(harness, rival_joins)).collect();
        assert_eq!(paid, [(GEN, Some(Basis::Agreement)); 2], "the rival joins: {rival_joins}");
    }
}

#[test]
fn a_lowered_part_is_not_paid_again_for_each_unrelated_pull_request() {
    let paid = Harness::each().map(|harness| {
        let mut race = race(harness);
        (1..=4).for_each(|number| merged(&mut race, number));
        race.act(WORKER, pull(1)).unwrap();
        meets(&mut race, 1, 20, 0b0001);
        race.at(DAY);
        race.on(1, STRANGER, 0, Action::Finalize).unwrap();
        race.harness.withdraw(WORKER);
        let paid = [2, 3, 4].map(|entry| {
            race.act(WORKER, together(&[1, entry.into()])).unwrap();
            meets(&mut race, entry, 60, 0b0110);
            race.on(entry, CREATOR, BOND, appeal()).unwrap();
            rule(&mut race, entry, WORKER, 20);
            race.on(entry, STRANGER, 0, Action::Finalize).unwrap();
            race.harness.withdraw(WORKER)
        });
        [paid[1], paid[2]]
    });
    assert_eq!(paid.collect::<Vec<_>>(), [[0; 2]; 2]);
}

#[test]
fn a_ruling_on_unmerged_work_does_not_bar_it_once_it_is_merged() {
    let play = |harness| {
        let mut race = race(harness);
        race.enter(1, WORKER, workers());
        race.escalate(1, WORKER).unwrap();
        rule(&mut race, 1, CREATOR, 0);
        race.on(1, STRANGER, 0, Action::Finalize).unwrap();
        race.at(5 * DAY);
        race.forge.pull(1).merged_at = Some(race.harness.kit.time());
        race.act(WORKER, pull(1))
    };
    assert_on_each(play, Ok(()));
}

#[test]
fn an_offer_on_an_ended_entry_does_not_carry_the_jurors_bar_over_to_amended_terms() {
    let play = |harness, is_offered: bool| {
        let mut race = with_merged(harness, 1);
        race.act(WORKER, pull(1)).unwrap();
        race.at(3 * DAY);
        race.escalate(1, WORKER).unwrap();
        rule(&mut race, 1, CREATOR, 0);
        race.on(1, CREATOR, 0, Action::Finalize).unwrap();
        race.act(CREATOR, Action::Amend(Box::new(Terms { criteria: "It reads CSV".into(), ..terms() })))
            .unwrap();
        if is_offered {
            race.on(1, CREATOR, 0, agree(0)).unwrap();
        }
        race.act(WORKER, pull(1))
    };
    for is_offered in [false, true] {
        assert_on_each(|harness| (is_offered, play(harness, is_offered)), (is_offered, Ok(())));
    }
}
