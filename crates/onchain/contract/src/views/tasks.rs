//! Cases in the shape of the original ProofWorks views.

use alloc::vec::Vec;

use abi::Codec;
use alloy_primitives::Address;
use calldata::{Map, Value};
use escrow::{Basis, Decision, EvidenceKind, Hearing, Milestone, Refusal, Registry, Status, Wei, ensure};
use normalize::text::join;

use super::address::address_text;
use super::single::{Part, Single};
use crate::json;

/// The original had three fields each for jurors, votes and team members.
const SEATS: [&str; 3] = ["1", "2", "3"];

fn decision(part: Part) -> &'static str {
    let standing = part.payout().filter(|(_, basis)| *basis != Basis::Canceled);
    let judged = part.entry.and_then(|entry| entry.judging).map(|judging| judging.decision);
    standing.map(|(percent, _)| Decision::for_payout(percent)).or(judged).map_or("", Decision::name)
}

fn payout(part: Part) -> u8 {
    part.payout().map_or(0, |(percent, _)| percent)
}

/// The fields that a task and a milestone share.
fn work(part: Part) -> Map {
    let verdict = part.entry.and_then(|entry| entry.verdict());
    let missing = verdict.map_or(Value::Array(Vec::new()), |verdict| verdict.missing_requirements.to_value());
    Map::new()
        .with("proof_url", part.entry.map_or("", |entry| &entry.url))
        .with("proof_text", part.entry.map_or("", |entry| &entry.work.text))
        .with("evaluated", !decision(part).is_empty())
        .with("decision", decision(part))
        .with("payout_percent", payout(part))
        .with("score", verdict.map_or(0, |verdict| verdict.score))
        .with("confidence", verdict.map_or("", |verdict| verdict.confidence.name()))
        .with("reason", verdict.map_or("", |verdict| &verdict.reason))
        .with("reason_code", verdict.map_or("", |verdict| verdict.reason_code.name()))
        .with("required_revision", verdict.map_or("", |verdict| &verdict.required_revision))
        .with("missing_requirements", json::text(&missing))
        .with("revision_count", part.entry.map_or(0, |entry| entry.revisions_used))
}

fn with_settlements(map: Map, milestones: &[Milestone]) -> Map {
    let total = |part: fn(&Milestone) -> Wei| -> Wei { milestones.iter().map(part).sum() };
    map.with("worker_payout", total(|milestone| milestone.paid))
        .with("creator_refund", total(|milestone| milestone.refunded))
        .with("finalized", milestones.iter().all(|milestone| milestone.settlement.is_some()))
}

/// An assignment shows as a claim, a claim shows until it is released, and a milestone task keeps a plain status,
/// because scripts test for each.
fn status(single: &Single) -> Status {
    let case = &single.case;
    let is_offered = case.terms.is_hire() && single.claim.is_none();
    match case.status(single.now) {
        Status::Open | Status::Assigned | Status::Closing | Status::Claimed => {}
        status if case.terms.is_plain() => return status,
        _ if case.milestones.iter().any(Milestone::is_canceled) => return Status::Canceled,
        _ if case.has_ended() => return Status::Paid,
        _ => {}
    }
    if is_offered || case.open_claims > 0 { Status::Claimed } else { Status::Open }
}

/// What a task's own verdict fields describe: its one milestone, or nothing if it has named ones.
fn own_part<'a>(single: &'a Single, blank: &'a Milestone) -> Part<'a> {
    if single.case.terms.is_plain() { single.part(0) } else { Part { milestone: blank, entry: None } }
}

