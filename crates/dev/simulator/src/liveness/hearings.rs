//! Each party to a hearing can speak for free, and it ends by its date with the jurors and the beacon gone.

use alloy_primitives::Address;
use escrow::{Action, CaseId, EntryNumber};

use super::rehearsal::{Rehearsal, insist};
use crate::audit::refusal_in;
use crate::audit::sitting::{HEARING, Sitting};
use crate::{Crowd, Simulation, Step};

const KEEPER: Address = Address::repeat_byte(0xa2);

/// Tries both on each of the case's open hearings. False if it has none.
pub fn check_hearings(simulation: &Simulation, crowd: &mut Crowd, case: CaseId) -> bool {
    let (file, witness) = (simulation.case(case), &simulation.audit.witness);
    let mut has_hearing = false;
    for entry in file.entries.iter().filter(|entry| entry.open_hearing().is_some()) {
        let seen = &witness.case(case).entries[&entry.number];
        let Some(sitting) = seen.hearing.as_ref().filter(|it| it.is_open(simulation.world.now)) else {
            continue;
        };
        // An author who keeps linking other addresses has no new answer for each.
        let payee = witness.payee(seen).filter(|_| sitting.payee_answers < 2);
        for party in file.funders.iter().map(|funder| funder.address).chain(payee) {
            check_answer(simulation, case, entry.number, sitting, party);
        }
        check_end(simulation, crowd, case, entry.number, sitting);
        has_hearing = true;
    }
    has_hearing
}

fn check_answer(
    simulation: &Simulation,
    case: CaseId,
    entry: EntryNumber,
    sitting: &Sitting,
    party: Address,
) {
    if !sitting.answered.contains(&party) {
        let simulation = &mut simulation.clone();
        insist(simulation, &simulation.step_on(KEEPER, case, None, Action::Release));
        let answer = simulation.step_on(party, case, Some(entry), Action::Answer { text: "Hear me.".into() });
        assert_eq!(refusal_in(simulation.take(&answer)), None, "heard: {party} cannot answer for free");
    }
}

fn check_end(
    simulation: &Simulation,
    crowd: &mut Crowd,
    case: CaseId,
    entry: EntryNumber,
    sitting: &Sitting,
) {
    let earlier = simulation.case(case).entries[entry as usize - 1].earlier_hearings.len();
    let allows = |step: &mut Step| {
        step.validators.forge.beacon.is_down = true;
        step.act().is_some_and(|act| !matches!(act.action, Action::Vote { .. }))
    };
    let has_ended = |simulation: &mut Simulation| {
        insist(simulation, &simulation.step_on(KEEPER, case, None, Action::Release));
        let file = simulation.case(case);
        file.entries[entry as usize - 1].hearings().nth(earlier).is_some_and(|it| it.closed_at.is_some())
    };
    assert!(
        Rehearsal::new(simulation, crowd, case).succeeds_by(sitting.opened_at + HEARING, &allows, &has_ended),
        "hearing in time: that on entry {entry} of case {case} is open after 18 days"
    );
}
