//! One party's struggle against the crowd.

use escrow::{ActionKind, CaseId, Time};

use crate::{Crowd, Simulation, Step};

const ADVERSARY_STEPS: usize = 3;

/// A crowd that may do anything ends up doing the party's work for them, so it is often held back.
#[derive(Clone, Copy)]
enum Company {
    Idle,
    Obstructive,
    Unbridled,
}

impl Company {
    fn takes(self, kind: ActionKind) -> bool {
        use ActionKind::*;
        match self {
            Self::Idle => false,
            Self::Obstructive => {
                [Amend, Claim, Evaluate, Extend, Fund, Record, Resubmit, Submit].contains(&kind)
                    || [Answer, Appeal, Draw, Escalate, Flag].contains(&kind)
            }
            Self::Unbridled => true,
        }
    }
}

pub(super) struct Rehearsal<'a> {
    pub(super) simulation: Simulation,
    crowd: &'a mut Crowd,
    company: Company,
    case: CaseId,
}

impl<'a> Rehearsal<'a> {
    pub(super) fn new(simulation: &Simulation, crowd: &'a mut Crowd, case: CaseId) -> Self {
        let company = crowd
            .any(&[Company::Idle, Company::Obstructive, Company::Obstructive, Company::Unbridled])
            .unwrap();
        Self { simulation: simulation.clone(), crowd, company, case }
    }

    /// Lets the crowd act on the case, in such steps as `allows` passes.
    fn let_crowd_act(&mut self, allows: &dyn Fn(&mut Step) -> bool) {
        for _ in 0..ADVERSARY_STEPS {
            let mut step = self.crowd.next_on(&self.simulation, &self.simulation.case(self.case));
            if step.act().is_some_and(|act| self.company.takes(act.action.kind())) && allows(&mut step) {
                let _ = self.simulation.take(&step);
            }
        }
    }

    /// Whether the party, who always acts after the crowd, gets there by the deadline. `strive` says if they have.
    pub(super) fn succeeds_by(
        &mut self,
        deadline: Time,
        allows: &dyn Fn(&mut Step) -> bool,
        strive: &dyn Fn(&mut Simulation) -> bool,
    ) -> bool {
        loop {
            self.let_crowd_act(allows);
            let now = self.simulation.world.now;
            if strive(&mut self.simulation) {
                return true;
            } else if now >= deadline {
                return false;
            }
            self.simulation.world.now = self.crowd.later(&self.simulation.case(self.case), now).min(deadline);
        }
    }
}

/// Takes the step for as long as it does something, since one call does a bounded amount of work.
pub(super) fn insist(simulation: &mut Simulation, step: &Step) {
    for _ in 0..100 {
        if simulation.take(step).is_err() {
            return;
        }
    }
}
