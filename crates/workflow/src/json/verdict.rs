//! A verdict.

use serde::Serialize;

use super::{Name, each};

#[derive(Serialize)]
pub(super) struct Verdict {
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

pub(super) fn verdict(verdict: &escrow::Verdict) -> Verdict {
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
