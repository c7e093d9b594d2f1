//! Why an order did not take effect. `Display` gives a sentence for the user.

use alloy_primitives::{Address, B256};
use client::{Failure, FailureKind, Reason};
use escrow::{Act, CaseFile, Refusal, Time, Wei};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// Nothing was sent.
    #[error(transparent)]
    Client(#[from] client::Error),
    /// The case's state, the account or the time rules the action out. Nothing was sent.
    #[error("{}", refusal.sentence())]
    NotAllowed { refusal: Refusal, opens_at: Option<Time> },
    /// The user did not agree, or could not be asked. Nothing was sent.
    #[error("{0}")]
    NotConfirmed(String),
    /// The action would no longer do what the user was shown. Nothing was sent.
    #[error(
        "The case changed a moment ago, so this would now do something else. Nothing was sent: look at the case again."
    )]
    CaseChanged,
    #[error("This is already under way. Follow it on the wire.")]
    UnderWay,
    /// Sending could pay twice, so nothing was sent.
    #[error(transparent)]
    Doubt(Doubt),
    /// It was sent or may have been, and the node cannot be asked what became of it.
    #[error("{}. The transaction may have been sent.", .0.to_string().trim_end_matches('.'))]
    Unsettled(client::Error),
    /// It has its outcome, which is not success.
    #[error("{}", failure.message)]
    Failed {
        failure: Failure,
        /// What it carried.
        value: Wei,
    },
}

/// A reason to think that a payment has been made already.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Doubt {
    /// `name` is a [`Slot::Transaction`](super::Slot).
    #[error("A saved transaction is damaged or comes from a newer version, and may be this very payment.")]
    Damaged { name: String },
    #[error("An earlier transaction, {label}, may be this very payment. {fate}")]
    Unknown { id: B256, label: String, fate: String },
    #[error(
        "The wallet was asked for this before, and could still send that request. If it shows it as open or pending, reject or cancel it first."
    )]
    InWallet,
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::NotAllowed { refusal, opens_at: None }
    }
}

impl Error {
    /// Why the case's guards would turn the call down, if they would.
    pub(super) fn not_allowed(case: &CaseFile, act: &Act, from: Address, now: Time) -> Option<Self> {
        match case.offer_for(act, from, now) {
            Ok(offer) => offer.refusal.map(|refusal| Self::NotAllowed { refusal, opens_at: offer.opens_at }),
            Err(refusal) => Some(refusal.into()),
        }
    }

    pub(super) fn storage(sentence: String) -> Self {
        client::Error::Storage(sentence).into()
    }

    /// The contract's code and sentence, if the contract or its rules refused.
    pub fn reason(&self) -> Option<Reason> {
        match self {
            Self::Client(client::Error::Refused(reason)) => Some(reason.clone()),
            Self::NotAllowed { refusal, .. } => Some((*refusal).into()),
            Self::Failed { failure, .. } if failure.kind == FailureKind::Refused => {
                Some(Reason { code: failure.code.clone(), message: failure.message.clone() })
            }
            _ => None,
        }
    }

    /// Whether the contract took the value of a call that it refused, and now owes it back.
    pub fn leaves_credit(&self) -> bool {
        matches!(self, Self::Failed { failure, value: 1.. } if failure.kind == FailureKind::Refused)
    }
}
