use simulator::{Earlier, Memory, ScriptedValidators};

use crate::scenario::*;

#[test]
fn a_deployment_is_set_up_once_and_takes_no_case_before() {
    let mut store = Memory::default();
    let context = Context { caller: CREATOR, now: START, value: REWARD };
    let open = Command::open(bounty(), REWARD);
    let refused = execute(&mut store, &mut ScriptedValidators::default(), &Earlier::default(), context, open);
    assert_eq!(refused, Ok(Outcome::Refused(Refusal::NotInitialized)));

    assert_eq!(
        initialize(&mut store, OWNER, Setup::new(&JURORS, Address::ZERO)),
        Err(Refusal::InvalidAddress)
    );
    assert_eq!(
        initialize(&mut store, OWNER, Setup::new(&JURORS[..2], TREASURY)),
        Err(Refusal::InvalidRoster)
    );
    initialize(&mut store, OWNER, Setup::new(&JURORS, TREASURY)).unwrap();
    assert_eq!(initialize(&mut store, RIVAL, Setup::new(&JURORS, RIVAL)), Err(Refusal::AlreadyInitialized));
    assert_eq!((read::registry(&store).owed(), read::account(&store, CREATOR).credit), (REWARD, REWARD));
}

#[test]
fn only_the_owner_changes_settings_and_can_hand_that_over() {
    let mut scenario = Scenario::new();
    let changes =
        [Command::SetRoster(JURORS.to_vec()), Command::SetTreasury(MATE), Command::TransferOwnership(RIVAL)];
    for change in changes.clone() {
        assert_eq!(scenario.send(RIVAL, 0, change.clone()), Err(Refusal::OnlyOwner));
        scenario.send(OWNER, 0, change).unwrap();
    }
    for change in changes {
        assert_eq!(scenario.send(OWNER, 0, change.clone()), Err(Refusal::OnlyOwner));
        scenario.send(RIVAL, 0, change).unwrap();
    }
}

#[test]
fn settings_must_be_real_and_distinct_addresses() {
    let mut scenario = Scenario::new();
    for roster in [vec![MATE, RIVAL, MATE], vec![MATE, RIVAL, Address::ZERO], (0..51).map(person).collect()] {
        assert_eq!(scenario.send(OWNER, 0, Command::SetRoster(roster)), Err(Refusal::InvalidRoster));
    }
    assert_eq!(scenario.send(OWNER, 0, Command::SetTreasury(Address::ZERO)), Err(Refusal::InvalidAddress));
    assert_eq!(
        scenario.send(OWNER, 0, Command::TransferOwnership(Address::ZERO)),
        Err(Refusal::InvalidAddress)
    );
}

#[test]
fn the_owner_has_no_say_in_an_existing_case() {
    let mut scenario = Scenario::claimed(staked());
    scenario.send(OWNER, 0, Command::SetRoster(vec![OWNER, MATE, BACKER])).unwrap();
    scenario.send(OWNER, 0, Command::SetTreasury(OWNER)).unwrap();
    scenario.wait(8 * DAY);
    scenario.claim(RIVAL);
    scenario.submit(RIVAL).unwrap();
    scenario.judge(Answer::Pays(100)).unwrap();
    scenario.pay(CREATOR, BOND, appeal()).unwrap();
    assert_eq!(scenario.act(OWNER, vote(0)), Err(Refusal::NotJuror));
    scenario.rule(100);
    scenario.settle();
    assert_eq!((scenario.status(), scenario.credits([OWNER, TREASURY])), (Status::Paid, [0, 50]));

    scenario.open(CREATOR, bounty(), REWARD).unwrap();
    assert_eq!((&scenario.case().jurors[..], scenario.case().treasury), (&[OWNER, MATE, BACKER][..], OWNER));
}
