//! When a stake is really lost.

use escrow::{Case, Time, Wei};

use crate::format;

/// The stake that the next action on the case forfeits.
fn forfeited(case: &Case, now: Time) -> Option<Wei> {
    let claim = case.claim.as_ref().filter(|claim| case.claim_has_lapsed(now) && !claim.excused)?;
    (claim.stake > 0).then_some(claim.stake)
}

pub(crate) fn forfeit_warning(case: &Case, now: Time) -> Option<String> {
    let stake = format::amount(forfeited(case, now)?);
    Some(format!("The next action on this case forfeits the worker's stake of {stake}."))
}

/// What taking a submission back costs, if it was all that kept a late claim alive.
pub(super) fn withdrawal_warning(case: &Case, index: usize, now: Time) -> Option<String> {
    let mut after = case.clone();
    after.milestones[index].submission = None;
    let loss =
        forfeited(&after, now).map(|stake| format!(", and forfeits your stake of {}", format::amount(stake)));
    let warning =
        format!("Your claim's time has run out. Withdrawing ends the claim{}.", loss.unwrap_or_default());
    after.claim_has_lapsed(now).then_some(warning)
}
