//! Joined work whose later pull request has been judged alone, or whose payout jurors have lowered.

use simulator::{Answer, Pull, pull_url};

use crate::first_case::{BOND, Race};
use crate::harness::*;
use crate::outside::{merge_bounty, pull};

const FRIEND: Address = person(3);

fn together(numbers: &[u64]) -> Action {
    let links: Vec<String> = numbers.iter().map(|number| pull_url(*number)).collect();
    Action::Submit(Proof { url: links.join(" "), text: String::new() })
}

fn appeal() -> Action {
    Action::Appeal { grounds: "Look again.".into() }
}

fn race(harness: Harness) -> Race {
    let criteria = "It reads CSV\nIt reads JSON\nIt reads XML\nIt reads YAML".into();
    Race::new(harness, Terms { criteria, ..merge_bounty() })
}

fn merged(race: &mut Race, number: u64, account: u64, line: Address) {
    race.forge.put_pull(number, Pull::by(account).naming(line).merged(race.harness.kit.time()));
}

fn meets(race: &mut Race, entry: u32, payout: u8, met: u32) {
    race.harness.answer(Answer::Meets { payout, met });
    race.on(entry, STRANGER, 0, Action::Evaluate).unwrap();
}

/// The creator appeals, the jurors rule 20, and that is paid.
fn lower_and_pay(race: &mut Race, entry: u32) {
    race.on(entry, CREATOR, BOND, appeal()).unwrap();
    race.on(entry, WORKER, 0, Action::Answer { text: String::new() }).unwrap();
    for juror in &JURORS[..2] {
        race.on(entry, *juror, 0, Action::Vote { payout: 20, reason: "I looked.".into() }).unwrap();
    }
    race.on(entry, STRANGER, 0, Action::Finalize).unwrap();
}

/// A rival is paid for the first criterion. The worker's 60% for the next two is lowered to 20%. They then add an
/// unrelated pull request, and validators find the same two criteria met.
fn lowered_and_joined(harness: Harness) -> (Race, Wei) {
    let mut race = race(harness);
    merged(&mut race, 1, 9, FRIEND);
    race.act(FRIEND, pull(1)).unwrap();
    meets(&mut race, 1, 20, 0b0001);
    race.at(DAY);
    race.on(1, STRANGER, 0, Action::Finalize).unwrap();
    merged(&mut race, 2, 1, WORKER);
    race.act(WORKER, pull(2)).unwrap();
    meets(&mut race, 2, 60, 0b0110);
    lower_and_pay(&mut race, 2);
    let first = race.harness.credit(WORKER);
    merged(&mut race, 3, 1, WORKER);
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
    (1..=2).for_each(|number| race.enter(number, WORKER, Pull::by(1).naming(WORKER)));
    assert_eq!(race.act(WORKER, together(&[1, 2])), refused(Refusal::NotEarlierWork));
    race.at(4 * DAY);
    race.land(1, 0);
    race.land(2, payout);
    race
}

#[test]
fn a_funders_own_appeal_does_not_keep_the_work_from_being_joined() {
    let outcomes = Harness::each().map(|harness| {
        let mut race = judged_alone(harness, 0);
        race.on(2, CREATOR, BOND, appeal()).unwrap();
        race.act(CREATOR, Action::Cancel).unwrap();
        let during = race.act(WORKER, together(&[1, 2]));
        if during.is_ok() {
            return None;
        }
        let claim = race.act(WORKER, Action::Claim);
        race.at(22 * DAY);
        race.on(2, CREATOR, 0, Action::Finalize).unwrap();
        let after = race.act(WORKER, together(&[1, 2]));
        race.on(1, CREATOR, 0, Action::Finalize).unwrap();
        Some((during, claim, after, race.harness.credit(CREATOR)))
    });
    assert_eq!(outcomes.collect::<Vec<_>>(), [None, None]);
}

#[test]
fn an_award_to_a_friend_does_not_keep_entered_work_from_being_joined() {
    let outcomes = Harness::each().map(|harness| {
        let mut race = judged_alone(harness, 0);
        race.forge.put_pull(3, Pull::by(9).naming(FRIEND));
        race.act(CREATOR, Action::Award { url: pull_url(3), percent: 100 }).unwrap();
        let joining = race.act(WORKER, together(&[1, 2])).err()?;
        race.at(18 * DAY);
        (1..=3).for_each(|entry| race.on(entry, CREATOR, 0, Action::Finalize).unwrap());
        Some((joining, race.harness.credit(FRIEND)))
    });
    assert_eq!(outcomes.collect::<Vec<_>>(), [None, None]);
}

#[test]
fn a_part_for_the_later_work_alone_does_not_take_away_its_verdict_with_earlier_work() {
    let outcomes = Harness::each().map(|harness| {
        let mut race = judged_alone(harness, 20);
        race.at(5 * DAY);
        race.on(2, STRANGER, 0, Action::Finalize).unwrap();
        race.act(WORKER, together(&[1, 2]))
    });
    assert_eq!(outcomes.collect::<Vec<_>>(), [Ok(()), Ok(())]);
}

#[test]
fn joining_does_not_turn_a_rejection_into_pay_for_hidden_work() {
    let paid = Harness::each().map(|harness| {
        let mut race = judged_alone(harness, 0);
        race.forge.repository().is_hidden = true;
        race.on(2, WORKER, 0, Action::Record).unwrap();
        race.forge.repository().is_hidden = false;
        race.act(WORKER, together(&[1, 2])).unwrap();
        if race.escalate(2, WORKER).is_err() {
            return 0;
        }
        assert_eq!(race.on(2, CREATOR, 0, Action::Evaluate), refused(Refusal::HearingOpen));
        race.at(23 * DAY);
        _ = race.on(2, WORKER, 0, Action::Finalize);
        race.harness.credit(WORKER).saturating_sub(BOND)
    });
    assert_eq!(paid.collect::<Vec<_>>(), [0; 2]);
}

#[test]
fn work_is_not_added_to_an_entry_that_is_before_the_jurors() {
    let outcomes = Harness::each().map(|harness| {
        let mut race = race(harness);
        merged(&mut race, 1, 1, WORKER);
        race.enter(2, WORKER, Pull::by(1).naming(WORKER));
        race.escalate(1, WORKER).unwrap();
        let answer = || Action::Answer { text: "It is half of the work.".into() };
        race.on(1, CREATOR, 0, answer()).unwrap();
        race.act(WORKER, together(&[1, 2])).is_ok() && race.on(1, CREATOR, 0, answer()).is_err()
    });
    assert_eq!(outcomes.collect::<Vec<_>>(), [false; 2]);
}
