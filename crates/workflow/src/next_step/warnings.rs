//! What anyone who looks at a milestone should know beside where it stands.

use alloy_primitives::Address;
use escrow::{Act, Action, CaseFile, Refusal, Stage, Time};

use crate::format::amount;
use crate::wording::forfeited;

pub(super) fn warnings(case: &CaseFile, index: usize, now: Time, moment: fn(Time) -> String) -> Vec<String> {
    let lost = forfeited(case, &Act::new(case.id, None, Action::Release), Address::ZERO, None, now);
    let mut warnings = Vec::from_iter(
        (lost > 0).then(|| format!("Releasing the claim forfeits the worker's stake of {}.", amount(lost))),
    );
    if case.milestones[index].settlement.is_some() {
        return warnings;
    }
    warnings.extend(closing(case, now, moment));
    for funder in &case.funders {
        let leaves = |due| {
            format!(
                "A co-funder has given notice, and can take back {} from {}.",
                amount(funder.held),
                moment(due)
            )
        };
        warnings
            .extend(case.leave_due(funder).map(|due| leaves(if case.is_engaged(now) { due } else { now })));
    }
    if !case.amended_by.is_empty() {
        warnings.push("New terms are proposed. They hold once the worker and every funder agree.".into());
    }
    let only = case.milestones[index].race.only_entry().and_then(|number| case.entry(number));
    if let Some(since) =
        only.filter(|entry| entry.stage() == Stage::Submitted).and_then(|entry| entry.down_since)
    {
        warnings.push(format!(
            "{} It was first found down on {}.",
            Refusal::PageDown.sentence(),
            moment(since)
        ));
    }
    warnings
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
