//! A case's row in the docket.

use crate::scenario::*;

/// What a hunter sees of the stored row now.
fn listed(scenario: &Scenario) -> (Status, bool) {
    let (summary, now) = (scenario.case().summary(), scenario.world().now);
    (summary.status_at(now), summary.is_open(now))
}

#[test]
fn a_summary_says_whose_move_it_is_and_when_time_runs_out() {
    let mut scenario = Scenario::claimed(on_issue());
    let turn = |scenario: &Scenario| (scenario.case().summary().waiting_on, scenario.case().summary().due);
    assert_eq!(turn(&scenario), (vec![WORKER], Some(START + 7 * DAY)));
    assert!(scenario.case().summary().needs(CREATOR, START + 8 * DAY));
    scenario.submit(WORKER).unwrap();
    scenario.judge(Answer::Pays(100)).unwrap();
    assert_eq!(turn(&scenario), (vec![CREATOR], Some(START + 7 * DAY)));
    assert!(!scenario.case().summary().involves(JURORS[0]));
    scenario.pay(CREATOR, BOND, appeal()).unwrap();
    scenario.act(WORKER, pass()).unwrap();
    scenario.act(JURORS[1], vote(100)).unwrap();
    assert_eq!(turn(&scenario), (vec![JURORS[0], JURORS[2]], Some(START + 18 * DAY)));
    scenario.act(JURORS[2], vote(100)).unwrap();
    scenario.settle();

    let summary = scenario.case().summary();
    assert_eq!(turn(&scenario), (vec![], None));
    assert_eq!(
        (summary.worker, summary.score, summary.closed_at),
        (Some(WORKER), Some(100), Some(START + 7 * DAY))
    );
    assert_eq!((summary.repository.as_str(), summary.reward, summary.held), ("acme/widget", REWARD, 0));
    assert!(summary.involves(JURORS[0]) && !summary.involves(STRANGER));
}

#[test]
fn an_assigned_case_is_not_listed_as_open() {
    assert_eq!(listed(&Scenario::opened(hire())), (Status::Assigned, false));
    assert_eq!(listed(&Scenario::claimed(hire())), (Status::Claimed, false));
}

#[test]
fn a_case_is_not_listed_as_open_past_its_deadline_although_no_call_has_changed_it() {
    let mut scenario = Scenario::opened(Terms { deadline: Some(START + DAY), ..merge_bounty() });
    scenario.wait(DAY);
    assert_eq!(listed(&scenario), (Status::Open, true));
    scenario.wait(1);
    assert_eq!(listed(&scenario), (Status::Closing, false));
}

#[test]
fn a_race_is_listed_as_open_for_as_long_as_it_takes_entries() {
    let mut scenario = Scenario::race(&[WORKER, RIVAL]);
    assert_eq!((listed(&scenario), scenario.case().summary().entries), ((Status::Submitted, true), 2));
    let mut canceled = scenario.clone();
    canceled.act(CREATOR, Action::Cancel).unwrap();
    assert_eq!(listed(&canceled), (Status::Submitted, false));

    scenario.land(1, 100);
    scenario.wait(DAY - 1);
    assert_eq!(listed(&scenario), (Status::Approved, true));
    scenario.wait(1);
    assert_eq!(listed(&scenario), (Status::Approved, false));
}

/// Whom the stored row says that the case needs now.
fn needed(scenario: &Scenario) -> Vec<Address> {
    let (summary, everyone) =
        (scenario.case().summary(), [CREATOR, WORKER, STRANGER].into_iter().chain((0..9).map(juror)));
    everyone.filter(|account| summary.needs(*account, scenario.world().now)).collect()
}

fn sorted(accounts: &[Address]) -> Vec<Address> {
    let mut accounts = accounts.to_vec();
    accounts.sort_unstable();
    accounts
}

#[test]
fn a_row_waits_for_unheard_parties_then_for_the_draw_then_for_the_jurors() {
    let mut scenario = Scenario::with_jurors(9).with_verdict(bounty(), 100);
    let due = |scenario: &Scenario| scenario.case().summary().due.map(|due| (due - START) / DAY);
    scenario.pay(STRANGER, BOND, flag(None)).unwrap();
    assert_eq!((needed(&scenario), due(&scenario)), (vec![CREATOR, WORKER], Some(1)));
    scenario.act(CREATOR, pass()).unwrap();
    assert_eq!(needed(&scenario), [WORKER]);
    scenario.act(WORKER, pass()).unwrap();
    assert_eq!(scenario.case().summary().waiting_on, [Address::ZERO; 0]);
    scenario.wait(DAY + 3);
    assert_eq!(needed(&scenario), [CREATOR, WORKER]);

    let first = scenario.draw();
    assert_eq!((needed(&scenario), due(&scenario)), (sorted(&first), Some(7)));
    scenario.act(first[0], vote(0)).unwrap();
    assert_eq!(needed(&scenario), sorted(&first[1..]));
    let second = scenario.draw();
    assert_eq!((needed(&scenario), due(&scenario)), (sorted(&second), Some(13)));
    let summary = scenario.case().summary();
    assert_eq!((0..9).filter(|number| summary.involves(juror(*number))).count(), 5);
}

#[test]
fn a_row_is_due_when_a_standing_majority_rules_and_asks_jurors_again_after_an_answer() {
    let mut scenario = Scenario::judged(bounty(), 100);
    scenario.pay(CREATOR, BOND, appeal()).unwrap();
    scenario.votes(&[0, 0]);
    assert_eq!(
        (needed(&scenario), scenario.case().summary().due),
        (vec![WORKER, JURORS[2]], Some(START + 7 * DAY))
    );
    scenario.act(WORKER, answer("It is all there.")).unwrap();
    assert_eq!((needed(&scenario), scenario.case().summary().due), (JURORS.into(), Some(START + 18 * DAY)));
    scenario.wait(18 * DAY + 1);
    assert_eq!(needed(&scenario), [CREATOR, WORKER]);
}

#[test]
fn a_row_waits_for_the_jurors_of_every_open_hearing() {
    let mut scenario = Scenario::race(&[WORKER, RIVAL]);
    for (entry, worker) in [(1, WORKER), (2, RIVAL)] {
        scenario.pay_on(entry, worker, BOND, escalate()).unwrap();
        scenario.act_on(entry, JURORS[0], vote(0)).unwrap();
    }
    scenario.act_on(1, JURORS[1], vote(100)).unwrap();
    assert_eq!(needed(&scenario), [CREATOR, JURORS[1], JURORS[2]]);
}
