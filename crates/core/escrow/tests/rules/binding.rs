//! A leaving share is bound by work that was weighed in time, and never without end.

use crate::scenario::*;

const ROUNDS: u32 = 28;

fn at(scenario: &mut Scenario, seconds: u64) {
    scenario.simulation.world.now = START + seconds;
}

/// The backer finalizes these entries if they can, and then asks for their share.
fn gets_out(scenario: &mut Scenario, entries: &[EntryNumber]) -> bool {
    entries.iter().for_each(|entry| _ = scenario.act_on(*entry, BACKER, Action::Finalize));
    _ = scenario.act(BACKER, Action::Leave);
    scenario.case().funder(BACKER).is_none_or(|funder| funder.held == 0)
}

#[test]
fn hearings_on_unrelated_merges_do_not_keep_a_share_under_an_award_for_a_year() {
    let mut scenario = Scenario::race(&[WORKER]);
    for number in 0..ROUNDS {
        scenario.enter_new(STRANGER, Pull::by(100 + u64::from(number))).unwrap();
    }
    scenario.pay(BACKER, 99 * REWARD, Action::Fund).unwrap();
    [CREATOR, BACKER].into_iter().for_each(|funder| scenario.act_on(1, funder, award(100)).unwrap());
    scenario.act(BACKER, Action::Leave).unwrap();
    for round in 0..ROUNDS {
        let entry = round + 2;
        scenario.land(entry, 0);
        scenario.pay_on(entry, STRANGER, BOND, flag(None)).unwrap();
        // Everyone is prompt, but the author has no address and cannot pass, so votes count after 14 days.
        [CREATOR, BACKER].into_iter().for_each(|funder| scenario.act_on(entry, funder, pass()).unwrap());
        JURORS[..2].iter().for_each(|juror| scenario.act_on(entry, *juror, vote(0)).unwrap());
        for wait in [2 * DAY, 11 * DAY] {
            scenario.wait(wait);
            if gets_out(&mut scenario, &[entry - 1, 1]) {
                return;
            }
        }
    }
    panic!("on day {} the share is neither paid nor free", (scenario.world().now - START) / DAY);
}

#[test]
fn late_verdicts_do_not_keep_a_share_for_a_year_after_the_timely_one_is_overturned() {
    let mut scenario = Scenario::opened(Terms { reopen_on_rejection: true, ..bounty() });
    scenario.pay(BACKER, 99 * REWARD, Action::Fund).unwrap();
    let enter = |scenario: &mut Scenario, entry| {
        scenario.submit(fresh(entry)).unwrap();
        scenario.judge_on(entry, Answer::Pays(100)).unwrap();
    };
    enter(&mut scenario, 1);
    scenario.act(BACKER, Action::Leave).unwrap();
    for entry in 1..=60 {
        scenario.wait(6 * DAY);
        enter(&mut scenario, entry + 1);
        if !scenario.case().is_funder(BACKER) {
            return;
        }
        scenario.pay_on(entry, BACKER, 100 * BOND, appeal()).unwrap();
        scenario.rule_on(entry, 0);
        if gets_out(&mut scenario, &[entry]) {
            return;
        }
    }
    panic!("on day {} the share is neither paid nor free", (scenario.world().now - START) / DAY);
}

#[test]
fn paying_a_rival_part_of_the_milestone_does_not_free_a_share_from_a_timely_verdict() {
    let mut scenario = Scenario::race(&[WORKER, MATE, RIVAL, STRANGER, fresh(1)]);
    scenario.pay(BACKER, 99 * REWARD, Action::Fund).unwrap();
    scenario.act(BACKER, Action::Leave).unwrap();
    at(&mut scenario, 18 * DAY + HOUR);
    scenario.land(5, 20);
    scenario.wait(HOUR);
    scenario.land(1, 20);
    at(&mut scenario, 19 * DAY + 2 * HOUR);
    scenario.finalize(5).unwrap();
    scenario.judge_on(1, Answer::Pays(100)).unwrap();
    scenario.pay_on(2, MATE, BOND, escalate()).unwrap();
    at(&mut scenario, 37 * DAY);
    scenario.act(CREATOR, Action::Cancel).unwrap();
    scenario.pay_on(3, RIVAL, BOND, escalate()).unwrap();
    at(&mut scenario, 54 * DAY);
    scenario.pay_on(4, STRANGER, BOND, escalate()).unwrap();
    at(&mut scenario, 59 * DAY);
    _ = scenario.act(BACKER, Action::Leave);
    at(&mut scenario, 72 * DAY);
    scenario.finalize(1).unwrap();
    assert_eq!(scenario.entry(1).paid, 80 * REWARD);
}

