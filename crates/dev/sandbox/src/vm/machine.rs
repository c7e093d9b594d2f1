//! One run of a contract, suspended whenever it needs something that the host must wait for.

use std::collections::BTreeMap;

use alloy_primitives::{B256, Bytes, U256};
use wasmi::{Error, Instance, Memory, Module, Store, StoreLimits, StoreLimitsBuilder};
use wasmi::{TypedResumableCall, TypedResumableCallHostTrap, Val};

use super::imports::{OK, linker};
use super::{Dialect, Event, Outcome, Program, Prompt, Transfer};
use crate::ledger::View;
use crate::world::Request;

/// Ends an endless loop within seconds, and is far beyond what reading the largest evidence takes.
const FUEL: u64 = 4_000_000_000;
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
    limits: StoreLimits,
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

pub(crate) struct Machine {
    store: Store<Frame>,
    suspended: Option<TypedResumableCallHostTrap<()>>,
}

impl Machine {
    pub(crate) fn start(program: &Program, frame: Frame) -> (Self, Stop) {
        let module = if frame.mode == Mode::Block { &program.free } else { &program.deterministic };
        let mut machine = Self { store: Store::new(module.engine(), frame), suspended: None };
        let entry =
            machine.instantiate(module).and_then(|it| it.get_typed_func::<(), ()>(&machine.store, "_start"));
        let stop = match entry {
            Ok(entry) => {
                let progress = entry.call_resumable(&mut machine.store, ());
                machine.stop(progress)
            }
            Err(error) => Stop::Done(Outcome::invalid_contract(&error.to_string())),
        };
        (machine, stop)
    }

    fn instantiate(&mut self, module: &Module) -> Result<Instance, Error> {
        self.store.limiter(|frame| &mut frame.limits);
        self.store.set_fuel(FUEL)?;
        let instance = linker(module.engine())?.instantiate_and_start(&mut self.store, module)?;
        self.store.data_mut().memory = instance.get_memory(&self.store, "memory");
        Ok(instance)
    }

    /// Continues a suspended run, which finds `reply` behind the descriptor that it was promised.
    pub(crate) fn resume(&mut self, reply: Vec<u8>) -> Stop {
        let frame = self.store.data_mut();
        frame.files.insert(frame.next_descriptor, reply.into());
        frame.next_descriptor += 1;
        let call = self.suspended.take().expect("only a suspended run is resumed");
        let progress = call.resume(&mut self.store, &[Val::I32(OK as i32)]);
        self.stop(progress)
    }

    fn stop(&mut self, progress: Result<TypedResumableCall<()>, Error>) -> Stop {
        let trap =
            |reason: &dyn std::fmt::Display| Stop::Done(Outcome::VmError(format!("wasm_trap {reason}")));
        match progress {
            Ok(TypedResumableCall::Finished(())) => Stop::Done(Outcome::Return(calldata::Value::Null)),
            Ok(TypedResumableCall::OutOfFuel(_)) => Stop::Done(Outcome::VmError("timeout".into())),
            Ok(TypedResumableCall::HostTrap(call)) => {
                let stop = self.store.data_mut().stop.take().unwrap_or_else(|| trap(call.host_error()));
                self.suspended = Some(call);
                stop
            }
            Err(error) => trap(&error),
        }
    }

    pub(crate) fn frame(&self) -> &Frame {
        self.store.data()
    }

    pub(crate) fn fuel_used(&self) -> u64 {
        FUEL - self.store.get_fuel().unwrap_or(FUEL)
    }

    pub(crate) fn into_frame(self) -> Frame {
        self.store.into_data()
    }
}
