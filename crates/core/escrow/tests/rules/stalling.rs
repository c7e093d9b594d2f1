//! Agreements, hearings and leaving, timed so as to lock someone in or shut someone out.

use crate::scenario::*;

/// The funders and the front-runner's payee agree on more than its verdict.
fn agree_on(scenario: &mut Scenario, percent: u8) {
    for funder in scenario.case().funders.clone() {
        scenario.act_on(1, funder.address, award(percent)).unwrap();
    }
    scenario.act_on(1, WORKER, agree(percent)).unwrap();
}

#[test]
fn an_agreement_that_a_rival_holds_up_lapses_so_that_a_co_funder_gets_out() {
    for rivals_verdict in [Answer::Pays(20), Answer::Outage] {
        let mut scenario = Scenario::race(&[WORKER, RIVAL]);
        scenario.pay(BACKER, 9 * REWARD, Action::Fund).unwrap();
        scenario.land(1, 40);
        agree_on(&mut scenario, 60);
        scenario.merge(2);
        let _ = scenario.judge_on(2, rivals_verdict);
        scenario.act(BACKER, Action::Leave).unwrap();

        scenario.opens_after(39 * DAY, Refusal::AwardWaiting, |it| it.act_on(1, BACKER, Action::Finalize));
        scenario.wait(14 * DAY);
        scenario.act(BACKER, Action::Leave).unwrap();
        assert_eq!(scenario.credits([WORKER, BACKER]), [4000, 5400]);
    }
}

#[test]
fn unmerged_work_with_no_verdict_gets_its_hearing_in_a_closing_case_whoever_is_due_to_be_paid() {
    let mut scenario = Scenario::race(&[WORKER, RIVAL]);
    scenario.land(1, 20);
    scenario.wait(DAY - 1);
    let entry = scenario.join(MATE);
    agree_on(&mut scenario, 21);
    scenario.act(CREATOR, Action::Cancel).unwrap();
    scenario.wait(19 * DAY);
    assert_eq!(scenario.pay_on(entry, MATE, BOND, escalate()), Ok(()));

    scenario.wait(2 * DAY);
    assert_eq!(scenario.act(CREATOR, Action::Cancel), Err(Refusal::CancelAlreadyRequested));
    scenario.rule(100);
    scenario.wait(14 * DAY);
    scenario.act(CREATOR, Action::Cancel).unwrap();
    assert_eq!(scenario.credits([CREATOR, MATE]), [0, REWARD - FEE + BOND]);
}

#[test]
fn a_co_funder_cannot_outlast_a_verdict_that_came_in_time_by_one_hearing_after_another() {
    let mut scenario = Scenario::race(&[WORKER, MATE]);
    scenario.pay(BACKER, 99 * REWARD, Action::Fund).unwrap();
    scenario.act(BACKER, Action::Leave).unwrap();
    scenario.wait(15 * DAY);
    scenario.land(1, 100);
    scenario.wait(DAY - 1);
    scenario.pay_on(1, CREATOR, BOND, appeal()).unwrap();
    scenario.wait(18 * DAY - 1);
    scenario.merge(2);
    scenario.record(2).unwrap();
    scenario.pay_on(2, MATE, BOND, escalate()).unwrap();

    scenario.wait(18 * DAY - 1);
    assert_eq!(scenario.act(BACKER, Action::Leave), Err(Refusal::LeaveAlreadyRequested));
    scenario.wait(1);
    assert_eq!(scenario.act(BACKER, Action::Leave), Err(Refusal::LeaveAlreadyRequested));
    scenario.finalize(1).unwrap();
    assert_eq!(scenario.credits([WORKER, BACKER]), [100 * REWARD, 0]);
}

#[test]
fn a_co_funder_cannot_outlast_a_hearing_that_was_opened_in_time_and_won() {
    let mut scenario = Scenario::race(&[WORKER, MATE, RIVAL, STRANGER]);
    scenario.pay(BACKER, 99 * REWARD, Action::Fund).unwrap();
    scenario.act(BACKER, Action::Leave).unwrap();
    scenario.wait(14 * DAY);
    scenario.merge(1);
    scenario.record(1).unwrap();
    scenario.forge().repository().is_hidden = true;
    scenario.record(1).unwrap();
    scenario.pay_on(1, WORKER, BOND, escalate()).unwrap();
    scenario.wait(6 * DAY);
    scenario.rule_on(1, 100);

    scenario.pay_on(2, MATE, BOND, escalate()).unwrap();
    scenario.wait(17 * DAY);
    scenario.act(CREATOR, Action::Cancel).unwrap();
    scenario.pay_on(3, RIVAL, BOND, escalate()).unwrap();
    scenario.wait(17 * DAY);
    scenario.pay_on(4, STRANGER, BOND, escalate()).unwrap();
    scenario.wait(14 * DAY);
    assert_eq!(scenario.clone().finalize(1), Err(Refusal::RivalWaiting));
    assert_eq!(scenario.act(BACKER, Action::Leave), Err(Refusal::LeaveAlreadyRequested));
    scenario.wait(4 * DAY);
    scenario.finalize(1).unwrap();
    assert_eq!((scenario.entry(1).paid, scenario.credits([BACKER])), (98 * REWARD, [0]));
}

