use crate::desk::*;

#[test]
fn a_claim_lasts_its_length_but_not_past_the_deadline() {
    assert_eq!(Desk::claimed(bounty()).expiry(), START + 7 * DAY);
    assert_eq!(Desk::claimed(Terms { deadline: Some(START + DAY), ..bounty() }).expiry(), START + DAY);
}

#[test]
fn an_assignee_has_until_the_deadline_or_thirty_days() {
    let assigned = bounty().assigned_to(Some(WORKER));
    assert_eq!(Desk::claimed(assigned.clone()).expiry(), START + 30 * DAY);
    assert_eq!(
        Desk::claimed(Terms { deadline: Some(START + 90 * DAY), ..assigned }).expiry(),
        START + 90 * DAY
    );
}

#[test]
fn an_assignment_binds_and_counts_only_once_it_is_taken() {
    let mut desk = Desk::opened(bounty().assigned_to(Some(WORKER)));
    assert_eq!(desk.account(WORKER).open_claims, 0);
    assert_eq!(desk.act(RIVAL, Action::Claim), Err(Refusal::OnlyWorker));
    assert_eq!(desk.submit(RIVAL), Err(Refusal::OnlyWorker));

    let mut withdrawn = desk.clone();
    withdrawn.act(CREATOR, Action::Cancel).unwrap();
    assert_eq!(withdrawn.status(), Status::Canceled);
    desk.claim(WORKER);
    assert_eq!(desk.account(WORKER).open_claims, 1);
}

#[test]
fn no_payer_or_juror_can_work_on_the_case() {
    let mut desk = Desk::opened(bounty());
    desk.pay(BACKER, 10, Action::Fund).unwrap();
    assert_eq!(desk.act(CREATOR, Action::Claim), Err(Refusal::CreatorCannotClaim));
    assert_eq!(desk.submit(CREATOR), Err(Refusal::CreatorCannotSubmit));
    for (caller, refusal) in [(BACKER, Refusal::FunderCannotWork), (JURORS[2], Refusal::JurorCannotTakePart)]
    {
        assert_eq!(desk.act(caller, Action::Claim), Err(refusal));
        assert_eq!(desk.submit(caller), Err(refusal));
    }
}

#[test]
fn a_required_stake_cannot_be_skipped() {
    for assignee in [None, Some(WORKER)] {
        let mut desk = Desk::opened(staked().assigned_to(assignee));
        assert_eq!(desk.submit(WORKER), Err(Refusal::InsufficientStake));
        assert_eq!(desk.pay(WORKER, STAKE - 1, Action::Claim), Err(Refusal::InsufficientStake));
        assert_eq!(desk.status(), Status::Open);
    }
}

#[test]
fn a_stake_on_a_tiny_reward_is_not_zero() {
    let mut desk = Desk::new();
    desk.open(CREATOR, staked(), 3).unwrap();
    assert_eq!(desk.act(WORKER, Action::Claim), Err(Refusal::InsufficientStake));
    assert_eq!(desk.pay(WORKER, 1, Action::Claim), Ok(()));
}

#[test]
fn a_case_past_its_deadline_takes_no_stake() {
    assert_eq!(
        Desk::new().open(CREATOR, Terms { deadline: Some(START), ..staked() }, 9),
        Err(Refusal::InvalidDeadline)
    );
    let mut desk = Desk::opened(Terms { deadline: Some(START + DAY), ..staked() });
    desk.wait(DAY + 1);
    assert_eq!(desk.pay(WORKER, STAKE, Action::Claim), Err(Refusal::DeadlinePassed));
    assert_eq!(desk.credits([WORKER]), [STAKE]);
}

#[test]
fn a_claim_that_lapses_forfeits_its_stake_to_the_creator_and_the_treasury() {
    let mut desk = Desk::new();
    desk.open(CREATOR, staked(), 1010).unwrap();
    assert_eq!(desk.act(STRANGER, Action::Release), Err(Refusal::TaskNotClaimed));
    desk.claim(WORKER);
    desk.wait(7 * DAY);
    assert_eq!(desk.act(STRANGER, Action::Release), Err(Refusal::ClaimNotExpired));
    assert_eq!(desk.pay(RIVAL, 101, Action::Claim), Err(Refusal::TaskNotOpen));
    desk.wait(1);
    desk.act(STRANGER, Action::Release).unwrap();
    assert_eq!((desk.status(), desk.credits([CREATOR, TREASURY, WORKER])), (Status::Open, [50, 51, 0]));
    assert_eq!((desk.account(WORKER).claims_lapsed, desk.account(WORKER).open_claims), (1, 0));
}

#[test]
fn a_lapsed_claim_needs_no_release_before_the_next_one() {
    let mut desk = Desk::claimed(staked());
    desk.wait(7 * DAY + 1);
    assert_eq!(desk.submit(WORKER), Err(Refusal::InsufficientStake));
    desk.claim(RIVAL);
    assert_eq!((desk.case().worker(), desk.credits([CREATOR, TREASURY])), (Some(RIVAL), [50, 50]));
}

#[test]
fn a_stranger_cannot_claim_a_case_whose_milestone_is_approved_and_collect() {
    let mut desk = Desk::judged(Terms { milestones: shares(&[60, 40]), ..bounty() }, 100);
    desk.wait(365 * DAY);
    assert_eq!(desk.act(RIVAL, Action::Release), Err(Refusal::TaskNotClaimed));
    assert_eq!(desk.act(RIVAL, Action::Claim), Err(Refusal::TaskNotOpen));
    assert_eq!(desk.on(2).submit(RIVAL), Err(Refusal::OnlyWorker));
    desk.on(1).act(RIVAL, Action::Finalize).unwrap();
    assert_eq!(desk.credits([WORKER, RIVAL]), [600, 0]);
}

#[test]
fn a_settled_milestone_gives_fresh_time_for_the_rest_and_leaving_one_undone_forfeits() {
    let mut desk = Desk::claimed(Terms { milestones: shares(&[60, 40]), ..staked() });
    desk.wait(7 * DAY);
    desk.complete(WORKER, 100);
    assert_eq!(desk.expiry(), desk.world.now + 7 * DAY);
    desk.wait(7 * DAY + 1);
    desk.act(STRANGER, Action::Release).unwrap();
    assert_eq!(desk.credits([WORKER, CREATOR, TREASURY]), [600, 50, 50]);
    assert_eq!(desk.case().required_stake(), 40);
}

#[test]
fn an_address_holds_five_claims_with_something_to_deliver() {
    let mut desk = Desk::new();
    for _ in 0..5 {
        desk.open(CREATOR, bounty(), REWARD).unwrap();
        desk.claim(WORKER);
    }
    desk.open(CREATOR, bounty(), REWARD).unwrap();
    assert_eq!(desk.act(WORKER, Action::Claim), Err(Refusal::TooManyClaims));
    assert_eq!(desk.submit(WORKER), Err(Refusal::TooManyClaims));
    desk.id = 1;
    desk.submit(WORKER).unwrap();
    desk.id = 6;
    assert_eq!(desk.act(WORKER, Action::Claim), Ok(()));
}
