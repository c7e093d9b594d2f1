//! The parties' time to speak, and when votes count.

use crate::scenario::*;

/// An approval with a window of 7 days, flagged at once by the worker's second address.
fn flagged() -> Scenario {
    let mut scenario = Scenario::judged(bounty(), 100);
    scenario.pay(STRANGER, BOND, flag(None)).unwrap();
    scenario
}

fn words(scenario: &Scenario) -> Vec<(StatementKind, Address, String)> {
    scenario.entry(1).statements.iter().map(|it| (it.kind, it.by, it.text.clone())).collect()
}

#[test]
fn the_side_that_did_not_challenge_answers_for_free() {
    for (payout, challenger, other) in [(100, CREATOR, WORKER), (0, WORKER, CREATOR)] {
        let mut scenario = Scenario::judged(bounty(), payout);
        scenario.pay(challenger, BOND, appeal()).unwrap();
        assert_eq!(scenario.pay(other, 1, answer("It is right.")), Err(Refusal::NotPayable));
        scenario.act(other, answer("  It is right.\n")).unwrap();
        assert_eq!(words(&scenario)[1], (StatementKind::Answer, other, "It is right.".into()));
        assert_eq!(scenario.world().registry().deposits, BOND);
    }
}

#[test]
fn only_a_party_answers_and_only_in_an_open_hearing() {
    assert_eq!(Scenario::judged(bounty(), 100).act(WORKER, pass()), Err(Refusal::NotAppealed));
    let mut scenario = flagged();
    for caller in [STRANGER, OWNER, JURORS[0]] {
        assert_eq!(scenario.act(caller, answer("Me too.")), Err(Refusal::OnlyParties));
    }
    assert_eq!(scenario.act(WORKER, answer(" ")), Err(Refusal::ReasonRequired));
    assert_eq!(scenario.act(WORKER, answer(&"é".repeat(1001))), Err(Refusal::ReasonTooLong));
    assert_eq!(scenario.clone().act(WORKER, answer(&"é".repeat(1000))), Ok(()));
    scenario.wait(18 * DAY);
    assert_eq!(scenario.act(WORKER, answer("Too late.")), Err(Refusal::NotAppealed));
}

#[test]
fn a_party_answers_or_passes_once_and_a_challenger_may_reply() {
    for first in [pass(), answer("It is right.")] {
        let mut scenario = Scenario::judged(bounty(), 100);
        scenario.pay(CREATOR, BOND, appeal()).unwrap();
        for party in [WORKER, CREATOR] {
            scenario.act(party, first.clone()).unwrap();
            assert_eq!(scenario.act(party, answer("And more.")), Err(Refusal::AlreadyAnswered));
        }
        assert_eq!(words(&scenario).len(), if first == pass() { 1 } else { 3 });
    }
}

#[test]
fn a_dismissed_sham_flag_does_not_end_the_funders_window() {
    let mut scenario = flagged();
    scenario.act(WORKER, pass()).unwrap();
    scenario.votes(&[100, 100, 100]);
    scenario.wait(7 * DAY - 1);
    for caller in [WORKER, STRANGER] {
        assert_eq!(scenario.act(caller, Action::Finalize), Err(Refusal::HearingOpen));
    }

    scenario.pay(CREATOR, BOND, appeal()).unwrap();
    scenario.wait(DAY);
    assert_eq!(scenario.finalize(1), Err(Refusal::HearingOpen));
    scenario.votes(&[0, 0]);
    scenario.finalize(1).unwrap();
    assert_eq!(scenario.credits([WORKER, CREATOR]), [0, REWARD - FEE + BOND]);
}

#[test]
fn a_silent_party_is_waited_for_two_days_or_to_the_windows_end_but_at_most_fourteen() {
    for (window, flagged_after, counts_after) in
        [(HOUR, 0, 2 * DAY), (7 * DAY, 0, 7 * DAY), (7 * DAY, 6 * DAY, 8 * DAY), (30 * DAY, DAY, 15 * DAY)]
    {
        let mut scenario = Scenario::judged(Terms { dispute_window: Some(window), ..bounty() }, 100);
        scenario.wait(flagged_after);
        scenario.pay(STRANGER, BOND, flag(None)).unwrap();
        scenario.votes(&[60, 60]);
        assert_eq!(scenario.hearing().closes_at(), START + counts_after);
        scenario.opens_after(counts_after, Refusal::HearingOpen, |it| it.finalize(1));
        assert_eq!(scenario.payout(1), Some((60, Basis::Jurors)));
    }
}

