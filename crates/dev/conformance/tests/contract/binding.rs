//! A leaving share is bound by work that was weighed in time, and never without end.

use escrow::MilestoneTerms;
use simulator::{HOUR, Pull};

use crate::first_case::{BOND, Race};
use crate::harness::*;
use crate::outside::{merge_bounty, on_issue, pull};

const BACKER: Address = person(3);
const ROUNDS: u32 = 28;

fn fresh(number: u32) -> Address {
    Address::left_padding_from(&(0x1000 + number).to_be_bytes())
}

impl Race {
    /// Four entries, the first the worker's, and a backer who holds 99 GEN of 100.
    fn backed(harness: Harness, terms: Terms) -> Self {
        let mut race = Self::new(harness, terms);
        for entry in 1..=4 {
            race.enter(entry, fresh(entry), Pull::by(20 + u64::from(entry)).naming(fresh(entry)));
        }
        race.back();
        race.start = race.harness.kit.time();
        race
    }

    fn cancel(&mut self) {
        self.harness.act(CREATOR, 1, Action::Cancel).unwrap();
    }

    fn award(&mut self, percent: u8) {
        for funder in [CREATOR, BACKER] {
            self.on(1, funder, 0, Action::Award { url: String::new(), percent }).unwrap();
        }
    }

    fn pay_worker(&mut self) -> Wei {
        self.on(1, fresh(1), 0, Action::Finalize).unwrap();
        self.harness.case(1).entry(1).unwrap().entry.paid
    }

    fn back(&mut self) {
        result(&self.harness.send(BACKER, &Command::act(1, None, Action::Fund), 99 * GEN)).unwrap();
    }

    fn leave(&mut self) -> Result<(), String> {
        self.harness.act(BACKER, 1, Action::Leave)
    }

    /// These parties pass, and two jurors vote 0.
    fn throw_out(&mut self, entry: u32, parties: [Address; 2]) {
        for party in parties {
            self.on(entry, party, 0, Action::Answer { text: String::new() }).unwrap();
        }
        for juror in &JURORS[..2] {
            self.on(entry, *juror, 0, Action::Vote { payout: 0, reason: "I looked.".into() }).unwrap();
        }
    }

    /// The backer finalizes these entries if they can, and then asks for their share.
    fn gets_out(&mut self, entries: &[u32]) -> bool {
        entries.iter().for_each(|entry| _ = self.on(*entry, BACKER, 0, Action::Finalize));
        _ = self.leave();
        self.harness.case(1).funder(BACKER).is_none_or(|funder| funder.held == 0)
    }
}

#[test]
fn hearings_on_unrelated_merges_do_not_keep_a_share_under_an_award_for_a_year() {
    let gets_out = |harness| {
        let mut race = Race::new(harness, merge_bounty());
        race.enter(1, WORKER, Pull::by(21).naming(WORKER));
        (2..ROUNDS + 2).for_each(|entry| race.enter(entry, STRANGER, Pull::by(100 + u64::from(entry))));
        race.back();
        for funder in [CREATOR, BACKER] {
            race.on(1, funder, 0, Action::Award { url: String::new(), percent: 100 }).unwrap();
        }
        race.leave().unwrap();
        (0..ROUNDS).any(|round| {
            let entry = round + 2;
            race.land(entry, 0);
            let flag = Action::Flag { grounds: "Look again.".into(), direction: None };
            race.on(entry, STRANGER, BOND, flag).unwrap();
            race.throw_out(entry, [CREATOR, BACKER]);
            race.at(u64::from(round + 1) * 13 * DAY);
            race.gets_out(&[entry - 1, 1])
        })
    };
    assert_eq!(Harness::each().map(gets_out).collect::<Vec<_>>(), [true; 2], "by day 364");
}

