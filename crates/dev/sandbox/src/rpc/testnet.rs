//! A v0.6 testnet node, where a transaction is followed through the consensus contracts' views.

use alloy_primitives::{Address, B256, Bytes, U256};
use alloy_sol_types::{SolInterface, SolValue};
use serde::Deserialize;
use serde_json::json;

use super::call::result_map;
use super::eth::{self, EvmCall};
use super::fees::{BUDGET_FLOOR, GAS_PRICE, TIME_UNIT_PRICE};
use super::params::{Id, Params};
use super::solidity::Views::ViewsCalls as View;
use super::solidity::{Message, RoundData, StoredTransaction};
use super::studio::execution_result;
use crate::answer::{Answer, Error, ok};
use crate::chain::records::Record;
use crate::chain::state::Chain;
use crate::consensus::{VALIDATORS, validator};
use crate::kind::NodeKind;
use crate::node::Node;
use crate::vm::effects::Transfer;

pub(super) const ADDRESS_MANAGER: Address = Address::repeat_byte(0xe0);
const CONSENSUS_DATA: Address = Address::repeat_byte(0xe2);
const FEE_MANAGER: Address = Address::repeat_byte(0xe3);
const TRANSACTION_MANAGER: Address = Address::repeat_byte(0xe4);

/// The vote of a validator whose own block gave another result than the leader's.
const NONDET_DISAGREE: u8 = 4;

#[derive(Deserialize)]
struct Account {
    address: String,
}

impl Node {
    pub(super) fn testnet(&self, method: &str, params: &Params<'_>) -> Answer {
        let chain = &*self.chain.borrow();
        match method {
            "eth_call" => ok(Bytes::from(view(chain, &params.get(0)?, self.time(chain))?)),
            "eth_getCode" => {
                let address: Address = params.get(0)?;
                let has_code = address == ADDRESS_MANAGER || contracts().iter().any(|(_, it)| *it == address);
                // The contracts are imitated, so the one byte is the EVM's invalid instruction.
                ok(if has_code { "0xfe" } else { "0x" })
            }
            "eth_getTransactionByHash" => {
                ok(chain.envelopes.get(&params.get::<B256>(0)?).map(|it| eth::transaction(chain, it)))
            }
            "gen_getContractCode" => self.code(&params.get::<Account>(0)?.address),
            "gen_getTransactionStatus" => params.get::<Id>(0)?.status(chain),
            "gen_dbg_traceTransaction" if !self.gate.borrow().host.disable_traces => {
                let decision = params.get::<Id>(0)?.find(chain)?.decision.as_ref();
                let result =
                    &decision.ok_or_else(|| Error::refused("The transaction has not run yet."))?.result;
                let data = Bytes::from(result_map(result));
                ok(json!({ "result_code": result.first(), "return_data": data, "stdout": "", "stderr": "" }))
            }
            _ => Err(Error::unknown_method(method)),
        }
    }
}

/// The consensus contracts, by the names under which the AddressManager lists them.
fn contracts() -> [(&'static str, Address); 4] {
    [
        ("ConsensusMain", NodeKind::Testnet.consensus_main()),
        ("ConsensusData", CONSENSUS_DATA),
        ("FeeManager", FEE_MANAGER),
        ("TransactionManager", TRANSACTION_MANAGER),
    ]
}

fn view(chain: &Chain, call: &EvmCall, time: u64) -> Result<Vec<u8>, Error> {
    let to = call.to.unwrap_or_default();
    let reverted = || Error::new(3, "execution reverted");
    let record = |id| chain.records.get(&id).ok_or_else(reverted);
    let number = match (to, View::abi_decode(&call.data)) {
        (ADDRESS_MANAGER, Ok(View::getAddressNonZero(call))) => {
            let found = contracts().into_iter().find(|(name, _)| *name == call.name);
            return Ok(found.ok_or_else(reverted)?.1.abi_encode());
        }
        (FEE_MANAGER, Ok(View::GENPerTimeUnit(_))) => TIME_UNIT_PRICE,
        (FEE_MANAGER, Ok(View::storageUnitPrice(_) | View::quoteGasPrice(_))) => GAS_PRICE,
        (FEE_MANAGER, Ok(View::messageFeeParamsBudgetFloor(_))) => BUDGET_FLOOR,
        (FEE_MANAGER, Ok(View::calculateRoundFees(call))) => call.fees.round_fees().saturating_to(),
        (CONSENSUS_DATA, Ok(View::getStoredTransactionStatus(call))) => record(call.id)?.status().1.into(),
        (CONSENSUS_DATA, Ok(View::getStoredTransactionData(call))) => {
            return Ok(stored(record(call.id)?, time).abi_encode());
        }
        (TRANSACTION_MANAGER, Ok(View::getTxExecutionResult(call))) => {
            execution_result(record(call.id)?).0.into()
        }
        (ADDRESS_MANAGER | FEE_MANAGER | CONSENSUS_DATA | TRANSACTION_MANAGER, _) => return Err(reverted()),
        // An address with no code returns nothing.
        _ => return Ok(Vec::new()),
    };
    Ok(number.abi_encode())
}

fn stored(record: &Record, time: u64) -> StoredTransaction {
    let transaction = &record.transaction;
    let undecided = StoredTransaction {
        observedAt: U256::from(time),
        sender: transaction.from,
        recipient: transaction.to,
        initialRotations: U256::from(transaction.rotations),
        createdTimestamp: U256::from(transaction.time),
        activator: validator(0),
        status: record.status().1,
        txId: transaction.id,
        ..StoredTransaction::default()
    };
    let Some(decision) = &record.decision else { return undecided };
    let round = decision.last_round();
    let result = if round.accepted() { 1 } else { 2 };
    let validators: Vec<Address> = (0..VALIDATORS).map(validator).collect();
    let message =
        |&Transfer { to, value }| Message { recipient: to, value: U256::from(value), ..Message::default() };
    StoredTransaction {
        result,
        messages: decision.transfers.iter().map(message).collect(),
        lastLeader: validator(round.leader.into()),
        lastRound: RoundData {
            leaderIndex: U256::from(round.leader),
            votesCommitted: U256::from(VALIDATORS),
            votesRevealed: U256::from(VALIDATORS),
            rotationsLeft: U256::from(transaction.rotations - round.leader),
            result,
            roundValidators: validators.clone(),
            validatorVotes: round
                .votes
                .map(|agreed| if agreed { execution_result(record).0 } else { NONDET_DISAGREE })
                .into(),
            ..RoundData::default()
        },
        consumedValidators: validators,
        ..undecided
    }
}
