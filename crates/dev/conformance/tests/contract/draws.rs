//! Drawing jurors, with the validators reading the beacon for themselves.

use std::cell::RefCell;
use std::rc::Rc;

use alloy_primitives::B256;
use escrow::Hearing;
use normalize::beacon::RELAYS;
use sandbox::{Leader, Response, VALIDATORS};
use serde_json::json;

use crate::harness::*;

fn roster() -> Vec<Address> {
    (100..150).map(person).collect()
}

fn hearing(harness: &Harness) -> Hearing {
    harness.case(1).entries[0].hearing.clone().unwrap()
}

fn wait_for_draw(harness: &mut Harness) -> u64 {
    let next = hearing(harness).needed_draw().unwrap();
    harness.kit.set_time(next.opens_at);
    next.round.unwrap()
}

/// The funder has appealed an approval, and the worker has answered.
fn appealed(dialect: Dialect) -> Harness {
    let mut harness = Harness::with_roster(dialect, &roster());
    harness.open(bounty());
    harness.act(WORKER, 1, done()).unwrap();
    harness.act(WORKER, 1, Action::Evaluate).unwrap();
    let appeal = Command::act(1, None, Action::Appeal { grounds: "It only says so.".into() });
    result(&harness.send(CREATOR, &appeal, GEN / 10)).unwrap();
    // Only an empty text is a pass, so that a blank field does not cost a party their word.
    assert_eq!(harness.act(WORKER, 1, Action::Answer { text: " ".into() }), refused(Refusal::ReasonRequired));
    harness.act(WORKER, 1, Action::Answer { text: "That is what was asked.".into() }).unwrap();
    harness
}

fn due(dialect: Dialect) -> (Harness, u64) {
    let mut harness = appealed(dialect);
    let round = wait_for_draw(&mut harness);
    (harness, round)
}

fn honest_jurors(dialect: Dialect) -> Vec<Address> {
    let (mut harness, _) = due(dialect);
    harness.act(STRANGER, 1, Action::Draw).unwrap();
    hearing(&harness).jurors
}

fn vote(payout: u8) -> Action {
    Action::Vote { payout, reason: "As I read it.".into() }
}

fn relay_reply(round: u64, randomness: u8) -> Response {
    Response::new(
        200,
        json!({"round": round, "randomness": format!("{randomness:02x}").repeat(32)}).to_string(),
    )
}

fn published(randomness: Option<B256>) -> Vec<u8> {
    [vec![0], calldata::encode(&randomness.to_value())].concat()
}

#[test]
fn validators_agree_on_the_round_and_the_jurors_it_seats_rule() {
    for dialect in Dialect::ALL {
        let mut harness = appealed(dialect);
        let next = hearing(&harness).needed_draw().unwrap();
        harness.kit.set_time(next.opens_at - 1);
        assert_eq!(harness.act(STRANGER, 1, Action::Draw), refused(Refusal::DrawNotDue));
        assert_eq!(harness.act(roster()[0], 1, vote(0)), refused(Refusal::JurorsNotDrawn));
        harness.kit.advance(1);
        let draw = harness.attempt(STRANGER, 1, Action::Draw);
        assert_eq!(
            (draw.rounds.len(), draw.rounds[0].votes, draw.published.len()),
            (1, [true; VALIDATORS], 1)
        );
        let Hearing { jurors, draws, .. } = hearing(&harness);
        assert_eq!((jurors.len(), draws[0].round), (3, next.round));
        assert_eq!(harness.act(STRANGER, 1, Action::Draw), refused(Refusal::DrawNotDue));

        let unseated = roster().into_iter().find(|juror| !jurors.contains(juror)).unwrap();
        assert_eq!(harness.act(unseated, 1, vote(0)), refused(Refusal::NotJuror));
        jurors[..2].iter().for_each(|&juror| harness.act(juror, 1, vote(100)).unwrap());
        harness.act(WORKER, 1, Action::Finalize).unwrap();
        assert_eq!([WORKER, jurors[0], jurors[2]].map(|it| harness.credit(it) > 0), [true, true, false]);
    }
}

#[test]
fn the_beacon_decides_who_sits_and_the_sender_and_the_hour_do_not() {
    for dialect in Dialect::ALL {
        let (mut late, _) = due(dialect);
        late.kit.advance(3 * DAY + 1);
        late.act(CREATOR, 1, Action::Draw).unwrap();
        assert_eq!(hearing(&late).jurors, honest_jurors(dialect));

        let (mut other, round) = due(dialect);
        other.kit.set_relays_down(RELAYS.len());
        other.kit.on_web(move |_, _| Ok(relay_reply(round, 7)));
        other.act(STRANGER, 1, Action::Draw).unwrap();
        assert_ne!(hearing(&other).jurors, honest_jurors(dialect));
    }
}