#[test]
fn late_verdicts_do_not_keep_a_share_for_a_year_after_the_timely_one_is_overturned() {
    let gets_out = |harness| {
        let mut race = Race::new(harness, bounty());
        race.back();
        let enter = |race: &mut Race, entry| {
            let proof = Proof { url: String::new(), text: format!("done, attempt {entry}") };
            race.harness.act(fresh(entry), 1, Action::Submit(proof)).unwrap();
            race.judge(entry, 100);
        };
        enter(&mut race, 1);
        race.leave().unwrap();
        (1..=60).any(|entry| {
            race.at(u64::from(entry) * 6 * DAY);
            enter(&mut race, entry + 1);
            if !race.harness.case(1).is_funder(BACKER) {
                return true;
            }
            race.on(entry, BACKER, 100 * BOND, Action::Appeal { grounds: "Junk.".into() }).unwrap();
            race.throw_out(entry, [CREATOR, fresh(entry)]);
            race.gets_out(&[entry])
        })
    };
    assert_eq!(Harness::each().map(gets_out).collect::<Vec<_>>(), [true; 2], "by day 360");
}

#[test]
fn paying_a_rival_part_of_the_milestone_does_not_free_a_share_from_a_timely_verdict() {
    let paid = |harness| {
        let mut race = Race::new(harness, merge_bounty());
        for entry in 1..=5 {
            race.enter(entry, fresh(entry), Pull::by(20 + u64::from(entry)).naming(fresh(entry)));
        }
        race.back();
        race.leave().unwrap();
        race.at(18 * DAY + HOUR);
        race.land(5, 20);
        race.at(18 * DAY + 2 * HOUR);
        race.land(1, 20);
        race.at(19 * DAY + 3 * HOUR);
        race.on(5, STRANGER, 0, Action::Finalize).unwrap();
        race.judge(1, 100);
        race.escalate(2, fresh(2)).unwrap();
        race.at(37 * DAY);
        race.harness.act(CREATOR, 1, Action::Cancel).unwrap();
        race.escalate(3, fresh(3)).unwrap();
        race.at(54 * DAY);
        race.escalate(4, fresh(4)).unwrap();
        race.at(59 * DAY + HOUR);
        _ = race.leave();
        race.at(73 * DAY);
        race.on(1, STRANGER, 0, Action::Finalize).unwrap();
        race.harness.case(1).entry(1).unwrap().entry.paid
    };
    assert_eq!(Harness::each().map(paid).collect::<Vec<_>>(), [80 * GEN; 2]);
}

/// What the worker is paid in each dialect.
fn paid(terms: Terms, play: impl Fn(&mut Race)) -> Vec<Wei> {
    let run = |harness| {
        let mut race = Race::backed(harness, terms.clone());
        play(&mut race);
        race.pay_worker()
    };
    Harness::each().map(run).collect()
}

#[test]
fn a_co_funder_cannot_outlast_an_award_that_they_signed_before_asking_to_leave() {
    let paid = paid(merge_bounty(), |race| {
        race.award(100);
        race.leave().unwrap();
        race.at(7 * DAY - HOUR);
        race.escalate(2, fresh(2)).unwrap();
        race.at(24 * DAY);
        race.cancel();
        race.at(24 * DAY + 12 * HOUR);
        race.escalate(3, fresh(3)).unwrap();
        race.at(42 * DAY);
        race.escalate(4, fresh(4)).unwrap();
        race.at(59 * DAY + HOUR);
        race.leave().unwrap_err();
        race.at(60 * DAY + HOUR);
    });
    assert_eq!(paid, [100 * GEN; 2]);
}

#[test]
fn an_author_is_not_held_to_an_agreed_percentage_of_a_sum_that_has_since_left() {
    let paid = paid(merge_bounty(), |race| {
        race.leave().unwrap();
        race.at(59 * DAY + HOUR);
        race.award(20);
        race.on(1, fresh(1), 0, Action::Agree { payout: Some(20) }).unwrap();
        race.leave().unwrap_err();
        race.merge(1);
        race.judge(1, 100);
        race.at(67 * DAY);
    });
    assert_eq!(paid, [20 * GEN; 2]);
}

