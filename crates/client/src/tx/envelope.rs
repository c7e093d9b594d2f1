//! The bytes of a write: consensus call and signed EVM transaction. No I/O.

use alloy_consensus::transaction::RlpEcdsaEncodableTx;
use alloy_consensus::{SignableTransaction, TxEip1559, TxLegacy};
use alloy_primitives::{Address, Bytes, TxKind, U256, hex};
use alloy_sol_types::SolCall;
use serde_json::json;

use crate::rpc::solidity;
use crate::{Fees, Generation, Key, Node, NodeFamily, Result};

pub const VALIDATORS: u8 = 5;
pub const ROTATIONS: u8 = 3;
/// How long a signed transaction stays valid, in seconds.
pub const LIFETIME: u64 = 3600;

/// The arguments of `addTransaction`.
#[derive(Clone, Debug)]
pub struct Submission<'a> {
    pub sender: Address,
    /// Zero for a deployment.
    pub recipient: Address,
    pub rotations: u8,
    pub valid_until: u64,
    pub value: u128,
    pub fees: &'a Fees,
    pub payload: &'a [u8],
}

impl Submission<'_> {
    /// The call in the one form that `node` knows. A legacy Studio would take any other for a
    /// plain transfer and keep the value.
    pub fn encode(&self, node: &Node) -> Vec<u8> {
        let Self { sender, recipient, .. } = *self;
        let (validators, rotations) = (U256::from(VALIDATORS), U256::from(self.rotations));
        let valid_until = U256::from(self.valid_until);
        let payload = Bytes::copy_from_slice(self.payload);
        match (node.generation, node.kind) {
            (Generation::Legacy, NodeFamily::Studio) => {
                solidity::addTransaction_0Call::new((sender, recipient, validators, rotations, payload))
                    .abi_encode()
            }
            (Generation::Legacy, NodeFamily::Testnet) => {
                let arguments = (sender, recipient, validators, rotations, payload, valid_until);
                solidity::addTransaction_1Call::new(arguments).abi_encode()
            }
            (Generation::V06, _) => {
                let params = solidity::Params {
                    sender,
                    recipient,
                    validators,
                    maxRotations: rotations,
                    validUntil: valid_until,
                    saltNonce: U256::ZERO,
                    userValue: U256::from(self.value),
                    fees: self.fees.distribution(),
                    payload,
                    allocations: self.fees.allocations.iter().map(|entry| entry.encoded()).collect(),
                };
                solidity::addTransaction_2Call { params }.abi_encode()
            }
        }
    }
}

/// An EVM transaction to the consensus contract.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Envelope {
    pub chain_id: u64,
    pub nonce: u64,
    pub gas: u64,
    /// The most that a unit of gas may cost.
    pub gas_price: u128,
    /// Set for a type 2 transaction.
    pub priority_fee: Option<u128>,
    pub to: Address,
    pub value: u128,
    pub data: Vec<u8>,
}

impl Envelope {
    /// The raw signed transaction. With no `salt` it is what any other signer gives.
    pub fn sign(&self, key: &Key, salt: &[u8]) -> Result<Vec<u8>> {
        let Self { chain_id, nonce, gas: gas_limit, gas_price, .. } = *self;
        let (to, value) = (TxKind::Call(self.to), U256::from(self.value));
        let input = Bytes::copy_from_slice(&self.data);
        let mut raw = Vec::new();
        if let Some(max_priority_fee_per_gas) = self.priority_fee {
            let transaction = TxEip1559 {
                chain_id,
                nonce,
                gas_limit,
                max_fee_per_gas: gas_price,
                max_priority_fee_per_gas,
                to,
                value,
                input,
                ..TxEip1559::default()
            };
            transaction.eip2718_encode(&key.sign(&transaction.signature_hash(), salt)?, &mut raw);
        } else {
            let chain_id = Some(chain_id);
            let transaction = TxLegacy { chain_id, nonce, gas_price, gas_limit, to, value, input };
            transaction.rlp_encode_signed(&key.sign(&transaction.signature_hash(), salt)?, &mut raw);
        }
        Ok(raw)
    }

    /// The parameters of `eth_sendTransaction`.
    pub(crate) fn for_wallet(&self, from: Address) -> String {
        let Self { chain_id, nonce, gas, gas_price, to, value, .. } = self;
        let transaction = json!({
            "from": from.to_string(),
            "to": to.to_string(),
            "data": hex::encode_prefixed(&self.data),
            "value": U256::from(*value),
            "gas": U256::from(*gas),
            "nonce": U256::from(*nonce),
            "type": "0x0",
            "chainId": U256::from(*chain_id),
            "gasPrice": U256::from(*gas_price),
        });
        json!([transaction]).to_string()
    }
}
