//! One run of a contract, suspended whenever it needs something that the host must wait for.

use wasmi::{Error, Instance, Module, Store, StoreLimitsBuilder};
use wasmi::{TypedResumableCall, TypedResumableCallHostTrap, Val};

use super::effects::Outcome;
use super::frame::{Budget, Frame, Mode, Stop};
use super::imports::{OK, linker};
use super::program::Program;

const MAX_TABLE: usize = 1 << 20;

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
        let Budget { fuel, memory } = self.frame().budget;
        self.store.data_mut().limits =
            StoreLimitsBuilder::new().memory_size(memory).table_elements(MAX_TABLE).build();
        self.store.limiter(|frame| &mut frame.limits);
        self.store.set_fuel(fuel)?;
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
            Ok(TypedResumableCall::OutOfFuel(_)) => {
                self.set_fuel(0);
                Stop::Done(Outcome::VmError("timeout".into()))
            }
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

    /// What the run has not used of its budget.
    pub(super) fn left(&self) -> Budget {
        let used = self.frame().memory.map_or(0, |memory| memory.data_size(&self.store));
        Budget { fuel: self.store.get_fuel().unwrap_or(0), memory: self.frame().budget.memory - used }
    }

    pub(super) fn set_fuel(&mut self, fuel: u64) {
        self.store.set_fuel(fuel).expect("the engine counts fuel");
    }

    pub(crate) fn fuel_used(&self) -> u64 {
        self.frame().budget.fuel - self.left().fuel
    }

    pub(crate) fn into_frame(self) -> Frame {
        self.store.into_data()
    }
}
