//! Rate limits like those of the real nodes, and faults that a test asks for.

use std::collections::{HashMap, VecDeque};

use alloy_primitives::Address;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::answer::Error;
use crate::kind::NodeKind;

/// A number of requests in a sliding window of seconds.
type Allowance = (usize, u64);

const STUDIO: [(Allowance, &str); 3] = [((30, 60), "minute"), ((500, 3600), "hour"), ((5000, 86_400), "day")];
const POLLING_FACTOR: usize = 10;
const STUDIO_CALLS_PER_CONTRACT: Allowance = (20, 10);
const STUDIO_RUN_MS: u32 = 1000;

pub(crate) enum Fault {
    Limited { error: Error, seconds: u64 },
    BadGateway,
    Drop,
    Timeout,
}

#[derive(Clone, Copy, Deserialize)]
enum FaultName {
    #[serde(rename = "429")]
    Limited,
    #[serde(rename = "502")]
    BadGateway,
    #[serde(rename = "drop")]
    Drop,
    #[serde(rename = "timeout")]
    Timeout,
}

/// Spoils the next `times` requests, or the next that hold a call of `method`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct PlannedFault {
    fault: FaultName,
    method: Option<String>,
    #[serde(default = "one")]
    times: u64,
    #[serde(default = "one")]
    retry_after: u64,
}

fn one() -> u64 {
    1
}

/// When the admitted requests of one class came, oldest first.
#[derive(Default)]
struct Log(VecDeque<u64>);

impl Log {
    fn is_full(&self, (limit, seconds): Allowance, now_ms: u64) -> bool {
        self.0.len().checked_sub(limit).is_some_and(|oldest| self.0[oldest] + seconds * 1000 > now_ms)
    }

    fn push(&mut self, now_ms: u64, keep: usize) {
        self.0.push_back(now_ms);
        self.0.drain(..self.0.len().saturating_sub(keep));
    }
}

/// What a node's host may switch off.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct HostOptions {
    pub(crate) strip_sim_config: bool,
    pub(crate) disable_traces: bool,
}

/// What clients have cost the node since it started.
#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Traffic {
    has_limits: bool,
    requests: u64,
    limited: u64,
    /// Runs of a contract without a transaction.
    pub(crate) runs: u64,
    /// The prompts that those runs gave to the judge.
    pub(crate) dry_run_prompts: u64,
    /// The transactions that a Studio has described in full.
    pub(crate) full_transactions: u64,
    pub(crate) reply_bytes: u64,
}

/// Whether a request holds only control methods, and so is never counted or spoiled.
pub(crate) fn is_control(methods: &[&str]) -> bool {
    methods.iter().all(|method| method.starts_with("sandbox_"))
}

pub(crate) struct Gate {
    /// Whose limits apply.
    kind: NodeKind,
    logs: HashMap<String, Log>,
    pub(crate) faults: Vec<PlannedFault>,
    pub(crate) host: HostOptions,
    pub(crate) traffic: Traffic,
}

impl Gate {
    pub(crate) fn new(kind: NodeKind) -> Self {
        let traffic = Traffic { has_limits: kind != NodeKind::Sandbox, ..Traffic::default() };
        Self { kind, logs: HashMap::new(), faults: Vec::new(), host: HostOptions::default(), traffic }
    }

    /// How long it takes to run a contract without a transaction, if that is long enough to matter.
    pub(crate) fn run_ms(&self) -> Option<u32> {
        self.kind.is_studio().then_some(STUDIO_RUN_MS)
    }

    /// Counts an HTTP request.
    pub(crate) fn admit_request(&mut self, methods: &[&str], now_ms: u64) -> Option<Fault> {
        if is_control(methods) {
            return None;
        }
        self.traffic.requests += 1;
        self.planned_fault(methods).or_else(|| self.studio_limit(methods, now_ms))
    }

    fn planned_fault(&mut self, methods: &[&str]) -> Option<Fault> {
        let applies = |plan: &&mut PlannedFault| {
            plan.times > 0 && plan.method.as_deref().is_none_or(|it| methods.contains(&it))
        };
        let plan = self.faults.iter_mut().find(applies)?;
        plan.times -= 1;
        Some(match plan.fault {
            FaultName::Limited => limited(STUDIO[0].0.0, STUDIO[0].1, plan.retry_after),
            FaultName::BadGateway => Fault::BadGateway,
            FaultName::Drop => Fault::Drop,
            FaultName::Timeout => Fault::Timeout,
        })
    }

