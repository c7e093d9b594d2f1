//! Turns three readings into one payout.

use alloc::vec::Vec;

use escrow::{Confidence, Decision, Finding, Met, Reading, ReasonCode, Verdict};

use crate::answer::with_findings;
use crate::prompt::Dossier;

/// The score and the payout: the readings' mean plus the bonus, at most 100, and that to the nearest 20, halves up.
/// Rounding the score down never moves it across a half.
pub(crate) fn score_and_payout(readings: &[Reading], bonus: u8) -> (u8, u8) {
    let sum: usize = readings.iter().map(|reading| usize::from(reading.score)).sum();
    let score = (sum / readings.len().max(1) + usize::from(bonus)).min(100) as u8;
    (score, (score + 10) / 20 * 20)
}

/// `findings` are those of each reading.
pub(crate) fn verdict(
    readings: Vec<Reading>,
    findings: &[Vec<Finding>; 3],
    bonus: u8,
    dossier: &Dossier,
) -> Verdict {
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
        readings,
        bonus,
        ..with_findings(by_majority(findings), dossier)
    }
}

/// For each criterion, what two of the three readings found. If all differ, it is unclear.
fn by_majority([first, second, third]: &[Vec<Finding>; 3]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for ((first, second), third) in first.iter().zip(second).zip(third) {
        let mut finding = if second.met == third.met { second } else { first }.clone();
        if finding.met != second.met && finding.met != third.met {
            finding.met = Met::Unclear;
        }
        findings.push(finding);
    }
    findings
}
