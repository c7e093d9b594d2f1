//! An entry's hearing, and the offers to settle it.

use escrow::{CaseFile, EntryFile, Time};
use serde::Serialize;

use super::{Address, Name, Quoted, Wei, each};

#[derive(Serialize)]
pub(super) struct Hearing {
    opened_at: Time,
    ends_at: Time,
    closed_at: Option<Time>,
    ruling: Option<u8>,
    challenges: Vec<Challenge>,
    votes: Vec<Vote>,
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

pub(super) fn hearing(case: &CaseFile, entry: &EntryFile) -> Option<Hearing> {
    let said = |account| entry.statement_by(account).map(|it| it.text.clone()).unwrap_or_default();
    let hearing = entry.hearing.as_ref()?;
    Some(Hearing {
        opened_at: hearing.opened_at,
        ends_at: case.hearing_ends_at(hearing),
        closed_at: hearing.closed_at,
        ruling: hearing.ruling,
        challenges: each(&hearing.challenges, |challenge| Challenge {
            by: Quoted(challenge.by),
            kind: challenge.kind.name(),
            direction: challenge.direction.name(),
            grounds: said(challenge.by),
            bond: Quoted(challenge.bond),
        }),
        votes: each(&hearing.votes, |vote| Vote {
            juror: Quoted(vote.juror),
            payout: vote.payout,
            reason: said(vote.juror),
        }),
    })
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
