//! Turns three readings into one payout.

use alloc::string::String;
use alloc::vec::Vec;

use alloy_primitives::B256;
use escrow::{Confidence, Decision, Reading, ReasonCode, Verdict};

/// The score and the payout: the readings' mean plus the bonus, at most 100, and that to the nearest 20, halves up.
/// Rounding the score down never moves it across a half.
pub(crate) fn score_and_payout(readings: &[Reading], bonus: u8) -> (u8, u8) {
    let sum: usize = readings.iter().map(|reading| usize::from(reading.score)).sum();
    let score = (sum / readings.len().max(1) + usize::from(bonus)).min(100) as u8;
    (score, (score + 10) / 20 * 20)
}

pub(crate) fn verdict(readings: Vec<Reading>, bonus: u8, digest: B256) -> Verdict {
    let (score, payout) = score_and_payout(&readings, bonus);
    let scores = readings.iter().map(|reading| reading.score);
    let spread = scores.clone().fold(0, u8::max).saturating_sub(scores.fold(100, u8::min));
    let nearest = readings.iter().min_by_key(|reading| reading.score.abs_diff(score));
    Verdict {
        decision: Decision::for_payout(payout),
        score,
        payout,
        confidence: match spread {
            0..=10 => Confidence::High,
            11..=30 => Confidence::Medium,
            _ => Confidence::Low,
        },
        reason_code: if payout == 100 { ReasonCode::SolvesIssue } else { ReasonCode::IncompleteScope },
        reason: nearest.map(|reading| reading.reason.clone()).unwrap_or_default(),
        required_revision: String::new(),
        missing_requirements: Vec::new(),
        findings: Vec::new(),
        readings,
        bonus,
        digest,
    }
}
