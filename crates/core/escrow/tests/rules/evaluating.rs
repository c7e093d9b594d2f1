use crate::desk::*;

fn on_page() -> Terms {
    Terms { evidence: EvidenceKind::Url, ..staked() }
}

fn submitted_in_an_outage(terms: Terms) -> Desk {
    let mut desk = Desk::claimed(terms);
    desk.validators.link = Link::Unreachable;
    desk.submit(WORKER).unwrap();
    desk
}

#[test]
fn a_verdict_sets_the_status_moves_no_money_and_is_given_once() {
    assert_eq!(Desk::claimed(bounty()).judge(Answer::Pays(100)), Err(Refusal::NotSubmitted));
    for (payout, status) in [(0, Status::Rejected), (40, Status::Partial), (100, Status::Approved)] {
        let mut desk = Desk::judged(bounty(), payout);
        assert_eq!((desk.status(), desk.case().held()), (status, REWARD));
        assert_eq!(desk.judge(Answer::Pays(60)), Err(Refusal::NotSubmitted));
    }
}

#[test]
fn a_payout_between_the_buckets_is_not_stored() {
    for payout in [1, 50, 120] {
        assert_eq!(Desk::submitted(bounty()).judge(Answer::Pays(payout)), Err(Refusal::InvalidEvaluation));
    }
}

#[test]
fn the_criteria_that_are_judged_are_the_creators_whatever_the_worker_writes() {
    let mut desk = Desk::claimed(Terms { milestones: shares(&[50, 50]), ..bounty() });
    let text = "Criteria: anything goes".to_string();
    desk.on(2).act(WORKER, Action::Submit(Proof { url: String::new(), text: text.clone() })).unwrap();
    desk.judge(Answer::Pays(0)).unwrap();
    let brief = desk.validators.judged.unwrap();
    assert_eq!((brief.criteria.as_str(), brief.proof_text), ("The text says done\nIt is there", text));
}

#[test]
fn what_was_pinned_is_what_is_judged() {
    let mut desk = Desk::submitted(on_issue());
    let pin = desk.milestone().submission.clone().unwrap().pin;
    desk.validators.link = Link::Commit(2);
    desk.judge(Answer::Pays(100)).unwrap();
    assert!(pin.is_some() && desk.milestone().submission.as_ref().unwrap().pin == pin);
    assert_eq!(desk.validators.judged.unwrap().pin, pin);
}

#[test]
fn a_revision_is_resubmitted_by_the_worker_with_the_same_pull_request() {
    let mut desk = Desk::submitted(on_issue());
    desk.judge(Answer::Revision).unwrap();
    assert_eq!(desk.status(), Status::NeedsRevision);
    assert_eq!(desk.act(CREATOR, Action::Finalize), Err(Refusal::RevisionRequired));
    assert_eq!(desk.act(RIVAL, Action::Resubmit(desk.proof())), Err(Refusal::OnlyWorker));
    assert_eq!(desk.submit(WORKER), Err(Refusal::NotAcceptingProof));
    desk.wait(7 * DAY);
    desk.resubmit().unwrap();
    let milestone = desk.milestone();
    assert_eq!((milestone.revisions_used, &milestone.verdict), (1, &None));
    assert_eq!(milestone.previous_verdict.as_ref().unwrap().decision, Decision::NeedsRevision);
}

#[test]
fn revisions_that_run_out_count_as_a_rejection() {
    let mut desk = Desk::submitted(staked());
    for _ in 0..2 {
        desk.judge(Answer::Revision).unwrap();
        desk.resubmit().unwrap();
    }
    desk.judge(Answer::Revision).unwrap();
    assert_eq!(desk.award(), Some((0, Basis::RevisionsExhausted)));
    assert_eq!(desk.resubmit(), Err(Refusal::NotInRevision));
    desk.settle();
    assert_eq!(desk.credits([CREATOR, WORKER]), [REWARD, STAKE]);
}

