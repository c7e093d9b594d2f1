//! Who should be credited with what, worked out from how a case changed.

use alloy_primitives::Address;
use escrow::{Action, Basis, Case, Direction, Member, Milestone, Wei};

use super::call::Change;
use super::credits::{Credits, part};
use super::phase::{Phase, phase, phase_at};

type Weights = Vec<(Address, u128)>;

fn funders(case: &Case) -> Weights {
    case.funders.iter().map(|funder| (funder.address, funder.amount)).collect()
}

fn members(team: &[Member]) -> Weights {
    team.iter().map(|member| (member.address, member.percent.into())).collect()
}

fn workers(case: &Case) -> Weights {
    let claim = case.claim.as_ref().expect("only a claimed case pays for work");
    if claim.team.is_empty() { vec![(claim.worker, 1)] } else { members(&claim.team) }
}

fn pot(milestone: &Milestone) -> Wei {
    milestone.amount - milestone.fees
}

pub(super) fn of(change: &Change<'_>) -> Credits {
    let mut due = Credits::default();
    stake(change, &mut due);
    for (old, new) in change.before.milestones.iter().zip(&change.after.milestones) {
        bonds(change, old, new, &mut due);
    }
    rewards(change, &mut due);
    value(change, &mut due);
    due
}

fn stake(change: &Change<'_>, due: &mut Credits) {
    let Some(claim) = &change.before.claim else { return };
    if change.claim_lapsed() && !claim.excused {
        due.add(change.before.creator, claim.stake / 2);
        due.add(change.before.treasury, claim.stake.div_ceil(2));
    } else if change.claim_lapsed() || change.after.claim.is_none() {
        due.add(claim.worker, claim.stake);
    }
}

fn bonds(change: &Change<'_>, old: &Milestone, new: &Milestone, due: &mut Credits) {
    let is_heard = |phase| matches!(phase, Phase::Appealed(_) | Phase::Escalated);
    let is_ruled = is_heard(phase_at(old, change.context.now).0)
        && matches!((change.action, phase(new)), (Action::Vote { .. }, Phase::Decided(_)));
    let mut fee_from_milestone = 0;
    if let (true, Phase::Decided(ruling)) = (is_ruled, phase(new)) {
        let (hearing, fee) = (new.hearing.as_ref().unwrap(), pot(old) / 50);
        due.share(fee, &hearing.votes.iter().map(|vote| (vote.juror, 1)).collect::<Vec<_>>());
        let (failed, upheld): (Vec<_>, Vec<_>) = hearing.challenges.iter().partition(|challenge| {
            old.award.is_some_and(|award| match challenge.direction {
                Direction::Up => ruling <= award.payout,
                Direction::Down => ruling >= award.payout,
            })
        });
        upheld.iter().for_each(|challenge| due.add(challenge.by, challenge.bond));
        for (place, challenge) in failed.iter().enumerate() {
            let count = failed.len() as Wei;
            let fee_part = fee / count + if place == 0 { fee % count } else { 0 };
            let is_up = challenge.direction == Direction::Up;
            let other_side = if is_up { funders(change.before) } else { workers(change.before) };
            due.share(challenge.bond - fee_part, &other_side);
        }
        fee_from_milestone = if failed.is_empty() { fee } else { 0 };
    } else if is_heard(phase(old)) && !is_heard(phase(new)) {
        let challenges = &old.hearing.as_ref().unwrap().challenges;
        challenges.iter().for_each(|challenge| due.add(challenge.by, challenge.bond));
    }
    assert_eq!(new.fees, old.fees + fee_from_milestone, "a milestone pays jurors only when no bond failed");
}

fn rewards(change: &Change<'_>, due: &mut Credits) {
    let mut canceled = 0;
    for (old, new) in change.before.milestones.iter().zip(&change.after.milestones) {
        let (None, Some(settlement), Some(award)) = (&old.settlement, &new.settlement, new.award) else {
            continue;
        };
        let pay = part(pot(old), award.payout.into(), 100);
        assert_eq!((settlement.paid, settlement.refunded), (pay, pot(old) - pay), "the record is true");
        if award.basis == Basis::Canceled {
            canceled += pot(old);
        } else {
            due.share(pay, &workers(change.before));
            due.share(pot(old) - pay, &funders(change.before));
        }
    }
    due.share(canceled, &funders(change.before));
}

/// What becomes of the call's own value, and of a departing funder's part.
fn value(change: &Change<'_>, due: &mut Credits) {
    let (case, caller, value) = (change.before, change.context.caller, change.context.value);
    match change.action {
        Action::Fund => {}
        Action::Claim => due.add(caller, value - change.after.claim.as_ref().unwrap().stake),
        Action::Appeal { .. } | Action::Flag { .. } => {
            due.add(caller, value - (case.milestones[change.index.unwrap()].amount / 10).max(1));
        }
        Action::Tip => {
            let settled = case.milestones.iter().flat_map(|milestone| &milestone.settlement);
            let latest = settled.filter(|one| !one.payees.is_empty()).max_by_key(|one| one.at).unwrap();
            assert!(latest.payees.iter().all(|member| member.address != caller), "nobody tips themselves");
            due.share(value, &members(&latest.payees));
        }
        Action::Leave => {
            let held = case.milestones.iter().filter(|one| one.settlement.is_none()).map(pot).sum();
            let own = case.funders.iter().find(|funder| funder.address == caller).unwrap().amount;
            due.add(caller, part(held, own, case.funders.iter().map(|funder| funder.amount).sum()));
        }
        _ => assert_eq!(value, 0, "no other action takes value"),
    }
}
