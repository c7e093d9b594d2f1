use crate::scenario::*;

fn complete_cancellation(scenario: &mut Scenario) -> Result<(), Refusal> {
    scenario.act(STRANGER, Action::Cancel)
}

/// A race whose creator canceled it at the start.
fn canceled_race(workers: &[Address]) -> Scenario {
    let mut scenario = Scenario::race(workers);
    scenario.act(CREATOR, Action::Cancel).unwrap();
    scenario
}

#[test]
fn the_creator_alone_cancels_an_open_case_and_only_once() {
    let mut scenario = Scenario::opened(bounty());
    scenario.pay(BACKER, 500, Action::Fund).unwrap();
    assert_eq!(scenario.act(BACKER, Action::Cancel), Err(Refusal::OnlyCreator));
    scenario.act(CREATOR, Action::Cancel).unwrap();
    assert_eq!((scenario.status(), scenario.credits([CREATOR, BACKER])), (Status::Canceled, [REWARD, 500]));
    assert_eq!(scenario.act(CREATOR, Action::Cancel), Err(Refusal::CannotCancel));
}

#[test]
fn a_deposit_cannot_pay_after_it_was_refunded() {
    let mut scenario = Scenario::opened(Terms { milestones: shares(&[50, 50]), ..bounty() });
    scenario.act(CREATOR, Action::Cancel).unwrap();
    assert_eq!(scenario.act(WORKER, Action::Claim), Err(Refusal::TaskNotOpen));
    assert_eq!(scenario.submit(WORKER), Err(Refusal::MilestoneNotAcceptingProof));
    assert_eq!(scenario.act(WORKER, Action::Finalize), Err(Refusal::MilestoneAlreadyFinalized));
    assert_eq!(scenario.act(CREATOR, agree(100)), Err(Refusal::MilestoneAlreadyFinalized));
}

#[test]
fn a_deposit_cannot_be_refunded_after_it_paid() {
    let mut scenario = Scenario::claimed(Terms { milestones: shares(&[70, 30]), ..bounty() });
    scenario.complete(WORKER, 100);
    scenario.wait(7 * DAY + 1);
    scenario.act(CREATOR, Action::Cancel).unwrap();
    assert_eq!((scenario.status(), scenario.credits([WORKER, CREATOR])), (Status::PartiallyPaid, [700, 300]));
}

#[test]
fn the_payer_who_cancels_after_seeing_the_work_still_pays_for_it() {
    let mut scenario = Scenario::submitted(bounty());
    scenario.act(CREATOR, Action::Cancel).unwrap();
    scenario.wait(8 * DAY);
    scenario.judge(Answer::Revision).unwrap();
    assert_eq!(scenario.act(CREATOR, Action::Cancel), Err(Refusal::CancelAlreadyRequested));
    scenario.wait(7 * DAY);
    scenario.resubmit().unwrap();
    scenario.judge(Answer::Pays(100)).unwrap();
    scenario.opens_after(22 * DAY, Refusal::CancelAlreadyRequested, complete_cancellation);
    assert_eq!(scenario.credits([WORKER, CREATOR]), [REWARD, 0]);
}

#[test]
fn a_worker_may_ignore_a_request_to_cancel_and_be_paid() {
    let mut scenario = Scenario::claimed(bounty());
    scenario.act(CREATOR, Action::Cancel).unwrap();
    assert_eq!(scenario.act(CREATOR, Action::Cancel), Err(Refusal::CancelAlreadyRequested));
    assert_eq!(scenario.status(), Status::Claimed);
    scenario.complete(WORKER, 100);
    assert_eq!(scenario.credits([WORKER, CREATOR]), [REWARD, 0]);
}

#[test]
fn a_worker_who_agrees_to_cancel_gets_the_stake_back() {
    let mut scenario = Scenario::claimed(staked());
    assert_eq!(scenario.act(WORKER, Action::Cancel), Err(Refusal::OnlyCreator));
    scenario.act(CREATOR, Action::Cancel).unwrap();
    scenario.act(WORKER, Action::Cancel).unwrap();
    assert_eq!((scenario.status(), scenario.credits([CREATOR, WORKER])), (Status::Canceled, [REWARD, STAKE]));
}

#[test]
fn a_request_to_cancel_takes_effect_when_the_claim_lapses() {
    for action in [Action::Release, Action::Cancel] {
        let mut scenario = Scenario::claimed(staked());
        scenario.act(CREATOR, Action::Cancel).unwrap();
        scenario.wait(14 * DAY + 1);
        assert_eq!(scenario.act(RIVAL, Action::Claim), Err(Refusal::CaseClosing));
        scenario.act(CREATOR, action).unwrap();
        assert_eq!(
            (scenario.status(), scenario.credits([CREATOR, TREASURY])),
            (Status::Canceled, [REWARD + 50, 50])
        );
    }
}

