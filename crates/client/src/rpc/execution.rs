//! Running contract code without a transaction.

use std::time::{Duration, UNIX_EPOCH};

use alloy_primitives::{Address, hex};
use calldata::{Call, MethodKey, Value};
use escrow::limits::LATEST_DEADLINE;

use super::ending::value_in;
use super::failures::failures;
use super::jsonrpc::Request;
use super::payload::{Flag, payload};
use crate::{Client, Generation, Node, NodeFamily, Result};

/// A Studio cannot parse a read whose calldata is this long.
const STUDIO_READ_LIMIT: usize = 253;

#[derive(Clone, Copy)]
pub(crate) enum Run {
    Read,
    Write { from: Address, value: u128 },
}

impl Client {
    /// Calls one view on the accepted state.
    pub async fn read(&self, contract: Address, call: &Call) -> Result<Value> {
        self.read_all(contract, std::slice::from_ref(call)).await?.remove(0)
    }

    /// Calls many views in as few requests as the node allows. The inner errors are the
    /// contract's; if any call goes unanswered the whole read fails.
    pub async fn read_all(&self, contract: Address, calls: &[Call]) -> Result<Vec<Result<Value>>> {
        let node = self.node().await?;
        let request = |call| Request::new("gen_call", self.run_parameter(&node, Run::Read, contract, call));
        let mut results = Vec::new();
        for answer in self.batch(&calls.iter().map(request).collect::<Vec<_>>()).await? {
            results.push(match answer.as_deref().map(value_in) {
                Ok(Some(value)) => Ok(value),
                Ok(None) => (failures().await?.returned)(answer),
                Err(error) => Err(error.clone()),
            });
        }
        Ok(results)
    }

    /// The JSON object that `gen_call` takes. Addresses are checksummed, since Studio matches their text.
    pub(crate) fn run_parameter(&self, node: &Node, run: Run, to: Address, call: &Call) -> String {
        let calldata = calldata(node, call);
        let is_long = node.kind == NodeFamily::Studio && calldata.len() >= STUDIO_READ_LIMIT;
        let (kind, from, value) = match run {
            Run::Read => (if is_long { "write" } else { "read" }, Address::ZERO, 0),
            Run::Write { from, value } => ("write", from, value),
        };
        let data = hex::encode(payload(None, &calldata, Flag::Zero));
        let mut fields = format!(
            r#""type":"{kind}","to":"{to}","from":"{from}","data":"0x{data}","transaction_hash_variant":"latest-nonfinal""#
        );
        if node.kind == NodeFamily::Testnet {
            fields += r#","status":"accepted""#;
        } else if kind == "write" {
            // Left to itself, Studio runs a write as of a day in 2024.
            let now = UNIX_EPOCH + Duration::from_secs(self.chain_time().min(LATEST_DEADLINE));
            let now = humantime::format_rfc3339_seconds(now).to_string().replace('Z', "+00:00");
            fields += &format!(r#","sim_config":{{"genvm_datetime":"{now}"}}"#);
        }
        if value > 0 {
            fields += &format!(r#","value":"{value:#x}""#);
        }
        format!("{{{fields}}}")
    }
}

pub(crate) fn calldata(node: &Node, call: &Call) -> Vec<u8> {
    call.encode(match node.generation {
        Generation::Legacy => MethodKey::Legacy,
        Generation::V06 => MethodKey::Empty,
    })
}
