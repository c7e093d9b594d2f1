//! A contract's side of GenVM: its input, storage, requests, allocator and panic handler.
//!
//! Executors v0.2 and v0.3 name some things differently. Everything here works on both.
#![cfg(target_arch = "wasm32")]
#![no_std]

extern crate alloc;

mod host;
mod memory;
mod requests;

pub use host::{ReadOnly, Slot, balance, input, read, read_into, write};
pub use requests::{WebReply, fail, finish, leader_outcome, prompt, run_block, transfer, view, web_get};

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    core::arch::wasm32::unreachable()
}
