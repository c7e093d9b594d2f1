//! The state of one run of a contract.

use std::collections::BTreeMap;

use alloy_primitives::{B256, Bytes, U256};
use wasmi::{Memory, StoreLimits, StoreLimitsBuilder};

use super::dialect::Dialect;
use super::effects::{Event, Outcome, Prompt, Transfer};
use super::ledger::View;
use crate::world::Request;

const MAX_MEMORY: usize = 512 << 20;
const MAX_TABLE: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Read,
    Write,
    /// Inside a non-deterministic block.
    Block,
}

/// Why a run stopped. After any stop but `Done` it can be resumed with a reply.
pub(crate) enum Stop {
    Done(Outcome),
    Block { for_leader: Vec<u8>, for_validator: Vec<u8> },
    Web(Request),
    Prompt(Prompt),
}

/// Everything that a run can see and has done.
pub(crate) struct Frame {
    pub(super) dialect: Dialect,
    pub(super) mode: Mode,
    pub(crate) view: View,
    pub(crate) locked: Vec<B256>,
    /// The contract's balance, with the call's value and less the transfers so far.
    pub(crate) balance: U256,
    pub(crate) transfers: Vec<Transfer>,
    pub(crate) events: Vec<Event>,
    /// What is left to read from each open descriptor.
    pub(super) files: BTreeMap<u32, Bytes>,
    pub(super) next_descriptor: u32,
    pub(super) memory: Option<Memory>,
    pub(super) stop: Option<Stop>,
    pub(super) limits: StoreLimits,
}

impl Frame {
    pub(crate) fn new(dialect: Dialect, mode: Mode, view: View, input: Vec<u8>) -> Self {
        Self {
            dialect,
            mode,
            view,
            locked: Vec::new(),
            balance: U256::ZERO,
            transfers: Vec::new(),
            events: Vec::new(),
            files: BTreeMap::from([(0, input.into())]),
            next_descriptor: 3,
            memory: None,
            stop: None,
            limits: StoreLimitsBuilder::new().memory_size(MAX_MEMORY).table_elements(MAX_TABLE).build(),
        }
    }
}
