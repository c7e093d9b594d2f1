//! Drawing jurors, and replacing those who are silent.

use simulator::Beacon;

use crate::scenario::*;

/// An approval that the creator has appealed, and in which both sides have spoken.
fn appealed(jurors: u8) -> Scenario {
    let mut scenario = Scenario::with_jurors(jurors).with_verdict(bounty(), 100);
    scenario.pay(CREATOR, BOND, appeal()).unwrap();
    scenario.hear(1);
    scenario
}

#[test]
fn with_no_more_jurors_than_seats_all_sit_at_once_and_the_beacon_is_not_asked() {
    let named = Terms { named_jurors: vec![RIVAL, MATE, BACKER], ..hire() };
    for (roster, terms, seats) in [(3, bounty(), JURORS), (9, named, [RIVAL, MATE, BACKER])] {
        let mut scenario = Scenario::with_jurors(roster).with_verdict(terms, 100);
        scenario.forge().beacon.is_down = true;
        scenario.pay(CREATOR, BOND, appeal()).unwrap();
        assert_eq!(scenario.hearing().draws, [Draw { at: START, round: None, jurors: seats.into() }]);
        scenario.wait(17 * DAY);
        assert_eq!(scenario.act(STRANGER, Action::Draw), Err(Refusal::NothingToDraw));
        scenario.rule(40);
        assert_eq!(scenario.payout(1), Some((40, Basis::Jurors)));
    }
}

#[test]
fn anyone_draws_three_jurors_with_the_first_round_a_day_after_the_hearing_opens() {
    assert_eq!(Scenario::judged(bounty(), 100).act(STRANGER, Action::Draw), Err(Refusal::NotAppealed));
    for (opened_after, round_after) in [(0, 0), (1, 3), (3, 3)] {
        let mut scenario = Scenario::with_jurors(9).with_verdict(bounty(), 100);
        scenario.wait(opened_after);
        scenario.pay(CREATOR, BOND, appeal()).unwrap();
        assert_eq!(scenario.offer(STRANGER, ActionKind::Draw).opens_at, Some(START + DAY + round_after));
        scenario.opens_after(DAY + round_after, Refusal::DrawNotDue, |it| it.act(STRANGER, Action::Draw));
        let Draw { round, jurors, .. } = &scenario.hearing().draws[0];
        assert_eq!((round.map(Beacon::published_at), jurors.len()), (Some(START + DAY + round_after), 3));
        assert_eq!(scenario.act(STRANGER, Action::Draw), Err(Refusal::DrawNotDue));
    }
}

#[test]
fn nobody_votes_before_the_draw_and_only_those_drawn_after_it() {
    let mut scenario = appealed(9);
    assert_eq!(scenario.act(juror(0), vote(0)), Err(Refusal::JurorsNotDrawn));
    assert_eq!(scenario.act(STRANGER, vote(0)), Err(Refusal::NotJuror));
    let seats = scenario.draw();
    for juror in (0..9).map(juror) {
        let expected = if seats.contains(&juror) { Ok(()) } else { Err(Refusal::NotJuror) };
        assert_eq!(scenario.clone().act(juror, vote(0)), expected);
    }
}

#[test]
fn a_beacon_that_is_down_only_puts_the_same_draw_off() {
    let mut scenario = appealed(9);
    let seats = scenario.clone().draw();
    scenario.forge().beacon.is_down = true;
    scenario.wait(6 * DAY);
    assert_eq!(scenario.act(STRANGER, Action::Draw), Err(Refusal::BeaconUnreachable));
    scenario.forge().beacon.is_down = false;
    assert_eq!(scenario.draw(), seats);
    assert_eq!(scenario.hearing().next_draw().unwrap().due_at, START + 11 * DAY);
}

#[test]
fn a_hearing_for_which_nobody_was_drawn_ends_on_its_date_and_the_verdict_stands() {
    let mut scenario = appealed(9);
    scenario.forge().beacon.is_down = true;
    scenario.opens_after(18 * DAY, Refusal::HearingOpen, |it| it.finalize(1));
    assert_eq!(scenario.credits([WORKER, CREATOR]), [REWARD, BOND]);
}

