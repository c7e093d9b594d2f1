//! What a keeper remembers between passes, so that it does not hammer the node or GitHub. Losing it loses no job.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use alloy_primitives::{hex, keccak256};
use anyhow::Result;
use client::Address;
use escrow::{CaseId, Summary, Time, limits};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::context::home;

/// The pause after a job's first failure. It doubles with each.
const FIRST_PAUSE: u64 = 300;

pub(super) struct Memory {
    /// For each job that failed or was not ready: how often, and the time of its next try.
    pauses: Kept<BTreeMap<String, (u32, Time)>>,
    /// The cases that need not be read: the mark of each one's row, and until when that holds if the row stays so.
    resting: Kept<BTreeMap<CaseId, (String, Time)>>,
    /// The cases from which no job can come, each with its time of opening, since a sandbox that is reset reuses ids.
    finished: Kept<BTreeMap<CaseId, Time>>,
}

struct Kept<T> {
    path: PathBuf,
    value: T,
    saved: String,
}

impl<T: Serialize + DeserializeOwned + Default> Kept<T> {
    fn open(path: PathBuf) -> Result<Self> {
        let saved = home::read(&path)?.unwrap_or("{}".into());
        Ok(Self { path, value: serde_json::from_str(&saved).unwrap_or_default(), saved })
    }

    fn save(&mut self) -> Result<()> {
        let text = serde_json::to_string(&self.value)?;
        if text != self.saved {
            home::write(&self.path, &text)?;
            self.saved = text;
        }
        Ok(())
    }
}

impl Memory {
    pub(super) fn open(directory: &Path, contract: Address) -> Result<Self> {
        let path = |name| directory.join(format!("{name}-1-{contract:x}.json"));
        Ok(Self {
            pauses: Kept::open(path("keeper"))?,
            resting: Kept::open(path("keeper-resting"))?,
            finished: Kept::open(path("keeper-finished"))?,
        })
    }

    pub(super) fn save(&mut self) -> Result<()> {
        self.pauses.save().and_then(|()| self.resting.save()).and_then(|()| self.finished.save())
    }

    pub(super) fn forget_old(&mut self, now: Time) {
        self.pauses.value.retain(|_, (_, until)| *until + limits::DAY > now);
        self.resting.value.retain(|_, (_, until)| *until > now);
    }

    /// 0 for a job that was never tried.
    pub(super) fn next_try(&self, key: &str) -> Time {
        self.pauses.value.get(key).map_or(0, |(_, until)| *until)
    }

    pub(super) fn is_paused(&self, key: &str, now: Time) -> bool {
        self.next_try(key) > now
    }

    pub(super) fn pause(&mut self, key: String, now: Time, longest: u64) {
        let (failures, until) = self.pauses.value.entry(key).or_default();
        *until = now + (FIRST_PAUSE << (*failures).min(10)).min(longest);
        *failures += 1;
    }

    pub(super) fn rest(&mut self, row: &Summary, until: Time) {
        self.resting.value.insert(row.id, (mark(row), until));
    }

    pub(super) fn finish(&mut self, id: CaseId, created_at: Time) {
        self.finished.value.insert(id, created_at);
    }

    /// Whether the case is known to have nothing due.
    pub(super) fn is_quiet(&self, row: &Summary, now: Time) -> bool {
        let is_finished = row.status.is_final() && self.finished.value.get(&row.id) == Some(&row.created_at);
        is_finished
            || self.resting.value.get(&row.id).is_some_and(|(was, until)| *until > now && *was == mark(row))
    }
}

/// Another version may print a row otherwise, which only costs a read.
fn mark(row: &Summary) -> String {
    hex::encode(&keccak256(format!("{row:?}"))[..8])
}
