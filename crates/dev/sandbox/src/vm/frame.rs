//! The state of one run of a contract.

use std::collections::BTreeMap;

use alloy_primitives::{Address, B256, Bytes, U256};
use wasmi::{Memory, StoreLimits};

use super::dialect::Dialect;
use super::effects::{Event, Outcome, Transfer};
use super::ledger::View;
use super::prompt::Prompt;
use crate::world::Request;

/// What a run may use, with the contracts that it calls.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    pub(super) fuel: u64,
    pub(super) memory: usize,
}

impl Budget {
    /// The fuel ends an endless loop within seconds, and is far beyond what reading the largest evidence takes.
    pub(super) const FULL: Self = Self { fuel: 4_000_000_000, memory: 512 << 20 };
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Read,
    Write,
    /// Inside a non-deterministic block.
    Block,
    /// Called by another contract.
    Callee,
}

/// Which transactions a called contract sees.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum StorageView {
    Default,
    Finalized,
    Decided,
}

pub(crate) struct ContractCall {
    pub(super) address: Address,
    pub(super) calldata: Vec<u8>,
    pub(super) view: StorageView,
    /// Whether the caller asked to be told of a VM error.
    pub(super) catches: bool,
}

/// Why a run stopped. After any stop but `Done` it can be resumed with a reply.
pub(crate) enum Stop {
    Done(Outcome),
    Block { for_leader: Vec<u8>, for_validator: Vec<u8> },
    Call(ContractCall),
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
    pub(super) budget: Budget,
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
            budget: Budget::FULL,
            limits: StoreLimits::default(),
        }
    }
}
