//! One party gets their money out, with nothing but time and their own calls.

use alloy_primitives::Address;
use escrow::{Action, Case, CaseId, Command, Milestone, Wei};

use crate::audit::{Phase, part, phase};
use crate::{DAY, World};

/// Longer than a revision or a hearing, followed by the longest window or the wait for a refund.
const LONG_WAIT: u64 = 38 * DAY;

fn open_bonds(milestone: &Milestone, party: Address) -> Wei {
    let open = milestone.hearing.iter().filter(|hearing| hearing.closed_at.is_none());
    open.flat_map(|hearing| &hearing.challenges).filter(|one| one.by == party).map(|one| one.bond).sum()
}

fn percent_of_pay(case: &Case, party: Address) -> u128 {
    case.claim.as_ref().map_or(0, |claim| match claim.team.iter().find(|member| member.address == party) {
        Some(member) => member.percent.into(),
        None if claim.team.is_empty() && claim.worker == party => 100,
        None => 0,
    })
}

/// The least that the case owes the party if nobody else ever acts. Standing awards are the worker's, and the
/// rest is the funders'.
fn least_due(case: &Case, party: Address) -> Wei {
    let own = case.funders.iter().find(|funder| funder.address == party).map_or(0, |funder| funder.amount);
    let whole = case.funders.iter().map(|funder| funder.amount).sum();
    let mut due = 0;
    for milestone in case.milestones.iter().filter(|milestone| milestone.settlement.is_none()) {
        let pot = milestone.amount - milestone.fees;
        let pay = part(pot, milestone.award.map_or(0, |award| award.payout.into()), 100);
        due += part(pay, percent_of_pay(case, party), 100) + part(pot - pay, own, whole);
        due += open_bonds(milestone, party);
    }
    if let Some(claim) = case.claim.as_ref().filter(|claim| claim.worker == party) {
        let is_stuck = |one: &Milestone| matches!(phase(one), Phase::Submitted | Phase::Escalated);
        let is_owed = |one: &Milestone| phase(one) == Phase::Open && !one.has_rejected(party);
        if claim.excused || case.milestones.iter().any(is_stuck) || !case.milestones.iter().any(is_owed) {
            due += claim.stake;
        }
    }
    due
}

/// The calls that are worth trying now. Any of them may be refused.
fn calls(case: &Case, party: Address) -> Vec<Command> {
    let act = |milestone, action| Command::Act { case: case.id, milestone, action };
    let mut calls = Vec::new();
    for (number, milestone) in (1..).zip(&case.milestones) {
        match phase(milestone) {
            Phase::Open | Phase::Settled(_) => {}
            Phase::Submitted | Phase::Escalated => calls.push(act(Some(number), Action::RefundStuck)),
            _ => calls.push(act(Some(number), Action::Finalize)),
        }
    }
    let way_out = if party == case.creator { Action::Cancel } else { Action::Leave };
    calls.extend([act(None, Action::Release), act(None, way_out)]);
    calls
}

/// Takes the party out of every case and withdraws, and panics unless they got what they were due.
/// `send` makes the party's call; no call here needs a validator. Returns what was withdrawn.
pub fn leave_alone(world: &mut World, party: Address, send: &mut dyn FnMut(&mut World, &Command)) -> Wei {
    let cases = world.store.cases.values();
    let due = world.account(party).credit + cases.map(|case| least_due(case, party)).sum::<Wei>();
    let pending = |world: &World| -> Vec<CaseId> {
        world.store.cases.values().filter(|case| least_due(case, party) > 0).map(|case| case.id).collect()
    };
    // The first round settles what was submitted, which can renew a claim. The second outlasts that claim.
    for _ in 0..2 {
        let ids = pending(world);
        let expiries = ids.iter().filter_map(|id| Some(world.case(*id).claim.as_ref()?.expires_at));
        world.now = expiries.fold(world.now, u64::max) + LONG_WAIT;
        for id in ids {
            calls(world.case(id), party).iter().for_each(|command| send(world, command));
        }
    }
    assert_eq!(pending(world), [0; 0], "time and {party}'s own calls get their money out of every case");
    let balance = world.balance;
    send(world, &Command::Withdraw);
    let withdrawn = balance - world.balance;
    assert!(withdrawn >= due, "{party} was due {due} and withdrew {withdrawn}");
    withdrawn
}
