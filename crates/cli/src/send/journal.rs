//! Each transaction's record, on disk from before it is sent.

use std::fs::{self, File};
use std::path::PathBuf;

use anyhow::Result;
use client::{Address, Record};

use crate::context::home;
use crate::context::session::Session;
use crate::render::progress;

/// How many records are kept, besides any that are undecided.
const KEPT: usize = 500;

pub(crate) struct Journal(PathBuf);

impl Journal {
    pub(crate) fn of(session: &Session) -> Self {
        Self(session.directory.join("wire"))
    }

    fn path(&self, record: &Record) -> PathBuf {
        self.0.join(format!("{:012}-{:09}-{:x}.record", record.created_at, record.nonce, record.key))
    }

    pub(crate) fn save(&self, record: &Record) -> Result<(), String> {
        home::write(&self.path(record), &record.save()).map_err(|error| format!("{error:#}"))
    }

    pub(crate) fn remove(&self, record: &Record) -> Result<()> {
        self.mark_reported(record);
        Ok(fs::remove_file(self.path(record))?)
    }

    fn mark(&self, record: &Record) -> PathBuf {
        self.path(record).with_extension("unreported")
    }

    /// Notes that the command which sends this has not told its user the outcome, whoever else may learn it.
    pub(crate) fn mark_unreported(&self, record: &Record) -> Result<(), String> {
        home::write(&self.mark(record), "").map_err(|error| format!("{error:#}"))
    }

    pub(crate) fn mark_reported(&self, record: &Record) {
        fs::remove_file(self.mark(record)).ok();
    }

    pub(crate) fn is_unreported(&self, record: &Record) -> bool {
        self.mark(record).exists()
    }

    /// Oldest first. A file that cannot be read is reported and left alone.
    pub(crate) fn records(&self) -> Result<Vec<Record>> {
        let mut records = Vec::new();
        for path in home::list(&self.0, "record")? {
            match home::read(&path).and_then(|text| Ok(text.map(|text| Record::load(&text)).transpose()?)) {
                Ok(record) => records.extend(record),
                Err(error) => progress::note(&format!("Skipping {}: {error:#}", path.display())),
            }
        }
        let mut surplus = records.len().saturating_sub(KEPT);
        records.retain(|record| {
            let is_removed = surplus > 0 && record.stage.is_decided() && self.remove(record).is_ok();
            surplus -= usize::from(is_removed);
            !is_removed
        });
        Ok(records)
    }

    /// Takes this account's turn to send, so that two commands never sign with one nonce.
    pub(crate) async fn turn(&self, account: Address) -> Result<File> {
        home::lock(&self.0.join(format!("{account:x}.lock"))).await
    }
}
