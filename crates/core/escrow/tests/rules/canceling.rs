use crate::desk::*;

#[test]
fn the_creator_alone_cancels_an_open_case_and_only_once() {
    let mut desk = Desk::opened(bounty());
    desk.pay(BACKER, 500, Action::Fund).unwrap();
    assert_eq!(desk.act(BACKER, Action::Cancel), Err(Refusal::OnlyCreator));
    desk.act(CREATOR, Action::Cancel).unwrap();
    assert_eq!((desk.status(), desk.credits([CREATOR, BACKER])), (Status::Canceled, [REWARD, 500]));
    assert_eq!(desk.act(CREATOR, Action::Cancel), Err(Refusal::CannotCancel));
}

#[test]
fn a_deposit_cannot_pay_after_it_was_refunded() {
    let mut desk = Desk::opened(Terms { milestones: shares(&[50, 50]), ..bounty() });
    desk.act(CREATOR, Action::Cancel).unwrap();
    assert_eq!(desk.act(WORKER, Action::Claim), Err(Refusal::TaskNotOpen));
    assert_eq!(desk.submit(WORKER), Err(Refusal::MilestoneNotAcceptingProof));
    assert_eq!(desk.act(WORKER, Action::Finalize), Err(Refusal::MilestoneAlreadyFinalized));
    assert_eq!(desk.act(CREATOR, agree(100)), Err(Refusal::MilestoneAlreadyFinalized));
}

#[test]
fn a_deposit_cannot_be_refunded_after_it_paid() {
    let mut desk = Desk::claimed(Terms { milestones: shares(&[70, 30]), ..bounty() });
    desk.complete(WORKER, 100);
    desk.wait(8 * DAY);
    desk.act(CREATOR, Action::Cancel).unwrap();
    assert_eq!((desk.status(), desk.credits([WORKER, CREATOR])), (Status::PartiallyPaid, [700, 300]));
}

#[test]
fn the_payer_cannot_cancel_after_seeing_the_work() {
    let mut desk = Desk::submitted(bounty());
    desk.wait(8 * DAY);
    assert_eq!(desk.act(CREATOR, Action::Cancel), Err(Refusal::CannotCancel));
    desk.judge(Answer::Revision).unwrap();
    assert_eq!(desk.act(CREATOR, Action::Cancel), Err(Refusal::CannotCancel));
    desk.resubmit().unwrap();
    desk.judge(Answer::Pays(100)).unwrap();
    assert_eq!(desk.act(CREATOR, Action::Cancel), Err(Refusal::CannotCancel));
}

#[test]
fn a_worker_may_ignore_a_request_to_cancel_and_be_paid() {
    let mut desk = Desk::claimed(bounty());
    desk.act(CREATOR, Action::Cancel).unwrap();
    assert_eq!(desk.act(CREATOR, Action::Cancel), Err(Refusal::CancelAlreadyRequested));
    assert_eq!(desk.status(), Status::Claimed);
    desk.complete(WORKER, 100);
    assert_eq!(desk.credits([WORKER, CREATOR]), [REWARD, 0]);
}

#[test]
fn a_worker_who_agrees_to_cancel_gets_the_stake_back() {
    let mut desk = Desk::claimed(staked());
    assert_eq!(desk.act(WORKER, Action::Cancel), Err(Refusal::OnlyCreator));
    desk.act(CREATOR, Action::Cancel).unwrap();
    desk.act(WORKER, Action::Cancel).unwrap();
    assert_eq!((desk.status(), desk.credits([CREATOR, WORKER])), (Status::Canceled, [REWARD, STAKE]));
}

#[test]
fn a_request_to_cancel_takes_effect_when_the_claim_lapses() {
    for action in [Action::Release, Action::Cancel] {
        let mut desk = Desk::claimed(staked());
        desk.act(CREATOR, Action::Cancel).unwrap();
        desk.wait(7 * DAY + 1);
        assert_eq!(desk.act(RIVAL, Action::Claim), Err(Refusal::TaskNotOpen));
        desk.act(CREATOR, action).unwrap();
        assert_eq!((desk.status(), desk.credits([CREATOR, TREASURY])), (Status::Canceled, [REWARD + 50, 50]));
    }
}

#[test]
fn a_request_to_cancel_takes_effect_instead_of_a_reopening() {
    let mut desk = Desk::claimed(Terms { reopen_on_rejection: true, ..staked() });
    desk.act(CREATOR, Action::Cancel).unwrap();
    desk.complete(WORKER, 0);
    assert_eq!((desk.status(), desk.credits([CREATOR, WORKER])), (Status::Canceled, [REWARD, STAKE]));
}
