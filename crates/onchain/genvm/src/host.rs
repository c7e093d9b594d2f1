//! The VM's imports, made safe to call.
#![expect(unsafe_code, reason = "a wasm module's imports")]

use alloc::vec::Vec;

use calldata::{Int, Value};

/// Names 4 GiB of storage that start as zeros.
pub type Slot = [u8; 32];

/// The run is a query, which may not write.
pub struct ReadOnly;

const NO_REPLY: u32 = u32::MAX;

#[link(wasm_import_module = "genlayer_sdk")]
unsafe extern "C" {
    fn gl_call(request: *const u8, length: usize, descriptor: *mut u32) -> u32;
    fn storage_read(slot: *const Slot, offset: u32, buffer: *mut u8, length: usize) -> u32;
    fn storage_write(slot: *const Slot, offset: u32, buffer: *const u8, length: usize) -> u32;
    fn get_self_balance(balance: *mut [u8; 32]) -> u32;
}

#[link(wasm_import_module = "wasi_snapshot_preview1")]
unsafe extern "C" {
    fn fd_read(descriptor: u32, vectors: *const [usize; 2], count: usize, read: *mut usize) -> u32;
    fn fd_close(descriptor: u32) -> u32;
}

/// The message that started this run.
pub fn input() -> Value {
    calldata::decode(&read_to_end(0)).unwrap_or_default()
}

fn read_to_end(descriptor: u32) -> Vec<u8> {
    let (mut bytes, mut chunk) = (Vec::new(), [0u8; 8192]);
    loop {
        let mut read = 0;
        // SAFETY: the host writes within `chunk`, and to `read`.
        let status =
            unsafe { fd_read(descriptor, &[chunk.as_mut_ptr() as usize, chunk.len()], 1, &mut read) };
        assert!(status == 0);
        if read == 0 {
            return bytes;
        }
        bytes.extend_from_slice(&chunk[..read]);
    }
}

/// Sends an encoded request. Gives its reply, which may be empty, or the status with which it was refused.
pub(crate) fn call(request: &[u8]) -> Result<Vec<u8>, u32> {
    let mut descriptor = NO_REPLY;
    // SAFETY: the host reads `request` and writes one `u32`.
    match unsafe { gl_call(request.as_ptr(), request.len(), &mut descriptor) } {
        0 if descriptor == NO_REPLY => Ok(Vec::new()),
        0 => {
            let reply = read_to_end(descriptor);
            // SAFETY: it takes no pointer.
            unsafe { fd_close(descriptor) };
            Ok(reply)
        }
        status => Err(status),
    }
}

pub fn read_into(slot: &Slot, offset: u32, buffer: &mut [u8]) {
    // SAFETY: the host reads `slot` and writes within `buffer`.
    assert!(unsafe { storage_read(slot, offset, buffer.as_mut_ptr(), buffer.len()) } == 0);
}

pub fn read<const N: usize>(slot: &Slot, offset: u32) -> [u8; N] {
    let mut bytes = [0; N];
    read_into(slot, offset, &mut bytes);
    bytes
}

pub fn write(slot: &Slot, offset: u32, bytes: &[u8]) -> Result<(), ReadOnly> {
    // SAFETY: the host only reads `slot` and `bytes`.
    match unsafe { storage_write(slot, offset, bytes.as_ptr(), bytes.len()) } {
        0 => Ok(()),
        _ => Err(ReadOnly),
    }
}

/// The contract's own balance, in wei.
pub fn balance() -> Int {
    let mut bytes = [0; 32];
    // SAFETY: the host writes 32 bytes.
    assert!(unsafe { get_self_balance(&mut bytes) } == 0);
    Int::from_le_bytes(&bytes)
}
