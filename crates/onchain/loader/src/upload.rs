//! Receiving the code, and handing the contract over to it.

use alloc::vec;
use alloc::vec::Vec;
use core::mem::ManuallyDrop;

use alloy_primitives::Address;
use calldata::Value;
use genvm::Slot;
use tiny_keccak::{Hasher, Keccak, Sha3};

/// The installed code reads this to learn who may initialize it.
const DEPLOYER: Slot = named(b"proofworks/deployer");
/// The code's hash, then how many of its bytes have arrived.
const UPLOAD: Slot = named(b"proofworks/upload");
const RECEIVED_AT: u32 = 32;
/// The code's length and then the code, as GenVM expects them.
const CODE: Slot = named(b"proofworks/code");
const CODE_AT: u32 = 4;

// The root slot of executor v0.3.
const ROOT: Slot = [0; 32];
const ROOT_CODE: u32 = 2;
const ROOT_LOCKED_SLOTS: u32 = 3;
const ROOT_UPGRADERS: u32 = 4;
const ROOT_CODE_POINTER: u32 = 5;

const WASM_MAGIC: [u8; 4] = *b"\0asm";
const MAX_CODE: u32 = 4 << 20;

/// A result as calldata, or a refusal.
pub(crate) type Answer = Result<Vec<u8>, &'static str>;

/// The value is left to the end of the run, which spares the code that would drop it.
pub(crate) fn encoded(value: impl Into<Value>) -> Vec<u8> {
    calldata::encode(&ManuallyDrop::new(value.into()))
}

const fn named(name: &[u8]) -> Slot {
    let mut slot = [0; 32];
    slot.split_at_mut(name.len()).0.copy_from_slice(name);
    slot
}

fn digest(mut hasher: impl Hasher, parts: &[&[u8]]) -> [u8; 32] {
    let mut hash = [0; 32];
    parts.iter().for_each(|part| hasher.update(part));
    hasher.finalize(&mut hash);
    hash
}

fn root_child(offset: u32) -> Slot {
    digest(Sha3::v256(), &[&ROOT, &offset.to_le_bytes()])
}

fn write(slot: &Slot, offset: u32, bytes: &[u8]) -> Result<(), &'static str> {
    genvm::write(slot, offset, bytes).map_err(|_| "READ_ONLY: Send this as a transaction.")
}

fn size() -> u32 {
    u32::from_le_bytes(genvm::read(&CODE, 0))
}

fn received() -> u32 {
    u32::from_le_bytes(genvm::read(&UPLOAD, RECEIVED_AT))
}

pub(crate) fn deployer() -> Address {
    Address::new(genvm::read(&DEPLOYER, 0))
}

pub(crate) fn begin(deployer: Address, size: u32, hash: &[u8; 32]) -> Answer {
    if genvm::read(&root_child(ROOT_CODE), CODE_AT) != WASM_MAGIC {
        return Err(
            "OLD_EXECUTOR: This network cannot switch a contract's code. Deploy it in one transaction.",
        );
    }
    if !(1..=MAX_CODE).contains(&size) {
        return Err("BAD_SIZE: The code must be from 1 byte to 4 MB long.");
    }
    write(&DEPLOYER, 0, deployer.as_slice())?;
    write(&UPLOAD, 0, hash)?;
    write(&CODE, 0, &size.to_le_bytes())?;
    Ok(encoded(Value::Null))
}

/// Stores a piece. It may cover bytes that are already there, so that sending one again does no harm.
pub(crate) fn put(offset: u32, piece: &[u8]) -> Answer {
    if offset > received() {
        return Err("GAP: An earlier piece is missing. See progress().");
    }
    let end = offset.saturating_add(piece.len() as u32);
    if end > size() {
        return Err("TOO_LONG: The piece goes past the size given at deployment.");
    }
    write(&CODE, CODE_AT + offset, piece)?;
    write(&UPLOAD, RECEIVED_AT, &received().max(end).to_le_bytes())?;
    Ok(encoded(received()))
}

pub(crate) fn progress() -> Vec<u8> {
    let hash: [u8; 32] = genvm::read(&UPLOAD, 0);
    let values =
        ManuallyDrop::new([encoded(deployer()), encoded(&hash[..]), encoded(received()), encoded(size())]);
    let [deployer, hash, received, size] = &*values;
    calldata::encode_map_of(&[("deployer", deployer), ("hash", hash), ("received", received), ("size", size)])
}

pub(crate) fn activate() -> Answer {
    if received() != size() {
        return Err("INCOMPLETE: Send the rest of the code first.");
    }
    let mut code = vec![0; size() as usize];
    genvm::read_into(&CODE, CODE_AT, &mut code);
    if digest(Keccak::v256(), &[&code]) != genvm::read(&UPLOAD, 0) {
        return Err("WRONG_HASH: The code is not the one named at deployment. Send it again from offset 0.");
    }
    if !code.starts_with(&WASM_MAGIC) {
        return Err("NOT_WASM: The code is not a wasm module.");
    }
    write(&ROOT, ROOT_CODE_POINTER, &CODE)?;

    // There are no upgraders, so these locks bind everyone for good.
    let locks = root_child(ROOT_LOCKED_SLOTS);
    let locked = [ROOT, CODE, locks, root_child(ROOT_CODE), root_child(ROOT_UPGRADERS)];
    write(&locks, 0, &(locked.len() as u32).to_le_bytes())?;
    write(&locks, 4, locked.as_flattened())?;
    Ok(encoded(Value::Null))
}
