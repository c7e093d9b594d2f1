//! Hearings that are timed against a cancellation or a co-funder's dates.

use escrow::{Direction, Entry};
use simulator::Pull;

use crate::first_case::{BOND, Race};
use crate::harness::*;
use crate::outside::merge_bounty;

const BACKER: Address = person(3);

impl Race {
    /// A merge bounty on which entry 1 is the worker's, and the rest are a stranger's.
    fn against_a_stranger(harness: Harness, entries: u32) -> Self {
        let mut race = Self::new(harness, merge_bounty());
        for number in 1..=entries {
            let (account, sender) = if number == 1 { (21, WORKER) } else { (22, STRANGER) };
            race.enter(number, sender, Pull::by(account).naming(sender));
        }
        race.start = race.harness.kit.time();
        race
    }

    fn record_and_judge(&mut self, entry: u32, payout: u8) {
        self.merge(entry);
        self.judge(entry, payout);
    }

    fn entry(&self, number: u32) -> Entry {
        self.harness.case(1).entry(number).unwrap().entry.clone()
    }
}

#[test]
fn a_co_funder_cannot_outlast_a_hearing_that_was_opened_in_time_and_won() {
    for harness in Harness::each() {
        let mut race = Race::against_a_stranger(harness, 4);
        race.fund(BACKER, 99 * GEN);
        race.act(BACKER, Action::Leave).unwrap();
        race.at(14 * DAY);
        race.merge(1);
        race.forge.repository().is_hidden = true;
        race.on(1, WORKER, 0, Action::Record).unwrap();
        race.escalate(1, WORKER).unwrap();
        race.at(20 * DAY);
        race.vote(1, 100);
        race.escalate(2, STRANGER).unwrap();
        race.at(37 * DAY);
        race.act(CREATOR, Action::Cancel).unwrap();
        race.escalate(3, STRANGER).unwrap();
        race.at(54 * DAY);
        race.escalate(4, STRANGER).unwrap();
        race.at(61 * DAY);
        assert_eq!(race.on(1, WORKER, 0, Action::Finalize), refused(Refusal::RivalWaiting));
        assert_eq!(race.act(BACKER, Action::Leave), refused(Refusal::LeaveAlreadyRequested));
        race.at(73 * DAY);
        race.on(1, WORKER, 0, Action::Finalize).unwrap();
        assert_eq!((race.entry(1).paid, race.harness.credit(BACKER)), (98 * GEN, 0));
    }
}

#[test]
fn a_window_that_a_cancellation_restarts_is_given_once_and_the_refund_comes_within_60_days() {
    for harness in Harness::each() {
        let mut race = Race::against_a_stranger(harness, 6);
        race.record_and_judge(1, 20);
        race.escalate(2, STRANGER).unwrap();
        race.at(DAY + 60);
        [3, 4].into_iter().for_each(|entry| race.record_and_judge(entry, 0));
        assert_eq!(race.appeal(3, STRANGER), refused(Refusal::PaymentDue));
        race.at(16 * DAY);
        race.act(CREATOR, Action::Cancel).unwrap();
        race.start += 16 * DAY;

        race.at(14 * DAY - 60);
        race.appeal(3, STRANGER).unwrap();
        assert_eq!(race.act(CREATOR, Action::Cancel), refused(Refusal::CancelAlreadyRequested));
        race.at(14 * DAY + 60);
        assert_eq!(race.appeal(4, STRANGER), refused(Refusal::WindowExpired));

        // The front-runner's fall starts every window again, and a last merge is recorded before the last ruling.
        race.at(25 * DAY);
        race.on(1, WORKER, 0, Action::WithdrawSubmission).unwrap();
        race.at(33 * DAY - 60);
        race.appeal(4, STRANGER).unwrap();
        race.at(51 * DAY - 120);
        race.merge(5);
        race.vote(4, 20);
        race.at(55 * DAY);
        race.merge(6);
        assert_eq!(race.act(CREATOR, Action::Cancel), refused(Refusal::CancelAlreadyRequested));
        race.at(56 * DAY);
        race.act(CREATOR, Action::Cancel).unwrap();
        for account in [CREATOR, WORKER, STRANGER].iter().chain(&JURORS) {
            race.harness.withdraw(*account);
        }
        assert_eq!(race.harness.balance(), 0);
    }
}

