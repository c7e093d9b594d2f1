//! Everyone who has had a seat in a hearing, and what became of it.

use alloy_primitives::Address;
use escrow::{Hearing, Time};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seating {
    YetToVote,
    Voted(u8),
    /// Words came after this vote. It counts only if the hearing runs out before they vote again.
    AskedAgain(u8),
    /// They were silent, and the seat has gone to another juror or goes at the next draw.
    Replaced,
    /// The hearing closed without their vote.
    NoVote,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seat {
    pub juror: Address,
    pub seating: Seating,
}

impl Seat {
    pub fn may_vote(&self) -> bool {
        matches!(self.seating, Seating::YetToVote | Seating::AskedAgain(_))
    }
}

/// In the order in which they were drawn.
pub(super) fn seats(hearing: &Hearing, now: Time) -> Vec<Seat> {
    let drawn: Vec<Address> = hearing.draws.iter().flat_map(|draw| draw.jurors.iter().copied()).collect();
    let is_open = hearing.closed_at.is_none();
    let seat = |&juror: &Address| {
        let seating = match hearing.votes.iter().find(|vote| vote.juror == juror) {
            Some(vote) if is_open && !hearing.has_voted(juror) => Seating::AskedAgain(vote.payout),
            Some(vote) => Seating::Voted(vote.payout),
            None if !hearing.is_seated(juror, now) => Seating::Replaced,
            None if is_open => Seating::YetToVote,
            None => Seating::NoVote,
        };
        Seat { juror, seating }
    };
    // An older contract draws nobody.
    if drawn.is_empty() { &hearing.jurors } else { &drawn }.iter().map(seat).collect()
}
