//! What a keeper remembers between passes, so that it does not hammer the node or GitHub. Losing it loses no job.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use client::Address;
use escrow::{CaseId, Summary, Time, limits};
use serde::de::DeserializeOwned;

use crate::context::home;

/// The pause after a job's first failure. It doubles with each.
const FIRST_PAUSE: u64 = 300;

/// For each job that failed or was not ready: how often, and the time of its next try.
pub(super) struct Pauses {
    path: PathBuf,
    until: BTreeMap<String, (u32, Time)>,
}

/// The cases from which no job can come, each with its time of opening, since a sandbox that is reset reuses ids.
pub(super) struct Finished {
    path: PathBuf,
    cases: BTreeMap<CaseId, Time>,
}

fn read<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    Ok(home::read(path)?.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default())
}

impl Pauses {
    pub(super) fn open(directory: &Path, contract: Address) -> Result<Self> {
        let path = directory.join(format!("keeper-1-{contract:x}.json"));
        Ok(Self { until: read(&path)?, path })
    }

    pub(super) fn forget_old(&mut self, now: Time) {
        self.until.retain(|_, (_, until)| *until + limits::DAY > now);
    }

    pub(super) fn holds(&self, key: &str, now: Time) -> bool {
        self.until.get(key).is_some_and(|(_, until)| *until > now)
    }

    pub(super) fn lengthen(&mut self, key: String, now: Time, longest: u64) -> Result<()> {
        let (failures, until) = self.until.entry(key).or_default();
        *until = now + (FIRST_PAUSE << (*failures).min(10)).min(longest);
        *failures += 1;
        home::write(&self.path, &serde_json::to_string(&self.until)?)
    }
}

impl Finished {
    pub(super) fn open(directory: &Path, contract: Address) -> Result<Self> {
        let path = directory.join(format!("keeper-finished-1-{contract:x}.json"));
        Ok(Self { cases: read(&path)?, path })
    }

    pub(super) fn has(&self, row: &Summary) -> bool {
        row.status.is_final() && self.cases.get(&row.id) == Some(&row.created_at)
    }

    pub(super) fn add(&mut self, id: CaseId, created_at: Time) -> Result<()> {
        self.cases.insert(id, created_at);
        home::write(&self.path, &serde_json::to_string(&self.cases)?)
    }
}
