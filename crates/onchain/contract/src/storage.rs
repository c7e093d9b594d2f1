//! The escrow's records in GenVM's slots, and the docket beside them.
//!
//! A record is its length (u32, little-endian) and then its bytes. Each has its own slot, since Studio stores a
//! slot densely up to its last byte.

use alloc::vec;
use alloc::vec::Vec;

use abi::Codec;
use alloy_primitives::Address;
use escrow::{Case, CaseId, Key, RecordKind, Refusal, Store};
use genvm::Slot;

const CHANGES_PER_SLOT: u64 = 256;
/// Written by the loader, if there was one.
const LOADER_DEPLOYER: Slot = *b"proofworks/deployer\0\0\0\0\0\0\0\0\0\0\0\0\0";

fn write(slot: &Slot, offset: u32, bytes: &[u8]) {
    if genvm::write(slot, offset, bytes).is_err() {
        genvm::fail(Refusal::ReadOnly.code());
    }
}

/// Where the change that follows `sequence` is logged, as a bare little-endian case id.
fn change_position(sequence: u64) -> (Slot, u32) {
    let slot = RecordKind::Changes.key(&[&(sequence / CHANGES_PER_SLOT).to_le_bytes()]);
    (slot, (sequence % CHANGES_PER_SLOT) as u32 * 8)
}

pub(crate) struct Storage;

impl Storage {
    /// `None` until the contract is set up.
    pub(crate) fn format() -> Option<u32> {
        u32::from_bytes(&Self.read(&RecordKind::Format.key(&[])))
    }

    /// As calldata, in every format.
    pub(crate) fn mark_format() {
        Self.write(&RecordKind::Format.key(&[]), &escrow::FORMAT.to_bytes());
    }

    pub(crate) fn loader_deployer() -> Option<Address> {
        Some(Address::new(genvm::read(&LOADER_DEPLOYER, 0))).filter(|deployer| !deployer.is_zero())
    }

    pub(crate) fn encoded_row(id: CaseId) -> Vec<u8> {
        Self.read(&RecordKind::Row.key(&[&id.to_le_bytes()]))
    }

    pub(crate) fn sequence() -> u64 {
        u64::from_le_bytes(genvm::read(&RecordKind::Sequence.key(&[]), 0))
    }

    /// The case touched by the change that followed `sequence`.
    pub(crate) fn changed_after(sequence: u64) -> CaseId {
        let (slot, offset) = change_position(sequence);
        u64::from_le_bytes(genvm::read(&slot, offset))
    }
}

impl Store for Storage {
    fn read(&self, key: &Key) -> Vec<u8> {
        let mut bytes = vec![0; u32::from_le_bytes(genvm::read(key, 0)) as usize];
        if !bytes.is_empty() {
            genvm::read_into(key, 4, &mut bytes);
        }
        bytes
    }

    fn write(&mut self, key: &Key, bytes: &[u8]) {
        write(key, 0, &(bytes.len() as u32).to_le_bytes());
        write(key, 4, bytes);
    }

    fn case_changed(&mut self, case: &Case) {
        let (id, sequence) = (case.id.to_le_bytes(), Self::sequence());
        self.write(&RecordKind::Row.key(&[&id]), &case.summary().to_bytes());
        let (slot, offset) = change_position(sequence);
        write(&slot, offset, &id);
        write(&RecordKind::Sequence.key(&[]), 0, &(sequence + 1).to_le_bytes());
    }
}
