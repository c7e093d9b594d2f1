//! What the audit has seen of one hearing, and what follows from that.

use alloy_primitives::{Address, B256, keccak256};
use escrow::{CaseId, EntryNumber, Time};

use crate::{Beacon, DAY};

pub(crate) const HEARING: u64 = 18 * DAY;
pub(super) const LAST_DRAW: u64 = 16 * DAY;
const SEATS: usize = 3;
const DRAWS: usize = 3;
const SILENCE: u64 = 5 * DAY;
const SEED_DELAY: u64 = DAY;

#[derive(Clone, Default)]
pub(crate) struct Sitting {
    pub(crate) opened_at: Time,
    /// The payout under challenge, or 0.
    pub(super) verdict: u8,
    pub(super) counts_from: Time,
    /// Who has challenged, answered or passed, and who has done one of the last two.
    pub(super) spoken: Vec<Address>,
    pub(crate) answered: Vec<Address>,
    /// How many of those answers were the payee's.
    pub(crate) payee_answers: u32,
    /// Who can still be drawn, in the roster's order.
    pub(super) pool: Vec<Address>,
    pub(super) seats: Vec<Address>,
    pub(super) drawn_at: Vec<Time>,
    pub(super) ballots: Vec<Ballot>,
}

#[derive(Clone, Copy)]
pub(super) struct Ballot {
    pub(super) juror: Address,
    pub(super) payout: u8,
    /// Whether nobody has said anything in time since.
    pub(super) is_informed: bool,
}

pub(super) struct Vacancy {
    pub(super) since: Time,
    silent: Vec<Address>,
    seats: usize,
    /// The first that is a day later. `None` if there is nothing to choose.
    pub(super) round: Option<u64>,
}

/// Two equal votes rule, and three give their median.
fn majority(mut votes: Vec<u8>) -> Option<u8> {
    votes.sort_unstable();
    match votes[..] {
        [low, high] if low == high => Some(low),
        [_, median, _] => Some(median),
        _ => None,
    }
}

impl Sitting {
    /// Informed votes rule once votes count. At the end all do, and with no majority that nearest the verdict.
    pub(super) fn ruling(&self, now: Time) -> Option<u8> {
        let informed = self.ballots.iter().filter(|it| it.is_informed).map(|it| it.payout);
        let all = || self.ballots.iter().map(|it| it.payout);
        let at_end = || majority(all().collect()).or(all().min_by_key(|it| (it.abs_diff(self.verdict), *it)));
        majority(informed.collect())
            .filter(|_| now >= self.counts_from)
            .or_else(|| at_end().filter(|_| now >= self.opened_at + HEARING))
    }

    /// When it is over, if nobody does anything more.
    pub(super) fn end(&self) -> Time {
        if self.is_open(self.counts_from) { self.opened_at + HEARING } else { self.counts_from }
    }

    pub(crate) fn is_open(&self, now: Time) -> bool {
        now < self.opened_at + HEARING && self.ruling(now).is_none()
    }

    /// The seats that a draw could fill before the hearing ends, if no more votes come.
    pub(super) fn vacancy(&self) -> Option<Vacancy> {
        let is_silent = |juror: &Address| self.ballots.iter().all(|it| it.juror != *juror);
        let silent: Vec<Address> =
            self.seats.iter().copied().filter(is_silent).take(self.pool.len()).collect();
        let (since, seats) = match self.drawn_at.last() {
            Some(last) => (last + SILENCE, silent.len()),
            None => (self.opened_at, SEATS.min(self.pool.len())),
        };
        let round = (self.pool.len() > seats).then(|| Beacon::first_round_from(since + SEED_DELAY));
        let is_in_time = round.map_or(since, Beacon::published_at) <= self.opened_at + LAST_DRAW;
        (seats > 0 && is_in_time && self.drawn_at.len() < DRAWS).then_some(Vacancy {
            since,
            silent,
            seats,
            round,
        })
    }

    /// A juror who could still vote once their replacement is known could choose whether that one sits.
    pub(super) fn may_vote(&self, juror: Address, now: Time) -> bool {
        self.seats.contains(&juror)
            && self.vacancy().is_none_or(|it| now < it.since || !it.silent.contains(&juror))
            && self.ballots.iter().all(|it| it.juror != juror || !it.is_informed)
    }

    /// Nothing goes into a draw but the pool, the round's randomness, and which entry it is for.
    pub(super) fn fill(
        &mut self,
        vacancy: &Vacancy,
        randomness: Option<B256>,
        of: (CaseId, EntryNumber),
        now: Time,
    ) {
        let seed =
            randomness.map(|it| keccak256([&it[..], &of.0.to_le_bytes(), &of.1.to_le_bytes()].concat()));
        self.seats.retain(|juror| !vacancy.silent.contains(juror));
        for number in &seed.unwrap_or_default().as_chunks().0[..vacancy.seats] {
            let place = u64::from_le_bytes(*number) % self.pool.len() as u64;
            self.seats.push(self.pool.remove(place as usize));
        }
        self.drawn_at.push(now);
    }
}
