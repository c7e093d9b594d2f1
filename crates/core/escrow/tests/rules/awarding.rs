//! Paying an entry on the funders' word.

use crate::scenario::*;

/// The creator has awarded everything to the second entry, an accomplice's.
fn awarded_to_accomplice() -> Scenario {
    let mut scenario = Scenario::race(&[WORKER, MATE]);
    scenario.act_on(2, CREATOR, award(100)).unwrap();
    scenario
}

#[test]
fn a_sole_funder_pays_an_unjudged_rejected_or_ended_entry_with_one_signature() {
    let states: [fn(&mut Scenario); 4] = [
        |_| {},
        |it| it.land(1, 0),
        |it| it.land(1, 40),
        |it| it.act(WORKER, Action::WithdrawSubmission).unwrap(),
    ];
    for state in states {
        let mut scenario = Scenario::race(&[WORKER]);
        state(&mut scenario);
        assert_eq!(scenario.act_on(1, STRANGER, award(100)), Err(Refusal::OnlyFunder));
        scenario.act_on(1, CREATOR, award(100)).unwrap();
        assert_eq!((scenario.credits([WORKER]), scenario.payout(1)), ([REWARD], Some((100, Basis::Award))));
    }
}

#[test]
fn an_award_needs_every_funder() {
    let mut scenario = Scenario::race(&[WORKER]);
    scenario.pay(BACKER, 500, Action::Fund).unwrap();
    (0..2).for_each(|_| scenario.act(CREATOR, award(100)).unwrap());
    scenario.act(WORKER, agree(100)).unwrap();
    assert_eq!(scenario.case().held(), 1500);
    scenario.act(BACKER, award(100)).unwrap();
    assert_eq!(scenario.credits([WORKER]), [1500]);
}

#[test]
fn a_funders_signature_does_not_cover_money_that_was_added_after_it() {
    let mut scenario = Scenario::race(&[WORKER]);
    scenario.pay(BACKER, 500, Action::Fund).unwrap();
    scenario.act(BACKER, award(100)).unwrap();
    scenario.pay(BACKER, 500, Action::Fund).unwrap();
    scenario.act(CREATOR, award(100)).unwrap();
    assert_eq!(scenario.case().held(), 2000);
}

#[test]
fn an_award_must_be_more_than_the_verdict_gives() {
    let mut scenario = Scenario::race(&[WORKER]);
    assert_eq!(scenario.act(CREATOR, award(0)), Err(Refusal::AwardTooLow));
    assert_eq!(scenario.act(CREATOR, award(101)), Err(Refusal::InvalidPayout));
    scenario.land(1, 60);
    assert_eq!(scenario.act(CREATOR, award(60)), Err(Refusal::AwardTooLow));
    assert_eq!(scenario.act(CREATOR, award(61)), Ok(()));
}

#[test]
fn an_award_of_one_percent_settles_nothing_unless_the_payee_accepts_it() {
    let mut scenario = Scenario::race(&[WORKER]);
    scenario.act(CREATOR, award(1)).unwrap();
    let mut accepted = scenario.clone();
    scenario.wait(30 * DAY);
    assert_eq!(scenario.finalize(1), Err(Refusal::NotEvaluated));
    scenario.land(1, 100);
    scenario.settle();
    assert_eq!(scenario.credits([WORKER, CREATOR]), [REWARD, 0]);

    accepted.act(WORKER, agree(1)).unwrap();
    assert_eq!(accepted.credits([WORKER, CREATOR]), [10, 990]);
}

#[test]
fn one_percent_that_an_accomplice_accepts_leaves_the_rest_to_the_rivals() {
    let mut scenario = Scenario::race(&[WORKER, MATE]);
    scenario.act_on(2, CREATOR, award(1)).unwrap();
    scenario.act_on(2, MATE, agree(1)).unwrap();
    scenario.opens_after(7 * DAY, Refusal::AwardWaiting, |it| it.finalize(2));
    scenario.land(1, 100);
    scenario.settle();
    assert_eq!(scenario.credits([WORKER, MATE, CREATOR]), [990, 10, 0]);
}

