//! A contract small enough for one testnet transaction, which receives a larger one in pieces and becomes it.
//!
//! Deploy it with the code's size and Keccak-256, `put` the pieces, then `activate`. Only the deployer may.
#![cfg(target_arch = "wasm32")]
#![no_std]

extern crate alloc;

mod upload;

use core::mem::ManuallyDrop;

use calldata::Value;

use crate::upload::Answer;

const SCHEMA: &str = concat!(
    r#"{"ctor":{"params":[["size","int"],["hash","bytes"]],"kwparams":{}},"methods":{"#,
    r#""put":{"params":[["offset","int"],["piece","bytes"]],"kwparams":{},"readonly":false,"payable":false,"ret":"int"},"#,
    r#""activate":{"params":[],"kwparams":{},"readonly":false,"payable":false,"ret":"null"},"#,
    r#""progress":{"params":[],"kwparams":{},"readonly":true,"ret":"dict"}}}"#,
);
const BAD_CALL: &str = "BAD_CALL: This loader has only put, progress and activate.";

#[expect(unsafe_code, reason = "GenVM calls the entry point by this name")]
#[unsafe(no_mangle)]
extern "C" fn _start() {
    match answer(&genvm::input()) {
        Ok(encoded) => genvm::finish(&encoded),
        Err(reason) => genvm::fail(reason),
    }
}

fn answer(message: &Value) -> Answer {
    let field = |key| message.get(key).ok_or(BAD_CALL);
    // Read in place and never dropped, since `Call` would make the loader too large for one request.
    let call = ManuallyDrop::new(calldata::decode(field("entry_data")?.as_bytes().ok_or(BAD_CALL)?));
    let call = call.as_ref().map_err(|_| BAD_CALL)?;
    let method = call.get("").or(call.get("method")).and_then(Value::as_str).unwrap_or_default();
    let args = call.get("args").and_then(Value::as_array).unwrap_or_default();
    let sender = field("sender_address")?.as_address().ok_or(BAD_CALL)?;
    if field("value")?.as_u128() != Some(0) {
        return Err("NOT_PAYABLE: Send no value until the contract is activated.");
    }
    let number = |value: &Value| value.as_u64().and_then(|number| u32::try_from(number).ok()).ok_or(BAD_CALL);
    match (method, args) {
        (_, [size, Value::Bytes(hash)]) if field("is_init")?.as_bool() == Some(true) => {
            upload::begin(sender, number(size)?, hash.as_slice().try_into().map_err(|_| BAD_CALL)?)
        }
        ("#get-schema", _) => Ok(upload::encoded(SCHEMA)),
        ("progress", []) => Ok(upload::progress()),
        ("put" | "activate", _) if sender != upload::deployer() => {
            Err("NOT_DEPLOYER: Only the deployer can upload the code.")
        }
        ("put", [offset, Value::Bytes(piece)]) => upload::put(number(offset)?, piece),
        ("activate", []) => upload::activate(),
        _ => Err(BAD_CALL),
    }
}
