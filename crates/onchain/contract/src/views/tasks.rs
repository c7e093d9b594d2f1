//! Cases in the shape of the original ProofWorks views.

use alloc::vec::Vec;

use abi::Codec;
use alloy_primitives::Address;
use calldata::{Map, Value};
use escrow::{
    Case, Decision, EventKind, EvidenceKind, Hearing, Milestone, Refusal, Registry, Settlement, Status, Wei,
    ensure,
};
use normalize::text::join;

use super::address::address_text;
use crate::json;

/// The original had three fields each for jurors, votes and team members.
const SEATS: [&str; 3] = ["1", "2", "3"];

fn decision(milestone: &Milestone) -> &'static str {
    let awarded =
        milestone.award.filter(|_| !milestone.is_canceled()).map(|award| Decision::for_payout(award.payout));
    awarded.or(milestone.verdict.as_ref().map(|verdict| verdict.decision)).map_or("", Decision::name)
}

fn payout(milestone: &Milestone) -> u8 {
    milestone.award.map_or(0, |award| award.payout)
}

/// The fields that a task and a milestone share.
fn work(milestone: &Milestone) -> Map {
    let proof = milestone.submission.as_ref().map(|submission| submission.proof.clone()).unwrap_or_default();
    let verdict = milestone.verdict.as_ref();
    let missing = verdict.map_or(Value::Array(Vec::new()), |verdict| verdict.missing_requirements.to_value());
    Map::new()
        .with("proof_url", proof.url)
        .with("proof_text", proof.text)
        .with("evaluated", !decision(milestone).is_empty())
        .with("decision", decision(milestone))
        .with("payout_percent", payout(milestone))
        .with("score", verdict.map_or(0, |verdict| verdict.score))
        .with("confidence", verdict.map_or("", |verdict| verdict.confidence.name()))
        .with("reason", verdict.map_or("", |verdict| &verdict.reason))
        .with("reason_code", verdict.map_or("", |verdict| verdict.reason_code.name()))
        .with("required_revision", verdict.map_or("", |verdict| &verdict.required_revision))
        .with("missing_requirements", json::text(&missing))
        .with("revision_count", milestone.revisions_used)
}

fn with_settlements(map: Map, milestones: &[Milestone]) -> Map {
    let total = |part: fn(&Settlement) -> Wei| -> Wei {
        milestones.iter().filter_map(|milestone| milestone.settlement.as_ref()).map(part).sum()
    };
    map.with("worker_payout", total(|settlement| settlement.paid))
        .with("creator_refund", total(|settlement| settlement.refunded))
        .with("finalized", milestones.iter().all(|milestone| milestone.settlement.is_some()))
}

fn claimed_at(case: &Case) -> Option<u64> {
    case.timeline.iter().rev().find(|event| event.kind == EventKind::Claimed).map(|event| event.at)
}

/// An assignment shows as a claim, and a milestone task keeps a plain status, because scripts test for both.
fn status(case: &Case) -> Status {
    let is_offered = case.terms.assignee.is_some() && claimed_at(case).is_none();
    match case.status() {
        Status::Open if is_offered => Status::Claimed,
        status if case.terms.is_plain() => status,
        _ if case.milestones.iter().any(Milestone::is_canceled) => Status::Canceled,
        _ if case.has_ended() => Status::Paid,
        _ if case.claim.is_some() => Status::Claimed,
        _ => Status::Open,
    }
}

/// What a task's own verdict fields describe: its one milestone, or nothing if it has named ones.
fn own_milestone<'a>(case: &'a Case, blank: &'a Milestone) -> &'a Milestone {
    if case.terms.is_plain() { &case.milestones[0] } else { blank }
}

pub(super) fn task(case: &Case) -> Value {
    let blank = Milestone::default();
    let (terms, claim, own) = (&case.terms, case.claim.as_ref(), own_milestone(case, &blank));
    let named = if terms.is_plain() { &[][..] } else { &case.milestones[..] };
    let settled = || named.iter().filter(|milestone| milestone.settlement.is_some());
    let (worker, deadline) = (case.shown_worker(), terms.deadline.unwrap_or(0));
    let task = with_settlements(work(own), &case.milestones)
        .with("task_id", case.id)
        .with("title", terms.title.as_str())
        .with("description", terms.description.as_str())
        .with("acceptance_criteria", terms.criteria.as_str())
        .with("source_type", terms.source.name())
        .with("source_url", terms.source_url.as_str())
        .with("evidence_type", terms.evidence.name())
        .with("status", status(case).name())
        .with("canceled", case.milestones.iter().any(Milestone::is_canceled))
        .with("creator", address_text(Some(case.creator)))
        .with("assigned_worker", address_text(worker))
        .with("reward_amount", case.reward())
        .with("deadline", deadline)
        .with("claimed_at", worker.map_or(0, |_| claimed_at(case).unwrap_or(case.created_at)))
        .with("claim_expires_at", claim.map_or(worker.map_or(0, |_| deadline), |claim| claim.expires_at))
        .with("evaluated_at", own.judged_at.unwrap_or(0))
        .with("max_revisions", terms.max_revisions)
        .with("required_stake_percent", terms.stake_percent)
        .with("worker_stake", claim.map_or(0, |claim| claim.stake))
        .with("is_milestone_task", !terms.is_plain())
        .with("milestone_count", named.len() as u32)
        .with("milestones_finalized", settled().count() as u32)
        .with("milestone_finalized_amount", settled().map(|milestone| milestone.amount).sum::<Wei>());
    with_team(with_hearing(task, case, own), case).into()
}