    fn studio_limit(&mut self, methods: &[&str], now_ms: u64) -> Option<Fault> {
        let (bucket, factor) = match self.kind {
            NodeKind::Studio if methods.iter().all(|method| is_polling(method)) => {
                ("polling", POLLING_FACTOR)
            }
            NodeKind::Studio | NodeKind::LegacyStudio => ("standard", 1),
            NodeKind::Sandbox | NodeKind::Testnet => return None,
        };
        let log = self.logs.entry(bucket.into()).or_default();
        for ((limit, seconds), window) in STUDIO {
            if log.is_full((limit * factor, seconds), now_ms) {
                self.traffic.limited += 1;
                // Studio names the whole window, however soon it will have room.
                return Some(limited(limit * factor, window, seconds));
            }
        }
        log.push(now_ms, STUDIO[2].0.0 * factor);
        None
    }

    /// A testnet node counts each call of a batch, by the second.
    pub(crate) fn admit_call(&mut self, method: &str, now_ms: u64) -> Result<(), Error> {
        let classes = [("gen_call", 2), ("gen_dbg_", 2), ("gen_", 20), ("eth_", 50)];
        match classes.into_iter().find(|(prefix, _)| method.starts_with(prefix)) {
            Some((class, limit)) if self.kind == NodeKind::Testnet => {
                self.admit(class.into(), (limit, 1), now_ms)
            }
            _ => Ok(()),
        }
    }

    /// A Studio limits how often one contract is run without a transaction.
    pub(crate) fn admit_execution(&mut self, contract: Address, now_ms: u64) -> Result<(), Error> {
        match self.kind {
            NodeKind::Studio | NodeKind::LegacyStudio => {
                self.admit(contract.to_string(), STUDIO_CALLS_PER_CONTRACT, now_ms)
            }
            NodeKind::Sandbox | NodeKind::Testnet => Ok(()),
        }
    }

    fn admit(&mut self, class: String, allowance: Allowance, now_ms: u64) -> Result<(), Error> {
        let log = self.logs.entry(class).or_default();
        if log.is_full(allowance, now_ms) {
            self.traffic.limited += 1;
            return Err(
                Error::new(-32005, "Rate limit exceeded").with(json!({ "retry_after_seconds": allowance.1 }))
            );
        }
        log.push(now_ms, allowance.0);
        Ok(())
    }
}

/// Whether a v0.6 Studio counts a method against its larger allowance.
fn is_polling(method: &str) -> bool {
    let exact =
        ["eth_chainId", "eth_gasPrice", "eth_estimateGas", "eth_blockNumber", "eth_maxPriorityFeePerGas"];
    let starts = ["eth_get", "sim_get", "net_", "gen_getTransactionStatus", "gen_getContractCode"];
    exact.contains(&method) || starts.iter().any(|start| method.starts_with(start))
}

fn limited(limit: usize, window: &str, seconds: u64) -> Fault {
    let data = json!({ "window": window, "limit": limit, "current": limit, "retry_after_seconds": seconds });
    let error = Error::new(-32029, format!("Rate limit exceeded: {limit} requests per {window}")).with(data);
    Fault::Limited { error, seconds }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wait(gate: &mut Gate, methods: &[&str], now_ms: u64) -> Option<u64> {
        match gate.admit_request(methods, now_ms)? {
            Fault::Limited { seconds, .. } => Some(seconds),
            _ => panic!("no other fault was planned"),
        }
    }

    #[test]
    fn a_studio_allows_30_requests_in_any_minute_and_500_in_any_hour() {
        let mut gate = Gate::new(NodeKind::LegacyStudio);
        (0..30).for_each(|second| assert_eq!(wait(&mut gate, &["eth_chainId"], second * 1000), None));
        assert_eq!(wait(&mut gate, &["eth_chainId"], 45_000), Some(60));
        assert_eq!(wait(&mut gate, &["sandbox_info"], 45_000), None);
        (30..500).for_each(|turn| assert_eq!(wait(&mut gate, &["gen_call"], turn * 3000), None));
        assert_eq!(wait(&mut gate, &["gen_call"], 1_600_000), Some(3600));
    }

    #[test]
    fn a_newer_studio_counts_polling_apart_unless_the_batch_runs_the_contract() {
        let mut gate = Gate::new(NodeKind::Studio);
        (0..30).for_each(|_| assert_eq!(wait(&mut gate, &["gen_call"], 0), None));
        assert_eq!(wait(&mut gate, &["eth_getBalance", "gen_call"], 0), Some(60));
        assert_eq!(wait(&mut gate, &["eth_call"], 0), Some(60));
        (0..300).for_each(|_| assert_eq!(wait(&mut gate, &["eth_getBalance"], 0), None));
        assert_eq!(wait(&mut gate, &["eth_getBalance"], 0), Some(60));
    }

    #[test]
    fn a_testnet_allows_two_reads_a_second() {
        let mut gate = Gate::new(NodeKind::Testnet);
        let admitted = [0, 1, 999, 1000].map(|now_ms| gate.admit_call("gen_call", now_ms).is_ok());
        assert_eq!(admitted, [true, true, false, true]);
    }
}