pub(super) fn task(single: &Single) -> Value {
    let (blank, case, worker) = (Milestone::default(), &single.case, single.worker);
    let (terms, claim, own) = (&case.terms, single.open_claim(), own_part(single, &blank));
    let named = if terms.is_plain() { &[][..] } else { &case.milestones[..] };
    let settled = || named.iter().filter(|milestone| milestone.settlement.is_some());
    let deadline = terms.deadline.unwrap_or(0);
    let claimed_at = single.claim.as_ref().map(|claim| claim.at).or(own.entry.map(|entry| entry.at));
    let task = with_settlements(work(own), &case.milestones)
        .with("task_id", case.id)
        .with("title", terms.title.as_str())
        .with("description", terms.description.as_str())
        .with("acceptance_criteria", terms.criteria.as_str())
        .with("source_type", terms.source.name())
        .with("source_url", terms.source_url.as_str())
        .with("evidence_type", terms.evidence.name())
        .with("status", status(single).name())
        .with("canceled", case.milestones.iter().any(Milestone::is_canceled))
        .with("creator", address_text(Some(case.creator)))
        .with("assigned_worker", address_text(worker))
        .with("reward_amount", case.reward())
        .with("deadline", deadline)
        .with("claimed_at", worker.map_or(0, |_| claimed_at.unwrap_or(case.created_at)))
        .with(
            "claim_expires_at",
            claim.map_or(worker.map_or(0, |_| deadline), |claim| case.claim_end(claim.expires_at)),
        )
        .with("evaluated_at", own.entry.and_then(|entry| entry.judging).map_or(0, |judging| judging.at))
        .with("max_revisions", terms.max_revisions)
        .with("required_stake_percent", terms.stake_percent)
        .with("worker_stake", claim.map_or(0, |claim| claim.stake))
        .with("is_milestone_task", !terms.is_plain())
        .with("milestone_count", named.len() as u32)
        .with("milestones_finalized", settled().count() as u32)
        .with("milestone_finalized_amount", settled().map(|milestone| milestone.amount).sum::<Wei>());
    with_team(with_hearing(task, own), single).into()
}

fn with_hearing(mut task: Map, part: Part) -> Map {
    let hearing = part.entry.and_then(|entry| entry.hearing.as_ref());
    let open = part.entry.and_then(|entry| entry.open_hearing());
    let votes = hearing.map_or(&[][..], |hearing| &hearing.votes);
    for (position, seat) in SEATS.into_iter().enumerate() {
        let juror = hearing.and_then(|hearing| hearing.jurors.get(position).copied());
        let vote =
            votes.iter().find(|vote| Some(vote.juror) == juror).map(|vote| Decision::for_payout(vote.payout));
        task.insert(&join(&["juror", seat]), address_text(juror));
        task.insert(&join(&["vote", seat]), vote.map_or("", Decision::name).into());
    }
    task.with("is_appealed", open.is_some())
        .with("appeal_bond", open.map_or(0, Hearing::bonds))
        .with("appellant", address_text(hearing.and_then(|hearing| Some(hearing.challenges.first()?.by))))
        .with("appeal_votes_count", votes.len() as u32)
}

fn with_team(mut task: Map, single: &Single) -> Map {
    let team = single.claim.as_ref().map_or(&[][..], |claim| &claim.team);
    for (position, seat) in SEATS.into_iter().enumerate() {
        let member = team.get(position);
        task.insert(&join(&["team_member", seat]), address_text(member.map(|member| member.address)));
        task.insert(&join(&["team_split", seat]), member.map_or(0, |member| member.percent).into());
    }
    task.with("has_team", !team.is_empty())
}

/// Scripts probe for milestones, and expect none on a plain bounty and a bad index past the original's three slots.
pub(super) fn milestone(single: &Single, number: Option<u32>) -> Result<Value, Refusal> {
    let case = &single.case;
    ensure(number <= Some(case.milestones.len().max(3) as u32), Refusal::InvalidMilestoneIndex)?;
    ensure(!case.terms.is_plain(), Refusal::MilestoneNotFound)?;
    case.index_of(number).map(|index| milestone_at(single, index))
}

fn milestone_at(single: &Single, index: usize) -> Value {
    let case = &single.case;
    let (terms, number) = (&case.terms.milestones[index], index as u64 + 1);
    let all_shares: u128 = case.terms.milestones.iter().map(|milestone| milestone.share).sum();
    let status = match case.milestone_status(index, single.now) {
        Status::Claimed | Status::Assigned | Status::Closing => Status::Open,
        status => status,
    };
    with_settlements(work(single.part(index)), &case.milestones[index..=index])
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
pub(super) fn manifest(single: &Single, contract: Address) -> Value {
    let (blank, case) = (Milestone::default(), &single.case);
    let (terms, own) = (&case.terms, own_part(single, &blank));
    let source = Map::new().with("type", terms.source.name()).with("url", terms.source_url.as_str());
    let requires_url = terms.evidence != EvidenceKind::Text;
    let settlement = Map::new()
        .with("reward_amount", case.reward())
        .with("status", status(single).name())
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
            (0..case.milestones.len()).map(|index| milestone_at(single, index)).collect::<Vec<_>>(),
        )
        .into()
}
