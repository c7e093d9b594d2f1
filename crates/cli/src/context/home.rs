//! The directory in which keys, transaction records and caches are kept.

use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use tempfile::{NamedTempFile, PersistError};

use crate::render::progress;

/// `PROOFWORKS_HOME`, or `proofworks` in the platform's data directory.
pub(crate) fn root() -> Result<PathBuf> {
    match std::env::var_os("PROOFWORKS_HOME").filter(|path| !path.is_empty()) {
        Some(path) => Ok(path.into()),
        None => Ok(dirs::data_local_dir()
            .context("There is no home directory. Set PROOFWORKS_HOME.")?
            .join("proofworks")),
    }
}

pub(crate) fn read(path: &Path) -> Result<Option<String>> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        text => text.map(Some).with_context(|| format!("{} cannot be read", path.display())),
    }
}

/// The files in `directory` with this extension, by name.
pub(crate) fn list(directory: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let entries = match fs::read_dir(directory) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.with_context(|| format!("{} cannot be read", directory.display()))?,
    };
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|found| found == extension));
    paths.sort();
    Ok(paths)
}

/// Replaces a file in one step, so that a crash leaves the old text or the new. Only its owner can read it.
pub(crate) fn write(path: &Path, text: &str) -> Result<()> {
    put(path, text, |file| file.persist(path))
        .with_context(|| format!("{} cannot be written", path.display()))
}

/// As [`write`], but fails if the file exists.
pub(crate) fn create(path: &Path, text: &str) -> Result<()> {
    put(path, text, |file| file.persist_noclobber(path))
        .with_context(|| format!("{} cannot be created", path.display()))
}

/// Waits for a lock, which is held until the file is dropped or the process dies.
pub(crate) async fn lock(path: &Path) -> Result<File> {
    let mut tries = 0;
    loop {
        if let Some(file) = try_lock(path)? {
            return Ok(file);
        }
        tries += 1;
        if tries == 40 {
            progress::note("Waiting for another command that uses this account.");
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}

/// `None` if another process holds it.
pub(crate) fn try_lock(path: &Path) -> Result<Option<File>> {
    let opened = path.parent().map_or(Ok(()), make_directory).and_then(|()| File::create(path));
    let file = opened.with_context(|| format!("{} cannot be written", path.display()))?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => {
            Err(error).with_context(|| format!("{} cannot be locked", path.display()))
        }
    }
}

/// Makes a directory and its parents, for their owner only.
fn make_directory(path: &Path) -> std::io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

fn put(
    path: &Path,
    text: &str,
    name: impl FnOnce(NamedTempFile) -> Result<File, PersistError>,
) -> Result<()> {
    let directory = path.parent().context("the path has no directory")?;
    make_directory(directory)?;
    let mut file = NamedTempFile::new_in(directory)?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    name(file)?;
    // Until its directory is on the disk too, a power cut can lose a key whose address was already funded.
    #[cfg(unix)]
    File::open(directory)?.sync_all()?;
    Ok(())
}