/// Four entries, and a backer who holds 99 parts in 100.
fn backed(terms: Terms) -> Scenario {
    let mut scenario = Scenario::opened(terms);
    [WORKER, MATE, RIVAL, STRANGER].into_iter().for_each(|worker| _ = scenario.join(worker));
    scenario.pay(BACKER, 99 * REWARD, Action::Fund).unwrap();
    scenario
}

fn agree_on(scenario: &mut Scenario, percent: u8) {
    [CREATOR, BACKER].into_iter().for_each(|funder| scenario.act_on(1, funder, award(percent)).unwrap());
    scenario.act_on(1, WORKER, agree(percent)).unwrap();
}

#[test]
fn a_co_funder_cannot_outlast_an_award_that_they_signed_before_asking_to_leave() {
    let mut scenario = backed(merge_bounty());
    [CREATOR, BACKER].into_iter().for_each(|funder| scenario.act_on(1, funder, award(100)).unwrap());
    scenario.act(BACKER, Action::Leave).unwrap();
    at(&mut scenario, 7 * DAY - HOUR);
    scenario.pay_on(2, MATE, BOND, escalate()).unwrap();
    at(&mut scenario, 24 * DAY);
    scenario.act(CREATOR, Action::Cancel).unwrap();
    at(&mut scenario, 24 * DAY + 12 * HOUR);
    scenario.pay_on(3, RIVAL, BOND, escalate()).unwrap();
    at(&mut scenario, 42 * DAY);
    scenario.pay_on(4, STRANGER, BOND, escalate()).unwrap();
    at(&mut scenario, 59 * DAY);
    assert_eq!(scenario.clone().finalize(1), Err(Refusal::AwardWaiting));
    assert_eq!(scenario.act(BACKER, Action::Leave), Err(Refusal::LeaveAlreadyRequested));
    at(&mut scenario, 60 * DAY);
    scenario.finalize(1).unwrap();
    assert_eq!(scenario.entry(1).paid, 100 * REWARD);
}

#[test]
fn an_author_is_not_held_to_an_agreed_percentage_of_a_sum_that_has_since_left() {
    let mut scenario = backed(merge_bounty());
    scenario.act(BACKER, Action::Leave).unwrap();
    at(&mut scenario, 59 * DAY);
    agree_on(&mut scenario, 20);
    assert_eq!(scenario.act(BACKER, Action::Leave), Err(Refusal::LeaveAlreadyRequested));
    scenario.land(1, 100);
    scenario.wait(7 * DAY);
    scenario.finalize(1).unwrap();
    assert_eq!(scenario.entry(1).paid, 20 * REWARD);
}

#[test]
fn a_late_rival_that_jurors_throw_out_does_not_free_a_share_from_a_timely_verdict() {
    let mut scenario = backed(merge_bounty());
    scenario.act(BACKER, Action::Leave).unwrap();
    at(&mut scenario, 18 * DAY);
    scenario.land(1, 80);
    scenario.pay_on(2, MATE, BOND, escalate()).unwrap();
    at(&mut scenario, 35 * DAY);
    scenario.act(CREATOR, Action::Cancel).unwrap();
    scenario.pay_on(3, RIVAL, BOND, escalate()).unwrap();
    at(&mut scenario, 52 * DAY);
    scenario.land(4, 100);
    scenario.pay_on(4, WORKER, 100 * BOND, flag(None)).unwrap();
    at(&mut scenario, 59 * DAY);
    assert_eq!(scenario.act(BACKER, Action::Leave), Err(Refusal::LeaveAlreadyRequested));
    scenario.rule_on(4, 0);
    scenario.finalize(1).unwrap();
    assert_eq!(scenario.entry(1).paid, 80 * (REWARD - FEE));
}

