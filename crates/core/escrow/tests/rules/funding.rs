use crate::scenario::*;

#[test]
fn a_contribution_grows_every_milestone_and_leaving_takes_it_back() {
    let mut scenario = Scenario::opened(Terms { milestones: shares(&[70, 30]), ..bounty() });
    scenario.pay(BACKER, 501, Action::Fund).unwrap();
    assert_eq!(scenario.amounts(), [1051, 450]);
    scenario.act(BACKER, Action::Leave).unwrap();
    assert_eq!((scenario.amounts(), scenario.credits([BACKER])), (vec![700, 300], [501]));
    assert_eq!(scenario.act(BACKER, Action::Leave), Err(Refusal::OnlyFunder));
    assert_eq!(scenario.act(CREATOR, Action::Leave), Err(Refusal::CreatorCannotLeave));
}

#[test]
fn a_new_funder_brings_one_percent_and_an_old_one_anything() {
    let mut scenario = Scenario::opened(bounty());
    assert_eq!(scenario.pay(BACKER, 9, Action::Fund), Err(Refusal::ContributionTooSmall));
    scenario.pay(BACKER, 10, Action::Fund).unwrap();
    assert_eq!(scenario.pay(BACKER, 0, Action::Fund), Err(Refusal::ContributionTooSmall));
    scenario.pay(BACKER, 1, Action::Fund).unwrap();
    assert_eq!(
        scenario.case().funders[1..],
        [Funder { address: BACKER, amount: 11, held: 11, leaves_at: None }]
    );
}

#[test]
fn a_case_has_at_most_twenty_funders() {
    let mut scenario = Scenario::opened(bounty());
    (11..30).for_each(|number| scenario.pay(person(number), 100, Action::Fund).unwrap());
    assert_eq!(scenario.pay(BACKER, 100, Action::Fund), Err(Refusal::TooManyFunders));
    assert_eq!(scenario.pay(person(29), 100, Action::Fund), Ok(()));
}

#[test]
fn funds_can_be_added_whenever_there_is_no_front_runner() {
    let mut scenario = Scenario::race(&[WORKER, RIVAL]);
    scenario.pay(BACKER, 100, Action::Fund).unwrap();
    scenario.land(1, 0);
    scenario.pay(CREATOR, 400, Action::Fund).unwrap();
    scenario.land(2, 20);
    assert_eq!(scenario.pay(BACKER, 100, Action::Fund), Err(Refusal::FundingClosed));
    scenario.act_on(2, RIVAL, Action::WithdrawSubmission).unwrap();
    scenario.pay(BACKER, 100, Action::Fund).unwrap();
    assert_eq!(scenario.case().held(), 1600);
}

#[test]
fn a_late_funder_pays_nothing_toward_earlier_payouts() {
    let mut scenario = Scenario::race(&[WORKER]);
    scenario.land(1, 60);
    scenario.settle();
    scenario.pay(BACKER, 600, Action::Fund).unwrap();
    let mut canceled = scenario.clone();
    canceled.act(CREATOR, Action::Cancel).unwrap();
    assert_eq!(canceled.credits([WORKER, CREATOR, BACKER]), [600, 400, 600]);

    scenario.join(RIVAL);
    scenario.land(2, 20);
    scenario.settle();
    scenario.act(CREATOR, Action::Cancel).unwrap();
    assert_eq!(scenario.credits([RIVAL, CREATOR, BACKER]), [200, 320, 480]);
}

#[test]
fn a_late_contribution_goes_to_the_unsettled_milestones_only() {
    let mut scenario = Scenario::opened(Terms { milestones: shares(&[50, 30, 20]), ..bounty() });
    scenario.complete(WORKER, 100);
    scenario.pay(BACKER, 501, Action::Fund).unwrap();
    assert_eq!(scenario.amounts(), [500, 601, 400]);
}

#[test]
fn no_worker_or_juror_funds_the_case_and_nobody_does_after_its_deadline() {
    assert_eq!(Scenario::claimed(bounty()).pay(WORKER, 100, Action::Fund), Err(Refusal::WorkerCannotFund));
    assert_eq!(Scenario::race(&[WORKER]).pay(WORKER, 100, Action::Fund), Err(Refusal::WorkerCannotFund));
    let mut scenario =
        Scenario::opened(Terms { deadline: Some(START + DAY), assignee: Some(WORKER), ..bounty() });
    assert_eq!(scenario.pay(WORKER, 100, Action::Fund), Err(Refusal::WorkerCannotFund));
    assert_eq!(scenario.pay(JURORS[0], 100, Action::Fund), Err(Refusal::JurorCannotTakePart));
    scenario.wait(DAY + 1);
    assert_eq!(scenario.pay(BACKER, 100, Action::Fund), Err(Refusal::DeadlinePassed));
}

#[test]
fn refunds_are_pro_rata_and_leave_no_dust() {
    let mut scenario = Scenario::opened(bounty());
    scenario.pay(BACKER, 333, Action::Fund).unwrap();
    scenario.pay(MATE, 17, Action::Fund).unwrap();
    scenario.complete(WORKER, 60);
    assert_eq!(scenario.credits([WORKER, CREATOR, BACKER, MATE]), [810, 401, 133, 6]);
}

#[test]
fn a_funder_who_leaves_late_takes_only_their_part_of_what_is_unspent() {
    let mut scenario = Scenario::opened(Terms { milestones: shares(&[50, 50]), ..bounty() });
    scenario.pay(BACKER, 3000, Action::Fund).unwrap();
    scenario.complete(WORKER, 100);
    scenario.wait(8 * DAY);
    scenario.act(BACKER, Action::Leave).unwrap();
    assert_eq!((scenario.credits([WORKER, BACKER]), scenario.amounts()), ([2000, 1500], vec![2000, 500]));
}
