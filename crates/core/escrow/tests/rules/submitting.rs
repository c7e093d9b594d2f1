use crate::scenario::*;

#[test]
fn submitting_claims_a_hire_but_not_an_open_bounty() {
    for (terms, claims) in [(hire(), 1), (bounty(), 0)] {
        let mut scenario = Scenario::opened(terms);
        scenario.submit(WORKER).unwrap();
        assert_eq!((scenario.status(), scenario.case().open_claims), (Status::Submitted, claims));
        assert_eq!(scenario.submit(WORKER), Err(Refusal::NotAcceptingProof));
        assert_eq!(scenario.resubmit(), Err(Refusal::NotInRevision));
    }
}

#[test]
fn a_junk_link_is_refused_and_leaves_the_case_as_it_was() {
    let mut scenario = Scenario::opened(on_issue());
    let before = scenario.case();
    for (proof, is_down, refusal) in [
        (link(" \n"), false, Refusal::ProofRequired),
        (Proof { url: String::new(), text: "done".into() }, false, Refusal::ProofUrlRequired),
        (link(&"x".repeat(1001)), false, Refusal::ProofUrlTooLong),
        (Proof { text: "x".repeat(5001), ..pull(2) }, false, Refusal::ProofTextTooLong),
        (link("junk"), false, Refusal::InvalidPullUrl),
        (link("https://notgithub.com/acme/widget/pull/2"), false, Refusal::InvalidPullUrl),
        (link("https://github.com/acme/other/pull/2"), true, Refusal::RepositoryMismatch),
        (pull(404), false, Refusal::PullNotFound),
    ] {
        scenario.forge().is_down = is_down;
        assert_eq!(scenario.act(WORKER, Action::Submit(proof)), Err(refusal));
        assert_eq!(scenario.case(), before);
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
    scenario.forge().is_down = true;
    scenario.act(WORKER, Action::Submit(link(" https://GitHub.com/ACME/Widget/pull/2/files "))).unwrap();
    assert_eq!(scenario.entry(1).url, pull(2).url);
}

#[test]
fn someone_elses_pull_request_is_refused_unless_the_creator_chose_the_worker() {
    for (assignee, expected) in [(None, Err(Refusal::AuthorshipMissing)), (Some(WORKER), Ok(()))] {
        let mut scenario = Scenario::opened(on_issue().assigned_to(assignee));
        scenario.put(1, pull_by(RIVAL));
        assert_eq!(scenario.enter(WORKER, 1), expected);
    }
}

#[test]
fn editing_the_address_out_after_submission_does_not_stop_the_pay() {
    let mut scenario = Scenario::submitted(on_issue());
    scenario.pull(11).worker = None;
    scenario.judge(Answer::Pays(100)).unwrap();
    scenario.settle();
    assert_eq!(scenario.credits([WORKER]), [REWARD]);
}

#[test]
fn withdrawing_a_submission_extends_nothing_and_gives_a_hire_no_revision_back() {
    let mut scenario = Scenario::submitted(Terms { max_revisions: 1, ..hire() });
    scenario.judge(Answer::Revision).unwrap();
    scenario.resubmit().unwrap();
    scenario.wait(6 * DAY);
    assert_eq!(scenario.act(CREATOR, Action::WithdrawSubmission), Err(Refusal::OnlyWorker));
    scenario.act(WORKER, Action::WithdrawSubmission).unwrap();
    assert_eq!((scenario.status(), scenario.expiry()), (Status::Claimed, START + 30 * DAY));
    scenario.submit(WORKER).unwrap();
    scenario.judge(Answer::Revision).unwrap();
    assert_eq!(scenario.payout(2), Some((0, Basis::RevisionsExhausted)));
}

#[test]
fn a_hired_worker_cannot_withdraw_a_partial_verdict_to_try_for_a_better_one() {
    assert_eq!(
        Scenario::judged(hire(), 60).act(WORKER, Action::WithdrawSubmission),
        Err(Refusal::NotSubmitted)
    );
}

#[test]
fn work_that_is_live_on_a_milestone_is_not_entered_again() {
    let mut scenario = Scenario::opened(bounty());
    scenario.act(WORKER, Action::Submit(text("done"))).unwrap();
    assert_eq!(scenario.act(RIVAL, Action::Submit(text(" done\n"))), Err(Refusal::AlreadyEntered));
    let mut scenario = Scenario::race(&[WORKER]);
    for sender in [WORKER, RIVAL] {
        assert_eq!(scenario.enter(sender, 1), Err(Refusal::AlreadyEntered));
    }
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

#[test]
fn a_link_that_a_revision_replaced_no_longer_names_the_entry() {
    let mut scenario = Scenario::submitted(on_issue());
    scenario.judge(Answer::Revision).unwrap();
    scenario.put(2, pull_by(WORKER));
    scenario.act(WORKER, Action::Resubmit(pull(2))).unwrap();
    scenario.put(11, Pull { head: 9, ..pull_by(RIVAL) });
    assert_eq!(scenario.enter(RIVAL, 11), Ok(()));
}
