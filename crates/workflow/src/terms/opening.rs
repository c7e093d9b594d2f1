//! From what a funder gave, and perhaps an issue's draft, to the case that they would open on a contract.

use alloy_primitives::Address;
use client::Contract;
use escrow::{CaseFile, Terms, Time};

use super::given::Given;
use super::issue::Drafted;
use super::problems::Problems;
use crate::input::Deadline;

/// Who opens cases, under which rules and when.
pub struct Opener {
    creator: Address,
    now: Time,
    has_other_rules: bool,
}

pub struct Opening {
    pub draft: CaseFile,
    pub lengths: Lengths,
}

/// The dates that were given as lengths of time. Each is another date at every run, but the same request.
#[derive(Clone, Debug, Default)]
pub struct Lengths {
    pub deadline: Option<u64>,
    /// By milestone.
    pub dues: Vec<Option<u64>>,
}

impl Opener {
    pub async fn on(contract: &Contract, creator: Address, now: Time) -> client::Result<Self> {
        Ok(Self { creator, now, has_other_rules: contract.has_other_rules().await? })
    }

    /// Whether the contract keeps a repository's id and branch with the terms.
    pub fn keeps_target(&self) -> bool {
        !self.has_other_rules
    }

    pub fn read(&self, mut given: Given, drafted: Option<Drafted>) -> Result<Opening, Problems> {
        if let Some(drafted) = drafted {
            given = given.or_draft(drafted);
        }
        if self.has_other_rules {
            given = given.on_older_contract();
        }
        let draft = given.read(self.creator, self.now)?;
        let length = |date| if let Some(Deadline::In(seconds)) = date { Some(seconds) } else { None };
        let dues = given.edited_milestones(&mut Problems::default()).into_iter().map(|own| length(own.due));
        Ok(Opening { draft, lengths: Lengths { deadline: length(given.deadline), dues: dues.collect() } })
    }
}

impl Lengths {
    /// The terms with each length in place of the date that it came to.
    pub(crate) fn in_place(&self, mut terms: Terms) -> Terms {
        terms.deadline = self.deadline.or(terms.deadline);
        for (own, length) in terms.milestones.iter_mut().zip(&self.dues) {
            own.due = length.or(own.due);
        }
        terms
    }
}
