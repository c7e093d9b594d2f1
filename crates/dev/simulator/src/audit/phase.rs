//! Where a milestone stands, read from its stored fields.

use escrow::{Milestone, Time};

use crate::DAY;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    Open,
    Submitted,
    /// Before the jurors, without a verdict.
    Escalated,
    Revising,
    /// With the payout that stands.
    Decided(u8),
    Appealed(u8),
    Settled(u8),
}

use Phase::{Appealed, Decided, Escalated, Open, Revising, Settled, Submitted};

pub(crate) fn phase(milestone: &Milestone) -> Phase {
    let is_heard = milestone.hearing.as_ref().is_some_and(|hearing| hearing.closed_at.is_none());
    match milestone.award.map(|award| award.payout) {
        Some(payout) if milestone.settlement.is_some() => Settled(payout),
        Some(payout) if is_heard => Appealed(payout),
        Some(payout) => Decided(payout),
        None if is_heard => Escalated,
        None if milestone.verdict.is_some() => Revising,
        None if milestone.submission.is_some() => Submitted,
        None => Open,
    }
}

/// The phase that time alone has led to, and when that phase began.
pub(super) fn phase_at(milestone: &Milestone, now: Time) -> (Phase, Time) {
    let hearing_ends = milestone.hearing.as_ref().map(|hearing| hearing.opened_at + 7 * DAY);
    let revision_ends = milestone.judged_at.map(|at| at + 7 * DAY);
    match phase(milestone) {
        Appealed(payout) if hearing_ends <= Some(now) => (Decided(payout), hearing_ends.unwrap()),
        Escalated if hearing_ends <= Some(now) => (Submitted, hearing_ends.unwrap()),
        Revising if revision_ends < Some(now) => (Decided(0), revision_ends.unwrap()),
        Submitted => (Submitted, hearing_ends.unwrap_or(milestone.submission.as_ref().unwrap().at)),
        other => (other, milestone.award.map_or(0, |award| award.at)),
    }
}
