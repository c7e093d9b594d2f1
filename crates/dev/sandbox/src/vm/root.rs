//! The root slot, which says where a contract's code is and which slots are locked.

use std::sync::Arc;

use alloy_primitives::{Address, B256};
use tiny_keccak::{Hasher, Sha3};

use super::dialect::Dialect;
use super::ledger::{View, changes_code};
use super::program::Program;

/// Where v0.3's root slot holds the id of a slot to run instead of the deployed code.
const CODE_POINTER: u32 = 5;
const MAX_CODE: u32 = 8 << 20;
const MAX_LOCKED_SLOTS: u32 = 256;
const MAX_UPGRADERS: u32 = 32;

#[derive(Clone, Copy)]
enum Field {
    Code = 1,
    LockedSlots = 2,
    Upgraders = 3,
}

fn slot_of(field: Field, dialect: Dialect) -> B256 {
    static SLOTS: std::sync::LazyLock<[B256; 5]> = std::sync::LazyLock::new(|| {
        std::array::from_fn(|offset| {
            let mut id = B256::ZERO;
            let mut hasher = Sha3::v256();
            hasher.update(id.as_slice());
            hasher.update(&(offset as u32).to_le_bytes());
            hasher.finalize(id.as_mut_slice());
            id
        })
    });
    SLOTS[field as usize + usize::from(dialect == Dialect::V03)]
}

pub(crate) fn install_code(view: &mut View, dialect: Dialect, code: &[u8]) {
    let slot = slot_of(Field::Code, dialect);
    view.write(slot, 0, &(code.len() as u32).to_le_bytes());
    view.write(slot, 4, code);
}

pub(crate) fn has_code(view: &View, dialect: Dialect) -> bool {
    view.read_array(slot_of(Field::Code, dialect), 0) != [0; 4]
}

pub(crate) fn load_program(view: &View, dialect: Dialect) -> Result<Arc<Program>, String> {
    let pointer = B256::new(view.read_array(B256::ZERO, CODE_POINTER));
    let slot =
        if dialect == Dialect::V02 || pointer.is_zero() { slot_of(Field::Code, dialect) } else { pointer };
    let compile = || Program::compile(read_list(view, slot, 1, MAX_CODE), dialect);
    if changes_code(&view.layer, slot) {
        return compile();
    }
    if let Some((_, program)) =
        view.ledger.borrow().contracts.get(&view.contract).and_then(|it| it.program.clone())
    {
        return Ok(program);
    }
    let program = compile()?;
    if let Some(storage) = view.ledger.borrow_mut().contracts.get_mut(&view.contract) {
        storage.program = Some((slot, program.clone()));
    }
    Ok(program)
}

/// The slots that a transaction from `sender` may not write.
pub(crate) fn locked_slots(view: &View, dialect: Dialect, sender: Address) -> Vec<B256> {
    let upgraders = read_list(view, slot_of(Field::Upgraders, dialect), 20, MAX_UPGRADERS);
    if upgraders.chunks(20).any(|upgrader| upgrader == sender.as_slice()) {
        return Vec::new();
    }
    read_list(view, slot_of(Field::LockedSlots, dialect), 32, MAX_LOCKED_SLOTS)
        .chunks(32)
        .map(B256::from_slice)
        .collect()
}

/// Reads a little-endian count followed by that many items.
fn read_list(view: &View, slot: B256, item_size: usize, max_items: u32) -> Vec<u8> {
    let count = u32::from_le_bytes(view.read_array(slot, 0)).min(max_items);
    let mut items = vec![0; count as usize * item_size];
    view.read(slot, 4, &mut items);
    items
}
