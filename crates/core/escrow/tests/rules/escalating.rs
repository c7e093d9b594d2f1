//! Taking an open bounty's entry to the jurors when it has no verdict.

use crate::scenario::*;

/// The funder has merged the worker's pull request, hidden the repository and canceled.
fn merged_and_hidden() -> Scenario {
    let mut scenario = Scenario::race(&[WORKER]);
    scenario.merge(1);
    scenario.record(1).unwrap();
    scenario.forge().repository().is_hidden = true;
    scenario.act(CREATOR, Action::Cancel).unwrap();
    scenario
}

#[test]
fn an_entry_with_no_verdict_for_three_days_goes_to_the_jurors_for_a_bond() {
    let mut scenario = Scenario::submitted(bounty());
    scenario.opens_after(3 * DAY, Refusal::NotStuckYet, |it| it.pay(WORKER, BOND, escalate()));
    assert_eq!(scenario.world().registry().deposits, BOND);
}

#[test]
fn the_author_of_unmerged_work_that_the_project_took_is_paid_by_the_jurors() {
    let mut scenario = Scenario::race(&[WORKER]);
    scenario.pull(1).is_closed = true;
    assert_eq!(scenario.pay(STRANGER, BOND, escalate()), Err(Refusal::OnlyWorker));
    scenario.pay(WORKER, BOND, escalate()).unwrap();
    scenario.rule(100);
    scenario.finalize(1).unwrap();
    assert_eq!(scenario.credits([WORKER, JURORS[0], JURORS[1]]), [REWARD - FEE + BOND, 10, 10]);
}

#[test]
fn work_that_was_entered_during_an_outage_is_checked_before_it_reaches_the_jurors() {
    let mut scenario = Scenario::race(&[]);
    scenario.forge().is_down = true;
    scenario.enter_new(RIVAL, pull_by(WORKER)).unwrap();
    scenario.wait(3 * DAY);
    assert_eq!(scenario.pay_on(1, RIVAL, BOND, escalate()), Err(Refusal::NotPinned));
    assert_eq!(scenario.act_on(1, CREATOR, award(100)), Err(Refusal::NotPinned));
    assert_eq!(scenario.act_on(1, RIVAL, agree(100)), Err(Refusal::NotPinned));
    scenario.forge().is_down = false;
    scenario.record(1).unwrap();
    assert_eq!(scenario.pay_on(1, RIVAL, BOND, escalate()), Err(Refusal::OnlyWorker));
    assert_eq!(scenario.pay_on(1, WORKER, BOND, escalate()), Ok(()));
}

#[test]
fn a_funder_who_merges_and_hides_the_repository_pays_even_if_no_juror_votes() {
    let mut scenario = merged_and_hidden();
    assert_eq!(scenario.judge(Answer::Pays(100)), Err(Refusal::PullHidden));
    scenario.wait(19 * DAY);
    scenario.pay(WORKER, BOND, escalate()).unwrap();
    scenario.forge().repository().is_hidden = false;
    assert_eq!(scenario.record(1), Err(Refusal::NothingToRecord));
    scenario.opens_after(37 * DAY, Refusal::HearingOpen, |it| it.finalize(1));
    assert_eq!(
        (scenario.payout(1), scenario.credits([WORKER, CREATOR])),
        (Some((100, Basis::Unreadable)), [REWARD + BOND, 0])
    );
}

#[test]
fn completing_the_cancellation_pays_for_the_hidden_work_too() {
    let mut scenario = merged_and_hidden();
    scenario.wait(3 * DAY);
    scenario.pay(WORKER, BOND, escalate()).unwrap();
    scenario.record(1).unwrap();
    scenario.wait(30 * DAY);
    scenario.act(CREATOR, Action::Cancel).unwrap();
    assert_eq!(scenario.credits([WORKER, CREATOR]), [REWARD + BOND, 0]);
}

