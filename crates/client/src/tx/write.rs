//! From what a user wants to a quote that can be shown before signing.

use alloy_primitives::Address;
use alloy_sol_types::SolCall;
use calldata::{Call, Value};
use serde::Serialize;

use crate::rpc::ending;
use crate::rpc::execution::{self, Run};
use crate::rpc::funds::balance_of;
use crate::rpc::json::Json;
use crate::rpc::jsonrpc::{Answer, Request, amount};
use crate::rpc::node::eth_call;
use crate::rpc::pace::Load;
use crate::rpc::payload::{self, Flag};
use crate::rpc::solidity;
use crate::tx::envelope::{LIFETIME, ROTATIONS, Submission};
use crate::tx::fees::StartingPoint;
use crate::tx::gas::{NonceAndGas, Pricing};
use crate::{Client, Error, Fees, Generation, Node, NodeFamily, Prices, Result};

/// The least that a write takes: its quote, its sending, one look at it, and reading its effect.
const WHOLE_WRITE: Load = Load { requests: 4, runs: 1 };

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    Call { contract: Address, call: Call },
    Deploy { code: Vec<u8>, args: Vec<Value> },
}

/// A transaction to be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Write {
    /// What to call it in a history, such as `Claim case 7`.
    pub label: String,
    pub target: Target,
    /// Wei for the contract.
    pub value: u128,
    /// It transfers to its sender, so it needs a message budget and is done only when finalized.
    pub pays_out: bool,
    /// It uses the web or a model, so it needs more time.
    pub consults: bool,
    /// Whether a quote runs it on the node first. A deployment never is.
    pub has_dry_run: bool,
}

impl Write {
    pub fn call(contract: Address, call: Call) -> Self {
        Self::new(call.method.clone(), Target::Call { contract, call })
    }

    pub fn deploy(code: &[u8], args: Vec<Value>) -> Self {
        Self::new("Deploy".into(), Target::Deploy { code: code.to_vec(), args })
    }

    fn new(label: String, target: Target) -> Self {
        Self { label, target, value: 0, pays_out: false, consults: false, has_dry_run: true }
    }

    #[must_use]
    pub fn labelled(self, label: impl Into<String>) -> Self {
        Self { label: label.into(), ..self }
    }

    pub(crate) fn calldata(&self, node: &Node) -> Vec<u8> {
        match &self.target {
            Target::Call { call, .. } => execution::calldata(node, call),
            Target::Deploy { args, .. } => execution::calldata(node, &Call::constructor(args.clone())),
        }
    }

    /// The data of the EVM transaction that carries it.
    pub(crate) fn consensus_call(&self, node: &Node, sender: Address, fees: &Fees, now: u64) -> Vec<u8> {
        let flag = if node.generation == Generation::V06 { Flag::Empty } else { Flag::Zero };
        let (recipient, code) = match &self.target {
            Target::Call { contract, .. } => (*contract, None),
            Target::Deploy { code, .. } => (Address::ZERO, Some(&code[..])),
        };
        let payload = payload::payload(code, &self.calldata(node), flag);
        let (valid_until, value) = (now + LIFETIME, self.value);
        Submission { sender, recipient, rotations: ROTATIONS, valid_until, value, fees, payload: &payload }
            .encode(node)
    }
}

/// A write that passed any dry run, with its price.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Quote {
    pub from: Address,
    pub write: Write,
    /// What the dry run returned. Null where there was none.
    pub preview: Value,
    /// The sender's balance, in wei.
    pub balance: u128,
    pub(crate) fees: Fees,
    /// On a node that checks no nonce, where it cannot grow old.
    pub(crate) gas: Option<NonceAndGas>,
}

impl Quote {
    /// The fee deposit in wei, of which the unused part comes back. Zero where there are no fees.
    pub fn fee(&self) -> u128 {
        self.fees.deposit
    }

    /// What leaves the account when it signs, gas aside.
    pub fn total(&self) -> u128 {
        self.write.value.saturating_add(self.fee())
    }

    pub fn fees(&self) -> &Fees {
        &self.fees
    }
}

impl Client {
    /// What the call would return or be refused for, without a price.
    pub async fn dry_run(&self, from: Address, write: &Write) -> Result<Value> {
        let Some(request) = self.dry_run_request(&self.node().await?, from, write) else {
            return Ok(Value::Null);
        };
        ending::returned(self.batch_alone(&[request]).await?.remove(0))
    }

    fn dry_run_request(&self, node: &Node, from: Address, write: &Write) -> Option<Request> {
        let (Target::Call { contract, call }, true) = (&write.target, write.has_dry_run) else { return None };
        let run = Run::Write { from, value: write.value };
        Some(Request::new("gen_call", self.run_parameter(node, run, *contract, call)))
    }