#[test]
fn a_share_that_a_verdict_binds_is_free_within_60_days_of_a_later_cancellation() {
    let mut scenario = Scenario::race(&[WORKER, MATE, RIVAL, STRANGER]);
    scenario.pay(BACKER, 99 * REWARD, Action::Fund).unwrap();
    scenario.act(BACKER, Action::Leave).unwrap();
    scenario.wait(19 * DAY);
    scenario.land(1, 20);
    scenario.wait(DAY - 1);
    scenario.pay_on(2, MATE, BOND, escalate()).unwrap();
    scenario.wait(17 * DAY);
    scenario.act(CREATOR, Action::Cancel).unwrap();
    scenario.pay_on(3, RIVAL, BOND, escalate()).unwrap();
    scenario.wait(17 * DAY);
    scenario.pay_on(4, STRANGER, BOND, escalate()).unwrap();

    scenario.opens_after(72 * DAY - 1, Refusal::RivalWaiting, |it| it.act_on(1, BACKER, Action::Finalize));
    scenario.act(BACKER, Action::Leave).unwrap();
    assert_eq!(scenario.credits([WORKER, BACKER]), [20 * REWARD, 99 * REWARD * 80 / 100]);
}

/// Entry 1 is due to be paid and waits for entry 2's hearing. Entry 3 was rejected too late to appeal, 14 days ago.
fn with_a_rejection_that_was_shut_out() -> Scenario {
    let mut scenario = Scenario::race(&[WORKER, RIVAL, MATE]);
    scenario.land(1, 20);
    scenario.wait(DAY - 1);
    scenario.pay_on(2, RIVAL, BOND, escalate()).unwrap();
    scenario.wait(DAY + 1);
    scenario.land(3, 0);
    assert_eq!(scenario.clone().pay_on(3, MATE, BOND, appeal()), Err(Refusal::PaymentDue));
    scenario.wait(14 * DAY);
    assert_eq!(scenario.finalize(3), Err(Refusal::PaymentDue));
    scenario
}

#[test]
fn cancelling_does_not_let_a_rejection_be_ended_that_could_never_be_appealed() {
    let mut scenario = with_a_rejection_that_was_shut_out();
    scenario.act(CREATOR, Action::Cancel).unwrap();
    assert_eq!(scenario.act_on(3, CREATOR, Action::Finalize), Err(Refusal::WindowActive));
    scenario.wait(3 * DAY);
    scenario.finalize(1).unwrap();
    assert_eq!(scenario.pay_on(3, MATE, BOND, appeal()), Ok(()));
}

#[test]
fn an_agreement_made_after_payment_fell_due_gives_such_a_rejection_a_whole_new_window() {
    for is_closing in [false, true] {
        let mut scenario = with_a_rejection_that_was_shut_out();
        if is_closing {
            scenario.act(CREATOR, Action::Cancel).unwrap();
        }
        agree_on(&mut scenario, 90);
        scenario.wait(14 * DAY - 1);
        assert_eq!(scenario.clone().pay_on(3, MATE, BOND, appeal()), Ok(()));
        assert_eq!(scenario.finalize(1), Err(Refusal::AwardWaiting));
        assert_eq!(scenario.finalize(3), Err(Refusal::WindowActive));
        scenario.wait(1);
        assert_eq!(scenario.finalize(3), Ok(()));
    }
}

#[test]
fn a_rejection_whose_window_outlasts_an_agreements_time_for_appeals_is_not_ended() {
    let mut scenario = Scenario::race(&[WORKER, RIVAL]);
    scenario.land(1, 20);
    agree_on(&mut scenario, 90);
    scenario.wait(7 * DAY + 1);
    scenario.land(2, 0);
    scenario.wait(14 * DAY);
    assert_eq!(scenario.finalize(2), Err(Refusal::PaymentDue));
}

