//! A leader runs a transaction, and the validators vote on what its non-deterministic blocks published.
//!
//! Given the leader's outcomes, the rest of a run is the same on every node, so only the leader makes it.

use std::sync::Arc;

use alloy_primitives::{Address, U256};
use calldata::Value;
use futures_util::future::join_all;
use serde::{Deserialize, Serialize};

use crate::operation::Operation;
use crate::oracle::{Oracle, Role};
use crate::sample_repository::Reader;
use crate::vm::dialect::Dialect;
use crate::vm::effects::{Event, Outcome, Transfer};
use crate::vm::frame::{Frame, Mode, Stop};
use crate::vm::ledger::{Pages, View};
use crate::vm::machine::Machine;
use crate::vm::message::Message;
use crate::vm::program::Program;
use crate::vm::prompt::Prompt;
use crate::vm::replies::{prompt_reply, web_reply};
use crate::vm::root;
use crate::vm::stack::{Host, Stack};
use crate::world::MAX_RESPONSE;

/// How many validators vote. They take turns to lead, and the leader votes too.
pub const VALIDATORS: usize = 5;

/// The bytes that a leader may publish for all of a transaction's blocks, as on Bradbury.
pub const MAX_LEADER_OUTPUT: usize = 32_768;

const MAX_BLOCKS: usize = 4096;
const MAX_REQUESTS_PER_BLOCK: usize = 256;

/// A validator's address. Nobody has its key.
pub(crate) fn validator(number: usize) -> Address {
    Address::repeat_byte(0xa1 + number as u8)
}

/// How the leaders of a transaction's first `rounds` rounds behave. Later ones are honest.
#[derive(Clone, Debug, Default)]
pub enum Leader {
    #[default]
    Honest,
    /// Uses this text in place of its model's answer.
    Answers { text: String, rounds: u8 },
    /// Publishes these bytes, whatever its block gave: a code byte and a payload, or anything else.
    Publishes { bytes: Vec<u8>, rounds: u8 },
}

impl Leader {
    fn in_round(&self, round: u8) -> &Self {
        match self {
            Self::Answers { rounds, .. } | Self::Publishes { rounds, .. } if round < *rounds => self,
            _ => &Self::Honest,
        }
    }
}

/// One leader's attempt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Round {
    pub leader: u8,
    /// Whether each validator agreed.
    pub votes: [bool; VALIDATORS],
}

impl Round {
    pub fn accepted(&self) -> bool {
        self.votes.iter().filter(|&&agreed| agreed).count() > VALIDATORS / 2
    }
}

pub(crate) struct Invocation {
    pub(crate) dialect: Dialect,
    pub(crate) chain_id: u64,
    pub(crate) mode: Mode,
    pub(crate) host: Host,
    pub(crate) view: View,
    pub(crate) sender: Address,
    pub(crate) value: u128,
    pub(crate) time: u64,
    pub(crate) operation: Operation,
}

/// A leader's run. Its effects count only if it returned and was accepted.
pub(crate) struct Run {
    pub(crate) outcome: Outcome,
    pub(crate) writes: Pages,
    pub(crate) transfers: Vec<Transfer>,
    pub(crate) events: Vec<Event>,
    pub(crate) blocks: Vec<Block>,
    pub(crate) fuel: u64,
}

impl Run {
    fn without_code(outcome: Outcome, writes: Pages) -> Self {
        Self { outcome, writes, transfers: vec![], events: vec![], blocks: vec![], fuel: 0 }
    }
}

pub(crate) struct Block {
    pub(crate) published: Vec<u8>,
    /// What a validator reads from descriptor 0.
    input: Vec<u8>,
    program: Arc<Program>,
    view: View,
}

pub(crate) struct Agreement {
    /// The last leader's run.
    pub(crate) run: Run,
    pub(crate) rounds: Vec<Round>,
}

impl Agreement {
    pub(crate) fn accepted(&self) -> bool {
        self.rounds.last().is_some_and(Round::accepted)
    }
}

pub(crate) async fn agree<O: Oracle>(
    call: &Invocation,
    oracle: &O,
    leader: &Leader,
    rotations: u8,
) -> Agreement {
    let mut rounds = Vec::new();
    loop {
        let number = rounds.len() as u8;
        let run = lead(call, oracle, leader.in_round(number)).await;
        if oracle.has_aborted() {
            return Agreement { run, rounds };
        }
        let mut round = Round { leader: number, votes: [true; VALIDATORS] };
        for block in &run.blocks {
            let runs = if O::IS_UNIFORM { 1 } else { VALIDATORS };
            let votes = join_all((0..runs).map(|number| validate(call, block, oracle, number))).await;
            round
                .votes
                .iter_mut()
                .zip(votes.into_iter().cycle())
                .for_each(|(so_far, agreed)| *so_far &= agreed);
        }
        rounds.push(round);
        if round.accepted() || number >= rotations {
            return Agreement { run, rounds };
        }
    }
}

