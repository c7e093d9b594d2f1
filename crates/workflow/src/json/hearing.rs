//! An entry's hearings, and the offers to settle it.

use escrow::{CaseFile, CaseId, EntryFile, EntryNumber, Time};
use serde::Serialize;

use super::verdict::{Verdict, verdict};
use super::{Address, Name, Quoted, Wei, each};
use crate::hearing::{Proceedings, Said, Seating, Side, Speech, State, Wanted, latest_hearing};
use crate::{format, wording};

#[derive(Serialize)]
pub(super) struct Hearing {
    state: Name,
    situation: String,
    opened_at: Time,
    ends_at: Time,
    closed_at: Option<Time>,
    ruling: Option<u8>,
    challenged_payout: Option<u8>,
    verdict: Option<Verdict>,
    fee: Wei,
    challenges: Vec<Challenge>,
    /// Each juror's latest.
    votes: Vec<Vote>,
    /// All grounds, answers and votes, oldest first.
    statements: Vec<Statement>,
    passed: Vec<Party>,
    yet_to_speak: Vec<Party>,
    answers_until: Option<Time>,
    jurors: Vec<Seat>,
    draws: Vec<Draw>,
    next_draw: Option<NextDraw>,
}

#[derive(Serialize)]
struct Challenge {
    by: Address,
    kind: Name,
    direction: Name,
    grounds: String,
    bond: Wei,
}

#[derive(Serialize)]
struct Vote {
    juror: Address,
    payout: u8,
    reason: String,
}

#[derive(Serialize)]
struct Statement {
    kind: Name,
    by: Address,
    side: Name,
    at: Time,
    payout: Option<u8>,
    text: String,
}

#[derive(Serialize)]
struct Party {
    address: Option<Address>,
    side: Name,
}

#[derive(Serialize)]
struct Seat {
    address: Address,
    state: Name,
}

#[derive(Serialize)]
struct Draw {
    at: Time,
    round: Option<u64>,
    jurors: Vec<Address>,
}

#[derive(Serialize)]
struct NextDraw {
    opens_at: Time,
    round: Option<u64>,
    replaces: Vec<Address>,
}

pub(super) fn hearing(case: &CaseFile, entry: &EntryFile, now: Time) -> Option<Hearing> {
    Some(of(&latest_hearing(case, entry, now)?, now))
}

pub(super) fn earlier_hearings(case: &CaseFile, entry: &EntryFile, now: Time) -> Vec<Hearing> {
    each(&entry.earlier_hearings, |hearing| of(&Proceedings::of(case, entry, hearing, now), now))
}

fn of(hearing: &Proceedings, now: Time) -> Hearing {
    let party = |it: &crate::hearing::Party| Party { address: it.account.map(Quoted), side: side(it.side) };
    let addresses = |all: &[alloy_primitives::Address]| each(all, |address| Quoted(*address));
    Hearing {
        state: state(hearing.state),
        situation: wording::hearing_state(hearing, now, format::utc),
        opened_at: hearing.opened_at,
        ends_at: hearing.ends_at.unwrap_or(hearing.opened_at),
        closed_at: hearing.record.closed_at,
        ruling: hearing.record.ruling,
        challenged_payout: hearing.challenged_payout,
        verdict: hearing.verdict.as_ref().map(verdict),
        fee: Quoted(hearing.fee),
        challenges: hearing.speeches.iter().filter_map(challenge).collect(),
        votes: hearing.speeches.iter().filter_map(vote).collect(),
        statements: each(&hearing.speeches, statement),
        passed: each(&hearing.passed, party),
        yet_to_speak: each(&hearing.yet_to_speak, party),
        answers_until: hearing.answers_until,
        jurors: each(&hearing.seats, |seat| Seat {
            address: Quoted(seat.juror),
            state: seating(seat.seating),
        }),
        draws: each(&hearing.draws, |it| Draw { at: it.at, round: it.round, jurors: addresses(&it.jurors) }),
        next_draw: hearing.next_draw.as_ref().map(|next| NextDraw {
            opens_at: next.opens_at,
            round: next.round,
            replaces: addresses(&next.replaces),
        }),
    }
}

fn challenge(speech: &Speech) -> Option<Challenge> {
    let Said::Grounds { challenge, .. } = speech.said else { return None };
    Some(Challenge {
        by: Quoted(challenge.by),
        kind: challenge.kind.name(),
        direction: challenge.direction.name(),
        grounds: speech.text.clone(),
        bond: Quoted(challenge.bond),
    })
}

fn vote(speech: &Speech) -> Option<Vote> {
    let Said::Vote { payout, is_superseded: false } = speech.said else { return None };
    Some(Vote { juror: Quoted(speech.by), payout, reason: speech.text.clone() })
}

fn statement(speech: &Speech) -> Statement {
    let (kind, payout) = match speech.said {
        Said::Grounds { .. } => ("GROUNDS", None),
        Said::Answer => ("ANSWER", None),
        Said::Vote { payout, .. } => ("VOTE", Some(payout)),
    };
    let (by, text) = (Quoted(speech.by), speech.text.clone());
    Statement { kind, by, side: side(speech.side), at: speech.at, payout, text }
}

fn state(state: State) -> Name {
    match state {
        State::AwaitsDraw { .. } => "AWAITS_DRAW",
        State::AwaitsVotes => "AWAITS_VOTES",
        State::AwaitsAnswers { .. } => "AWAITS_ANSWERS",
        State::AwaitsEnd { .. } => "AWAITS_END",
        State::Ruled { .. } => "RULED",
        State::Lapsed { .. } => "LAPSED",
        State::Dismissed { .. } => "DISMISSED",
    }
}

fn side(side: Side) -> Name {
    match side {
        Side::Worker => "WORKER",
        Side::Funder => "FUNDER",
        Side::Outsider => "OUTSIDER",
        Side::Juror => "JUROR",
    }
}

fn seating(seating: Seating) -> Name {
    match seating {
        Seating::YetToVote => "YET_TO_VOTE",
        Seating::Voted(_) => "VOTED",
        Seating::AskedAgain(_) => "ASKED_AGAIN",
        Seating::Replaced => "REPLACED",
        Seating::NoVote => "NO_VOTE",
    }
}

/// What a hearing asks of an account.
#[derive(Serialize)]
pub struct Summons {
    kind: Name,
    case: CaseId,
    milestone: Option<u32>,
    entry: Option<EntryNumber>,
    until: Option<Time>,
}

pub fn summons(case: CaseId, summons: &crate::hearing::Summons) -> Summons {
    let kind = match summons.wanted {
        Wanted::Vote => "VOTE",
        Wanted::VoteAgain => "VOTE_AGAIN",
        Wanted::Answer => "ANSWER",
    };
    Summons {
        kind,
        case,
        milestone: summons.offer.milestone,
        entry: summons.offer.entry,
        until: summons.until,
    }
}

#[derive(Serialize)]
pub(super) struct Proposal {
    by: Address,
    payout: u8,
}

/// An offer is void once the milestone holds another sum than it was made on.
pub(super) fn proposals(proposals: &[escrow::Proposal], milestone: &escrow::Milestone) -> Vec<Proposal> {
    let standing = proposals.iter().filter(|proposal| proposal.held == milestone.held());
    standing.map(|proposal| Proposal { by: Quoted(proposal.by), payout: proposal.payout }).collect()
}
