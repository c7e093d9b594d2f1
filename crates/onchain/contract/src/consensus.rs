//! The non-deterministic block. The leader answers a question; each validator answers it too, and compares.

use alloc::string::String;

use abi::Codec;
use calldata::Value;
use escrow::{Brief, Inspection, Judgement, Refusal, Validators};
use normalize::Reply;

use crate::json;

/// The first byte of a block's data. The brief follows it.
const INSPECT: u8 = 0;
const JUDGE: u8 = 1;

/// The deterministic side.
pub(crate) struct Consensus;

fn put(question: u8, brief: &Brief) -> Value {
    let mut data = brief.to_bytes();
    data.insert(0, question);
    genvm::run_block(&data).unwrap_or_default()
}

impl Validators for Consensus {
    fn inspect(&mut self, brief: &Brief) -> Inspection {
        Inspection::from_value(&put(INSPECT, brief))
            .unwrap_or(Inspection::Refused(Refusal::InvalidEvaluation))
    }

    fn judge(&mut self, brief: &Brief) -> Judgement {
        sound_judgement(&put(JUDGE, brief), brief).unwrap_or(Judgement::Wait(Refusal::InvalidEvaluation))
    }
}

/// The leader's judgement, if it is one that could be stored.
fn sound_judgement(outcome: &Value, brief: &Brief) -> Option<Judgement> {
    Judgement::from_value(outcome).filter(|judgement| match judgement {
        Judgement::Decided { verdict, .. } => judge::is_well_formed(verdict, brief),
        _ => true,
    })
}

/// The leader's answer, or a validator's vote on it.
pub(crate) fn run_block(data: &[u8], stage_data: &Value) -> Value {
    let (question, brief) = data.split_first().expect("a block is given a question");
    let brief = Brief::from_bytes(brief).expect("a block is given a brief");
    let inspect = || judge::inspect(&mut Outside, &brief);
    let judge = || judge::judge(&mut Outside, &mut Outside, &brief);
    if matches!(stage_data, Value::Null) {
        return if *question == INSPECT { inspect().to_value() } else { judge().to_value() };
    }
    let leader = genvm::leader_outcome(stage_data).unwrap_or_default();
    Value::Bool(if *question == INSPECT {
        Inspection::from_value(&leader).is_some_and(|leader| judge::inspections_agree(&leader, &inspect()))
    } else {
        sound_judgement(&leader, &brief).is_some_and(|leader| judge::judgements_agree(&leader, &judge()))
    })
}

/// This node's own web access and model.
struct Outside;

impl judge::Web for Outside {
    fn get(&mut self, url: &str) -> Option<Reply> {
        let reply = genvm::web_get(url, normalize::USER_AGENT)?;
        let (location, content_type) = (reply.header("location"), reply.header("content-type"));
        Some(Reply { status: reply.status()?, location, content_type, body: reply.into_body() })
    }
}

impl judge::Model for Outside {
    fn ask(&mut self, prompt: &str) -> Option<String> {
        Some(match genvm::prompt(prompt)? {
            Value::Str(text) => text,
            parsed => json::text(&parsed),
        })
    }
}
