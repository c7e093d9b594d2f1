//! Joined work whose later pull request has been judged alone, or whose payout jurors have lowered.

use escrow::Act;

use super::*;

/// The creator appeals, the jurors rule 20, and that is paid.
fn lower_and_pay(race: &mut Race, entry: u32) {
    race.on(entry, CREATOR, BOND, appeal()).unwrap();
    rule(race, entry, WORKER, 20);
    race.on(entry, STRANGER, 0, Action::Finalize).unwrap();
}

/// A rival is paid for the first criterion. The worker's 60% for the next two is lowered to 20%. They then add an
/// unrelated pull request, and validators find the same two criteria met.
fn lowered_and_joined(harness: Harness) -> (Race, Wei) {
    let mut race = race(harness);
    race.forge.put_pull(1, Pull::by(9).naming(FRIEND).merged(race.start));
    race.act(FRIEND, pull(1)).unwrap();
    meets(&mut race, 1, 20, 0b0001);
    race.at(DAY);
    race.on(1, STRANGER, 0, Action::Finalize).unwrap();
    merged(&mut race, 2);
    race.act(WORKER, pull(2)).unwrap();
    meets(&mut race, 2, 60, 0b0110);
    lower_and_pay(&mut race, 2);
    let first = race.harness.credit(WORKER);
    merged(&mut race, 3);
    race.act(WORKER, together(&[2, 3])).unwrap();
    meets(&mut race, 3, 60, 0b0110);
    (race, first)
}

#[test]
fn a_part_that_jurors_lower_each_time_is_paid_once() {
    let paid = Harness::each().map(|harness| {
        let (mut race, first) = lowered_and_joined(harness);
        lower_and_pay(&mut race, 3);
        race.harness.credit(WORKER) - first
    });
    assert_eq!(paid.collect::<Vec<_>>(), [0; 2]);
}

#[test]
fn work_that_jurors_lowered_does_not_earn_more_than_the_verdict_that_they_overruled() {
    let paid = Harness::each().map(|harness| {
        let (mut race, _) = lowered_and_joined(harness);
        race.at(2 * DAY);
        race.on(3, STRANGER, 0, Action::Finalize).unwrap();
        race.harness.credit(WORKER)
    });
    let paid: Vec<Wei> = paid.collect();
    assert!(paid.iter().all(|it| *it <= GEN / 100 * 48), "{paid:?}");
}

/// The worker enters both pull requests as they open, when they cannot be joined yet. The maintainer merges both on
/// day 4 and has each judged alone.
fn judged_alone(harness: Harness, payout: u8) -> Race {
    let mut race = race(harness);
    (1..=2).for_each(|number| race.enter(number, WORKER, workers()));
    assert_eq!(race.act(WORKER, together(&[1, 2])), refused(Refusal::NotEarlierWork));
    race.at(4 * DAY);
    race.land(1, 0);
    race.land(2, payout);
    race
}

#[test]
fn neither_a_funders_appeal_nor_an_award_to_a_friend_keeps_the_work_from_being_joined() {
    for (value, action) in [(BOND, appeal()), (0, Action::Award { url: pull_url(3), percent: 100 })] {
        for harness in Harness::each() {
            let mut race = judged_alone(harness, 0);
            race.forge.put_pull(3, Pull::by(9).naming(FRIEND));
            let entry = (value > 0).then_some(2);
            let act = Act { entry, ..Act::new(1, None, action.clone()) };
            race.send(CREATOR, &Command::Act(act), value).unwrap();
            race.act(CREATOR, Action::Cancel).unwrap();
            race.act(WORKER, together(&[1, 2])).unwrap();
            let joined = race.harness.case(1).entry_count;
            race.judge(joined, 100);
            // The funder's hearing runs out.
            race.at(22 * DAY);
            race.on(joined, STRANGER, 0, Action::Finalize).unwrap();
            assert_eq!([WORKER, FRIEND, CREATOR].map(|it| race.harness.credit(it)), [GEN, 0, value]);
        }
    }
}

#[test]
fn joining_does_not_turn_a_rejection_into_pay_for_hidden_work() {
    for harness in Harness::each() {
        let mut race = judged_alone(harness, 0);
        race.forge.repository().is_hidden = true;
        race.on(2, WORKER, 0, Action::Record).unwrap();
        race.forge.repository().is_hidden = false;
        race.act(WORKER, together(&[1, 2])).unwrap();
        assert_eq!(race.escalate(3, WORKER), refused(Refusal::NotStuckYet));
        race.at(7 * DAY);
        race.escalate(3, WORKER).unwrap();
        race.at(25 * DAY);
        assert_eq!(race.on(3, WORKER, 0, Action::Finalize), refused(Refusal::NotEvaluated));
    }
}

#[test]
fn an_authors_entry_alone_does_not_refund_what_their_approved_joined_work_has_earned() {
    let play = |harness| {
        let mut race = with_merged(harness, 2);
        race.act(STRANGER, pull(2)).unwrap();
        race.act(WORKER, together(&[1, 2])).unwrap();
        meets(&mut race, 2, 40, 0b0011);
        race.at(5 * DAY);
        race.on(2, WORKER, 0, Action::Finalize).unwrap();
        merged(&mut race, 3);
        race.act(WORKER, together(&[1, 2, 3])).unwrap();
        race.judge(3, 100);
        race.judge(1, 100);
        race.at(6 * DAY);
        race.on(1, CREATOR, 0, Action::Finalize).unwrap();
        race.credits([WORKER, CREATOR])
    };
    assert_on_each(play, [GEN, 0]);
}

#[test]
fn work_that_jurors_raised_is_not_paid_again_for_what_they_added() {
    let play = |harness| {
        let mut race = with_merged(harness, 2);
        race.act(WORKER, together(&[1, 2])).unwrap();
        meets(&mut race, 1, 20, 0b0001);
        race.appeal(1, WORKER).unwrap();
        rule(&mut race, 1, CREATOR, 60);
        race.on(1, WORKER, 0, Action::Finalize).unwrap();
        let first = race.harness.credit(WORKER);
        merged(&mut race, 3);
        race.act(WORKER, together(&[1, 2, 3])).unwrap();
        // Validators now agree with the jurors that three of four criteria are met.
        meets(&mut race, 2, 60, 0b0110);
        race.at(DAY);
        race.on(2, WORKER, 0, Action::Finalize).unwrap();
        race.harness.credit(WORKER) - first
    };
    assert_on_each(play, 0);
}

/// The creator appeals the approval of joined work, and the jurors lower it. Nothing more is merged.
#[test]
fn work_that_jurors_lowered_is_not_entered_again_with_a_pull_request_left_out() {
    let play = |harness| {
        let mut race = with_merged(harness, 2);
        race.act(WORKER, together(&[1, 2])).unwrap();
        race.judge(1, 100);
        race.appeal(1, CREATOR).unwrap();
        rule(&mut race, 1, WORKER, 20);
        race.on(1, WORKER, 0, Action::Finalize).unwrap();
        race.act(WORKER, pull(1))
    };
    assert_on_each(play, refused(Refusal::PullAlreadyUsed));
}
