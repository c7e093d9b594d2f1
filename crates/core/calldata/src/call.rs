use alloc::string::String;
use alloc::vec::Vec;

use crate::{DecodeError, Map, Value, decode, encode};

/// The key under which a call names its method. A node understands only its own generation's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MethodKey {
    /// `"method"`, up to consensus v0.5.
    Legacy,
    /// The empty string, from v0.6.
    Empty,
}

impl MethodKey {
    fn text(self) -> &'static str {
        match self {
            Self::Legacy => "method",
            Self::Empty => "",
        }
    }
}

/// A method and its arguments.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Call {
    /// Empty for a constructor.
    pub method: String,
    pub args: Vec<Value>,
    pub kwargs: Map,
}

impl Call {
    pub fn new(method: &str, args: Vec<Value>) -> Self {
        Self { method: method.into(), args, kwargs: Map::new() }
    }

    pub fn constructor(args: Vec<Value>) -> Self {
        Self::new("", args)
    }

    /// The call as the official clients write it, with empty parts left out.
    pub fn encode(&self, key: MethodKey) -> Vec<u8> {
        let mut map = Map::new();
        if !self.method.is_empty() {
            map.insert(key.text(), self.method.as_str().into());
        }
        if !self.args.is_empty() {
            map.insert("args", self.args.clone().into());
        }
        if !self.kwargs.is_empty() {
            map.insert("kwargs", self.kwargs.clone().into());
        }
        encode(&map.into())
    }

    /// Reads a call of either generation.
    pub fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        let Value::Map(map) = decode(bytes)? else { return Err(DecodeError::NotACall) };
        let mut call = Self::default();
        for (key, value) in map.entries {
            match (key.as_str(), value) {
                ("" | "method", Value::Str(method)) if call.method.is_empty() => call.method = method,
                ("args", Value::Array(args)) => call.args = args,
                ("kwargs", Value::Map(kwargs)) => call.kwargs = kwargs,
                _ => return Err(DecodeError::NotACall),
            }
        }
        Ok(call)
    }
}
