//! What a user asks for, and the digest by which the same request is known again.

use alloy_primitives::{Address, B256, keccak256};
use calldata::{Call, MethodKey};
use escrow::{Action, Case, CaseId, Command, Terms, Wei};

use crate::input::Deadline;
use crate::sandbox::Ruling;

#[derive(Clone, Debug)]
pub enum Order {
    Open {
        terms: Box<Terms>,
        reward: Wei,
        /// As it was given. A length of time is another date at each run, but the same request.
        deadline: Option<Deadline>,
    },
    Act(Step),
    /// A withdrawal, or one of the owner's settings.
    Plain(Box<Command>),
    /// A call that does nothing. A contract takes transactions in order, so once it is decided all earlier ones are.
    Barrier,
}

/// An action on a case.
#[derive(Clone, Debug)]
pub struct Step {
    pub case: CaseId,
    pub milestone: Option<u32>,
    pub action: Action,
    /// `None` for the stake or bond that the case asks.
    pub value: Option<Wei>,
    /// The case as the user saw it, which spares reading it first.
    pub seen: Option<Box<Case>>,
    /// Only a sandbox takes one.
    pub ruling: Option<Ruling>,
}

impl Step {
    pub fn new(case: CaseId, milestone: Option<u32>, action: Action) -> Self {
        Self { case, milestone, action, value: None, seen: None, ruling: None }
    }
}

impl Order {
    pub fn open(draft: &Case, deadline: Option<Deadline>) -> Self {
        Self::Open { terms: Box::new(draft.terms.clone()), reward: draft.reward(), deadline }
    }

    pub fn plain(command: Command) -> Self {
        Self::Plain(Box::new(command))
    }

    /// It covers the call as it was asked for, and nothing that is worked out from the chain: a claim's stake, for
    /// one, is different once the claim has gone through.
    pub(super) fn digest(&self, from: Address, contract: Address) -> B256 {
        let (call, value) = match self {
            Self::Open { terms, reward, deadline } => {
                let deadline =
                    if let Some(Deadline::In(seconds)) = deadline { Some(*seconds) } else { terms.deadline };
                (
                    abi::call(&Command::Open {
                        terms: Terms { deadline, ..(**terms).clone() },
                        reward: *reward,
                    }),
                    *reward,
                )
            }
            Self::Act(Step { case, milestone, action, value, .. }) => {
                // Milestone 1 is all of a plain bounty, and can be named or left out.
                let milestone = milestone.filter(|number| *number != 1);
                (
                    abi::call(&Command::Act { case: *case, milestone, action: action.clone() }),
                    value.unwrap_or(0),
                )
            }
            Self::Plain(command) => (abi::call(command), 0),
            Self::Barrier => (barrier(), 0),
        };
        digest(from, contract, value, &call.encode(MethodKey::Legacy))
    }
}

pub(super) fn barrier() -> Call {
    abi::Method::GetVersion.call(Vec::new())
}

pub(super) fn digest(from: Address, to: Address, value: Wei, data: &[u8]) -> B256 {
    keccak256([from.as_slice(), to.as_slice(), &value.to_be_bytes(), data].concat())
}
