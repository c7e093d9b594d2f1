//! A dispute before a case's three jurors.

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
        /// By the worker or a funder.
        Appeal = "APPEAL",
        /// By an outsider.
        Flag = "FLAG",
        /// By a worker whose submission got no verdict. It needs no bond.
        Escalation = "ESCALATION",
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Challenge {
    pub by: Address,
    pub kind: ChallengeKind,
    pub direction: Direction,
    pub grounds: String,
    pub bond: Wei,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Vote {
    pub juror: Address,
    pub payout: u8,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hearing {
    pub opened_at: Time,
    /// The payout under challenge; `None` for an escalation.
    pub challenged_payout: Option<u8>,
    /// At most one by each party, and one outsider's in each direction.
    pub challenges: Vec<Challenge>,
    pub votes: Vec<Vote>,
    pub closed_at: Option<Time>,
    /// The jurors' payout. `None` on a closed hearing means that it lapsed, or that the parties settled.
    pub ruling: Option<u8>,
}

impl Hearing {
    pub fn lapses_at(&self) -> Time {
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
        self.challenged_payout.is_none_or(|before| match challenge.direction {
            Direction::Up => payout > before,
            Direction::Down => payout < before,
        })
    }

    /// Two equal votes rule; three give their median.
    pub(crate) fn majority(&self) -> Option<u8> {
        match &self.votes[..] {
            [first, second] => (first.payout == second.payout).then_some(first.payout),
            [first, second, third] => {
                Some(third.payout.clamp(first.payout.min(second.payout), first.payout.max(second.payout)))
            }
            _ => None,
        }
    }
}
