//! A dispute about one entry, before a case's three jurors.

use alloc::string::String;
use alloc::vec::Vec;

use alloy_primitives::Address;

use crate::named::named_enum;
use crate::{Time, Wei, limits};

named_enum! {
    /// The way in which a challenger wants the worker's payout to move.
    Direction {
        Up = "UP",
        Down = "DOWN",
    }
}

named_enum! {
    ChallengeKind {
        /// By the payee or a funder.
        Appeal = "APPEAL",
        /// By an outsider.
        Flag = "FLAG",
        /// By the payee of an entry that has no verdict.
        Escalation = "ESCALATION",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Challenge {
    pub by: Address,
    pub kind: ChallengeKind,
    pub direction: Direction,
    pub bond: Wei,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Vote {
    pub juror: Address,
    pub payout: u8,
}

/// A challenger's grounds, or a juror's reason. It is stored once, and outlasts its hearing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    pub by: Address,
    pub at: Time,
    /// A juror's payout.
    pub vote: Option<u8>,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hearing {
    pub opened_at: Time,
    /// The payout under challenge; `None` for an escalation.
    pub challenged_payout: Option<u8>,
    /// What those who vote share, as of the opening.
    pub fee: Wei,
    /// The position among the entry's statements of this hearing's first.
    pub first_statement: u32,
    /// At most one by each party, and one outsider's in each direction.
    pub challenges: Vec<Challenge>,
    pub votes: Vec<Vote>,
    pub closed_at: Option<Time>,
    /// The jurors' payout. `None` on a closed hearing means that nobody voted, or that the parties settled.
    pub ruling: Option<u8>,
}

impl Hearing {
    pub fn ends_at(&self) -> Time {
        self.opened_at + limits::HEARING_TIME
    }

    pub fn has_voted(&self, juror: Address) -> bool {
        self.votes.iter().any(|vote| vote.juror == juror)
    }

    pub fn bonds(&self) -> Wei {
        self.challenges.iter().map(|challenge| challenge.bond).sum()
    }

    /// Whether a ruling of `payout` moves the payout in this challenge's direction.
    pub fn upholds(&self, challenge: &Challenge, payout: u8) -> bool {
        let before = self.challenged_payout.unwrap_or(0);
        if challenge.direction == Direction::Up { payout > before } else { payout < before }
    }

    /// Two equal votes rule; three give their median.
    pub fn majority(&self) -> Option<u8> {
        match &self.votes[..] {
            [first, second] => (first.payout == second.payout).then_some(first.payout),
            [first, second, third] => {
                Some(third.payout.clamp(first.payout.min(second.payout), first.payout.max(second.payout)))
            }
            _ => None,
        }
    }

    /// What the votes decide if no more come: that nearest the verdict, or else the lowest.
    pub fn ruling_at_end(&self) -> Option<u8> {
        let verdict = self.challenged_payout.unwrap_or(0);
        self.votes.iter().map(|vote| vote.payout).min_by_key(|payout| (payout.abs_diff(verdict), *payout))
    }
}
