//! A synchronous chain for tests and benchmarks: no signing, no JSON, and a scripted web and model.
//!
//! Every transaction is finalized before its call returns. A sender is given whatever it lacks to pay a
//! call's value, and the value of a call that fails comes back.

use std::collections::BTreeMap;

use alloy_primitives::{Address, B256, U256};
use calldata::{Call, Value};
use futures_util::FutureExt;

use crate::beacon::Beacon;
use crate::chain::records::{Change, Transaction};
use crate::chain::state::Chain;
use crate::consensus::{self, Agreement, Leader, Round};
use crate::operation::Operation;
use crate::oracle::{Oracle, Role};
use crate::vm::dialect::Dialect;
use crate::vm::effects::{Event, Outcome, Transfer};
use crate::vm::frame::Mode;
use crate::vm::prompt::Prompt;
use crate::world::{Request, Response};

/// Where the clock starts: 15 January 2027.
pub const START_TIME: u64 = 1_800_000_000;

/// What came of a transaction or a read.
#[derive(Clone, Debug)]
pub struct Receipt {
    /// The contract that was called or deployed.
    pub contract: Address,
    /// Whether the validators agreed. If not, the transaction was UNDETERMINED and changed nothing.
    pub accepted: bool,
    /// How the last leader's run ended.
    pub outcome: Outcome,
    pub rounds: Vec<Round>,
    /// What the last leader published for each non-deterministic block.
    pub published: Vec<Vec<u8>>,
    /// The transfers that were made.
    pub transfers: Vec<Transfer>,
    pub events: Vec<Event>,
    /// The last leader's fuel, its blocks included: about one unit for each instruction, and for each byte
    /// that passes to or from storage.
    pub fuel: u64,
}

impl Receipt {
    /// The returned value, if the transaction succeeded.
    pub fn returned(&self) -> Option<&Value> {
        match &self.outcome {
            Outcome::Return(value) if self.accepted => Some(value),
            _ => None,
        }
    }

    /// The text of the contract's own error, if it raised one.
    pub fn user_error(&self) -> Option<&str> {
        match &self.outcome {
            Outcome::UserError(Value::Str(text)) => Some(text),
            _ => None,
        }
    }

    fn new(contract: Address, agreement: Agreement, accepted: bool) -> Self {
        let Agreement { run, rounds } = agreement;
        let published = run.blocks.into_iter().map(|block| block.published).collect();
        let (outcome, transfers, events, fuel) = (run.outcome, run.transfers, run.events, run.fuel);
        Self { contract, accepted, outcome, rounds, published, transfers, events, fuel }
    }
}

type Script<Question, Answer> = Box<dyn Fn(&Question, Role) -> Result<Answer, String>>;

struct Scripts {
    /// Also the chain's clock.
    beacon: Beacon,
    web: Script<Request, Response>,
    model: Script<Prompt, String>,
}

impl Oracle for Scripts {
    async fn fetch(&self, request: Request, role: Role) -> Result<Response, String> {
        self.beacon.answer(&request.url).filter(Result::is_ok).unwrap_or_else(|| (self.web)(&request, role))
    }

    async fn ask(&self, prompt: Prompt, role: Role) -> Result<String, String> {
        (self.model)(&prompt, role)
    }
}

pub struct Testkit {
    chain: Chain,
    scripts: Scripts,
    leader: Leader,
}

impl Testkit {
    /// An empty chain whose web is down, but for the beacon, and whose judge is the offline checker.
    pub fn new(dialect: Dialect) -> Self {
        let chain = Chain::with_dialect(dialect);
        let scripts = Scripts {
            beacon: Beacon { time: START_TIME, relays_down: 0 },
            web: Box::new(|_, _| Err("The test has no web.".into())),
            model: Box::new(|prompt, _| checker::answer(&prompt.text).map_err(|why| why.to_string())),
        };
        Self { chain, scripts, leader: Leader::Honest }
    }

    /// Answers each web request of the leader and of every validator. An error is a failed connection.
    pub fn on_web(&mut self, web: impl Fn(&Request, Role) -> Result<Response, String> + 'static) {
        self.scripts.web = Box::new(web);
    }

