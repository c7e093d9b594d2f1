//! The methods that only a Studio has, and its account of a transaction.

use std::cmp::Reverse;

use alloy_primitives::Address;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::call::contract_state;
use super::params::{Id, Params};
use super::{fees, upgrade};
use crate::answer::{Answer, Error, base64, ok};
use crate::chain::records::{Decision, Record};
use crate::chain::state::Chain;
use crate::consensus::{Round, VALIDATORS, validator};
use crate::date::rfc3339;
use crate::kind::NodeKind;
use crate::node::Node;
use crate::operation::Operation;

/// What `eth_getTransactionByHash` has and a list of transactions lacks, or holds in another form.
const NOT_IN_LISTS: [&str; 8] = [
    "tx_id",
    "sender",
    "recipient",
    "result",
    "result_name",
    "created_timestamp",
    "txExecutionResult",
    "txExecutionResultName",
];

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Side {
    From,
    To,
    All,
}

impl Node {
    pub(super) async fn studio(&self, method: &str, params: &Params<'_>) -> Answer {
        let kind = self.config.kind;
        match method {
            "eth_getTransactionByHash" => {
                let chain = &*self.chain.borrow();
                ok(self.describe(chain, params.get::<Id>(0)?.find(chain)?))
            }
            "sim_getTransactionsForAddress" => {
                self.transactions_of(params.get(0)?, params.get::<Option<_>>(1)?.unwrap_or(Side::All))
            }
            "gen_getContractNonce" if kind.is_studio() => {
                ok(upgrade::contract_nonce(&self.chain.borrow(), params.get(0)?))
            }
            "sim_upgradeContractCode" if kind.is_studio() => self.upgrade(params).await,
            "gen_getTransactionStatus" => params.get::<Id>(0)?.status(&self.chain.borrow()),
            "gen_getContractSchema" => self.schema(&params.get::<String>(0)?).await,
            "gen_getContractCode" => self.code(&params.get::<String>(0)?),
            "sim_fundAccount" => self.fund(params).await,
            "sim_getFinalityWindowTime" => ok(self.finality_ms() / 1000),
            "sim_getFeeConfig" if kind != NodeKind::LegacyStudio => ok(fees::config(kind)),
            "sim_estimateTransactionFees" if kind != NodeKind::LegacyStudio => ok(
                json!({ "recommendedPreset": fees::preset(kind, &self.simulate(params).await?.transfers) }),
            ),
            _ => Err(Error::unknown_method(method)),
        }
    }

    /// Every transaction of an account, newest first and each at its full size.
    fn transactions_of(&self, account: Address, side: Side) -> Answer {
        let chain = &*self.chain.borrow();
        let is_listed = |record: &&Record| {
            (side != Side::To && record.transaction.from == account)
                || (side != Side::From && record.transaction.to == account)
        };
        let mut records: Vec<_> = chain.records.values().filter(is_listed).collect();
        records.sort_by_key(|record| Reverse(record.block));
        let listed = records.into_iter().map(|record| {
            let mut described = self.describe(chain, record);
            if let Value::Object(fields) = &mut described.rest {
                fields.retain(|name, _| !NOT_IN_LISTS.contains(&name.as_str()));
            }
            described
        });
        ok(listed.collect::<Vec<_>>())
    }

    fn describe(&self, chain: &Chain, record: &Record) -> Described {
        self.gate.borrow_mut().traffic.full_transactions += 1;
        let (mut described, contract) = (describe(record, chain.kind), record.transaction.to);
        if chain.kind.is_studio() && record.decision.is_some() {
            // A Studio keeps the state from before the transaction. Today's stands in for it.
            described.rest["contract_snapshot"] = json!({
                "contract_address": contract.to_string(),
                "states": {
                    "accepted": contract_state(&chain.view(contract)),
                    "finalized": contract_state(&chain.view(contract).finalized()),
                },
            });
        }
        described
    }
}

/// Studio writes `value` as a bare integer, however large.
#[derive(Serialize)]
struct Described {
    value: u128,
    #[serde(flatten)]
    rest: Value,
}

