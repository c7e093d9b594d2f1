use crate::desk::*;

const FEE: Wei = 20;

fn challenged(payout: u8, by: Address) -> Desk {
    let mut desk = Desk::judged(bounty(), payout);
    desk.pay(by, BOND, if by == STRANGER { flag(None) } else { appeal() }).unwrap();
    desk
}

#[test]
fn a_seated_juror_votes_once_for_a_bucket_with_a_reason() {
    assert_eq!(Desk::judged(bounty(), 0).act(JURORS[0], vote(100)), Err(Refusal::NotAppealed));
    let mut desk = challenged(0, WORKER);
    for caller in [OWNER, CREATOR, WORKER] {
        assert_eq!(desk.act(caller, vote(100)), Err(Refusal::NotJuror));
    }
    assert_eq!(desk.act(JURORS[0], vote(50)), Err(Refusal::InvalidJuryDecision));
    assert_eq!(
        desk.act(JURORS[0], Action::Vote { payout: 0, reason: String::new() }),
        Err(Refusal::ReasonRequired)
    );
    desk.act(JURORS[0], vote(100)).unwrap();
    assert_eq!(desk.act(JURORS[0], vote(100)), Err(Refusal::AlreadyVoted));
    assert_eq!(desk.status(), Status::Appealed);
}

#[test]
fn two_equal_votes_rule_and_anyone_may_then_finalize() {
    let mut desk = challenged(0, WORKER);
    desk.rule(100);
    assert_eq!((desk.status(), desk.award()), (Status::Approved, Some((100, Basis::Jurors))));
    assert_eq!(desk.milestone().verdict.as_ref().unwrap().decision, Decision::Reject);
    assert_eq!(desk.act(JURORS[2], vote(0)), Err(Refusal::NotAppealed));
    desk.act(STRANGER, Action::Finalize).unwrap();
    assert_eq!(desk.credits([WORKER, CREATOR]), [REWARD - FEE + BOND, 0]);
}

#[test]
fn three_votes_give_their_median_in_any_order() {
    for (votes, median) in
        [([20, 60, 100], 60), ([100, 20, 60], 60), ([60, 100, 20], 60), ([0, 100, 0], 0), ([0, 80, 80], 80)]
    {
        let mut desk = challenged(0, WORKER);
        JURORS.into_iter().zip(votes).for_each(|(juror, payout)| desk.act(juror, vote(payout)).unwrap());
        assert_eq!((desk.award(), desk.credits(JURORS)), (Some((median, Basis::Jurors)), [8, 6, 6]));
    }
}

#[test]
fn a_correct_flagger_gets_the_whole_bond_back() {
    let mut desk = challenged(100, STRANGER);
    desk.rule(80);
    desk.settle();
    assert_eq!(desk.credits([STRANGER, WORKER, CREATOR]), [BOND, 784, 196]);
}

#[test]
fn jurors_earn_the_same_whoever_wins() {
    for ruling in [0, 60, 100] {
        let mut desk = challenged(60, WORKER);
        desk.rule(ruling);
        assert_eq!(desk.credits(JURORS), [FEE / 2, FEE / 2, 0]);
    }
}

#[test]
fn a_failed_bond_pays_the_jurors_and_goes_to_the_other_side() {
    for (by, ruling, other) in
        [(WORKER, 60, CREATOR), (WORKER, 20, CREATOR), (CREATOR, 60, WORKER), (STRANGER, 100, WORKER)]
    {
        let mut desk = challenged(60, by);
        desk.rule(ruling);
        assert_eq!((desk.credits([by, other]), desk.case().held()), ([0, BOND - FEE], REWARD));
    }
}

#[test]
fn joined_challenges_are_each_judged_by_their_own_direction() {
    for (ruling, expected) in
        [(80, [2 * BOND - FEE, 0]), (40, [0, 2 * BOND - FEE]), (60, [BOND - FEE / 2; 2])]
    {
        let mut desk = challenged(60, WORKER);
        desk.pay(CREATOR, BOND, appeal()).unwrap();
        desk.rule(ruling);
        assert_eq!((desk.credits([WORKER, CREATOR]), desk.case().held()), (expected, REWARD));
    }
}

#[test]
fn when_jurors_vanish_the_verdict_stands_and_bonds_return() {
    let mut desk = challenged(100, STRANGER);
    desk.act(JURORS[0], vote(0)).unwrap();
    desk.wait(7 * DAY);
    assert_eq!(desk.act(JURORS[1], vote(0)), Err(Refusal::NotAppealed));
    desk.act(STRANGER, Action::Finalize).unwrap();
    assert_eq!(desk.credits([STRANGER, WORKER, JURORS[0]]), [BOND, REWARD, 0]);
}

#[test]
fn a_case_that_jurors_reject_reopens_with_what_their_fee_left() {
    let mut desk = Desk::judged(Terms { reopen_on_rejection: true, ..bounty() }, 100);
    desk.pay(CREATOR, BOND, appeal()).unwrap();
    desk.rule(0);
    desk.settle();
    assert_eq!((desk.status(), desk.case().summary().held), (Status::Open, REWARD - FEE));
    desk.complete(RIVAL, 100);
    assert_eq!(desk.credits([RIVAL]), [REWARD - FEE]);
}
