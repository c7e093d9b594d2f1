//! The Ethereum methods that SDKs and wallets ask of every kind of node.

use alloy_primitives::{Address, B256, Bloom, Bytes, U256, b256, keccak256};
use serde::Deserialize;
use serde_json::{Value, json};

use super::params::Params;
use super::send::{gas_needed, gas_price};
use crate::answer::{Answer, ok, quantity};
use crate::chain::records::Envelope;
use crate::chain::state::Chain;
use crate::consensus::validator;
use crate::kind::NodeKind;
use crate::node::Node;
use crate::operation::Operation;

const NEW_TRANSACTION: B256 = b256!("0xdab9102861c7483a187584d6371d88316f005af507982ccf95c110879f3ed5a5");
const BLOCK_GAS_LIMIT: u64 = 32_000_000;

#[derive(Deserialize)]
pub(super) struct EvmCall {
    pub(super) to: Option<Address>,
    #[serde(default, alias = "input")]
    pub(super) data: Bytes,
}

impl Node {
    /// `None` for a method that is not one of these.
    pub(super) fn eth(&self, method: &str, params: &Params<'_>) -> Option<Answer> {
        let chain = &*self.chain.borrow();
        let price = gas_price(chain.kind);
        Some(match method {
            "eth_chainId" => ok(quantity(chain.kind.chain_id())),
            "net_version" => ok(chain.kind.chain_id().to_string()),
            "eth_blockNumber" => ok(quantity(chain.height())),
            "eth_gasPrice" => ok(quantity(price)),
            "eth_maxPriorityFeePerGas" => ok("0x0"),
            "eth_getCode" if chain.kind != NodeKind::Testnet => ok("0x"),
            "eth_getBalance" => params.get(0).and_then(|account| ok(chain.balance(account))),
            "eth_getTransactionCount" => params.get(0).and_then(|account| {
                ok(quantity(match block_number(params, 1) {
                    Some(block) if chain.kind == NodeKind::Testnet => chain.nonce_at(account, block),
                    _ => chain.nonce(account),
                }))
            }),
            "eth_estimateGas" => {
                params.get(0).and_then(|call: EvmCall| ok(quantity(gas_needed(&call.data, chain.kind))))
            }
            "eth_getTransactionReceipt" => params
                .get(0)
                .and_then(|hash: B256| ok(chain.envelopes.get(&hash).map(|it| receipt(chain, it)))),
            "eth_getBlockByNumber" => {
                let number = block_number(params, 0).unwrap_or(chain.height());
                let in_full = params.get(1).unwrap_or(false);
                let envelopes = chain.envelopes.values().filter(|it| it.block == number);
                let listed = |it: &Envelope| if in_full { transaction(chain, it) } else { json!(it.hash) };
                ok((number <= chain.height()).then(|| {
                    json!({
                        "number": quantity(number),
                        "hash": block_hash(number),
                        "parentHash": number.checked_sub(1).map(block_hash).unwrap_or_default(),
                        "timestamp": quantity(self.time(chain)),
                        "baseFeePerGas": quantity(price),
                        "gasLimit": quantity(BLOCK_GAS_LIMIT),
                        "gasUsed": "0x0",
                        "transactions": envelopes.map(listed).collect::<Value>(),
                    })
                }))
            }
            _ => return None,
        })
    }
}

/// The block that a parameter names, or `None` for the latest.
fn block_number(params: &Params<'_>, index: usize) -> Option<u64> {
    match params.get::<String>(index).as_deref() {
        Ok("earliest") => Some(0),
        _ => params.get::<U256>(index).ok().map(|number| number.saturating_to()),
    }
}

pub(super) fn transaction(chain: &Chain, envelope: &Envelope) -> Value {
    let contents = chain.contents.get(&envelope.hash).cloned().unwrap_or_default();
    json!({
        "hash": envelope.hash,
        "from": envelope.from,
        "to": envelope.to,
        "nonce": quantity(envelope.nonce),
        "input": contents.input,
        "value": contents.value,
        "blockNumber": quantity(envelope.block),
        "blockHash": block_hash(envelope.block),
        "transactionIndex": "0x0",
    })
}

fn block_hash(number: u64) -> B256 {
    keccak256(number.to_be_bytes())
}

fn receipt(chain: &Chain, envelope: &Envelope) -> Value {
    let is_legacy = chain.kind == NodeKind::LegacyStudio;
    let index = if is_legacy { json!(0) } else { json!("0x0") };
    let (block_hash, block) = (block_hash(envelope.block), quantity(envelope.block));
    let transaction = envelope.outcome.as_ref().ok().map(|id| &chain.records[id].transaction);
    let log = transaction.filter(|it| !matches!(it.operation, Operation::Transfer)).map(|transaction| {
        json!({
            "address": if is_legacy { transaction.to } else { chain.kind.consensus_main() }.to_string(),
            "topics": [NEW_TRANSACTION, transaction.id, transaction.to.into_word(), validator(0).into_word()],
            "data": "0x",
            "logIndex": index,
            "transactionIndex": index,
            "transactionHash": envelope.hash,
            "blockHash": block_hash,
            "blockNumber": block,
            "removed": false,
        })
    });
    let mut receipt = json!({
        "transactionHash": envelope.hash,
        "transactionIndex": "0x0",
        "blockHash": block_hash,
        "blockNumber": block,
        "from": envelope.from.to_string(),
        "to": envelope.to.map(|to| to.to_string()),
        "contractAddress": null,
        "gasUsed": quantity(envelope.gas_used),
        "cumulativeGasUsed": quantity(envelope.gas_used),
        "effectiveGasPrice": quantity(gas_price(chain.kind)),
        "status": quantity(u8::from(envelope.outcome.is_ok())),
        "logs": log.as_slice(),
        "logsBloom": Bloom::ZERO,
    });
    if let Err(reason) = &envelope.outcome {
        receipt["revertReason"] = json!(reason);
    }
    receipt
}
