use crate::desk::*;

#[test]
fn only_a_side_that_the_verdict_goes_against_appeals() {
    for (payout, loser, winner) in [(100, CREATOR, WORKER), (0, WORKER, CREATOR)] {
        let mut desk = Desk::judged(bounty(), payout);
        assert_eq!(desk.pay(winner, BOND, appeal()), Err(Refusal::NothingToGain));
        assert_eq!(desk.pay(STRANGER, BOND, appeal()), Err(Refusal::OnlyParticipants));
        desk.pay(loser, BOND, appeal()).unwrap();
        assert_eq!((desk.status(), desk.case().deposits()), (Status::Appealed, BOND));
        assert_eq!(desk.milestone().verdict.as_ref().unwrap().payout, payout);
    }
}

#[test]
fn a_challenge_needs_a_verdict_grounds_and_a_bond() {
    let mut desk = Desk::submitted(bounty());
    assert_eq!(desk.pay(CREATOR, BOND, appeal()), Err(Refusal::NotEvaluated));
    desk.judge(Answer::Pays(100)).unwrap();
    assert_eq!(desk.pay(CREATOR, BOND - 1, appeal()), Err(Refusal::InsufficientAppealBond));
    assert_eq!(desk.pay(STRANGER, BOND - 1, flag(None)), Err(Refusal::InsufficientFlagBond));
    for (grounds, refusal) in
        [(" ".into(), Refusal::ReasonRequired), ("x".repeat(1001), Refusal::ReasonTooLong)]
    {
        assert_eq!(desk.pay(CREATOR, BOND, Action::Appeal { grounds }), Err(refusal));
    }
}

#[test]
fn an_appeal_is_never_free_however_small_the_reward() {
    let mut desk = Desk::new();
    desk.open(CREATOR, bounty(), 4).unwrap();
    desk.submit(WORKER).unwrap();
    desk.judge(Answer::Pays(100)).unwrap();
    assert_eq!(desk.act(CREATOR, appeal()), Err(Refusal::InsufficientAppealBond));
    assert_eq!(desk.pay(CREATOR, 1, appeal()), Ok(()));
}

#[test]
fn the_bond_is_a_tenth_of_the_milestone_and_other_milestones_go_on() {
    let mut desk = Desk::judged(Terms { milestones: shares(&[30, 70]), ..bounty() }, 0);
    desk.pay(WORKER, 30, appeal()).unwrap();
    desk.on(2).complete(WORKER, 100);
    assert_eq!((desk.status(), desk.credits([WORKER])), (Status::Appealed, [700]));
}

#[test]
fn challenges_end_with_the_window_or_with_acceptance() {
    let mut desk = Desk::judged(bounty(), 60);
    desk.act(WORKER, Action::Finalize).unwrap();
    assert_eq!(desk.pay(WORKER, BOND, appeal()), Err(Refusal::AlreadyAccepted));
    desk.wait(DAY - 1);
    assert_eq!(desk.clone().pay(CREATOR, BOND, appeal()), Ok(()));
    desk.wait(1);
    assert_eq!(desk.pay(CREATOR, BOND, appeal()), Err(Refusal::WindowExpired));
    assert_eq!(desk.pay(STRANGER, BOND, flag(None)), Err(Refusal::WindowExpired));
    desk.settle();
    assert_eq!(desk.pay(CREATOR, BOND, appeal()), Err(Refusal::AlreadyFinalized));
}

#[test]
fn finalizing_waits_for_an_open_appeal() {
    let mut desk = Desk::judged(bounty(), 100);
    desk.pay(STRANGER, BOND, flag(None)).unwrap();
    desk.wait(7 * DAY - 1);
    for caller in [WORKER, CREATOR, STRANGER] {
        assert_eq!(desk.act(caller, Action::Finalize), Err(Refusal::HearingOpen));
    }
}

#[test]
fn a_verdict_gets_one_hearing_which_the_other_direction_may_join() {
    let mut desk = Desk::judged(bounty(), 60);
    desk.pay(CREATOR, BOND, appeal()).unwrap();
    assert_eq!(desk.pay(CREATOR, BOND, appeal()), Err(Refusal::AlreadyAppealed));
    assert_eq!(desk.pay(STRANGER, BOND, flag(None)), Err(Refusal::AlreadyAppealed));
    desk.pay(WORKER, BOND, appeal()).unwrap();
    assert_eq!(desk.pay(STRANGER, BOND, flag(Some(Direction::Up))), Err(Refusal::AlreadyAppealed));
    assert_eq!(desk.case().deposits(), 2 * BOND);
}

#[test]
fn nobody_elses_challenge_shuts_out_a_partys_appeal() {
    for (payout, party) in [(100, CREATOR), (0, WORKER)] {
        let mut desk = Desk::judged(bounty(), payout);
        desk.pay(STRANGER, BOND, flag(None)).unwrap();
        assert_eq!(desk.pay(party, BOND, appeal()), Ok(()));
        assert_eq!(desk.clone().pay(party, BOND, appeal()), Err(Refusal::AlreadyAppealed));
        desk.rule(100 - payout);
        assert_eq!(desk.credits([STRANGER, party]), [BOND, BOND]);
    }
}

#[test]
fn each_funder_may_appeal_and_their_failed_bonds_share_the_jurors_fee() {
    let mut desk = Desk::opened(bounty());
    desk.pay(BACKER, REWARD, Action::Fund).unwrap();
    desk.submit(WORKER).unwrap();
    desk.judge(Answer::Pays(100)).unwrap();
    for (challenger, action) in [(STRANGER, flag(None)), (BACKER, appeal()), (CREATOR, appeal())] {
        assert_eq!(desk.pay(challenger, 2 * BOND, action), Ok(()));
    }
    desk.rule(100);
    assert_eq!(desk.credits([WORKER, JURORS[0], JURORS[1], CREATOR]), [6 * BOND - 40, 20, 20, 0]);
}

#[test]
fn appeals_do_not_repeat_after_a_ruling_or_a_lapse() {
    let mut desk = Desk::judged(Terms { dispute_window: 30 * DAY, ..bounty() }, 100);
    desk.pay(CREATOR, BOND, appeal()).unwrap();
    let mut lapsed = desk.clone();
    lapsed.wait(7 * DAY);
    assert_eq!(lapsed.pay(CREATOR, BOND, appeal()), Err(Refusal::AlreadyAppealed));
    desk.rule(40);
    for party in [CREATOR, WORKER] {
        assert_eq!(desk.pay(party, BOND, appeal()), Err(Refusal::AlreadyAppealed));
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
        let mut desk = Desk::judged(bounty(), payout);
        let flagged = desk.pay(STRANGER, BOND, flag(chosen));
        assert_eq!(
            flagged.map(|()| desk.milestone().open_hearing().unwrap().challenges[0].direction),
            expected
        );
    }
}

#[test]
fn a_juror_cannot_bring_the_challenge_that_they_would_hear() {
    assert_eq!(
        Desk::judged(bounty(), 100).pay(JURORS[0], BOND, flag(None)),
        Err(Refusal::JurorCannotTakePart)
    );
}

#[test]
fn a_worker_whose_revisions_ran_out_can_appeal() {
    let mut desk = Desk::submitted(Terms { max_revisions: 0, ..bounty() });
    desk.judge(Answer::Revision).unwrap();
    assert_eq!(desk.pay(WORKER, BOND, appeal()), Ok(()));
}
