//! One deployment, with a balance kept apart from the escrow's books.

use alloy_primitives::Address;
use escrow::{Account, Case, CaseId, Command, Context, Outcome, Refusal, Store, Time, Validators, Wei};

use crate::audit::{self, Credits};
use crate::{Memory, OWNER, START, TREASURY};

#[derive(Clone, Debug)]
pub struct World {
    pub store: Memory,
    /// What calls brought, less what was withdrawn.
    pub balance: Wei,
    pub now: Time,
}

impl World {
    pub fn new(roster: &[Address]) -> Self {
        let mut store = Memory::default();
        escrow::initialize(&mut store, OWNER, roster.to_vec(), TREASURY).unwrap();
        Self { store, balance: 0, now: START }
    }

    pub fn case(&self, id: CaseId) -> &Case {
        &self.store.cases[&id]
    }

    pub fn account(&self, address: Address) -> Account {
        self.store.account(address)
    }

    /// Runs a command, and panics if the audit finds fault with what it did.
    pub fn call(
        &mut self,
        caller: Address,
        value: Wei,
        command: &Command,
        validators: &mut dyn Validators,
    ) -> Result<Outcome, Refusal> {
        let context = Context { caller, now: self.now, value };
        let case = if let Command::Act { case, .. } = command { self.store.case(*case) } else { None };
        let (registry, credits) = (self.store.registry(), Credits::in_store(&self.store));
        self.store.writes.clear();

        let result = escrow::execute(&mut self.store, validators, context, command.clone());

        if result.is_ok() {
            self.balance += value;
        }
        if let Ok(Outcome::Withdrawn(amount)) = result {
            self.balance = self.balance.checked_sub(amount).expect("a withdrawal is covered by the balance");
        }
        audit::check(
            &self.store,
            self.balance,
            &audit::Call { context, command, result, case, registry, credits },
        );
        result
    }
}
