//! The calldata form of the escrow's types, in which views return them and validators exchange them.

use calldata::{Map, Value};
use escrow::read::{LedgerPage, LedgerRow, LinkFile};
use escrow::*;

use crate::codec::{field, record_codecs};
use crate::{Codec, stored};

macro_rules! wire_names {
    ($($named:ident),*) => {$(
        impl Codec for $named {
            fn to_value(&self) -> Value {
                self.name().into()
            }

            fn from_value(value: &Value) -> Option<Self> {
                Self::from_name(value.as_str()?)
            }
        }
    )*};
}

with_names!(wire_names);
wire_names!(Status);

macro_rules! stored_codecs {
    ($($record:ident $fields:tt)*) => {$(
        impl Codec for $record {
            fn to_value(&self) -> Value {
                stored::to_value(Self::SHAPE, &mut &self.packed()[..])
            }

            fn from_value(value: &Value) -> Option<Self> {
                Some(Self::unpack(&mut &stored::packed(Self::SHAPE, value)?[..]))
            }
        }
    )*};
}

with_records!(stored_codecs);
record_codecs! {
    Brief {
        title, description, milestone_title, criteria, met, source, source_url, source_text, evidence, grading,
        repository, branch, target, opened_at, must_be_merged, checks_must_pass, pays_author, prove_authorship,
        is_open_bounty, checks, bonus, worker, takes_several, proof_url, proof_text, pin,
    }
    Declaration { author, address, created_at }
    LedgerPage { rows, next, total }
    LedgerRow { line, title, source_url, repository, work_url, author, payees }
    LinkFile { link, holds, earlier }
    Summary {
        id, title, status, creator, worker, reward, held, source, source_url, repository, evidence, grading,
        score, milestones, settled, entries, open_until, deadline, due, created_at, updated_at, closed_at, others,
        waiting_on,
    }
}

/// A file is its record's map, with more keys.
macro_rules! file_codecs {
    ($($file:ident { $record:ident; $($field:ident),* $(; $($unsent:ident),*)? })*) => {$(
        impl Codec for $file {
            fn to_value(&self) -> Value {
                let mut value = self.$record.to_value();
                if let Value::Map(map) = &mut value {
                    $(map.insert(stringify!($field), self.$field.to_value());)*
                }
                value
            }

            fn from_value(value: &Value) -> Option<Self> {
                Some(Self {
                    $record: Codec::from_value(value)?,
                    $($field: Codec::from_value(field(value, stringify!($field)))?,)*
                    $($($unsent: Default::default(),)*)?
                })
            }
        }
    )*};
}

file_codecs! {
    CaseFile { case; amendment, entries, claims, timeline, ledger; is_ahead, other_rules }
    EntryFile { entry; work, linked, link_moved_at, paid_before, parts_before, verdicts, statements }
}

impl Codec for Refusal {
    fn to_value(&self) -> Value {
        self.code().into()
    }

    fn from_value(value: &Value) -> Option<Self> {
        Self::from_code(value.as_str()?)
    }
}

fn tagged(tag: &str, body: Value) -> Value {
    Map::new().with(tag, body).into()
}

fn tag_and_body(value: &Value) -> Option<(&str, &Value)> {
    value.as_map().filter(|map| map.len() == 1)?.iter().next()
}

impl Codec for Inspection {
    fn to_value(&self) -> Value {
        match self {
            Self::Pinned(pin) => tagged("pinned", pin.to_value()),
            Self::Refused(refusal) => tagged("refused", refusal.to_value()),
            Self::Unreachable => tagged("unreachable", Value::Null),
        }
    }

    fn from_value(value: &Value) -> Option<Self> {
        match tag_and_body(value)? {
            ("pinned", pin) => Pin::from_value(pin).map(Self::Pinned),
            ("refused", refusal) => Refusal::from_value(refusal).map(Self::Refused),
            ("unreachable", _) => Some(Self::Unreachable),
            _ => None,
        }
    }
}

impl Codec for Judgement {
    fn to_value(&self) -> Value {
        match self {
            Self::Decided(verdict) => tagged("decided", verdict.to_value()),
            Self::Wait(refusal) => tagged("wait", refusal.to_value()),
        }
    }

    fn from_value(value: &Value) -> Option<Self> {
        match tag_and_body(value)? {
            ("decided", verdict) => Verdict::from_value(verdict).map(Self::Decided),
            ("wait", refusal) => Refusal::from_value(refusal).map(Self::Wait),
            _ => None,
        }
    }
}

impl Codec for Result<Declaration, Refusal> {
    fn to_value(&self) -> Value {
        self.as_ref().map_or_else(Codec::to_value, Codec::to_value)
    }

    fn from_value(value: &Value) -> Option<Self> {
        Declaration::from_value(value).map(Ok).or_else(|| Refusal::from_value(value).map(Err))
    }
}
