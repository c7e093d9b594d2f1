use crate::scenario::*;

#[test]
fn only_a_side_that_the_verdict_goes_against_appeals() {
    for (payout, loser, winner) in [(100, CREATOR, WORKER), (0, WORKER, CREATOR)] {
        let mut scenario = Scenario::judged(bounty(), payout);
        assert_eq!(scenario.pay(winner, BOND, appeal()), Err(Refusal::NothingToGain));
        assert_eq!(scenario.pay(STRANGER, BOND, appeal()), Err(Refusal::OnlyParticipants));
        scenario.pay(loser, BOND, appeal()).unwrap();
        assert_eq!((scenario.status(), scenario.world().registry().deposits), (Status::Appealed, BOND));
        assert_eq!(scenario.entry(1).verdict().unwrap().payout, payout);
    }
}

#[test]
fn a_challenge_needs_a_verdict_grounds_and_a_bond() {
    let mut scenario = Scenario::submitted(bounty());
    assert_eq!(scenario.pay(CREATOR, BOND, appeal()), Err(Refusal::NotEvaluated));
    scenario.judge(Answer::Pays(100)).unwrap();
    assert_eq!(scenario.pay(CREATOR, BOND - 1, appeal()), Err(Refusal::InsufficientAppealBond));
    assert_eq!(scenario.pay(STRANGER, BOND - 1, flag(None)), Err(Refusal::InsufficientFlagBond));
    for (grounds, refusal) in
        [(" ".into(), Refusal::ReasonRequired), ("x".repeat(1001), Refusal::ReasonTooLong)]
    {
        assert_eq!(scenario.pay(CREATOR, BOND, Action::Appeal { grounds }), Err(refusal));
    }
}

#[test]
fn an_appeal_is_never_free_however_small_the_reward() {
    let mut scenario = Scenario::new();
    scenario.open(CREATOR, bounty(), 4).unwrap();
    scenario.submit(WORKER).unwrap();
    scenario.judge(Answer::Pays(100)).unwrap();
    assert_eq!(scenario.act(CREATOR, appeal()), Err(Refusal::InsufficientAppealBond));
    assert_eq!(scenario.pay(CREATOR, 1, appeal()), Ok(()));
}

#[test]
fn the_bond_is_a_tenth_of_the_milestone_and_other_milestones_go_on() {
    let mut scenario = Scenario::judged(Terms { milestones: shares(&[30, 70]), ..bounty() }, 0);
    scenario.pay(WORKER, 30, appeal()).unwrap();
    scenario.on(2).complete(WORKER, 100);
    assert_eq!((scenario.status(), scenario.credits([WORKER])), (Status::Appealed, [700]));
}

#[test]
fn challenges_end_with_the_window_or_with_acceptance() {
    let mut scenario = Scenario::judged(bounty(), 60);
    scenario.act(WORKER, Action::Finalize).unwrap();
    assert_eq!(scenario.pay(WORKER, BOND, appeal()), Err(Refusal::AlreadyAccepted));
    scenario.wait(7 * DAY - 1);
    assert_eq!(scenario.clone().pay(CREATOR, BOND, appeal()), Ok(()));
    scenario.wait(1);
    assert_eq!(scenario.pay(CREATOR, BOND, appeal()), Err(Refusal::WindowExpired));
    assert_eq!(scenario.pay(STRANGER, BOND, flag(None)), Err(Refusal::WindowExpired));
    scenario.settle();
    assert_eq!(scenario.pay(CREATOR, BOND, appeal()), Err(Refusal::AlreadyFinalized));
}

#[test]
fn finalizing_waits_for_an_open_appeal() {
    let mut scenario = Scenario::judged(bounty(), 100);
    scenario.pay(STRANGER, BOND, flag(None)).unwrap();
    scenario.wait(18 * DAY - 1);
    for caller in [WORKER, CREATOR, STRANGER] {
        assert_eq!(scenario.act(caller, Action::Finalize), Err(Refusal::HearingOpen));
    }
}

#[test]
fn a_verdict_gets_one_hearing_which_the_other_direction_may_join() {
    let mut scenario = Scenario::judged(bounty(), 60);
    scenario.pay(CREATOR, BOND, appeal()).unwrap();
    assert_eq!(scenario.pay(CREATOR, BOND, appeal()), Err(Refusal::AlreadyAppealed));
    assert_eq!(scenario.pay(STRANGER, BOND, flag(None)), Err(Refusal::AlreadyAppealed));
    scenario.pay(WORKER, BOND, appeal()).unwrap();
    assert_eq!(scenario.pay(STRANGER, BOND, flag(Some(Direction::Up))), Err(Refusal::AlreadyAppealed));
    assert_eq!(scenario.world().registry().deposits, 2 * BOND);
}

#[test]
fn nobody_elses_challenge_shuts_out_a_partys_appeal() {
    for (payout, party) in [(100, CREATOR), (0, WORKER)] {
        let mut scenario = Scenario::judged(bounty(), payout);
        scenario.pay(STRANGER, BOND, flag(None)).unwrap();
        assert_eq!(scenario.pay(party, BOND, appeal()), Ok(()));
        assert_eq!(scenario.clone().pay(party, BOND, appeal()), Err(Refusal::AlreadyAppealed));
        scenario.rule(100 - payout);
        assert_eq!(scenario.credits([STRANGER, party]), [BOND, BOND]);
    }
}

