//! What must hold of statements, timelines and a keeper's jobs, whatever the simulator's crowd does.

use std::collections::{BTreeMap, BTreeSet};

use alloy_primitives::Address;
use escrow::{CaseFile, Command, EventKind, Outcome, Purpose, Purse, Time, read};
use simulator::{Crowd, DAY, Simulation, Step, World, setting};
use workflow::next_step::{
    is_finished, jobs, may_be_due, may_concern, needs, next_look, next_step, race, situation,
};
use workflow::statement::{Filter, Statement, timeline};
use workflow::terms::Given;
use workflow::wording::{self, Reader};
use workflow::{format, json};

const STEPS_A_SEED: u64 = 1000;

fn seeds() -> std::ops::Range<u64> {
    0..setting("PROOFWORKS_STEPS").unwrap_or(2000).div_ceil(STEPS_A_SEED)
}

/// Calls `check` after each step, with how much was withdrawn or `None` if the call failed.
fn play(seed: u64, mut check: impl FnMut(&World, &Step, Option<u128>)) -> World {
    let (mut crowd, mut simulation) = (Crowd::new(seed), Simulation::new(&Crowd::ROSTER));
    for _ in 0..STEPS_A_SEED {
        let step = crowd.next(&simulation);
        let withdrawn =
            simulation.take(&step).ok().map(|it| if let Outcome::Withdrawn(wei) = it { wei } else { 0 });
        check(&simulation.world, &step, withdrawn);
    }
    simulation.world
}

/// Calls `check` on each case that a step has changed, as it is stored.
fn each_change(mut check: impl FnMut(&World, CaseFile, &Step)) {
    for seed in seeds() {
        play(seed, |world, step, withdrawn| {
            if let Some(act) = step
                .act()
                .filter(|act| withdrawn.is_some() && (1..=world.registry().case_count).contains(&act.case))
            {
                check(world, world.case(act.case), step);
            }
        });
    }
}

fn statement(world: &World, account: Address) -> Statement {
    let (mut rows, mut next) = (Vec::new(), Some(0));
    while let Some(start) = next {
        let page = read::ledger(&world.store, account, start, u32::MAX);
        rows.extend(page.rows);
        next = page.next;
    }
    Statement::new(account, rows, &Filter::default())
}

#[test]
fn every_statement_adds_up_to_the_change_of_balance() {
    let mut columns = BTreeSet::new();
    for seed in seeds() {
        let mut wallets: BTreeMap<Address, i128> = Crowd::ROSTER.map(|juror| (juror, 0)).into();
        let world = play(seed, |_, step, withdrawn| {
            *wallets.entry(step.caller).or_default() +=
                withdrawn.map_or(0, |wei| wei as i128 - step.value as i128);
        });
        for (account, wallet) in wallets {
            let (own, net) = (statement(&world, account), wallet + world.account(account).credit as i128);
            let counted = own.totals().into_iter().filter(|total| total.is_in_net);
            let of_totals: i128 =
                counted.map(|it| it.amount as i128 * if it.is_outgoing { -1 } else { 1 }).sum();
            assert_eq!([own.wallet(), own.net(), of_totals], [wallet, net, net], "seed {seed}, {account}");
            columns.extend(own.totals().iter().map(|total| total.column));
        }
    }
    assert_eq!(columns.len(), 15, "{columns:?}");
}

#[test]
fn a_timeline_has_every_sum_beside_an_event_that_explains_it() {
    use EventKind::*;
    for world in seeds().map(|seed| play(seed, |_, _, _| {})) {
        for case in (1..=world.registry().case_count).map(|id| world.case(id)) {
            let happenings = timeline(&case);
            let sum = |purses: [Purse; 2]| -> u128 {
                let counts =
                    |line: &&escrow::Line| purses.contains(&line.to.purse) && line.kind != Purpose::Change;
                case.ledger.iter().filter(counts).map(|line| line.amount).sum()
            };
            let paid_in: u128 = happenings.iter().map(|it| it.paid_in).sum();
            let received: u128 = happenings.iter().flat_map(|it| &it.receipts).map(|it| it.total).sum();
            assert_eq!(
                [paid_in, received],
                [[Purse::Reward, Purse::Deposit], [Purse::Credit, Purse::Held]].map(sum)
            );
            for happening in happenings {
                let kind = happening.event.kind;
                assert!(
                    happening.paid_in == 0 || matches!(kind, Opened | Funded | Claimed | Challenged),
                    "{happening:?}"
                );
                for (purpose, _) in happening.receipts.iter().flat_map(|receipt| &receipt.parts) {
                    let is_explained = match purpose {
                        Purpose::Pay => matches!(kind, Settled | Collected),
                        Purpose::Refund => matches!(kind, Settled | Canceled | FunderLeft | HoldReturned),
                        Purpose::JurorFee => kind == Ruled,
                        Purpose::BondReturned => matches!(kind, Ruled | HearingLapsed | Settled),
                        Purpose::Tip => kind == Tipped,
                        _ => true,
                    };
                    assert!(is_explained, "{happening:?}");
                }
            }
        }
    }
}