#[test]
fn with_no_verdict_and_no_vote_readable_or_unmerged_work_is_not_paid() {
    for (is_merged, is_hidden) in [(true, false), (false, true)] {
        let mut scenario = Scenario::race(&[]);
        scenario.enter_new(RIVAL, Pull { merged_at: is_merged.then_some(START), ..pull_by(RIVAL) }).unwrap();
        scenario.forge().repository().is_hidden = is_hidden;
        assert_eq!(
            scenario.record(1),
            Err(if is_hidden { Refusal::PullHidden } else { Refusal::NothingToRecord })
        );
        scenario.wait(3 * DAY);
        scenario.pay(RIVAL, BOND, escalate()).unwrap();
        scenario.wait(18 * DAY);
        scenario.act(STRANGER, Action::Release).unwrap();
        assert_eq!((scenario.payout(1), scenario.credits([RIVAL])), (None, [BOND]));
        assert_eq!(scenario.pay(RIVAL, BOND, escalate()), Err(Refusal::AlreadyEscalated));
    }
}

#[test]
fn funds_that_are_added_after_an_entry_do_not_price_its_author_out_of_a_hearing() {
    let mut scenario = Scenario::race(&[WORKER]);
    scenario.pay(CREATOR, 99 * REWARD, Action::Fund).unwrap();
    let mut rejected = scenario.clone();
    assert_eq!(scenario.pay(WORKER, BOND - 1, escalate()), Err(Refusal::InsufficientAppealBond));
    assert_eq!(scenario.pay(WORKER, BOND, escalate()), Ok(()));

    rejected.land(1, 20);
    assert_eq!(rejected.pay(WORKER, BOND, appeal()), Ok(()));
    assert_eq!(rejected.pay(CREATOR, 100 * BOND - 1, appeal()), Err(Refusal::InsufficientAppealBond));
}

#[test]
fn a_workers_second_address_cannot_price_the_creator_out_of_an_appeal() {
    let mut scenario = Scenario::race(&[WORKER]);
    scenario.pay(MATE, 99 * REWARD, Action::Fund).unwrap();
    scenario.land(1, 100);
    assert_eq!(scenario.pay(MATE, 100 * BOND - 1, appeal()), Err(Refusal::InsufficientAppealBond));
    assert_eq!(scenario.pay(CREATOR, BOND - 1, appeal()), Err(Refusal::InsufficientAppealBond));
    assert_eq!(scenario.pay(CREATOR, BOND, appeal()), Ok(()));
}

#[test]
fn a_front_runners_hearing_does_not_keep_work_that_is_merged_meanwhile_from_its_own() {
    let mut scenario = Scenario::race(&[RIVAL, WORKER, STRANGER]);
    scenario.land(1, 20);
    scenario.pay_on(1, CREATOR, BOND, appeal()).unwrap();
    scenario.wait(6 * DAY);
    scenario.merge(2);
    scenario.record(2).unwrap();
    assert_eq!(scenario.pay_on(3, STRANGER, BOND, escalate()), Err(Refusal::PaymentDue));
    assert_eq!(scenario.pay_on(2, WORKER, BOND, escalate()), Ok(()));
}

#[test]
fn junk_that_holds_a_payment_up_does_not_use_up_merged_works_time_in_a_closing_case() {
    let mut scenario = Scenario::race(&[RIVAL, WORKER, STRANGER]);
    scenario.act(CREATOR, Action::Cancel).unwrap();
    scenario.wait(12 * DAY);
    scenario.land(1, 20);
    scenario.pay_on(3, STRANGER, BOND, escalate()).unwrap();
    scenario.wait(6 * DAY);
    scenario.merge(2);
    scenario.record(2).unwrap();
    assert_eq!(scenario.pay_on(2, WORKER, BOND, escalate()), Ok(()));
}

#[test]
fn a_revision_late_in_a_closing_case_can_still_reach_the_jurors() {
    let mut scenario = Scenario::claimed(hire());
    scenario.act(CREATOR, Action::Cancel).unwrap();
    scenario.wait(29 * DAY);
    scenario.submit(WORKER).unwrap();
    scenario.judge(Answer::Revision).unwrap();
    scenario.wait(3 * DAY + HOUR);
    scenario.resubmit().unwrap();
    // Verdicts end on day 35, before the usual three days are over.
    scenario.opens_after(33 * DAY, Refusal::NotStuckYet, |it| it.act(WORKER, escalate()));
}
