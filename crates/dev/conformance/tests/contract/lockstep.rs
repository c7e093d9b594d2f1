//! The simulator's random calls, made on the contract and on the audited rules side by side.
//!
//! The contract's validators read a scripted web and model. What their leader publishes is then handed to the
//! rules in memory, and the two must end each step in the same state. `PROOFWORKS_CONTRACT_STEPS` lengthens the run.

use escrow::{ActionKind, Brief, Inspection, Judgement, Outcome, Validators};
use sandbox::Transfer;
use simulator::{Coverage, Crowd, Script, Step, World, leave_alone, setting};

use crate::stage::*;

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

fn take(stage: &mut Stage, world: &mut World, step: &Step) -> Result<Outcome, Refusal> {
    let Step { now, caller, value, ref command, ref validators } = *step;
    let (id, author) = match command {
        Command::Act { case, action: Action::Evaluate, .. } => {
            (*case, world.store.cases.get(case).and_then(Case::worker).unwrap_or(caller))
        }
        Command::Act { case, .. } => (*case, caller),
        _ => (world.store.registry.case_count + 1, caller),
    };
    world.now = now;
    stage.kit.set_time(now);
    stage.serve(validators.link, author);
    stage.answer(validators.answer);

    let receipt = stage.send(caller, command, value);
    let expected = world.call(caller, value, command, &mut Published(receipt.published.clone()));

    match expected {
        Ok(outcome) => assert_eq!(receipt.returned(), Some(&abi::reply(outcome, value)), "{step:?}"),
        Err(refusal) => assert_eq!(receipt.user_error(), Some(refusal.code()), "{step:?}"),
    }
    let transfer = match expected {
        Ok(Outcome::Withdrawn(value)) => vec![Transfer { to: caller, value }],
        _ => Vec::new(),
    };
    assert_eq!((receipt.transfers, stage.balance()), (transfer, world.balance), "{step:?}");
    assert_eq!(stage.ask(query::overview()).registry, world.store.registry, "{step:?}");
    if let Some(case) = world.store.cases.get(&id) {
        assert_eq!(stage.case(id), *case, "{step:?}");
    }
    expected
}

fn assert_same_accounts_and_rows(stage: &Stage, world: &World) {
    for address in Crowd::everyone() {
        let scores = world.store.scores.range((address, 0)..=(address, u32::MAX)).map(|(_, score)| *score);
        assert_eq!(stage.ask(query::account(address)), world.account(address));
        assert_eq!(stage.ask(query::scores(address, 100)), scores.collect::<Vec<_>>());
    }
    assert_eq!(stage.ask(query::leaderboard()), world.store.leaders);
    let rows: Vec<_> = world.store.cases.values().rev().map(Case::summary).collect();
    assert_eq!(stage.ask(query::page(None, 500)).rows, rows);
    for id in world.store.cases.keys().copied() {
        for method in ["get_task", "get_task_manifest", "get_project"] {
            stage.view(&call!(method, id)).unwrap();
        }
    }
}

/// Runs one seed on a new deployment, to its end or to the first state that `is_enough`.
pub(crate) fn run(
    dialect: Dialect,
    seed: u64,
    coverage: &mut Coverage,
    is_enough: fn(&World) -> bool,
) -> (Stage, World) {
    let (mut stage, mut world) = (Stage::with_roster(dialect, &Crowd::ROSTER), World::new(&Crowd::ROSTER));
    let mut crowd = Crowd::new(seed);
    for _ in 0..STEPS_PER_SEED {
        let step = crowd.next(&world);
        // On the wire, an optional milestone of 0 is no milestone, and the rules would not see the same call.
        if !matches!(step.command, Command::Act { milestone: Some(0), .. }) {
            let result = take(&mut stage, &mut world, &step);
            coverage.note(&world, &step, result);
        }
        if is_enough(&world) {
            break;
        }
    }
    assert_same_accounts_and_rows(&stage, &world);
    (stage, world)
}

fn everyone_leaves(stage: &mut Stage, world: &mut World) {
    for caller in Crowd::everyone() {
        leave_alone(world, caller, &mut |world, command| {
            let (now, command) = (world.now, command.clone());
            let _ =
                take(stage, world, &Step { now, caller, value: 0, command, validators: Script::default() });
        });
    }
    for account in Crowd::everyone() {
        stage.withdraw(account);
    }
    assert_eq!(stage.balance(), 0, "once everyone has left, nothing stays behind");
}

fn follows_the_rules(dialect: Dialect, first_seed: u64) {
    let steps = setting("PROOFWORKS_CONTRACT_STEPS").unwrap_or(0).max(QUICK_STEPS);
    let mut coverage = Coverage::default();
    for seed in first_seed..first_seed + steps.div_ceil(STEPS_PER_SEED) {
        println!("seed {seed}");
        let (mut stage, mut world) = run(dialect, seed, &mut coverage, |_| false);
        everyone_leaves(&mut stage, &mut world);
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