#[test]
fn a_request_to_cancel_takes_effect_instead_of_a_reopening() {
    let mut scenario = Scenario::claimed(Terms { reopen_on_rejection: true, ..bounty() });
    scenario.act(CREATOR, Action::Cancel).unwrap();
    scenario.complete(WORKER, 0);
    assert_eq!((scenario.status(), scenario.credits([CREATOR])), (Status::Canceled, [REWARD]));
}

#[test]
fn cancelling_is_accepted_in_every_state_and_ends_on_a_known_day_if_nobody_acts() {
    type Step = fn(&mut Scenario);
    let states: [(Step, Wei, Wei); 7] = [
        (|_| {}, 0, REWARD),
        (|it| it.claim(RIVAL), 0, REWARD),
        (|it| it.land(1, 0), 0, REWARD),
        (|it| it.land(1, 60), 600, 400),
        (|it| it.land(1, 100), REWARD, 0),
        (|it| it.pay(WORKER, BOND, escalate()).unwrap(), BOND, REWARD),
        (
            |it| {
                it.join(RIVAL);
                it.act_on(1, CREATOR, award(100)).unwrap();
            },
            REWARD,
            0,
        ),
    ];
    for (step, credit, refund) in states {
        let mut scenario = Scenario::race(&[WORKER]);
        step(&mut scenario);
        scenario.act(CREATOR, Action::Cancel).unwrap();
        scenario.opens_after(19 * DAY + 1, Refusal::CancelAlreadyRequested, complete_cancellation);
        assert_eq!((scenario.credits([WORKER, CREATOR]), scenario.case().held()), ([credit, refund], 0));
    }
}

#[test]
fn junk_from_fresh_addresses_does_not_put_a_cancellation_off() {
    let mut scenario = canceled_race(&(0..20).map(fresh).collect::<Vec<_>>());
    for day in 1..19 {
        scenario.wait(DAY);
        let newcomer = fresh(100 + day);
        assert_eq!(scenario.act(newcomer, Action::Claim), Err(Refusal::CaseClosing));
        assert_eq!(scenario.enter_new(newcomer, pull_by(newcomer)), Err(Refusal::CaseClosing));
        assert_eq!(scenario.pay(newcomer, REWARD, Action::Fund), Err(Refusal::CaseClosing));
        scenario.pull(day).head += 1;
        scenario.record(day).unwrap();
    }
    scenario.opens_after(19 * DAY + 1, Refusal::CancelAlreadyRequested, complete_cancellation);
    assert_eq!((scenario.status(), scenario.credits([CREATOR])), (Status::Canceled, [REWARD]));
}

#[test]
fn withdrawing_and_resubmitting_does_not_put_a_cancellation_off() {
    let mut scenario = Scenario::opened(merge_bounty());
    scenario.claim(RIVAL);
    scenario.join(RIVAL);
    scenario.act(CREATOR, Action::Cancel).unwrap();
    for _ in 0..14 {
        scenario.wait(DAY);
        scenario.act(RIVAL, Action::WithdrawSubmission).unwrap();
        scenario.enter(RIVAL, 1).unwrap();
    }
    scenario.wait(1);
    assert_eq!(scenario.enter_new(RIVAL, pull_by(RIVAL)), Err(Refusal::CaseClosing));
    scenario.opens_after(19 * DAY + 1, Refusal::CancelAlreadyRequested, complete_cancellation);
    assert_eq!(scenario.credits([CREATOR]), [REWARD]);
}

#[test]
fn a_closing_case_takes_entries_only_for_those_who_had_claimed_it() {
    let mut scenario = Scenario::claimed(merge_bounty());
    scenario.act(CREATOR, Action::Cancel).unwrap();
    scenario.wait(14 * DAY);
    assert_eq!(scenario.enter_new(WORKER, pull_by(RIVAL)), Err(Refusal::CaseClosing));
    assert_eq!(scenario.enter_new(STRANGER, pull_by(WORKER)), Ok(1));
}

#[test]
fn verdicts_and_escalations_stop_five_days_after_the_date() {
    let mut scenario = canceled_race(&[WORKER]);
    scenario.merge(1);
    scenario.wait(19 * DAY);
    assert_eq!(scenario.clone().judge(Answer::Pays(100)), Ok(()));
    assert_eq!(scenario.clone().pay(WORKER, BOND, escalate()), Ok(()));
    scenario.wait(1);
    assert_eq!(scenario.judge(Answer::Pays(100)), Err(Refusal::VerdictsEnded));
    assert_eq!(scenario.pay(WORKER, BOND, escalate()), Err(Refusal::VerdictsEnded));
}

