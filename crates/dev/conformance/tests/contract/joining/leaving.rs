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
    race.on(entry, CREATOR, 60 * GEN, appeal()).unwrap();
}

/// The worker goes to the jurors at `start`. A rival's hearing keeps their ruling unpaid until 40 days after that.
fn rule_and_hold_up(race: &mut Race, start: u64, payout: u8) {
    race.at(start);
    escalate(race, 1);
    race.at(start + 17 * DAY);
    race.vote(1, payout);
    race.at(start + 23 * DAY);
    appealed_rival(race, 2);
    race.at(start + 40 * DAY);
    race.vote(2, 0);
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
fn a_ruling_that_alone_binds_a_share_past_day_59_is_given_up_only_where_a_verdict_could_still_pay_more() {
    let play = |harness, creators_part| {
        let mut race = leaving(harness);
        race.fund(CREATOR, creators_part);
        rule_and_hold_up(&mut race, 19 * DAY, 80);
        race.at(60 * DAY);
        race.merge(1);
        assert_eq!(race.act(BACKER, Action::Leave), refused(Refusal::LeaveAlreadyRequested));
        race.act(WORKER, pull(1))
    };
    assert_on_each(|harness| play(harness, GEN), refused(Refusal::AlreadyEntered));
    assert_on_each(|harness| play(harness, 500 * GEN), Ok(()));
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

/// The creator has 100 GEN in, and a second address of theirs 1 GEN. The unmerged entry goes to the jurors on `day`,
/// and gets 20%. It is merged 5 days later, just before a friend's. Returns the answer to starting again, and whether
/// the worker and the friend have the reward.
fn ruled_late(harness: Harness, day: u64, asks_to_leave: bool) -> (Result<(), String>, [bool; 2]) {
    let mut race = race(harness);
    race.fund(CREATOR, 99 * GEN);
    race.fund(BACKER, GEN);
    race.enter(1, WORKER, workers());
    race.enter(2, FRIEND, Pull::by(9).naming(FRIEND));
    if asks_to_leave {
        race.act(BACKER, Action::Leave).unwrap();
    }
    race.at(day * DAY);
    race.on(1, WORKER, 11 * GEN, Action::Escalate { grounds: "It was taken.".into() }).unwrap();
    race.at((day + 2) * DAY);
    race.vote(1, 20);
    race.at((day + 5) * DAY);
    race.merge(1);
    race.at((day + 5) * DAY + 60);
    race.land(2, 100);
    let started = race.act(WORKER, pull(1));
    if started.is_ok() {
        race.judge(3, 100);
    }
    race.at((day + 7) * DAY);
    race.on(if started.is_ok() { 3 } else { 2 }, STRANGER, 0, Action::Finalize).unwrap();
    (started, race.credits([WORKER, FRIEND]).map(|credit| credit > 90 * GEN))
}

#[test]
fn a_leaving_share_that_a_ruling_does_not_bind_does_not_keep_merged_work_from_a_verdict() {
    for case @ (day, asks_to_leave) in [(50, false), (50, true), (58, false), (58, true)] {
        assert_on_each(
            |harness| (case, ruled_late(harness, day, asks_to_leave)),
            (case, (Ok(()), [true, false])),
        );
    }
}

#[test]
fn joining_anew_does_not_renew_the_five_days_that_a_leaving_share_waits() {
    let play = |harness| {
        let mut race = with_merged(harness, 2);
        race.fund(BACKER, 99 * GEN);
        race.forge.put_pull(3, workers());
        race.act(WORKER, together(&[1, 3])).unwrap();
        race.act(BACKER, Action::Leave).unwrap();
        race.at(DAY);
        escalate(&mut race, 1);
        race.at(2 * DAY);
        merged(&mut race, 3);
        race.on(1, STRANGER, 0, Action::Record).unwrap();
        race.act(WORKER, together(&[1, 3])).unwrap();
        // No hearing is open from here on, and no bond is at risk.
        let mut left_on = None;
        for (turn, day) in (18..=62).step_by(4).enumerate() {
            race.at(day * DAY);
            if race.act(BACKER, Action::Leave).is_ok() {
                left_on = Some(day);
                break;
            }
            race.act(WORKER, together(&[2 - turn as u64 % 2, 3])).unwrap();
        }
        // One replacement on day 18 may hold the share until day 23, but no later one should.
        left_on.map(|day| day.max(26))
    };
    assert_on_each(play, Some(26));
}

#[test]
fn a_share_that_is_free_to_go_does_not_count_as_what_a_verdict_could_pay() {
    let play = |harness| {
        let (mut race, early_backer) = (race(harness), person(5));
        race.fund(early_backer, 49 * GEN);
        race.fund(BACKER, 50 * GEN);
        race.enter(1, WORKER, workers());
        race.act(early_backer, Action::Leave).unwrap();
        race.at(DAY);
        race.act(BACKER, Action::Leave).unwrap();
        // In time to bind the backer's share, but not the early backer's.
        rule_and_hold_up(&mut race, 20 * DAY, 40);
        race.merge(1);
        race.act(WORKER, pull(1))
    };
    assert_on_each(play, refused(Refusal::AlreadyEntered));
}
