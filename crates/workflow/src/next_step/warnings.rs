//! What anyone who looks at a milestone should know beside where it stands.

use alloy_primitives::Address;
use escrow::{Act, Action, CaseFile, Stage, Time};

use crate::format::brief_amount;
use crate::wording::{forfeited, lapsed_stake};

pub(super) fn warnings(case: &CaseFile, index: usize, now: Time, moment: fn(Time) -> String) -> Vec<String> {
    if case.has_other_rules() {
        return older(case, now).chain(page_down(case, index, moment)).collect();
    }
    let lost = forfeited(case, &Act::new(case.id, None, Action::Release), Address::ZERO, None, now);
    let mut warnings = Vec::from_iter(
        (lost > 0)
            .then(|| format!("Releasing the claim forfeits the worker's stake of {}.", brief_amount(lost))),
    );
    if case.milestones[index].settlement.is_some() {
        return warnings;
    }
    warnings.extend(closing(case, now, moment));
    for funder in &case.funders {
        let leaves = |due| {
            format!(
                "A co-funder has given notice, and can take back {} from {}.",
                brief_amount(funder.held),
                moment(due)
            )
        };
        warnings
            .extend(case.leave_due(funder).map(|due| leaves(if case.is_engaged(now) { due } else { now })));
    }
    if !case.amended_by.is_empty() {
        warnings.push("New terms are proposed. They hold once the worker and every funder agree.".into());
    }
    warnings
}

/// An older contract stores no page, and reads it at each judging.
fn page_down(case: &CaseFile, index: usize, moment: fn(Time) -> String) -> Option<String> {
    let only = case.entry(case.milestones[index].race.only_entry()?)?;
    let since = only.unreadable_at.filter(|_| only.stage() == Stage::Submitted)?;
    Some(format!(
        "The submitted page did not load. If it stays down for 3 days it counts as not delivered. \
         It was first found down on {}.",
        moment(since)
    ))
}

fn older(case: &CaseFile, now: Time) -> impl Iterator<Item = String> {
    const CANCELING: &str =
        "The creator has asked to cancel. That takes effect if the worker agrees, or when the claim ends.";
    let lost = lapsed_stake(case, now);
    let forfeit =
        format!("The next action on this case forfeits the worker's stake of {}.", brief_amount(lost));
    let is_canceling = case.canceled.is_some() && !case.has_ended();
    (lost > 0).then_some(forfeit).into_iter().chain(is_canceling.then(|| CANCELING.into()))
}

fn closing(case: &CaseFile, now: Time, moment: fn(Time) -> String) -> Option<String> {
    let (due, date) = (case.refund_due(now)?, case.cancellation(now)?.date);
    let cause =
        if case.canceled.is_some() { "The creator has canceled the case" } else { "The deadline has passed" };
    let is_heard = case.unsettled().any(|milestone| milestone.race.hearings > 0);
    Some(match now >= due {
        true if is_heard => format!("{cause}. The refund waits for the jurors."),
        true => {
            format!("{cause}. Anyone can complete the cancellation, which refunds what no entry has earned.")
        }
        false if now <= date && case.is_claimed(now) => format!(
            "{cause}, so only those who had claimed it can enter work. What no entry earns is refunded from {}.",
            moment(due)
        ),
        false => format!(
            "{cause}, so it takes no new entry. What no entry earns is refunded from {}.",
            moment(due)
        ),
    })
}
