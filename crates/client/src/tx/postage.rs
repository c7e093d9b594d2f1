//! What the node must be asked before a write is signed: its nonce and its gas.

use alloy_primitives::{Address, hex};

use crate::rpc::funds::nonce_of;
use crate::rpc::json::Json;
use crate::rpc::jsonrpc::{Answer, Request, amount, count};
use crate::{Client, Node, NodeFamily, Record, Result};

const PRIORITY_FEE: u128 = 2_000_000_000;
/// For how many seconds after the reply a nonce may be signed without asking again.
const FRESH: u64 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Postage {
    pub(crate) nonce: u64,
    pub(crate) gas: u64,
    pub(crate) gas_price: u128,
    pub(crate) priority_fee: Option<u128>,
    pub(crate) read_at: u64,
}

/// How gas is priced.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pricing {
    Flat,
    /// A base fee and a priority fee, for a type 2 transaction.
    Dynamic,
}

impl Postage {
    /// The questions, for a call of the consensus contract with this value and data.
    pub(crate) fn requests(
        node: &Node,
        from: Address,
        value: u128,
        data: &[u8],
        pricing: Pricing,
    ) -> [Request; 3] {
        let (to, data) = (node.consensus.main, hex::encode(data));
        let call = format!(r#"{{"from":"{from}","to":"{to}","data":"0x{data}","value":"{value:#x}"}}"#);
        let price = match pricing {
            Pricing::Flat => Request::bare("eth_gasPrice"),
            Pricing::Dynamic => Request::new("eth_getBlockByNumber", r#""latest",false"#.into()),
        };
        [nonce_of(from, "pending"), Request::new("eth_estimateGas", call), price]
    }

    pub(crate) fn read(
        node: &Node,
        [nonce, gas, price]: [Answer; 3],
        pricing: Pricing,
        now: u64,
    ) -> Result<Self> {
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
            read_at: now,
        })
    }
}

impl Client {
    /// Tells the client of a transaction that was signed elsewhere, such as in another tab, so that a quote made
    /// before it does not take the same nonce.
    pub fn note_nonce(&self, record: &Record) {
        let mut used = self.0.used_nonces.borrow_mut();
        match used.iter_mut().find(|(account, _)| *account == record.from) {
            Some((_, highest)) => *highest = record.nonce.max(*highest),
            None => used.push((record.from, record.nonce)),
        }
    }

    pub(crate) fn is_current(&self, postage: &Postage, from: Address) -> bool {
        let takes_it = |(account, highest): &(Address, u64)| *account == from && *highest >= postage.nonce;
        self.now().abs_diff(postage.read_at) <= FRESH && !self.0.used_nonces.borrow().iter().any(takes_it)
    }
}
