//! Running a contract without a transaction: reads, dry runs and fee estimates.

use alloy_primitives::{Address, Bytes, hex};
use calldata::{Map, Value};
use serde::Deserialize;
use serde_json::json;

use super::params::{Params, Whole};
use super::payload::read_payload;
use crate::answer::{Answer, Error, base64, ok};
use crate::chain::records::Transaction;
use crate::chain::state::Chain;
use crate::consensus::{self, Invocation, Leader, Run};
use crate::date::parse_iso8601;
use crate::kind::NodeKind;
use crate::node::Node;
use crate::operation::Operation;
use crate::oracle::Oracle;
use crate::vm::effects::Outcome;
use crate::vm::frame::Mode;
use crate::vm::ledger::View;
use crate::vm::root;

/// Studio v0.121 cannot parse a read whose calldata is this long.
const LEGACY_READ_LIMIT: usize = 253;
/// 2024-11-26T06:42:42Z, the time that a Studio gives the dry run of a write unless it is told another.
const STUDIO_DRY_RUN_TIME: u64 = 1_732_603_362;

#[derive(Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Type {
    #[default]
    Read,
    Write,
    Deploy,
}

#[derive(Deserialize)]
struct Query {
    #[serde(default)]
    r#type: Type,
    to: Option<String>,
    from: Option<Address>,
    data: Bytes,
    value: Option<Whole>,
    transaction_hash_variant: Option<String>,
    status: Option<String>,
    sim_config: Option<SimConfig>,
}

#[derive(Deserialize)]
struct SimConfig {
    genvm_datetime: Option<String>,
}

impl Node {
    pub(super) async fn gen_call(&self, params: &Params<'_>) -> Answer {
        let run = self.simulate(params).await?;
        let result = run.outcome.to_result_bytes();
        let data = hex::encode(&result[1..]);
        if self.config.kind != NodeKind::Testnet {
            return ok(data);
        }
        ok(
            json!({ "data": data, "status": { "code": 0, "message": "success" }, "stdout": "", "stderr": "", "logs": [] }),
        )
    }

    /// Runs the query in the first parameter on the leader alone. A run that does not return is an error.
    pub(super) async fn simulate(&self, params: &Params<'_>) -> Result<Run, Error> {
        let invocation = self.prepare_query(&self.chain.borrow(), params.get(0)?)?;
        self.gate.borrow_mut().admit_execution(invocation.view.contract, self.world.now_ms())?;
        if self.config.kind.hangs_on(invocation.value) {
            return std::future::pending().await;
        }
        self.run_alone(&invocation).await
    }

    fn time_of_query(&self, chain: &Chain, query: &Query) -> Result<u64, Error> {
        if !chain.kind.is_studio() {
            return Ok(self.time(chain));
        }
        let config = query.sim_config.as_ref().filter(|_| !self.gate.borrow().host.strip_sim_config);
        match config.and_then(|config| config.genvm_datetime.as_deref()) {
            Some(text) => parse_iso8601(text)
                .ok_or_else(|| Error::invalid(format!("Invalid sim_config.genvm_datetime: {text}"))),
            None if query.r#type == Type::Read => Ok(self.time(chain)),
            None => Ok(STUDIO_DRY_RUN_TIME),
        }
    }

