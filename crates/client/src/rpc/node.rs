//! What a client learns about its node.

use alloy_primitives::{Address, hex};
use alloy_sol_types::SolCall;

use crate::rpc::json::Json;
use crate::rpc::jsonrpc::{Answer, Request, count};
use crate::rpc::solidity;
use crate::{Client, Consensus, Error, Result};

/// Studionet and its development twin. A Studio that someone runs for themselves has its limits off by default.
const HOSTED_STUDIOS: [u64; 2] = [61999, 61997];

const NAME_THE_TESTNET: &str = "This node is a testnet's, and does not say which. Give that testnet's AddressManager \
    contract: --address-manager or PROOFWORKS_ADDRESS_MANAGER, or in the app's Settings. GenLayer lists them at \
    github.com/genlayerlabs/genlayer-networks.";
const NOT_A_MANAGER: &str = "That AddressManager names no consensus contracts on this node's chain. Check the address \
    against github.com/genlayerlabs/genlayer-networks.";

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
    /// Whether a contract's code can be replaced from outside, as on every GenLayer Studio.
    pub can_replace_code: bool,
}

impl Node {
    /// What anyone should know before trusting a contract on this node with money.
    pub fn warning(&self) -> Option<&'static str> {
        self.can_replace_code.then_some(
            "On a Studio, the contract's deployer and whoever runs the node can replace its code, and so take what it holds.",
        )
    }

    /// The most wei that one call can safely carry. The GenVM of Studio v0.121 can hang on more than 64 bits.
    pub fn largest_value(&self) -> u128 {
        if self.is_legacy_studio() { u64::MAX.into() } else { u128::MAX }
    }

    /// Studio v0.121 checks no nonce, so there it neither orders transactions nor keeps a second one out.
    pub(crate) fn is_legacy_studio(&self) -> bool {
        (self.kind, self.generation) == (NodeFamily::Studio, Generation::Legacy)
    }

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
    /// What the node speaks. The first call costs one request, and two more on a testnet that is not a preset.
    pub async fn node(&self) -> Result<Node> {
        if let Some(node) = self.0.node.get() {
            return Ok(node);
        }
        let network = self.network();
        let known = network.testnet.filter(|_| network.address_manager.is_none());
        let mut probes = vec![Request::bare("eth_chainId")];
        // Only testnets have two hosts.
        if network.chain_rpc.is_none() {
            let methods =
                ["sim_getFeeConfig", "sim_getFinalityWindowTime", "sandbox_traffic", "sandbox_info"];
            probes.extend(methods.map(Request::bare));
        }
        probes.extend(known.map(fee_probe));
        let mut answers = self.batch(&probes).await?;
        let known = known.and_then(|consensus| Some((consensus, answers.pop()?)));
        let chain_id = count(answers[0].clone())?;
        if let Some(expected) = network.chain_id.filter(|id| *id != chain_id) {
            return Err(Error::WrongChain { expected, found: chain_id });
        }

        let knows = |index: usize| match answers.get(index) {
            Some(Ok(_)) => Ok(true),
            Some(Err(error)) if !error.is_unknown_method() => Err(error.clone()),
            _ => Ok(false),
        };
        let said =
            |index: usize| Json(answers.get(index).and_then(|text| text.as_deref().ok()).unwrap_or(""));
        let (finality, traffic, sandbox) = (said(2), said(3), said(4));
        let (kind, generation, consensus) = if knows(1)? {
            (NodeFamily::Studio, Generation::V06, Consensus::STUDIO)
        } else if knows(2)? {
            (NodeFamily::Studio, Generation::Legacy, Consensus::STUDIO)
        } else {
            let (consensus, floor) = match known {
                Some(known) => known,
                None => self.look_up_testnet(sandbox.get("addressManager").parse()).await?,
            };
            (NodeFamily::Testnet, testnet_generation(floor)?, consensus)
        };

        let is_studio = kind == NodeFamily::Studio;
        if is_studio && (HOSTED_STUDIOS.contains(&chain_id) || traffic.get("hasLimits").bare() == "true") {
            self.0.usage.limit(generation, self.now());
        }
        let is_sandbox = matches!(answers.get(3), Some(Ok(_)));
        let can_replace_code = is_studio && sandbox.get("kind").bare() != "sandbox";
        let node = Node { kind, generation, chain_id, consensus, is_sandbox, can_replace_code };
        self.0.finality_window.set(finality.small());
        self.0.node.set(Some(node));
        Ok(node)
    }

    /// The contracts that the testnet's AddressManager names, and the answer to their [`fee_probe`].
    async fn look_up_testnet(&self, sandboxes_own: Option<Address>) -> Result<(Consensus, Answer)> {
        let manager = self.network().address_manager.or(sandboxes_own);
        let manager = manager.ok_or(Error::Unsupported(NAME_THE_TESTNET))?;
        let look_up = |name: &str| {
            eth_call(manager, &solidity::getAddressNonZeroCall { name: name.into() }.abi_encode())
        };
        let names = ["ConsensusMain", "ConsensusData", "FeeManager", "TransactionManager"];
        let answers = self.batch(&names.map(look_up)).await?;
        let address = |index: usize| match &answers[index] {
            Err(error) if !is_revert(error) => Err(error.clone()),
            answer => (answer.as_deref().ok().and_then(|word| Json(word).bytes()))
                .and_then(|word| solidity::getAddressNonZeroCall::abi_decode_returns(&word).ok())
                .filter(|address| !address.is_zero())
                .ok_or(Error::Unsupported(NOT_A_MANAGER)),
        };
        let consensus = Consensus {
            main: address(0)?,
            data: address(1)?,
            fee_manager: address(2)?,
            transaction_manager: address(3)?,
        };
        Ok((consensus, self.request(fee_probe(consensus)).await))
    }
}

/// A view that only protocol v0.6 has.
fn fee_probe(consensus: Consensus) -> Request {
    eth_call(consensus.fee_manager, &solidity::messageFeeParamsBudgetFloorCall::SELECTOR)
}

fn testnet_generation(fee_probe: Answer) -> Result<Generation> {
    match fee_probe {
        Ok(word) if Json(&word).bytes().is_some_and(|word| word.len() == 32) => Ok(Generation::V06),
        // Value sent to an address that holds no code would be lost.
        Ok(_) => {
            Err(Error::Unsupported("This node has no GenLayer consensus contracts at the known addresses."))
        }
        Err(error) if is_revert(&error) => Ok(Generation::Legacy),
        Err(error) => Err(error),
    }
}

fn is_revert(error: &Error) -> bool {
    matches!(error, Error::Rpc { message, .. } if message.contains("revert"))
}

pub(crate) fn eth_call(to: Address, data: &[u8]) -> Request {
    let data = hex::encode_prefixed(data);
    Request::new("eth_call", format!(r#"{{"to":"{to}","data":"{data}"}},"latest""#))
}
