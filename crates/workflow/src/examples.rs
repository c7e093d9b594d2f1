//! Cases for this crate's unit tests, made by the real rules.

use alloy_primitives::Address;
use escrow::{Action, Case, Command, EvidenceKind, MilestoneTerms, Proof, Terms, Time};
use simulator::{GEN, JURORS, ScriptedValidators, World, person};

pub(crate) const CREATOR: Address = person(1);
pub(crate) const WORKER: Address = person(2);

pub(crate) fn text_terms() -> Terms {
    let (title, criteria) = ("Say done".into(), "It says done".into());
    Terms { title, criteria, evidence: EvidenceKind::Text, ..Terms::default() }
}

pub(crate) fn two_milestones() -> Terms {
    let half = |title: &str| MilestoneTerms { title: title.into(), criteria: "It is done".into(), share: 50 };
    Terms { milestones: vec![half("First"), half("Second")], ..text_terms() }
}

pub(crate) fn submit() -> Action {
    Action::Submit(Proof { url: String::new(), text: "done".into() })
}

/// One case worth 10 GEN.
pub(crate) struct Example(pub(crate) World);

impl Example {
    pub(crate) fn open(terms: Terms) -> Self {
        let (mut world, reward) = (World::new(&JURORS), 10 * GEN);
        world
            .call(CREATOR, reward, &Command::Open { terms, reward }, &mut ScriptedValidators::default())
            .unwrap();
        Self(world)
    }

    pub(crate) fn now(&self) -> Time {
        self.0.now
    }

    pub(crate) fn case(&self) -> Case {
        self.0.case(1).clone().at(self.now())
    }

    pub(crate) fn wait(mut self, seconds: u64) -> Self {
        self.0.now += seconds;
        self
    }

    /// A claim brings its stake. The judge approves.
    pub(crate) fn act(mut self, account: Address, milestone: Option<u32>, action: Action) -> Self {
        let value = if action == Action::Claim { self.case().required_stake() } else { 0 };
        self.0
            .call(
                account,
                value,
                &Command::Act { case: 1, milestone, action },
                &mut ScriptedValidators::default(),
            )
            .unwrap();
        self
    }
}