#[test]
fn a_leader_can_neither_choose_the_seed_nor_hide_it() {
    for dialect in Dialect::ALL {
        for bytes in [published(Some(B256::repeat_byte(7))), published(None), vec![0, 0xff], b"\x01no".into()]
        {
            let (mut harness, _) = due(dialect);
            harness.kit.set_leader(Leader::Publishes { bytes: bytes.clone(), rounds: u8::MAX });
            assert!(!harness.attempt(STRANGER, 1, Action::Draw).accepted, "{bytes:?}");
            assert_eq!(hearing(&harness).draws, []);
            harness.kit.set_leader(Leader::Publishes { bytes, rounds: 3 });
            assert_eq!(harness.attempt(STRANGER, 1, Action::Draw).rounds.len(), 4);
            assert_eq!(hearing(&harness).jurors, honest_jurors(dialect));
        }
    }
}

#[test]
fn a_relay_that_lies_to_the_leader_seats_nobody() {
    for dialect in Dialect::ALL {
        let (mut harness, round) = due(dialect);
        harness.kit.set_relays_down(1);
        harness.kit.on_web(move |_, role| match role {
            Role::Leader | Role::Validator(0 | 1) => Ok(relay_reply(round, 7)),
            Role::Validator(_) => Err("Connection refused.".into()),
        });
        let draw = harness.attempt(STRANGER, 1, Action::Draw);
        assert_eq!((draw.accepted, draw.rounds[0].votes), (false, [true, true, false, false, false]));
    }
}

#[test]
fn the_second_relay_seats_the_same_jurors() {
    for dialect in Dialect::ALL {
        let (mut harness, round) = due(dialect);
        let failed = Rc::new(RefCell::new(Vec::new()));
        let log = failed.clone();
        harness.kit.set_relays_down(1);
        harness.kit.on_web(move |request, role| {
            log.borrow_mut().push(request.url.clone());
            if role == Role::Leader { Err("Connection refused.".into()) } else { Ok(Response::new(502, "")) }
        });
        harness.act(STRANGER, 1, Action::Draw).unwrap();
        assert_eq!(hearing(&harness).jurors, honest_jurors(dialect));
        let url = format!("{}/{}/public/{round}", RELAYS[0], normalize::beacon::CHAIN_HASH);
        assert_eq!(failed.take(), vec![url; 1 + VALIDATORS]);
    }
}

#[test]
fn silent_jurors_are_replaced_from_a_later_round() {
    for dialect in Dialect::ALL {
        let (mut harness, first_round) = due(dialect);
        harness.act(STRANGER, 1, Action::Draw).unwrap();
        let first = hearing(&harness).jurors;
        harness.act(first[0], 1, vote(0)).unwrap();
        assert!(wait_for_draw(&mut harness) > first_round);
        harness.act(STRANGER, 1, Action::Draw).unwrap();
        assert_eq!(harness.act(first[1], 1, vote(0)), refused(Refusal::JurorReplaced));
        let second = hearing(&harness).jurors;
        assert_eq!(
            second.iter().map(|juror| first.contains(juror)).collect::<Vec<_>>(),
            [true, false, false]
        );
        harness.act(second[2], 1, vote(0)).unwrap();
        assert_eq!(hearing(&harness).ruling, Some(0));
    }
}

#[test]
fn with_the_beacon_gone_the_hearing_ends_by_its_date_and_the_verdict_stands() {
    for dialect in Dialect::ALL {
        let (mut harness, _) = due(dialect);
        harness.kit.set_relays_down(RELAYS.len());
        assert_eq!(harness.act(STRANGER, 1, Action::Draw), refused(Refusal::BeaconUnreachable));
        harness.kit.set_time(hearing(&harness).ends_at() - 1);
        assert!(harness.act(WORKER, 1, Action::Finalize).is_err());
        harness.kit.advance(1);
        harness.act(WORKER, 1, Action::Finalize).unwrap();
        assert_eq!(
            (harness.withdraw(WORKER), harness.withdraw(CREATOR), harness.balance()),
            (GEN, GEN / 10, 0)
        );
    }
}
