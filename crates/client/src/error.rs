use std::fmt;

use escrow::Refusal;
use serde::{Deserialize, Serialize};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why the contract said no.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason {
    /// The contract's code, such as `TASK_NOT_OPEN`.
    pub code: String,
    /// A sentence for the user.
    pub message: String,
}

impl Reason {
    /// Reads a contract's error text: one of the escrow's codes, `CODE: sentence`, or free text.
    pub(crate) fn from_text(text: &str) -> Self {
        let is_code = |code: &str| {
            !code.is_empty() && code.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_')
        };
        let (code, message) = match text.split_once(": ") {
            Some((code, sentence)) if is_code(code) => (code, sentence),
            _ if is_code(text) => (text, text),
            _ => ("", text),
        };
        Refusal::from_code(code)
            .map_or_else(|| Self { code: code.into(), message: message.into() }, Self::from)
    }

    /// The escrow's refusal, if this is one.
    pub fn refusal(&self) -> Option<Refusal> {
        Refusal::from_code(&self.code)
    }
}

impl From<Refusal> for Reason {
    fn from(refusal: Refusal) -> Self {
        Self { code: refusal.code().into(), message: refusal.sentence().into() }
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal.into())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FailureKind {
    /// The contract refused, by failing or by returning a refusal.
    Refused,
    /// The contract's run ended in a VM error.
    Crashed,
    /// The validators disagreed or timed out, so nothing changed.
    NoConsensus,
    /// It never ran.
    NotSent,
    /// It never ran and never can, since another transaction took its nonce. A new one is safe to send.
    Overtaken,
    /// The call succeeded, but its transfer did not arrive.
    Undelivered,
    /// It may or may not have taken effect. Check before trying again.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    pub kind: FailureKind,
    /// The contract's code for a refusal, even a leader's with which the others did not agree. Otherwise empty.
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

/// Why a request came to nothing. `Display` gives a sentence for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// The contract refused the call.
    Refused(Reason),
    /// The contract's run ended in a VM error.
    Crashed(String),
    /// The node asked for a longer pause, in seconds, than the client waits.
    RateLimited { retry_after: u64 },
    /// No usable reply came. The request may have arrived.
    Transport(String),
    /// The node knows no such contract or transaction.
    NotFound(String),
    /// Any other error that the node answered with.
    Rpc { code: i64, message: String },
    /// A reply that could not be read: what was expected, and the start of the text.
    Decode { what: &'static str, text: String },
    /// The node or the wallet is on another chain.
    WrongChain { expected: u64, found: u64 },
    /// The account cannot cover the value and the fees, in wei.
    Funds { needed: u128, balance: u128 },
    /// The user declined in the wallet.
    Declined,
    /// The wallet or the key failed.
    Signer(String),
    /// Saved data could not be written or read.
    Storage(String),
    /// A transaction was sent and did not succeed.
    Failed(Failure),
    /// This node or contract cannot do that.
    Unsupported(&'static str),
}

impl Error {
    pub(crate) fn decode(what: &'static str, text: &str) -> Self {
        Self::Decode { what, text: text.chars().take(160).collect() }
    }

    /// Whether the same request may work later.
    pub fn is_transient(&self) -> bool {
        matches!(self, Self::RateLimited { .. } | Self::Transport(_))
    }

    pub(crate) fn is_unknown_method(&self) -> bool {
        matches!(self, Self::Rpc { code: -32601, .. })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(reason) => f.write_str(&reason.message),
            Self::Crashed(text) => write!(f, "The contract stopped with an error: {text}"),
            Self::RateLimited { retry_after } => {
                write!(f, "The node is limiting requests. Try again in {retry_after} s.")
            }
            Self::Transport(cause) => write!(f, "The node could not be reached: {cause}"),
            Self::NotFound(text) => write!(f, "The node has no such record: {text}"),
            Self::Rpc { code, message } => write!(f, "The node answered: {message} ({code})"),
            Self::Decode { what, text } => write!(f, "The reply is not {what}: {text}"),
            Self::WrongChain { expected, found } => {
                write!(f, "Expected chain {expected} but found chain {found}. Switch network and try again.")
            }
            Self::Funds { needed, balance } => write!(
                f,
                "This needs {} GEN and the account holds {} GEN.",
                normalize::format_gen(*needed),
                normalize::format_gen(*balance)
            ),
            Self::Declined => f.write_str("The request was declined in the wallet. Nothing was sent."),
            Self::Signer(text) | Self::Storage(text) => f.write_str(text),
            Self::Failed(failure) => f.write_str(&failure.message),
            Self::Unsupported(text) => f.write_str(text),
        }
    }
}

impl std::error::Error for Error {}
