//! The ProofWorks contract. It joins the escrow's rules to GenVM: storage, the method table and the validators.
#![cfg(target_arch = "wasm32")]
#![no_std]

extern crate alloc;

mod consensus;
mod entry;
mod json;
mod predecessor;
mod schema;
mod storage;
mod views;

const BLOCK_ENTRY: u64 = 2;

#[used]
#[expect(unsafe_code, reason = "GenVM reads the version from this section")]
#[unsafe(link_section = "genvm.version")]
static GENVM_VERSION: [u8; 6] = *b"v0.2.0";

#[expect(unsafe_code, reason = "GenVM calls the entry point by this name")]
#[unsafe(no_mangle)]
extern "C" fn _start() {
    let message = genvm::input();
    let field = |key| message.get(key).unwrap_or(&calldata::Value::Null);
    let data = field("entry_data").as_bytes().unwrap_or_default();
    if field("entry_kind").as_u64() == Some(BLOCK_ENTRY) {
        genvm::finish(&calldata::encode(&consensus::run_block(data, field("entry_stage_data"))));
    }
    match entry::answer(&message, data) {
        Ok(encoded_result) => genvm::finish(&encoded_result),
        Err(text) => genvm::fail(text),
    }
}
