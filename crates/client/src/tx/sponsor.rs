//! Giving an empty account what one transaction will cost it.

use alloy_primitives::{Address, Bytes};

use super::envelope::Envelope;
use super::gas::{NonceAndGas, Pricing};
use super::write::{afford, price_requests, prices};
use crate::rpc::jsonrpc::Request;
use crate::{Client, Key, Result, Write};

impl Client {
    /// What `from` must hold to send a write that carries no value: its fee deposit and its gas. A node estimates gas
    /// only for an account that can pay, so `sponsor` stands in for that.
    pub async fn cost(&self, from: Address, write: &Write, sponsor: Address) -> Result<u128> {
        let node = self.node().await?;
        if node.is_legacy_studio() {
            return Ok(0);
        }
        let prices = prices(&node, self.batch(&price_requests(&node)).await?)?;
        let fees = self.fees(&node, &prices, from, write).await?;
        let data = write.consensus_call(&node, sponsor, &fees, self.now());
        let requests =
            NonceAndGas::requests(sponsor, node.consensus.main, fees.deposit, &data, Pricing::Flat);
        let NonceAndGas { gas, gas_price, .. } =
            NonceAndGas::read(&node, self.requests(requests).await?, Pricing::Flat)?;
        Ok(gas_price.saturating_mul(gas.into()).saturating_add(fees.deposit))
    }

    /// Sends GEN straight to an address. It keeps no record, so only that address's balance tells whether it arrived.
    pub async fn transfer(&self, key: &Key, to: Address, value: u128) -> Result<()> {
        let (node, from) = (self.node().await?, key.address());
        afford(value, self.balance(from).await?)?;
        let requests = NonceAndGas::requests(from, to, value, &[], Pricing::Flat);
        let NonceAndGas { nonce, gas, gas_price, priority_fee } =
            NonceAndGas::read(&node, self.requests(requests).await?, Pricing::Flat)?;
        let envelope = Envelope {
            chain_id: node.chain_id,
            nonce,
            gas,
            gas_price,
            priority_fee,
            to,
            value,
            data: Vec::new(),
        };
        let raw = Bytes::from(envelope.sign(key, &[])?);
        self.request_once(&Request::with_json("eth_sendRawTransaction", &raw)).await.map(drop)
    }
}
