//! An author does not lose an entry to pay that they never had, or to days in which they could not act.

use crate::scenario::*;

#[test]
fn an_amendment_cannot_keep_a_pull_request_used_up_by_held_pay_that_goes_back() {
    let mut scenario = Scenario::race(&[WORKER]);
    // The second milestone keeps the case open, so that it can be amended.
    let terms = Terms { milestones: shares(&[REWARD, 1]), ..merge_bounty() };
    scenario.open(CREATOR, terms.clone(), REWARD + 1).unwrap();
    scenario.pull(1).worker = None;
    scenario.act(CREATOR, award_pull(1, 100)).unwrap();
    let source_url = "https://github.com/acme/widget/issues/3".into();
    assert_eq!(scenario.act(CREATOR, amend(Terms { source_url, ..terms })), Err(Refusal::SourceFixed));
    scenario.wait(180 * DAY);
    scenario.finalize(1).unwrap();
    assert_eq!(scenario.credits([WORKER, CREATOR]), [0, REWARD]);

    scenario.link(WORKER, WORKER).unwrap();
    scenario.id = 1;
    scenario.land(1, 100);
    scenario.wait(DAY);
    assert_eq!((scenario.finalize(1), scenario.credits([WORKER])), (Ok(()), [REWARD]));
}

/// The worker's entry has been closed for 7 days, in all of which a friend's agreement kept it from the jurors.
fn closed_behind_an_agreement() -> Scenario {
    let mut scenario = Scenario::race(&[WORKER, MATE, RIVAL]);
    [CREATOR, MATE].into_iter().for_each(|party| scenario.act_on(2, party, agree(0)).unwrap());
    scenario.merge(3);
    scenario.record(3).unwrap();
    scenario.wait(7 * DAY);
    scenario.pull(1).is_closed = true;
    scenario.record(1).unwrap();
    for wait in [0, 7 * DAY] {
        scenario.wait(wait);
        assert_eq!(scenario.clone().pay_on(1, WORKER, BOND, escalate()), Err(Refusal::PaymentDue));
        assert_eq!(scenario.finalize(2), Err(Refusal::AwardWaiting));
    }
    scenario
}

/// The creator's side clears the case as fast as it can. Returns what the creator has back.
fn clear_out(scenario: &mut Scenario) -> [Wei; 1] {
    _ = scenario.act_on(1, CREATOR, Action::Finalize);
    _ = scenario.act_on(3, RIVAL, Action::WithdrawSubmission);
    _ = scenario.act_on(2, CREATOR, Action::Finalize);
    _ = scenario.act_on(2, MATE, Action::WithdrawSubmission);
    _ = scenario.act(CREATOR, Action::Cancel);
    scenario.credits([CREATOR])
}

#[test]
fn cancelling_does_not_let_a_closed_entry_be_ended_that_an_agreement_shut_out() {
    let mut scenario = closed_behind_an_agreement();
    scenario.act(CREATOR, Action::Cancel).unwrap();
    assert_eq!(clear_out(&mut scenario), [0]);
}

#[test]
fn voiding_an_agreement_does_not_let_a_closed_entry_be_ended_that_it_shut_out() {
    let mut scenario = closed_behind_an_agreement();
    scenario.link(MATE, fresh(1)).unwrap();
    _ = scenario.act_on(2, fresh(1), Action::WithdrawSubmission);
    assert_eq!(clear_out(&mut scenario), [0]);
}
