//! The functions that a contract imports.

use alloy_primitives::{Address, B256, U256};
use wasmi::{Caller, Engine, Error, Linker, TrapCode};

use super::dialect::Dialect;
use super::frame::{Frame, Mode};
use super::requests::{self, BAD_REQUEST, FORBIDDEN};

pub(super) const OK: u32 = 0;
const BAD_DESCRIPTOR: u32 = 8;
const NO_REPLY: u32 = u32::MAX;

/// What an import costs on top of one unit of fuel for each byte that it moves.
const FUEL_PER_CALL: u64 = 100;
const MAX_WRITTEN_PAGES: usize = 1 << 16;

type Guest<'a> = Caller<'a, Frame>;
type Status = Result<u32, Error>;

pub(super) fn linker(engine: &Engine) -> Result<Linker<Frame>, Error> {
    let mut linker = Linker::new(engine);
    linker
        .func_wrap("genlayer_sdk", "gl_call", gl_call)?
        .func_wrap("genlayer_sdk", "storage_read", storage_read)?
        .func_wrap("genlayer_sdk", "storage_write", storage_write)?
        .func_wrap("genlayer_sdk", "get_self_balance", get_self_balance)?
        .func_wrap("genlayer_sdk", "get_balance", get_balance)?
        .func_wrap("wasi_snapshot_preview1", "fd_read", fd_read)?
        .func_wrap("wasi_snapshot_preview1", "fd_close", fd_close)?;
    Ok(linker)
}

struct Memory<'a>(&'a mut [u8]);

impl Memory<'_> {
    fn at(&mut self, pointer: u32, length: u32) -> Result<&mut [u8], Error> {
        let bytes = self.0.get_mut(pointer as usize..).and_then(|rest| rest.get_mut(..length as usize));
        bytes.ok_or_else(|| TrapCode::MemoryOutOfBounds.into())
    }

    fn put(&mut self, pointer: u32, bytes: &[u8]) -> Status {
        self.at(pointer, bytes.len() as u32)?.copy_from_slice(bytes);
        Ok(OK)
    }
}

/// Charges for the call, and opens the contract's memory.
fn enter<'a>(guest: &'a mut Guest<'_>, bytes: u32) -> Result<(Memory<'a>, &'a mut Frame), Error> {
    let left = guest.get_fuel()?.checked_sub(FUEL_PER_CALL + u64::from(bytes));
    guest.set_fuel(left.ok_or(TrapCode::OutOfFuel)?)?;
    let memory = guest.data().memory.ok_or(TrapCode::MemoryOutOfBounds)?;
    let (memory, frame) = memory.data_and_store_mut(guest);
    Ok((Memory(memory), frame))
}

fn gl_call(mut guest: Guest<'_>, request: u32, length: u32, descriptor_out: u32) -> Status {
    let (mut memory, frame) = enter(&mut guest, length)?;
    match requests::perform(frame, memory.at(request, length)?) {
        Err(status) => Ok(status),
        Ok(None) => memory.put(descriptor_out, &NO_REPLY.to_le_bytes()),
        Ok(Some(stop)) => {
            memory.put(descriptor_out, &frame.next_descriptor.to_le_bytes())?;
            frame.stop = Some(stop);
            // An import's error is what suspends a resumable call.
            Err(Error::new("suspended"))
        }
    }
}

fn storage_read(mut guest: Guest<'_>, slot: u32, offset: u32, buffer: u32, length: u32) -> Status {
    let (mut memory, frame) = enter(&mut guest, length)?;
    if frame.mode == Mode::Block && frame.dialect == Dialect::V03 {
        return Ok(FORBIDDEN);
    }
    if offset.checked_add(length).is_none() {
        return Ok(BAD_REQUEST);
    }
    let slot = B256::from_slice(memory.at(slot, 32)?);
    frame.view.read(slot, offset, memory.at(buffer, length)?);
    Ok(OK)
}

fn storage_write(mut guest: Guest<'_>, slot: u32, offset: u32, buffer: u32, length: u32) -> Status {
    let (mut memory, frame) = enter(&mut guest, length)?;
    let slot = B256::from_slice(memory.at(slot, 32)?);
    if frame.mode != Mode::Write || frame.locked.contains(&slot) {
        return Ok(FORBIDDEN);
    }
    if offset.checked_add(length).is_none() {
        return Ok(BAD_REQUEST);
    }
    frame.view.write(slot, offset, memory.at(buffer, length)?);
    if frame.view.layer.len() > MAX_WRITTEN_PAGES {
        return Err(Error::new("out of storage"));
    }
    Ok(OK)
}

fn get_self_balance(mut guest: Guest<'_>, out: u32) -> Status {
    let (mut memory, frame) = enter(&mut guest, 0)?;
    put_balance(&mut memory, frame, frame.view.contract, out)
}

fn get_balance(mut guest: Guest<'_>, address: u32, out: u32) -> Status {
    let (mut memory, frame) = enter(&mut guest, 0)?;
    let address = Address::from_slice(memory.at(address, 20)?);
    put_balance(&mut memory, frame, address, out)
}

fn put_balance(memory: &mut Memory<'_>, frame: &Frame, address: Address, out: u32) -> Status {
    if frame.mode == Mode::Block {
        return Ok(FORBIDDEN);
    }
    let own = address == frame.view.contract;
    let balance: U256 = if own { frame.balance } else { frame.view.ledger.borrow().balance(address) };
    memory.put(out, &balance.to_le_bytes::<32>())
}

fn fd_read(mut guest: Guest<'_>, descriptor: u32, vectors: u32, count: u32, read_out: u32) -> Status {
    let (mut memory, frame) = enter(&mut guest, count)?;
    let Some(file) = frame.files.get_mut(&descriptor) else { return Ok(BAD_DESCRIPTOR) };
    let vectors = memory.at(vectors, count.saturating_mul(8))?.to_vec();
    let mut total = 0u32;
    for [pointer, length] in vectors.as_chunks::<4>().0.as_chunks::<2>().0 {
        let part = file.split_to(file.len().min(u32::from_le_bytes(*length) as usize));
        memory.put(u32::from_le_bytes(*pointer), &part)?;
        total += part.len() as u32;
    }
    memory.put(read_out, &total.to_le_bytes())
}

fn fd_close(mut guest: Guest<'_>, descriptor: u32) -> Status {
    let (_, frame) = enter(&mut guest, 0)?;
    Ok(frame.files.remove(&descriptor).map_or(BAD_DESCRIPTOR, |_| OK))
}
