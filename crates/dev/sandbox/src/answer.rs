//! The result or the error of one JSON-RPC call.

use serde::Serialize;
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

#[derive(Debug, Serialize)]
pub(crate) struct Error {
    code: i32,
    message: String,
    #[serde(skip_serializing_if = "Value::is_null")]
    data: Value,
}

impl Error {
    pub(crate) fn new(code: i32, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), data: Value::Null }
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(-32602, message)
    }

    pub(crate) fn refused(message: impl Into<String>) -> Self {
        Self::new(-32000, message)
    }

    pub(crate) fn unknown_method(method: &str) -> Self {
        Self::new(-32601, format!("Method not found: {method}"))
    }

    pub(crate) fn with(self, data: Value) -> Self {
        Self { data, ..self }
    }
}

/// A failure of the node's own store.
impl From<String> for Error {
    fn from(message: String) -> Self {
        Self::new(-32603, message)
    }
}

/// Results are kept as text, because amounts of wei do not fit `serde_json`'s numbers.
pub(crate) type Answer = Result<Box<RawValue>, Error>;

pub(crate) fn ok(result: impl Serialize) -> Answer {
    to_raw_value(&result).map_err(|error| error.to_string().into())
}

pub(crate) fn quantity(number: impl std::fmt::LowerHex) -> String {
    format!("{number:#x}")
}

pub(crate) fn base64(bytes: &[u8]) -> String {
    base64::Engine::encode(&base64::engine::general_purpose::STANDARD, bytes)
}
