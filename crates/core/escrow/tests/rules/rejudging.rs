//! One verdict for each version of some work, and what a rejection bars.

use crate::scenario::*;

fn unmerged_bounty() -> Terms {
    Terms { must_be_merged: false, ..merge_bounty() }
}

#[test]
fn a_rejected_pull_request_is_not_judged_again_whoever_enters_it() {
    let mut scenario = Scenario::race(&[RIVAL]);
    scenario.land(1, 0);
    assert_eq!(scenario.judge_on(1, Answer::Pays(100)), Err(Refusal::NotSubmitted));
    assert_eq!(scenario.enter(fresh(1), 1), Err(Refusal::AlreadyEntered));
    scenario.act(RIVAL, Action::WithdrawSubmission).unwrap();
    for sender in [RIVAL, fresh(2)] {
        scenario.pull(1).worker = Some(sender);
        assert_eq!(scenario.enter(sender, 1), Err(Refusal::AlreadyJudged));
    }
    scenario.forge().is_down = true;
    assert_eq!(scenario.enter(RIVAL, 1), Err(Refusal::PullFetchFailed));
}

#[test]
fn the_same_diff_in_new_pull_requests_from_new_addresses_reaches_no_model() {
    let mut scenario = Scenario::race(&(0..5).map(fresh).collect::<Vec<_>>());
    (1..=5)
        .for_each(|entry| assert_eq!(scenario.judge_on(entry, Answer::Pays(100)), Err(Refusal::NotMerged)));
    assert_eq!(scenario.validators.judged, None);
}

#[test]
fn a_partial_verdict_cannot_be_withdrawn_for_another_roll() {
    let mut scenario = Scenario::race(&[RIVAL]);
    scenario.land(1, 20);
    scenario.act(RIVAL, Action::WithdrawSubmission).unwrap();
    assert_eq!(scenario.enter(RIVAL, 1), Err(Refusal::AlreadyJudged));
}

#[test]
fn an_unchanged_revision_is_refused() {
    for (terms, proof) in [(unmerged_bounty(), pull(1)), (bounty(), text("done"))] {
        let mut scenario = Scenario::opened(terms);
        scenario.put(1, pull_by(WORKER));
        scenario.act(WORKER, Action::Submit(proof.clone())).unwrap();
        scenario.judge(Answer::Revision).unwrap();
        let with_new_link_or_note = if proof.url.is_empty() {
            Proof { url: pull(2).url, ..proof.clone() }
        } else {
            Proof { text: "Fixed.".into(), ..proof.clone() }
        };
        for revision in [proof, with_new_link_or_note] {
            assert_eq!(scenario.act(WORKER, Action::Resubmit(revision)), Err(Refusal::AlreadyJudged));
        }
        assert_eq!(scenario.resubmit(), Ok(()));
    }
}

#[test]
fn merged_work_cannot_be_revised_but_its_author_may_enter_a_later_pull_request() {
    let mut scenario = Scenario::race(&[WORKER]);
    scenario.merge(1);
    scenario.judge(Answer::Revision).unwrap();
    assert_eq!(scenario.act(WORKER, Action::Resubmit(pull(1))), Err(Refusal::NotInRevision));
    assert_eq!(scenario.entry_status(1), EntryStatus::Rejected);
    let later = scenario.join(WORKER);
    scenario.land(later, 100);
    scenario.settle();
    assert_eq!(scenario.credits([WORKER]), [REWARD]);
}

#[test]
fn a_copier_who_gets_the_authors_commit_rejected_does_not_bar_the_author() {
    for terms in [merge_bounty(), unmerged_bounty()] {
        let mut scenario = Scenario::opened(terms);
        let copy = scenario.join(RIVAL);
        scenario.land(copy, 0);
        scenario.act(RIVAL, Action::Finalize).unwrap();
        let original = scenario.join(WORKER);
        let head = |entry| scenario.entry(entry).pinned_pull().unwrap().head.clone();
        assert_eq!(head(original), head(copy));
        scenario.land(original, 100);
        scenario.settle();
        assert_eq!(scenario.credits([WORKER, RIVAL]), [REWARD, 0]);
    }
}

#[test]
fn a_rejected_worker_may_enter_the_same_pull_request_with_a_new_commit() {
    let mut scenario = Scenario::judged(unmerged_bounty(), 0);
    scenario.settle();
    assert_eq!(scenario.enter(WORKER, 11), Err(Refusal::AlreadyJudged));
    scenario.complete(WORKER, 100);
    assert_eq!(scenario.credits([WORKER]), [REWARD]);
}

#[test]
fn a_rejection_on_one_milestone_leaves_the_work_free_for_another() {
    let mut scenario = Scenario::opened(Terms { milestones: shares(&[50, 50]), ..merge_bounty() });
    scenario.join(WORKER);
    scenario.land(1, 0);
    scenario.on(2).enter(WORKER, 1).unwrap();
    assert_eq!(scenario.judge_on(2, Answer::Pays(100)), Ok(()));
}
