//! Reading a transaction from a testnet's consensus contracts.

use alloy_primitives::{Address, B256, U256};
use alloy_sol_types::SolCall;
use calldata::Value;
use serde_json::json;

use crate::rpc::json::Json;
use crate::rpc::jsonrpc::Request;
use crate::rpc::node::eth_call;
use crate::rpc::{ending, solidity};
use crate::tx::follow::Report;
use crate::{Ballot, Client, Error, Generation, Node, Record, Result, Stage, Transfer, Vote};

/// Places in the transaction data's tuple, which both generations share.
const RECIPIENT: usize = 2;
const RESULT: usize = 8;
const MESSAGES: usize = 12;
const STATUS: usize = 17;
const LAST_ROUND: usize = 23;
/// Places in a round's tuple.
const VALIDATORS: usize = 7;
const VOTES: usize = 8;

const RETURNED: usize = 1;

impl Client {
    pub(crate) async fn testnet_report(&self, node: &Node, id: B256, record: &Record) -> Result<Report> {
        let consensus = node.consensus;
        let requests = match node.generation {
            Generation::Legacy => [
                eth_call(
                    consensus.data,
                    &solidity::getTransactionDataCall::new((id, U256::from(self.now()))).abi_encode(),
                ),
                eth_call(consensus.data, &solidity::getTransactionAllDataCall { id }.abi_encode()),
            ],
            Generation::V06 => [
                eth_call(consensus.data, &solidity::getStoredTransactionDataCall { id }.abi_encode()),
                eth_call(
                    consensus.transaction_manager,
                    &solidity::getTxExecutionResultCall { id }.abi_encode(),
                ),
            ],
        };
        let [data, ending] = self.requests(requests).await?;
        let (data, ending) = (data?, Json(&ending?).bytes().unwrap_or_default());
        let ending = match node.generation {
            Generation::Legacy => Words(&ending).child(0).and_then(|all| all.number(1)),
            Generation::V06 => Words(&ending).number(0),
        };
        let bytes = Json(&data).bytes().unwrap_or_default();
        let read =
            ending.and_then(|ending| Some((read(Words(&bytes).child(0)?, node.generation, ending)?, ending)));
        let (mut report, ending) = read.ok_or_else(|| Error::decode("transaction data", &data))?;
        if report.stage.is_decided() && report.stage != Stage::Canceled {
            report.run = self.traced_run(id, ending == RETURNED, record).await?;
        }
        Ok(report)
    }

    /// The contracts keep only whether the run returned. What it said is in a trace, which a host may disable.
    async fn traced_run(&self, id: B256, returned: bool, record: &Record) -> Result<Option<Result<Value>>> {
        let request = Request::with_json("gen_dbg_traceTransaction", &json!({ "txID": id, "round": 0 }));
        let run = match self.request(request).await {
            Err(error) if error.is_transient() => return Err(error),
            trace => trace.ok().and_then(|trace| ending::in_trace(Json(&trace), returned)),
        };
        Ok(match run {
            None if !returned => Some(Err(Error::Crashed("the node does not say which".into()))),
            // Only a call that carries value or asks the validators can return a refusal, so any other has succeeded.
            None if record.value == 0 && !record.consults => Some(Ok(Value::Null)),
            run => run,
        })
    }
}

fn read(data: Words<'_>, generation: Generation, ending: usize) -> Option<Report> {
    let is_legacy = generation == Generation::Legacy;
    let stage = match (data.number(STATUS)?, is_legacy) {
        (2, _) => Stage::Proposing,
        (3, _) => Stage::Committing,
        (4, _) | (13, false) | (14, true) => Stage::Revealing,
        (5, _) | (11, true) => Stage::Accepted,
        (6, _) => Stage::Undetermined,
        (7, _) => Stage::Finalized,
        (8, _) => Stage::Canceled,
        (9 | 10, _) => Stage::Appealed,
        (11..=13, _) => Stage::TimedOut,
        _ => Stage::Pending,
    };
    let ballot = |vote| match (vote, is_legacy) {
        (0, _) | (5, true) => Ballot::Idle,
        (3, _) => Ballot::Timeout,
        (1, true) => Ballot::Agree,
        // A v0.6 vote is how the validator's own run ended.
        (1 | 2, false) if vote == ending => Ballot::Agree,
        _ => Ballot::Disagree,
    };

    let round = data.child(LAST_ROUND)?;
    let ((seats, validators), (_, ballots)) = (round.array(VALIDATORS)?, round.array(VOTES)?);
    let vote = |seat| {
        Some(Vote { validator: validators.address(seat)?, ballot: ballot(ballots.number(seat).unwrap_or(0)) })
    };
    let (sent, messages) = data.array(MESSAGES)?;
    let transfer = |index| {
        let message = messages.child(index)?;
        let stage = if stage == Stage::Finalized { stage } else { Stage::Pending };
        Some(Transfer { to: message.address(1)?, value: message.amount(2)?, id: None, stage })
    };
    Some(Report {
        stage,
        agreed: matches!((data.number(RESULT)?, is_legacy), (1, _) | (6, true)),
        run: None,
        recipient: data.address(RECIPIENT),
        votes: (0..seats).map(vote).collect::<Option<_>>()?,
        transfers: (0..sent).map(transfer).collect::<Option<_>>()?,
    })
}

/// An ABI tuple, read by place. The generations add fields to it, and only a few are needed.
#[derive(Clone, Copy)]
struct Words<'a>(&'a [u8]);

impl Words<'_> {
    fn word(self, place: usize) -> Option<B256> {
        self.0.chunks_exact(32).nth(place).map(B256::from_slice)
    }

    fn amount(self, place: usize) -> Option<u128> {
        U256::from_be_bytes(self.word(place)?.0).try_into().ok()
    }

    fn number(self, place: usize) -> Option<usize> {
        self.amount(place)?.try_into().ok()
    }

    fn address(self, place: usize) -> Option<Address> {
        self.word(place).map(Address::from_word)
    }

    /// The dynamic value whose offset stands at `place`.
    fn child(self, place: usize) -> Option<Self> {
        self.0.get(self.number(place)?..).map(Self)
    }

    fn array(self, place: usize) -> Option<(usize, Self)> {
        let array = self.child(place)?;
        Some((array.number(0)?, Self(array.0.get(32..)?)))
    }
}
