//! A world in which every step is audited.

use std::collections::BTreeMap;
use std::rc::Rc;

use alloy_primitives::Address;
use escrow::{
    Act, Action, CaseFile, CaseId, Command, EntryNumber, Key, Outcome, RecordKind, Refusal, Validators,
};

use crate::audit::{self, Audit, Call, Change, Overheard};
use crate::{Answer, Forge, ScriptedValidators, Step, World};

/// What carries a step out. A test of the audit puts a faulty one in.
pub type Contract = fn(&mut World, &Step, &mut dyn Validators) -> Result<Outcome, Refusal>;

#[derive(Clone)]
pub struct Simulation {
    pub world: World,
    /// As the last step left it.
    pub forge: Forge,
    pub contract: Contract,
    pub(crate) files: BTreeMap<CaseId, Rc<CaseFile>>,
    pub(crate) audit: Audit,
    /// What the last step did to each case that it changed.
    pub(crate) changes: Vec<Change>,
}

impl Simulation {
    pub fn new(roster: &[Address]) -> Self {
        Self {
            world: World::new(roster),
            forge: Forge::default(),
            contract: |world, step, validators| {
                world.call(step.caller, step.value, &step.command, validators)
            },
            files: BTreeMap::new(),
            audit: Audit::new(roster),
            changes: Vec::new(),
        }
    }

    pub fn case(&self, id: CaseId) -> Rc<CaseFile> {
        self.files[&id].clone()
    }

    /// Every address that the ledger names.
    pub fn accounts(&self) -> Vec<Address> {
        self.audit.books.accounts()
    }

    /// A call at the present time that brings no value, with a model that approves.
    pub fn step(&self, caller: Address, command: Command) -> Step {
        let validators =
            ScriptedValidators { forge: self.forge.clone(), answer: Answer::Pays(100), judged: None };
        Step { now: self.world.now, caller, value: 0, command, validators, part_of: None }
    }

    pub fn step_on(&self, caller: Address, case: CaseId, entry: Option<EntryNumber>, action: Action) -> Step {
        self.step(caller, Command::Act(Act { entry, ..Act::new(case, None, action) }))
    }

    /// Makes the call, and panics if the audit finds fault with what it did.
    pub fn take(&mut self, step: &Step) -> Result<Outcome, Refusal> {
        self.take_with(step, &mut step.validators.clone())
    }

    /// The same, with other validators than the step's. Its forge is still what the audit takes for the truth.
    pub fn take_with(&mut self, step: &Step, validators: &mut dyn Validators) -> Result<Outcome, Refusal> {
        assert!(step.now >= self.world.now, "time does not run backwards");
        self.world.now = step.now;
        self.forge.clone_from(&step.validators.forge);
        let file = step.act().and_then(|act| self.files.get(&act.case)).cloned();
        let forecast = file.as_ref().and_then(|file| audit::Forecast::new(file, step, &self.audit.witness));
        if let Some(forecast) = &forecast {
            forecast.check_opening(&|now| {
                let later = Step { now, ..step.clone() };
                (self.contract)(
                    &mut World { now, ..self.world.clone() },
                    &later,
                    &mut step.validators.clone(),
                )
            });
        }

        let mut overheard = Overheard::new(validators);
        let result = (self.contract)(&mut self.world, step, &mut overheard);

        let mut ids = self.world.store.changed.clone();
        ids.sort_unstable();
        ids.dedup();
        self.changes = ids.into_iter().map(|id| self.read_again(id)).collect();
        let call = Call { step, result, heard: overheard.heard, changes: &self.changes, world: &self.world };
        self.audit.check(&call);
        if let Some(forecast) = &forecast {
            forecast.check(&call);
        }
        // A link, or pay for a pull request, changes what other cases would pay without changing them.
        let is_shared =
            |key: &Key| [RecordKind::Link, RecordKind::PaidPull].map(|kind| kind as u8).contains(&key[2]);
        if self.world.store.written.iter().any(is_shared) {
            let has_pulls = |file: &&Rc<CaseFile>| file.entries.iter().any(|it| it.pull.is_some());
            for id in self.files.values().filter(has_pulls).map(|file| file.id).collect::<Vec<_>>() {
                self.read_again(id);
            }
        }
        result
    }

    fn read_again(&mut self, id: CaseId) -> Change {
        let after = Rc::new(self.world.case(id));
        Change { before: self.files.insert(id, after.clone()).unwrap_or_default(), after }
    }
}
