//! Storage in memory, which remembers what was written.

use std::collections::BTreeMap;

use alloy_primitives::Address;
use escrow::{Account, Case, CaseId, Leader, PullUse, Registry, Score, Store};

#[derive(Clone, Debug, Default)]
pub struct Memory {
    pub registry: Registry,
    pub cases: BTreeMap<CaseId, Case>,
    pub accounts: BTreeMap<Address, Account>,
    pub scores: BTreeMap<(Address, u32), Score>,
    pub leaders: Vec<Leader>,
    pub used_pulls: Vec<PullUse>,
    /// One entry for each write since this was cleared, with the case if it was one.
    pub(crate) writes: Vec<Option<CaseId>>,
}

impl Store for Memory {
    fn registry(&self) -> Registry {
        self.registry.clone()
    }

    fn put_registry(&mut self, registry: &Registry) {
        self.writes.push(None);
        self.registry = registry.clone();
    }

    fn case(&self, id: CaseId) -> Option<Case> {
        self.cases.get(&id).cloned()
    }

    fn put_case(&mut self, case: &Case) {
        self.writes.push(Some(case.id));
        self.cases.insert(case.id, case.clone());
    }

    fn account(&self, address: Address) -> Account {
        self.accounts.get(&address).cloned().unwrap_or_default()
    }

    fn put_account(&mut self, address: Address, account: &Account) {
        self.writes.push(None);
        self.accounts.insert(address, account.clone());
    }

    fn score(&self, worker: Address, position: u32) -> Option<Score> {
        self.scores.get(&(worker, position)).copied()
    }

    fn put_score(&mut self, worker: Address, position: u32, score: &Score) {
        self.writes.push(None);
        self.scores.insert((worker, position), *score);
    }

    fn leaders(&self) -> Vec<Leader> {
        self.leaders.clone()
    }

    fn put_leaders(&mut self, leaders: Vec<Leader>) {
        self.writes.push(None);
        self.leaders = leaders;
    }

    fn is_pull_used(&self, pull: &PullUse) -> bool {
        self.used_pulls.contains(pull)
    }

    fn put_pull_used(&mut self, pull: &PullUse, used: bool) {
        self.writes.push(None);
        self.used_pulls.retain(|other| other != pull);
        self.used_pulls.extend(used.then(|| pull.clone()));
    }
}