#[test]
fn another_entrys_agreement_does_not_hold_the_front_runner_up() {
    let mut scenario = Scenario::race(&[WORKER, MATE, RIVAL]);
    scenario.land(1, 100);
    scenario.act_on(2, CREATOR, award(1)).unwrap();
    scenario.act_on(2, MATE, agree(1)).unwrap();
    scenario.wait(8 * DAY);
    scenario.merge(3);
    scenario.record(3).unwrap();
    assert_eq!(scenario.pay_on(3, RIVAL, BOND, escalate()), Err(Refusal::PaymentDue));
    assert_eq!(scenario.finalize(2), Err(Refusal::AwardWaiting));
    scenario.finalize(1).unwrap();
    assert_eq!(scenario.credits([WORKER]), [REWARD]);
}

#[test]
fn an_agreement_that_a_link_has_voided_cannot_be_made_anew_from_the_funders_old_offer() {
    let mut scenario = Scenario::race(&[WORKER, RIVAL]);
    agree_on(&mut scenario, 20);
    scenario.act(CREATOR, Action::Cancel).unwrap();
    scenario.wait(6 * DAY);
    scenario.link(WORKER, MATE).unwrap();
    scenario.act_on(1, MATE, Action::Agree { payout: None }).unwrap();
    scenario.wait(1);
    scenario.link(WORKER, WORKER).unwrap();
    scenario.act_on(1, WORKER, agree(20)).unwrap();
    assert_eq!(scenario.case().milestones[0].award, None);

    scenario.wait(13 * DAY);
    scenario.act(CREATOR, Action::Cancel).unwrap();
    assert_eq!(scenario.credits([CREATOR]), [REWARD]);
}

#[test]
fn linking_back_does_not_revive_an_agreement_that_rivals_were_shown_as_void() {
    for (links, expected) in [([MATE, WORKER], Err(Refusal::NotEvaluated)), ([WORKER, WORKER], Ok(()))] {
        let mut scenario = Scenario::race(&[WORKER, RIVAL]);
        agree_on(&mut scenario, 80);
        for address in links {
            scenario.wait(4 * DAY);
            scenario.link(WORKER, address).unwrap();
            let shown = scenario.case().at(scenario.world().now).milestones[0].award;
            assert_eq!(shown.is_some(), expected.is_ok());
        }
        assert_eq!(scenario.finalize(1), expected);
    }
}

#[test]
fn an_agreement_that_was_made_after_a_link_moved_stands() {
    let mut scenario = Scenario::race(&[WORKER, RIVAL]);
    for address in [MATE, WORKER] {
        scenario.wait(1);
        scenario.link(WORKER, address).unwrap();
    }
    agree_on(&mut scenario, 80);
    scenario.wait(7 * DAY);
    scenario.finalize(1).unwrap();
    assert_eq!(scenario.credits([WORKER]), [800]);
}

#[test]
fn offers_that_are_accepted_late_do_not_put_a_refund_off() {
    let mut scenario = Scenario::race(&[WORKER, RIVAL, MATE]);
    [1, 3].into_iter().for_each(|entry| scenario.act_on(entry, CREATOR, award(20)).unwrap());
    scenario.act(CREATOR, Action::Cancel).unwrap();
    scenario.wait(19 * DAY);
    scenario.land(2, 0);
    scenario.wait(14 * DAY - 1);
    scenario.pay_on(2, RIVAL, BOND, appeal()).unwrap();
    scenario.wait(18 * DAY - 1);
    scenario.act_on(1, WORKER, agree(20)).unwrap();
    scenario.wait(1);
    scenario.act(CREATOR, Action::Cancel).unwrap();
    assert_eq!(scenario.credits([CREATOR, WORKER]), [REWARD * 4 / 5, REWARD / 5]);
}

#[test]
fn an_award_to_the_front_runner_leaves_an_unmerged_rival_its_wait_for_a_hearing() {
    let mut scenario = Scenario::race(&[MATE]);
    scenario.land(1, 20);
    scenario.wait(DAY - 1);
    let entry = scenario.join(WORKER);
    scenario.wait(1);
    scenario.act_on(1, CREATOR, award(100)).unwrap();
    scenario.wait(7 * DAY - 1);
    assert_eq!(scenario.clone().pay_on(entry, WORKER, BOND, escalate()), Ok(()));
    scenario.wait(1);
    assert_eq!(scenario.pay_on(entry, WORKER, BOND, escalate()), Err(Refusal::PaymentDue));
}

