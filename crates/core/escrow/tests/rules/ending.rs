//! Which entry a call means, and who may end one.

use crate::scenario::*;

fn meant(scenario: &Scenario, caller: Address, action: Action) -> Result<Option<EntryNumber>, Refusal> {
    scenario
        .case()
        .offer_for(&Act::new(1, None, action), caller, scenario.world().now)
        .map(|offer| offer.entry)
}

#[test]
fn a_call_that_names_no_entry_means_the_callers_else_the_front_runner_else_the_latest() {
    let mut scenario = Scenario::race(&[WORKER, RIVAL, MATE]);
    assert_eq!(
        [WORKER, STRANGER].map(|caller| meant(&scenario, caller, Action::Record)),
        [Ok(Some(1)), Ok(Some(3))]
    );
    scenario.land(2, 60);
    assert_eq!(
        [WORKER, STRANGER].map(|caller| meant(&scenario, caller, Action::Record)),
        [Ok(Some(1)), Ok(Some(2))]
    );

    [1, 3].into_iter().for_each(|number| scenario.merge(number));
    scenario.act(WORKER, Action::Evaluate).unwrap();
    assert_eq!([1, 3].map(|entry| scenario.entry(entry).verdicts.len()), [1, 0]);
    scenario.act(STRANGER, Action::Evaluate).unwrap();
    assert_eq!(scenario.entry(3).verdicts.len(), 1);
}

#[test]
fn a_stranger_cannot_change_which_entry_is_the_callers() {
    let mut scenario = Scenario::race(&[WORKER]);
    scenario.enter_new(RIVAL, pull_by(RIVAL).naming(WORKER)).unwrap();
    scenario.act(WORKER, Action::WithdrawSubmission).unwrap();
    assert_eq!([1, 2].map(|entry| scenario.entry(entry).is_live()), [false, true]);
}

#[test]
fn a_call_that_gives_money_away_must_say_which_of_several_entries_it_means() {
    let mut scenario = Scenario::race(&[WORKER, RIVAL]);
    assert_eq!(scenario.act(CREATOR, award(100)), Err(Refusal::EntryRequired));
    assert_eq!(scenario.act(CREATOR, agree(50)), Err(Refusal::EntryRequired));
    [WORKER, RIVAL].into_iter().for_each(|payee| scenario.pay(payee, BOND, escalate()).unwrap());
    assert_eq!(scenario.act(JURORS[0], vote(100)), Err(Refusal::EntryRequired));
}

#[test]
fn a_named_entry_must_exist_on_the_named_milestone() {
    let mut scenario = Scenario::submitted(Terms { milestones: shares(&[50, 50]), ..bounty() });
    let mut evaluate = |milestone, entry| {
        let act = Act { entry: Some(entry), ..Act::new(1, milestone, Action::Evaluate) };
        scenario.send(STRANGER, 0, Command::Act(act))
    };
    for (milestone, entry) in [(None, 0), (None, 2), (Some(2), 1)] {
        assert_eq!(evaluate(milestone, entry), Err(Refusal::EntryNotFound));
    }
    assert_eq!(evaluate(None, 1), Ok(Outcome::Done));
}

#[test]
fn time_alone_lets_nobody_but_the_payee_end_an_open_pull_request() {
    let mut scenario = Scenario::race(&[]);
    scenario.enter_new(RIVAL, pull_by(WORKER)).unwrap();
    scenario.wait(365 * DAY);
    assert_eq!(scenario.finalize(1), Err(Refusal::NotEvaluated));
    for caller in [RIVAL, CREATOR] {
        assert_eq!(scenario.act_on(1, caller, Action::WithdrawSubmission), Err(Refusal::OnlyWorker));
    }
    scenario.act_on(1, WORKER, Action::WithdrawSubmission).unwrap();
    assert_eq!(
        (scenario.entry_status(1), scenario.record(1)),
        (EntryStatus::Withdrawn, Err(Refusal::EntryEnded))
    );
}

#[test]
fn ending_ones_rejected_entry_accepts_the_rejection() {
    let mut scenario = Scenario::judged(Terms { reopen_on_rejection: true, ..staked() }, 0);
    scenario.act(WORKER, Action::WithdrawSubmission).unwrap();
    assert_eq!((scenario.account(WORKER).tasks_rejected, scenario.credits([WORKER, TREASURY])), (1, [0, 50]));
    assert_eq!(scenario.pay_on(1, WORKER, BOND, appeal()), Err(Refusal::EntryEnded));
}

#[test]
fn anyone_may_end_an_entry_seven_days_after_it_was_recorded_as_closed_unless_it_reopens() {
    let mut scenario = Scenario::race(&[WORKER]);
    scenario.pull(1).is_closed = true;
    scenario.wait(30 * DAY);
    scenario.record(1).unwrap();
    let mut reopened = scenario.clone();
    scenario.opens_after(37 * DAY, Refusal::NotEvaluated, |it| it.finalize(1));
    assert_eq!((scenario.entry_status(1), scenario.status()), (EntryStatus::Closed, Status::Open));

    reopened.pull(1).is_closed = false;
    reopened.record(1).unwrap();
    reopened.wait(7 * DAY);
    assert_eq!(reopened.finalize(1), Err(Refusal::NotEvaluated));
}

#[test]
fn no_call_ends_an_entry_during_its_hearing() {
    let mut scenario = Scenario::race(&[WORKER]);
    scenario.pull(1).is_closed = true;
    scenario.record(1).unwrap();
    scenario.act(CREATOR, Action::Cancel).unwrap();
    scenario.wait(6 * DAY);
    scenario.pay(WORKER, BOND, escalate()).unwrap();
    scenario.wait(18 * DAY - 1);
    assert_eq!(scenario.act(WORKER, Action::WithdrawSubmission), Err(Refusal::HearingOpen));
    assert_eq!(scenario.finalize(1), Err(Refusal::HearingOpen));
    assert_eq!(scenario.act(CREATOR, Action::Cancel), Err(Refusal::CancelAlreadyRequested));
}

#[test]
fn an_entry_is_no_longer_its_senders_once_a_pin_shows_that_it_pays_another() {
    let mut scenario = Scenario::race(&[]);
    scenario.forge().is_down = true;
    scenario.enter_new(BACKER, pull_by(WORKER)).unwrap();
    scenario.forge().is_down = false;
    assert_eq!(scenario.pay(BACKER, REWARD, Action::Fund), Err(Refusal::WorkerCannotFund));
    scenario.record(1).unwrap();
    assert_eq!(scenario.pay(BACKER, REWARD, Action::Fund), Ok(()));
}
