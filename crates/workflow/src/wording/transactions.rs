//! How a transaction ended, or what it is waiting for.

use client::{FailureKind, Record, Stage, State};
use escrow::Time;

/// A wait shorter than this many seconds needs no explanation.
const BRIEF: Time = 5;

/// The result in a word or two. It is never read from the stage: a failure is ACCEPTED and FINALIZED too.
pub fn outcome(record: &Record) -> &'static str {
    match record.state() {
        State::Waiting => "under way",
        State::Succeeded(_) => "done",
        State::Failed(failure) => match failure.kind {
            FailureKind::Refused => "refused",
            FailureKind::NoConsensus => "no consensus",
            FailureKind::NotSent | FailureKind::Overtaken => "not sent",
            FailureKind::Unknown => "unknown",
            FailureKind::Crashed | FailureKind::Undelivered => "failed",
        },
    }
}

/// `None` for a transaction that has its outcome, or has only just set out. `now` is the wall clock.
pub fn waiting_for(record: &Record, now: Time) -> Option<String> {
    if record.state() != State::Waiting {
        return None;
    }
    if let Some(objection) = record.objection() {
        return Some(format!("{objection} Checking whether it was sent all the same."));
    }
    let sentence = match (record.stage, record.consults) {
        (Stage::Signing, _) => "Waiting for the wallet. Approve or reject the request there.",
        (stage, _) if stage.is_decided() => "The money arrives once the transaction is finalized.",
        _ if now < record.created_at + BRIEF => return None,
        (Stage::Signed, _) => {
            "The node has not confirmed it yet. The same transaction is offered again, never a second one."
        }
        (Stage::Sent, _) => "Waiting for the chain to include it in a block.",
        (Stage::Pending, true) => {
            "It is in the contract's queue. If the validators cannot reach their model, the node keeps it there \
             and tries again by itself."
        }
        (Stage::Pending, false) => {
            "It is in the contract's queue. A judging ahead of it can take minutes, or longer if the validators' \
             model is down."
        }
        (Stage::Appealed, _) => "Someone asked for more validators, who are running it again.",
        (_, true) => "The validators are each reading the evidence, which can take minutes.",
        (_, false) => "The validators are running it.",
    };
    Some(sentence.into())
}
