//! Balances, nonces and the faucet.

use alloy_primitives::Address;

use crate::rpc::jsonrpc::{Request, amount, count};
use crate::{Client, Error, NodeFamily, Result};

impl Client {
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
        let is_studio = self.node().await?.kind == NodeFamily::Studio;
        let method = if is_studio { "sim_fundAccount" } else { "sandbox_fund" };
        let fund = |address| Request::new(method, format!(r#""{address}",{wei}"#));
        let requests: Vec<Request> = addresses.iter().map(fund).collect();
        match self.batch(&requests).await?.into_iter().try_for_each(|answer| answer.map(drop)) {
            Err(error) if error.is_unknown_method() => Err(Error::Unsupported(
                "This node has no faucet. Testnet GEN comes from https://testnet-faucet.genlayer.foundation, \
                 which may ask for a wallet that holds 0.01 ETH.",
            )),
            done => done,
        }
    }
}

pub(crate) fn balance_of(address: Address) -> Request {
    Request::new("eth_getBalance", format!(r#""{address}","latest""#))
}

pub(crate) fn nonce_of(address: Address, block: &str) -> Request {
    Request::new("eth_getTransactionCount", format!(r#""{address}","{block}""#))
}