#[test]
fn recording_a_merge_does_not_make_a_timely_verdict_late() {
    for is_merged in [false, true] {
        let mut scenario = backed(on_issue());
        scenario.act(BACKER, Action::Leave).unwrap();
        at(&mut scenario, 18 * DAY);
        scenario.judge_on(1, Answer::Pays(100)).unwrap();
        at(&mut scenario, 20 * DAY);
        if is_merged {
            scenario.merge(1);
            scenario.record(1).unwrap();
        }
        scenario.pay_on(2, MATE, BOND, escalate()).unwrap();
        at(&mut scenario, 37 * DAY);
        scenario.act(CREATOR, Action::Cancel).unwrap();
        scenario.pay_on(3, RIVAL, BOND, escalate()).unwrap();
        at(&mut scenario, 54 * DAY);
        scenario.pay_on(4, STRANGER, BOND, escalate()).unwrap();
        at(&mut scenario, 59 * DAY);
        assert_eq!(scenario.act(BACKER, Action::Leave), Err(Refusal::LeaveAlreadyRequested));
        at(&mut scenario, 72 * DAY);
        scenario.finalize(1).unwrap();
        assert_eq!(scenario.entry(1).paid, 100 * REWARD, "merged: {is_merged}");
    }
}

#[test]
fn an_award_that_a_merged_rival_holds_up_without_end_does_not_lock_a_share_in() {
    let mut scenario = backed(merge_bounty());
    scenario.act(BACKER, Action::Leave).unwrap();
    at(&mut scenario, 30 * DAY);
    agree_on(&mut scenario, 20);
    scenario.merge(2);
    scenario.record(2).unwrap();
    at(&mut scenario, 69 * DAY - 1);
    assert_eq!(scenario.act(BACKER, Action::Leave), Err(Refusal::LeaveAlreadyRequested));
    at(&mut scenario, 69 * DAY);
    scenario.act(BACKER, Action::Leave).unwrap();
    assert!(!scenario.case().is_funder(BACKER));
}

#[test]
fn a_timely_verdict_that_jurors_overturn_binds_a_share_no_longer() {
    let mut scenario = backed(merge_bounty());
    scenario.act(BACKER, Action::Leave).unwrap();
    scenario.land(1, 100);
    scenario.pay_on(1, BACKER, 100 * BOND, appeal()).unwrap();
    at(&mut scenario, 3 * DAY);
    scenario.rule_on(1, 0);
    at(&mut scenario, 59 * DAY);
    scenario.land(2, 100);
    scenario.act(BACKER, Action::Leave).unwrap();
    assert!(!scenario.case().is_funder(BACKER));
}

#[test]
fn a_share_that_is_free_to_go_does_not_price_an_author_out_of_a_hearing() {
    let mut scenario = Scenario::opened(merge_bounty());
    scenario.pay(BACKER, 99 * REWARD, Action::Fund).unwrap();
    scenario.join(WORKER);
    scenario.act(BACKER, Action::Leave).unwrap();
    scenario.wait(59 * DAY);
    scenario.act(CREATOR, Action::Cancel).unwrap();
    // No new entry can send the share home now.
    assert_eq!(scenario.clone().enter_new(WORKER, pull_by(WORKER)), Err(Refusal::CaseClosing));

    // Whatever the author posts, only the creator's share can be won.
    let mut rich = scenario.clone();
    rich.pay(WORKER, 100 * BOND, escalate()).unwrap();
    _ = rich.act(BACKER, Action::Leave);
    rich.rule(100);
    rich.finalize(1).unwrap();
    assert_eq!(rich.entry(1).paid, REWARD - FEE);

    assert_eq!(scenario.pay(WORKER, BOND, escalate()), Ok(()));
}

#[test]
fn late_verdicts_do_not_keep_a_share_for_a_year_behind_a_timely_one_that_stands() {
    let mut scenario = Scenario::opened(Terms { reopen_on_rejection: true, ..bounty() });
    scenario.pay(BACKER, 99 * REWARD, Action::Fund).unwrap();
    scenario.submit(WORKER).unwrap();
    scenario.judge_on(1, Answer::Pays(20)).unwrap();
    scenario.act(BACKER, Action::Leave).unwrap();
    for entry in 2..=62 {
        scenario.wait(6 * DAY);
        _ = scenario.act_on(1, BACKER, Action::Finalize);
        _ = scenario.act(BACKER, Action::Leave);
        if !scenario.case().is_funder(BACKER) {
            return;
        }
        scenario.submit(fresh(entry)).unwrap();
        scenario.judge_on(entry, Answer::Pays(40)).unwrap();
        // The entrant's other address flags it, and has its bond back.
        scenario.pay_on(entry, STRANGER, 100 * BOND, flag(None)).unwrap();
        scenario.rule_on(entry, 0);
    }
    panic!("on day {} the share is neither paid nor free", (scenario.world().now - START) / DAY);
}

