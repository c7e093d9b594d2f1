//! Each audit of hearings can fail. Every test plays a hearing with one fault put into the contract.

use alloy_primitives::Address;
use escrow::{Action, Command, RecordKind, Refusal, Store};
use simulator::{Contract, Crowd, JURORS, OWNER, Step, check_hearings, juror, merge_bounty};

use crate::faults::*;
use crate::scene::*;

fn appeal() -> Action {
    Action::Appeal { grounds: "Look again.".into() }
}

fn answer() -> Action {
    Action::Answer { text: "Hear me.".into() }
}

fn vote() -> Action {
    Action::Vote { payout: 0, reason: "I looked.".into() }
}

fn act(action: Action) -> Command {
    Command::act(1, None, action)
}

/// An approval that the funder has appealed, on a roster of this many.
fn appealed(jurors: u8, contract: Contract) -> Scene {
    let mut scene = Scene::among(&(0..jurors).map(juror).collect::<Vec<_>>(), merge_bounty());
    scene.simulation.contract = contract;
    scene.enter(AUTHOR).merge(1).judge(1, 100).pay(FUNDER, 100, Some(1), appeal());
    scene
}

fn draw(scene: &mut Scene) -> Vec<Address> {
    scene.wait(1).simulation.world.now += 3;
    scene.act(STRANGER, Some(1), Action::Draw).simulation.case(1).entries[0]
        .open_hearing()
        .unwrap()
        .jurors
        .clone()
}

#[test]
fn with_no_fault_put_in_nothing_complains() {
    let mut scene = appealed(9, honest);
    assert!(crowds().all(|mut crowd| check_hearings(&scene.simulation, &mut crowd, 1)));
    let seats = draw(&mut scene);
    scene.act(AUTHOR, Some(1), answer()).act(seats[0], Some(1), vote()).act(seats[1], Some(1), vote());
    assert!(!check_hearings(&scene.simulation, &mut Crowd::new(0), 1));
}

#[test]
#[should_panic(expected = "nobody chose: the case draws from others than the roster at its funding")]
fn a_roster_that_is_swapped_as_a_case_opens_is_noticed() {
    let mut scene = on(|world, step, validators| {
        world.call(OWNER, 0, &Command::SetRoster(vec![AUTHOR, RIVAL, STRANGER]), validators)?;
        honest(world, step, validators)
    });
    let open = scene.simulation.step(FUNDER, Command::open(merge_bounty(), 1));
    let _ = scene.take(&Step { value: 1, ..open });
}

#[test]
#[should_panic(expected = "nobody chose: others sit than the beacon gave")]
fn a_draw_with_another_seed_is_noticed() {
    draw(&mut appealed(9, |world, step, validators| {
        // The audit overhears the step's validators, and the contract acts on another beacon.
        let (_, mut others) = (honest(&mut world.clone(), step, validators), step.validators.clone());
        others.forge.beacon.seed += 1;
        honest(world, step, &mut others)
    }));
}

#[test]
#[should_panic(expected = "nobody chose: the seed is another round's")]
fn a_seed_that_was_public_too_soon_is_noticed() {
    draw(&mut appealed(9, |world, step, validators| {
        let reply = honest(world, step, validators);
        if is(step, &Action::Draw) {
            validators.read_beacon(1);
        }
        reply
    }));
}

#[test]
#[should_panic(expected = "nobody chose: jurors are drawn before a draw is due")]
fn an_early_draw_is_noticed() {
    appealed(9, off_by!(2 * DAYS, Action::Draw)).act(AUTHOR, None, Action::Draw);
}

#[test]
#[should_panic(expected = "nobody chose: a draw is refused although the beacon is up")]
fn a_draw_that_is_held_back_is_noticed() {
    draw(&mut appealed(9, refusing!(Action::Draw, Refusal::BeaconUnreachable)));
}

#[test]
#[should_panic(expected = "votes without a seat")]
fn a_vote_by_a_juror_who_has_lost_their_seat_is_noticed() {
    let mut scene = appealed(9, off_by!(-2 * DAYS, vote()));
    let seats = draw(&mut scene);
    scene.wait(6).act(seats[0], Some(1), vote());
}

#[test]
#[should_panic(expected = "heard: the parties are given 216 hours to speak")]
fn too_little_time_to_speak_is_noticed() {
    let mut scene = on(off_by!(-5 * DAYS, Action::Evaluate));
    scene.enter(AUTHOR).merge(1).wait(5).judge(1, 0).pay(AUTHOR, 100, Some(1), appeal());
}

#[test]
#[should_panic(expected = "heard: the ruling is not that of the votes that count")]
fn a_ruling_before_the_other_side_has_spoken_is_noticed() {
    let mut scene = appealed(3, |world, step, validators| {
        let reply = honest(world, step, validators);
        if step.caller == JURORS[1] {
            world.call(AUTHOR, 0, &act(Action::Answer { text: String::new() }), validators)?;
        }
        reply
    });
    scene.act(JURORS[0], Some(1), vote()).act(JURORS[1], Some(1), vote());
}

#[test]
#[should_panic(expected = "answers, and is no party")]
fn an_answer_in_a_partys_name_is_noticed() {
    appealed(3, mistaking!(answer(), AUTHOR, act(answer()))).act(STRANGER, Some(1), answer());
}

#[test]
#[should_panic(expected = "record: someone's words are not in it")]
fn an_answer_that_is_taken_for_a_pass_is_noticed() {
    appealed(3, mistaking!(answer(), AUTHOR, act(Action::Answer { text: String::new() }))).act(
        AUTHOR,
        Some(1),
        answer(),
    );
}

#[test]
#[should_panic(expected = "record: entry 1 has lost a verdict, a hearing or someone's words")]
fn words_that_are_erased_later_are_noticed() {
    let mut scene = appealed(3, |world, step, validators| {
        let records = world.store.records.keys().copied();
        let grounds = records.filter(|key| key[2] == RecordKind::Statement as u8).collect::<Vec<_>>();
        let reply = honest(world, step, validators);
        grounds.iter().for_each(|key| world.store.write(key, &[]));
        reply
    });
    scene.wait(18).finalize(1);
}

#[test]
#[should_panic(expected = "cannot answer for free")]
fn a_party_who_cannot_speak_is_noticed() {
    let scene = appealed(3, refusing!(answer(), Refusal::ReasonTooLong));
    check_hearings(&scene.simulation, &mut Crowd::new(0), 1);
}

#[test]
#[should_panic(expected = "hearing in time: that on entry 1 of case 1 is open after 18 days")]
fn a_hearing_that_outlasts_its_date_is_noticed() {
    let scene = appealed(9, |world, step, validators| {
        world.store.written.clear();
        world.store.changed.clear();
        let reply = honest(&mut world.clone(), step, validators);
        // It reports that the hearing is closed, and stores nothing.
        if is(step, &Action::Release) { reply } else { honest(world, step, validators) }
    });
    crowds().for_each(|mut crowd| _ = check_hearings(&scene.simulation, &mut crowd, 1));
}
