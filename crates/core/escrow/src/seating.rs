//! Who sits in a hearing.
//!
//! All that a draw depends on is fixed a day before its seed is published: the jurors who can be drawn, the seats
//! and the beacon's round. So nobody who knows the seed can still change what it gives.

use alloc::vec::Vec;

use alloy_primitives::{Address, B256, keccak256};

use crate::{Case, CaseId, Draw, EntryNumber, Hearing, Refusal, Time, ensure, limits};

/// A draw that a hearing will need unless votes come first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NextDraw {
    /// From this moment the jurors in `replaces` cannot vote.
    pub due_at: Time,
    /// When anyone can make the draw.
    pub opens_at: Time,
    /// `None` if every juror who is left will be seated.
    pub round: Option<u64>,
    /// Empty for the first draw.
    pub replaces: Vec<Address>,
    pub seats: usize,
}

impl Case {
    /// The named jurors, or else all on the roster but the creator and the assignee.
    pub fn jurors_from(&self, roster: &[Address]) -> Result<Vec<Address>, Refusal> {
        let named = &self.terms.named_jurors;
        let mut jurors = if named.is_empty() { roster.to_vec() } else { named.clone() };
        jurors.retain(|juror| *juror != self.creator && Some(*juror) != self.terms.assignee);
        ensure(jurors.len() >= limits::JURORS, Refusal::NotEnoughJurors)?;
        Ok(jurors)
    }

    /// One bit for each of these among the case's jurors.
    pub fn juror_bits(&self, accounts: &[Address]) -> u64 {
        let place = |account| self.jurors.iter().position(|juror| juror == account);
        accounts.iter().filter_map(place).fold(0, |bits, place| bits | 1 << place)
    }

    pub fn jurors_in(&self, mut bits: u64) -> Vec<Address> {
        let mut jurors = Vec::new();
        while bits != 0 {
            jurors.push(self.jurors[bits.trailing_zeros() as usize]);
            bits &= bits - 1;
        }
        jurors
    }
}

impl Hearing {
    pub fn next_draw(&self) -> Option<NextDraw> {
        let left = self.undrawn.count_ones() as usize;
        let mut replaces = self.jurors.clone();
        replaces.retain(|juror| self.votes.iter().all(|vote| vote.juror != *juror));
        replaces.truncate(left);
        let (due_at, seats) = match self.draws.last() {
            Some(last) => (last.at + limits::SILENCE_TIME, replaces.len()),
            None => (self.opened_at, left.min(limits::JURORS)),
        };
        let needs_seed = left > seats;
        let round = normalize::beacon::first_round_from(due_at + limits::SEED_DELAY);
        let opens_at = if needs_seed { normalize::beacon::time_of(round) } else { due_at };
        let is_possible = seats > 0 && self.draws.len() < limits::DRAWS && opens_at <= self.draws_end();
        (is_possible && self.closed_at.is_none()).then_some(NextDraw {
            due_at,
            opens_at,
            round: needs_seed.then_some(round),
            replaces,
            seats,
        })
    }

    /// The last moment for a draw. After a later one, only a juror who was told of it would have time to vote.
    pub fn draws_end(&self) -> Time {
        self.ends_at() - limits::ANSWER_TIME
    }

    /// The next draw, unless the votes already agree.
    pub fn needed_draw(&self) -> Option<NextDraw> {
        self.next_draw().filter(|_| self.majority().is_none())
    }

    /// Whether the juror has a seat that their silence has not cost them.
    pub fn is_seated(&self, juror: Address, now: Time) -> bool {
        let is_replaced = |next: NextDraw| now >= next.due_at && next.replaces.contains(&juror);
        self.jurors.contains(&juror) && !self.next_draw().is_some_and(is_replaced)
    }

    /// Makes the draw. Without a round any seed gives the same jurors, in the roster's order.
    pub(crate) fn seat(&mut self, case: &mut Case, next: NextDraw, seed: B256, now: Time) {
        let (mut left, mut jurors) = (case.jurors_in(self.undrawn), Vec::new());
        for number in &seed.as_chunks::<8>().0[..next.seats] {
            let place = u64::from_le_bytes(*number) % left.len() as u64;
            jurors.push(left.remove(if next.round.is_some() { place as usize } else { 0 }));
        }
        let bits = case.juror_bits(&jurors);
        self.undrawn &= !bits;
        case.seated |= bits;
        self.jurors.retain(|juror| !next.replaces.contains(juror));
        self.jurors.extend_from_slice(&jurors);
        self.draws.push(Draw { at: now, round: next.round, jurors });
    }
}

/// Hearings that fall due in the same round get different jurors.
pub(crate) fn seed_for(randomness: B256, case: CaseId, entry: EntryNumber) -> B256 {
    keccak256([&randomness[..], &case.to_le_bytes(), &entry.to_le_bytes()].concat())
}