#[test]
fn a_late_rival_that_jurors_throw_out_does_not_free_a_share_from_a_timely_verdict() {
    let paid = paid(merge_bounty(), |race| {
        race.leave().unwrap();
        race.at(18 * DAY);
        race.merge(1);
        race.judge(1, 80);
        race.escalate(2, fresh(2)).unwrap();
        race.at(35 * DAY);
        race.cancel();
        race.escalate(3, fresh(3)).unwrap();
        race.at(52 * DAY);
        race.merge(4);
        race.judge(4, 100);
        race.on(4, fresh(1), 10 * GEN, Action::Flag { grounds: "A copy.".into(), direction: None }).unwrap();
        race.at(59 * DAY + HOUR);
        race.leave().unwrap_err();
        for juror in &JURORS[..2] {
            race.on(4, *juror, 0, Action::Vote { payout: 0, reason: "I looked.".into() }).unwrap();
        }
        race.at(60 * DAY);
    });
    assert_eq!(paid, [80 * (GEN - GEN / 50); 2]);
}

#[test]
fn recording_a_merge_does_not_make_a_timely_verdict_late() {
    for is_merged in [false, true] {
        let paid = paid(on_issue(), |race| {
            race.leave().unwrap();
            race.at(18 * DAY);
            race.judge(1, 100);
            race.at(20 * DAY);
            if is_merged {
                race.merge(1);
            }
            race.escalate(2, fresh(2)).unwrap();
            race.at(37 * DAY);
            race.cancel();
            race.escalate(3, fresh(3)).unwrap();
            race.at(54 * DAY);
            race.escalate(4, fresh(4)).unwrap();
            race.at(59 * DAY + HOUR);
            race.leave().unwrap_err();
            race.at(73 * DAY);
        });
        assert_eq!(paid, [100 * GEN; 2], "merged: {is_merged}");
    }
}

#[test]
fn a_share_that_is_free_to_go_does_not_price_an_author_out_of_a_hearing() {
    let escalates = |harness| {
        let mut race = Race::new(harness, merge_bounty());
        race.back();
        race.enter(1, WORKER, Pull::by(21).naming(WORKER));
        race.leave().unwrap();
        race.at(59 * DAY + HOUR);
        race.cancel();
        let escalation = race.on(1, WORKER, BOND, Action::Escalate { grounds: "It was taken.".into() });
        _ = race.leave();
        assert_eq!(race.harness.case(1).held(), GEN);
        escalation
    };
    assert_eq!(Harness::each().map(escalates).collect::<Vec<_>>(), [Ok(()), Ok(())]);
}

#[test]
fn late_verdicts_do_not_keep_a_share_for_a_year_behind_a_timely_one_that_stands() {
    let gets_out = |harness| {
        let mut race = Race::new(harness, bounty());
        race.back();
        let enter = |race: &mut Race, entry, payout| {
            let proof = Proof { url: String::new(), text: format!("done, attempt {entry}") };
            race.harness.act(fresh(entry), 1, Action::Submit(proof)).unwrap();
            race.judge(entry, payout);
        };
        enter(&mut race, 1, 20);
        race.leave().unwrap();
        (2..=62).any(|entry| {
            race.at(u64::from(entry - 1) * 6 * DAY);
            if race.gets_out(&[1]) {
                return true;
            }
            enter(&mut race, entry, 40);
            let flag = Action::Flag { grounds: "Junk.".into(), direction: None };
            race.on(entry, STRANGER, 100 * BOND, flag).unwrap();
            race.on(entry, BACKER, 0, Action::Answer { text: String::new() }).unwrap();
            race.throw_out(entry, [CREATOR, fresh(entry)]);
            false
        })
    };
    assert_eq!(Harness::each().map(gets_out).collect::<Vec<_>>(), [true; 2], "by day 366");
}

