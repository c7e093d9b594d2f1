//! The simulator's crowd, let loose on the contract and on the audited rules side by side.
//!
//! The contract's validators read the crowd's forge as GitHub would serve it. What their leader publishes is then
//! handed to the rules in memory, and the two must store the same bytes. `PROOFWORKS_CONTRACT_STEPS` lengthens the run.

use alloy_primitives::B256;
use escrow::{ActionKind, Brief, Declaration, Inspection, Judgement, Outcome, Validators, read};
use sandbox::Transfer;
use simulator::{Coverage, Crowd, Simulation, Step, setting, wind_up};

use crate::harness::*;

const QUICK_STEPS: u64 = 2000;
const STEPS_PER_SEED: u64 = 250;
/// For a run that has missed a rare action or event.
const SPARE_SEEDS: u64 = 40;
const EVENTS: [&str; 7] = [
    "settled by VALIDATORS",
    "settled by JURORS",
    "settled by AWARD",
    "refused with value",
    "account linked",
    "merged work paid among rivals",
    "line HELD",
];

struct Published(std::vec::IntoIter<Vec<u8>>);

impl Published {
    fn next<T: Codec>(&mut self) -> T {
        T::from_bytes(&self.0.next().expect("the contract asked its validators too")[1..]).unwrap()
    }
}

impl Validators for Published {
    fn inspect(&mut self, _: &Brief) -> Inspection {
        self.next()
    }

    fn judge(&mut self, _: &Brief) -> Judgement {
        self.next()
    }

    fn read_gist(&mut self, _: &str, _: Option<Address>) -> Result<Declaration, Refusal> {
        self.next()
    }

    fn read_beacon(&mut self, _: u64) -> Option<B256> {
        self.next()
    }
}

/// `None` if the validators did not agree, as they do not while their model is down.
fn take(harness: &mut Harness, simulation: &mut Simulation, step: &Step) -> Option<Result<Outcome, Refusal>> {
    let Step { now, caller, value, ref command, ref validators, .. } = *step;
    harness.kit.set_time(now);
    harness.serve(&validators.forge);
    harness.answer(validators.answer);
    let receipt = harness.send(caller, command, value);
    if !receipt.accepted {
        assert_eq!(value, 0, "no value rides on consensus");
        (simulation.world.now, simulation.forge) = (now, validators.forge.clone());
        return None;
    }

    let expected = simulation.take_with(step, &mut Published(receipt.published.clone().into_iter()));
    match expected {
        Ok(outcome) => assert_eq!(receipt.returned(), Some(&abi::reply(outcome, value)), "{step:?}"),
        Err(refusal) => assert_eq!(receipt.user_error(), Some(refusal.code()), "{step:?}"),
    }
    let transfer = match expected {
        Ok(Outcome::Withdrawn(value)) => vec![Transfer { to: caller, value }],
        _ => Vec::new(),
    };
    assert_eq!((receipt.transfers, harness.balance()), (transfer, simulation.world.balance), "{step:?}");
    Some(expected)
}

fn assert_same_records_and_views(harness: &Harness, simulation: &Simulation) {
    let (world, slots) = (&simulation.world, harness.kit.storage(harness.contract));
    for (key, record) in &world.store.records {
        // The testkit leaves out a slot's trailing zeros, and a record that shrank leaves its old end behind.
        let mut slot = slots.get(key).cloned().unwrap_or_default();
        slot.resize(4 + record.len(), 0);
        assert_eq!(slot, [&(record.len() as u32).to_le_bytes(), &record[..]].concat(), "{key:?}");
    }
    for address in simulation.accounts() {
        assert_eq!(harness.ask(query::account(address)), world.account(address));
        assert_eq!(harness.ask(query::scores(address, 100)), read::scores(&world.store, None, address, 100));
        assert_eq!(harness.ask(query::ledger(address, 0)), read::ledger(&world.store, address, 0, u32::MAX));
    }
    assert_eq!(harness.ask(query::leaderboard()), read::leaders(&world.store));
    for row in harness.ask(query::page(None, 500)).rows {
        let case = world.case(row.id);
        assert_eq!((&row, &harness.case(row.id)), (&case.summary(), &case));
        for method in ["get_task", "get_task_manifest", "get_project"] {
            harness.view(&call!(method, row.id)).unwrap();
        }
    }
}

fn follows_the_rules(dialect: Dialect, first_seed: u64) {
    let steps = setting("PROOFWORKS_CONTRACT_STEPS").unwrap_or(0).max(QUICK_STEPS);
    let mut coverage = Coverage::default();
    let actions = ActionKind::NAMES.iter().map(|name| format!("action {name}"));
    let wanted: Vec<String> = actions.chain(EVENTS.map(String::from)).collect();
    let last_seed = first_seed + steps.div_ceil(STEPS_PER_SEED);
    for seed in first_seed..last_seed + SPARE_SEEDS {
        if seed >= last_seed && wanted.iter().all(|name| coverage.0.contains_key(name)) {
            break;
        }
        println!("seed {seed}");
        let mut harness = Harness::with_roster(dialect, &Crowd::ROSTER);
        // The crowd has a beacon of its own.
        harness.kit.set_relays_down(normalize::beacon::RELAYS.len());
        let (mut simulation, mut crowd) = (Simulation::new(&Crowd::ROSTER), Crowd::new(seed));
        for _ in 0..STEPS_PER_SEED {
            let step = crowd.next(&simulation);
            // On the wire, an optional number of 0 is none, and the rules would not see the same call.
            if step.act().is_none_or(|act| act.milestone != Some(0) && act.entry != Some(0))
                && let Some(result) = take(&mut harness, &mut simulation, &step)
            {
                coverage.note(&simulation, &step, result);
            }
        }
        assert_same_records_and_views(&harness, &simulation);
        wind_up(&mut simulation, &mut |simulation, step| _ = take(&mut harness, simulation, step));
        assert_eq!(harness.balance(), 0, "once everyone has left, nothing stays behind");
    }
    coverage.require(wanted);
}

#[test]
fn the_contract_follows_the_rules_step_for_step_on_executor_v02() {
    follows_the_rules(Dialect::V02, 0);
}

#[test]
fn the_contract_follows_the_rules_step_for_step_on_executor_v03() {
    follows_the_rules(Dialect::V03, 1_000_000);
}
