//! The text in which records and dockets are stored: a kind, a format version, and base64 calldata.

use alloy_primitives::B256;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use calldata::{Map, Value};

use crate::{Ballot, Error, Failure, FailureKind, Record, Result, Stage, Step, Transfer, Vote};

const RECORD: &str = "record.1.";

// A variant is stored as its place in these lists, so they only ever grow at the end.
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

pub(crate) fn pack(format: &str, map: Map) -> String {
    String::from(format) + &STANDARD.encode(calldata::encode(&map.into()))
}

pub(crate) fn unpack(format: &str, text: &str) -> Option<Value> {
    calldata::decode(&STANDARD.decode(text.trim().strip_prefix(format)?).ok()?).ok()
}

fn place<T: PartialEq>(all: &[T], variant: T) -> Value {
    all.iter().position(|other| *other == variant).map_or(Value::Null, |place| (place as u64).into())
}

fn variant<T: Copy>(all: &[T], place: &Value) -> Option<T> {
    all.get(usize::try_from(place.as_u64()?).ok()?).copied()
}

fn hash(hash: Option<B256>) -> Value {
    hash.map_or(Value::Null, |hash| hash.as_slice().into())
}

fn to_hash(value: &Value) -> Option<B256> {
    value.as_bytes()?.try_into().ok()
}

fn row<const N: usize>(cells: [Value; N]) -> Value {
    Value::Array(cells.into())
}

fn rows<T>(value: &Value, read: impl Fn(&[Value]) -> Option<T>) -> Option<Vec<T>> {
    value.as_array()?.iter().map(|row| read(row.as_array()?)).collect()
}

impl Record {
    /// One line of text for [`Record::load`]. It holds no secret.
    pub fn save(&self) -> String {
        let trail = self.trail.iter().map(|step| row([place(&STAGES, step.stage), step.at.into()]));
        let votes = self.votes.iter().map(|vote| row([vote.validator.into(), place(&BALLOTS, vote.ballot)]));
        let transfers = self.transfers.iter().map(|transfer| {
            row([
                transfer.to.into(),
                transfer.value.into(),
                hash(transfer.id),
                place(&STAGES, transfer.stage),
            ])
        });
        let failure = self.failure.iter().map(|failure| {
            row([
                place(&FAILURES, failure.kind),
                failure.code.as_str().into(),
                failure.message.as_str().into(),
            ])
        });
        let fields: [(&str, Value); 21] = [
            ("key", hash(Some(self.key))),
            ("label", self.label.as_str().into()),
            ("chain", self.chain_id.into()),
            ("from", self.from.into()),
            ("contract", self.contract.map_or(Value::Null, Value::from)),
            ("deploys", self.deploys.into()),
            ("value", self.value.into()),
            ("fee", self.fee.into()),
            ("gas", self.gas.into()),
            ("pays_out", self.pays_out.into()),
            ("created_at", self.created_at.into()),
            ("hash", hash(self.hash)),
            ("id", hash(self.id)),
            ("stage", place(&STAGES, self.stage)),
            ("trail", Value::Array(trail.collect())),
            ("votes", Value::Array(votes.collect())),
            ("transfers", Value::Array(transfers.collect())),
            ("nonce", self.nonce.into()),
            ("raw", self.raw.as_slice().into()),
            ("returned", Value::Array(self.returned.iter().cloned().collect())),
            ("failure", Value::Array(failure.collect())),
        ];
        pack(RECORD, fields.into_iter().collect())
    }

    /// Fails on damaged text and on another version's, which the caller should leave as it is.
    pub fn load(text: &str) -> Result<Self> {
        let unreadable =
            || Error::Storage("A saved transaction is damaged, or was written by a later version.".into());
        unpack(RECORD, text).and_then(|saved| read(&saved)).ok_or_else(unreadable)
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
        raw: field("raw")?.as_bytes()?.to_vec(),
        returned: field("returned")?.as_array()?.first().cloned(),
        failure: rows(field("failure")?, |row| {
            let [kind, code, message] = row else { return None };
            Some(Failure { kind: variant(&FAILURES, kind)?, code: text(code)?, message: text(message)? })
        })?
        .pop(),
    })
}