#[test]
fn no_draw_is_made_so_late_that_only_a_friend_would_have_time_to_vote() {
    let mut scenario = Scenario::with_jurors(10);
    scenario.open(CREATOR, merge_bounty(), REWARD).unwrap();
    scenario.join(WORKER);
    scenario.pay_on(1, WORKER, BOND, escalate()).unwrap();
    scenario.wait(16 * DAY);
    assert_eq!(scenario.clone().act_on(1, WORKER, Action::Draw), Ok(()));
    scenario.wait(1);
    assert_eq!(scenario.act_on(1, WORKER, Action::Draw), Err(Refusal::NothingToDraw));
}

#[test]
fn a_deadline_that_has_passed_is_not_extended_while_rivals_could_hold_due_pay_up() {
    let mut scenario = Scenario::opened(Terms { deadline: Some(START + 2 * DAY), ..merge_bounty() });
    [WORKER, RIVAL].into_iter().for_each(|author| _ = scenario.join(author));
    scenario.land(1, 40);
    scenario.wait(3 * DAY);
    let extend = Action::Extend { deadline: START + 20 * DAY };
    assert_eq!(scenario.act(CREATOR, extend.clone()), Err(Refusal::PayBeforeExtending));
    scenario.finalize(1).unwrap();
    assert_eq!(scenario.act(CREATOR, extend), Ok(()));
}

#[test]
fn better_work_that_is_entered_and_withdrawn_does_not_lock_a_co_funder_in() {
    let mut scenario = Scenario::race(&[WORKER]);
    scenario.pay(BACKER, 9 * REWARD, Action::Fund).unwrap();
    scenario.land(1, 80);
    scenario.act(BACKER, Action::Leave).unwrap();
    scenario.wait(DAY - 1);
    let entry = scenario.join(RIVAL);
    scenario.land(entry, 100);
    assert_eq!(scenario.act_on(entry, RIVAL, Action::WithdrawSubmission), Err(Refusal::FrontRunnerStays));
    scenario.wait(DAY);
    assert_eq!(scenario.act_on(entry, BACKER, Action::Finalize), Ok(()));
}

/// Entry 1 is due to be paid and waits for entry 2's hearing. Entry 3 is unmerged, and came with a second to spare.
fn with_unmerged_work_that_is_shut_out() -> Scenario {
    let mut scenario = Scenario::race(&[MATE, RIVAL]);
    scenario.land(1, 20);
    scenario.wait(DAY - 1);
    scenario.pay_on(2, RIVAL, BOND, escalate()).unwrap();
    scenario.join(WORKER);
    scenario.wait(1);
    assert_eq!(scenario.clone().pay_on(3, WORKER, BOND, escalate()), Err(Refusal::PaymentDue));
    scenario
}

#[test]
fn a_closed_entry_is_not_ended_by_days_in_which_it_could_not_be_heard() {
    let mut scenario = with_unmerged_work_that_is_shut_out();
    scenario.pull(3).is_closed = true;
    scenario.record(3).unwrap();
    scenario.wait(7 * DAY);

    let (mut canceled, mut awarded) = (scenario.clone(), scenario.clone());
    canceled.act(CREATOR, Action::Cancel).unwrap();
    awarded.act_on(1, CREATOR, award(100)).unwrap();
    for mut scenario in [canceled, awarded] {
        assert_eq!(scenario.finalize(3), Err(Refusal::PaymentDue));
        assert_eq!(scenario.pay_on(3, WORKER, BOND, escalate()), Ok(()));
    }
    scenario.act_on(1, MATE, Action::WithdrawSubmission).unwrap();
    scenario.opens_after(15 * DAY, Refusal::NotEvaluated, |it| it.finalize(3));
}

#[test]
fn an_award_waits_anew_for_rivals_whom_a_fallen_front_runner_shut_out() {
    let mut scenario = with_unmerged_work_that_is_shut_out();
    scenario.act_on(2, CREATOR, award(100)).unwrap();
    scenario.wait(18 * DAY);
    scenario.act_on(1, MATE, Action::WithdrawSubmission).unwrap();
    assert_eq!(scenario.clone().pay_on(3, WORKER, BOND, escalate()), Ok(()));
    scenario.opens_after(26 * DAY, Refusal::AwardWaiting, |it| it.finalize(2));
}

