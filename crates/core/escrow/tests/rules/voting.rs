use crate::scenario::*;

fn challenged(payout: u8, by: Address) -> Scenario {
    let mut scenario = Scenario::judged(bounty(), payout);
    scenario.pay(by, BOND, if by == STRANGER { flag(None) } else { appeal() }).unwrap();
    scenario.hear(1);
    scenario
}

#[test]
fn a_seated_juror_votes_once_for_a_bucket_with_a_reason() {
    assert_eq!(Scenario::judged(bounty(), 0).act(JURORS[0], vote(100)), Err(Refusal::NotAppealed));
    let mut scenario = challenged(0, WORKER);
    for caller in [OWNER, CREATOR, WORKER] {
        assert_eq!(scenario.act(caller, vote(100)), Err(Refusal::NotJuror));
    }
    assert_eq!(scenario.act(JURORS[0], vote(50)), Err(Refusal::InvalidJuryDecision));
    assert_eq!(
        scenario.act(JURORS[0], Action::Vote { payout: 0, reason: String::new() }),
        Err(Refusal::ReasonRequired)
    );
    scenario.act(JURORS[0], vote(100)).unwrap();
    assert_eq!(scenario.act(JURORS[0], vote(100)), Err(Refusal::AlreadyVoted));
    assert_eq!(scenario.status(), Status::Appealed);
}

#[test]
fn two_equal_votes_rule_and_anyone_may_then_finalize() {
    let mut scenario = challenged(0, WORKER);
    scenario.rule(100);
    assert_eq!((scenario.status(), scenario.payout(1)), (Status::Approved, Some((100, Basis::Jurors))));
    assert_eq!(scenario.entry(1).verdict().unwrap().decision, Decision::Reject);
    assert_eq!(scenario.act(JURORS[2], vote(0)), Err(Refusal::NotAppealed));
    scenario.act(STRANGER, Action::Finalize).unwrap();
    assert_eq!(scenario.credits([WORKER, CREATOR]), [REWARD - FEE + BOND, 0]);
}

#[test]
fn three_votes_give_their_median_in_any_order() {
    for (votes, median) in
        [([20, 60, 100], 60), ([100, 20, 60], 60), ([60, 100, 20], 60), ([0, 100, 0], 0), ([0, 80, 80], 80)]
    {
        let mut scenario = challenged(0, WORKER);
        JURORS.into_iter().zip(votes).for_each(|(juror, payout)| scenario.act(juror, vote(payout)).unwrap());
        assert_eq!(
            (scenario.payout(1), scenario.credits(JURORS)),
            (Some((median, Basis::Jurors)), [8, 6, 6])
        );
    }
}

#[test]
fn a_correct_flagger_gets_the_whole_bond_back() {
    let mut scenario = challenged(100, STRANGER);
    scenario.rule(80);
    scenario.settle();
    assert_eq!(scenario.credits([STRANGER, WORKER, CREATOR]), [BOND, 784, 196]);
}

#[test]
fn jurors_earn_the_same_whoever_wins() {
    for ruling in [0, 60, 100] {
        let mut scenario = challenged(60, WORKER);
        scenario.rule(ruling);
        assert_eq!(scenario.credits(JURORS), [FEE / 2, FEE / 2, 0]);
    }
}

#[test]
fn a_failed_bond_pays_the_jurors_and_goes_to_the_other_side() {
    for (by, ruling, other) in
        [(WORKER, 60, CREATOR), (WORKER, 20, CREATOR), (CREATOR, 60, WORKER), (STRANGER, 100, WORKER)]
    {
        let mut scenario = challenged(60, by);
        scenario.rule(ruling);
        assert_eq!((scenario.credits([by, other]), scenario.case().held()), ([0, BOND - FEE], REWARD));
    }
}

#[test]
fn joined_challenges_are_each_judged_by_their_own_direction() {
    for (ruling, expected) in
        [(80, [2 * BOND - FEE, 0]), (40, [0, 2 * BOND - FEE]), (60, [BOND - FEE / 2; 2])]
    {
        let mut scenario = challenged(60, WORKER);
        scenario.pay(CREATOR, BOND, appeal()).unwrap();
        scenario.rule(ruling);
        assert_eq!((scenario.credits([WORKER, CREATOR]), scenario.case().held()), (expected, REWARD));
    }
}

#[test]
fn when_jurors_vanish_the_verdict_stands_and_bonds_return() {
    let mut scenario = challenged(100, STRANGER);
    scenario.wait(18 * DAY);
    assert_eq!(scenario.act(JURORS[1], vote(0)), Err(Refusal::NotAppealed));
    scenario.act(STRANGER, Action::Finalize).unwrap();
    assert_eq!(scenario.credits([STRANGER, WORKER, JURORS[0]]), [BOND, REWARD, 0]);
}

#[test]
fn at_a_hearings_end_the_vote_nearest_the_verdict_decides_or_else_the_lower() {
    for (votes, ruling, fees) in
        [(&[0][..], 0, [FEE, 0, 0]), (&[0, 80], 80, [10, 10, 0]), (&[100, 20], 20, [10, 10, 0])]
    {
        let mut scenario = challenged(60, STRANGER);
        JURORS.into_iter().zip(votes).for_each(|(juror, payout)| scenario.act(juror, vote(*payout)).unwrap());
        scenario.opens_after(18 * DAY, Refusal::HearingOpen, |it| it.finalize(1));
        assert_eq!((scenario.payout(1), scenario.credits(JURORS)), (Some((ruling, Basis::Jurors)), fees));
    }
}

