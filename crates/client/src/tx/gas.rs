//! What the node must be asked before a write is signed: its nonce and its gas.

use alloy_primitives::{Address, U256, hex};
use serde_json::json;

use crate::rpc::funds::nonce_of;
use crate::rpc::json::Json;
use crate::rpc::jsonrpc::{Answer, Request, amount, count};
use crate::{Node, NodeFamily, Result};

const PRIORITY_FEE: u128 = 2_000_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NonceAndGas {
    pub(crate) nonce: u64,
    pub(crate) gas: u64,
    pub(crate) gas_price: u128,
    pub(crate) priority_fee: Option<u128>,
}

/// How gas is priced.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pricing {
    Flat,
    /// A base fee and a priority fee, for a type 2 transaction.
    Dynamic,
}

impl NonceAndGas {
    /// The questions, for an EVM transaction with this value and data.
    pub(crate) fn requests(
        from: Address,
        to: Address,
        value: u128,
        data: &[u8],
        pricing: Pricing,
    ) -> [Request; 3] {
        let call = json!({
            "from": from.to_string(),
            "to": to.to_string(),
            "data": hex::encode_prefixed(data),
            "value": U256::from(value),
        });
        let price = match pricing {
            Pricing::Flat => Request::bare("eth_gasPrice"),
            Pricing::Dynamic => Request::new("eth_getBlockByNumber", r#""latest",false"#.into()),
        };
        [nonce_of(from, "pending"), Request::with_json("eth_estimateGas", &call), price]
    }

    pub(crate) fn read(node: &Node, [nonce, gas, price]: [Answer; 3], pricing: Pricing) -> Result<Self> {
        let gas = count(gas)?;
        let gas_price = match pricing {
            Pricing::Flat => amount(price)?,
            Pricing::Dynamic => amount(price.map(|block| Json(&block).get("baseFeePerGas").0.to_owned()))?
                .saturating_add(PRIORITY_FEE),
        };
        Ok(Self {
            nonce: count(nonce)?,
            // A testnet's exact estimate is reported to revert.
            gas: if node.kind == NodeFamily::Testnet { gas.saturating_add(gas / 4) } else { gas },
            gas_price,
            priority_fee: (pricing == Pricing::Dynamic).then_some(PRIORITY_FEE),
        })
    }
}