#[test]
fn a_request_for_a_revision_counts_as_a_rejection_once_verdicts_have_stopped() {
    let mut scenario = Scenario::submitted(bounty());
    scenario.act(CREATOR, Action::Cancel).unwrap();
    scenario.wait(18 * DAY);
    scenario.judge(Answer::Revision).unwrap();
    scenario.wait(DAY + 1);
    assert_eq!(
        (scenario.payout(1), scenario.resubmit()),
        (Some((0, Basis::RevisionLapsed)), Err(Refusal::NotInRevision))
    );
    assert_eq!(scenario.clone().pay(WORKER, BOND, appeal()), Ok(()));
    scenario.opens_after(26 * DAY, Refusal::WindowActive, |it| it.finalize(1));
    assert_eq!(scenario.credits([CREATOR]), [REWARD]);
}

#[test]
fn a_last_moment_verdict_appeal_and_silent_hearing_keep_the_refund_to_51_days() {
    let mut scenario = canceled_race(&[RIVAL, MATE]);
    scenario.wait(19 * DAY);
    scenario.land(1, 0);
    scenario.wait(14 * DAY - 1);
    assert_eq!(complete_cancellation(&mut scenario), Err(Refusal::CancelAlreadyRequested));
    scenario.pay_on(1, RIVAL, BOND, appeal()).unwrap();
    scenario.opens_after(51 * DAY - 1, Refusal::CancelAlreadyRequested, complete_cancellation);
    assert_eq!(scenario.credits([CREATOR, RIVAL]), [REWARD, BOND]);
}

#[test]
fn front_runners_that_fall_one_after_another_do_not_renew_a_cancellation() {
    let workers: Vec<_> = (0..8).map(fresh).collect();
    let mut scenario = canceled_race(&workers);
    scenario.wait(19 * DAY);
    (1..=8).for_each(|entry| scenario.land(entry, 20));
    for worker in &workers[..6] {
        scenario.wait(56 * HOUR - 1);
        scenario.act(*worker, Action::WithdrawSubmission).unwrap();
    }
    scenario.opens_after(33 * DAY, Refusal::CancelAlreadyRequested, complete_cancellation);
    assert_eq!(scenario.credits([workers[6], workers[7], CREATOR]), [200, 0, 800]);
}

#[test]
fn a_hired_or_staked_worker_keeps_a_claim_that_runs_past_the_notice() {
    for terms in [hire(), Terms { claim_length: 30 * DAY, ..staked() }] {
        let mut scenario = Scenario::claimed(terms);
        scenario.act(CREATOR, Action::Cancel).unwrap();
        let mut delivered = scenario.clone();
        delivered.wait(30 * DAY);
        delivered.complete(WORKER, 100);
        assert_eq!(delivered.status(), Status::Paid);
        scenario.opens_after(30 * DAY + 1, Refusal::CancelAlreadyRequested, complete_cancellation);
    }
}

#[test]
fn a_long_free_claim_gets_the_notice_and_no_more() {
    let mut scenario = Scenario::claimed(Terms { claim_length: 365 * DAY, ..bounty() });
    scenario.act(CREATOR, Action::Cancel).unwrap();
    scenario.opens_after(14 * DAY + 1, Refusal::CancelAlreadyRequested, complete_cancellation);
}

#[test]
fn a_hires_funder_is_refunded_within_45_days_of_the_claims_end() {
    let mut scenario = Scenario::claimed(hire());
    scenario.act(CREATOR, Action::Cancel).unwrap();
    scenario.wait(30 * DAY);
    scenario.submit(WORKER).unwrap();
    scenario.wait(5 * DAY);
    scenario.judge(Answer::Pays(0)).unwrap();
    scenario.wait(7 * DAY - 1);
    scenario.pay(WORKER, BOND, appeal()).unwrap();
    scenario.opens_after(60 * DAY - 1, Refusal::CancelAlreadyRequested, complete_cancellation);
    assert_eq!(scenario.credits([CREATOR, WORKER]), [REWARD, BOND]);
}

#[test]
fn a_passed_deadline_is_a_cancellation_that_anyone_completes() {
    let mut scenario = Scenario::opened(Terms { deadline: Some(START + DAY), ..merge_bounty() });
    let mut entered = scenario.clone();
    scenario.opens_after(DAY + 1, Refusal::OnlyCreator, complete_cancellation);
    assert_eq!((scenario.status(), scenario.credits([CREATOR])), (Status::Canceled, [REWARD]));

    entered.join(WORKER);
    entered.wait(DAY + 1);
    assert_eq!(entered.enter_new(RIVAL, pull_by(RIVAL)), Err(Refusal::DeadlinePassed));
    entered.wait(19 * DAY - 1);
    entered.land(1, 80);
    entered.opens_after(21 * DAY, Refusal::CancelAlreadyRequested, complete_cancellation);
    assert_eq!(entered.credits([WORKER, CREATOR]), [800, 200]);
}
