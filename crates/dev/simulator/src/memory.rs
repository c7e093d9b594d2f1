//! Storage in memory, which remembers what was written.

use std::collections::BTreeMap;
use std::sync::Arc;

use escrow::{Case, CaseId, Key, Store};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Memory {
    /// Shared, so that a copy of a world is cheap.
    pub records: BTreeMap<Key, Arc<[u8]>>,
    /// The keys that the last call wrote, and the cases that it said it had changed.
    pub written: Vec<Key>,
    pub changed: Vec<CaseId>,
}

impl Store for Memory {
    fn read(&self, key: &Key) -> Vec<u8> {
        self.records.get(key).map(|bytes| bytes.to_vec()).unwrap_or_default()
    }

    fn write(&mut self, key: &Key, bytes: &[u8]) {
        self.written.push(*key);
        self.records.insert(*key, bytes.into());
    }

    fn case_changed(&mut self, case: &Case) {
        self.changed.push(case.id);
    }
}