#[test]
fn an_award_with_a_rival_closes_the_milestone_and_is_paid_after_seven_days() {
    let mut scenario = awarded_to_accomplice();
    assert_eq!(scenario.entry_status(2), EntryStatus::Awarded);
    assert_eq!(scenario.enter_new(RIVAL, pull_by(RIVAL)), Err(Refusal::EntriesClosed));
    assert_eq!(scenario.act_on(1, CREATOR, award(100)), Err(Refusal::AwardWaiting));
    assert_eq!(scenario.pay(BACKER, REWARD, Action::Fund), Err(Refusal::FundingClosed));
    scenario.opens_after(7 * DAY, Refusal::AwardWaiting, |it| it.finalize(2));
    assert_eq!(scenario.credits([MATE, WORKER]), [REWARD, 0]);
}

#[test]
fn an_award_is_paid_at_once_when_its_last_rival_ends() {
    let mut scenario = awarded_to_accomplice();
    scenario.act(WORKER, Action::WithdrawSubmission).unwrap();
    scenario.finalize(2).unwrap();
    assert_eq!(scenario.credits([MATE]), [REWARD]);
}

#[test]
fn an_award_to_an_accomplice_does_not_get_the_funder_out_of_paying_for_merged_work() {
    let mut scenario = awarded_to_accomplice();
    scenario.merge(1);
    scenario.record(1).unwrap();
    scenario.wait(60 * DAY);
    assert_eq!(scenario.finalize(2), Err(Refusal::AwardWaiting));
    scenario.judge_on(1, Answer::Pays(100)).unwrap();
    assert_eq!(scenario.finalize(2), Err(Refusal::AwardWaiting));
    let mut canceled = scenario.clone();
    scenario.wait(DAY);
    scenario.finalize(1).unwrap();
    assert_eq!(scenario.credits([WORKER, MATE]), [REWARD, 0]);

    canceled.act(CREATOR, Action::Cancel).unwrap();
    canceled.wait(20 * DAY);
    canceled.act(CREATOR, Action::Cancel).unwrap();
    assert_eq!(canceled.credits([WORKER, MATE]), [REWARD, 0]);
}

#[test]
fn an_award_waits_for_a_rivals_hearing_which_is_settled_first() {
    for (ruling, winner, credits) in [(100, 1, [REWARD - FEE + BOND, 0]), (0, 2, [0, REWARD])] {
        let mut scenario = awarded_to_accomplice();
        scenario.wait(7 * DAY - 1);
        scenario.pay(WORKER, BOND, escalate()).unwrap();
        scenario.wait(1);
        assert_eq!(scenario.finalize(2), Err(Refusal::AwardWaiting));
        scenario.rule_on(1, ruling);
        scenario.wait(7 * DAY);
        assert_eq!(scenario.clone().finalize(2).is_ok(), winner == 2);
        scenario.finalize(winner).unwrap();
        assert_eq!(scenario.credits([WORKER, MATE]), credits);
    }
}

#[test]
fn an_award_waits_for_a_merged_rivals_time_to_appeal() {
    let mut scenario = awarded_to_accomplice();
    scenario.land(1, 0);
    scenario.wait(14 * DAY - 1);
    assert_eq!(scenario.finalize(2), Err(Refusal::AwardWaiting));
    assert_eq!(scenario.clone().pay(WORKER, BOND, appeal()), Ok(()));
    scenario.wait(1);
    [1, 2].into_iter().for_each(|entry| scenario.finalize(entry).unwrap());
    assert_eq!(scenario.credits([MATE]), [REWARD]);
}