    fn prepare_query(&self, chain: &Chain, query: Query) -> Result<Invocation, Error> {
        let operation =
            read_payload(&query.data, query.r#type == Type::Deploy, chain.dialect).map_err(Error::invalid)?;
        if chain.kind == NodeKind::LegacyStudio
            && query.r#type == Type::Read
            && operation.calldata().len() >= LEGACY_READ_LIMIT
        {
            return Err(Error::new(-32603, "RLP string ends with superfluous bytes"));
        }
        let to = match query.r#type {
            Type::Deploy => Address::ZERO,
            _ => find_contract(chain, query.to.as_deref().unwrap_or_default())?,
        };
        let (from, value) = (query.from.unwrap_or_default(), query.value.unwrap_or_default().0);
        let time = self.time_of_query(chain, &query)?;
        let transaction = Transaction { from, to, operation, value, time, ..Transaction::default() };
        let mut invocation =
            chain.invocation(&transaction, if query.r#type == Type::Read { Mode::Read } else { Mode::Write });
        invocation.host.is_final = match chain.kind {
            NodeKind::Testnet => query.status.as_deref() == Some("finalized"),
            _ => query.transaction_hash_variant.as_deref() == Some("latest-final"),
        };
        if invocation.host.is_final {
            invocation.view = invocation.view.finalized();
        }
        Ok(invocation)
    }

    async fn run_alone(&self, invocation: &Invocation) -> Result<Run, Error> {
        self.gate.borrow_mut().traffic.runs += 1;
        let run_ms = self.gate.borrow().run_ms();
        if let Some(millis) = run_ms {
            self.world.sleep(millis).await;
        }
        let ruling = self.ruling.borrow().clone();
        let oracle = self.oracle(invocation, ruling).await?;
        let run = consensus::lead(invocation, &oracle, &Leader::Honest).await;
        self.gate.borrow_mut().traffic.dry_run_prompts += oracle.prompts();
        if oracle.has_aborted() {
            return Err(Error::new(-32603, "GenVM internal error: NO_PROVIDER_FOR_PROMPT"));
        }
        let (result, error) = (run.outcome.to_result_bytes(), Error::refused("execution failed"));
        match run.outcome {
            Outcome::Return(_) => Ok(run),
            _ if self.config.kind == NodeKind::Testnet => {
                Err(error.with(json!(hex::encode(result_map(&result)))))
            }
            _ => Err(error.with(json!({
                "receipt": {
                    "execution_result": "ERROR",
                    "mode": "leader",
                    "result": base64(&result),
                    "contract_state": self.config.kind.is_studio().then(|| contract_state(&invocation.view)),
                    "genvm_result": { "stdout": "", "stderr": "" },
                },
                "sandbox": oracle.notes(),
            }))),
        }
    }

    pub(super) async fn schema(&self, contract: &str) -> Answer {
        let invocation = {
            let chain = &*self.chain.borrow();
            let operation = Operation::call(&calldata::Call::new("#get-schema", Vec::new()), chain.dialect);
            let to = find_contract(chain, contract)?;
            chain.invocation(
                &Transaction { to, operation, time: self.time(chain), ..Transaction::default() },
                Mode::Read,
            )
        };
        match self.run_alone(&invocation).await?.outcome {
            Outcome::Return(Value::Str(schema)) => serde_json::from_str(&schema).ok(),
            _ => None,
        }
        .ok_or_else(|| Error::refused("The contract's schema is not JSON."))
    }

    /// The code that a contract runs, in base64.
    pub(super) fn code(&self, contract: &str) -> Answer {
        let chain = &*self.chain.borrow();
        let program = root::load_program(&chain.view(find_contract(chain, contract)?), chain.dialect);
        ok(base64(&program.map_err(Error::refused)?.code))
    }
}

fn find_contract(chain: &Chain, text: &str) -> Result<Address, Error> {
    let address: Address =
        text.parse().map_err(|_| Error::invalid("The contract's address is not valid."))?;
    // Studio v0.121 compares the text, so it finds only a checksummed address.
    let is_misspelt = chain.kind == NodeKind::LegacyStudio && text != address.to_string();
    if is_misspelt || !root::has_code(&chain.view(address), chain.dialect) {
        return Err(Error::new(-32001, format!("Contract {text} not found"))
            .with(json!({ "contract_address": text })));
    }
    Ok(address)
}

/// A contract's whole storage, its code included, as a Studio puts it in replies.
pub(super) fn contract_state(view: &View) -> serde_json::Value {
    view.slots().iter().map(|(slot, bytes)| (base64(slot.as_slice()), base64(bytes))).collect()
}

/// Result bytes as a node reports them: a calldata map with the value or the message under `data`.
pub(super) fn result_map(result: &[u8]) -> Vec<u8> {
    let text = |bytes| Value::Str(String::from_utf8_lossy(bytes).into());
    let (kind, data) = match result {
        [0, value @ ..] => ("Return", calldata::decode(value).unwrap_or_default()),
        [1, message @ ..] => ("UserError", text(message)),
        _ => ("VMError", text(result.get(1..).unwrap_or_default())),
    };
    calldata::encode(&Map::new().with("kind", kind).with("data", data).into())
}
