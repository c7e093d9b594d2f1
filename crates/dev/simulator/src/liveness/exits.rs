//! Time and one's own calls get one's money out.

use alloy_primitives::Address;
use escrow::{Action, CaseFile, CaseId, Command, EntryNumber, Purse};

use super::rehearsal::Rehearsal;
use crate::audit::books::holdings;
use crate::{Answer, Crowd, DAY, Simulation, Step};

/// Longer than the longest claim, the notice that follows it, and a hold on the pay.
const PATIENCE: u64 = 600 * DAY;

/// Whether the party has a part of the reward, a stake or a bond in the case, or pay that would come back to them.
fn has_money_in(file: &CaseFile, party: Address) -> bool {
    let holds = file.entries.iter().filter_map(|entry| entry.hold.as_ref()).filter(|hold| hold.pay > 0);
    holds.flat_map(|hold| &hold.returns_to).any(|share| share.address == party && share.amount > 0)
        || [Purse::Reward, Purse::Deposit].iter().any(|purse| holdings(file, *purse).contains_key(&party))
}

/// The calls that are worth trying. Any of them may be refused.
fn ways_out(file: &CaseFile, party: Address) -> Vec<(Option<EntryNumber>, Action)> {
    let mut calls = vec![(None, Action::Release)];
    for entry in &file.entries {
        let (number, is_live) = (Some(entry.number), entry.ending.is_none());
        let is_theirs = is_live && entry.claimant == Some(party);
        let milestone = &file.milestones[entry.index()];
        let is_owed = [milestone.front_runner(), milestone.award.map(|award| award.entry)].contains(&number);
        if is_theirs || is_owed || entry.hold.is_some() {
            calls.push((number, Action::Finalize));
        }
        if is_theirs {
            calls.push((
                number,
                if entry.payee() == Some(party) { Action::WithdrawSubmission } else { Action::Record },
            ));
        }
    }
    if file.is_funder(party) {
        // Anyone may complete a cancellation.
        calls.extend([(None, Action::Leave), (None, Action::Cancel)]);
    }
    calls.push((None, Action::Release));
    calls
}

/// Tries them with no model and no host answering. True once the party has nothing left in the case.
fn try_to_leave(
    simulation: &mut Simulation,
    case: CaseId,
    party: Address,
    send: &mut dyn FnMut(&mut Simulation, &Step),
) -> bool {
    for (entry, action) in ways_out(&simulation.case(case), party) {
        let mut step = simulation.step_on(party, case, entry, action);
        (step.validators.answer, step.validators.forge.is_down) = (Answer::Outage, true);
        let was_down = simulation.forge.is_down;
        send(simulation, &step);
        simulation.forge.is_down = was_down;
    }
    !has_money_in(&simulation.case(case), party)
}

fn withdraw(simulation: &mut Simulation, party: Address, send: &mut dyn FnMut(&mut Simulation, &Step)) {
    let (balance, credit) = (simulation.world.balance, simulation.world.account(party).credit);
    if credit > 0 {
        send(simulation, &simulation.step(party, Command::Withdraw));
        assert_eq!(
            balance - simulation.world.balance,
            credit,
            "way out: {party} cannot withdraw their credit"
        );
    }
}

/// Takes each of those who have money in the case out of it, on a copy of their own. False if nobody has.
pub fn check_exits(simulation: &Simulation, crowd: &mut Crowd, case: CaseId) -> bool {
    let file = simulation.case(case);
    let parties: Vec<Address> =
        simulation.accounts().into_iter().filter(|it| has_money_in(&file, *it)).collect();
    parties.iter().for_each(|party| check_exit(simulation, crowd, case, *party));
    !parties.is_empty()
}

fn check_exit(simulation: &Simulation, crowd: &mut Crowd, case: CaseId, party: Address) {
    let deadline = simulation.world.now + PATIENCE;
    let mut rehearsal = Rehearsal::new(simulation, crowd, case);
    let send = |simulation: &mut Simulation, step: &Step| _ = simulation.take(step);
    let leave = |simulation: &mut Simulation| try_to_leave(simulation, case, party, &mut { send });
    assert!(
        rehearsal.succeeds_by(deadline, &|step| step.caller != party, &leave),
        "way out: {party} still has money in case {case}"
    );
    withdraw(&mut rehearsal.simulation, party, &mut { send });
}

/// Has everyone leave every case and withdraw, and panics unless that empties the contract. `send` takes each step.
pub fn wind_up(simulation: &mut Simulation, send: &mut dyn FnMut(&mut Simulation, &Step)) {
    for _ in 0..8 {
        for file in simulation.files.values().cloned().collect::<Vec<_>>() {
            let deposits = holdings(&file, Purse::Deposit).into_keys();
            let holds = file.entries.iter().any(|entry| entry.hold.is_some());
            let creator = Some(file.creator).filter(|_| holds || !file.has_ended());
            for party in creator.into_iter().chain(deposits) {
                try_to_leave(simulation, file.id, party, send);
            }
        }
        simulation.world.now += 200 * DAY;
    }
    simulation.accounts().into_iter().for_each(|party| withdraw(simulation, party, send));
    assert_eq!(simulation.world.balance, 0, "way out: money stays behind once everyone has left");
}
