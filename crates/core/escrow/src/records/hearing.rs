//! A dispute about one entry: who has spoken, who sits, and what their votes decide.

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

named_enum! {
    StatementKind {
        /// A challenger's.
        Grounds = "GROUNDS",
        /// A party's, given without a bond.
        Answer = "ANSWER",
        /// A juror's, for their vote.
        Reason = "REASON",
    }
}

/// What someone said in a hearing. It is stored once, and outlasts the hearing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    pub kind: StatementKind,
    pub by: Address,
    pub at: Time,
    /// A juror's payout.
    pub vote: Option<u8>,
    pub text: String,
}

/// One seating of jurors.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Draw {
    pub at: Time,
    /// The beacon's round that chose them. `None` if there was no choice to make.
    pub round: Option<u64>,
    pub jurors: Vec<Address>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hearing {
    pub opened_at: Time,
    /// The payout under challenge; `None` for an escalation.
    pub challenged_payout: Option<u8>,
    /// What those who vote share, as of the opening.
    pub fee: Wei,
    /// How many verdicts and statements the entry had before it.
    pub verdicts_before: u32,
    pub first_statement: u32,
    /// At most one by each funder, two by the payee's addresses, and one outsider's in each direction.
    pub challenges: Vec<Challenge>,
    /// The parties who have answered or passed.
    pub answered: Vec<Address>,
    /// How many of them did so as the payee, whose address can change.
    pub payee_answers: u8,
    /// When the parties' time to speak ends, or when the last of them spoke. No vote decides before it.
    pub votes_count_from: Time,
    /// One bit for each of the case's jurors who can still be drawn.
    pub undrawn: u64,
    pub draws: Vec<Draw>,
    /// Who sits, as of the last draw.
    pub jurors: Vec<Address>,
    /// Each juror's latest, oldest first.
    pub votes: Vec<Vote>,
    /// How many of those were cast before someone's last words. They count only if the hearing runs out.
    pub outdated_votes: u32,
    pub closed_at: Option<Time>,
    /// The jurors' payout. `None` on a closed hearing means that nobody voted, or that the parties settled.
    pub ruling: Option<u8>,
}

impl Hearing {
    /// The latest that it can end.
    pub fn ends_at(&self) -> Time {
        self.opened_at + limits::HEARING_TIME
    }

    /// When it ends if nobody does anything more.
    pub fn closes_at(&self) -> Time {
        if self.majority().is_some() { self.votes_count_from } else { self.ends_at() }
    }

    pub fn has_spoken(&self, account: Address) -> bool {
        self.answered.contains(&account) || self.challenges.iter().any(|challenge| challenge.by == account)
    }

    /// The votes that were cast with all the words so far to read.
    pub fn current_votes(&self) -> &[Vote] {
        &self.votes[self.outdated_votes as usize..]
    }

    /// Whether the juror has a current vote.
    pub fn has_voted(&self, juror: Address) -> bool {
        self.current_votes().iter().any(|vote| vote.juror == juror)
    }

    /// It takes the place of the juror's outdated vote.
    pub fn add_vote(&mut self, vote: Vote) {
        if let Some(at) = self.votes.iter().position(|earlier| earlier.juror == vote.juror) {
            self.votes.remove(at);
            self.outdated_votes -= 1;
        }
        self.votes.push(vote);
    }

    pub fn bonds(&self) -> Wei {
        self.challenges.iter().map(|challenge| challenge.bond).sum()
    }

    /// Whether a ruling of `payout` moves the payout in this challenge's direction.
    pub fn upholds(&self, challenge: &Challenge, payout: u8) -> bool {
        let before = self.challenged_payout.unwrap_or(0);
        if challenge.direction == Direction::Up { payout > before } else { payout < before }
    }

    /// What the current votes rule, once votes count.
    pub fn majority(&self) -> Option<u8> {
        majority_of(self.current_votes())
    }

    /// What all the votes decide if no more come. Without a majority it is that nearest the verdict, or else the lowest.
    pub fn ruling_at_end(&self) -> Option<u8> {
        let verdict = self.challenged_payout.unwrap_or(0);
        let payouts = self.votes.iter().map(|vote| vote.payout);
        majority_of(&self.votes).or(payouts.min_by_key(|payout| (payout.abs_diff(verdict), *payout)))
    }
}

/// Two equal votes rule; three give their median.
fn majority_of(votes: &[Vote]) -> Option<u8> {
    match votes {
        [first, second] => (first.payout == second.payout).then_some(first.payout),
        [first, second, third] => {
            Some(third.payout.clamp(first.payout.min(second.payout), first.payout.max(second.payout)))
        }
        _ => None,
    }
}
