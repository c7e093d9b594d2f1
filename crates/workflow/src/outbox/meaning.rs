//! Some calls do one of several things, by how the case stands, and the contract cannot be told which was meant.
//! So the case is read once more when the user has agreed.

use alloy_primitives::Address;
use client::Contract;
use escrow::{Act, ActionKind, CaseFile, EntryNumber, Finalizing, Line, Time, Wei};

use super::error::{Error, Result};
use super::host::OnCase;
use super::step::Step;

/// All that decides what a call does.
#[derive(Default, PartialEq)]
struct Meaning {
    /// The money that it moves at once.
    lines: Vec<Line>,
    finalizing: Option<Finalizing>,
    work: Option<Work>,
    /// For an award: what it is a share of, and whether it has to wait for rivals.
    award: Option<(Wei, bool)>,
    /// For canceling: whether the case is closing, whether anyone relies on it, and who holds it.
    canceling: Option<(bool, bool, Option<Address>)>,
}

#[derive(PartialEq)]
struct Work {
    entry: EntryNumber,
    handed_in_at: Time,
    payee: Option<Address>,
    percent: u8,
}

pub(super) async fn confirm(contract: &Contract, step: &Step, from: Address, shown: &OnCase) -> Result<()> {
    let OnCase { case, act, now } = shown;
    // An older contract is not told the entry either.
    let could_be_another = case.has_other_rules() && act.entry.is_some() && step.seen.is_some();
    if !could_be_another
        && !matches!(act.action.kind(), ActionKind::Cancel | ActionKind::Finalize | ActionKind::Award)
    {
        return Ok(());
    }
    let (current, later) = contract.stored_case(step.case).await?;
    let seen = step.seen.as_deref().unwrap_or(case);
    if meaning(seen.clone(), act, from, *now) == meaning(current.clone(), act, from, later) {
        return Ok(());
    }
    let refused = Error::not_allowed(&current, act, from, later).filter(|_| !current.has_other_rules());
    Err(refused.unwrap_or(Error::CaseChanged))
}

fn meaning(case: CaseFile, act: &Act, from: Address, now: Time) -> Meaning {
    let (case, kind) = (case.at(now), act.action.kind());
    let Ok(offer) = case.offer_for(act, from, now) else { return Meaning::default() };
    let entry = offer.entry.and_then(|number| case.entry(number));
    let milestone = &case.milestones[offer.milestone.map_or(0, |number| number as usize - 1)];
    let rivals = milestone.race.live > entry.is_some_and(|entry| entry.is_live()).into();
    let holder = case.holder.filter(|holder| now <= holder.until).map(|holder| holder.worker);
    Meaning {
        lines: case
            .preview_call(act, from, 0, now)
            .lines
            .into_iter()
            .map(|line| Line { at: 0, ..line })
            .collect(),
        finalizing: offer.finalizing,
        work: entry.map(|it| Work {
            entry: it.number,
            handed_in_at: it.at,
            payee: it.payee(),
            percent: it.percent(),
        }),
        award: (kind == ActionKind::Award).then(|| (milestone.held(), rivals)),
        canceling: (kind == ActionKind::Cancel)
            .then(|| (case.cancellation(now).is_some(), case.is_engaged(now), holder)),
    }
}
