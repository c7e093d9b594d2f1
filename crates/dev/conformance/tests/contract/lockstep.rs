//! The simulator's random calls, made on the contract and on the audited rules side by side.
//!
//! The contract's validators read a scripted web and model. What their leader publishes is then handed to the
//! rules in memory, and the two must end each step in the same state. `PROOFWORKS_CONTRACT_STEPS` lengthens the run.

use escrow::{ActionKind, Brief, Inspection, Judgement, Outcome, Validators};
use sandbox::Transfer;
use simulator::{Coverage, RandomCallers, ScriptedValidators, Step, World, leave_alone, setting};

use crate::harness::*;

const QUICK_STEPS: u64 = 1000;
const STEPS_PER_SEED: u64 = 250;

struct Published(Vec<Vec<u8>>);

impl Published {
    fn next<T: Codec>(&mut self) -> T {
        T::from_bytes(&self.0.pop().expect("the contract asked its validators too")[1..]).unwrap()
    }
}

impl Validators for Published {
    fn inspect(&mut self, _: &Brief) -> Inspection {
        self.next()
    }

    fn judge(&mut self, _: &Brief) -> Judgement {
        self.next()
    }
}

fn take(harness: &mut Harness, world: &mut World, step: &Step) -> Result<Outcome, Refusal> {
    let Step { now, caller, value, ref command, ref validators } = *step;
    let (id, author) = match command {
        Command::Act { case, action: Action::Evaluate, .. } => {
            (*case, world.store.cases.get(case).and_then(Case::worker).unwrap_or(caller))
        }
        Command::Act { case, .. } => (*case, caller),
        _ => (world.store.registry.case_count + 1, caller),
    };
    world.now = now;
    harness.kit.set_time(now);
    harness.serve(validators.link, author);
    harness.answer(validators.answer);

    let receipt = harness.send(caller, command, value);
    let expected = world.call(caller, value, command, &mut Published(receipt.published.clone()));

    match expected {
        Ok(outcome) => assert_eq!(receipt.returned(), Some(&abi::reply(outcome, value)), "{step:?}"),
        Err(refusal) => assert_eq!(receipt.user_error(), Some(refusal.code()), "{step:?}"),
    }
    let transfer = match expected {
        Ok(Outcome::Withdrawn(value)) => vec![Transfer { to: caller, value }],
        _ => Vec::new(),
    };
    assert_eq!((receipt.transfers, harness.balance()), (transfer, world.balance), "{step:?}");
    assert_eq!(harness.ask(query::overview()).registry, world.store.registry, "{step:?}");
    if let Some(case) = world.store.cases.get(&id) {
        assert_eq!(harness.case(id), *case, "{step:?}");
    }
    expected
}

fn assert_same_accounts_and_rows(harness: &Harness, world: &World) {
    for address in RandomCallers::everyone() {
        let scores = world.store.scores.range((address, 0)..=(address, u32::MAX)).map(|(_, score)| *score);
        assert_eq!(harness.ask(query::account(address)), world.account(address));
        assert_eq!(harness.ask(query::scores(address, 100)), scores.collect::<Vec<_>>());
    }
    assert_eq!(harness.ask(query::leaderboard()), world.store.leaders);
    let rows: Vec<_> = world.store.cases.values().rev().map(Case::summary).collect();
    assert_eq!(harness.ask(query::page(None, 500)).rows, rows);
    for id in world.store.cases.keys().copied() {
        for method in ["get_task", "get_task_manifest", "get_project"] {
            harness.view(&call!(method, id)).unwrap();
        }
    }
}

/// Runs one seed on a new deployment, to its end or to the first state that `is_enough`.
pub(crate) fn run(
    dialect: Dialect,
    seed: u64,
    coverage: &mut Coverage,
    is_enough: fn(&World) -> bool,
) -> (Harness, World) {
    let (mut harness, mut world) =
        (Harness::with_roster(dialect, &RandomCallers::ROSTER), World::new(&RandomCallers::ROSTER));
    let mut callers = RandomCallers::new(seed);
    for _ in 0..STEPS_PER_SEED {
        let step = callers.next(&world);
        // On the wire, an optional milestone of 0 is no milestone, and the rules would not see the same call.
        if !matches!(step.command, Command::Act { milestone: Some(0), .. }) {
            let result = take(&mut harness, &mut world, &step);
            coverage.note(&world, &step, result);
        }
        if is_enough(&world) {
            break;
        }
    }
    assert_same_accounts_and_rows(&harness, &world);
    (harness, world)
}

fn everyone_leaves(harness: &mut Harness, world: &mut World) {
    for caller in RandomCallers::everyone() {
        leave_alone(world, caller, &mut |world, command| {
            let (now, command) = (world.now, command.clone());
            let _ = take(
                harness,
                world,
                &Step { now, caller, value: 0, command, validators: ScriptedValidators::default() },
            );
        });
    }
    for account in RandomCallers::everyone() {
        harness.withdraw(account);
    }
    assert_eq!(harness.balance(), 0, "once everyone has left, nothing stays behind");
}

fn follows_the_rules(dialect: Dialect, first_seed: u64) {
    let steps = setting("PROOFWORKS_CONTRACT_STEPS").unwrap_or(0).max(QUICK_STEPS);
    let mut coverage = Coverage::default();
    for seed in first_seed..first_seed + steps.div_ceil(STEPS_PER_SEED) {
        println!("seed {seed}");
        let (mut harness, mut world) = run(dialect, seed, &mut coverage, |_| false);
        everyone_leaves(&mut harness, &mut world);
    }
    coverage.require(ActionKind::NAMES.iter().map(|name| format!("action {name}")));
    coverage.require([
        "settled by VALIDATORS",
        "settled by JURORS",
        "settled by STUCK",
        "refused with value",
    ]);
}

#[test]
fn the_contract_follows_the_rules_step_for_step_on_executor_v02() {
    follows_the_rules(Dialect::V02, 0);
}

#[test]
fn the_contract_follows_the_rules_step_for_step_on_executor_v03() {
    follows_the_rules(Dialect::V03, 1_000_000);
}