#[test]
fn a_juror_who_wrote_the_pull_request_has_no_vote_on_it() {
    let mut scenario = Scenario::race(&[JURORS[2]]);
    scenario.land(1, 100);
    scenario.pay(CREATOR, BOND, appeal()).unwrap();
    assert_eq!(scenario.act(JURORS[2], vote(100)), Err(Refusal::NotJuror));
}

#[test]
fn verdicts_grounds_and_votes_stay_readable_after_a_milestone_reopens_and_settles() {
    let mut scenario = Scenario::race(&[RIVAL, WORKER]);
    scenario.land(1, 100);
    scenario.pay(CREATOR, BOND, appeal()).unwrap();
    scenario.rule(0);
    scenario.finalize(1).unwrap();
    scenario.land(2, 100);
    scenario.settle();
    let entry = scenario.entry(1);
    let said: Vec<_> = entry.statements.iter().map(|it| (it.by, it.vote, it.text.as_str())).collect();
    assert_eq!(
        said,
        [
            (CREATOR, None, "Look again."),
            (JURORS[0], Some(0), "I looked."),
            (JURORS[1], Some(0), "I looked.")
        ]
    );
    assert_eq!((entry.verdict().unwrap().payout, entry.hearing.as_ref().unwrap().ruling), (100, Some(0)));
}

#[test]
fn a_case_that_jurors_reject_reopens_with_what_their_fee_left() {
    let mut scenario = Scenario::judged(Terms { reopen_on_rejection: true, ..bounty() }, 100);
    scenario.pay(CREATOR, BOND, appeal()).unwrap();
    scenario.rule(0);
    scenario.settle();
    assert_eq!((scenario.status(), scenario.case().summary().held), (Status::Open, REWARD - FEE));
    scenario.complete(RIVAL, 100);
    assert_eq!(scenario.credits([RIVAL]), [REWARD - FEE]);
}

#[test]
fn a_hearing_stays_with_its_own_verdict_and_words_when_the_entry_is_judged_and_heard_anew() {
    let mut scenario = Scenario::race(&[RIVAL, WORKER]);
    scenario.land(1, 60);
    scenario.land(2, 20);
    scenario.pay_on(2, WORKER, BOND, appeal()).unwrap();
    scenario.act_on(2, CREATOR, answer("It is half done.")).unwrap();
    scenario.rule(40);
    scenario.wait(DAY);
    scenario.finalize(1).unwrap();
    assert_eq!((scenario.payout(2), scenario.entry(2).hearings().count()), (None, 1));
    scenario.judge_on(2, Answer::Pays(100)).unwrap();
    scenario.pay_on(2, CREATOR, BOND, appeal()).unwrap();
    scenario.rule(80);
    scenario.finalize(2).unwrap();

    let entry = scenario.entry(2);
    let record = entry.hearings().map(|hearing| {
        let speakers: Vec<Address> = entry.statements_in(hearing).iter().map(|it| it.by).collect();
        (entry.verdict_in(hearing).unwrap().payout, speakers, hearing.ruling)
    });
    let [a, b, _] = JURORS;
    assert_eq!(
        record.collect::<Vec<_>>(),
        [(20, vec![WORKER, CREATOR, a, b], Some(40)), (100, vec![CREATOR, a, b], Some(80))]
    );
}

#[test]
fn a_lapsed_escalation_stays_in_the_record_beside_the_verdict_that_came_after() {
    let mut scenario = Scenario::race(&[WORKER]);
    scenario.pay(WORKER, BOND, escalate()).unwrap();
    scenario.wait(18 * DAY);
    scenario.land(1, 100);
    let entry = scenario.entry(1);
    let [hearing] = entry.hearings().collect::<Vec<_>>()[..] else { panic!("it has had one hearing") };
    assert_eq!((entry.verdict_in(hearing), entry.statements_in(hearing).len()), (None, 1));
}

/// What a preview of this vote gives each of these.
fn previewed<const N: usize>(scenario: &Scenario, payout: u8, accounts: [Address; N]) -> [Wei; N] {
    let lines = scenario.case().preview(0, Some(1), payout, scenario.world().now).lines;
    accounts
        .map(|account| lines.iter().filter(|it| it.to == Purse::Credit.of(account)).map(|it| it.amount).sum())
}

#[test]
fn a_preview_shows_the_ruling_that_the_remaining_votes_can_really_give() {
    let accounts = [WORKER, CREATOR, JURORS[0], JURORS[1], JURORS[2]];
    for (cast, payout, ruling) in
        [(&[0, 40][..], 100, 40), (&[40, 80], 0, 40), (&[0], 100, 100), (&[], 60, 60)]
    {
        let mut scenario = challenged(0, WORKER);
        scenario.votes(cast);
        let preview = previewed(&scenario, payout, accounts);
        for juror in &JURORS[cast.len()..if cast.is_empty() { 2 } else { 3 }] {
            scenario.act(*juror, vote(payout)).unwrap();
        }
        scenario.finalize(1).unwrap();
        assert_eq!((scenario.entry(1).percent(), scenario.credits(accounts)), (ruling, preview));
    }
}

#[test]
fn a_preview_pays_no_juror_who_has_yet_to_be_drawn_or_has_lost_their_seat() {
    let mut scenario = Scenario::with_jurors(9).with_verdict(bounty(), 0);
    scenario.pay(WORKER, BOND, appeal()).unwrap();
    assert_eq!(previewed(&scenario, 100, [WORKER, Address::ZERO]), [REWARD - FEE + BOND, FEE]);
    let seats = scenario.draw();
    scenario.votes(&[100]);
    scenario.wait(5 * DAY);
    assert_eq!(
        previewed(&scenario, 100, [seats[0], seats[1], seats[2], Address::ZERO]),
        [FEE / 2, 0, 0, FEE / 2]
    );
}