#[test]
fn an_escalation_waits_two_days_for_the_funders() {
    let mut scenario = Scenario::race(&[WORKER]);
    scenario.pay(WORKER, BOND, escalate()).unwrap();
    scenario.votes(&[100, 100]);
    scenario.opens_after(2 * DAY, Refusal::HearingOpen, |it| it.finalize(1));
}

#[test]
fn a_standing_majority_rules_by_time_alone_as_of_that_time() {
    let mut scenario = flagged();
    scenario.votes(&[0, 0]);
    scenario.wait(10 * DAY);
    assert_eq!(
        (scenario.hearing().closed_at, scenario.payout(1)),
        (Some(START + 7 * DAY), Some((0, Basis::Jurors)))
    );
    assert_eq!(scenario.act(JURORS[2], vote(100)), Err(Refusal::NotAppealed));
    assert_eq!(scenario.credits([STRANGER]), [0]);
    scenario.act(RIVAL, Action::Release).unwrap();
    assert_eq!(scenario.credits([STRANGER, JURORS[0], JURORS[1]]), [BOND, FEE / 2, FEE / 2]);
}

#[test]
fn votes_count_once_the_worker_and_every_funder_have_spoken() {
    let mut scenario = Scenario::opened(bounty());
    scenario.pay(BACKER, REWARD, Action::Fund).unwrap();
    scenario.submit(WORKER).unwrap();
    scenario.judge(Answer::Pays(100)).unwrap();
    scenario.pay(CREATOR, BOND, appeal()).unwrap();
    scenario.votes(&[40, 40]);
    scenario.act(WORKER, pass()).unwrap();
    assert_eq!(scenario.status(), Status::Appealed);
    scenario.act(BACKER, pass()).unwrap();
    assert_eq!(scenario.payout(1), Some((40, Basis::Jurors)));
}

#[test]
fn words_that_come_in_time_have_those_who_voted_asked_again() {
    let mut scenario = flagged();
    scenario.votes(&[0, 0]);
    scenario.act(WORKER, answer("It is all there.")).unwrap();
    scenario.act(CREATOR, pass()).unwrap();
    assert!(!scenario.hearing().has_voted(JURORS[0]));
    assert_eq!(scenario.offer(JURORS[0], ActionKind::Vote).refusal, None);

    scenario.act(JURORS[1], vote(100)).unwrap();
    assert_eq!(scenario.act(JURORS[1], vote(100)), Err(Refusal::AlreadyVoted));
    assert_eq!(scenario.status(), Status::Appealed);
    scenario.act(JURORS[2], vote(100)).unwrap();
    assert_eq!((scenario.payout(1), scenario.credits(JURORS)), (Some((100, Basis::Jurors)), [8, 6, 6]));
    let votes: Vec<u8> = scenario.entry(1).statements.iter().filter_map(|it| it.vote).collect();
    assert_eq!(votes, [0, 0, 100, 100]);
}

#[test]
fn outdated_votes_decide_only_when_the_hearing_runs_out() {
    let mut scenario = flagged();
    scenario.votes(&[20, 20]);
    scenario.act(WORKER, answer("It is all there.")).unwrap();
    scenario.act(JURORS[2], vote(100)).unwrap();
    scenario.opens_after(18 * DAY, Refusal::HearingOpen, |it| it.finalize(1));
    assert_eq!(scenario.payout(1), Some((20, Basis::Jurors)));
}

#[test]
fn words_after_the_time_to_speak_are_kept_and_undo_no_vote() {
    let mut scenario = flagged();
    scenario.votes(&[0]);
    scenario.wait(7 * DAY);
    scenario.act(WORKER, answer("I was away.")).unwrap();
    scenario.act(JURORS[1], vote(0)).unwrap();
    assert_eq!((scenario.payout(1), words(&scenario).len()), (Some((0, Basis::Jurors)), 4));
}