#[test]
fn each_funder_may_appeal_and_their_failed_bonds_share_the_jurors_fee() {
    let mut scenario = Scenario::opened(bounty());
    scenario.pay(BACKER, REWARD, Action::Fund).unwrap();
    scenario.submit(WORKER).unwrap();
    scenario.judge(Answer::Pays(100)).unwrap();
    for (challenger, action) in [(STRANGER, flag(None)), (BACKER, appeal()), (CREATOR, appeal())] {
        assert_eq!(scenario.pay(challenger, 2 * BOND, action), Ok(()));
    }
    scenario.rule(100);
    // The creator's bond follows their own half, so half of what they sent is change.
    assert_eq!(scenario.credits([WORKER, JURORS[0], JURORS[1], CREATOR]), [5 * BOND - 40, 20, 20, BOND]);
}

#[test]
fn appeals_do_not_repeat_after_a_ruling_or_a_lapse() {
    let mut scenario = Scenario::judged(Terms { dispute_window: Some(30 * DAY), ..bounty() }, 100);
    scenario.pay(CREATOR, BOND, appeal()).unwrap();
    let mut lapsed = scenario.clone();
    lapsed.wait(18 * DAY);
    assert_eq!(lapsed.pay(CREATOR, BOND, appeal()), Err(Refusal::AlreadyAppealed));
    scenario.rule(40);
    for party in [CREATOR, WORKER] {
        assert_eq!(scenario.pay(party, BOND, appeal()), Err(Refusal::AlreadyAppealed));
    }
}

#[test]
fn a_flag_goes_down_unless_there_is_nothing_to_take_or_it_says_otherwise() {
    for (payout, chosen, expected) in [
        (100, None, Ok(Direction::Down)),
        (0, None, Ok(Direction::Up)),
        (40, Some(Direction::Up), Ok(Direction::Up)),
        (100, Some(Direction::Up), Err(Refusal::NothingToGain)),
    ] {
        let mut scenario = Scenario::judged(bounty(), payout);
        let flagged = scenario.pay(STRANGER, BOND, flag(chosen));
        assert_eq!(
            flagged.map(|()| scenario.entry(1).open_hearing().unwrap().challenges[0].direction),
            expected
        );
    }
}

#[test]
fn a_juror_cannot_bring_the_challenge_that_they_would_hear() {
    assert_eq!(
        Scenario::judged(bounty(), 100).pay(JURORS[0], BOND, flag(None)),
        Err(Refusal::JurorCannotTakePart)
    );
}

#[test]
fn a_worker_whose_revisions_ran_out_can_appeal() {
    let mut scenario = Scenario::submitted(Terms { max_revisions: 0, ..bounty() });
    scenario.judge(Answer::Revision).unwrap();
    assert_eq!(scenario.pay(WORKER, BOND, appeal()), Ok(()));
}

#[test]
fn anyone_may_post_the_bond_of_an_author_whose_merged_work_was_rejected() {
    for (poster, action) in [(STRANGER, flag(None)), (CREATOR, appeal())] {
        let mut scenario = Scenario::race(&[WORKER]);
        scenario.land(1, 0);
        scenario.wait(14 * DAY - 1);
        scenario.pay(poster, BOND, action).unwrap();
        scenario.rule(100);
        scenario.finalize(1).unwrap();
        assert_eq!(scenario.credits([poster, WORKER]), [BOND, REWARD - FEE]);
    }
}

/// The worker's merged entry is rejected, on a case of which a backer has put in a quarter.
fn rejected_with_backer() -> Scenario {
    let mut scenario = Scenario::new();
    scenario.open(CREATOR, merge_bounty(), 750).unwrap();
    scenario.pay(BACKER, 250, Action::Fund).unwrap();
    scenario.join(WORKER);
    scenario.land(1, 0);
    scenario
}

#[test]
fn funds_that_are_added_during_a_hearing_take_no_part_of_its_failed_bond() {
    for late in [MATE, BACKER, CREATOR] {
        let mut scenario = rejected_with_backer();
        scenario.pay(WORKER, BOND, appeal()).unwrap();
        scenario.pay(late, 99 * REWARD, Action::Fund).unwrap();
        scenario.rule(0);
        assert_eq!(scenario.credits([CREATOR, BACKER, MATE]), [60, 20, 0]);
    }
}

#[test]
fn nor_do_funds_that_are_added_between_the_entry_and_its_hearing() {
    let mut scenario = rejected_with_backer();
    scenario.pay(MATE, REWARD, Action::Fund).unwrap();
    scenario.pay(WORKER, BOND, appeal()).unwrap();
    scenario.rule(0);
    // The jurors' fee is 2% of the larger reward.
    assert_eq!(scenario.credits([CREATOR, BACKER, MATE]), [45, 15, 0]);
}

#[test]
fn nor_does_a_share_that_leaves_before_the_bond_is_posted_and_then_comes_back() {
    let mut scenario = Scenario::race(&[]);
    scenario.pay(MATE, 99 * REWARD, Action::Fund).unwrap();
    scenario.join(WORKER);
    scenario.act(MATE, Action::Leave).unwrap();
    scenario.wait(20 * DAY);
    scenario.act(MATE, Action::Leave).unwrap();
    scenario.pay(WORKER, BOND, escalate()).unwrap();
    scenario.pay(MATE, 99 * REWARD, Action::Fund).unwrap();
    scenario.rule(0);
    assert_eq!(scenario.credits([CREATOR, MATE]), [BOND - FEE, 99 * REWARD]);
}