    /// Dry-runs `write` and prices it. Nothing is signed, and a refusal costs nothing.
    pub async fn quote(&self, from: Address, write: Write) -> Result<Quote> {
        let node = self.node().await?;
        // Before the dry run and the prices, so that neither grows old in a wait.
        self.make_room(WHOLE_WRITE).await?;
        let mut requests = vec![balance_of(from)];
        requests.extend(self.dry_run_request(&node, from, &write));
        let first_price = requests.len();
        requests.extend(price_requests(&node));
        let first_gas = requests.len();
        // Only here does the transaction not depend on the prices.
        if node.is_legacy_studio() && matches!(write.target, Target::Call { .. }) {
            let data = write.consensus_call(&node, from, &Fees::default(), self.now());
            requests.extend(NonceAndGas::requests(
                from,
                node.consensus.main,
                write.value,
                &data,
                Pricing::Flat,
            ));
        }

        // The dry run of a submission waits for the web, and must not hold up other reads.
        let mut answers = self.batch_alone(&requests).await?;
        let gas = answers.split_off(first_gas).try_into().ok();
        let gas = gas.and_then(|answers| NonceAndGas::read(&node, answers, Pricing::Flat).ok());
        let prices = prices(&node, answers.split_off(first_price))?;
        let balance = amount(answers.remove(0))?;
        // Before the dry run's verdict, since a node may fail that for want of funds.
        afford(write.value, balance)?;
        let preview = answers.pop().map_or(Ok(Value::Null), ending::returned)?;

        let fees = self.fees(&node, &prices, from, &write).await?;
        let quote = Quote { from, write, preview, balance, fees, gas };
        afford(quote.total(), balance)?;
        Ok(quote)
    }

    pub(super) async fn fees(
        &self,
        node: &Node,
        prices: &Prices,
        from: Address,
        write: &Write,
    ) -> Result<Fees> {
        let absurd = || Error::decode("a usable price", "");
        let plan = |payee| Fees::plan(prices, write.consults, payee).ok_or_else(absurd);
        let mut fees = plan(write.pays_out.then_some(from))?;
        match (node.kind, &write.target) {
            _ if fees.deposit == 0 => {}
            (NodeFamily::Testnet, _) => {
                let call = eth_call(node.consensus.fee_manager, &fees.round_fees_call());
                let rounds = amount(self.request(call).await)?;
                fees.deposit = rounds.checked_add(fees.message_budget).ok_or_else(absurd)?;
            }
            (NodeFamily::Studio, Target::Call { contract, call }) if write.pays_out => {
                let run = self.run_parameter(node, Run::Write { from, value: write.value }, *contract, call);
                let run = serde_json::from_str(&run).map_err(|_| Error::decode("a call", &run))?;
                let request = Request::with_json(
                    "sim_estimateTransactionFees",
                    &Estimate { run, fees: plan(None)?.starting_point() },
                );
                let estimate = match self.request(request).await {
                    Err(error) if error.is_transient() => return Err(error),
                    estimate => estimate.unwrap_or_default(),
                };
                // Without a budget the payout would be lost, so an estimate that lacks one is not used.
                let preset = Fees::from_preset(Json(&estimate).get("recommendedPreset"));
                fees = preset.filter(|preset| preset.covers_payout_to(from)).unwrap_or(fees);
            }
            (NodeFamily::Studio, _) => {}
        }
        Ok(fees)
    }
}

/// The parameter of `sim_estimateTransactionFees`.
#[derive(Serialize)]
struct Estimate {
    #[serde(flatten)]
    run: serde_json::Value,
    fees: StartingPoint,
}

pub(super) fn afford(needed: u128, balance: u128) -> Result<()> {
    if needed > balance { Err(Error::Funds { needed, balance }) } else { Ok(()) }
}

pub(super) fn price_requests(node: &Node) -> Vec<Request> {
    match (node.generation, node.kind) {
        (Generation::Legacy, _) => Vec::new(),
        (Generation::V06, NodeFamily::Studio) => vec![Request::bare("sim_getFeeConfig")],
        (Generation::V06, NodeFamily::Testnet) => [
            solidity::GENPerTimeUnitCall::SELECTOR,
            solidity::storageUnitPriceCall::SELECTOR,
            solidity::messageFeeParamsBudgetFloorCall::SELECTOR,
            solidity::quoteGasPriceCall::SELECTOR,
        ]
        .iter()
        .map(|selector| eth_call(node.consensus.fee_manager, selector))
        .chain([Request::bare("eth_gasPrice")])
        .collect(),
    }
}

pub(super) fn prices(node: &Node, answers: Vec<Answer>) -> Result<Prices> {
    let mut answers = answers.into_iter();
    let mut next = || answers.next().unwrap_or_else(|| Ok(String::new()));
    match (node.generation, node.kind) {
        (Generation::Legacy, _) => Ok(Prices::default()),
        (Generation::V06, NodeFamily::Studio) => {
            let config = next()?;
            Prices::from_studio(Json(&config)).ok_or_else(|| Error::decode("a fee policy", &config))
        }
        (Generation::V06, NodeFamily::Testnet) => Ok(Prices {
            time_unit: amount(next())?,
            storage_unit: amount(next())?,
            budget_floor: amount(next())?,
            receipt_gas: amount(next())?.max(amount(next())?),
            overlay: 0,
        }),
    }
}
