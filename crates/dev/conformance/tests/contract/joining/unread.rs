//! Entries that were made in an outage, by someone other than the author.

use super::*;

#[test]
fn an_unread_entry_that_keeps_an_author_out_in_an_outage_stays_until_it_is_read_as_theirs() {
    let play = |harness| {
        let mut race = race(harness);
        race.forge.is_down = true;
        // Nobody has opened this number yet.
        race.act(STRANGER, pull(1)).unwrap();
        race.at(30 * DAY);
        merged(&mut race, 1);
        assert_eq!(race.act(WORKER, pull(1)), refused(Refusal::PullFetchFailed));
        assert_eq!(race.on(1, STRANGER, 0, Action::WithdrawSubmission), refused(Refusal::NotPinned));
        race.act(CREATOR, Action::Cancel).unwrap();
        race.forge.is_down = false;
        race.judge(1, 100);
        race.at(32 * DAY);
        race.on(1, WORKER, 0, Action::Finalize).unwrap();
        race.credits([WORKER, CREATOR])
    };
    assert_on_each(play, [GEN, 0]);
}

#[test]
fn a_former_teammate_gets_nothing_by_entering_a_future_number_in_an_outage() {
    let play = |harness, enters_ahead: bool| {
        let mut race = race(harness);
        link(&mut race, 1, WORKER);
        race.act(WORKER, Action::Claim).unwrap();
        let team = [WORKER, FRIEND].map(|address| escrow::Member { address, percent: 50 });
        race.act(WORKER, Action::SetTeam(team.into())).unwrap();
        if enters_ahead {
            race.forge.is_down = true;
            race.act(FRIEND, pull(1)).unwrap();
            race.forge.is_down = false;
        }
        race.at(DAY);
        race.act(WORKER, Action::Drop).unwrap();
        race.at(30 * DAY);
        race.enter(1, WORKER, workers());
        race.land(1, 100);
        race.at(31 * DAY);
        race.on(1, WORKER, 0, Action::Finalize).unwrap();
        race.credits([WORKER, FRIEND])
    };
    assert_on_each(|harness| play(harness, false), [GEN, 0]);
    assert_on_each(|harness| play(harness, true), [GEN, 0]);
}

/// The backer has 999 of 1,000 GEN and asks to leave on day 0, so the share is free to go by day 20. Before that a
/// stranger may have entered number 1 in an outage, although nobody had opened it.
fn with_a_free_share(harness: Harness, is_squatted: bool) -> Race {
    let mut race = race(harness);
    race.fund(BACKER, 999 * GEN);
    race.act(FRIEND, Action::Claim).unwrap();
    if is_squatted {
        race.forge.is_down = true;
        race.act(STRANGER, pull(1)).unwrap();
        race.forge.is_down = false;
    }
    race.act(BACKER, Action::Leave).unwrap();
    race.at(20 * DAY);
    race
}

#[test]
fn a_share_that_is_free_to_go_leaves_when_an_unread_entry_becomes_an_authors() {
    for is_squatted in [false, true] {
        let play = |harness| {
            let mut race = with_a_free_share(harness, is_squatted);
            race.enter(1, WORKER, workers());
            let held_at_entry = race.harness.case(1).held();
            race.merge(1);
            let has_left_after_the_merge = race.act(BACKER, Action::Leave).is_ok();
            (is_squatted, held_at_entry, has_left_after_the_merge)
        };
        assert_on_each(play, (is_squatted, GEN, false));
    }
}

#[test]
fn an_unread_entry_of_a_strangers_does_not_let_later_funds_raise_the_authors_bond() {
    for is_squatted in [false, true] {
        let play = |harness| {
            let mut race = with_a_free_share(harness, is_squatted);
            race.act(BACKER, Action::Leave).unwrap();
            race.enter(1, WORKER, workers());
            assert_eq!(race.harness.case(1).held(), GEN);
            race.fund(CREATOR, 999 * GEN);
            race.act(CREATOR, Action::Cancel).unwrap();
            (is_squatted, race.escalate(1, WORKER))
        };
        assert_on_each(play, (is_squatted, Ok(())));
    }
}
