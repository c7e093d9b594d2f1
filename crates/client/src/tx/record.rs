//! One transaction, from before it is sent to its last stage.

use alloy_primitives::{Address, B256, Bytes};
use calldata::Value;
use serde::{Deserialize, Serialize};

use crate::error::{Failure, FailureKind, Result};

/// A node that keeps taking a transaction up and putting it back must not grow its record without end.
const LONGEST_TRAIL: usize = 24;

/// Where a transaction stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    /// A wallet was asked and has not answered.
    Signing,
    /// Signed, and not known to have reached the node.
    Signed,
    /// The node has it, and has not yet given it an id.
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
    /// It never became a GenLayer transaction, or cannot be traced.
    Dropped,
}

impl Stage {
    pub fn name(self) -> &'static str {
        match self {
            Self::Signing => "SIGNING",
            Self::Signed => "SIGNED",
            Self::Sent => "SENT",
            Self::Pending => "PENDING",
            Self::Proposing => "PROPOSING",
            Self::Committing => "COMMITTING",
            Self::Revealing => "REVEALING",
            Self::Accepted => "ACCEPTED",
            Self::Undetermined => "UNDETERMINED",
            Self::TimedOut => "TIMED OUT",
            Self::Appealed => "APPEALED",
            Self::Finalized => "FINALIZED",
            Self::Canceled => "CANCELED",
            Self::Dropped => "DROPPED",
        }
    }

    /// Reads a node's name for a status. One that is not known counts as pending.
    pub(crate) fn from_name(name: &str) -> Self {
        match name.replace('_', "").to_ascii_uppercase().as_str() {
            "PROPOSING" => Self::Proposing,
            "COMMITTING" => Self::Committing,
            "REVEALING" | "LEADERREVEALING" => Self::Revealing,
            "ACCEPTED" | "READYTOFINALIZE" => Self::Accepted,
            "UNDETERMINED" => Self::Undetermined,
            "VALIDATORSTIMEOUT" | "LEADERTIMEOUT" => Self::TimedOut,
            "APPEALREVEALING" | "APPEALCOMMITTING" => Self::Appealed,
            "FINALIZED" => Self::Finalized,
            "CANCELED" => Self::Canceled,
            _ => Self::Pending,
        }
    }

    /// Whether the validators are done, though an appeal may still reopen it.
    pub fn is_decided(self) -> bool {
        matches!(self, Self::Accepted | Self::Undetermined | Self::TimedOut) || self.is_final()
    }

    /// Whether nothing more can happen.
    pub fn is_final(self) -> bool {
        matches!(self, Self::Finalized | Self::Canceled | Self::Dropped)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ballot {
    Agree,
    Disagree,
    Timeout,
    /// It did not vote, which is normal once there is a quorum.
    Idle,
}

impl Ballot {
    pub fn name(self) -> &'static str {
        match self {
            Self::Agree => "AGREE",
            Self::Disagree => "DISAGREE",
            Self::Timeout => "TIMEOUT",
            Self::Idle => "IDLE",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Vote {
    pub validator: Address,
    pub ballot: Ballot,
}

/// Value that the contract sends out once the transaction is finalized.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Transfer {
    pub to: Address,
    pub value: u128,
    /// The child transaction, on nodes that make one.
    pub id: Option<B256>,
    /// `Pending`, then `Finalized`; `Canceled` if it was not delivered.
    pub stage: Stage,
}

/// The one thing to show a user about a transaction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State<'a> {
    Waiting,
    /// Accepted, agreed and returned this, which is no refusal; and finalized, if it pays out.
    Succeeded(&'a Value),
    Failed(&'a Failure),
}

/// All that is known of a transaction. It holds the signed bytes until the node has them, so
/// that after a reload the same transaction is sent again, never a second one.
///
/// Its serde form is stored, so the names of its fields and variants must stay.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    /// Names the record for as long as it exists. It is random, and makes the signature unlike any other.
    pub key: B256,
    pub label: String,
    pub chain_id: u64,
    pub from: Address,
    /// The contract called. For a deployment, the new address once it is known.
    pub contract: Option<Address>,
    pub deploys: bool,
    pub value: u128,
    /// The fee deposit.
    pub fee: u128,
    /// The most that the EVM transaction's gas can cost.
    pub gas: u128,
    pub pays_out: bool,
    /// It uses the web or a model.
    pub consults: bool,
    /// When it was last signed, or given to a wallet.
    pub created_at: u64,
    /// The EVM transaction's hash.
    pub hash: Option<B256>,
    /// The GenLayer transaction's id, for [`Network::transaction_link`](crate::Network::transaction_link).
    pub id: Option<B256>,
    pub stage: Stage,
    /// Each stage that was seen, oldest first.
    pub trail: Vec<Step>,
    /// The votes of the last round.
    pub votes: Vec<Vote>,
    pub transfers: Vec<Transfer>,
    /// For a wallet, which may choose its own: the lowest that it can have taken.
    pub nonce: u64,
    /// Empty if a wallet signed, and once they can be of no more use.
    pub(crate) raw: Bytes,
    /// The hashes of earlier signatures under the same nonce, any one of which may be the one that arrives.
    pub(crate) replaced: Vec<B256>,
    /// The digest of what a wallet was given each time, by which to know it under a hash that we never learnt.
    pub(crate) fingerprints: Vec<B256>,
    pub(crate) objection: Option<Objection>,
    /// It was found to be unsent, but its nonce is free, so a copy that is held up somewhere could still arrive.
    pub(crate) may_still_arrive: bool,
    #[serde(with = "as_calldata")]
    pub(crate) returned: Option<Value>,
    pub(crate) failure: Option<Failure>,
}

/// An error in answer to sending. It proves nothing: a gateway or a wallet can fail after passing it on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Objection {
    pub(crate) message: String,
    pub(crate) since: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    pub stage: Stage,
    /// When it was first seen, in Unix seconds.
    pub at: u64,
}

impl Record {
    /// What a user knows it by: its id, or until it has one its hash.
    pub fn public_id(&self) -> B256 {
        self.id.or(self.hash).unwrap_or(self.key)
    }

    pub fn state(&self) -> State<'_> {
        match (&self.failure, &self.returned) {
            (Some(failure), _) => State::Failed(failure),
            (None, Some(value)) if !self.pays_out || self.is_final() => State::Succeeded(value),
            _ => State::Waiting,
        }
    }

    /// Whether there is nothing left to follow, its transfers included.
    pub fn is_final(&self) -> bool {
        self.stage.is_final() && self.transfers.iter().all(|transfer| transfer.stage.is_final())
    }

    /// What the contract returned, or why the transaction has not succeeded.
    pub fn result(&self) -> Result<&Value> {
        match self.state() {
            State::Succeeded(value) => Ok(value),
            State::Failed(failure) => Err(failure.clone().into()),
            State::Waiting => {
                Err(Failure::new(FailureKind::Unknown, "The transaction is still under way.").into())
            }
        }
    }

    /// Whether it has ended, and may or may not have taken effect.
    pub fn is_unknown(&self) -> bool {
        self.failure.as_ref().is_some_and(|failure| failure.kind == FailureKind::Unknown)
    }

    /// What the node or the wallet said against it, while it is being looked for all the same.
    pub fn objection(&self) -> Option<&str> {
        self.objection.as_ref().map(|objection| objection.message.as_str())
    }

    /// Whether it is unsent so far, with nothing to stop a delayed copy. See [`Client::look_again`](crate::Client::look_again).
    pub fn may_still_arrive(&self) -> bool {
        self.may_still_arrive
    }

    /// Whether a wallet may still send it. A wallet chooses its own nonce, so nothing keeps it and a repeat apart.
    pub fn may_wait_in_wallet(&self) -> bool {
        self.may_still_arrive && !self.fingerprints.is_empty()
    }

    /// Gives it an outcome that was learnt elsewhere than from the node's account of the transaction.
    pub fn conclude(&mut self, outcome: Result<Value, Failure>) {
        (self.returned, self.failure) = (outcome.clone().ok(), outcome.err());
    }

    pub(crate) fn blank(key: B256, chain_id: u64, created_at: u64) -> Self {
        Self {
            key,
            label: String::new(),
            chain_id,
            from: Address::ZERO,
            contract: None,
            deploys: false,
            value: 0,
            fee: 0,
            gas: 0,
            pays_out: false,
            consults: false,
            created_at,
            hash: None,
            id: None,
            stage: Stage::Signing,
            trail: Vec::new(),
            votes: Vec::new(),
            transfers: Vec::new(),
            nonce: 0,
            raw: Bytes::new(),
            replaced: Vec::new(),
            fingerprints: Vec::new(),
            objection: None,
            may_still_arrive: false,
            returned: None,
            failure: None,
        }
    }

    /// Every hash under which it may have arrived, the latest first.
    pub(crate) fn hashes(&self) -> impl Iterator<Item = B256> {
        self.hash.into_iter().chain(self.replaced.iter().copied().filter(|hash| Some(*hash) != self.hash))
    }

    pub(crate) fn reach(&mut self, stage: Stage, now: u64) {
        self.stage = stage;
        if self.trail.last().is_none_or(|step| step.stage != stage) {
            self.trail.truncate(LONGEST_TRAIL - 1);
            self.trail.push(Step { stage, at: now });
        }
    }

    pub(crate) fn drop_out(&mut self, kind: FailureKind, message: impl Into<String>, now: u64) {
        self.reach(Stage::Dropped, now);
        self.raw.clear();
        self.failure = Some(Failure::new(kind, message));
    }
}

mod as_calldata {
    use alloy_primitives::Bytes;
    use calldata::Value;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub(super) fn serialize<S: Serializer>(value: &Option<Value>, out: S) -> Result<S::Ok, S::Error> {
        value.as_ref().map(|value| Bytes::from(calldata::encode(value))).serialize(out)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Value>, D::Error> {
        let decode = |bytes: Bytes| calldata::decode(&bytes).map_err(|_| D::Error::custom("not calldata"));
        Option::deserialize(input)?.map(decode).transpose()
    }
}
