//! Settling a hire by agreement.

use crate::scenario::*;

#[test]
fn the_parties_settle_on_any_split_at_any_stage() {
    let mut revising = Scenario::submitted(staked_hire());
    revising.judge(Answer::Revision).unwrap();
    for mut scenario in [
        Scenario::claimed(staked_hire()),
        Scenario::submitted(staked_hire()),
        revising,
        Scenario::judged(staked_hire(), 0),
    ] {
        scenario.act(WORKER, agree(35)).unwrap();
        scenario.act(CREATOR, agree(35)).unwrap();
        let settlement = scenario.milestone().settlement.unwrap();
        assert_eq!((settlement.percent, settlement.basis), (35, Basis::Agreement));
        assert_eq!(scenario.credits([WORKER, CREATOR]), [350 + STAKE, 650]);
    }
}

#[test]
fn an_agreement_needs_a_worker_a_party_and_a_percentage() {
    assert_eq!(Scenario::opened(hire()).act(CREATOR, agree(100)), Err(Refusal::NoWorker));
    let mut scenario = Scenario::claimed(hire());
    assert_eq!(scenario.act(STRANGER, agree(50)), Err(Refusal::OnlyParties));
    assert_eq!(scenario.act(CREATOR, agree(101)), Err(Refusal::InvalidPayout));
}

#[test]
fn the_creator_cannot_agree_a_co_funders_money_away() {
    let mut scenario = Scenario::claimed(hire());
    scenario.pay(BACKER, 9000, Action::Fund).unwrap();
    for caller in [CREATOR, WORKER, CREATOR, WORKER] {
        scenario.act(caller, agree(100)).unwrap();
    }
    scenario.act(BACKER, agree(50)).unwrap();
    assert_eq!(scenario.case().held(), 10_000);
    scenario.act(BACKER, agree(100)).unwrap();
    assert_eq!(scenario.credits([WORKER]), [10_000]);
}

#[test]
fn nobody_is_held_to_an_offer_that_was_taken_back_or_made_on_other_facts() {
    let changes: [fn(&mut Scenario); 5] = [
        |scenario| scenario.act(CREATOR, Action::Agree { payout: None }).unwrap(),
        |scenario| scenario.submit(WORKER).unwrap(),
        |scenario| scenario.pay(CREATOR, REWARD, Action::Fund).unwrap(),
        |scenario| scenario.act(WORKER, team(&[(MATE, 100)])).unwrap(),
        |scenario| {
            scenario.wait(31 * DAY);
            scenario.claim(WORKER);
        },
    ];
    for change in changes {
        let mut scenario = Scenario::claimed(hire());
        scenario.act(CREATOR, agree(80)).unwrap();
        change(&mut scenario);
        scenario.act(WORKER, agree(80)).unwrap();
        assert_eq!(scenario.milestone().settlement, None);
        scenario.act(CREATOR, agree(80)).unwrap();
        assert_eq!(scenario.status(), Status::PartiallyPaid);
    }
}

#[test]
fn an_offer_does_not_outlive_a_verdict_or_a_settlement() {
    let mut scenario = Scenario::submitted(hire());
    scenario.act(WORKER, agree(20)).unwrap();
    scenario.judge(Answer::Pays(100)).unwrap();
    scenario.act(CREATOR, agree(20)).unwrap();
    scenario.settle();
    assert_eq!((scenario.credits([WORKER]), &scenario.entry(1).proposals[..]), ([REWARD], &[][..]));
}

#[test]
fn an_agreement_ends_a_hearing_and_returns_its_bonds() {
    let mut scenario = Scenario::judged(hire(), 100);
    scenario.pay(STRANGER, BOND, flag(None)).unwrap();
    scenario.act(CREATOR, agree(90)).unwrap();
    scenario.act(WORKER, agree(90)).unwrap();
    assert_eq!(scenario.credits([STRANGER, WORKER, CREATOR]), [BOND, 900, 100]);
    assert_eq!(scenario.act(JURORS[0], vote(0)), Err(Refusal::NotAppealed));
}

#[test]
fn an_offer_is_void_once_a_push_or_a_merge_is_recorded() {
    let changes: [fn(&mut Scenario); 2] = [|it| it.pull(1).head = 2, |it| it.merge(1)];
    for change in changes {
        let mut scenario = Scenario::race(&[WORKER]);
        scenario.act(WORKER, agree(10)).unwrap();
        change(&mut scenario);
        scenario.record(1).unwrap();
        scenario.act(CREATOR, agree(10)).unwrap();
        assert_eq!(scenario.case().held(), REWARD);
    }
}
