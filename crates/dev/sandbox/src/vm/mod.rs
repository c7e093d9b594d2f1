//! GenVM's side of a wasm contract, on wasmi.

mod imports;
mod machine;
mod program;
mod replies;
mod requests;
pub(crate) mod root;

use alloy_primitives::{Address, B256};
use calldata::{Map, MethodKey, Value};
use serde::{Deserialize, Serialize};

pub(crate) use self::machine::{Frame, Machine, Mode, Stop};
pub(crate) use self::program::Program;
pub(crate) use self::replies::{prompt_reply, web_reply};

/// A line of GenVM's executor. The two name their requests differently and lay out the root slot differently.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    V02,
    #[default]
    V03,
}

impl Dialect {
    pub const ALL: [Self; 2] = [Self::V02, Self::V03];

    /// The key that holds a call's method name.
    pub fn method_key(self) -> MethodKey {
        self.pick(MethodKey::Legacy, MethodKey::Empty)
    }

    pub(crate) fn pick<T>(self, old: T, new: T) -> T {
        if self == Self::V02 { old } else { new }
    }
}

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

/// A question for the model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prompt {
    pub text: String,
    /// Whether the contract asked for a JSON object.
    pub json: bool,
}

pub(crate) fn map<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    Value::Map(entries.into_iter().collect())
}