#[test]
fn two_silent_jurors_are_replaced_and_the_one_who_voted_is_counted_and_paid() {
    let mut scenario = appealed(9);
    let first = scenario.draw();
    scenario.act(first[1], vote(0)).unwrap();
    scenario.wait(5 * DAY - 1);
    assert_eq!(scenario.clone().act(first[0], vote(100)), Ok(()));
    scenario.wait(1);
    assert_eq!(scenario.act(first[0], vote(100)), Err(Refusal::JurorReplaced));
    scenario.opens_after(7 * DAY, Refusal::DrawNotDue, |it| it.act(STRANGER, Action::Draw));

    let seats = scenario.hearing().jurors;
    assert_eq!((seats.len(), seats[0]), (3, first[1]));
    assert!(seats[1..].iter().all(|juror| !first.contains(juror)));
    assert_eq!(scenario.act(first[2], vote(100)), Err(Refusal::JurorReplaced));
    scenario.act(seats[2], vote(0)).unwrap();
    assert_eq!(scenario.payout(1), Some((0, Basis::Jurors)));
    assert_eq!(scenario.credits([first[1], seats[2], first[0]]), [FEE / 2, FEE / 2, 0]);
}

#[test]
fn a_lone_vote_rules_and_earns_the_whole_fee_after_two_further_draws_stay_silent() {
    let mut scenario = appealed(12);
    let voter = scenario.draw()[0];
    scenario.act(voter, vote(20)).unwrap();
    scenario.draw();
    let last = scenario.draw()[0];
    assert_eq!(scenario.world().now, START + 13 * DAY);
    scenario.wait(5 * DAY - 1);
    assert_eq!(scenario.act(STRANGER, Action::Draw), Err(Refusal::NothingToDraw));
    assert_eq!(scenario.clone().act(last, vote(20)), Ok(()));
    assert_eq!(scenario.finalize(1), Err(Refusal::HearingOpen));
    scenario.wait(1);
    scenario.finalize(1).unwrap();
    assert_eq!((scenario.payout(1), scenario.credits([voter])), (Some((20, Basis::Jurors)), [FEE]));
}

#[test]
fn the_last_jurors_take_silent_seats_without_the_beacon_and_other_silent_ones_stay() {
    let mut scenario = appealed(4);
    let first = scenario.draw();
    scenario.forge().beacon.is_down = true;
    scenario.opens_after(6 * DAY, Refusal::DrawNotDue, |it| it.act(STRANGER, Action::Draw));
    let last = (0..4).map(juror).find(|juror| !first.contains(juror)).unwrap();
    assert_eq!(scenario.hearing().jurors, [first[1], first[2], last]);
    scenario.wait(11 * DAY);
    assert_eq!(scenario.act(STRANGER, Action::Draw), Err(Refusal::NothingToDraw));
    scenario.votes(&[0, 0]);
    assert_eq!(scenario.payout(1), Some((0, Basis::Jurors)));
}

#[test]
fn a_juror_keeps_a_seat_that_could_not_be_filled_before_the_end() {
    let mut scenario = appealed(9);
    scenario.wait(12 * DAY);
    scenario.draw();
    scenario.wait(6 * DAY - 1);
    assert_eq!(scenario.act(STRANGER, Action::Draw), Err(Refusal::NothingToDraw));
    scenario.votes(&[0, 0]);
    assert_eq!(scenario.payout(1), Some((0, Basis::Jurors)));
}

#[test]
fn no_draw_is_needed_while_two_votes_agree_and_an_outdated_vote_keeps_its_seat() {
    let mut scenario =
        Scenario::with_jurors(9).with_verdict(Terms { dispute_window: Some(10 * DAY), ..bounty() }, 100);
    scenario.pay(CREATOR, BOND, appeal()).unwrap();
    let first = scenario.draw();
    scenario.votes(&[0, 0]);
    scenario.wait(7 * DAY);
    assert_eq!(scenario.act(STRANGER, Action::Draw), Err(Refusal::NothingToDraw));
    scenario.act(WORKER, answer("It is all there.")).unwrap();
    let third = scenario.draw();
    assert_eq!(scenario.hearing().jurors, [first[0], first[1], third[0]]);
}

#[test]
fn each_hearing_of_a_case_has_its_own_jurors() {
    let mut scenario = Scenario::with_jurors(40);
    scenario.open(CREATOR, merge_bounty(), REWARD).unwrap();
    for worker in [WORKER, RIVAL] {
        let entry = scenario.join(worker);
        scenario.pay_on(entry, worker, BOND, escalate()).unwrap();
    }
    scenario.wait(DAY);
    let [first, second] = [1, 2].map(|entry| {
        scenario.act_on(entry, STRANGER, Action::Draw).unwrap();
        scenario.entry(entry).hearing.clone().unwrap().draws.remove(0)
    });
    assert_eq!(first.round, second.round);
    let outsider = *first.jurors.iter().find(|juror| !second.jurors.contains(juror)).unwrap();
    assert_eq!(scenario.act_on(2, outsider, vote(0)), Err(Refusal::NotJuror));
}

