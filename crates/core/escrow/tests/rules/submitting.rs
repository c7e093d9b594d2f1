use crate::desk::*;

#[test]
fn submitting_to_an_open_case_claims_it() {
    let mut desk = Desk::opened(bounty());
    desk.submit(WORKER).unwrap();
    assert_eq!((desk.status(), desk.case().worker()), (Status::Submitted, Some(WORKER)));
    assert_eq!(desk.submit(WORKER), Err(Refusal::NotAcceptingProof));
    assert_eq!(desk.resubmit(), Err(Refusal::NotInRevision));
}

#[test]
fn a_junk_link_is_refused_and_leaves_the_case_as_it_was() {
    let mut desk = Desk::opened(on_issue());
    let before = desk.case().clone();
    for (proof, seen, refusal) in [
        (link(" \n"), Link::Commit(1), Refusal::ProofRequired),
        (Proof { url: String::new(), text: "done".into() }, Link::Commit(1), Refusal::ProofUrlRequired),
        (link(&"x".repeat(1001)), Link::Commit(1), Refusal::ProofUrlTooLong),
        (Proof { text: "x".repeat(5001), ..pull(2) }, Link::Commit(1), Refusal::ProofTextTooLong),
        (link("junk"), Link::Commit(1), Refusal::InvalidPullUrl),
        (link("https://notgithub.com/acme/widget/pull/2"), Link::Commit(1), Refusal::InvalidPullUrl),
        (link("https://github.com/acme/other/pull/2"), Link::Unreachable, Refusal::RepositoryMismatch),
        (pull(404), Link::Missing, Refusal::PullNotFound),
    ] {
        desk.validators.link = seen;
        assert_eq!(desk.act(WORKER, Action::Submit(proof)), Err(refusal));
        assert_eq!(*desk.case(), before);
    }
    for (evidence, refusal) in
        [(EvidenceKind::Url, Refusal::InvalidProofUrl), (EvidenceKind::Issue, Refusal::InvalidIssueUrl)]
    {
        let mut desk = Desk::opened(Terms { evidence, ..bounty() });
        assert_eq!(desk.act(WORKER, Action::Submit(link("no link"))), Err(refusal));
    }
}

#[test]
fn letter_case_in_a_link_does_not_matter() {
    let mut desk = Desk::opened(on_issue());
    desk.validators.link = Link::Unreachable;
    desk.act(WORKER, Action::Submit(link(" https://GitHub.com/ACME/Widget/pull/2/files "))).unwrap();
    assert_eq!(desk.milestone().submission.as_ref().unwrap().proof, pull(2));
}

#[test]
fn someone_elses_pull_request_is_refused_unless_the_creator_chose_the_worker() {
    for (assignee, expected) in [(None, Err(Refusal::AuthorshipMissing)), (Some(WORKER), Ok(()))] {
        let mut desk = Desk::opened(on_issue().assigned_to(assignee));
        desk.validators.link = Link::Unauthored;
        assert_eq!(desk.submit(WORKER), expected);
    }
}

#[test]
fn editing_the_address_out_after_submission_does_not_stop_the_pay() {
    let mut desk = Desk::submitted(on_issue());
    desk.validators.link = Link::Unauthored;
    desk.judge(Answer::Pays(100)).unwrap();
    desk.settle();
    assert_eq!(desk.credits([WORKER]), [REWARD]);
}

#[test]
fn a_pull_request_is_paid_once_for_each_creator_and_issue() {
    let mut desk = Desk::submitted(on_issue());
    desk.open(CREATOR, on_issue(), REWARD).unwrap();
    assert_eq!(desk.submit(WORKER), Err(Refusal::PullAlreadyUsed));
    desk.id = 1;
    desk.judge(Answer::Pays(20)).unwrap();
    desk.settle();
    desk.id = 2;
    desk.validators.link = Link::Commit(2);
    assert_eq!(desk.submit(WORKER), Err(Refusal::PullAlreadyUsed));

    let other_issue = Terms { source_url: "https://github.com/acme/widget/issues/3".into(), ..on_issue() };
    desk.open(CREATOR, other_issue, REWARD).unwrap();
    assert_eq!(desk.submit(WORKER), Ok(()));
}

#[test]
fn a_pull_request_is_paid_once_in_a_case() {
    let mut desk = Desk::claimed(Terms { milestones: shares(&[50, 50]), ..on_issue() });
    let first = desk.proof();
    desk.complete(WORKER, 100);
    assert_eq!(desk.on(2).act(WORKER, Action::Submit(first)), Err(Refusal::PullAlreadyUsed));
}

#[test]
fn a_strangers_one_wei_case_does_not_use_a_pull_request_up() {
    let mut desk = Desk::new();
    desk.open(STRANGER, on_issue().assigned_to(Some(RIVAL)), 1).unwrap();
    desk.complete(RIVAL, 100);
    desk.open(CREATOR, on_issue(), REWARD).unwrap();
    assert_eq!(desk.submit(WORKER), Ok(()));
}

#[test]
fn a_pull_request_that_ends_unpaid_is_free_again() {
    let mut desk = Desk::judged(on_issue(), 0);
    desk.settle();
    desk.open(CREATOR, on_issue(), REWARD).unwrap();
    desk.submit(WORKER).unwrap();
    desk.act(WORKER, Action::WithdrawSubmission).unwrap();
    assert_eq!(desk.submit(WORKER), Ok(()));
}

#[test]
fn withdrawing_a_submission_uses_up_a_revision_and_extends_nothing() {
    let mut desk = Desk::submitted(Terms { max_revisions: 1, ..bounty() });
    desk.wait(6 * DAY);
    assert_eq!(desk.act(CREATOR, Action::WithdrawSubmission), Err(Refusal::OnlyWorker));
    desk.act(WORKER, Action::WithdrawSubmission).unwrap();
    assert_eq!((desk.status(), desk.expiry()), (Status::Claimed, START + 7 * DAY));
    desk.submit(WORKER).unwrap();
    assert_eq!(desk.act(WORKER, Action::WithdrawSubmission), Err(Refusal::MaxRevisionsReached));
}

#[test]
fn a_judged_submission_cannot_be_withdrawn() {
    assert_eq!(Desk::judged(bounty(), 0).act(WORKER, Action::WithdrawSubmission), Err(Refusal::NotSubmitted));
}

#[test]
fn nothing_new_is_submitted_after_the_deadline_but_a_revision_is() {
    let terms = Terms { deadline: Some(START + DAY), milestones: shares(&[50, 50]), ..bounty() };
    let mut desk = Desk::submitted(terms);
    desk.judge(Answer::Revision).unwrap();
    desk.wait(DAY + 1);
    assert_eq!(desk.on(2).submit(WORKER), Err(Refusal::DeadlinePassed));
    assert_eq!(desk.resubmit(), Err(Refusal::MilestoneNotInRevision));
    assert_eq!(desk.on(1).resubmit(), Ok(()));
}
