//! The outbox's store: a file for each transaction, and locks that end with their process.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use client::Pending;
use workflow::outbox::{Entry, Lock, Slot, Store};

use crate::context::home;

/// A lock's file that nobody has asked for in this long is removed.
const LOCK_KEPT_FOR: Duration = Duration::from_secs(30 * 86_400);

/// One chain's directory.
pub(super) struct Files(PathBuf);

impl Files {
    pub(super) fn open(directory: &Path) -> Result<Self> {
        let files = Self(directory.into());
        files.take_in_marks()?;
        for path in home::list(&directory.join("locks"), "lock")? {
            let age = path.metadata().and_then(|file| file.modified()).ok().and_then(|at| at.elapsed().ok());
            if age.is_some_and(|age| age > LOCK_KEPT_FOR) {
                fs::remove_file(path).ok();
            }
        }
        Ok(files)
    }

    /// Format 1 marked an unreported transaction with an empty file beside its record.
    fn take_in_marks(&self) -> Result<()> {
        for mark in home::list(&self.0.join("wire"), "unreported")? {
            let path = mark.with_extension("record");
            if let Some(entry) = home::read(&path).ok().flatten().and_then(|text| Entry::read("", &text)) {
                home::write(&path, &Entry { is_reported: false, ..entry }.text())?;
            }
            fs::remove_file(mark).ok();
        }
        Ok(())
    }

    fn path(&self, slot: Slot<'_>) -> PathBuf {
        match slot {
            Slot::Transaction(name) => self.0.join("wire").join(format!("{name}.record")),
            Slot::Deployment(owner) => self.0.join(format!("deployment-{owner:x}")),
        }
    }

    fn lock_path(&self, name: &str) -> PathBuf {
        self.0.join("locks").join(format!("{name}.lock"))
    }
}

impl Store for Files {
    fn transactions(&self) -> Result<Vec<String>, String> {
        let paths = home::list(&self.0.join("wire"), "record").map_err(sentence)?;
        Ok(paths
            .iter()
            .filter_map(|path| path.file_stem())
            .map(|name| name.to_string_lossy().into())
            .collect())
    }

    fn read(&self, slot: Slot<'_>) -> Result<Option<String>, String> {
        home::read(&self.path(slot)).map_err(sentence)
    }

    fn write(&self, slot: Slot<'_>, text: &str) -> Result<(), String> {
        home::write(&self.path(slot), text).map_err(sentence)
    }

    fn remove(&self, slot: Slot<'_>) {
        fs::remove_file(self.path(slot)).ok();
    }

    fn lock<'a>(&'a self, name: &'a str) -> Pending<'a, Result<Lock, String>> {
        Box::pin(
            async move { Ok(Box::new(home::lock(&self.lock_path(name)).await.map_err(sentence)?) as Lock) },
        )
    }

    fn try_lock<'a>(&'a self, name: &'a str) -> Pending<'a, Result<Option<Lock>, String>> {
        let lock = home::try_lock(&self.lock_path(name)).map_err(sentence);
        Box::pin(async { Ok(lock?.map(|file| Box::new(file) as Lock)) })
    }
}

fn sentence(error: anyhow::Error) -> String {
    format!("{error:#}")
}
