use crate::scenario::*;

#[test]
fn a_claim_lasts_its_length_but_not_past_the_deadline() {
    assert_eq!(Scenario::claimed(bounty()).expiry(), START + 7 * DAY);
    assert_eq!(Scenario::claimed(Terms { deadline: Some(START + DAY), ..bounty() }).expiry(), START + DAY);
}

#[test]
fn an_assignee_has_until_the_deadline_or_thirty_days() {
    let assigned = bounty().assigned_to(Some(WORKER));
    assert_eq!(Scenario::claimed(assigned.clone()).expiry(), START + 30 * DAY);
    assert_eq!(
        Scenario::claimed(Terms { deadline: Some(START + 90 * DAY), ..assigned }).expiry(),
        START + 90 * DAY
    );
}

#[test]
fn an_assignment_binds_and_counts_only_once_it_is_taken() {
    let mut scenario = Scenario::opened(bounty().assigned_to(Some(WORKER)));
    assert_eq!(scenario.account(WORKER).open_claims, 0);
    assert_eq!(scenario.act(RIVAL, Action::Claim), Err(Refusal::OnlyWorker));
    assert_eq!(scenario.submit(RIVAL), Err(Refusal::OnlyWorker));

    let mut withdrawn = scenario.clone();
    withdrawn.act(CREATOR, Action::Cancel).unwrap();
    assert_eq!(withdrawn.status(), Status::Canceled);
    scenario.claim(WORKER);
    assert_eq!(scenario.account(WORKER).open_claims, 1);
}

#[test]
fn no_payer_or_juror_can_work_on_the_case() {
    let mut scenario = Scenario::opened(bounty());
    scenario.pay(BACKER, 10, Action::Fund).unwrap();
    assert_eq!(scenario.act(CREATOR, Action::Claim), Err(Refusal::CreatorCannotClaim));
    assert_eq!(scenario.submit(CREATOR), Err(Refusal::CreatorCannotSubmit));
    for (caller, refusal) in [(BACKER, Refusal::FunderCannotWork), (JURORS[2], Refusal::JurorCannotTakePart)]
    {
        assert_eq!(scenario.act(caller, Action::Claim), Err(refusal));
        assert_eq!(scenario.submit(caller), Err(refusal));
    }
}

#[test]
fn a_required_stake_cannot_be_skipped() {
    for assignee in [None, Some(WORKER)] {
        let mut scenario = Scenario::opened(staked().assigned_to(assignee));
        assert_eq!(scenario.submit(WORKER), Err(Refusal::InsufficientStake));
        assert_eq!(scenario.pay(WORKER, STAKE - 1, Action::Claim), Err(Refusal::InsufficientStake));
        assert_eq!((scenario.case().open_claims, scenario.case().entry_count), (0, 0));
    }
}

#[test]
fn a_stake_on_a_tiny_reward_is_not_zero() {
    let mut scenario = Scenario::new();
    scenario.open(CREATOR, staked(), 3).unwrap();
    assert_eq!(scenario.act(WORKER, Action::Claim), Err(Refusal::InsufficientStake));
    assert_eq!(scenario.pay(WORKER, 1, Action::Claim), Ok(()));
}

#[test]
fn a_case_past_its_deadline_takes_no_stake() {
    assert_eq!(
        Scenario::new().open(CREATOR, Terms { deadline: Some(START), ..staked() }, 9),
        Err(Refusal::InvalidDeadline)
    );
    let mut scenario = Scenario::opened(Terms { deadline: Some(START + DAY), ..staked() });
    scenario.wait(DAY + 1);
    assert_eq!(scenario.pay(WORKER, STAKE, Action::Claim), Err(Refusal::DeadlinePassed));
    assert_eq!(scenario.credits([WORKER]), [STAKE]);
}