pub(crate) async fn lead(call: &Invocation, oracle: &impl Oracle, leader: &Leader) -> Run {
    let mut view = call.view.clone();
    if let Operation::Deploy { code, .. } | Operation::Upgrade { code } = &call.operation {
        root::install_code(&mut view, call.dialect, code);
    }
    if matches!(call.operation, Operation::Upgrade { .. }) {
        return Run::without_code(Outcome::Return(Value::Null), view.layer);
    }
    if call.dialect == Dialect::V03 && call.operation.names_constructor() {
        return Run::without_code(Outcome::VmError("malformed_entry".into()), Pages::new());
    }
    let program = match root::load_program(&view, call.dialect) {
        Ok(program) => program,
        Err(reason) => return Run::without_code(Outcome::invalid_contract(&reason), Pages::new()),
    };
    let message = call.message();
    let mut frame = Frame::new(call.dialect, call.mode, view, message.for_call(call.operation.calldata()));
    frame.locked = root::locked_slots(&frame.view, call.dialect, call.sender);
    frame.balance =
        call.view.ledger.borrow().balance(call.view.contract).saturating_add(U256::from(call.value));

    let (mut blocks, mut block_fuel, mut output) = (Vec::new(), 0, 0);
    let (mut stack, mut stop) = Stack::start(program, frame, message, call.host);
    let outcome = loop {
        let (for_leader, for_validator) = match stop {
            Stop::Done(outcome) => break outcome,
            Stop::Block { for_leader, for_validator } if blocks.len() < MAX_BLOCKS => {
                (for_leader, for_validator)
            }
            _ => break Outcome::VmError("too many blocks".into()),
        };
        let opener = stack.innermost();
        let (program, view) = (opener.program.clone(), opener.machine.frame().view.clone());
        let frame =
            Frame::new(call.dialect, Mode::Block, view.clone(), opener.message.for_leader(&for_leader));
        let (outcome, fuel) = run_block(&program, frame, call.dialect, oracle, Role::Leader, leader).await;
        block_fuel += fuel;
        let published = match leader {
            Leader::Publishes { bytes, .. } => bytes.clone(),
            _ => outcome.to_published(call.dialect),
        };
        let input = opener.message.for_validator(&for_validator, &published);
        output += published.len();
        stop = match published.split_first() {
            _ if output > MAX_LEADER_OUTPUT => {
                Stop::Done(Outcome::VmError("the leader's output is too large".into()))
            }
            Some((0 | 1, payload)) if call.dialect == Dialect::V03 && calldata::decode(payload).is_err() => {
                Stop::Done(Outcome::VmError("the leader published no valid result".into()))
            }
            Some((0 | 1, _)) => stack.resume(published.clone()),
            Some((2, reason)) => Stop::Done(Outcome::VmError(String::from_utf8_lossy(reason).into())),
            _ => Stop::Done(Outcome::VmError("the leader published no valid result".into())),
        };
        blocks.push(Block { published, input, program, view });
    };
    let (Frame { view, transfers, events, .. }, fuel) = stack.finish();
    Run { outcome, writes: view.layer, transfers, events, blocks, fuel: fuel + block_fuel }
}

async fn validate(call: &Invocation, block: &Block, oracle: &impl Oracle, number: usize) -> bool {
    let frame = Frame::new(call.dialect, Mode::Block, block.view.clone(), block.input.clone());
    let (outcome, _) =
        run_block(&block.program, frame, call.dialect, oracle, Role::Validator(number), &Leader::Honest)
            .await;
    outcome == Outcome::Return(Value::Bool(true))
}

/// Runs a block to its end, and returns its outcome and the fuel that it used.
async fn run_block(
    program: &Program,
    frame: Frame,
    dialect: Dialect,
    oracle: &impl Oracle,
    role: Role,
    conduct: &Leader,
) -> (Outcome, u64) {
    let (mut machine, mut stop) = Machine::start(program, frame);
    for _ in 0..=MAX_REQUESTS_PER_BLOCK {
        let reply = match (stop, conduct) {
            (Stop::Done(outcome), _) => return (outcome, machine.fuel_used()),
            (Stop::Web(request), _) => match oracle.fetch(request, role).await {
                // GenVM's web module cannot pass it on, and the contract is not told.
                Ok(response) if response.body.len() > MAX_RESPONSE => {
                    return (Outcome::VmError("reply too large".into()), machine.fuel_used());
                }
                response => Some(web_reply(response)),
            },
            (Stop::Prompt(prompt), Leader::Answers { text, .. }) => {
                prompt_reply(Ok(text.clone()), prompt.json, dialect)
            }
            (Stop::Prompt(prompt @ Prompt { json, .. }), _) => {
                prompt_reply(oracle.ask(prompt, role).await, json, dialect)
            }
            (Stop::Block { .. } | Stop::Call(_), _) => unreachable!("a block is forbidden to start a run"),
        };
        stop = match reply {
            Some(reply) => machine.resume(reply),
            None => Stop::Done(Outcome::VmError(
                "the model's answer is not an object that calldata can hold".into(),
            )),
        };
    }
    (Outcome::VmError("too many requests".into()), machine.fuel_used())
}

impl Invocation {
    /// This call, as the sample repository sees it.
    pub(crate) fn reader(&self) -> Reader {
        let &Self { time, sender, chain_id, .. } = self;
        Reader { time, sender, chain_id, contract: self.view.contract, is_before_review: false }
    }

    fn message(&self) -> Message {
        let &Self { dialect, chain_id, sender, value, time, .. } = self;
        let (contract, is_init) = (self.view.contract, matches!(self.operation, Operation::Deploy { .. }));
        Message { dialect, chain_id, contract, sender, value, time, is_init, stack: Vec::new() }
    }
}
