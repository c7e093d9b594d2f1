//! Which deep states a run reached. A run that stays in the shallows proves nothing.

use std::collections::BTreeMap;

use escrow::{Basis, Case, ChallengeKind, Command, Direction, EventKind, Milestone, Outcome, Refusal};

use crate::{Step, World};

/// How many calls succeeded, were refused or led to each state, by name.
#[derive(Debug, Default)]
pub struct Coverage(pub BTreeMap<String, u64>);

impl Coverage {
    /// Notes a step that has just run.
    pub fn note(&mut self, world: &World, step: &Step, result: Result<Outcome, Refusal>) {
        match (result, &step.command) {
            (Ok(Outcome::Refused(refusal)) | Err(refusal), _) => {
                self.count("refused with value", step.value > 0);
                self.count(&format!("refusal {}", refusal.code()), true);
            }
            (Ok(_), Command::Act { case, milestone, action }) => {
                let case = world.case(*case);
                self.count(&format!("action {}", action.kind().name()), true);
                if !action.kind().is_for_case() {
                    self.note_milestone(case, &case.milestones[milestone.unwrap_or(1) as usize - 1]);
                }
            }
            _ => {}
        }
    }

    fn note_milestone(&mut self, case: &Case, milestone: &Milestone) {
        let Some(settlement) = &milestone.settlement else { return };
        let is_split = settlement.paid > 0 && settlement.refunded > 0;
        let basis = milestone.award.map_or(Basis::Canceled, |award| award.basis);
        self.count(&format!("settled by {}", basis.name()), true);
        self.count("co-funded split", is_split && case.funders.len() > 2);
        self.count("team paid", settlement.paid > 0 && settlement.payees.len() > 1);
        self.count("wei-sized split", is_split && milestone.amount < 10);
        self.count("paid after reopening", settlement.paid > 0 && !milestone.rejections.is_empty());
        self.count("twenty milestones ended", case.milestones.len() == 20 && case.has_ended());
        let lapsed = case.timeline.iter().any(|event| event.kind == EventKind::ClaimLapsed);
        self.count("settled after a staked lapse", lapsed && case.terms.stake_percent > 0);
        if let Some(hearing) = &milestone.hearing {
            let is_ruled = hearing.ruling.is_some();
            let ups = hearing.challenges.iter().filter(|one| one.direction == Direction::Up).count();
            let downs = hearing.challenges.len() - ups;
            self.count("ruling on challenges both ways", is_ruled && ups.min(downs) > 0);
            self.count("ruling on two challenges one way", is_ruled && ups.max(downs) > 1);
            self.count("ruling by median", hearing.votes.len() == 3);
            self.count(
                "ruling on escalation",
                is_ruled && hearing.challenges[0].kind == ChallengeKind::Escalation,
            );
            self.count("hearing without a ruling", !is_ruled);
        }
    }

    fn count(&mut self, name: &str, happened: bool) {
        if happened {
            *self.0.entry(name.into()).or_default() += 1;
        }
    }

    /// Panics unless each of these was reached.
    pub fn require<Name: AsRef<str>>(&self, names: impl IntoIterator<Item = Name>) {
        for name in names {
            assert!(self.0.contains_key(name.as_ref()), "never reached: {}\n{self:#?}", name.as_ref());
        }
    }
}
