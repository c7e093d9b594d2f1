//! What a user asks for, and the digest by which the same request is known again.

use alloy_primitives::{Address, B256, keccak256};
use calldata::{Call, MethodKey, Value};
use escrow::{Act, Action, Case, CaseFile, Command, Terms, Wei};

use super::step::{EntryName, Step};
use crate::next_step::Job;
use crate::terms::{Lengths, Opening};

#[derive(Clone, Debug)]
pub enum Order {
    Open {
        terms: Box<Terms>,
        reward: Wei,
        lengths: Lengths,
        /// That of the roster which the user saw. `None` for the present one.
        roster_revision: Option<u32>,
    },
    Act(Step),
    /// A withdrawal, a linking, or one of the owner's settings.
    Plain(Box<Command>),
    /// A call that does nothing. A contract takes transactions in order, so once it is decided all earlier ones are.
    Barrier,
}

impl Order {
    /// For terms whose dates were all given as dates.
    pub fn open(draft: &Case) -> Self {
        Self::open_with(draft, Lengths::default())
    }

    pub fn opening(Opening { draft, lengths }: &Opening) -> Self {
        Self::open_with(draft, lengths.clone())
    }

    fn open_with(draft: &Case, lengths: Lengths) -> Self {
        let terms = Box::new(draft.terms.clone());
        Self::Open { terms, reward: draft.reward(), lengths, roster_revision: None }
    }

    /// Has an opening refused if the roster is no longer the one that the user was shown.
    #[must_use]
    pub fn with_roster(mut self, revision: Option<u32>) -> Self {
        if let Self::Open { roster_revision, .. } = &mut self {
            *roster_revision = revision;
        }
        self
    }

    /// Takes one of the case's jobs, as anyone could.
    pub fn job(case: &CaseFile, job: &Job) -> Self {
        let Act { milestone, entry, action, .. } = job.act.clone();
        // Were a hearing to open meanwhile, finalizing could come to mean this account's pass.
        let seen = (action == Action::Finalize).then(|| Box::new(case.clone()));
        Self::Act(Step { entry: entry.map(EntryName::Number), seen, ..Step::new(case.id, milestone, action) })
    }

    /// Links the GitHub account that owns this gist to the address in it.
    pub fn link(gist: impl Into<String>) -> Self {
        Self::plain(Command::Link(gist.into()))
    }

    pub fn plain(command: Command) -> Self {
        Self::Plain(Box::new(command))
    }

    /// It covers the call as it was asked for, and nothing that is worked out from the chain or from GitHub: a claim's
    /// stake, for one, is different once the claim has gone through. Nor does it cover the revisions that the user saw.
    pub(super) fn digest(&self, from: Address, contract: Address) -> B256 {
        let (call, value) = match self {
            Self::Open { terms, reward, lengths, .. } => {
                let terms = lengths.in_place(Terms { source_text: None, ..(**terms).clone() });
                (abi::call(&Command::open(terms, *reward)), *reward)
            }
            Self::Act(Step { case, milestone, entry, action, value, .. }) => {
                // Milestone 1 is all of a plain bounty, and can be named or left out.
                let milestone = milestone.filter(|number| *number != 1);
                let mut call = abi::call(&Command::Act(Act::new(*case, milestone, action.clone())));
                call.args.extend(entry.iter().map(|name| match name {
                    EntryName::Number(number) => Value::from(*number),
                    EntryName::Link(link) => link.as_str().into(),
                }));
                (call, value.unwrap_or(0))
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