#[test]
fn a_keeper_reads_every_case_that_has_a_job_and_the_rules_take_it() {
    let mut kinds = BTreeSet::new();
    each_change(|world, stored, step| {
        for now in [0, 1, 4, 8, 20, 60, 200].map(|days| world.now + days * DAY) {
            let case = stored.clone().at(now);
            for job in jobs(&case, now) {
                assert!(
                    may_be_due(&stored.summary(), now) && !is_finished(&case),
                    "{:?} at {now}: {:#?}",
                    job.act,
                    stored.summary()
                );
                let is_first = kinds.insert(job.act.action.kind().name());
                let command = Command::Act(job.act);
                if !command.consults() && (is_first || step.now % 16 == 0) {
                    let mut later = World { now, ..world.clone() };
                    let outcome =
                        later.call(simulator::person(99), 0, &command, &mut step.validators.clone());
                    assert!(outcome.is_ok(), "{command:?}: {outcome:?}");
                }
            }
        }
    });
    assert_eq!(Vec::from_iter(kinds), ["CANCEL", "DRAW", "EVALUATE", "FINALIZE", "RECORD", "RELEASE"]);
}

#[test]
fn no_job_falls_due_while_a_keeper_leaves_its_case_unread() {
    let mut rests = 0;
    each_change(|world, stored, step| {
        let keys =
            |now| BTreeSet::from_iter(jobs(&stored.clone().at(now), now).into_iter().map(|job| job.key));
        // Most dates lie whole days after a call, so these looks come shortly before them.
        for days in
            [1, 2, 3, 5, 6, 7, 8, 14, 18, 19, 30, 180].into_iter().skip(step.now as usize % 3).step_by(3)
        {
            let now = world.now + days * DAY - 3000;
            let until = next_look(&stored.clone().at(now), now);
            if until > now {
                rests += 1;
                assert!(
                    keys(until - 1).is_subset(&keys(now)),
                    "{:?} at {now}, {:?} at {until}",
                    keys(now),
                    keys(until - 1)
                );
            }
        }
    });
    assert!(rests > 1000);
}

#[test]
fn a_row_hides_no_need_of_its_creator_and_some_rule_out_any() {
    let mut spared = 0;
    each_change(|world, stored, _| {
        let row = stored.summary();
        for now in [0, 8, 200].map(|days| world.now + days * DAY) {
            if !row.status.is_final() && !may_concern(&row, row.creator, false, now) {
                assert_eq!(needs(&stored.clone().at(now), row.creator, now), [], "{row:#?}");
                spared += 1;
            }
        }
    });
    assert!(spared > 0);
}

fn describe(case: &CaseFile, account: Address, now: Time) {
    let offers = case.offers(account, now);
    for offer in &offers {
        let wording = wording::action(case, *offer, Reader::in_utc(account, now));
        assert!(!wording.label.is_empty() && !wording.effect.contains("9999-"), "{}", wording.effect);
    }
    assert!(next_step(case, &offers, account).is_none_or(|step| offers.contains(&step)));
    for need in needs(case, account, now) {
        assert!(need.offer.refusal.is_none() && need.until.is_none_or(|until| until >= now), "{need:?}");
    }
    for index in 0..case.milestones.len() {
        let said = situation(case, index, now, format::utc).text(now);
        assert!(said.ends_with('.') && !said.contains("  ") && !said.contains(", ."), "{said}");
        assert!(!said.contains(&Address::ZERO.to_string()), "{said}");
        let runners = race(case, index, Some(account), now);
        assert_eq!(runners.len(), case.entries_on(index).count());
        assert!(runners.iter().all(|runner| !runner.note.contains(", .")), "{runners:?}");
    }
    assert_eq!(
        serde_json::json!(json::case(case, None, now))["entries"].as_array().unwrap().len(),
        case.entries.len()
    );
}

#[test]
fn every_state_has_its_words() {
    each_change(|world, stored, step| {
        let now = world.now + step.now % 3 * 9 * DAY;
        describe(&stored.at(now), step.caller, now);
    });
}

#[test]
fn an_amendment_that_gives_nothing_changes_nothing() {
    each_change(|world, case, _| {
        if !case.has_ended() && case.terms.deadline.is_none_or(|deadline| world.now < deadline) {
            assert_eq!(Given::default().amend(&case, world.now).as_ref(), Ok(&case.terms));
        }
    });
}
