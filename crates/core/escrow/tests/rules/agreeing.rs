use crate::desk::*;

#[test]
fn the_parties_settle_on_any_split_at_any_stage() {
    let mut revising = Desk::submitted(staked());
    revising.judge(Answer::Revision).unwrap();
    for mut desk in [Desk::claimed(staked()), Desk::submitted(staked()), revising, Desk::judged(staked(), 0)]
    {
        desk.act(WORKER, agree(35)).unwrap();
        desk.act(CREATOR, agree(35)).unwrap();
        assert_eq!(desk.award(), Some((35, Basis::Agreement)));
        assert_eq!(desk.credits([WORKER, CREATOR]), [350 + STAKE, 650]);
    }
}

#[test]
fn an_agreement_needs_a_worker_a_party_and_a_percentage() {
    assert_eq!(Desk::opened(bounty()).act(CREATOR, agree(100)), Err(Refusal::NoWorker));
    let mut desk = Desk::claimed(bounty());
    assert_eq!(desk.act(STRANGER, agree(50)), Err(Refusal::OnlyParties));
    assert_eq!(desk.act(CREATOR, agree(101)), Err(Refusal::InvalidPayout));
}

#[test]
fn the_creator_cannot_agree_a_co_funders_money_away() {
    let mut desk = Desk::claimed(bounty());
    desk.pay(BACKER, 9000, Action::Fund).unwrap();
    for caller in [CREATOR, WORKER, CREATOR, WORKER] {
        desk.act(caller, agree(100)).unwrap();
    }
    desk.act(BACKER, agree(50)).unwrap();
    assert_eq!(desk.case().held(), 10_000);
    desk.act(BACKER, agree(100)).unwrap();
    assert_eq!(desk.credits([WORKER]), [10_000]);
}

#[test]
fn nobody_is_held_to_an_offer_that_was_taken_back_or_made_on_other_facts() {
    let changes: [fn(&mut Desk); 5] = [
        |desk| desk.act(CREATOR, Action::Agree { payout: None }).unwrap(),
        |desk| desk.submit(WORKER).unwrap(),
        |desk| desk.pay(CREATOR, REWARD, Action::Fund).unwrap(),
        |desk| desk.act(WORKER, team(&[(MATE, 100)])).unwrap(),
        |desk| {
            desk.wait(8 * DAY);
            desk.claim(WORKER);
        },
    ];
    for change in changes {
        let mut desk = Desk::claimed(bounty());
        desk.act(CREATOR, agree(80)).unwrap();
        change(&mut desk);
        desk.act(WORKER, agree(80)).unwrap();
        assert_eq!(desk.milestone().proposals, [Proposal { by: WORKER, payout: 80 }]);
    }
}

#[test]
fn an_offer_does_not_outlive_a_verdict_or_a_settlement() {
    let mut desk = Desk::submitted(bounty());
    desk.act(WORKER, agree(20)).unwrap();
    desk.judge(Answer::Pays(100)).unwrap();
    desk.act(CREATOR, agree(20)).unwrap();
    desk.settle();
    assert_eq!((desk.credits([WORKER]), &desk.milestone().proposals[..]), ([REWARD], &[][..]));
}

#[test]
fn an_agreement_ends_a_hearing_and_returns_its_bonds() {
    let mut desk = Desk::judged(bounty(), 100);
    desk.pay(STRANGER, BOND, flag(None)).unwrap();
    desk.act(CREATOR, agree(90)).unwrap();
    desk.act(WORKER, agree(90)).unwrap();
    assert_eq!(desk.credits([STRANGER, WORKER, CREATOR]), [BOND, 900, 100]);
    assert_eq!(desk.act(JURORS[0], vote(0)), Err(Refusal::NotAppealed));
}
