//! A milestone: the work, its verdicts, its hearing and who is paid.

use escrow::Time;
use serde::Serialize;

use super::{Address, Name, Quoted, Wei, each};

#[derive(Serialize)]
pub(super) struct Milestone {
    number: usize,
    title: String,
    criteria: String,
    status: Name,
    amount: Wei,
    due: Option<Time>,
    revisions_used: u8,
    submission: Option<Submission>,
    verdict: Option<Verdict>,
    previous_verdict: Option<Verdict>,
    award: Option<Award>,
    hearing: Option<Hearing>,
    proposals: Vec<Proposal>,
    settlement: Option<Settlement>,
}

pub(super) fn milestones(case: &escrow::Case) -> Vec<Milestone> {
    let milestone = |index: usize| {
        let (terms, own) = (&case.terms.milestones[index], &case.milestones[index]);
        Milestone {
            number: index + 1,
            title: terms.title.clone(),
            criteria: terms.criteria.clone(),
            status: case.milestone_status(index).name(),
            amount: Quoted(own.amount),
            due: case.milestone_due(index),
            revisions_used: own.revisions_used,
            submission: own.submission.as_ref().map(submission),
            verdict: own.verdict.as_ref().map(verdict),
            previous_verdict: own.previous_verdict.as_ref().map(verdict),
            award: own.award.as_ref().map(award),
            hearing: own.hearing.as_ref().map(hearing),
            proposals: each(&own.proposals, proposal),
            settlement: own.settlement.as_ref().map(settlement),
        }
    };
    (0..case.milestones.len()).map(milestone).collect()
}

#[derive(Serialize)]
struct Submission {
    worker: Address,
    url: String,
    text: String,
    at: Time,
    commit: Option<String>,
}

fn submission(submission: &escrow::Submission) -> Submission {
    let pull = submission.pin.as_ref().and_then(|pin| pin.pull.as_ref());
    Submission {
        worker: Quoted(submission.worker),
        url: submission.proof.url.clone(),
        text: submission.proof.text.clone(),
        at: submission.at,
        commit: pull.map(|pull| pull.head.clone()),
    }
}

#[derive(Serialize)]
struct Verdict {
    decision: Name,
    score: u8,
    payout: u8,
    confidence: Name,
    reason_code: Name,
    reason: String,
    required_revision: String,
    missing_requirements: Vec<String>,
    findings: Vec<Finding>,
    readings: Vec<Reading>,
    bonus: u8,
}

fn verdict(verdict: &escrow::Verdict) -> Verdict {
    Verdict {
        decision: verdict.decision.name(),
        score: verdict.score,
        payout: verdict.payout,
        confidence: verdict.confidence.name(),
        reason_code: verdict.reason_code.name(),
        reason: verdict.reason.clone(),
        required_revision: verdict.required_revision.clone(),
        missing_requirements: verdict.missing_requirements.clone(),
        findings: each(&verdict.findings, finding),
        readings: each(&verdict.readings, reading),
        bonus: verdict.bonus,
    }
}

#[derive(Serialize)]
struct Finding {
    criterion: String,
    met: Name,
    file: String,
    note: String,
}

fn finding(finding: &escrow::Finding) -> Finding {
    Finding {
        criterion: finding.criterion.clone(),
        met: finding.met.name(),
        file: finding.file.clone(),
        note: finding.note.clone(),
    }
}

#[derive(Serialize)]
struct Reading {
    lens: Name,
    score: u8,
    reason: String,
}

fn reading(reading: &escrow::Reading) -> Reading {
    Reading { lens: reading.lens.name(), score: reading.score, reason: reading.reason.clone() }
}

#[derive(Serialize)]
struct Award {
    payout: u8,
    basis: Name,
}

fn award(award: &escrow::Award) -> Award {
    Award { payout: award.payout, basis: award.basis.name() }
}

#[derive(Serialize)]
struct Hearing {
    opened_at: Time,
    closed_at: Option<Time>,
    ruling: Option<u8>,
    challenges: Vec<Challenge>,
    votes: Vec<Vote>,
}

fn hearing(hearing: &escrow::Hearing) -> Hearing {
    Hearing {
        opened_at: hearing.opened_at,
        closed_at: hearing.closed_at,
        ruling: hearing.ruling,
        challenges: each(&hearing.challenges, challenge),
        votes: each(&hearing.votes, vote),
    }
}

#[derive(Serialize)]
struct Challenge {
    by: Address,
    kind: Name,
    direction: Name,
    grounds: String,
    bond: Wei,
}

fn challenge(challenge: &escrow::Challenge) -> Challenge {
    Challenge {
        by: Quoted(challenge.by),
        kind: challenge.kind.name(),
        direction: challenge.direction.name(),
        grounds: challenge.grounds.clone(),
        bond: Quoted(challenge.bond),
    }
}

#[derive(Serialize)]
struct Vote {
    juror: Address,
    payout: u8,
    reason: String,
}

fn vote(vote: &escrow::Vote) -> Vote {
    Vote { juror: Quoted(vote.juror), payout: vote.payout, reason: vote.reason.clone() }
}

#[derive(Serialize)]
struct Proposal {
    by: Address,
    payout: u8,
}

fn proposal(proposal: &escrow::Proposal) -> Proposal {
    Proposal { by: Quoted(proposal.by), payout: proposal.payout }
}

#[derive(Serialize)]
struct Settlement {
    paid: Wei,
    refunded: Wei,
    payees: Vec<Member>,
}

fn settlement(settlement: &escrow::Settlement) -> Settlement {
    Settlement {
        paid: Quoted(settlement.paid),
        refunded: Quoted(settlement.refunded),
        payees: each(&settlement.payees, member),
    }
}

#[derive(Serialize)]
pub(super) struct Member {
    address: Address,
    percent: u8,
}

pub(super) fn member(member: &escrow::Member) -> Member {
    Member { address: Quoted(member.address), percent: member.percent }
}

/// Who would get what at one payout.
#[derive(Serialize)]
pub struct Outcome {
    payout: u8,
    reopens: bool,
    payments: Vec<Payment>,
}

pub fn outcome(payout: u8, preview: &escrow::Preview) -> Outcome {
    Outcome { payout, reopens: preview.reopens, payments: each(&preview.payments, payment) }
}

/// It goes to nobody yet while it is not known who would deliver.
#[derive(Serialize)]
struct Payment {
    to: Option<Address>,
    amount: Wei,
    purpose: Name,
}

fn payment(payment: &escrow::Payment) -> Payment {
    Payment {
        to: (!payment.to.is_zero()).then_some(Quoted(payment.to)),
        amount: Quoted(payment.amount),
        purpose: payment.purpose.name(),
    }
}
