//! Text that holds a format's name and version, then calldata in base64.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use calldata::{Map, Value};

pub(crate) fn pack(format: &str, map: Map) -> String {
    String::from(format) + &STANDARD.encode(calldata::encode(&map.into()))
}

pub(crate) fn unpack(format: &str, text: &str) -> Option<Value> {
    calldata::decode(&STANDARD.decode(text.trim().strip_prefix(format)?).ok()?).ok()
}
