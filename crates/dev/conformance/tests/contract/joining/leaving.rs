//! Funds that come and go while a payee starts again.

use super::*;

fn escalate(race: &mut Race, entry: u32) {
    race.on(entry, WORKER, 10 * GEN, Action::Escalate { grounds: "It was taken.".into() }).unwrap();
}

fn rule_with_backer(race: &mut Race, entry: u32, payout: u8) {
    race.on(entry, BACKER, 0, Action::Answer { text: String::new() }).unwrap();
    rule(race, entry, CREATOR, payout);
}

/// The backer has 99 of 100 GEN and asks to leave on day 0, when the worker's unmerged entry is live.
fn leaving(harness: Harness) -> Race {
    let mut race = race(harness);
    race.fund(BACKER, 99 * GEN);
    race.enter(1, WORKER, workers());
    race.act(BACKER, Action::Leave).unwrap();
    race
}

/// A rival is merged and approved now, and the creator appeals.
fn appealed_rival(race: &mut Race, entry: u32) {
    race.enter(entry, FRIEND, Pull::by(9).naming(FRIEND));
    race.land(entry, 100);
    race.appeal(entry, CREATOR).unwrap();
}

#[test]
fn a_leaving_share_that_waited_for_the_jurors_is_paid_to_the_entry_that_starts_again() {
    for (ruling, pay) in [(None, 100 * GEN), (Some(80), 98 * GEN)] {
        let play = |harness| {
            let mut race = leaving(harness);
            race.at(15 * DAY);
            escalate(&mut race, 1);
            if let Some(payout) = ruling {
                rule_with_backer(&mut race, 1, payout);
            }
            race.at(20 * DAY);
            race.merge(1);
            race.act(WORKER, pull(1)).unwrap();
            assert_eq!(race.act(BACKER, Action::Leave), refused(Refusal::LeaveAlreadyRequested));
            race.judge(2, 100);
            race.at(22 * DAY);
            race.on(2, WORKER, 0, Action::Finalize).unwrap();
            race.harness.case(1).entries[1].paid
        };
        assert_on_each(play, pay);
    }
}

#[test]
fn a_ruling_that_alone_binds_a_share_past_day_59_cannot_be_given_up() {
    let play = |harness| {
        let mut race = leaving(harness);
        race.at(19 * DAY);
        escalate(&mut race, 1);
        race.at(36 * DAY);
        race.vote(1, 80);
        race.at(42 * DAY);
        appealed_rival(&mut race, 2);
        race.at(59 * DAY);
        race.vote(2, 0);
        race.at(60 * DAY);
        race.merge(1);
        assert_eq!(race.act(BACKER, Action::Leave), refused(Refusal::LeaveAlreadyRequested));
        race.act(WORKER, pull(1))
    };
    assert_on_each(play, refused(Refusal::AlreadyEntered));
}

#[test]
fn an_entry_that_starts_again_keeps_the_date_of_its_first_ruling() {
    let play = |harness, starts_again: bool| {
        let mut race = leaving(harness);
        race.at(15 * DAY);
        escalate(&mut race, 1);
        rule_with_backer(&mut race, 1, 20);
        // A rival's part pay sets the ruling aside, and the second hearing opens after day 19.
        race.enter(2, FRIEND, Pull::by(9).naming(FRIEND).merged(race.harness.kit.time()));
        meets(&mut race, 2, 40, 0b0011);
        race.at(22 * DAY);
        race.on(2, STRANGER, 0, Action::Finalize).unwrap();
        escalate(&mut race, 1);
        race.at(39 * DAY);
        race.vote(1, 80);
        race.at(43 * DAY);
        race.merge(1);
        if starts_again {
            race.act(WORKER, pull(1)).unwrap();
            race.judge(3, 100);
        }
        // Another rival's hearing holds the pay up past day 59.
        let rival = 3 + u32::from(starts_again);
        race.enter(rival, FRIEND, Pull::by(9).naming(FRIEND));
        race.on(rival, FRIEND, 10 * GEN, Action::Escalate { grounds: "Mine too.".into() }).unwrap();
        race.at(60 * DAY);
        race.act(BACKER, Action::Leave)
    };
    for starts_again in [false, true] {
        assert_on_each(
            |harness| (starts_again, play(harness, starts_again)),
            (starts_again, refused(Refusal::LeaveAlreadyRequested)),
        );
    }
}

#[test]
fn a_leaving_share_waits_for_a_timely_entry_that_starts_again_and_is_joined_anew() {
    let play = |harness| {
        let mut race = with_merged(harness, 2);
        race.fund(BACKER, 99 * GEN);
        race.forge.put_pull(3, workers());
        race.act(WORKER, together(&[1, 3])).unwrap();
        race.act(BACKER, Action::Leave).unwrap();
        race.at(15 * DAY);
        escalate(&mut race, 1);
        race.at(20 * DAY);
        merged(&mut race, 3);
        race.on(1, STRANGER, 0, Action::Record).unwrap();
        race.act(WORKER, together(&[1, 3])).unwrap();
        race.act(WORKER, together(&[1, 2, 3])).unwrap();
        race.act(BACKER, Action::Leave)
    };
    assert_on_each(play, refused(Refusal::LeaveAlreadyRequested));
}

#[test]
fn funds_added_during_a_hearing_do_not_raise_the_bond_of_the_entry_that_starts_again() {
    let play = |harness| {
        let mut race = race(harness);
        race.enter(1, WORKER, workers());
        race.escalate(1, WORKER).unwrap();
        race.at(DAY);
        race.merge(1);
        race.fund(CREATOR, 999 * GEN);
        race.act(WORKER, pull(1)).unwrap();
        race.forge.repository().is_hidden = true;
        race.act(CREATOR, Action::Cancel).unwrap();
        assert_eq!(race.on(2, WORKER, 0, Action::Evaluate), refused(Refusal::PullHidden));
        race.at(5 * DAY);
        race.escalate(2, WORKER)
    };
    assert_on_each(play, Ok(()));
}