#[test]
fn a_claim_that_lapses_forfeits_its_stake_to_the_creator_and_the_treasury() {
    let mut scenario = Scenario::new();
    scenario.open(CREATOR, staked(), 1010).unwrap();
    assert_eq!(scenario.act(STRANGER, Action::Release), Err(Refusal::TaskNotClaimed));
    scenario.claim(WORKER);
    scenario.wait(7 * DAY);
    assert_eq!(scenario.act(STRANGER, Action::Release), Err(Refusal::ClaimNotExpired));
    assert_eq!(scenario.pay(RIVAL, 101, Action::Claim), Err(Refusal::TaskNotOpen));
    scenario.wait(1);
    scenario.act(STRANGER, Action::Release).unwrap();
    assert_eq!(
        (scenario.status(), scenario.credits([CREATOR, TREASURY, WORKER])),
        (Status::Open, [50, 51, 0])
    );
    assert_eq!((scenario.account(WORKER).claims_lapsed, scenario.account(WORKER).open_claims), (1, 0));
}

#[test]
fn a_lapsed_claim_needs_no_release_before_the_next_one() {
    let mut scenario = Scenario::claimed(staked());
    scenario.wait(7 * DAY + 1);
    assert_eq!(scenario.submit(WORKER), Err(Refusal::InsufficientStake));
    scenario.claim(RIVAL);
    assert_eq!(
        (scenario.case().shown_worker(), scenario.credits([CREATOR, TREASURY])),
        (Some(RIVAL), [50, 50])
    );
}

#[test]
fn a_stranger_who_claims_a_case_whose_milestone_is_approved_does_not_collect() {
    let mut scenario = Scenario::judged(Terms { milestones: shares(&[60, 40]), ..bounty() }, 100);
    scenario.wait(365 * DAY);
    assert_eq!(scenario.act(RIVAL, Action::Release), Err(Refusal::TaskNotClaimed));
    scenario.claim(RIVAL);
    scenario.act(RIVAL, team(&[(RIVAL, 100)])).unwrap();
    assert_eq!(scenario.submit(RIVAL), Err(Refusal::EntriesClosed));
    scenario.act(RIVAL, Action::Finalize).unwrap();
    assert_eq!(scenario.credits([WORKER, RIVAL]), [600, 0]);
}

#[test]
fn a_settled_milestone_gives_fresh_time_for_the_rest_which_only_a_hired_worker_must_deliver() {
    for (terms, length, credits) in
        [(staked_hire(), 30 * DAY, [600, 50, 50]), (staked(), 7 * DAY, [700, 0, 0])]
    {
        let mut scenario = Scenario::claimed(Terms { milestones: shares(&[60, 40]), ..terms });
        scenario.wait(7 * DAY);
        scenario.complete(WORKER, 100);
        assert_eq!(scenario.expiry(), scenario.world().now + length);
        scenario.wait(length + 1);
        scenario.act(STRANGER, Action::Release).unwrap();
        assert_eq!(scenario.credits([WORKER, CREATOR, TREASURY]), credits);
        assert_eq!(scenario.case().required_stake(), 40);
    }
}

#[test]
fn a_free_claim_blocks_nobody_and_can_be_dropped() {
    let mut scenario = Scenario::claimed(bounty());
    assert_eq!(scenario.act(WORKER, Action::Claim), Err(Refusal::AlreadyClaimed));
    assert_eq!(scenario.act(RIVAL, Action::Drop), Err(Refusal::NoClaim));
    scenario.claim(RIVAL);
    scenario.submit(RIVAL).unwrap();
    scenario.submit(MATE).unwrap();
    assert_eq!(scenario.act(RIVAL, Action::Drop), Err(Refusal::ClaimHasEntries));
    scenario.act(WORKER, Action::Drop).unwrap();
    let worker = scenario.account(WORKER);
    assert_eq!((worker.open_claims, worker.claims_lapsed, scenario.case().open_claims), (0, 0, 1));
}

#[test]
fn a_free_claim_does_not_shut_out_the_merged_pull_request() {
    let mut scenario = Scenario::opened(merge_bounty());
    scenario.claim(RIVAL);
    let entry = scenario.join(WORKER);
    scenario.land(entry, 100);
    scenario.opens_after(DAY, Refusal::WindowActive, |it| it.finalize(entry));
    assert_eq!(scenario.credits([WORKER, RIVAL, CREATOR]), [REWARD, 0, 0]);
}
