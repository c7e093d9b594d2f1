//! What a client learns about its node.

use alloy_primitives::{Address, hex};
use alloy_sol_types::SolCall;

use crate::rpc::json::Json;
use crate::rpc::jsonrpc::{Answer, Request, count};
use crate::rpc::solidity;
use crate::{Client, Consensus, Error, Result};

/// Studionet and its development twin. A Studio that someone runs for themselves has its limits off by default.
const HOSTED_STUDIOS: [u64; 2] = [61999, 61997];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeFamily {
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
    pub kind: NodeFamily,
    pub generation: Generation,
    pub chain_id: u64,
    pub consensus: Consensus,
    /// Whether it is a ProofWorks sandbox, of any kind, and so has the `sandbox_*` methods.
    pub is_sandbox: bool,
}

impl Node {
    /// Such as `Studio, protocol v0.6`.
    pub fn describe(&self) -> &'static str {
        match (self.kind, self.generation) {
            (NodeFamily::Studio, Generation::Legacy) => "Studio, legacy protocol",
            (NodeFamily::Studio, Generation::V06) => "Studio, protocol v0.6",
            (NodeFamily::Testnet, Generation::Legacy) => "testnet, legacy protocol",
            (NodeFamily::Testnet, Generation::V06) => "testnet, protocol v0.6",
        }
    }
}

impl Client {
    /// What the node speaks. The first call costs one request.
    pub async fn node(&self) -> Result<Node> {
        if let Some(node) = self.0.node.get() {
            return Ok(node);
        }
        let network = self.network();
        let floor = solidity::messageFeeParamsBudgetFloorCall::SELECTOR;
        let mut probes = vec![Request::bare("eth_chainId"), eth_call(network.testnet.fee_manager, &floor)];
        // Only testnets have two hosts.
        if network.chain_rpc.is_none() {
            probes.extend(
                ["sim_getFeeConfig", "sim_getFinalityWindowTime", "sandbox_traffic"].map(Request::bare),
            );
        }
        let answers = self.batch(&probes).await?;
        let node = identify(&answers, network.testnet)?;
        if let Some(expected) = network.chain_id.filter(|id| *id != node.chain_id) {
            return Err(Error::WrongChain { expected, found: node.chain_id });
        }

        let said =
            |index: usize| Json(answers.get(index).and_then(|text| text.as_deref().ok()).unwrap_or(""));
        let has_limits = HOSTED_STUDIOS.contains(&node.chain_id) || said(4).get("hasLimits").bare() == "true";
        if node.kind == NodeFamily::Studio && has_limits {
            self.0.usage.limit(node.generation, self.now());
        }
        self.0.finality_window.set(said(3).small());
        self.0.node.set(Some(node));
        Ok(node)
    }
}

fn identify(answers: &[Answer], testnet: Consensus) -> Result<Node> {
    let chain_id = count(answers[0].clone())?;
    let knows = |index: usize| match answers.get(index) {
        Some(Ok(_)) => Ok(true),
        Some(Err(error)) if !error.is_unknown_method() => Err(error.clone()),
        _ => Ok(false),
    };
    let is_sandbox = matches!(answers.get(4), Some(Ok(_)));
    let node = |kind, generation, consensus| Ok(Node { kind, generation, chain_id, consensus, is_sandbox });

    if knows(2)? {
        return node(NodeFamily::Studio, Generation::V06, Consensus::STUDIO);
    }
    if knows(3)? {
        return node(NodeFamily::Studio, Generation::Legacy, Consensus::STUDIO);
    }
    match &answers[1] {
        Ok(word) if Json(word).bytes().is_some_and(|word| word.len() == 32) => {
            node(NodeFamily::Testnet, Generation::V06, testnet)
        }
        // Value sent to an address that holds no code would be lost.
        Ok(_) => {
            Err(Error::Unsupported("This node has no GenLayer consensus contracts at the known addresses."))
        }
        Err(Error::Rpc { message, .. }) if message.contains("revert") => {
            node(NodeFamily::Testnet, Generation::Legacy, testnet)
        }
        Err(error) => Err(error.clone()),
    }
}

pub(crate) fn eth_call(to: Address, data: &[u8]) -> Request {
    let data = hex::encode_prefixed(data);
    Request::new("eth_call", format!(r#"{{"to":"{to}","data":"{data}"}},"latest""#))
}
