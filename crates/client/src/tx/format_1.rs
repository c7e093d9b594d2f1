//! Reads a record of format 1, which stored each variant as its place in a list.

use alloy_primitives::B256;
use calldata::Value;

use crate::packed::unpack;
use crate::{Ballot, Failure, FailureKind, Record, Stage, Step, Transfer, Vote};

const STAGES: [Stage; 14] = {
    use Stage::*;
    [
        Signing,
        Signed,
        Sent,
        Pending,
        Proposing,
        Committing,
        Revealing,
        Accepted,
        Undetermined,
        TimedOut,
        Appealed,
        Finalized,
        Canceled,
        Dropped,
    ]
};
const BALLOTS: [Ballot; 4] = [Ballot::Agree, Ballot::Disagree, Ballot::Timeout, Ballot::Idle];
const FAILURES: [FailureKind; 6] = {
    use FailureKind::*;
    [Refused, Crashed, NoConsensus, NotSent, Undelivered, Unknown]
};

fn variant<T: Copy>(all: &[T], place: &Value) -> Option<T> {
    all.get(usize::try_from(place.as_u64()?).ok()?).copied()
}

fn to_hash(value: &Value) -> Option<B256> {
    value.as_bytes()?.try_into().ok()
}

fn rows<T>(value: &Value, read: impl Fn(&[Value]) -> Option<T>) -> Option<Vec<T>> {
    value.as_array()?.iter().map(|row| read(row.as_array()?)).collect()
}

impl Record {
    /// `None` for text that is damaged or of another format.
    pub fn from_format_1(text: &str) -> Option<Self> {
        read(&unpack("record.1.", text)?)
    }
}

fn read(saved: &Value) -> Option<Record> {
    let field = |key| saved.get(key);
    let text = |value: &Value| value.as_str().map(String::from);
    Some(Record {
        key: to_hash(field("key")?)?,
        label: text(field("label")?)?,
        chain_id: field("chain")?.as_u64()?,
        from: field("from")?.as_address()?,
        contract: field("contract")?.as_address(),
        deploys: field("deploys")?.as_bool()?,
        value: field("value")?.as_u128()?,
        fee: field("fee")?.as_u128()?,
        gas: field("gas")?.as_u128()?,
        pays_out: field("pays_out")?.as_bool()?,
        created_at: field("created_at")?.as_u64()?,
        hash: to_hash(field("hash")?),
        id: to_hash(field("id")?),
        stage: variant(&STAGES, field("stage")?)?,
        trail: rows(field("trail")?, |row| {
            Some(Step { stage: variant(&STAGES, row.first()?)?, at: row.get(1)?.as_u64()? })
        })?,
        votes: rows(field("votes")?, |row| {
            Some(Vote { validator: row.first()?.as_address()?, ballot: variant(&BALLOTS, row.get(1)?)? })
        })?,
        transfers: rows(field("transfers")?, |row| {
            let [to, value, id, stage] = row else { return None };
            Some(Transfer {
                to: to.as_address()?,
                value: value.as_u128()?,
                id: to_hash(id),
                stage: variant(&STAGES, stage)?,
            })
        })?,
        nonce: field("nonce")?.as_u64()?,
        raw: field("raw")?.as_bytes()?.to_vec().into(),
        returned: field("returned")?.as_array()?.first().cloned(),
        failure: rows(field("failure")?, |row| {
            let [kind, code, message] = row else { return None };
            Some(Failure { kind: variant(&FAILURES, kind)?, code: text(code)?, message: text(message)? })
        })?
        .pop(),
        ..Record::blank(B256::ZERO, 0, 0)
    })
}
