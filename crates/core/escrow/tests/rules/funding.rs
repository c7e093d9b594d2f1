use crate::desk::*;

#[test]
fn a_contribution_grows_every_milestone_and_leaving_takes_it_back() {
    let mut desk = Desk::opened(Terms { milestones: shares(&[70, 30]), ..bounty() });
    desk.pay(BACKER, 501, Action::Fund).unwrap();
    assert_eq!(desk.amounts(), [1051, 450]);
    desk.act(BACKER, Action::Leave).unwrap();
    assert_eq!((desk.amounts(), desk.credits([BACKER])), (vec![700, 300], [501]));
    assert_eq!(desk.act(BACKER, Action::Leave), Err(Refusal::OnlyFunder));
    assert_eq!(desk.act(CREATOR, Action::Leave), Err(Refusal::CreatorCannotLeave));
}

#[test]
fn a_new_funder_brings_one_percent_and_an_old_one_anything() {
    let mut desk = Desk::opened(bounty());
    assert_eq!(desk.pay(BACKER, 9, Action::Fund), Err(Refusal::ContributionTooSmall));
    desk.pay(BACKER, 10, Action::Fund).unwrap();
    assert_eq!(desk.pay(BACKER, 0, Action::Fund), Err(Refusal::ContributionTooSmall));
    desk.pay(BACKER, 1, Action::Fund).unwrap();
    assert_eq!(desk.case().funders[1..], [Funder { address: BACKER, amount: 11 }]);
}

#[test]
fn a_case_has_at_most_twenty_funders() {
    let mut desk = Desk::opened(bounty());
    (11..30).for_each(|number| desk.pay(person(number), 100, Action::Fund).unwrap());
    assert_eq!(desk.pay(BACKER, 100, Action::Fund), Err(Refusal::TooManyFunders));
    assert_eq!(desk.pay(person(29), 100, Action::Fund), Ok(()));
}

#[test]
fn a_claim_stops_leaving_and_the_first_submission_stops_funding() {
    let mut desk = Desk::claimed(bounty());
    desk.pay(BACKER, 100, Action::Fund).unwrap();
    assert_eq!(desk.act(BACKER, Action::Leave), Err(Refusal::TaskNotOpen));
    desk.submit(WORKER).unwrap();
    desk.act(WORKER, Action::WithdrawSubmission).unwrap();
    assert_eq!(desk.pay(BACKER, 100, Action::Fund), Err(Refusal::FundingClosed));
}

#[test]
fn no_worker_or_juror_funds_the_case_and_nobody_does_after_its_deadline() {
    assert_eq!(Desk::claimed(bounty()).pay(WORKER, 100, Action::Fund), Err(Refusal::WorkerCannotFund));
    let mut desk = Desk::opened(Terms { deadline: Some(START + DAY), assignee: Some(WORKER), ..bounty() });
    assert_eq!(desk.pay(WORKER, 100, Action::Fund), Err(Refusal::WorkerCannotFund));
    assert_eq!(desk.pay(JURORS[0], 100, Action::Fund), Err(Refusal::JurorCannotTakePart));
    desk.wait(DAY + 1);
    assert_eq!(desk.pay(BACKER, 100, Action::Fund), Err(Refusal::DeadlinePassed));
}

#[test]
fn refunds_are_pro_rata_and_leave_no_dust() {
    let mut desk = Desk::opened(bounty());
    desk.pay(BACKER, 333, Action::Fund).unwrap();
    desk.pay(MATE, 17, Action::Fund).unwrap();
    desk.complete(WORKER, 60);
    assert_eq!(desk.credits([WORKER, CREATOR, BACKER, MATE]), [810, 401, 133, 6]);
}

#[test]
fn a_funder_who_leaves_late_takes_only_their_part_of_what_is_unspent() {
    let mut desk = Desk::opened(Terms { milestones: shares(&[50, 50]), ..bounty() });
    desk.pay(BACKER, 3000, Action::Fund).unwrap();
    desk.complete(WORKER, 100);
    desk.wait(8 * DAY);
    desk.act(BACKER, Action::Leave).unwrap();
    assert_eq!((desk.credits([WORKER, BACKER]), desk.amounts()), ([2000, 1500], vec![2000, 500]));
}