fn describe(record: &Record, kind: NodeKind) -> Described {
    let (transaction, decision) = (&record.transaction, record.decision.as_ref());
    let (from, to, calldata) =
        (transaction.from.to_string(), transaction.to.to_string(), transaction.operation.calldata());
    let (r#type, data) = match &transaction.operation {
        Operation::Transfer => (0, json!({})),
        Operation::Deploy { .. } => (1, json!({ "calldata": base64(calldata), "contract_address": to })),
        Operation::Call { .. } => (2, json!({ "calldata": base64(calldata) })),
        Operation::Upgrade { code } => (3, json!({ "new_code": String::from_utf8_lossy(code) })),
    };
    let (result_name, legacy_result, result) = match decision.map(|it| it.last_round().accepted()) {
        None => ("NO_MAJORITY", 5, 5),
        Some(true) => ("MAJORITY_AGREE", 6, 1),
        Some(false) => ("MAJORITY_DISAGREE", 7, 2),
    };
    let rounds = decision.map_or(&[][..], |decision| &decision.rounds);
    let mut rest = json!({
        "hash": transaction.id,
        "tx_id": transaction.id,
        "type": r#type,
        "from_address": from,
        "sender": from,
        "to_address": to,
        "recipient": to,
        "data": data,
        "nonce": transaction.nonce,
        "status": record.status().0,
        "result": if kind == NodeKind::Studio { result } else { legacy_result },
        "result_name": result_name,
        "created_at": rfc3339(transaction.time),
        "created_timestamp": transaction.time.to_string(),
        "leader_only": false,
        "appealed": false,
        "num_of_initial_validators": VALIDATORS,
        "config_rotation_rounds": transaction.rotations,
        "rotation_count": rounds.len().saturating_sub(1),
        "triggered_by": transaction.parent,
        "triggered_on": transaction.parent.map(|_| "finalized"),
        "triggered_transactions": record.children,
        "consensus_data": decision.map(consensus_data),
        "consensus_history": { "consensus_results": rounds.iter().map(|round| history(round, rounds)).collect::<Value>() },
        "sandbox": decision.map(|decision| json!({ "fuel": decision.fuel, "judge": decision.notes.judge, "notes": decision.notes.notes })),
    });
    if kind != NodeKind::LegacyStudio {
        let (code, name) = execution_result(record);
        (rest["txExecutionResult"], rest["txExecutionResultName"]) = (json!(code), json!(name));
    }
    Described { value: transaction.value, rest }
}

pub(super) fn execution_result(record: &Record) -> (u8, &'static str) {
    match record.decision.as_ref().map(Decision::returned) {
        None => (0, "NOT_VOTED"),
        Some(true) => (1, "FINISHED_WITH_RETURN"),
        Some(false) => (2, "FINISHED_WITH_ERROR"),
    }
}

/// Each validator's address and vote.
fn ballots(round: &Round) -> impl Iterator<Item = (String, Value)> {
    let vote = |agreed| json!(if agreed { "agree" } else { "disagree" });
    round
        .votes
        .into_iter()
        .enumerate()
        .map(move |(number, agreed)| (validator(number).to_string(), vote(agreed)))
}

fn validator_receipts(round: &Round) -> Value {
    ballots(round).map(|(address, vote)| json!({ "mode": "validator", "vote": vote, "node_config": { "address": address } })).collect()
}

fn history(round: &Round, rounds: &[Round]) -> Value {
    let name = match round.accepted() {
        true => "Accepted",
        false if rounds.last() == Some(round) => "Undetermined",
        false => "Leader Rotation",
    };
    json!({ "consensus_round": name, "validator_results": validator_receipts(round) })
}

fn consensus_data(decision: &Decision) -> Value {
    let round = decision.last_round();
    let published =
        decision.published.iter().enumerate().map(|(block, bytes)| (block.to_string(), json!(base64(bytes))));
    let transfers = decision.transfers.iter().map(|transfer| {
        json!({ "address": transfer.to.to_string(), "is_eth_send": true, "on": "finalized", "value": transfer.value.to_string() })
    });
    json!({
        "votes": ballots(&round).collect::<Map<_, _>>(),
        "validators": validator_receipts(&round),
        "leader_receipt": [{
            "mode": "leader",
            "vote": null,
            "execution_result": if decision.returned() { "SUCCESS" } else { "ERROR" },
            "result": base64(&decision.result),
            "eq_outputs": published.collect::<Map<_, _>>(),
            "pending_transactions": transfers.collect::<Value>(),
            "genvm_result": { "stdout": "", "stderr": "" },
            "node_config": { "address": validator(round.leader.into()).to_string() },
        }],
    })
}
