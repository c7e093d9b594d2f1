//! A run and the contracts that it calls, which share its fuel and its memory.

use std::sync::Arc;

use alloy_primitives::Address;

use super::effects::Outcome;
use super::frame::{Budget, ContractCall, Frame, Mode, Stop, StorageView};
use super::ledger::{Pages, View};
use super::machine::Machine;
use super::message::Message;
use super::program::Program;
use super::root;

/// GenVM's `vm_recursion`: how many runs may be open at once.
const MAX_DEPTH: usize = 512;

/// One contract's run.
pub(crate) struct Level {
    pub(crate) machine: Machine,
    pub(crate) program: Arc<Program>,
    pub(crate) message: Message,
    /// Whether it sees only finalized transactions.
    is_final: bool,
    /// Whether its caller is told of its VM error, rather than ended by it.
    is_caught: bool,
}

/// What serves the contracts' storage.
#[derive(Clone, Copy)]
pub(crate) struct Host {
    pub(crate) is_studio: bool,
    /// Whether the outermost run sees only finalized transactions.
    pub(crate) is_final: bool,
}

pub(crate) struct Stack {
    outermost: Level,
    callees: Vec<Level>,
    is_studio: bool,
}

impl Stack {
    /// Like [`Machine::start`], but it never stops for a call to another contract.
    pub(crate) fn start(program: Arc<Program>, frame: Frame, message: Message, host: Host) -> (Self, Stop) {
        let (machine, stop) = Machine::start(&program, frame);
        let outermost = Level { machine, program, message, is_final: host.is_final, is_caught: false };
        let mut stack = Self { outermost, callees: Vec::new(), is_studio: host.is_studio };
        let stop = stack.run_calls(stop);
        (stack, stop)
    }

    pub(crate) fn resume(&mut self, reply: Vec<u8>) -> Stop {
        let stop = self.innermost().machine.resume(reply);
        self.run_calls(stop)
    }

    pub(crate) fn innermost(&mut self) -> &mut Level {
        self.callees.last_mut().unwrap_or(&mut self.outermost)
    }

    /// The outermost run's state, and the fuel that all the runs used.
    pub(crate) fn finish(mut self) -> (Frame, u64) {
        let fuel = Budget::FULL.fuel - self.innermost().machine.left().fuel;
        (self.outermost.machine.into_frame(), fuel)
    }

    fn run_calls(&mut self, mut stop: Stop) -> Stop {
        loop {
            stop = match stop {
                Stop::Call(call) if self.breaks_host(&call) => {
                    return Stop::Done(Outcome::VmError("timeout".into()));
                }
                Stop::Call(call) => self.enter(call),
                Stop::Done(outcome) => {
                    let Some(callee) = self.callees.pop() else { return Stop::Done(outcome) };
                    self.innermost().machine.set_fuel(callee.machine.left().fuel);
                    self.hand_back(outcome, callee.is_caught)
                }
                _ => return stop,
            }
        }
    }

    fn view_of(&self, contract: Address) -> View {
        View { ledger: self.outermost.machine.frame().view.ledger.clone(), contract, layer: Pages::new() }
    }

    /// A Studio throws when it is asked for finalized storage or an unknown contract's, and starts the whole run
    /// again until its time is up. No caller can catch that.
    fn breaks_host(&self, call: &ContractCall) -> bool {
        let is_missing = || !root::has_code(&self.view_of(call.address), self.outermost.message.dialect);
        self.is_studio && (call.view == StorageView::Finalized || is_missing())
    }

    fn enter(&mut self, call: ContractCall) -> Stop {
        if self.callees.len() + 1 >= MAX_DEPTH {
            return self.hand_back(Outcome::VmError("out_of vm_recursion".into()), call.catches);
        }
        let (view, is_studio) = (self.view_of(call.address), self.is_studio);
        let caller = self.innermost();
        let (message, budget) = (caller.message.passed_to(call.address), caller.machine.left());
        let is_final = match call.view {
            StorageView::Finalized => true,
            // A Studio serves every contract of a run from the same state.
            _ if is_studio => caller.is_final,
            StorageView::Default => message.dialect.pick(false, caller.is_final),
            StorageView::Decided => false,
        };
        let view = if is_final { view.finalized() } else { view };
        let program = match root::load_program(&view, message.dialect) {
            Ok(program) => program,
            Err(reason) => return self.hand_back(Outcome::invalid_contract(&reason), call.catches),
        };
        let mut frame = Frame::new(message.dialect, Mode::Callee, view, message.for_call(&call.calldata));
        frame.budget = budget;
        frame.balance = frame.view.ledger.borrow().balance(call.address);
        let (machine, stop) = Machine::start(&program, frame);
        self.callees.push(Level { machine, program, message, is_final, is_caught: call.catches });
        stop
    }

    /// Gives a callee's outcome to its caller, which is now the innermost run.
    fn hand_back(&mut self, outcome: Outcome, is_caught: bool) -> Stop {
        if matches!(outcome, Outcome::VmError(_)) && !is_caught {
            return Stop::Done(outcome);
        }
        let caller = self.innermost();
        caller.machine.resume(outcome.to_published(caller.message.dialect))
    }
}
