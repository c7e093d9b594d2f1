//! The client, and what it learns about its node.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use alloy_primitives::{Address, hex};
use alloy_sol_types::SolCall;

use crate::json::Json;
use crate::rpc::{Answer, Request};
use crate::{Consensus, Error, Network, Result, Transport, solidity};

/// Studio allows 20 reads of one contract in 10 seconds.
const BATCH_SIZE: usize = 20;
/// Long enough to sit out a limit that is counted by the minute.
const PATIENCE: u64 = 75;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// GenLayer Studio, or the sandbox. It has a faucet.
    Studio,
    Testnet,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Generation {
    /// Consensus v0.5 and Studio v0.121: no fees.
    Legacy,
    V06,
}

/// What a node speaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node {
    pub kind: Kind,
    pub generation: Generation,
    pub chain_id: u64,
    pub consensus: Consensus,
}

impl Node {
    /// Such as `Studio, protocol v0.6`.
    pub fn describe(&self) -> &'static str {
        match (self.kind, self.generation) {
            (Kind::Studio, Generation::Legacy) => "Studio, legacy protocol",
            (Kind::Studio, Generation::V06) => "Studio, protocol v0.6",
            (Kind::Testnet, Generation::Legacy) => "testnet, legacy protocol",
            (Kind::Testnet, Generation::V06) => "testnet, protocol v0.6",
        }
    }
}

type Listener = Rc<dyn Fn(&Error, u64)>;

pub(crate) struct Shared {
    pub(crate) transport: Rc<dyn Transport>,
    network: Network,
    node: Cell<Option<Node>>,
    pub(crate) batch_size: Cell<usize>,
    pub(crate) patience: Cell<u64>,
    pub(crate) blocked_until: Cell<u64>,
    pub(crate) on_wait: RefCell<Option<Listener>>,
}

/// A connection to one network. Clones share what was detected and any rate limit.
#[derive(Clone)]
pub struct Client(pub(crate) Rc<Shared>);

impl Client {
    pub fn new(transport: Rc<dyn Transport>, network: Network) -> Self {
        Self(Rc::new(Shared {
            transport,
            network,
            node: Cell::new(None),
            batch_size: Cell::new(BATCH_SIZE),
            patience: Cell::new(PATIENCE),
            blocked_until: Cell::new(0),
            on_wait: RefCell::new(None),
        }))
    }

    /// Sets how many seconds a request sits out rate limits before it fails. The default is 75.
    pub fn set_patience(&self, seconds: u64) {
        self.0.patience.set(seconds);
    }

    /// Calls `listener` with the cause and the milliseconds before each pause for a retry, so
    /// that a screen can say that it is stale while the client waits.
    pub fn on_wait(&self, listener: impl Fn(&Error, u64) + 'static) {
        self.0.on_wait.replace(Some(Rc::new(listener)));
    }

    pub fn network(&self) -> &Network {
        &self.0.network
    }

    /// The transport's wall clock, in Unix seconds.
    pub fn now(&self) -> u64 {
        self.0.transport.now()
    }

    pub async fn sleep(&self, millis: u64) {
        self.0.transport.sleep(millis).await;
    }

    /// What the node speaks. The first call costs one request.
    pub async fn node(&self) -> Result<Node> {
        if let Some(node) = self.0.node.get() {
            return Ok(node);
        }
        let node = self.detect().await?;
        if let Some(expected) = self.network().chain_id.filter(|id| *id != node.chain_id) {
            return Err(Error::WrongChain { expected, found: node.chain_id });
        }
        self.0.node.set(Some(node));
        Ok(node)
    }

