//! The storage layout, format 1.
//!
//! A slot's id is `pw`, a kind byte and a key, padded with zeros, so it is never GenVM's root or one of its children.
//! A record is its length (u32, little-endian) and then its calldata. Each has its own slot, since Studio stores a
//! slot densely up to its last byte.

use alloc::vec;
use alloc::vec::Vec;

use abi::Codec;
use alloy_primitives::{Address, keccak256};
use escrow::{Account, Case, CaseId, Leader, PullUse, Refusal, Registry, Score, Store};
use genvm::Slot;

const FORMAT: u32 = 1;
const CHANGES_PER_SLOT: u64 = 256;
/// Written by the loader, if there was one.
const LOADER_DEPLOYER: Slot = *b"proofworks/deployer\0\0\0\0\0\0\0\0\0\0\0\0\0";

#[derive(Clone, Copy)]
enum RecordKind {
    Format = 1,
    Registry = 2,
    Case = 3,
    /// A case's summary, kept apart so that a page of them is read without decoding anything.
    Row = 4,
    Account = 5,
    Score = 6,
    Leaders = 7,
    PullUse = 8,
    /// How many changes there have been.
    Sequence = 9,
    /// The id of the case that each change touched, as bare little-endian u64s.
    Changes = 10,
}

fn slot(kind: RecordKind, key: &[u8]) -> Slot {
    let mut slot = [0; 32];
    slot[..3].copy_from_slice(&[b'p', b'w', kind as u8]);
    slot[3..3 + key.len()].copy_from_slice(key);
    slot
}

fn write(slot: &Slot, offset: u32, bytes: &[u8]) {
    if genvm::write(slot, offset, bytes).is_err() {
        genvm::fail(Refusal::ReadOnly.code());
    }
}

/// Empty if the record was never written.
fn read_record(kind: RecordKind, key: &[u8]) -> Vec<u8> {
    let slot = slot(kind, key);
    let mut bytes = vec![0; u32::from_le_bytes(genvm::read(&slot, 0)) as usize];
    genvm::read_into(&slot, 4, &mut bytes);
    bytes
}

fn write_record(kind: RecordKind, key: &[u8], bytes: Vec<u8>) {
    let slot = slot(kind, key);
    write(&slot, 0, &(bytes.len() as u32).to_le_bytes());
    write(&slot, 4, &bytes);
}

/// A record that cannot be read stops the call: treating it as absent would erase someone's money.
fn load<T: Codec>(kind: RecordKind, key: &[u8]) -> Option<T> {
    let bytes = read_record(kind, key);
    (!bytes.is_empty()).then(|| T::from_bytes(&bytes).expect("a stored record decodes"))
}

fn score_key(worker: Address, position: u32) -> Vec<u8> {
    [worker.as_slice(), &position.to_le_bytes()].concat()
}

fn pull_key(pull: &PullUse) -> Vec<u8> {
    keccak256(pull.to_bytes())[..29].to_vec()
}

/// Where the change that follows `sequence` is logged.
fn change_position(sequence: u64) -> (Slot, u32) {
    let slot = slot(RecordKind::Changes, &(sequence / CHANGES_PER_SLOT).to_le_bytes());
    (slot, (sequence % CHANGES_PER_SLOT) as u32 * 8)
}

pub(crate) struct Storage;

impl Storage {
    /// `None` until the contract is set up.
    pub(crate) fn format() -> Option<u32> {
        load(RecordKind::Format, &[])
    }

    pub(crate) fn mark_format() {
        write_record(RecordKind::Format, &[], FORMAT.to_bytes());
    }

    pub(crate) fn loader_deployer() -> Option<Address> {
        Some(Address::new(genvm::read(&LOADER_DEPLOYER, 0))).filter(|deployer| !deployer.is_zero())
    }

    pub(crate) fn encoded_case(id: CaseId) -> Vec<u8> {
        read_record(RecordKind::Case, &id.to_le_bytes())
    }

    pub(crate) fn encoded_row(id: CaseId) -> Vec<u8> {
        read_record(RecordKind::Row, &id.to_le_bytes())
    }

    pub(crate) fn sequence() -> u64 {
        load(RecordKind::Sequence, &[]).unwrap_or(0)
    }

    /// The case touched by the change that followed `sequence`.
    pub(crate) fn changed_after(sequence: u64) -> CaseId {
        let (slot, offset) = change_position(sequence);
        u64::from_le_bytes(genvm::read(&slot, offset))
    }
}

impl Store for Storage {
    fn registry(&self) -> Registry {
        load(RecordKind::Registry, &[]).unwrap_or_default()
    }

    fn put_registry(&mut self, registry: &Registry) {
        write_record(RecordKind::Registry, &[], registry.to_bytes());
    }

    fn case(&self, id: CaseId) -> Option<Case> {
        load(RecordKind::Case, &id.to_le_bytes())
    }

    fn put_case(&mut self, case: &Case) {
        let key = case.id.to_le_bytes();
        write_record(RecordKind::Case, &key, case.to_bytes());
        write_record(RecordKind::Row, &key, case.summary().to_bytes());
        let sequence = Self::sequence();
        let (slot, offset) = change_position(sequence);
        write(&slot, offset, &key);
        write_record(RecordKind::Sequence, &[], (sequence + 1).to_bytes());
    }

    fn account(&self, address: Address) -> Account {
        load(RecordKind::Account, address.as_slice()).unwrap_or_default()
    }

    fn put_account(&mut self, address: Address, account: &Account) {
        write_record(RecordKind::Account, address.as_slice(), account.to_bytes());
    }

    fn score(&self, worker: Address, position: u32) -> Option<Score> {
        load(RecordKind::Score, &score_key(worker, position))
    }

    fn put_score(&mut self, worker: Address, position: u32, score: &Score) {
        write_record(RecordKind::Score, &score_key(worker, position), score.to_bytes());
    }

    fn leaders(&self) -> Vec<Leader> {
        load(RecordKind::Leaders, &[]).unwrap_or_default()
    }

    fn put_leaders(&mut self, leaders: Vec<Leader>) {
        write_record(RecordKind::Leaders, &[], leaders.to_bytes());
    }

    fn is_pull_used(&self, pull: &PullUse) -> bool {
        load(RecordKind::PullUse, &pull_key(pull)).unwrap_or(false)
    }

    fn put_pull_used(&mut self, pull: &PullUse, used: bool) {
        write_record(RecordKind::PullUse, &pull_key(pull), used.to_bytes());
    }
}
