//! What a partial payout leaves, and what junk cannot do to a bounty.

use crate::scenario::*;

fn pay_part(scenario: &mut Scenario, entry: EntryNumber, payout: u8, met: u32) {
    scenario.merge(entry);
    scenario.judge_on(entry, Answer::Meets { payout, met }).unwrap();
    scenario.settle();
}

#[test]
fn one_easy_item_of_ten_leaves_the_rest_open_for_the_other_nine() {
    let criteria = (1..=10).map(|item| format!("Item {item} is done\n")).collect();
    let mut scenario = Scenario::opened(Terms { criteria, ..merge_bounty() });
    let easy = scenario.join(RIVAL);
    pay_part(&mut scenario, easy, 20, 0b100);
    assert_eq!((scenario.status(), scenario.case().held()), (Status::Open, 800));
    let rest = scenario.join(WORKER);
    pay_part(&mut scenario, rest, 100, !0);
    assert_eq!((scenario.judged_brief().met, scenario.status()), (0b100, Status::Paid));
    assert_eq!(scenario.credits([RIVAL, WORKER, CREATOR]), [200, 800, 0]);
}

#[test]
fn criteria_that_were_paid_for_add_up_and_the_rest_is_refunded_once_all_are_met() {
    let mut scenario = Scenario::race(&[WORKER, RIVAL, MATE]);
    pay_part(&mut scenario, 1, 40, 0b010);
    pay_part(&mut scenario, 2, 60, 0b100);
    assert_eq!(scenario.milestone().met, 0b110);
    pay_part(&mut scenario, 3, 80, 0b001);
    assert_eq!(scenario.credits([WORKER, RIVAL, MATE, CREATOR]), [400, 360, 192, 48]);
}

#[test]
fn a_rivals_payout_is_judged_anew_for_what_is_left() {
    let mut scenario = Scenario::race(&[WORKER, RIVAL]);
    scenario.merge(2);
    scenario.judge_on(2, Answer::Meets { payout: 40, met: 0b001 }).unwrap();
    pay_part(&mut scenario, 1, 60, 0b011);
    assert_eq!(
        (scenario.entry_status(2), scenario.finalize(2)),
        (EntryStatus::Merged, Err(Refusal::NotEvaluated))
    );
    scenario.judge_on(2, Answer::Pays(0)).unwrap();
    assert_eq!((scenario.judged_brief().met, scenario.entry(2).verdicts.len()), (0b011, 2));
    assert_eq!(scenario.enter(WORKER, 1), Err(Refusal::PullAlreadyUsed));
}

#[test]
fn an_approval_that_jurors_cut_to_a_part_leaves_the_rest_open() {
    let mut scenario = Scenario::race(&[RIVAL]);
    scenario.land(1, 100);
    scenario.pay(CREATOR, BOND, appeal()).unwrap();
    scenario.rule(20);
    scenario.finalize(1).unwrap();
    assert_eq!((scenario.status(), scenario.case().held()), (Status::Open, 784));
    assert_eq!((scenario.credits([RIVAL, CREATOR]), scenario.milestone().met), ([196, BOND], 0));
}

#[test]
fn jurors_who_lower_a_part_leave_every_criterion_open_and_those_who_raise_it_do_not() {
    for (ruling, met) in [(20, 0), (60, 0b011), (80, 0b011)] {
        let mut scenario = Scenario::race(&[WORKER]);
        scenario.merge(1);
        scenario.judge_on(1, Answer::Meets { payout: 60, met: 0b011 }).unwrap();
        scenario.pay(CREATOR, BOND, appeal()).unwrap();
        scenario.rule(ruling);
        scenario.settle();
        assert_eq!((scenario.milestone().met, scenario.milestone().settlement), (met, None), "{ruling}");
    }
}

#[test]
fn the_rest_stays_open_only_where_the_case_reopens_and_a_merge_or_a_criterion_vouches_for_the_part() {
    let unmerged = || Terms { must_be_merged: false, ..merge_bounty() };
    for (terms, met, left) in [
        (merge_bounty(), 0, 600),
        (unmerged(), 0b001, 600),
        (unmerged(), 0, 0),
        (Terms { reopen_on_rejection: false, ..merge_bounty() }, 0b001, 0),
        (merge_bounty().assigned_to(Some(WORKER)), 0b001, 0),
    ] {
        let mut scenario = Scenario::opened(terms);
        scenario.join(WORKER);
        pay_part(&mut scenario, 1, 40, met);
        assert_eq!((scenario.case().held(), scenario.credits([WORKER, CREATOR])), (left, [400, 600 - left]));
    }
}

#[test]
fn junk_does_not_close_funding() {
    let mut scenario = Scenario::race(&[fresh(1), fresh(2)]);
    scenario.pay(fresh(1), BOND, escalate()).unwrap();
    scenario.pay(BACKER, 500, Action::Fund).unwrap();
    assert_eq!(scenario.case().held(), 1500);
}

#[test]
fn junk_does_not_end_a_bounty_by_a_reset_or_a_refund() {
    let mut scenario = Scenario::race(&[RIVAL]);
    scenario.wait(14 * DAY);
    for caller in [RIVAL, CREATOR] {
        assert_eq!(scenario.act(caller, Action::RefundStuck), Err(Refusal::OnlyInHire));
        assert_eq!(scenario.act(caller, Action::Reset), Err(Refusal::OnlyInHire));
    }
    assert_eq!(scenario.act(RIVAL, Action::Cancel), Err(Refusal::OnlyCreator));
    scenario.act(RIVAL, agree(0)).unwrap();
    scenario.act(RIVAL, Action::WithdrawSubmission).unwrap();
    assert_eq!((scenario.status(), scenario.case().held()), (Status::Open, REWARD));
}

#[test]
fn junk_pays_for_its_own_hearings() {
    let mut scenario = Scenario::race(&[]);
    for junker in (0..5).map(fresh) {
        let entry = scenario.join(junker);
        assert_eq!(scenario.act_on(entry, junker, escalate()), Err(Refusal::InsufficientAppealBond));
        scenario.pay_on(entry, junker, BOND, escalate()).unwrap();
        scenario.rule_on(entry, 0);
        scenario.finalize(entry).unwrap();
    }
    assert_eq!(
        (scenario.case().held(), scenario.credits([CREATOR, JURORS[0], fresh(0)])),
        (REWARD, [400, 50, 0])
    );
}

#[test]
fn a_milestone_pays_for_at_most_one_hearing_that_settles_nothing() {
    let mut scenario = Scenario::race(&[]);
    for junker in (0..5).map(fresh) {
        let entry = scenario.join(junker);
        scenario.land(entry, 20);
        scenario.pay_on(entry, STRANGER, BOND, flag(None)).unwrap();
        scenario.rule_on(entry, 0);
        scenario.finalize(entry).unwrap();
    }
    assert_eq!((scenario.case().held(), scenario.credits([STRANGER])), (REWARD - FEE, [5 * BOND]));
}