#[test]
fn a_pull_request_that_nobody_entered_is_awarded_by_its_link_to_its_author() {
    for pull in [pull_by(WORKER).merged(START - DAY), Pull { is_closed: true, ..pull_by(WORKER) }] {
        let mut scenario = Scenario::race(&[]);
        assert_eq!(scenario.act(CREATOR, award_pull(5, 100)), Err(Refusal::PullNotFound));
        scenario.put(5, pull);
        scenario.act(CREATOR, award_pull(5, 100)).unwrap();
        assert_eq!((scenario.credits([WORKER]), scenario.status()), ([REWARD], Status::Paid));
    }
}

#[test]
fn an_award_by_link_finds_the_entry_that_the_link_already_has() {
    let mut scenario = Scenario::race(&[WORKER]);
    let url = " https://GitHub.com/acme/Widget/pull/1/files".into();
    scenario.act(CREATOR, Action::Award { url, percent: 100 }).unwrap();
    assert_eq!((scenario.case().entry_count, scenario.credits([WORKER])), (1, [REWARD]));
}

#[test]
fn an_entry_that_ended_before_it_was_pinned_does_not_keep_its_link_from_an_award() {
    let mut scenario = Scenario::race(&[]);
    scenario.forge().is_down = true;
    scenario.enter_new(RIVAL, pull_by(WORKER).merged(START - DAY)).unwrap();
    scenario.forge().is_down = false;
    assert_eq!(scenario.record(1), Err(Refusal::MergedBeforeCase));
    assert_eq!(scenario.case().refusal_of(&Act::new(1, None, award_pull(1, 100)), CREATOR, START), None);
    scenario.act(CREATOR, award_pull(1, 100)).unwrap();
    assert_eq!(scenario.credits([WORKER, RIVAL]), [REWARD, 0]);
}

#[test]
fn an_award_by_link_does_not_pay_the_same_number_in_a_repository_that_the_terms_named_before() {
    let mut scenario = Scenario::race(&[RIVAL]);
    scenario.act(RIVAL, Action::WithdrawSubmission).unwrap();
    scenario.forge().repositories.insert(8, simulator::Repository::named("acme/other"));
    let moved = Terms { repository: "acme/other".into(), repository_id: Some(8), ..merge_bounty() };
    scenario.act(CREATOR, amend(moved)).unwrap();
    let url = scenario.forge().put_pull(1, Pull { repository_id: 8, ..pull_by(WORKER) });
    scenario.act(CREATOR, Action::Award { url, percent: 100 }).unwrap();
    assert_eq!(scenario.credits([WORKER, RIVAL]), [REWARD, 0]);
}

#[test]
fn an_author_who_links_is_not_held_to_what_a_false_worker_line_agreed_to() {
    let mut scenario = Scenario::race(&[RIVAL]);
    let entry = scenario.enter_new(MATE, Pull::by(account_of(WORKER)).naming(MATE)).unwrap();
    scenario.act_on(entry, CREATOR, award(1)).unwrap();
    scenario.act_on(entry, MATE, agree(1)).unwrap();
    scenario.link(WORKER, WORKER).unwrap();
    scenario.wait(7 * DAY);
    assert_eq!(scenario.finalize(entry), Err(Refusal::NotEvaluated));
    scenario.land(entry, 100);
    scenario.wait(DAY);
    scenario.finalize(entry).unwrap();
    assert_eq!(scenario.credits([WORKER, MATE]), [REWARD, 0]);
}

#[test]
fn a_funder_cannot_undo_an_agreement_by_merging_junk_while_it_waits() {
    let mut scenario = Scenario::race(&[WORKER, RIVAL]);
    scenario.land(1, 20);
    scenario.act_on(1, CREATOR, award(80)).unwrap();
    scenario.act_on(1, WORKER, agree(80)).unwrap();
    scenario.wait(7 * DAY - 1);
    scenario.land(2, 0);
    scenario.wait(1);
    assert_eq!(scenario.act_on(1, CREATOR, Action::Finalize), Err(Refusal::AwardWaiting));
    scenario.wait(14 * DAY);
    scenario.finalize(2).unwrap();
    scenario.finalize(1).unwrap();
    assert_eq!(scenario.credits([WORKER]), [800]);
}
