use crate::scenario::*;

#[test]
fn submitting_to_an_open_case_claims_it() {
    let mut scenario = Scenario::opened(bounty());
    scenario.submit(WORKER).unwrap();
    assert_eq!((scenario.status(), scenario.case().worker()), (Status::Submitted, Some(WORKER)));
    assert_eq!(scenario.submit(WORKER), Err(Refusal::NotAcceptingProof));
    assert_eq!(scenario.resubmit(), Err(Refusal::NotInRevision));
}

#[test]
fn a_junk_link_is_refused_and_leaves_the_case_as_it_was() {
    let mut scenario = Scenario::opened(on_issue());
    let before = scenario.case().clone();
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
        scenario.validators.link = seen;
        assert_eq!(scenario.act(WORKER, Action::Submit(proof)), Err(refusal));
        assert_eq!(*scenario.case(), before);
    }
    for (evidence, refusal) in
        [(EvidenceKind::Url, Refusal::InvalidProofUrl), (EvidenceKind::Issue, Refusal::InvalidIssueUrl)]
    {
        let mut scenario = Scenario::opened(Terms { evidence, ..bounty() });
        assert_eq!(scenario.act(WORKER, Action::Submit(link("no link"))), Err(refusal));
    }
}

#[test]
fn letter_case_in_a_link_does_not_matter() {
    let mut scenario = Scenario::opened(on_issue());
    scenario.validators.link = Link::Unreachable;
    scenario.act(WORKER, Action::Submit(link(" https://GitHub.com/ACME/Widget/pull/2/files "))).unwrap();
    assert_eq!(scenario.milestone().submission.as_ref().unwrap().proof, pull(2));
}

#[test]
fn someone_elses_pull_request_is_refused_unless_the_creator_chose_the_worker() {
    for (assignee, expected) in [(None, Err(Refusal::AuthorshipMissing)), (Some(WORKER), Ok(()))] {
        let mut scenario = Scenario::opened(on_issue().assigned_to(assignee));
        scenario.validators.link = Link::Unauthored;
        assert_eq!(scenario.submit(WORKER), expected);
    }
}

#[test]
fn editing_the_address_out_after_submission_does_not_stop_the_pay() {
    let mut scenario = Scenario::submitted(on_issue());
    scenario.validators.link = Link::Unauthored;
    scenario.judge(Answer::Pays(100)).unwrap();
    scenario.settle();
    assert_eq!(scenario.credits([WORKER]), [REWARD]);
}

#[test]
fn a_pull_request_is_paid_once_for_each_creator_and_issue() {
    let mut scenario = Scenario::submitted(on_issue());
    scenario.open(CREATOR, on_issue(), REWARD).unwrap();
    assert_eq!(scenario.submit(WORKER), Err(Refusal::PullAlreadyUsed));
    scenario.id = 1;
    scenario.judge(Answer::Pays(20)).unwrap();
    scenario.settle();
    scenario.id = 2;
    scenario.validators.link = Link::Commit(2);
    assert_eq!(scenario.submit(WORKER), Err(Refusal::PullAlreadyUsed));

    let other_issue = Terms { source_url: "https://github.com/acme/widget/issues/3".into(), ..on_issue() };
    scenario.open(CREATOR, other_issue, REWARD).unwrap();
    assert_eq!(scenario.submit(WORKER), Ok(()));
}

#[test]
fn a_pull_request_is_paid_once_in_a_case() {
    let mut scenario = Scenario::claimed(Terms { milestones: shares(&[50, 50]), ..on_issue() });
    let first = scenario.proof();
    scenario.complete(WORKER, 100);
    assert_eq!(scenario.on(2).act(WORKER, Action::Submit(first)), Err(Refusal::PullAlreadyUsed));
}

#[test]
fn a_strangers_one_wei_case_does_not_use_a_pull_request_up() {
    let mut scenario = Scenario::new();
    scenario.open(STRANGER, on_issue().assigned_to(Some(RIVAL)), 1).unwrap();
    scenario.complete(RIVAL, 100);
    scenario.open(CREATOR, on_issue(), REWARD).unwrap();
    assert_eq!(scenario.submit(WORKER), Ok(()));
}

#[test]
fn a_pull_request_that_ends_unpaid_is_free_again() {
    let mut scenario = Scenario::judged(on_issue(), 0);
    scenario.settle();
    scenario.open(CREATOR, on_issue(), REWARD).unwrap();
    scenario.submit(WORKER).unwrap();
    scenario.act(WORKER, Action::WithdrawSubmission).unwrap();
    assert_eq!(scenario.submit(WORKER), Ok(()));
}

#[test]
fn withdrawing_a_submission_uses_up_a_revision_and_extends_nothing() {
    let mut scenario = Scenario::submitted(Terms { max_revisions: 1, ..bounty() });
    scenario.wait(6 * DAY);
    assert_eq!(scenario.act(CREATOR, Action::WithdrawSubmission), Err(Refusal::OnlyWorker));
    scenario.act(WORKER, Action::WithdrawSubmission).unwrap();
    assert_eq!((scenario.status(), scenario.expiry()), (Status::Claimed, START + 7 * DAY));
    scenario.submit(WORKER).unwrap();
    assert_eq!(scenario.act(WORKER, Action::WithdrawSubmission), Err(Refusal::MaxRevisionsReached));
}

#[test]
fn a_judged_submission_cannot_be_withdrawn() {
    assert_eq!(
        Scenario::judged(bounty(), 0).act(WORKER, Action::WithdrawSubmission),
        Err(Refusal::NotSubmitted)
    );
}

#[test]
fn nothing_new_is_submitted_after_the_deadline_but_a_revision_is() {
    let terms = Terms { deadline: Some(START + DAY), milestones: shares(&[50, 50]), ..bounty() };
    let mut scenario = Scenario::submitted(terms);
    scenario.judge(Answer::Revision).unwrap();
    scenario.wait(DAY + 1);
    assert_eq!(scenario.on(2).submit(WORKER), Err(Refusal::DeadlinePassed));
    assert_eq!(scenario.resubmit(), Err(Refusal::MilestoneNotInRevision));
    assert_eq!(scenario.on(1).resubmit(), Ok(()));
}
