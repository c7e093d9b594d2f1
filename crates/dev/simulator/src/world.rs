//! One deployment, with a balance kept apart from the escrow's books.

use alloy_primitives::Address;
use escrow::{
    Account, CaseFile, CaseId, Command, Context, Outcome, Refusal, Registry, Setup, Time, Validators, Wei,
    read,
};

use crate::beacon::At;
use crate::{EARLIER, Earlier, Memory, OWNER, START, TREASURY};

#[derive(Clone, Debug)]
pub struct World {
    pub store: Memory,
    /// What calls brought, less what was withdrawn.
    pub balance: Wei,
    pub now: Time,
    pub predecessor: Earlier,
}

impl World {
    pub fn new(roster: &[Address]) -> Self {
        Self::set_up(Setup::new(roster, TREASURY))
    }

    /// One that names `EARLIER` as its predecessor.
    pub fn succeeding(roster: &[Address]) -> Self {
        Self::set_up(Setup { predecessor: Some(EARLIER), ..Setup::new(roster, TREASURY) })
    }

    fn set_up(setup: Setup) -> Self {
        let mut store = Memory::default();
        escrow::initialize(&mut store, OWNER, setup).unwrap();
        Self { store, balance: 0, now: START, predecessor: Earlier::default() }
    }

    /// The case as it is stored.
    pub fn case(&self, id: CaseId) -> CaseFile {
        read::case(&self.store, id).expect("the case exists")
    }

    pub fn account(&self, address: Address) -> Account {
        read::account(&self.store, address)
    }

    pub fn registry(&self) -> Registry {
        read::registry(&self.store)
    }

    /// Runs a command, and panics if it failed and wrote, or if the balance is no longer what the books owe.
    pub fn call(
        &mut self,
        caller: Address,
        value: Wei,
        command: &Command,
        validators: &mut dyn Validators,
    ) -> Result<Outcome, Refusal> {
        self.store.written.clear();
        self.store.changed.clear();
        let context = Context { caller, now: self.now, value };

        let result = escrow::execute(
            &mut self.store,
            &mut At(self.now, validators),
            &self.predecessor,
            context,
            command.clone(),
        );

        match result {
            Ok(Outcome::Withdrawn(amount)) => self.balance = (self.balance + value).strict_sub(amount),
            Ok(_) => self.balance += value,
            Err(refusal) => assert!(self.store.written.is_empty(), "{refusal:?} wrote to storage"),
        }
        assert_eq!(self.registry().owed(), self.balance, "the books owe exactly the balance");
        result
    }
}