    async fn detect(&self) -> Result<Node> {
        let testnet = self.network().testnet;
        let floor = solidity::messageFeeParamsBudgetFloorCall::SELECTOR;
        let mut probes = vec![Request::bare("eth_chainId"), eth_call(testnet.fee_manager, &floor)];
        // Only testnets have two hosts.
        if self.network().chain_rpc.is_none() {
            probes.push(Request::bare("sim_getFeeConfig"));
            probes.push(Request::bare("sim_getFinalityWindowTime"));
        }
        let answers = self.batch(&probes).await?;
        let chain_id = count(answers[0].clone())?;
        let knows = |index: usize| match answers.get(index) {
            Some(Ok(_)) => Ok(true),
            Some(Err(error)) if !error.is_unknown_method() => Err(error.clone()),
            _ => Ok(false),
        };
        let node = |kind, generation, consensus| Ok(Node { kind, generation, chain_id, consensus });

        if knows(2)? {
            return node(Kind::Studio, Generation::V06, Consensus::STUDIO);
        }
        if knows(3)? {
            return node(Kind::Studio, Generation::Legacy, Consensus::STUDIO);
        }
        match &answers[1] {
            Ok(word) if Json(word).bytes().is_some_and(|word| word.len() == 32) => {
                node(Kind::Testnet, Generation::V06, testnet)
            }
            // Value sent to an address that holds no code would be lost.
            Ok(_) => Err(Error::Unsupported(
                "This node has no GenLayer consensus contracts at the known addresses.",
            )),
            Err(Error::Rpc { message, .. }) if message.contains("revert") => {
                node(Kind::Testnet, Generation::Legacy, testnet)
            }
            Err(error) => Err(error.clone()),
        }
    }

    /// An account's or a contract's balance, in wei.
    pub async fn balance(&self, address: Address) -> Result<u128> {
        amount(self.request(balance_of(address)).await)
    }

    /// How many transactions an account has sent, queued ones included.
    pub async fn nonce(&self, address: Address) -> Result<u64> {
        count(self.request(nonce_of(address, "pending")).await)
    }

    /// Several balances in one request.
    pub async fn balances(&self, addresses: &[Address]) -> Result<Vec<u128>> {
        let requests: Vec<Request> = addresses.iter().copied().map(balance_of).collect();
        self.batch(&requests).await?.into_iter().map(amount).collect()
    }

    /// Gives `wei` to each address from the faucet of a Studio or a sandbox, in one request.
    pub async fn faucet(&self, addresses: &[Address], wei: u128) -> Result<()> {
        let is_studio = self.node().await?.kind == Kind::Studio;
        let method = if is_studio { "sim_fundAccount" } else { "sandbox_fund" };
        let fund = |address| Request::new(method, format!(r#""{address}",{wei}"#));
        let requests: Vec<Request> = addresses.iter().map(fund).collect();
        match self.batch(&requests).await?.into_iter().try_for_each(|answer| answer.map(drop)) {
            Err(error) if error.is_unknown_method() => Err(Error::Unsupported(
                "This node has no faucet. Testnet GEN comes from https://testnet-faucet.genlayer.foundation",
            )),
            done => done,
        }
    }

    /// Any other method, such as the sandbox's own. `params` is the inside of the JSON array, and
    /// the result is JSON text. It is sent once, since a repeat might not be harmless.
    pub async fn call_method(&self, method: &'static str, params: &str) -> Result<String> {
        self.request_once(&Request::new(method, params.into())).await
    }
}

pub(crate) fn eth_call(to: Address, data: &[u8]) -> Request {
    let data = hex::encode_prefixed(data);
    Request::new("eth_call", format!(r#"{{"to":"{to}","data":"{data}"}},"latest""#))
}

pub(crate) fn balance_of(address: Address) -> Request {
    Request::new("eth_getBalance", format!(r#""{address}","latest""#))
}

pub(crate) fn nonce_of(address: Address, block: &str) -> Request {
    Request::new("eth_getTransactionCount", format!(r#""{address}","{block}""#))
}

pub(crate) fn amount(answer: Answer) -> Result<u128> {
    let text = answer?;
    Json(&text).uint().ok_or_else(|| Error::decode("an amount", &text))
}

pub(crate) fn count(answer: Answer) -> Result<u64> {
    let text = answer?;
    Json(&text).small().ok_or_else(|| Error::decode("a number", &text))
}