fn with_hearing(mut task: Map, case: &Case, milestone: &Milestone) -> Map {
    let hearing = milestone.hearing.as_ref();
    let votes = hearing.map_or(&[][..], |hearing| &hearing.votes);
    for (seat, juror) in SEATS.into_iter().zip(&case.jurors) {
        let vote =
            votes.iter().find(|vote| vote.juror == *juror).map(|vote| Decision::for_payout(vote.payout));
        task.insert(&join(&["juror", seat]), address_text(hearing.map(|_| *juror)));
        task.insert(&join(&["vote", seat]), vote.map_or("", Decision::name).into());
    }
    task.with("is_appealed", milestone.open_hearing().is_some())
        .with("appeal_bond", milestone.open_hearing().map_or(0, Hearing::bonds))
        .with("appellant", address_text(hearing.and_then(|hearing| Some(hearing.challenges.first()?.by))))
        .with("appeal_votes_count", votes.len() as u32)
}

fn with_team(mut task: Map, case: &Case) -> Map {
    let paid_team = case
        .last_payees()
        .filter(|payees| Some(payees[0].address) != case.shown_worker() || payees.len() > 1);
    let team = case.claim.as_ref().map(|claim| &claim.team[..]).or(paid_team).unwrap_or_default();
    for (position, seat) in SEATS.into_iter().enumerate() {
        let member = team.get(position);
        task.insert(&join(&["team_member", seat]), address_text(member.map(|member| member.address)));
        task.insert(&join(&["team_split", seat]), member.map_or(0, |member| member.percent).into());
    }
    task.with("has_team", !team.is_empty())
}

/// Scripts probe for milestones, and expect none on a plain bounty and a bad index past the original's three slots.
pub(super) fn milestone(case: &Case, number: Option<u32>) -> Result<Value, Refusal> {
    ensure(number <= Some(case.milestones.len().max(3) as u32), Refusal::InvalidMilestoneIndex)?;
    ensure(!case.terms.is_plain(), Refusal::MilestoneNotFound)?;
    case.index_of(number).map(|index| milestone_at(case, index))
}

fn milestone_at(case: &Case, index: usize) -> Value {
    let (terms, number) = (&case.terms.milestones[index], index as u64 + 1);
    let all_shares: u128 = case.terms.milestones.iter().map(|milestone| milestone.share).sum();
    let status = match case.milestone_status(index) {
        Status::Claimed => Status::Open,
        status => status,
    };
    with_settlements(work(&case.milestones[index]), &case.milestones[index..=index])
        .with("milestone_id", case.id * 100 + number)
        .with("task_id", case.id)
        .with("index", number)
        .with("title", terms.title.as_str())
        .with("acceptance_criteria", terms.criteria.as_str())
        .with("payout_percent_of_task", terms.share * 100 / all_shares)
        .with("status", status.name())
        .into()
}

pub(super) fn escrow_summary(registry: &Registry) -> Value {
    Map::new()
        .with("total_escrowed", registry.total_escrowed)
        .with("total_finalized", registry.total_escrowed - registry.active_escrow)
        .with("active_escrow", registry.active_escrow)
        .with("contract_balance", genvm::balance())
        .into()
}

/// The original manifest's fields, and the rest of what an agent needs before it claims.
pub(super) fn manifest(case: &Case, contract: Address) -> Value {
    let blank = Milestone::default();
    let (terms, own) = (&case.terms, own_milestone(case, &blank));
    let source = Map::new().with("type", terms.source.name()).with("url", terms.source_url.as_str());
    let requires_url = terms.evidence != EvidenceKind::Text;
    let settlement = Map::new()
        .with("reward_amount", case.reward())
        .with("status", status(case).name())
        .with("decision", decision(own))
        .with("payout_percent", payout(own))
        .with("finalized", case.has_ended());
    Map::new()
        .with("protocol", "proofworks-v1")
        .with("task_id", case.id)
        .with("contract", address_text(Some(contract)))
        .with("acceptance_criteria", terms.criteria.as_str())
        .with("source", source)
        .with(
            "proof_schema",
            Map::new().with("type", terms.evidence.name()).with("requires_url", requires_url),
        )
        .with("settlement", settlement)
        .with("terms", terms.to_value())
        .with("in_escrow", case.held())
        .with("required_stake", case.required_stake())
        .with(
            "milestones",
            (0..case.milestones.len()).map(|index| milestone_at(case, index)).collect::<Vec<_>>(),
        )
        .into()
}
