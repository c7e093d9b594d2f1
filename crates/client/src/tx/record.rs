//! One transaction, from before it is sent to its last stage.

use alloy_primitives::{Address, B256};
use calldata::Value;

use crate::{Error, Reason, Result};

/// Where a transaction stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Vote {
    pub validator: Address,
    pub ballot: Ballot,
}

/// Value that the contract sends out once the transaction is finalized.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transfer {
    pub to: Address,
    pub value: u128,
    /// The child transaction, on nodes that make one.
    pub id: Option<B256>,
    /// `Pending`, then `Finalized`; `Canceled` if it was not delivered.
    pub stage: Stage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    /// The contract refused, by failing or by returning a refusal.
    Refused,
    /// The contract's run ended in a VM error.
    Crashed,
    /// The validators disagreed or timed out, so nothing changed.
    NoConsensus,
    /// It never ran.
    NotSent,
    /// The call succeeded, but its transfer did not arrive.
    Undelivered,
    /// It may or may not have taken effect. Check before trying again.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub kind: FailureKind,
    /// The contract's code for a refusal; otherwise empty.
    pub code: String,
    /// A sentence for the user.
    pub message: String,
}

impl Failure {
    pub(crate) fn new(kind: FailureKind, message: impl Into<String>) -> Self {
        Self { kind, code: String::new(), message: message.into() }
    }

    /// How the contract's run ended, as a failure of its transaction.
    pub(crate) fn of_run(error: Error) -> Self {
        match error {
            Error::Refused(Reason { code, message }) => Self { kind: FailureKind::Refused, code, message },
            Error::Crashed(_) => Self::new(FailureKind::Crashed, error.to_string()),
            _ => Self::new(FailureKind::Unknown, error.to_string()),
        }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        match failure.kind {
            FailureKind::Refused => Self::Refused(Reason { code: failure.code, message: failure.message }),
            _ => Self::Failed(failure),
        }
    }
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
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// Names the record for as long as it exists. Save it under this.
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
    pub nonce: u64,
    /// Empty if a wallet signed, and once the transaction has an id.
    pub(crate) raw: Vec<u8>,
    pub(crate) returned: Option<Value>,
    pub(crate) failure: Option<Failure>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub stage: Stage,
    /// When it was first seen, in Unix seconds.
    pub at: u64,
}

impl Record {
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
            created_at,
            hash: None,
            id: None,
            stage: Stage::Signing,
            trail: Vec::new(),
            votes: Vec::new(),
            transfers: Vec::new(),
            nonce: 0,
            raw: Vec::new(),
            returned: None,
            failure: None,
        }
    }

    pub(crate) fn reach(&mut self, stage: Stage, now: u64) {
        self.stage = stage;
        if self.trail.last().is_none_or(|step| step.stage != stage) {
            self.trail.push(Step { stage, at: now });
        }
    }

    pub(crate) fn drop_out(&mut self, kind: FailureKind, message: impl Into<String>, now: u64) {
        self.reach(Stage::Dropped, now);
        self.raw.clear();
        self.failure = Some(Failure::new(kind, message));
    }
}
