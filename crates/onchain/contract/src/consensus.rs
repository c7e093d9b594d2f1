//! The non-deterministic block. The leader answers a question; each validator answers it too, and compares.

use alloc::string::String;

use abi::Codec;
use alloy_primitives::{Address, B256};
use calldata::{Map, Value};
use escrow::{Brief, Declaration, Inspection, Judgement, Refusal, Validators};
use normalize::Reply;

/// The first byte of a block's data. A brief follows it, or the gist or the beacon's round that is to be read.
const INSPECT: u8 = 0;
const JUDGE: u8 = 1;
const READ_GIST: u8 = 2;
const READ_BEACON: u8 = 3;

/// The deterministic side.
pub(crate) struct Consensus {
    pub(crate) chain_id: u64,
    pub(crate) contract: Address,
}

fn put(question: u8, about: Value) -> Value {
    let mut data = calldata::encode(&about);
    data.insert(0, question);
    genvm::run_block(&data).unwrap_or_default()
}

impl Validators for Consensus {
    fn inspect(&mut self, brief: &Brief) -> Inspection {
        Inspection::from_value(&put(INSPECT, brief.to_value())).unwrap_or(Inspection::Unreachable)
    }

    fn judge(&mut self, brief: &Brief) -> Judgement {
        sound_judgement(&put(JUDGE, brief.to_value()), brief)
            .unwrap_or(Judgement::Wait(Refusal::InvalidEvaluation))
    }

    fn read_gist(&mut self, id: &str, earlier: Option<Address>) -> Result<Declaration, Refusal> {
        let contract = earlier.unwrap_or(self.contract);
        let gist = Map::new().with("id", id).with("chain_id", self.chain_id).with("contract", contract);
        Codec::from_value(&put(READ_GIST, gist.into())).unwrap_or(Err(Refusal::GistFetchFailed))
    }

    fn read_beacon(&mut self, round: u64) -> Option<B256> {
        B256::from_value(&put(READ_BEACON, round.into()))
    }
}

/// The leader's judgement, if it is one that could be stored.
fn sound_judgement(outcome: &Value, brief: &Brief) -> Option<Judgement> {
    Judgement::from_value(outcome).filter(|judgement| match judgement {
        Judgement::Decided(verdict) => judge::is_well_formed(verdict, brief),
        Judgement::Wait(_) => true,
    })
}

/// The leader's answer, or a validator's vote on it.
pub(crate) fn run_block(data: &[u8], stage_data: &Value) -> Value {
    let (question, about) = data.split_first().expect("a block is given a question");
    let about = calldata::decode(about).expect("a block is given calldata");
    let leader =
        (!matches!(stage_data, Value::Null)).then(|| genvm::leader_outcome(stage_data).unwrap_or_default());
    if matches!(*question, READ_GIST | READ_BEACON) {
        let own = match about.as_u64() {
            Some(round) => normalize::beacon::read(&mut Outside, round).to_value(),
            None => read_gist(&about).expect("a block is given a gist").to_value(),
        };
        return leader.map_or(own.clone(), |leader| Value::Bool(leader == own));
    }
    let brief = Brief::from_value(&about).expect("a block is given a brief");
    let inspect = || judge::inspect(&mut Outside, &brief);
    let judge = || judge::judge(&mut Outside, &mut Outside, &brief);
    let Some(leader) = leader else {
        return if *question == INSPECT { inspect().to_value() } else { judge().to_value() };
    };
    Value::Bool(if *question == INSPECT {
        Inspection::from_value(&leader).is_some_and(|leader| judge::inspections_agree(&leader, &inspect()))
    } else {
        sound_judgement(&leader, &brief).is_some_and(|leader| judge::judgements_agree(&leader, &judge()))
    })
}

fn read_gist(gist: &Value) -> Option<Result<Declaration, Refusal>> {
    let (chain_id, contract) = (gist.get("chain_id")?.as_u64()?, gist.get("contract")?.as_address()?);
    Some(judge::read_gist(&mut Outside, gist.get("id")?.as_str()?, chain_id, contract))
}

/// This node's own web access and model.
struct Outside;

impl judge::Web for Outside {
    fn get(&mut self, url: &str) -> Option<Reply> {
        let reply = genvm::web_get(url, normalize::USER_AGENT)?;
        let content_type = reply.header("content-type");
        Some(Reply { status: reply.status()?, content_type, body: reply.into_body() })
    }
}

impl judge::Model for Outside {
    fn ask(&mut self, prompt: &str) -> Option<String> {
        genvm::prompt(prompt)
    }
}