#[test]
fn the_last_unheard_party_passes_rules_and_settles_with_one_finalize() {
    for (ruling, last, credits) in [(100, WORKER, [REWARD + BOND - FEE, 0]), (0, CREATOR, [0, REWARD - FEE])]
    {
        let mut scenario = flagged();
        assert_eq!(scenario.act(last, Action::Finalize), Err(Refusal::HearingOpen));
        scenario.votes(&[ruling, ruling]);
        assert_eq!(scenario.act(last, Action::Finalize), Err(Refusal::HearingOpen));
        scenario.act(if last == WORKER { CREATOR } else { WORKER }, pass()).unwrap();
        assert_eq!(scenario.finalize(1), Err(Refusal::HearingOpen));
        assert_eq!(scenario.offer(last, ActionKind::Finalize).finalizing, Some(Finalizing::EndsHearing));
        scenario.act(last, Action::Finalize).unwrap();
        assert_eq!(scenario.credits([WORKER, CREATOR]), credits);
    }
}

#[test]
fn a_finalize_that_ends_a_hearing_still_waits_for_rivals() {
    let mut scenario = Scenario::race(&[WORKER, RIVAL]);
    scenario.land(1, 100);
    scenario.pay_on(1, CREATOR, BOND, appeal()).unwrap();
    scenario.votes(&[100, 100]);
    scenario.act_on(1, WORKER, Action::Finalize).unwrap();
    assert_eq!((scenario.payout(1), scenario.milestone().paid), (Some((100, Basis::Jurors)), 0));
    scenario.opens_after(DAY, Refusal::RivalWaiting, |it| it.finalize(1));
}

#[test]
fn an_author_with_no_address_is_waited_for_and_may_link_to_answer() {
    let mut scenario = Scenario::race(&[]);
    scenario.enter_new(STRANGER, Pull::by(account_of(WORKER))).unwrap();
    scenario.land(1, 100);
    scenario.pay(CREATOR, BOND, appeal()).unwrap();
    scenario.votes(&[0, 0]);
    assert_eq!(scenario.act(STRANGER, pass()), Err(Refusal::OnlyParties));
    assert_eq!(scenario.act(Address::ZERO, Action::Finalize), Err(Refusal::HearingOpen));
    scenario.link(WORKER, WORKER).unwrap();
    scenario.act(WORKER, answer("It is mine, and it works.")).unwrap();
    assert_eq!(scenario.hearing().current_votes(), []);
}

#[test]
fn an_author_answers_after_a_false_line_has_but_not_again_from_each_new_address() {
    let mut scenario = Scenario::race(&[]);
    scenario.enter_new(STRANGER, Pull::by(account_of(WORKER)).naming(RIVAL)).unwrap();
    scenario.land(1, 100);
    scenario.pay(CREATOR, BOND, appeal()).unwrap();
    scenario.act_on(1, RIVAL, pass()).unwrap();
    for (address, expected) in [(WORKER, Ok(())), (MATE, Err(Refusal::AlreadyAnswered))] {
        scenario.wait(1);
        scenario.link(WORKER, address).unwrap();
        assert_eq!(scenario.act_on(1, address, answer("It is mine.")), expected);
    }
}

#[test]
fn co_funders_who_answer_and_leave_do_not_use_up_the_workers_answer() {
    let mut scenario = Scenario::race(&[WORKER]);
    for leaver in [BACKER, MATE] {
        scenario.pay(leaver, 100, Action::Fund).unwrap();
        scenario.act(leaver, Action::Leave).unwrap();
    }
    scenario.wait(58 * DAY);
    scenario.pay(WORKER, BOND, escalate()).unwrap();
    scenario.wait(DAY + 1);
    for leaver in [BACKER, MATE] {
        scenario.act(leaver, pass()).unwrap();
        scenario.act(leaver, Action::Leave).unwrap();
    }
    assert_eq!((scenario.case().funders.len(), scenario.act(WORKER, answer("They took it."))), (1, Ok(())));
}
