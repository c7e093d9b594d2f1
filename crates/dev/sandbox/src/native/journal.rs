//! The journal as one file that only grows.
//!
//! After the header, each record is its length, its CRC-32, the CRC-32 of those two, and its bytes. A write
//! that was cut short leaves a partial record at the end, which is dropped. Any other damage is an error. A second
//! file has the length that was last synced, which tells such a write from a journal that has lost its end.

use std::fs::{self, File, TryLockError};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

const HEADER: &[u8] = b"proofworks sandbox journal 1\n";
const FRAME: usize = 12;

pub(super) struct Journal {
    path: PathBuf,
    /// Locked for as long as the node runs.
    _lock: File,
    /// Where the last whole record ends.
    end: u64,
}

impl Journal {
    pub(super) fn open(directory: &Path) -> io::Result<Self> {
        fs::create_dir_all(directory)?;
        let lock = File::options().create(true).append(true).open(directory.join("lock"))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => io::Error::other("another node is using it"),
            TryLockError::Error(error) => error,
        })?;
        Ok(Self { path: directory.join("journal"), _lock: lock, end: 0 })
    }

    pub(super) fn read_all(&mut self) -> io::Result<Vec<Vec<u8>>> {
        let bytes = match fs::read(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            bytes => bytes?,
        };
        let wrong = |what: String| io::Error::other(format!("{} {what}", self.path.display()));
        let mut rest =
            bytes.strip_prefix(HEADER).ok_or_else(|| wrong("is not a journal of this version".into()))?;
        let mut records = Vec::new();
        while let Some((frame, after)) = rest.split_first_chunk::<FRAME>() {
            let word =
                |at: usize| u32::from_le_bytes([frame[at], frame[at + 1], frame[at + 2], frame[at + 3]]);
            let damaged = || wrong(format!("is damaged at byte {}", bytes.len() - rest.len()));
            if crc32fast::hash(&frame[..8]) != word(8) {
                // After a power cut, a file can have grown without the bytes having been written.
                if rest.iter().all(|&byte| byte == 0) {
                    break;
                }
                return Err(damaged());
            }
            let Some((record, after)) = after.split_at_checked(word(0) as usize) else { break };
            if crc32fast::hash(record) != word(4) {
                return Err(damaged());
            }
            records.push(record.to_vec());
            rest = after;
        }
        self.end = (bytes.len() - rest.len()) as u64;
        // The first record is never written in part.
        if records.is_empty() {
            return Err(wrong(
                "is cut off inside its first record. Restore it, or delete it to start a new chain".into(),
            ));
        }
        let synced =
            fs::read_to_string(self.length_file()).ok().and_then(|text| text.trim().parse::<u64>().ok());
        if let Some(synced) = synced.filter(|synced| self.end < *synced) {
            return Err(wrong(format!(
                "has lost its end: {} of its {synced} bytes are whole. Restore it, or delete {} to go on with those",
                self.end,
                self.length_file().display()
            )));
        }
        Ok(records)
    }

    fn length_file(&self) -> PathBuf {
        self.path.with_extension("length")
    }

    /// It is not synced, since it does no harm by lagging. The record is safe by now, so a failure is let go.
    fn note_length(&self) {
        fs::write(self.length_file(), format!("{}\n", self.end)).ok();
    }

    pub(super) fn append(&mut self, record: &[u8]) -> io::Result<()> {
        let framed = framed(record)?;
        let mut file = File::options().write(true).open(&self.path)?;
        file.set_len(self.end)?;
        file.seek(SeekFrom::Start(self.end))?;
        file.write_all(&framed)?;
        file.sync_data()?;
        self.end += framed.len() as u64;
        self.note_length();
        Ok(())
    }

    pub(super) fn replace(&mut self, record: &[u8]) -> io::Result<()> {
        let (draft, bytes) = (self.path.with_extension("new"), [HEADER, &framed(record)?].concat());
        let mut file = File::create(&draft)?;
        file.write_all(&bytes)?;
        file.sync_data()?;
        // The new journal is shorter.
        File::create(self.length_file())?.sync_data()?;
        fs::rename(&draft, &self.path)?;
        #[cfg(unix)]
        File::open(self.path.with_file_name("."))?.sync_all()?;
        self.end = bytes.len() as u64;
        self.note_length();
        Ok(())
    }
}

fn framed(record: &[u8]) -> io::Result<Vec<u8>> {
    let length = u32::try_from(record.len()).map_err(io::Error::other)?;
    let head = [length.to_le_bytes(), crc32fast::hash(record).to_le_bytes()].concat();
    Ok([&head, &crc32fast::hash(&head).to_le_bytes()[..], record].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A journal of the records `first` and `second`, and its bytes.
    fn two_records(directory: &Path) -> (Journal, Vec<u8>) {
        let mut journal = Journal::open(directory).unwrap();
        journal.replace(b"first").unwrap();
        journal.append(b"second").unwrap();
        let bytes = fs::read(&journal.path).unwrap();
        (journal, bytes)
    }

    #[test]
    fn a_write_cut_short_at_any_byte_loses_only_its_own_record() {
        let directory = tempfile::tempdir().unwrap();
        let (mut journal, bytes) = two_records(directory.path());
        for cut in 1..=FRAME + b"second".len() {
            journal.replace(b"first").unwrap();
            fs::write(&journal.path, &bytes[..bytes.len() - cut]).unwrap();
            assert_eq!(journal.read_all().unwrap(), [b"first"]);
            journal.append(b"3").unwrap();
            assert_eq!(journal.read_all().unwrap(), [&b"first"[..], b"3"]);
        }
    }

    #[test]
    fn a_journal_that_has_lost_what_was_synced_is_reported() {
        let directory = tempfile::tempdir().unwrap();
        let (mut journal, bytes) = two_records(directory.path());
        let first_end = HEADER.len() + FRAME + b"first".len();
        for has_length in [true, false] {
            for kept in 0..bytes.len() {
                fs::write(&journal.path, &bytes[..kept]).unwrap();
                assert_eq!(journal.read_all().is_err(), has_length || kept < first_end, "{kept} bytes");
            }
            fs::remove_file(journal.length_file()).ok();
        }
    }

    #[test]
    fn a_change_to_any_byte_is_reported() {
        let directory = tempfile::tempdir().unwrap();
        let (mut journal, bytes) = two_records(directory.path());
        for at in 0..bytes.len() {
            let mut damaged = bytes.clone();
            damaged[at] ^= 0x40;
            fs::write(&journal.path, damaged).unwrap();
            assert!(journal.read_all().is_err(), "byte {at}");
        }
    }
}
