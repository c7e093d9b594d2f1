use crate::scenario::*;

fn reopening() -> Terms {
    Terms { reopen_on_rejection: true, ..on_issue() }
}

#[test]
fn each_payout_pays_its_share_refunds_the_rest_and_returns_the_stake() {
    for (payout, pay, status) in [
        (0, 0, Status::Refunded),
        (20, 200, Status::PartiallyPaid),
        (80, 800, Status::PartiallyPaid),
        (100, 1000, Status::Paid),
    ] {
        let mut scenario = Scenario::judged(staked_hire(), payout);
        scenario.settle();
        assert_eq!(
            (scenario.status(), scenario.credits([WORKER, CREATOR])),
            (status, [pay + STAKE, REWARD - pay])
        );
        assert_eq!(scenario.act(WORKER, Action::Finalize), Err(Refusal::AlreadyFinalized));
    }
}

#[test]
fn nothing_is_finalized_without_a_verdict() {
    assert_eq!(Scenario::submitted(bounty()).act(CREATOR, Action::Finalize), Err(Refusal::NotEvaluated));
    let mut scenario = Scenario::judged(Terms { milestones: shares(&[50, 50]), ..bounty() }, 100);
    assert_eq!(scenario.on(2).act(CREATOR, Action::Finalize), Err(Refusal::MilestoneNotEvaluated));
    assert_eq!(scenario.judge(Answer::Pays(100)), Err(Refusal::MilestoneNotSubmitted));
}

#[test]
fn a_case_with_milestones_cannot_also_be_settled_whole() {
    let mut scenario = Scenario::judged(Terms { milestones: shares(&[50, 50]), ..bounty() }, 100);
    let whole = Command::act(1, None, Action::Finalize);
    assert_eq!(scenario.send(CREATOR, 0, whole), Err(Refusal::MilestoneIndexRequired));
}

#[test]
fn the_winner_waits_for_the_window_even_if_the_loser_has_vanished() {
    for (payout, winner) in [(100, WORKER), (0, CREATOR)] {
        let mut scenario = Scenario::judged(bounty(), payout);
        scenario.wait(7 * DAY - 1);
        assert_eq!(scenario.act(winner, Action::Finalize), Err(Refusal::WindowActive));
        assert_eq!(scenario.act(STRANGER, Action::Finalize), Err(Refusal::WindowActive));
        scenario.wait(1);
        scenario.act(winner, Action::Finalize).unwrap();
        assert_eq!(scenario.credits([winner]), [REWARD]);
    }
}

#[test]
fn the_side_that_a_verdict_goes_against_can_end_the_window_at_once() {
    for (payout, loser, status) in [(100, CREATOR, Status::Paid), (0, WORKER, Status::Refunded)] {
        let mut scenario = Scenario::judged(bounty(), payout);
        scenario.act(loser, Action::Finalize).unwrap();
        assert_eq!(scenario.status(), status);
    }
}

#[test]
fn a_partial_verdict_ends_early_only_when_the_worker_and_every_funder_accept() {
    let mut scenario = Scenario::claimed(bounty());
    scenario.pay(BACKER, REWARD, Action::Fund).unwrap();
    scenario.submit(WORKER).unwrap();
    scenario.judge(Answer::Pays(60)).unwrap();
    for party in [CREATOR, WORKER] {
        scenario.act(party, Action::Finalize).unwrap();
        assert_eq!(scenario.act(party, Action::Finalize), Err(Refusal::WindowActive));
    }
    assert_eq!(
        (scenario.status(), scenario.case().yet_to_accept(&scenario.entry(1), Some(WORKER))),
        (Status::Partial, vec![BACKER])
    );
    scenario.act(BACKER, Action::Finalize).unwrap();
    assert_eq!(scenario.credits([WORKER, CREATOR, BACKER]), [1200, 400, 400]);
}

#[test]
fn milestones_settle_on_their_own_and_the_last_one_returns_the_stake() {
    let mut scenario = Scenario::claimed(Terms { milestones: shares(&[20, 50, 30]), ..staked_hire() });
    scenario.on(3).complete(WORKER, 0);
    scenario.on(1).complete(WORKER, 100);
    assert_eq!((scenario.status(), scenario.credits([WORKER, CREATOR])), (Status::Claimed, [200, 300]));
    scenario.on(2).complete(WORKER, 60);
    assert_eq!(
        (scenario.status(), scenario.credits([WORKER, CREATOR])),
        (Status::PartiallyPaid, [500 + STAKE, 500])
    );
}