    /// Takes down the first `count` of the beacon's relays. Requests for them then go to [`on_web`](Self::on_web).
    pub fn set_relays_down(&mut self, count: usize) {
        self.scripts.beacon.relays_down = count;
    }

    /// Answers each prompt of the leader and of every validator. An error is an outage.
    pub fn on_prompt(&mut self, model: impl Fn(&Prompt, Role) -> Result<String, String> + 'static) {
        self.scripts.model = Box::new(model);
    }

    /// Sets how leaders behave from now on. A transaction has four rounds at most.
    pub fn set_leader(&mut self, leader: Leader) {
        self.leader = leader;
    }

    pub fn time(&self) -> u64 {
        self.scripts.beacon.time
    }

    pub fn set_time(&mut self, unix_seconds: u64) {
        self.scripts.beacon.time = unix_seconds;
    }

    pub fn advance(&mut self, seconds: u64) {
        self.scripts.beacon.time += seconds;
    }

    pub fn balance(&self, account: Address) -> u128 {
        self.chain.balance(account).saturating_to()
    }

    pub fn set_balance(&mut self, account: Address, wei: u128) {
        self.chain.record(Change::Balance { account, wei: U256::from(wei) });
    }

    /// Every slot that a contract has written, its code included, without trailing zeros.
    pub fn storage(&self, contract: Address) -> BTreeMap<B256, Vec<u8>> {
        self.chain.view(contract).slots()
    }

    /// Writes `bytes` at the start of one of a contract's slots.
    pub fn set_storage(&mut self, contract: Address, slot: B256, bytes: &[u8]) {
        let mut view = self.chain.view(contract);
        view.write(slot, 0, bytes);
        view.ledger.borrow_mut().contracts.entry(contract).or_default().commit(view.layer);
    }

    /// Deploys `code` with the constructor's arguments. Its address is the receipt's `contract`.
    pub fn deploy(&mut self, from: Address, code: &[u8], args: Vec<Value>) -> Receipt {
        self.send(from, Address::ZERO, Operation::deploy(code, args), 0)
    }

    pub fn call(&mut self, from: Address, contract: Address, call: &Call, value: u128) -> Receipt {
        self.send(from, contract, Operation::call(call, self.chain.dialect), value)
    }

    /// Sends any bytes as calldata.
    pub fn call_raw(&mut self, from: Address, contract: Address, calldata: &[u8], value: u128) -> Receipt {
        self.send(from, contract, Operation::Call { calldata: calldata.to_vec().into() }, value)
    }

    /// Runs a call read-only, from the zero address.
    pub fn read(&self, contract: Address, call: &Call) -> Receipt {
        self.read_raw(contract, Operation::call(call, self.chain.dialect).calldata(), 0)
    }

    /// Runs any bytes as a read-only call.
    pub fn read_raw(&self, contract: Address, calldata: &[u8], value: u128) -> Receipt {
        let operation = Operation::Call { calldata: calldata.to_vec().into() };
        let query =
            Transaction { to: contract, operation, value, time: self.time(), ..Transaction::default() };
        self.lead(&query, Mode::Read)
    }

    /// Runs a write on the leader alone, and keeps nothing of it.
    pub fn dry_run(&self, from: Address, contract: Address, call: &Call) -> Receipt {
        let operation = Operation::call(call, self.chain.dialect);
        self.lead(
            &Transaction { from, to: contract, operation, time: self.time(), ..Transaction::default() },
            Mode::Write,
        )
    }

    fn lead(&self, transaction: &Transaction, mode: Mode) -> Receipt {
        let invocation = self.chain.invocation(transaction, mode);
        let run = consensus::lead(&invocation, &self.scripts, &Leader::Honest).now_or_never();
        Receipt::new(
            transaction.to,
            Agreement { run: run.expect("scripts answer at once"), rounds: Vec::new() },
            true,
        )
    }

    fn send(&mut self, from: Address, to: Address, operation: Operation, value: u128) -> Receipt {
        let transaction = self.chain.unsigned(from, to, operation, value, self.time());
        let contract = transaction.to;
        let agreement = self.chain.run_now(transaction, &self.scripts, &self.leader);
        self.chain.forget_history();
        let accepted = agreement.accepted();
        Receipt::new(contract, agreement, accepted)
    }
}
