//! Storage of format 1, as the first build wrote it. Every later build must open all of it.
//!
//! The fixture is a calldata map: the contract's `slots`, its `balance`, the `time`, and the `views` that the
//! first build answered. It is never recorded again; a new format gets a fixture of its own.

use alloy_primitives::{B256, hex};
use escrow::{Milestone, Stage};
use simulator::{Coverage, Link, RandomCallers, World, leave_alone};

use crate::harness::*;
use crate::lockstep::run;

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/storage-format-1.calldata");

fn opened(dialect: Dialect) -> (Harness, Value) {
    let fixture = calldata::decode(&std::fs::read(FIXTURE).unwrap()).unwrap();
    let field = |name| fixture.get(name).unwrap();
    let mut harness = Harness::new(dialect);
    for (slot, bytes) in field("slots").as_map().unwrap().iter() {
        harness.kit.set_storage(harness.contract, slot.parse::<B256>().unwrap(), bytes.as_bytes().unwrap());
    }
    harness.kit.set_balance(harness.contract, field("balance").as_u128().unwrap());
    harness.kit.set_time(field("time").as_u64().unwrap());
    (harness, fixture)
}

/// Whether `new` has everything that `old` has. It may have more fields.
fn keeps(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Map(new), Value::Map(old)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| keeps(new, old)))
        }
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| keeps(new, old))
        }
        _ => new == old,
    }
}

fn cases(harness: &Harness) -> Vec<Case> {
    (1..=harness.ask(query::overview()).registry.case_count).map(|id| harness.case(id)).collect()
}

fn is_varied(cases: &[Case]) -> bool {
    let any = |test: &dyn Fn(&Milestone) -> bool| cases.iter().flat_map(|case| &case.milestones).any(test);
    Stage::ALL.iter().all(|stage| any(&|one| one.stage() == *stage))
        && any(&|one| paid_pull(one).is_some())
        && any(&|one| one.verdict.as_ref().is_some_and(|verdict| !verdict.readings.is_empty()))
        && any(&|one| one.hearing.as_ref().is_some_and(|hearing| hearing.ruling.is_some()))
        && any(&|one| !one.rejections.is_empty())
        && cases.iter().any(|case| case.funders.len() > 1)
        && cases.iter().flat_map(|case| &case.claim).any(|claim| claim.stake > 0)
}

fn paid_pull(milestone: &Milestone) -> Option<u64> {
    milestone.settlement.as_ref().filter(|settlement| settlement.paid > 0)?;
    Some(milestone.submission.as_ref()?.pin.as_ref()?.pull.as_ref()?.number)
}

#[test]
fn every_stored_field_is_read_and_every_view_answers_as_it_did() {
    for dialect in Dialect::ALL {
        let (harness, fixture) = opened(dialect);
        assert!(is_varied(&cases(&harness)));
        for view in fixture.get("views").unwrap().as_array().unwrap() {
            let [Value::Bytes(call), old] = view.as_array().unwrap() else { panic!("a call and its result") };
            let call = Call::decode(call).unwrap();
            assert!(keeps(&harness.view(&call).unwrap(), old), "{call:?}");
        }
        // The contract hands a case over as stored, so only reading and writing it shows a field that was dropped.
        for case in cases(&harness) {
            assert!(
                keeps(&case.to_value(), &harness.view(&query::case(case.id).call).unwrap()),
                "case {}",
                case.id
            );
        }
    }
}

#[test]
fn a_pull_request_that_was_paid_is_still_used_up() {
    let (mut harness, _) = opened(Dialect::V03);
    let paid = |case: Case| Some((case.milestones.iter().find_map(paid_pull)?, case));
    let (number, old) = cases(&harness).into_iter().find_map(paid).unwrap();
    let (source, source_url, worker) = (old.terms.source, old.terms.source_url, person(99));
    let terms =
        Terms { source, source_url, evidence: EvidenceKind::Pull, named_jurors: JURORS.to_vec(), ..bounty() };
    let open = Command::Open { terms: terms.assigned_to(Some(worker)), reward: 1 };
    let id = result(&harness.send(old.creator, &open, 1)).unwrap().as_u64().unwrap();
    harness.serve(Link::Commit(9), worker);
    assert_eq!(harness.act(worker, id, crate::outside::pull(number)), refused(Refusal::PullAlreadyUsed));
}

#[test]
fn everyone_gets_their_stored_money_out() {
    let (mut harness, _) = opened(Dialect::V03);
    let mut seen = World::new(&JURORS);
    (seen.now, seen.balance) = (harness.kit.time(), harness.balance());
    seen.store.cases = cases(&harness).into_iter().map(|case| (case.id, case)).collect();
    for party in RandomCallers::everyone() {
        seen.store.accounts.insert(party, harness.ask(query::account(party)));
        leave_alone(&mut seen, party, &mut |seen, command| {
            harness.kit.set_time(seen.now);
            harness.send(party, command, 0);
            seen.balance = harness.balance();
            if let Command::Act { case, .. } = command {
                seen.store.cases.insert(*case, harness.case(*case));
            }
        });
    }
    for account in RandomCallers::everyone() {
        harness.withdraw(account);
    }
    assert_eq!((harness.balance(), harness.ask(query::overview()).registry.owed()), (0, 0));
}

#[test]
fn a_record_that_cannot_be_read_stops_the_call_and_is_not_overwritten() {
    let mut harness = Harness::new(Dialect::V03);
    harness.write(WORKER, &call!("claim_task", 9u8), GEN).unwrap_err();
    let account = B256::right_padding_from(&[b"pw\x05", WORKER.as_slice()].concat());
    harness.kit.set_storage(harness.contract, account, &[2, 0, 0, 0, 0xff, 0xff]);
    let damaged = harness.kit.storage(harness.contract);
    assert_eq!(harness.kit.call(WORKER, harness.contract, &call!("claim_task", 9u8), 1).returned(), None);
    assert_eq!(harness.kit.storage(harness.contract), damaged);
}

#[test]
#[ignore = "records the fixture, and refuses to replace one"]
fn record_a_fixture_from_the_first_random_run_that_leaves_every_kind_of_state() {
    let is_enough = |world: &World| is_varied(&Vec::from_iter(world.store.cases.values().cloned()));
    let mut runs = (0..100).map(|seed| run(Dialect::V03, seed, &mut Coverage::default(), is_enough));
    let (harness, _) = runs.find(|(_, world)| is_enough(world)).unwrap();
    let mut calls = vec![query::page(None, 500).call, query::changes(0, 500).call, query::leaderboard().call];
    calls.push(call!("get_escrow_summary"));
    calls.extend(cases(&harness).iter().map(|case| call!("get_project", case.id)));
    for account in RandomCallers::everyone() {
        calls.extend([query::account(account).call, query::scores(account, 100).call]);
    }
    let answered = |call: &Call| {
        Value::from(vec![
            Value::Bytes(call.encode(harness.dialect.method_key())),
            harness.view(call).unwrap(),
        ])
    };
    let own_slots =
        harness.kit.storage(harness.contract).into_iter().filter(|(slot, _)| slot.starts_with(b"pw"));
    let fixture = Map::new()
        .with(
            "slots",
            own_slots.map(|(slot, bytes)| (hex::encode(slot), Value::Bytes(bytes))).collect::<Map>(),
        )
        .with("balance", harness.balance())
        .with("time", harness.kit.time())
        .with("views", calls.iter().map(answered).collect::<Vec<_>>());
    let mut file = std::fs::File::create_new(FIXTURE).unwrap();
    std::io::Write::write_all(&mut file, &calldata::encode(&fixture.into())).unwrap();
}
