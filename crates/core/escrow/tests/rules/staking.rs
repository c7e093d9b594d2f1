//! Stakes on an open bounty.

use crate::scenario::*;

/// A merge bounty on which the rival has staked a claim.
fn held_by_rival() -> Scenario {
    let mut scenario = Scenario::opened(Terms { stake_percent: 10, ..merge_bounty() });
    scenario.claim(RIVAL);
    scenario
}

#[test]
fn a_stake_keeps_other_unmerged_work_out_for_one_claim_length_only() {
    let mut scenario = held_by_rival();
    scenario.join(RIVAL);
    assert_eq!(scenario.enter_new(WORKER, pull_by(WORKER)), Err(Refusal::HeldByStake));
    scenario.opens_after(7 * DAY + 1, Refusal::TaskNotOpen, |it| it.pay(WORKER, STAKE, Action::Claim));
    assert_eq!(scenario.enter_new(WORKER, pull_by(WORKER)), Ok(2));
}

#[test]
fn an_unmerged_entry_needs_its_payees_stake_and_not_its_senders() {
    let mut scenario = held_by_rival();
    assert_eq!(scenario.enter_new(RIVAL, pull_by(WORKER)), Err(Refusal::HeldByStake));
    assert_eq!(scenario.enter_new(STRANGER, pull_by(RIVAL)), Ok(1));
    scenario.wait(7 * DAY + 1);
    assert_eq!(scenario.enter_new(RIVAL, pull_by(WORKER)), Err(Refusal::InsufficientStake));
}

#[test]
fn a_stake_never_shuts_out_merged_work_and_returns_to_the_worker_who_was_overtaken() {
    let mut scenario = held_by_rival();
    let entry = scenario.enter_new(WORKER, pull_by(WORKER).merged(START)).unwrap();
    scenario.judge_on(entry, Answer::Pays(100)).unwrap();
    scenario.wait(8 * DAY);
    scenario.finalize(entry).unwrap();
    assert_eq!(scenario.credits([WORKER, RIVAL, TREASURY]), [REWARD, STAKE, 0]);
}

#[test]
fn a_rejection_that_stands_forfeits_the_stake_on_an_open_bounty_but_not_in_a_hire() {
    for (terms, credits) in [(staked(), [0, REWARD + 50, 50]), (staked_hire(), [STAKE, REWARD, 0])] {
        let mut scenario = Scenario::judged(terms, 0);
        assert_eq!(scenario.world().registry().deposits, STAKE);
        scenario.settle();
        assert_eq!(scenario.credits([WORKER, CREATOR, TREASURY]), credits);
    }
}

#[test]
fn a_rejection_that_someone_else_asked_for_does_not_forfeit_the_stake() {
    let mut scenario = held_by_rival();
    let entry = scenario.enter_new(CREATOR, pull_by(RIVAL)).unwrap();
    scenario.land(entry, 0);
    scenario.wait(14 * DAY);
    scenario.finalize(entry).unwrap();
    scenario.act(CREATOR, Action::Release).unwrap();
    assert_eq!(scenario.credits([RIVAL, CREATOR, TREASURY]), [STAKE, 0, 0]);
}

#[test]
fn junk_that_names_a_staked_worker_does_not_keep_their_stake_in() {
    let mut scenario = held_by_rival();
    scenario.enter_new(STRANGER, Pull::by(account_of(STRANGER)).naming(RIVAL)).unwrap();
    scenario.act(RIVAL, team(&[(RIVAL, 50), (MATE, 50)])).unwrap();
    scenario.wait(7 * DAY + 1);
    scenario.act(RIVAL, Action::Release).unwrap();
    assert_eq!(scenario.credits([RIVAL, CREATOR, TREASURY]), [STAKE, 0, 0]);
}

#[test]
fn an_empty_diff_does_not_save_a_squatters_stake() {
    for is_in_outage in [false, true] {
        let mut scenario = held_by_rival();
        scenario.forge().is_down = is_in_outage;
        let entered = scenario.enter_new(RIVAL, Pull { is_empty: true, ..pull_by(RIVAL) });
        scenario.forge().is_down = false;
        assert_eq!(entered.and_then(|entry| scenario.record(entry)), Err(Refusal::EmptyDiff));
        scenario.opens_after(7 * DAY + 1, Refusal::ClaimNotExpired, |it| it.act(STRANGER, Action::Release));
        assert_eq!(scenario.credits([RIVAL, CREATOR, TREASURY]), [0, 50, 50]);
    }
}

#[test]
fn work_that_is_taken_back_unjudged_does_not_save_the_stake() {
    let mut scenario = Scenario::submitted(staked());
    scenario.wait(8 * DAY);
    scenario.act(WORKER, Action::WithdrawSubmission).unwrap();
    assert_eq!(scenario.credits([WORKER, CREATOR, TREASURY]), [0, 50, 50]);
}

#[test]
fn a_dropped_stake_is_forfeited_unless_the_case_is_closing() {
    let mut scenario = held_by_rival();
    let mut closing = scenario.clone();
    scenario.act(RIVAL, Action::Drop).unwrap();
    assert_eq!(scenario.credits([RIVAL, CREATOR, TREASURY]), [0, 50, 50]);
    assert_eq!(scenario.pay(WORKER, STAKE, Action::Claim), Ok(()));

    closing.act(CREATOR, Action::Cancel).unwrap();
    closing.act(RIVAL, Action::Drop).unwrap();
    assert_eq!(closing.credits([RIVAL, CREATOR, TREASURY]), [STAKE, REWARD, 0]);
}

#[test]
fn no_stake_is_stranded_however_many_are_outrun() {
    let mut scenario = Scenario::opened(Terms { stake_percent: 10, ..merge_bounty() });
    for worker in (0..10).map(fresh) {
        scenario.claim(worker);
        scenario.join(worker);
        scenario.wait(7 * DAY + 1);
    }
    scenario.land(10, 100);
    scenario.settle();
    for worker in (0..10).map(fresh) {
        if scenario.account(worker).open_claims > 0 {
            scenario.act(worker, Action::Release).unwrap();
        }
    }
    assert_eq!(
        (scenario.credits([fresh(0), fresh(9)]), scenario.world().registry().deposits),
        ([STAKE, REWARD + STAKE], 0)
    );
}

#[test]
fn an_entry_that_was_outrun_frees_its_claim_while_other_milestones_go_on() {
    let mut scenario =
        Scenario::claimed(Terms { stake_percent: 10, milestones: shares(&[50, 50]), ..merge_bounty() });
    let outrun = scenario.join(WORKER);
    let winner = scenario.enter_new(RIVAL, pull_by(RIVAL).merged(START)).unwrap();
    scenario.judge_on(winner, Answer::Pays(100)).unwrap();
    scenario.wait(8 * DAY);
    scenario.finalize(winner).unwrap();
    scenario.finalize(outrun).unwrap();
    assert_eq!(scenario.credits([WORKER, RIVAL]), [STAKE, 500]);
}
