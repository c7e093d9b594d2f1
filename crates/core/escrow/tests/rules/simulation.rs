//! Random calls, callers, values, validators' answers and clock jumps. `World::call` audits every step.
//!
//! `PROOFWORKS_STEPS=1000000` makes a long run, and `PROOFWORKS_SEED` starts it from another seed.

use std::panic::{AssertUnwindSafe, catch_unwind};

use escrow::{ActionKind, Basis, Brief, Inspection, Judgement, Validators};
use simulator::{Coverage, RandomCallers, World, leave_alone, setting};

const QUICK_STEPS: u64 = 30_000;
/// Each seed starts a new deployment.
const STEPS_PER_SEED: u64 = 500;
const STEPS_PER_EXIT: u64 = 100;

struct NoValidators;

impl Validators for NoValidators {
    fn inspect(&mut self, _: &Brief) -> Inspection {
        panic!("the way out needs no validator")
    }

    fn judge(&mut self, _: &Brief) -> Judgement {
        panic!("the way out needs no validator")
    }
}

fn each_party_gets_out_alone(world: &World) {
    for party in RandomCallers::everyone() {
        leave_alone(&mut world.clone(), party, &mut |world, command| {
            let _ = world.call(party, 0, command, &mut NoValidators);
        });
    }
}

fn run(seed: u64, coverage: &mut Coverage) {
    let (mut callers, mut world) = (RandomCallers::new(seed), World::new(&RandomCallers::ROSTER));
    for number in 1..=STEPS_PER_SEED {
        let mut step = callers.next(&world);
        world.now = step.now;
        let audited = catch_unwind(AssertUnwindSafe(|| {
            let result = world.call(step.caller, step.value, &step.command, &mut step.validators);
            coverage.note(&world, &step, result);
            if number % STEPS_PER_EXIT == 0 {
                each_party_gets_out_alone(&world);
            }
        }));
        assert!(audited.is_ok(), "PROOFWORKS_SEED={seed} fails at step {number}: {step:?}");
    }
}

#[test]
fn no_sequence_of_calls_loses_strands_or_misdirects_money() {
    let steps = setting("PROOFWORKS_STEPS").unwrap_or(0).max(QUICK_STEPS);
    let first_seed = setting("PROOFWORKS_SEED").unwrap_or(0);
    let mut coverage = Coverage::default();
    (first_seed..first_seed + steps.div_ceil(STEPS_PER_SEED)).for_each(|seed| run(seed, &mut coverage));

    println!("{steps} steps: {coverage:#?}");
    coverage.require(ActionKind::NAMES.iter().map(|name| format!("action {name}")));
    coverage.require(Basis::NAMES.iter().map(|name| format!("settled by {name}")));
    coverage.require([
        "co-funded split",
        "team paid",
        "wei-sized split",
        "paid after reopening",
        "twenty milestones ended",
        "settled after a staked lapse",
        "ruling on challenges both ways",
        "ruling on two challenges one way",
        "ruling by median",
        "ruling on escalation",
        "hearing without a ruling",
        "refused with value",
        "refusal PR_ALREADY_USED",
        "refusal COMMIT_ALREADY_REJECTED",
        "refusal WORKER_ALREADY_REJECTED",
    ]);
}