#[test]
fn a_full_roster_can_be_drawn_to_its_last_juror() {
    let is_last_drawn = |seed| {
        let mut scenario = Scenario::new();
        scenario.send(OWNER, 0, Command::SetRoster((0..50).map(fresh).collect())).unwrap();
        let mut scenario = scenario.with_verdict(bounty(), 100);
        scenario.forge().beacon.seed = seed;
        scenario.pay(CREATOR, BOND, appeal()).unwrap();
        (0..3).any(|_| scenario.draw().contains(&fresh(49)))
    };
    assert!((0..100).any(is_last_drawn));
}

#[test]
fn tiny_cases_turn_no_rotation_toward_anyones_friends() {
    let seats = |tiny_cases| {
        let mut scenario = Scenario::with_jurors(9).with_verdict(bounty(), 100);
        for _ in 0..tiny_cases {
            scenario.open(WORKER, bounty(), 1).unwrap();
        }
        assert_eq!(scenario.case().jurors, (0..9).map(juror).collect::<Vec<_>>());
        scenario.id = 1;
        scenario.pay(CREATOR, BOND, appeal()).unwrap();
        scenario.draw()
    };
    assert!((1..5).all(|tiny_cases| seats(tiny_cases) == seats(0)));
}

#[test]
fn a_roster_that_is_swapped_just_before_a_case_opens_is_refused_and_one_swapped_after_is_ignored() {
    let swap = Command::SetRoster(vec![RIVAL, MATE, BACKER]);
    let mut scenario = appealed(9);
    let seats = scenario.clone().draw();
    let roster_revision = Some(scenario.world().registry().roster_revision);
    scenario.send(OWNER, 0, swap).unwrap();
    let open = Command::Open { terms: Box::new(bounty()), reward: REWARD, roster_revision };
    assert_eq!(scenario.send(CREATOR, REWARD, open), Err(Refusal::RosterChanged));
    assert_eq!((scenario.credits([CREATOR]), scenario.draw()), ([REWARD], seats));
}

#[test]
fn nobody_who_can_be_drawn_funds_works_on_shares_in_or_flags_the_case() {
    let (mut scenario, last) = (Scenario::with_jurors(9), juror(8));
    scenario.open(CREATOR, bounty(), REWARD).unwrap();
    scenario.claim(WORKER);
    let refused = Err(Refusal::JurorCannotTakePart);
    assert_eq!(scenario.pay(last, REWARD, Action::Fund), refused);
    assert_eq!(scenario.act(last, Action::Claim), refused);
    assert_eq!(scenario.submit(last), refused);
    assert_eq!(scenario.act(WORKER, team(&[(WORKER, 50), (last, 50)])), refused);
    scenario.submit(WORKER).unwrap();
    scenario.judge(Answer::Pays(100)).unwrap();
    assert_eq!(scenario.pay(last, BOND, flag(None)), refused);
}

/// A merged pull request whose worker line names the first of four jurors.
fn paying_a_juror(sender: Address, payout: u8) -> Scenario {
    let mut scenario = Scenario::with_jurors(4);
    scenario.open(CREATOR, merge_bounty(), REWARD).unwrap();
    scenario.enter_new(sender, Pull::by(account_of(WORKER)).naming(juror(0))).unwrap();
    scenario.land(1, payout);
    scenario
}

#[test]
fn a_juror_who_sent_their_own_entry_or_its_appeal_is_left_out_of_the_draw() {
    for (sender, challenger) in [(juror(0), CREATOR), (STRANGER, juror(0))] {
        let mut scenario = paying_a_juror(sender, 60);
        scenario.pay(challenger, BOND, appeal()).unwrap();
        assert_eq!(scenario.hearing().jurors, [1, 2, 3].map(juror));
        assert_eq!(scenario.act(juror(0), vote(0)), Err(Refusal::NotJuror));
    }
}

#[test]
fn naming_a_juror_as_payee_does_not_strike_them_out_and_they_may_only_vote_0() {
    let mut scenario = paying_a_juror(WORKER, 100);
    scenario.pay(CREATOR, BOND, appeal()).unwrap();
    assert_eq!(scenario.hearing().undrawn, 0b1111);
    while !scenario.draw().contains(&juror(0)) {}
    assert_eq!(scenario.act(juror(0), vote(20)), Err(Refusal::JurorIsPayee));
    assert_eq!(scenario.act(juror(0), vote(0)), Ok(()));
}

#[test]
fn linking_to_a_seated_jurors_address_keeps_their_vote_against() {
    let mut scenario = Scenario::race(&[WORKER]);
    scenario.land(1, 100);
    scenario.pay(CREATOR, BOND, appeal()).unwrap();
    scenario.link(WORKER, JURORS[0]).unwrap();
    assert_eq!(scenario.act(JURORS[0], vote(100)), Err(Refusal::JurorIsPayee));
    scenario.rule(0);
    assert_eq!(scenario.payout(1), Some((0, Basis::Jurors)));
}
