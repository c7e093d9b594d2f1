//! Before a cancellation takes the money, work that has had no verdict can go to the jurors.

use escrow::{Action, CaseId};

use super::rehearsal::insist;
use crate::audit::{is_racing, refusal_in};
use crate::{DAY, Simulation, Step};

/// Has the creator cancel, and each such author ask 3 days later. False if there is none, or the case is closing already.
pub fn check_chance(simulation: &Simulation, case: CaseId) -> bool {
    let (file, mut canceled) = (simulation.case(case), simulation.clone());
    let (witness, now) = (&simulation.audit.witness, simulation.world.now);
    let is_closing = witness.case(case).closing_date(&file.terms, now).is_some();
    if is_closing || canceled.take(&canceled.step_on(file.creator, case, None, Action::Cancel)).is_err() {
        return false;
    }
    canceled.world.now += 3 * DAY;
    let release = canceled.step_on(file.creator, case, None, Action::Release);
    insist(&mut canceled, &release);
    let (file, mut has_asked) = (canceled.case(case), false);
    for entry in file.entries.iter().filter(|entry| is_racing(&file, entry) && entry.is_pinned) {
        let seen = &witness.case(case).entries[&entry.number];
        if let Some(author) = witness.payee(seen).filter(|_| seen.verdict.is_none() && seen.hearing.is_none())
        {
            let mut later = canceled.clone();
            let escalate = Action::Escalate { grounds: "No verdict came.".into() };
            let step = Step {
                value: file.held().max(1),
                ..later.step_on(author, case, Some(entry.number), escalate)
            };
            let refusal = refusal_in(later.take(&step));
            assert_eq!(refusal, None, "chance of a verdict: entry {} is kept from the jurors", entry.number);
            has_asked = true;
        }
    }
    has_asked
}
