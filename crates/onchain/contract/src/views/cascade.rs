//! Cases in the shape of Cascade's views, which return JSON text.

use alloc::vec::Vec;

use abi::Codec;
use calldata::{Map, Value};
use escrow::{Basis, Case, Milestone, Score, Stage, Wei};

use super::address::address_text;
use crate::json;

fn released(milestone: &Milestone) -> Wei {
    milestone.settlement.as_ref().map_or(0, |settlement| settlement.paid)
}

fn milestone(milestone: &Milestone) -> Value {
    let scored = milestone.award.filter(|award| !matches!(award.basis, Basis::Stuck | Basis::Canceled));
    let status = match milestone.stage() {
        Stage::Open => "open",
        Stage::Settled if scored.is_some() => "scored",
        Stage::Settled => "refunded",
        _ => "awaiting_score",
    };
    let proof = milestone.submission.as_ref().map(|submission| submission.proof.clone()).unwrap_or_default();
    Map::new()
        .with("allocation", milestone.amount)
        .with("released", released(milestone))
        .with("status", status)
        .with("description", proof.text)
        .with("evidence_url", proof.url)
        .with("score", scored.map(|award| award.payout).to_value())
        .with("attempt", milestone.attempts)
        .into()
}

pub(super) fn project(case: &Case) -> Value {
    let project = Map::new()
        .with("contractor", address_text(case.shown_worker()))
        .with("payer", address_text(Some(case.creator)))
        .with("total_allocated", case.reward())
        .with("total_released", case.milestones.iter().map(released).sum::<Wei>())
        .with("milestones", case.milestones.iter().map(milestone).collect::<Vec<_>>());
    json::text(&project.into()).into()
}

pub(super) fn scores(scores: &[Score]) -> Value {
    json::text(&Value::Array(scores.iter().map(|score| score.score.into()).collect())).into()
}
