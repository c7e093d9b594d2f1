//! No sequence of calls biases a draw.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::scenario::*;

const ROSTER: u8 = 10;
const FRIENDS: [Address; 2] = [juror(2), juror(7)];

/// A hearing on a partial verdict, with a rival in the race. It is not audited, since the crowd's draws are.
fn disputed(seed: u64) -> Scenario {
    let mut scenario = Scenario::with_jurors(ROSTER);
    scenario.is_audited = false;
    scenario.open(CREATOR, merge_bounty(), REWARD).unwrap();
    [WORKER, RIVAL].into_iter().for_each(|worker| _ = scenario.join(worker));
    scenario.land(1, 60);
    scenario.pay_on(1, WORKER, BOND, appeal()).unwrap();
    scenario.forge().beacon.seed = seed;
    scenario
}

/// Anything but a draw, a vote by a juror who may cast one, or a settlement. True if the call went through.
fn meddle(scenario: &mut Scenario, dice: &mut Rng) -> bool {
    let (anyone, friend) = (fresh(dice.u32(..9)), FRIENDS[dice.usize(..2)]);
    let (party, any_juror) = ([CREATOR, WORKER][dice.usize(..2)], juror(dice.u8(..ROSTER)));
    let caller = [party, party, friend, OWNER, RIVAL, anyone][dice.usize(..6)];
    let actions = [
        appeal(),
        flag(None),
        escalate(),
        answer("Hear me."),
        pass(),
        agree(if caller == CREATOR { 0 } else { 100 }),
        team(&[(caller, 50), (any_juror, 50)]),
        amend(merge_bounty().assigned_to(Some(any_juror))),
        Action::Cancel,
        Action::Claim,
        Action::Evaluate,
        Action::Finalize,
        Action::Fund,
        Action::Record,
        Action::Release,
        Action::Submit(pull(1)),
        Action::WithdrawSubmission,
    ];
    let result = match dice.u8(..14) {
        0 => scenario.send(caller, 1, Command::open(bounty(), 1)).map(drop),
        1 => scenario.send(OWNER, 0, Command::SetRoster(vec![FRIENDS[0], FRIENDS[1], anyone])).map(drop),
        2 => scenario.link(WORKER, [WORKER, any_juror][dice.usize(..2)]),
        3 => {
            (scenario.pull(1).worker, scenario.pull(1).head) = (Some(any_juror), dice.u64(..));
            scenario.record(1)
        }
        4 if !scenario.hearing().is_seated(any_juror, scenario.world().now) => {
            scenario.act_on(1, any_juror, vote(100))
        }
        5 => scenario.act_on(2, caller, Action::Draw),
        _ => {
            let action = actions[dice.usize(..actions.len())].clone();
            let value = if action.kind().is_payable() { BOND } else { 0 };
            match action.kind().scope() {
                Scope::Entry => scenario.pay_on(dice.u32(1..=2), caller, value, action),
                _ => scenario.pay(caller, value, action),
            }
        }
    };
    result.is_ok()
}

/// Takes the hearing to its next draw, with calls before and after the seed is public. Returns who is drawn.
fn draw_amid_calls(scenario: &Scenario, dice: &mut Rng, calls: &mut u32) -> Vec<Address> {
    let mut scenario = scenario.clone();
    let opens_at = scenario.hearing().next_draw().unwrap().opens_at;
    let span = 2 * (opens_at - scenario.world().now) + DAY;
    let mut times: Vec<Time> = (0..30).map(|_| scenario.world().now + dice.u64(..span)).collect();
    times.extend([opens_at - 1, opens_at]);
    times.sort_unstable();
    for time in times {
        scenario.simulation.world.now = time;
        *calls += u32::from(meddle(&mut scenario, dice));
        if time < opens_at {
            assert_eq!(scenario.act_on(1, WORKER, Action::Draw), Err(Refusal::DrawNotDue));
        }
    }
    scenario.act_on(1, [WORKER, CREATOR, OWNER, FRIENDS[0]][dice.usize(..4)], Action::Draw).unwrap();
    scenario.hearing().draws.pop().unwrap().jurors
}

#[test]
fn whatever_anyone_calls_before_or_after_the_seed_is_public_the_same_jurors_are_drawn() {
    let (mut dice, mut calls) = (Rng::with_seed(0), 0);
    for seed in 0..4 {
        let mut scenario = disputed(seed);
        for _first_and_replacement in 0..2 {
            let expected = scenario.clone().draw();
            for _ in 0..20 {
                assert_eq!(draw_amid_calls(&scenario, &mut dice, &mut calls), expected, "seed {seed}");
            }
            scenario.draw();
            scenario.votes(&[0]);
        }
    }
    assert!(calls > 1000, "only {calls} calls went through");
}

/// With 3,000 seeds a count's standard deviation is 25, so the tolerance of 100 is four of them.
#[test]
fn every_juror_is_drawn_equally_often_at_first_and_as_a_replacement() {
    let (hearing, mut counts) = (disputed(0), BTreeMap::<_, u32>::new());
    let mut friends_together = 0u32;
    for seed in 0..3000 {
        let mut scenario = hearing.clone();
        scenario.forge().beacon.seed = seed;
        for draw in 0..2 {
            let seats = scenario.draw();
            friends_together += u32::from(draw == 0 && FRIENDS.iter().all(|friend| seats.contains(friend)));
            seats.into_iter().for_each(|juror| *counts.entry((draw, juror)).or_default() += 1);
        }
    }
    assert_eq!(counts.len(), 2 * usize::from(ROSTER));
    assert!(counts.values().all(|count| count.abs_diff(900) <= 100), "{counts:?}");
    // One draw in 15 seats two given jurors of ten, and the standard deviation is 14.
    assert!(friends_together.abs_diff(200) <= 55, "{friends_together}");
}