#[test]
fn the_jurors_fee_for_a_share_that_has_left_does_not_come_from_the_other_shares() {
    for harness in Harness::each() {
        let mut race = Race::against_a_stranger(harness, 1);
        race.fund(BACKER, 99 * GEN);
        race.act(BACKER, Action::Leave).unwrap();
        race.at(53 * DAY);
        race.record_and_judge(1, 0);
        race.appeal(1, WORKER).unwrap();
        race.at(60 * DAY);
        race.act(BACKER, Action::Leave).unwrap();
        race.at(68 * DAY);
        race.vote(1, 100);
        race.on(1, WORKER, 0, Action::Finalize).unwrap();
        assert_eq!(race.entry(1).paid, GEN - GEN / 50);
    }
}

#[test]
fn an_agreements_wait_does_not_pass_while_a_link_shows_it_as_void() {
    for harness in Harness::each() {
        let mut race = Race::against_a_stranger(harness, 2);
        for party in [CREATOR, STRANGER] {
            race.on(2, party, 0, Action::Agree { payout: Some(80) }).unwrap();
        }
        for (seconds, address) in [(1, BACKER), (30 * DAY, STRANGER)] {
            race.at(seconds);
            let gist = race.forge.add_gist(22, address, race.harness.kit.time());
            race.send(STRANGER, &Command::Link(gist), 0).unwrap();
            assert_eq!(race.harness.case(1).at(race.harness.kit.time()).milestones[0].award, None);
        }
        assert_eq!(race.on(2, STRANGER, 0, Action::Finalize), refused(Refusal::NotEvaluated));
    }
}

#[test]
fn linking_address_after_address_does_not_make_an_entry_too_large_to_settle() {
    for harness in Harness::each() {
        let mut race = Race::against_a_stranger(harness, 1);
        race.record_and_judge(1, 20);
        let link = |race: &mut Race, number| {
            race.harness.kit.advance(1);
            let gist = race.forge.add_gist(21, person(number), race.harness.kit.time());
            race.send(STRANGER, &Command::Link(gist), 0).unwrap();
            person(number)
        };
        for number in 4..7 {
            let address = link(&mut race, number);
            race.on(1, address, 0, Action::Finalize).unwrap();
            assert_eq!(race.entry(1).accepted_by, [address]);
        }
        race.on(1, STRANGER, BOND, Action::Flag { grounds: "More.".into(), direction: Some(Direction::Up) })
            .unwrap();
        for (number, expected) in [(7, Ok(())), (8, Ok(())), (9, refused(Refusal::AlreadyAppealed))] {
            let address = link(&mut race, number);
            assert_eq!(race.appeal(1, address), expected);
        }
        assert_eq!(race.appeal(1, CREATOR), Ok(()));
    }
}

#[test]
fn funders_who_agree_to_an_amendment_and_leave_do_not_make_the_case_grow() {
    for harness in Harness::each() {
        let hire = bounty().assigned_to(Some(WORKER));
        let amend = || Action::Amend(Box::new(Terms { title: "Other".into(), ..hire.clone() }));
        let mut race = Race::new(harness, hire.clone());
        race.fund(BACKER, GEN);
        [WORKER, BACKER].into_iter().for_each(|party| race.act(party, amend()).unwrap());
        for stranger in (4..8).map(person) {
            race.send(stranger, &Command::act(1, None, Action::Fund), GEN).unwrap();
            [amend(), Action::Leave].into_iter().for_each(|action| race.act(stranger, action).unwrap());
            assert_eq!(race.harness.case(1).amended_by, [WORKER, BACKER, stranger]);
        }
        race.act(CREATOR, amend()).unwrap();
        assert_eq!(race.harness.case(1).terms.title, "Other");
    }
}