#[test]
fn overturned_rivals_do_not_keep_a_share_under_an_award_for_a_year() {
    let gets_out = |harness| {
        let mut race = Race::new(harness, merge_bounty());
        for entry in 1..=ROUNDS + 2 {
            race.enter(entry, fresh(entry), Pull::by(20 + u64::from(entry)).naming(fresh(entry)));
        }
        race.back();
        race.award(100);
        race.leave().unwrap();
        race.start = race.harness.kit.time();
        (0..ROUNDS).any(|round| {
            let (entry, from) = (round + 2, u64::from(round) * 13 * DAY);
            race.land(entry, 20);
            let flag = Action::Flag { grounds: "Junk.".into(), direction: None };
            race.on(entry, STRANGER, 100 * BOND, flag).unwrap();
            race.at(from + 7 * DAY);
            race.throw_out(entry, [CREATOR, BACKER]);
            let is_out = race.gets_out(&[entry, 1]);
            race.at(from + 13 * DAY);
            is_out || race.gets_out(&[1])
        })
    };
    assert_eq!(Harness::each().map(gets_out).collect::<Vec<_>>(), [true; 2], "by day 364");
}

#[test]
fn a_share_that_an_award_no_longer_binds_does_not_price_an_author_out_of_an_appeal() {
    let appeals = |harness| {
        let mut race = Race::new(harness, merge_bounty());
        race.back();
        for entry in 1..=3 {
            race.enter(entry, fresh(entry), Pull::by(20 + u64::from(entry)).naming(fresh(entry)));
        }
        race.leave().unwrap();
        race.award(20);
        race.on(1, fresh(1), 0, Action::Agree { payout: Some(20) }).unwrap();
        race.merge(3);
        race.at(60 * DAY);
        race.land(2, 0);
        let appeal = race.on(2, fresh(2), BOND, Action::Appeal { grounds: "Look again.".into() });
        _ = race.leave();
        assert_eq!(race.harness.case(1).held(), GEN);
        appeal
    };
    assert_eq!(Harness::each().map(appeals).collect::<Vec<_>>(), [Ok(()), Ok(())]);
}

#[test]
fn agreements_on_two_milestones_do_not_take_turns_to_keep_a_share_without_end() {
    let gets_out = |harness| {
        let part = MilestoneTerms::new("Part".into(), "It is there".into(), 50);
        let mut race = Race::new(harness, Terms { milestones: vec![part; 2], ..merge_bounty() });
        // Odd entries are on the first milestone, and even ones on the second.
        let last = 4 + 2 * ROUNDS;
        for entry in 1..=last {
            race.forge.put_pull(entry.into(), Pull::by(20 + u64::from(entry)).naming(fresh(entry)));
            let submission = Command::act(1, Some(2 - entry % 2), pull(entry.into()));
            race.send(fresh(entry), &submission, 0).unwrap();
        }
        race.back();
        for entry in [1, 2] {
            race.land(entry, 20);
            race.land(entry + 2, 0);
            for party in [CREATOR, BACKER, fresh(entry)] {
                race.on(entry, party, 0, Action::Agree { payout: Some(40) }).unwrap();
            }
        }
        race.leave().unwrap();
        (5..=last).any(|entry| {
            race.land(entry, 40);
            let flag = Action::Flag { grounds: "Junk.".into(), direction: None };
            race.on(entry, STRANGER, 100 * BOND, flag).unwrap();
            (0..3).any(|step| {
                if step == 1 {
                    race.throw_out(entry, [CREATOR, BACKER]);
                }
                let is_out = race.gets_out(&[entry, 3, 4, 1, 2]);
                race.harness.kit.advance(2 * DAY);
                is_out
            })
        })
    };
    assert_eq!(Harness::each().map(gets_out).collect::<Vec<_>>(), [true; 2], "by day 336");
}