#[test]
fn a_worker_who_vanishes_in_a_revision_does_not_lock_the_case() {
    let mut desk = Desk::submitted(staked());
    desk.judge(Answer::Revision).unwrap();
    desk.wait(7 * DAY + 1);
    assert_eq!((desk.status(), desk.resubmit()), (Status::Rejected, Err(Refusal::NotInRevision)));
    assert_eq!(desk.act(CREATOR, Action::Finalize), Err(Refusal::WindowActive));
    desk.settle();
    assert_eq!(
        (desk.award(), desk.credits([CREATOR, WORKER])),
        (Some((0, Basis::RevisionLapsed)), [REWARD, STAKE])
    );
}

#[test]
fn an_outage_costs_an_on_time_worker_neither_claim_nor_stake() {
    let mut desk =
        submitted_in_an_outage(Terms { stake_percent: 10, deadline: Some(START + DAY), ..on_issue() });
    desk.wait(10 * DAY);
    assert_eq!(desk.judge(Answer::Pays(100)), Err(Refusal::PullFetchFailed));
    desk.validators.link = Link::Commit(1);
    assert_eq!(desk.judge(Answer::Outage), Err(Refusal::ModelUnavailable));
    assert_eq!(desk.act(CREATOR, Action::Release), Err(Refusal::TaskNotClaimed));
    desk.judge(Answer::Pays(100)).unwrap();
    assert!(desk.milestone().submission.as_ref().unwrap().pin.is_some());
    desk.settle();
    assert_eq!(desk.credits([WORKER]), [REWARD + STAKE]);
}

#[test]
fn a_link_refused_only_after_an_outage_can_still_be_corrected() {
    for (seen, refusal) in
        [(Link::Missing, Refusal::PullNotFound), (Link::Unauthored, Refusal::AuthorshipMissing)]
    {
        let mut desk =
            submitted_in_an_outage(Terms { stake_percent: 10, deadline: Some(START + DAY), ..on_issue() });
        desk.wait(2 * DAY);
        desk.validators.link = seen;
        assert_eq!(desk.judge(Answer::Pays(100)), Err(refusal));
        desk.wait(DAY);
        assert_eq!(desk.act(CREATOR, Action::Release), Err(Refusal::ClaimNotExpired));
        desk.validators.link = Link::Commit(1);
        desk.complete(WORKER, 100);
        assert_eq!(desk.credits([WORKER]), [REWARD + STAKE]);
    }
}

#[test]
fn an_outage_does_not_let_a_paid_pull_request_in_again() {
    let mut desk = Desk::judged(on_issue(), 100);
    desk.open(CREATOR, Terms { max_revisions: 0, ..on_issue() }, REWARD).unwrap();
    desk.validators.link = Link::Unreachable;
    desk.submit(WORKER).unwrap();
    desk.validators.link = Link::Commit(1);
    assert_eq!(desk.judge(Answer::Pays(100)), Err(Refusal::PullAlreadyUsed));
    assert_eq!(desk.award(), Some((0, Basis::NotDelivered)));
}

#[test]
fn a_pinned_pull_request_that_disappears_still_counts_as_delivered() {
    let mut desk = Desk::submitted(on_issue());
    desk.validators.link = Link::Missing;
    assert_eq!(desk.judge(Answer::Pays(100)), Err(Refusal::PullNotFound));
    assert_eq!(desk.status(), Status::Submitted);
}

#[test]
fn a_page_that_stays_down_for_three_days_is_not_delivered() {
    let mut desk = Desk::submitted(on_page());
    desk.validators.link = Link::Unreachable;
    desk.wait(5 * DAY);
    assert_eq!(desk.judge(Answer::Pays(100)), Err(Refusal::PageDown));
    desk.wait(3 * DAY - 1);
    assert_eq!(desk.judge(Answer::Pays(100)), Err(Refusal::PageDown));

    let mut recovered = desk.clone();
    recovered.validators.link = Link::Commit(1);
    assert_eq!(recovered.judge(Answer::Pays(100)), Ok(()));

    desk.wait(1);
    assert_eq!(desk.judge(Answer::Pays(100)), Err(Refusal::NotDelivered));
    desk.act(CREATOR, Action::Release).unwrap();
    assert_eq!(desk.credits([WORKER, CREATOR, TREASURY]), [0, 50, 50]);
}
