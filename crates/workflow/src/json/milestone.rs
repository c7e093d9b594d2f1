//! A milestone, with the entry that matters most on it.

use escrow::{Basis, CaseFile, EntryFile, EntryNumber, Time};
use serde::Serialize;

use super::hearing::{Hearing, Proposal, hearing, proposals};
use super::verdict::{Verdict, verdict};
use super::{Address, Name, Quoted, Wei, each};

#[derive(Serialize)]
pub(super) struct Milestone {
    number: usize,
    title: String,
    criteria: String,
    status: Name,
    amount: Wei,
    held: Wei,
    evidence: Name,
    /// The last moment for a new entry, if the terms set one.
    due_date: Option<Time>,
    late: bool,
    /// When its present wait runs out.
    due: Option<Time>,
    front_runner: Option<EntryNumber>,
    /// The entry that the next keys are about.
    entry: Option<EntryNumber>,
    revisions_used: u8,
    submission: Option<Submission>,
    verdict: Option<Verdict>,
    previous_verdict: Option<Verdict>,
    award: Option<Award>,
    hearing: Option<Hearing>,
    proposals: Vec<Proposal>,
    settlement: Option<Settlement>,
}

pub(super) fn milestones(case: &CaseFile, now: Time) -> Vec<Milestone> {
    let milestone = |index: usize| {
        let (terms, own, entry) =
            (&case.terms.milestones[index], &case.milestones[index], case.leading_entry(index));
        let latest = entry.or(case.entries_on(index).next_back());
        let payout = (own.settlement.map(|it| (it.percent, it.basis)))
            .or(own.award.map(|it| (it.percent, it.basis)))
            .or(entry.and_then(|entry| entry.payout).map(|it| (it.percent, it.basis)));
        // With no entry in the lead, the verdict that came before is the last entry's.
        let previous = entry.map_or(latest.and_then(|it| it.verdicts.last()), EntryFile::previous_verdict);
        Milestone {
            number: index + 1,
            title: terms.title.clone(),
            criteria: terms.criteria.clone(),
            status: case.milestone_status(index, now).name(),
            amount: Quoted(own.amount),
            held: Quoted(own.held()),
            evidence: case.terms.evidence_of(index).name(),
            due_date: terms.due,
            late: case.is_late(index, now),
            due: due(case, index, now),
            front_runner: own.front_runner(),
            entry: entry.map(|entry| entry.number),
            revisions_used: entry
                .or(latest.filter(|_| case.terms.is_hire()))
                .map_or(0, |it| it.revisions_used),
            submission: entry.map(submission),
            verdict: entry.and_then(EntryFile::verdict).map(verdict),
            previous_verdict: previous.map(verdict),
            award: payout.map(|(payout, basis)| Award { payout, basis: basis.name() }),
            hearing: entry.and_then(|entry| hearing(case, entry, now)),
            proposals: proposals(entry.map_or(&own.proposals, |entry| &entry.proposals), own),
            settlement: own.settlement.map(|settlement| Settlement {
                paid: Quoted(own.paid),
                refunded: Quoted(own.refunded),
                payees: each(&payees(case, entry, settlement.basis), member),
            }),
        }
    };
    (0..case.milestones.len()).map(milestone).collect()
}

/// Before any work is in, a milestone waits for its due date, the end of the claim or else the deadline.
fn due(case: &CaseFile, index: usize, now: Time) -> Option<Time> {
    let (milestone, due_date) = (&case.milestones[index], case.terms.milestones[index].due);
    let claims_end = (case.holder.is_some() || case.is_claimed(now)).then(|| case.claim_end(case.claims_end));
    let ends = due_date.filter(|due| now <= *due).into_iter().chain(claims_end.or(case.terms.deadline));
    case.milestone_due(milestone).or(ends.min().filter(|_| milestone.awaits_work()))
}

/// A hire can be settled by agreement with no entry.
fn payees(case: &CaseFile, entry: Option<&EntryFile>, basis: Basis) -> Vec<escrow::Member> {
    match entry {
        Some(entry) => entry.payees.clone(),
        None if basis == Basis::Agreement => case.last_payees.clone(),
        None => Vec::new(),
    }
}

#[derive(Serialize)]
struct Submission {
    /// The payee or, for an author with no address, whoever entered the work.
    worker: Address,
    url: String,
    text: String,
    at: Time,
    commit: Option<String>,
}

fn submission(entry: &EntryFile) -> Submission {
    Submission {
        worker: Quoted(entry.payee().unwrap_or(entry.sender)),
        url: escrow::first_link(&entry.url).into(),
        text: entry.work.text.clone(),
        at: entry.at,
        commit: entry.pinned_pull().map(|pull| pull.head.clone()),
    }
}

#[derive(Serialize)]
struct Award {
    payout: u8,
    basis: Name,
}

#[derive(Serialize)]
struct Settlement {
    paid: Wei,
    refunded: Wei,
    payees: Vec<Member>,
}

#[derive(Serialize)]
pub(super) struct Member {
    address: Address,
    percent: u8,
}

pub(super) fn member(member: &escrow::Member) -> Member {
    Member { address: Quoted(member.address), percent: member.percent }
}
