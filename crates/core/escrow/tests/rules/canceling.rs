use crate::scenario::*;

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
    scenario.wait(8 * DAY);
    scenario.act(CREATOR, Action::Cancel).unwrap();
    assert_eq!((scenario.status(), scenario.credits([WORKER, CREATOR])), (Status::PartiallyPaid, [700, 300]));
}

#[test]
fn the_payer_cannot_cancel_after_seeing_the_work() {
    let mut scenario = Scenario::submitted(bounty());
    scenario.wait(8 * DAY);
    assert_eq!(scenario.act(CREATOR, Action::Cancel), Err(Refusal::CannotCancel));
    scenario.judge(Answer::Revision).unwrap();
    assert_eq!(scenario.act(CREATOR, Action::Cancel), Err(Refusal::CannotCancel));
    scenario.resubmit().unwrap();
    scenario.judge(Answer::Pays(100)).unwrap();
    assert_eq!(scenario.act(CREATOR, Action::Cancel), Err(Refusal::CannotCancel));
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
        scenario.wait(7 * DAY + 1);
        assert_eq!(scenario.act(RIVAL, Action::Claim), Err(Refusal::TaskNotOpen));
        scenario.act(CREATOR, action).unwrap();
        assert_eq!(
            (scenario.status(), scenario.credits([CREATOR, TREASURY])),
            (Status::Canceled, [REWARD + 50, 50])
        );
    }
}

#[test]
fn a_request_to_cancel_takes_effect_instead_of_a_reopening() {
    let mut scenario = Scenario::claimed(Terms { reopen_on_rejection: true, ..staked() });
    scenario.act(CREATOR, Action::Cancel).unwrap();
    scenario.complete(WORKER, 0);
    assert_eq!((scenario.status(), scenario.credits([CREATOR, WORKER])), (Status::Canceled, [REWARD, STAKE]));
}
