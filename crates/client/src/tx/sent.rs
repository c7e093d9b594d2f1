//! Finding an account's transactions by their nonces, for when no hash is known.

use std::ops::Range;

use alloy_primitives::{Address, B256, keccak256};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::rpc::funds::nonce_of;
use crate::rpc::json::Json;
use crate::rpc::jsonrpc::{Request, count};
use crate::{Client, Error, Node, NodeFamily, Record, Result};

/// A wallet takes the next free nonce, so a request that waited behind more transactions than this is not looked for.
const MOST_NONCES: usize = 8;

/// A transaction that the node has.
pub(super) struct Sent {
    pub(super) hash: B256,
    value: u128,
    fingerprint: B256,
}

/// A digest of as much of a transaction as its node shows: a Studio the calldata, and a testnet the EVM input.
pub(super) fn fingerprint(node: &Node, calldata: &[u8], input: &[u8]) -> B256 {
    keccak256(if node.kind == NodeFamily::Studio { calldata } else { input })
}

impl Sent {
    pub(super) fn is(&self, record: &Record) -> bool {
        let has_value = [record.value, record.value.saturating_add(record.fee)].contains(&self.value);
        record.hashes().any(|hash| hash == self.hash)
            || (has_value && record.fingerprints.contains(&self.fingerprint))
    }
}

impl Client {
    /// What an account sent under these nonces, all of which it has used.
    pub(super) async fn sent_under(
        &self,
        node: &Node,
        from: Address,
        nonces: Range<u64>,
    ) -> Result<Vec<Sent>> {
        if node.kind == NodeFamily::Studio {
            return self.sent_to_studio(from, nonces.start).await;
        }
        let head = count(self.request(Request::bare("eth_blockNumber")).await)?;
        let mut sent = Vec::new();
        for nonce in nonces.take(MOST_NONCES) {
            sent.push(self.sent_in_block(from, nonce, self.block_of(from, nonce, head).await?).await?);
        }
        Ok(sent)
    }

    async fn sent_to_studio(&self, from: Address, first_nonce: u64) -> Result<Vec<Sent>> {
        let all = self
            .request(Request::with_all("sim_getTransactionsForAddress", &(from.to_string(), "from")))
            .await?;
        let unreadable = || Error::decode("a list of transactions", &all);
        if !all.trim_start().starts_with('[') {
            return Err(unreadable());
        }
        let mut sent = Vec::new();
        for transaction in Json(&all).items().into_iter().map(Json::fields) {
            if transaction.get("nonce").small().is_some_and(|nonce| nonce >= first_nonce) {
                // A plain transfer has none.
                let calldata = transaction.get("data").get("calldata").text().unwrap_or_default();
                sent.push(Sent {
                    hash: transaction.get("hash").parse().ok_or_else(unreadable)?,
                    value: transaction.get("value").uint().unwrap_or_default(),
                    fingerprint: keccak256(STANDARD.decode(calldata).map_err(|_| unreadable())?),
                });
            }
        }
        Ok(sent)
    }

    /// The block in which the account used this nonce. It searches back from the head, since a node may not keep old state.
    async fn block_of(&self, from: Address, nonce: u64, head: u64) -> Result<u64> {
        let is_used = async |block: u64| {
            Ok::<_, Error>(count(self.request(nonce_of(from, &format!("{block:#x}"))).await)? > nonce)
        };
        let (mut free, mut used, mut stride) = (head.saturating_sub(1), head, 2_u64);
        while free > 0 && is_used(free).await? {
            (free, used, stride) = (free.saturating_sub(stride), free, stride.saturating_mul(2));
        }
        while used - free > 1 {
            let middle = free.midpoint(used);
            *(if is_used(middle).await? { &mut used } else { &mut free }) = middle;
        }
        Ok(used)
    }

    async fn sent_in_block(&self, from: Address, nonce: u64, block: u64) -> Result<Sent> {
        let block =
            self.request(Request::with_all("eth_getBlockByNumber", &(format!("{block:#x}"), true))).await?;
        let mut transactions = Json(&block).get("transactions").items().into_iter().map(Json::fields);
        let found = transactions
            .find(|one| one.get("from").parse() == Some(from) && one.get("nonce").small() == Some(nonce));
        let sent = found.and_then(|one| {
            Some(Sent {
                hash: one.get("hash").parse()?,
                value: one.get("value").uint()?,
                fingerprint: keccak256(one.get("input").bytes()?),
            })
        });
        sent.ok_or_else(|| Error::decode("the block with the account's transaction", &block))
    }
}
