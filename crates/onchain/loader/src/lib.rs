//! A contract small enough for one testnet transaction, which receives a larger one in pieces and becomes it.
//!
//! Deploy it with the code's size and Keccak-256, `put` the pieces, then `activate`. Only the deployer may.
#![cfg(target_arch = "wasm32")]
#![no_std]

extern crate alloc;

mod upload;

use calldata::{Call, Value};

use crate::upload::Answer;

const SCHEMA: &str = concat!(
    r#"{"ctor":{"params":[["size","int"],["hash","bytes"]],"kwparams":{}},"methods":{"#,
    r#""put":{"params":[["offset","int"],["piece","bytes"]],"kwparams":{},"readonly":false,"payable":false,"ret":"int"},"#,
    r#""activate":{"params":[],"kwparams":{},"readonly":false,"payable":false,"ret":"null"},"#,
    r#""progress":{"params":[],"kwparams":{},"readonly":true,"ret":"dict"}}}"#,
);
const BAD_CALL: &str =
    "BAD_CALL: Until it is activated, this contract has only put(offset, piece), progress() and activate().";

#[expect(unsafe_code, reason = "GenVM calls the entry point by this name")]
#[unsafe(no_mangle)]
extern "C" fn _start() {
    match answer(&genvm::input()) {
        Ok(value) => genvm::finish(&calldata::encode(&value)),
        Err(reason) => genvm::fail(reason),
    }
}

fn answer(message: &Value) -> Answer {
    let field = |key| message.get(key).ok_or(BAD_CALL);
    let call = field("entry_data")?.as_bytes().and_then(|bytes| Call::decode(bytes).ok()).ok_or(BAD_CALL)?;
    let sender = field("sender_address")?.as_address().ok_or(BAD_CALL)?;
    if field("value")?.as_u128() != Some(0) {
        return Err("NOT_PAYABLE: Send no value until the contract is activated.");
    }
    let number = |value: &Value| value.as_u64().and_then(|number| u32::try_from(number).ok()).ok_or(BAD_CALL);
    match (call.method.as_str(), &call.args[..]) {
        (_, [size, Value::Bytes(hash)]) if field("is_init")?.as_bool() == Some(true) => {
            upload::begin(sender, number(size)?, hash.as_slice().try_into().map_err(|_| BAD_CALL)?)
        }
        ("#get-schema", _) => Ok(SCHEMA.into()),
        ("progress", []) => Ok(upload::progress()),
        ("put" | "activate", _) if sender != upload::deployer() => {
            Err("NOT_DEPLOYER: Only the account that deployed this contract can upload its code.")
        }
        ("put", [offset, Value::Bytes(piece)]) => upload::put(number(offset)?, piece),
        ("activate", []) => upload::activate(),
        _ => Err(BAD_CALL),
    }
}
