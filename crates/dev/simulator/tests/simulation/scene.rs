//! Short ways to play an audited scene on one case, in which each pull request has its entry's number.

use alloy_primitives::Address;
use escrow::{Action, Command, Outcome, Proof, Refusal, Terms, Wei};
use simulator::{Answer, DAY, JURORS, Pull, ScriptedValidators, Simulation, Step, merge_bounty, person};

pub(crate) const FUNDER: Address = person(0);
pub(crate) const AUTHOR: Address = person(1);
pub(crate) const RIVAL: Address = person(2);
pub(crate) const STRANGER: Address = person(3);
pub(crate) const REWARD: Wei = 1000;

pub(crate) type Reply = Result<Outcome, Refusal>;

pub(crate) fn submit(url: &str) -> Action {
    Action::Submit(Proof { url: url.into(), text: String::new() })
}

pub(crate) fn account_of(worker: Address) -> u64 {
    worker[0].into()
}

pub(crate) struct Scene {
    pub(crate) simulation: Simulation,
    /// What validators see of a pull request, given its number. The audit goes by the forge.
    pub(crate) misreading: fn(u64, &mut Pull),
}

impl Scene {
    pub(crate) fn new() -> Self {
        Self::with(merge_bounty())
    }

    pub(crate) fn with(terms: Terms) -> Self {
        Self::among(&JURORS, terms)
    }

    pub(crate) fn among(roster: &[Address], terms: Terms) -> Self {
        let mut simulation = Simulation::new(roster);
        let open = Step { value: REWARD, ..simulation.step(FUNDER, Command::open(terms, REWARD)) };
        simulation.take(&open).unwrap();
        Self { simulation, misreading: |_, _| {} }
    }

    pub(crate) fn take(&mut self, step: &Step) -> Reply {
        let mut validators: ScriptedValidators = step.validators.clone();
        validators.forge.pulls.iter_mut().for_each(|(number, pull)| (self.misreading)(*number, pull));
        self.simulation.take_with(step, &mut validators)
    }

    pub(crate) fn send(&mut self, caller: Address, value: Wei, entry: Option<u32>, action: Action) -> Reply {
        self.take(&Step { value, ..self.simulation.step_on(caller, 1, entry, action) })
    }

    pub(crate) fn pay(
        &mut self,
        caller: Address,
        value: Wei,
        entry: Option<u32>,
        action: Action,
    ) -> &mut Self {
        assert_eq!(self.send(caller, value, entry, action), Ok(Outcome::Done));
        self
    }

    pub(crate) fn act(&mut self, caller: Address, entry: Option<u32>, action: Action) -> &mut Self {
        self.pay(caller, 0, entry, action)
    }

    pub(crate) fn enter(&mut self, worker: Address) -> &mut Self {
        let url = self.simulation.forge.add_pull(Pull::by(account_of(worker)).naming(worker));
        self.act(worker, None, submit(&url))
    }

    pub(crate) fn merge(&mut self, number: u32) -> &mut Self {
        self.simulation.world.now += 1;
        self.simulation.forge.pull(number.into()).merged_at = Some(self.simulation.world.now);
        self.act(FUNDER, Some(number), Action::Record)
    }

    pub(crate) fn answer(&mut self, number: u32, answer: Answer) -> &mut Self {
        let mut step = self.simulation.step_on(FUNDER, 1, Some(number), Action::Evaluate);
        step.validators.answer = answer;
        assert_eq!(self.take(&step), Ok(Outcome::Done));
        self
    }

    pub(crate) fn judge(&mut self, number: u32, payout: u8) -> &mut Self {
        self.answer(number, Answer::Pays(payout))
    }

    pub(crate) fn wait(&mut self, days: u64) -> &mut Self {
        self.simulation.world.now += days * DAY;
        self
    }

    pub(crate) fn finalize(&mut self, number: u32) -> &mut Self {
        self.act(FUNDER, Some(number), Action::Finalize)
    }

    pub(crate) fn credit(&self, account: Address) -> Wei {
        self.simulation.world.account(account).credit
    }
}