#[test]
fn in_a_closing_case_an_unmerged_rivals_verdict_can_be_appealed_whoever_is_due_to_be_paid() {
    for (payout, party) in [(100, CREATOR), (0, MATE)] {
        let mut scenario = Scenario::opened(Terms { reopen_on_rejection: true, ..bounty() });
        [WORKER, MATE].into_iter().for_each(|worker| scenario.claim(worker));
        scenario.act(CREATOR, Action::Cancel).unwrap();
        scenario.wait(11 * DAY);
        [WORKER, MATE].into_iter().for_each(|worker| scenario.submit(worker).unwrap());
        scenario.judge_on(1, Answer::Pays(100)).unwrap();
        scenario.wait(7 * DAY - 1);
        scenario.pay_on(1, CREATOR, BOND, appeal()).unwrap();
        scenario.wait(1);
        scenario.judge_on(2, Answer::Pays(payout)).unwrap();
        assert_eq!(scenario.pay_on(2, party, BOND, appeal()), Ok(()));
    }
}

#[test]
fn cancelling_gives_a_new_window_to_a_verdict_that_was_shut_out() {
    for (ahead, behind, party, window) in
        [(20, 0, WORKER, 14 * DAY), (40, 20, WORKER, DAY), (100, 100, CREATOR, DAY)]
    {
        let mut scenario = Scenario::race(&[MATE, WORKER, RIVAL]);
        scenario.land(1, ahead);
        scenario.wait(DAY - 1);
        scenario.pay_on(3, RIVAL, BOND, escalate()).unwrap();
        scenario.wait(1);
        scenario.land(2, behind);
        assert_eq!(scenario.clone().pay_on(2, party, BOND, appeal()), Err(Refusal::PaymentDue));
        scenario.wait(14 * DAY);
        scenario.act(CREATOR, Action::Cancel).unwrap();

        scenario.wait(window - 1);
        assert_eq!(scenario.clone().pay_on(2, party, BOND, appeal()), Ok(()));
        scenario.wait(1);
        assert_eq!(scenario.pay_on(2, party, BOND, appeal()), Err(Refusal::WindowExpired));
    }
}

#[test]
fn cancelling_does_not_clear_an_agreement_of_a_rejection_that_could_never_be_appealed() {
    let mut scenario = Scenario::race(&[WORKER, RIVAL]);
    scenario.land(1, 20);
    agree_on(&mut scenario, 90);
    scenario.merge(2);
    scenario.record(2).unwrap();
    scenario.wait(21 * DAY);
    scenario.judge_on(2, Answer::Pays(0)).unwrap();
    assert_eq!(scenario.clone().pay_on(2, RIVAL, BOND, appeal()), Err(Refusal::PaymentDue));
    scenario.wait(14 * DAY);
    scenario.act(CREATOR, Action::Cancel).unwrap();
    assert_eq!(scenario.finalize(2), Err(Refusal::WindowActive));
    assert_eq!(scenario.finalize(1), Err(Refusal::AwardWaiting));
    assert_eq!(scenario.pay_on(2, RIVAL, BOND, appeal()), Ok(()));
}

#[test]
fn cancelling_does_not_hold_an_agreement_up_for_a_rejection_that_had_its_whole_window() {
    let mut scenario = Scenario::race(&[WORKER, RIVAL]);
    scenario.land(1, 20);
    agree_on(&mut scenario, 90);
    scenario.wait(7 * DAY);
    scenario.land(2, 0);
    scenario.wait(13 * DAY);
    scenario.act(CREATOR, Action::Cancel).unwrap();
    scenario.opens_after(21 * DAY, Refusal::WindowActive, |it| it.finalize(2));
    scenario.finalize(1).unwrap();
    assert_eq!(scenario.credits([WORKER]), [900]);
}

#[test]
fn a_refund_waits_for_a_long_window_that_the_cancellation_started_again() {
    let mut scenario = Scenario::opened(Terms { dispute_window: Some(30 * DAY), ..merge_bounty() });
    [WORKER, RIVAL].into_iter().for_each(|author| _ = scenario.join(author));
    scenario.land(1, 20);
    scenario.wait(DAY);
    scenario.land(2, 0);
    scenario.wait(30 * DAY);
    scenario.act(CREATOR, Action::Cancel).unwrap();
    scenario.wait(30 * DAY - 1);
    assert_eq!(scenario.act(CREATOR, Action::Cancel), Err(Refusal::CancelAlreadyRequested));
    assert_eq!(scenario.pay_on(2, RIVAL, BOND, appeal()), Ok(()));
}