#[test]
fn junk_does_not_close_a_public_bounty() {
    let mut scenario = Scenario::judged(reopening(), 0);
    scenario.settle();
    assert_eq!((scenario.status(), scenario.case().held()), (Status::Open, REWARD));
    scenario.complete(RIVAL, 100);
    assert_eq!(scenario.credits([RIVAL, WORKER, CREATOR]), [REWARD, 0, 0]);
}

#[test]
fn merged_work_is_paid_after_a_day_and_its_rejection_stands_after_fourteen() {
    for (payout, wait, status) in [(100, DAY, Status::Paid), (0, 14 * DAY, Status::Open)] {
        let mut scenario = Scenario::race(&[WORKER]);
        scenario.land(1, payout);
        scenario.opens_after(wait, Refusal::WindowActive, |it| it.finalize(1));
        assert_eq!(scenario.status(), status);
    }
}

#[test]
fn a_chosen_window_never_shortens_the_time_to_appeal_a_rejection_of_merged_work() {
    for (payout, wait) in [(100, HOUR), (0, 14 * DAY)] {
        let mut scenario = Scenario::opened(Terms { dispute_window: Some(HOUR), ..merge_bounty() });
        let entry = scenario.join(WORKER);
        scenario.land(entry, payout);
        scenario.opens_after(wait, Refusal::WindowActive, |it| it.finalize(entry));
    }
}

#[test]
fn a_merge_into_a_repository_of_the_workers_own_choosing_does_not_shorten_the_window() {
    let mut scenario =
        Scenario::opened(Terms { evidence: EvidenceKind::Pull, must_be_merged: true, ..bounty() });
    let entry = scenario.join(WORKER);
    scenario.land(entry, 100);
    scenario.opens_after(7 * DAY, Refusal::WindowActive, |it| it.finalize(entry));
}

#[test]
fn acceptance_does_not_end_the_window_while_a_rival_has_a_live_entry() {
    let mut scenario = Scenario::race(&[WORKER, RIVAL]);
    scenario.land(1, 100);
    assert_eq!(scenario.act_on(1, CREATOR, Action::Finalize), Err(Refusal::RivalWaiting));
    scenario.act(RIVAL, Action::WithdrawSubmission).unwrap();
    scenario.act_on(1, CREATOR, Action::Finalize).unwrap();
    assert_eq!(scenario.credits([WORKER]), [REWARD]);
}

#[test]
fn a_rejection_refunds_when_nobody_else_could_take_the_case() {
    for (terms, status) in [
        (reopening().assigned_to(Some(WORKER)), Status::Refunded),
        (Terms { deadline: Some(START + HOUR), ..reopening() }, Status::Canceled),
    ] {
        let mut scenario = Scenario::judged(terms, 0);
        scenario.settle();
        assert_eq!((scenario.status(), scenario.credits([CREATOR])), (status, [REWARD]));
    }
}

#[test]
fn a_rejection_does_not_end_a_bounty_under_a_rivals_entry() {
    let mut scenario = Scenario::judged(bounty(), 0);
    scenario.submit(RIVAL).unwrap();
    scenario.act(WORKER, Action::Finalize).unwrap();
    scenario.judge(Answer::Pays(100)).unwrap();
    scenario.settle();
    assert_eq!(scenario.credits([RIVAL, CREATOR]), [REWARD, 0]);
}

#[test]
fn the_largest_and_the_smallest_rewards_settle_exactly() {
    for (reward, pay) in [(1, 0), (7, 4), (limits::DEPOSIT, limits::DEPOSIT / 5 * 3)] {
        let mut scenario = Scenario::new();
        scenario.open(CREATOR, bounty(), reward).unwrap();
        scenario.complete(WORKER, 60);
        assert_eq!(scenario.credits([WORKER, CREATOR]), [pay, reward - pay]);
    }
}

#[test]
fn a_chosen_window_holds_for_rejected_work_that_was_merged_but_did_not_have_to_be() {
    let mut scenario = Scenario::opened(Terms { dispute_window: Some(DAY), ..on_issue() });
    let entry = scenario.enter_new(WORKER, pull_by(WORKER).merged(START)).unwrap();
    scenario.judge_on(entry, Answer::Pays(0)).unwrap();
    scenario.opens_after(DAY, Refusal::WindowActive, |it| it.finalize(entry));
}
