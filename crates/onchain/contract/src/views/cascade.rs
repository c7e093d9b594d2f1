//! Cases in the shape of Cascade's views, which return JSON text.

use alloc::vec::Vec;

use abi::Codec;
use calldata::{Map, Value};
use escrow::{Basis, Score, Wei};

use super::address::address_text;
use super::single::{Part, Single};
use crate::json;

fn milestone(part: Part) -> Value {
    let scored = part.payout().filter(|(_, basis)| !matches!(basis, Basis::Stuck | Basis::Canceled));
    let status = match (part.milestone.settlement, part.entry) {
        (Some(_), _) if scored.is_some() => "scored",
        (Some(_), _) => "refunded",
        (None, Some(_)) => "awaiting_score",
        (None, None) => "open",
    };
    Map::new()
        .with("allocation", part.milestone.amount)
        .with("released", part.milestone.paid)
        .with("status", status)
        .with("description", part.entry.map_or("", |entry| &entry.work.text))
        .with("evidence_url", part.entry.map_or("", |entry| &entry.url))
        .with("score", scored.map(|(percent, _)| percent).to_value())
        .with("attempt", part.milestone.attempts)
        .into()
}

pub(super) fn project(single: &Single) -> Value {
    let case = &single.case;
    let project = Map::new()
        .with("contractor", address_text(single.worker))
        .with("payer", address_text(Some(case.creator)))
        .with("total_allocated", case.reward())
        .with("total_released", case.milestones.iter().map(|milestone| milestone.paid).sum::<Wei>())
        .with(
            "milestones",
            (0..case.milestones.len()).map(|index| milestone(single.part(index))).collect::<Vec<_>>(),
        );
    json::text(&project.into()).into()
}

pub(super) fn scores(scores: &[Score]) -> Value {
    json::text(&Value::Array(scores.iter().map(|score| score.score.into()).collect())).into()
}
