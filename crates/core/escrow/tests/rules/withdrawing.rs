use crate::scenario::*;

#[test]
fn only_the_payee_can_turn_a_payout_into_a_transfer() {
    let mut scenario = Scenario::judged(bounty(), 100);
    scenario.settle();
    assert_eq!(scenario.send(STRANGER, 0, Command::Withdraw), Err(Refusal::NothingToWithdraw));
    assert_eq!(scenario.world().balance, REWARD);
    assert_eq!(scenario.send(WORKER, 0, Command::Withdraw), Ok(Outcome::Withdrawn(REWARD)));
    assert_eq!(scenario.send(WORKER, 0, Command::Withdraw), Err(Refusal::NothingToWithdraw));
}

#[test]
fn a_refused_call_with_value_succeeds_as_a_credit_and_one_without_fails() {
    let mut scenario = Scenario::opened(bounty());
    let claim = Command::act(1, None, Action::Claim);
    let mut call = |value, command| scenario.call(CREATOR, value, command);
    assert_eq!(call(0, claim.clone()), Err(Refusal::CreatorCannotClaim));
    assert_eq!(call(5, claim.clone()), Ok(Outcome::Refused(Refusal::CreatorCannotClaim)));
    assert_eq!(call(6, Command::Withdraw), Ok(Outcome::Refused(Refusal::NotPayable)));
    assert_eq!(call(0, Command::Withdraw), Ok(Outcome::Withdrawn(11)));
}

#[test]
fn value_in_excess_is_credited_and_joins_no_reward_stake_or_bond() {
    let mut scenario = Scenario::opened(staked());
    scenario.send(BACKER, 10 + 1, Command::open(bounty(), 10)).unwrap();
    scenario.pay(WORKER, STAKE + 2, Action::Claim).unwrap();
    scenario.submit(WORKER).unwrap();
    scenario.judge(Answer::Pays(100)).unwrap();
    scenario.pay(CREATOR, BOND + 3, appeal()).unwrap();
    assert_eq!(
        (scenario.credits([BACKER, WORKER, CREATOR]), scenario.world().registry().deposits),
        ([1, 2, 3], STAKE + BOND)
    );
}

#[test]
fn a_value_that_could_overflow_the_books_is_the_one_that_fails() {
    let mut scenario = Scenario::opened(bounty());
    assert_eq!(scenario.pay(BACKER, limits::DEPOSIT + 1, Action::Fund), Err(Refusal::DepositTooLarge));
    assert_eq!(scenario.world().balance, REWARD);
}

#[test]
fn every_refusal_has_its_own_code_and_a_sentence() {
    for refusal in Refusal::ALL {
        assert_eq!(Refusal::from_code(refusal.code()), Some(*refusal));
        assert!(refusal.sentence().ends_with('.'), "{refusal:?}");
    }
}
