use crate::scenario::*;

#[test]
fn the_creator_cannot_redirect_the_pay_by_naming_a_team() {
    let mut scenario = Scenario::claimed(bounty());
    scenario.act(CREATOR, team(&[(CREATOR, 100)])).unwrap();
    scenario.complete(WORKER, 100);
    assert_eq!(scenario.credits([WORKER, CREATOR]), [REWARD, 0]);
}

#[test]
fn a_proposed_team_binds_once_the_worker_sets_it_and_cannot_be_swapped() {
    let mut scenario = Scenario::opened(bounty());
    let proposed = team(&[(WORKER, 70), (MATE, 30)]);
    scenario.act(CREATOR, proposed.clone()).unwrap();
    assert_eq!(scenario.act(WORKER, proposed.clone()), Err(Refusal::OnlyCreator));
    scenario.claim(WORKER);
    scenario.act(WORKER, proposed).unwrap();
    scenario.act(CREATOR, team(&[(RIVAL, 100)])).unwrap();
    scenario.complete(WORKER, 100);
    assert_eq!(scenario.credits([WORKER, MATE, RIVAL]), [700, 300, 0]);
}

#[test]
fn a_team_cannot_be_changed_once_its_work_is_in() {
    assert_eq!(
        Scenario::judged(bounty(), 100).act(WORKER, team(&[(WORKER, 100)])),
        Err(Refusal::InvalidStateForTeam)
    );
}

#[test]
fn a_team_has_no_zero_repeated_or_juror_address() {
    let mut scenario = Scenario::claimed(bounty());
    let callers = |size: u8| (0..size).map(|number| (person(10 + number), 10)).collect::<Vec<_>>();
    for (members, refusal) in [
        (callers(0), Refusal::InvalidTeamSize),
        (callers(11), Refusal::InvalidTeamSize),
        (callers(9), Refusal::SplitsSum),
        (vec![(WORKER, 200), (MATE, 156)], Refusal::SplitsSum),
        (vec![(WORKER, 50), (Address::ZERO, 50)], Refusal::InvalidTeamMember),
        (vec![(WORKER, 50), (WORKER, 50)], Refusal::InvalidTeamMember),
        (vec![(WORKER, 100), (MATE, 0)], Refusal::InvalidTeamMember),
        (vec![(WORKER, 50), (JURORS[1], 50)], Refusal::JurorCannotTakePart),
    ] {
        assert_eq!(scenario.act(WORKER, team(&members)), Err(refusal));
    }
    assert_eq!(scenario.act(WORKER, team(&callers(10))), Ok(()));
}

#[test]
fn pay_and_tips_follow_the_split_with_no_dust_and_the_stake_is_the_workers() {
    let mut scenario = Scenario::new();
    scenario.open(CREATOR, staked(), 101).unwrap();
    scenario.claim(WORKER);
    scenario.act(WORKER, team(&[(MATE, 34), (WORKER, 33), (RIVAL, 33)])).unwrap();
    scenario.complete(WORKER, 100);
    assert_eq!(scenario.credits([MATE, WORKER, RIVAL]), [35, 33 + 11, 33]);
    scenario.pay(STRANGER, 10, Action::Tip).unwrap();
    assert_eq!([MATE, WORKER, RIVAL].map(|member| scenario.account(member).total_tips), [4, 3, 3]);
    assert_eq!((scenario.account(MATE).total_earned, scenario.case().tips), (35, 10));
}

#[test]
fn a_team_ends_with_its_claim() {
    let endings: [fn(&mut Scenario); 2] =
        [|scenario| scenario.wait(8 * DAY), |scenario| scenario.act(WORKER, Action::Drop).unwrap()];
    for (end, worker) in endings.into_iter().flat_map(|end| [(end, WORKER), (end, RIVAL)]) {
        let mut scenario = Scenario::claimed(bounty());
        scenario.act(WORKER, team(&[(MATE, 100)])).unwrap();
        end(&mut scenario);
        scenario.complete(worker, 100);
        assert_eq!(scenario.credits([worker, MATE]), [REWARD, 0]);
    }
}

#[test]
fn a_team_that_is_set_after_entering_without_a_claim_shares_the_pay_however_late_it_comes() {
    let mut scenario = Scenario::opened(bounty());
    scenario.submit(WORKER).unwrap();
    scenario.claim(WORKER);
    scenario.act(WORKER, team(&[(WORKER, 60), (MATE, 40)])).unwrap();
    scenario.wait(30 * DAY);
    scenario.judge(Answer::Pays(100)).unwrap();
    scenario.settle();
    assert_eq!(scenario.credits([WORKER, MATE]), [600, 400]);
}

#[test]
fn a_tip_needs_settled_work_and_a_value() {
    let mut scenario = Scenario::judged(bounty(), 100);
    assert_eq!(scenario.pay(STRANGER, 5, Action::Tip), Err(Refusal::NotFinalized));
    scenario.settle();
    assert_eq!(scenario.act(STRANGER, Action::Tip), Err(Refusal::TipRequired));
    scenario.open(CREATOR, bounty(), REWARD).unwrap();
    scenario.act(CREATOR, Action::Cancel).unwrap();
    assert_eq!(scenario.pay(STRANGER, 5, Action::Tip), Err(Refusal::NoWorker));
}

#[test]
fn an_assignee_who_has_not_claimed_is_told_that_and_not_that_they_are_not_the_creator() {
    let terms = bounty().assigned_to(Some(WORKER));
    let mut scenario = Scenario::opened(terms.clone());
    let amendment = Action::Amend(Box::new(Terms { title: "Another".into(), ..terms }));
    for action in [team(&[(WORKER, 100)]), amendment] {
        assert_eq!(scenario.act(WORKER, action.clone()), Err(Refusal::NoClaim));
        assert_eq!(scenario.act(RIVAL, action), Err(Refusal::OnlyCreator));
    }
}
