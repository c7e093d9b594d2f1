//! What a run ends with, and what it asks for on the way.

use alloy_primitives::{Address, B256};
use calldata::{Map, Value};
use serde::{Deserialize, Serialize};

use super::dialect::Dialect;

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Return(Value),
    /// The contract's own refusal. On v0.2 it is always text.
    UserError(Value),
    VmError(String),
}

impl Outcome {
    pub(crate) fn invalid_contract(reason: &str) -> Self {
        Self::VmError(format!("invalid_contract {reason}"))
    }

    /// A code byte and a payload, as a node reports a result.
    pub(crate) fn to_result_bytes(&self) -> Vec<u8> {
        self.to_published(Dialect::V02)
    }

    /// A code byte and a payload, as a leader publishes a block's outcome.
    pub(crate) fn to_published(&self, dialect: Dialect) -> Vec<u8> {
        match (self, dialect) {
            (Self::Return(value), _) => [&[0], &*calldata::encode(value)].concat(),
            (Self::UserError(Value::Str(text)), Dialect::V02) => [&[1], text.as_bytes()].concat(),
            (Self::UserError(value), _) => [&[1], &*calldata::encode(value)].concat(),
            (Self::VmError(text), _) => [&[2], text.as_bytes()].concat(),
        }
    }
}

/// A payment that a contract asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Transfer {
    pub to: Address,
    pub value: u128,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    pub topics: Vec<B256>,
    pub blob: Map,
}

pub(crate) fn map<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    Value::Map(entries.into_iter().collect())
}
