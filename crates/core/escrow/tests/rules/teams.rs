use crate::desk::*;

#[test]
fn the_creator_cannot_redirect_the_pay_by_naming_a_team() {
    let mut desk = Desk::claimed(bounty());
    desk.act(CREATOR, team(&[(CREATOR, 100)])).unwrap();
    desk.complete(WORKER, 100);
    assert_eq!(desk.credits([WORKER, CREATOR]), [REWARD, 0]);
}

#[test]
fn a_proposed_team_binds_once_the_worker_sets_it_and_cannot_be_swapped() {
    let mut desk = Desk::opened(bounty());
    let proposed = team(&[(WORKER, 70), (MATE, 30)]);
    desk.act(CREATOR, proposed.clone()).unwrap();
    assert_eq!(desk.act(WORKER, proposed.clone()), Err(Refusal::OnlyCreator));
    desk.claim(WORKER);
    desk.act(WORKER, proposed).unwrap();
    desk.act(CREATOR, team(&[(RIVAL, 100)])).unwrap();
    desk.complete(WORKER, 100);
    assert_eq!(desk.credits([WORKER, MATE, RIVAL]), [700, 300, 0]);
}

#[test]
fn a_team_cannot_be_changed_once_its_work_is_in() {
    assert_eq!(
        Desk::judged(bounty(), 100).act(WORKER, team(&[(WORKER, 100)])),
        Err(Refusal::InvalidStateForTeam)
    );
}

#[test]
fn a_team_has_no_zero_repeated_or_juror_address() {
    let mut desk = Desk::claimed(bounty());
    let crowd = |size: u8| (0..size).map(|number| (person(10 + number), 10)).collect::<Vec<_>>();
    for (members, refusal) in [
        (crowd(0), Refusal::InvalidTeamSize),
        (crowd(11), Refusal::InvalidTeamSize),
        (crowd(9), Refusal::SplitsSum),
        (vec![(WORKER, 200), (MATE, 156)], Refusal::SplitsSum),
        (vec![(WORKER, 50), (Address::ZERO, 50)], Refusal::InvalidTeamMember),
        (vec![(WORKER, 50), (WORKER, 50)], Refusal::InvalidTeamMember),
        (vec![(WORKER, 100), (MATE, 0)], Refusal::InvalidTeamMember),
        (vec![(WORKER, 50), (JURORS[1], 50)], Refusal::JurorCannotTakePart),
    ] {
        assert_eq!(desk.act(WORKER, team(&members)), Err(refusal));
    }
    assert_eq!(desk.act(WORKER, team(&crowd(10))), Ok(()));
}

#[test]
fn pay_and_tips_follow_the_split_with_no_dust_and_the_stake_is_the_workers() {
    let mut desk = Desk::new();
    desk.open(CREATOR, staked(), 101).unwrap();
    desk.claim(WORKER);
    desk.act(WORKER, team(&[(MATE, 34), (WORKER, 33), (RIVAL, 33)])).unwrap();
    desk.complete(WORKER, 100);
    assert_eq!(desk.credits([MATE, WORKER, RIVAL]), [35, 33 + 11, 33]);
    desk.pay(STRANGER, 10, Action::Tip).unwrap();
    assert_eq!([MATE, WORKER, RIVAL].map(|member| desk.account(member).total_tips), [4, 3, 3]);
    assert_eq!((desk.account(MATE).total_earned, desk.case().tips), (35, 10));
}

#[test]
fn a_team_ends_with_its_claim() {
    let mut desk = Desk::claimed(bounty());
    desk.act(WORKER, team(&[(MATE, 100)])).unwrap();
    desk.wait(8 * DAY);
    desk.complete(RIVAL, 100);
    assert_eq!(desk.credits([RIVAL, MATE]), [REWARD, 0]);
}

#[test]
fn a_tip_needs_settled_work_and_a_value() {
    let mut desk = Desk::judged(bounty(), 100);
    assert_eq!(desk.pay(STRANGER, 5, Action::Tip), Err(Refusal::NotFinalized));
    desk.settle();
    assert_eq!(desk.act(STRANGER, Action::Tip), Err(Refusal::TipRequired));
    desk.open(CREATOR, bounty(), REWARD).unwrap();
    desk.act(CREATOR, Action::Cancel).unwrap();
    assert_eq!(desk.pay(STRANGER, 5, Action::Tip), Err(Refusal::NoWorker));
}
