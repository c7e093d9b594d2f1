//! Funders who cancel have their unspent money within 60 days, or in a hire within 45 days of the claim's end.

use escrow::{Action, CaseId, Purse};

use super::rehearsal::{Rehearsal, insist};
use crate::audit::books::holdings;
use crate::{Crowd, DAY, Simulation};

/// Has the creator of a case that has not ended cancel it, unless it is closing already.
pub fn check_refund(simulation: &Simulation, crowd: &mut Crowd, case: CaseId) {
    let mut rehearsal = Rehearsal::new(simulation, crowd, case);
    let (simulation, file) = (&mut rehearsal.simulation, simulation.case(case));
    let cancel = |simulation: &mut Simulation| {
        insist(simulation, &simulation.step_on(file.creator, case, None, Action::Cancel));
        holdings(&simulation.case(case), Purse::Reward).is_empty()
    };
    if cancel(simulation) {
        return;
    }
    let now = simulation.world.now;
    let date = simulation.audit.witness.case(case).closing_date(&file.terms, now);
    let date = date.expect("refund in time: cancelling is refused");
    // The date is 14 days on, or the end of a hired or staked worker's claim. A window of over 14 days adds its excess.
    let excess = file.terms.dispute_window.unwrap_or(0).saturating_sub(14 * DAY);
    let promised = date + excess + if file.terms.assignee.is_some() { 45 * DAY } else { 46 * DAY };
    // An award that the funders themselves make meanwhile has its own wait.
    let has_offered = file.entries.iter().flat_map(|it| &it.proposals).any(|it| it.by == file.creator);
    let is_awarding = has_offered || file.milestones.iter().any(|it| it.award.is_some());
    let deadline = if is_awarding { promised.max(now) + 7 * DAY } else { promised };
    // A hire's parties can lift a deadline together, if the creator has proposed that.
    let is_over =
        |simulation: &mut Simulation| simulation.case(case).revision != file.revision || cancel(simulation);
    assert!(
        rehearsal.succeeds_by(deadline, &|step| step.caller != file.creator, &is_over),
        "refund in time: case {case} still holds its funders' money {} days after its date",
        (deadline - date) / DAY
    );
}
