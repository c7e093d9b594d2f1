//! The crowd against the rules, with every step audited.
//!
//! `PROOFWORKS_STEPS=1000000` makes a long run, and `PROOFWORKS_SEED` starts it from another seed.

use std::panic::{AssertUnwindSafe, catch_unwind};

use escrow::{ActionKind, Basis, CaseId, EndReason, EventKind, Purpose};
use simulator::{
    Coverage, Crowd, Move, Plot, Simulation, check_chance, check_exits, check_hearings, check_pay,
    check_refund, setting, wind_up,
};

const QUICK_STEPS: u64 = 10_000;
/// Each seed starts a new deployment.
const STEPS_PER_SEED: u64 = 500;
/// Any change to the rules changes what a seed does, so a run goes on for a while if it has missed something rare.
const SPARE_SEEDS: u64 = 100;
const STEPS_PER_REHEARSAL: u64 = 50;

const STEPS_PER_PLOT: u64 = 100;
const TURNS_PER_PLOT: u64 = 8;

/// Tries, on copies of the world, all that must happen in time.
fn rehearse(simulation: &Simulation, crowd: &mut Crowd, case: CaseId, coverage: &mut Coverage) {
    coverage.count("pay rehearsed", check_pay(simulation, crowd, case));
    coverage.count("exit rehearsed", check_exits(simulation, crowd, case));
    coverage.count("hearing rehearsed", check_hearings(simulation, crowd, case));
    coverage.count("chance rehearsed", check_chance(simulation, case));
    check_refund(simulation, crowd, case);
}

/// False if an audit complained, or the rules panicked.
fn run(seed: u64, coverage: &mut Coverage) -> bool {
    let (mut crowd, mut simulation) = (Crowd::new(seed), Simulation::new(&Crowd::ROSTER));
    let mut is_due = false;
    for number in 1..=STEPS_PER_SEED {
        let step = crowd.next(&simulation);
        let audited = catch_unwind(AssertUnwindSafe(|| {
            let result = simulation.take(&step);
            coverage.note(&simulation, &step, result);
            is_due |= number % STEPS_PER_REHEARSAL == 0;
            if let Some(&case) = simulation.world.store.changed.first().filter(|_| is_due) {
                rehearse(&simulation, &mut crowd.clone(), case, coverage);
                is_due = false;
            }
            if number == STEPS_PER_SEED {
                wind_up(&mut simulation, &mut |simulation, step| {
                    let result = simulation.take(step);
                    coverage.note(simulation, step, result);
                });
            }
        }));
        let call = (step.caller, step.value, &step.command);
        if audited.is_err() {
            println!("PROOFWORKS_SEED={seed} fails at or after step {number}: {call:?}");
            return false;
        }
    }
    true
}

/// Every action, event, ending, kind of line and move, and some deep states.
fn wanted() -> Vec<String> {
    let named = |what: &str, names: &[&str]| names.iter().map(|name| format!("{what} {name}")).collect();
    // The first is a milestone's and no entry's, and the second is found only in format 1.
    let bases = Basis::ALL.iter().filter(|basis| !matches!(basis, Basis::Canceled | Basis::NotDelivered));
    let wanted: [Vec<String>; 7] = [
        named("action", ActionKind::NAMES),
        named("event", EventKind::NAMES),
        named("ended as", EndReason::NAMES),
        named("settled by", &bases.map(|basis| basis.name()).collect::<Vec<_>>()),
        Purpose::ALL
            .iter()
            .filter(|it| **it != Purpose::Withdrawal)
            .map(|it| format!("line {}", it.name()))
            .collect(),
        Move::ALL.map(|kind| format!("move {kind:?}")).into(),
        [
            "account linked",
            "chance rehearsed",
            "draw 1 by the beacon",
            "draw 2 by the beacon",
            "draw 3 with no choice",
            "entered in an outage",
            "hearing rehearsed",
            "lapsed with nobody drawn",
            "refusal BEACON_UNREACHABLE",
            "refusal JUROR_REPLACED",
            "refusal MILESTONE_LATE",
            "ruled by one vote",
            "ruled by outdated votes",
            "ruled when the last party passed",
            "ruled when the time to speak ended",
            "voted again",
            "exit rehearsed",
            "pay rehearsed",
            "merged work paid among rivals",
            "merged work paid on another's calls",
            "paid as a cancellation ends",
            "paid by several funders",
            "paid in a hire",
            "paid for several pull requests",
            "paid in a later round",
            "paid less what it had before",
            "paid to a team",
            "refunded past live entries",
            "refused with value",
        ]
        .map(String::from)
        .into(),
    ];
    wanted.concat()
}

fn steps() -> u64 {
    setting("PROOFWORKS_STEPS").unwrap_or(0).max(QUICK_STEPS)
}

#[test]
fn no_crowd_breaks_a_promise() {
    let seeds = steps().div_ceil(STEPS_PER_SEED);
    let (first_seed, mut coverage, mut failed) =
        (setting("PROOFWORKS_SEED").unwrap_or(0), Coverage::default(), Vec::new());
    for (done, seed) in (0..seeds + SPARE_SEEDS).zip(first_seed..) {
        if done >= seeds && coverage.missing(wanted()).is_empty() {
            println!("{} steps: {coverage:#?}", done * STEPS_PER_SEED);
            break;
        }
        failed.extend((!run(seed, &mut coverage)).then_some(seed));
    }
    assert!(failed.is_empty(), "these seeds fail: {failed:?}");
    coverage.require(wanted());
}

#[test]
fn no_plot_breaks_a_promise() {
    let mut coverage = Coverage::default();
    let mut play = |seed: u64| {
        let mut plot = Plot::new(seed);
        for turn in 0..TURNS_PER_PLOT {
            if plot.thicken() && turn == seed % TURNS_PER_PLOT {
                rehearse(&plot.simulation, &mut Crowd::new(seed), Plot::CASE, &mut coverage);
            }
        }
        coverage.count("joined after a verdict", plot.late_joins > 0);
    };
    let seeds = (setting("PROOFWORKS_SEED").unwrap_or(0)..).take((steps() / STEPS_PER_PLOT) as usize);
    let failed: Vec<u64> =
        seeds.filter(|seed| catch_unwind(AssertUnwindSafe(|| play(*seed))).is_err()).collect();
    assert!(failed.is_empty(), "these seeds fail: {failed:?}");
    coverage.require(["exit rehearsed", "hearing rehearsed", "chance rehearsed", "joined after a verdict"]);
}
