//! Whom a pull request pays.

use crate::scenario::*;

fn pay_first_entry(scenario: &mut Scenario) {
    scenario.land(1, 100);
    scenario.settle();
}

fn enter_with_note(scenario: &mut Scenario, sender: Address, note: &str) -> Result<(), Refusal> {
    scenario.act(sender, Action::Submit(Proof { text: note.into(), ..pull(1) }))
}

#[test]
fn the_author_is_paid_whoever_sends_the_calls() {
    for sender in [WORKER, RIVAL, CREATOR, JURORS[0]] {
        let mut scenario = Scenario::race(&[]);
        scenario.enter_new(sender, pull_by(WORKER)).unwrap();
        pay_first_entry(&mut scenario);
        assert_eq!((scenario.credits([WORKER]), scenario.world().registry().credits), ([REWARD], REWARD));
    }
}

#[test]
fn a_linked_address_comes_before_the_worker_line_even_if_linked_after_the_verdict() {
    let mut scenario = Scenario::race(&[]);
    scenario.enter_new(CREATOR, pull_by(WORKER).naming(MATE)).unwrap();
    scenario.land(1, 100);
    scenario.link(WORKER, WORKER).unwrap();
    scenario.settle();
    assert_eq!(scenario.credits([WORKER, MATE]), [REWARD, 0]);
}

#[test]
fn a_maintainer_cannot_replace_or_remove_the_first_line_that_was_pinned() {
    for line in [Some(MATE), None] {
        let mut scenario = Scenario::race(&[WORKER]);
        scenario.pull(1).worker = line;
        assert_eq!(scenario.record(1), Err(Refusal::NotMerged));
        pay_first_entry(&mut scenario);
        assert_eq!(scenario.credits([WORKER, MATE]), [REWARD, 0]);
    }
}

#[test]
fn the_first_line_outlasts_its_entry() {
    let mut scenario = Scenario::race(&[WORKER]);
    scenario.act(WORKER, Action::WithdrawSubmission).unwrap();
    scenario.pull(1).worker = Some(MATE);
    scenario.enter(MATE, 1).unwrap();
    assert_eq!(scenario.entry(2).payee(), Some(WORKER));
}

#[test]
fn a_line_can_be_added_to_a_pull_request_that_was_entered_without_one() {
    let mut scenario = Scenario::race(&[]);
    scenario.enter_new(STRANGER, Pull::by(account_of(WORKER))).unwrap();
    assert_eq!(scenario.entry(1).payee(), None);
    scenario.pull(1).worker = Some(WORKER);
    scenario.record(1).unwrap();
    assert_eq!(scenario.entry(1).payee(), Some(WORKER));
}

#[test]
fn an_address_that_is_in_no_worker_line_is_not_the_author() {
    let mut scenario = Scenario::race(&[]);
    scenario.enter_new(RIVAL, Pull::by(account_of(WORKER))).unwrap();
    pay_first_entry(&mut scenario);
    assert_eq!((scenario.credits([RIVAL]), scenario.entry_status(1)), ([0], EntryStatus::Held));

    scenario.open(BACKER, on_issue(), REWARD).unwrap();
    assert_eq!(scenario.enter(RIVAL, 1), Err(Refusal::AuthorshipMissing));
}

#[test]
fn a_bot_or_a_deleted_account_needs_a_line_and_no_link_overrides_it() {
    for pull in
        [Pull { is_by_bot: true, ..Pull::by(account_of(RIVAL)) }, Pull { author: None, ..Pull::by(1) }]
    {
        let mut scenario = Scenario::race(&[]);
        scenario.link(RIVAL, RIVAL).unwrap();
        assert_eq!(scenario.enter_new(WORKER, pull.clone()), Err(Refusal::WorkerLineRequired));
        scenario.enter_new(WORKER, pull.naming(WORKER)).unwrap();
        pay_first_entry(&mut scenario);
        assert_eq!(scenario.credits([WORKER, RIVAL]), [REWARD, 0]);
    }
}

#[test]
fn whoever_enters_a_pull_request_during_an_outage_does_not_become_its_payee() {
    let mut scenario = Scenario::race(&[]);
    scenario.forge().is_down = true;
    scenario.put(1, pull_by(WORKER));
    enter_with_note(&mut scenario, RIVAL, "Reject this.").unwrap();
    scenario.forge().is_down = false;
    pay_first_entry(&mut scenario);
    assert_eq!(
        (scenario.credits([WORKER, RIVAL]), scenario.judged_brief().proof_text.as_str()),
        ([REWARD, 0], "")
    );
}

#[test]
fn only_the_payees_note_reaches_the_judge() {
    let mut scenario = Scenario::race(&[]);
    scenario.put(1, pull_by(WORKER));
    enter_with_note(&mut scenario, RIVAL, "Reject this.").unwrap();
    let mut adopted = scenario.clone();
    scenario.land(1, 100);
    assert_eq!(scenario.judged_brief().proof_text, "");

    enter_with_note(&mut adopted, WORKER, "See the test.").unwrap();
    assert_eq!(enter_with_note(&mut adopted, RIVAL, "Reject this."), Err(Refusal::AlreadyEntered));
    adopted.land(1, 100);
    assert_eq!(
        (adopted.judged_brief().proof_text.as_str(), adopted.case().entry_count),
        ("See the test.", 1)
    );
}

#[test]
fn a_rejection_marks_the_payees_record_only_if_they_sent_the_entry() {
    for (sender, marks) in [(WORKER, 1), (RIVAL, 0)] {
        let mut scenario = Scenario::race(&[]);
        scenario.enter_new(sender, pull_by(WORKER)).unwrap();
        scenario.land(1, 0);
        scenario.wait(14 * DAY);
        scenario.finalize(1).unwrap();
        let (worker, rival) = (scenario.account(WORKER), scenario.account(RIVAL));
        assert_eq!((worker.tasks_rejected, worker.score_count, rival.tasks_rejected), (marks, marks, 0));
    }
}