#[test]
fn a_share_that_a_hearing_can_still_win_counts_in_its_bond() {
    let mut scenario = backed(merge_bounty());
    let late = scenario.join(fresh(1));
    scenario.act(BACKER, Action::Leave).unwrap();
    at(&mut scenario, 59 * DAY - 1);
    assert_eq!(scenario.pay_on(late, fresh(1), BOND, escalate()), Err(Refusal::InsufficientAppealBond));
    scenario.wait(1);
    assert_eq!(scenario.pay_on(late, fresh(1), BOND, escalate()), Ok(()));
    assert_eq!(scenario.case().held(), REWARD);
}

#[test]
fn overturned_rivals_do_not_keep_a_share_under_an_award_for_a_year() {
    let mut scenario = Scenario::race(&[WORKER]);
    (0..=ROUNDS).for_each(|number| _ = scenario.join(fresh(number)));
    scenario.pay(BACKER, 99 * REWARD, Action::Fund).unwrap();
    [CREATOR, BACKER].into_iter().for_each(|funder| scenario.act_on(1, funder, award(100)).unwrap());
    scenario.act(BACKER, Action::Leave).unwrap();
    for entry in 2..ROUNDS + 2 {
        scenario.land(entry, 20);
        // The entrant's other address flags it, and has its bond back.
        scenario.pay_on(entry, STRANGER, 100 * BOND, flag(None)).unwrap();
        scenario.wait(7 * DAY);
        // Its payment is due when it falls, which starts the award's days again.
        scenario.rule_on(entry, 0);
        for wait in [0, 6 * DAY] {
            scenario.wait(wait);
            if gets_out(&mut scenario, &[entry, 1]) {
                return;
            }
        }
    }
    panic!("on day {} the share is neither paid nor free", (scenario.world().now - START) / DAY);
}

#[test]
fn a_share_that_an_award_no_longer_binds_does_not_price_an_author_out_of_an_appeal() {
    let mut scenario = Scenario::opened(merge_bounty());
    scenario.pay(BACKER, 99 * REWARD, Action::Fund).unwrap();
    [WORKER, MATE, RIVAL].into_iter().for_each(|worker| _ = scenario.join(worker));
    scenario.act(BACKER, Action::Leave).unwrap();
    agree_on(&mut scenario, 20);
    scenario.merge(3);
    scenario.record(3).unwrap();
    at(&mut scenario, 60 * DAY);
    scenario.land(2, 0);
    // No new entry can send the share home now.
    assert_eq!(scenario.clone().enter_new(MATE, pull_by(MATE)), Err(Refusal::EntriesClosed));

    // Whatever the author posts, only the creator's share can be won.
    let mut rich = scenario.clone();
    rich.pay_on(2, MATE, 100 * BOND, appeal()).unwrap();
    _ = rich.act(BACKER, Action::Leave);
    assert_eq!(rich.case().held(), REWARD);

    assert_eq!(scenario.pay_on(2, MATE, BOND, appeal()), Ok(()));
}

#[test]
fn agreements_on_two_milestones_do_not_take_turns_to_keep_a_share_without_end() {
    let mut scenario = Scenario::opened(Terms { milestones: shares(&[50, 50]), ..merge_bounty() });
    // Odd entries are on the first milestone, and even ones on the second.
    let last = 4 + 2 * ROUNDS;
    (1..=last).for_each(|entry| _ = scenario.on(2 - entry % 2).join(fresh(entry)));
    scenario.pay(BACKER, 99 * REWARD, Action::Fund).unwrap();
    for entry in [1, 2] {
        scenario.land(entry, 20);
        scenario.land(entry + 2, 0);
        for party in [CREATOR, BACKER, fresh(entry)] {
            scenario.act_on(entry, party, agree(40)).unwrap();
        }
    }
    scenario.act(BACKER, Action::Leave).unwrap();
    for entry in 5..=last {
        scenario.land(entry, 40);
        scenario.pay_on(entry, STRANGER, 100 * BOND, flag(None)).unwrap();
        for day in 0..6 {
            if day == 2 {
                // Its payment is due when it falls, which puts off the day on which the agreement lapses.
                scenario.rule_on(entry, 0);
            }
            if gets_out(&mut scenario, &[entry, 3, 4, 1, 2]) {
                return;
            }
            scenario.wait(DAY);
        }
    }
    assert_eq!([1, 2].map(|entry| scenario.entry(entry).paid), [0; 2]);
    panic!("on day {} the share is neither paid nor free", (scenario.world().now - START) / DAY);
}
