//! A milestone's due date.

use crate::scenario::*;

/// A hire in halves, with 30 days. The first half is due after 2.
fn dated() -> Terms {
    let mut terms = Terms { milestones: shares(&[50, 50]), deadline: Some(START + 30 * DAY), ..hire() };
    terms.milestones[0].due = Some(START + 2 * DAY);
    terms
}

fn extend(days: u64) -> Action {
    Action::ExtendMilestone { due: START + days * DAY }
}

fn is_late(scenario: &Scenario) -> bool {
    scenario.case().is_late(0, scenario.world().now)
}

#[test]
fn a_due_date_is_in_a_hire_in_the_future_and_not_after_the_deadline() {
    type Edit = fn(&mut Terms);
    let cases: [(Edit, _); 6] = [
        (|it| it.assignee = None, Err(Refusal::DueDateRequiresHire)),
        (|it| it.milestones[1].due = Some(START), Err(Refusal::InvalidDueDate)),
        (|it| it.milestones[1].due = Some(START + 30 * DAY + 1), Err(Refusal::DueAfterDeadline)),
        (|it| it.milestones[1].due = it.deadline, Ok(())),
        (|it| it.deadline = None, Ok(())),
        (|it| (it.deadline, it.milestones[1].due) = (None, Some(START * 1000)), Err(Refusal::InvalidDueDate)),
    ];
    for (edit, expected) in cases {
        let mut terms = dated();
        edit(&mut terms);
        assert_eq!(Scenario::new().open(CREATOR, terms, REWARD), expected);
    }
}

#[test]
fn a_late_milestone_takes_no_entry_until_it_is_extended_and_holds_no_other_up() {
    let mut scenario = Scenario::claimed(dated());
    scenario.wait(2 * DAY);
    assert_eq!((scenario.clone().submit(WORKER), is_late(&scenario)), (Ok(()), false));
    scenario.wait(1);
    assert_eq!((scenario.submit(WORKER), is_late(&scenario)), (Err(Refusal::MilestoneLate), true));
    scenario.on(2).complete(WORKER, 100);
    scenario.on(1).act(CREATOR, extend(12)).unwrap();
    scenario.complete(WORKER, 100);
    assert_eq!((scenario.credits([WORKER]), scenario.case().revision), ([REWARD], 0));
    assert_eq!(scenario.act(CREATOR, extend(29)), Err(Refusal::MilestoneAlreadyFinalized));
}

#[test]
fn only_the_creator_extends_and_only_up_to_the_deadline() {
    let mut scenario = Scenario::claimed(dated());
    assert_eq!(scenario.act(WORKER, extend(9)), Err(Refusal::OnlyCreator));
    assert_eq!(scenario.act(CREATOR, extend(2)), Err(Refusal::DeadlineNotLater));
    assert_eq!(scenario.act(CREATOR, extend(31)), Err(Refusal::DueAfterDeadline));
    assert_eq!(scenario.on(2).act(CREATOR, extend(9)), Err(Refusal::NoDueDate));
    scenario.wait(5 * DAY);
    assert_eq!(scenario.on(1).act(CREATOR, extend(4)), Err(Refusal::DeadlineNotLater));
    assert_eq!(scenario.act(CREATOR, extend(30)), Ok(()));
}

#[test]
fn work_entered_in_time_is_revised_and_paid_after_the_date_although_the_creator_cancels() {
    let mut scenario = Scenario::submitted(dated());
    scenario.wait(3 * DAY);
    scenario.act(CREATOR, Action::Cancel).unwrap();
    scenario.judge(Answer::Revision).unwrap();
    assert!(!is_late(&scenario));
    scenario.resubmit().unwrap();
    scenario.judge(Answer::Pays(100)).unwrap();
    scenario.settle();
    assert_eq!(scenario.credits([WORKER]), [REWARD / 2]);
}

#[test]
fn work_that_a_funder_resets_may_be_entered_again_but_not_work_that_was_withdrawn() {
    let mut scenario = Scenario::submitted(dated());
    scenario.wait(limits::RESET_AFTER.max(3 * DAY));
    scenario.act(CREATOR, Action::Reset).unwrap();
    assert_eq!((is_late(&scenario), scenario.submit(WORKER)), (false, Ok(())));
    scenario.act(WORKER, Action::WithdrawSubmission).unwrap();
    assert_eq!(scenario.submit(WORKER), Err(Refusal::MilestoneLate));
}

#[test]
fn a_late_milestone_is_refunded_at_the_deadline_or_sooner_by_agreement() {
    let mut scenario = Scenario::claimed(dated());
    scenario.wait(3 * DAY);
    let mut agreed = scenario.clone();
    [CREATOR, WORKER].into_iter().for_each(|party| agreed.act(party, agree(0)).unwrap());
    assert_eq!(agreed.credits([CREATOR]), [REWARD / 2]);
    scenario.wait(28 * DAY);
    scenario.act(STRANGER, Action::Cancel).unwrap();
    assert_eq!(scenario.credits([CREATOR]), [REWARD]);
}

#[test]
fn an_amendment_may_keep_a_date_that_has_passed_but_not_set_one() {
    let mut scenario = Scenario::claimed(dated());
    scenario.wait(3 * DAY);
    let mut new = dated();
    new.milestones[1].due = Some(START + 2 * DAY);
    assert_eq!(scenario.act(CREATOR, amend(new.clone())), Err(Refusal::InvalidDueDate));
    new.milestones[1].due = Some(START + 4 * DAY);
    scenario.act(CREATOR, amend(new.clone())).unwrap();
    assert_eq!(scenario.case().terms.milestones[1].due, None);
    scenario.act(WORKER, amend(new.clone())).unwrap();
    assert_eq!(scenario.case().terms.milestones, new.milestones);
}

#[test]
fn a_late_milestone_needs_the_creator_before_and_after_the_row_is_written_again() {
    let mut scenario = Scenario::claimed(dated());
    let needs = |it: &Scenario| it.case().summary().needs(CREATOR, it.world().now);
    assert_eq!((scenario.case().summary().due, needs(&scenario)), (Some(START + 2 * DAY), false));
    scenario.wait(3 * DAY);
    assert!(needs(&scenario) && scenario.case().summary().needs(WORKER, scenario.world().now));
    scenario.on(2).complete(WORKER, 100);
    assert_eq!((scenario.case().summary().due, needs(&scenario)), (Some(START + 30 * DAY), true));
    scenario.on(1).act(CREATOR, extend(20)).unwrap();
    assert!(!needs(&scenario));
}

#[test]
fn a_stake_is_not_lost_before_the_last_due_date() {
    let due_after = |days: u64| {
        let mut milestones = shares(&[50, 50]);
        (milestones[0].due, milestones[1].due) = (Some(START + 10 * DAY), Some(START + days * DAY));
        Terms { milestones, ..staked_hire() }
    };
    let (as_opened, mut extended, mut amended) = (
        Scenario::claimed(due_after(100)),
        Scenario::claimed(due_after(20)),
        Scenario::claimed(due_after(20)),
    );
    extended.on(2).act(CREATOR, Action::ExtendMilestone { due: START + 100 * DAY }).unwrap();
    [CREATOR, WORKER].into_iter().for_each(|party| amended.act(party, amend(due_after(100))).unwrap());
    for mut scenario in [as_opened, extended, amended] {
        scenario.opens_after(100 * DAY + 1, Refusal::ClaimNotExpired, |it| it.act(STRANGER, Action::Release));
    }
}
