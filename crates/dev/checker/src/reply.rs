//! Writes answers in the form that the contract asks of a model.

use serde_json::{Value, json};

use crate::check::Finding;
use crate::submission::Submission;

/// Starts the reason of every verdict by the checker.
pub const LABEL: &str = "Offline checker: ";

/// Starts the reason of every verdict that the user gave in the validators' place.
pub const HAND_LABEL: &str = "Ruled by hand: ";

/// The user's own decision.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ruling {
    /// `percent` is 0, 20, 40, 60, 80 or 100. The contract refuses a verdict with any other.
    Payout {
        percent: u8,
        reason: String,
    },
    Revision {
        request: String,
    },
}

pub(crate) fn checked(findings: &[Finding], submission: &Submission) -> String {
    let (met, total) = (findings.iter().filter(|finding| finding.is_met).count(), findings.len());
    // Junk breaks no prohibition, so those alone earn nothing.
    let has_earned = met == total || findings.iter().any(|finding| finding.is_met && !finding.is_prohibition);
    let score = if has_earned { met * 100 / total } else { 0 };
    let payout = if has_earned { (score / 20 * 20).max(20) } else { 0 };
    let telling = findings.iter().filter(|finding| met == total || !finding.is_met);
    let notes: Vec<&str> = telling.map(|finding| finding.note.as_str()).collect();
    let noun = if total == 1 { "criterion" } else { "criteria" };
    let reason = format!("{LABEL}{met} of {total} {noun} met. {}", notes.join(" "));
    let entries = (1..).zip(findings).map(|(number, finding)| {
        entry(number, if finding.is_met { "MET" } else { "NOT_MET" }, &finding.file, &finding.note)
    });
    if submission.is_graded {
        return reading(score, &reason, entries.collect());
    }
    verdict(payout, score, &reason, entries.collect()).to_string()
}

pub(crate) fn by_hand(ruling: &Ruling, submission: &Submission) -> String {
    let (payout, words) = match ruling {
        Ruling::Payout { percent, reason } => (usize::from(*percent), reason.trim()),
        Ruling::Revision { request } => (0, request.trim()),
    };
    let words = if words.is_empty() { "no reason was given." } else { words };
    let reason = format!("{HAND_LABEL}{words}");
    // The user rules on the whole, which says nothing of each criterion unless all are met.
    let met = if payout == 100 { "MET" } else { "UNCLEAR" };
    let entries = (1..=submission.criteria.len()).map(|number| entry(number, met, "", ""));
    if submission.is_graded {
        return reading(payout, &reason, entries.collect());
    }
    let mut answer = verdict(payout, payout, &reason, entries.collect());
    answer["reason_code"] = "OTHER".into();
    if matches!(ruling, Ruling::Revision { .. }) {
        answer["decision"] = "NEEDS_REVISION".into();
        answer["required_revision"] = words.into();
    }
    answer.to_string()
}

fn entry(criterion: usize, met: &str, file: &str, note: &str) -> Value {
    json!({ "criterion": criterion, "met": met, "file": file, "note": note })
}

fn reading(score: usize, reason: &str, findings: Vec<Value>) -> String {
    json!({ "score": score, "reason": reason, "findings": findings }).to_string()
}

fn verdict(payout: usize, score: usize, reason: &str, findings: Vec<Value>) -> Value {
    let (decision, code) = match payout {
        0 => ("REJECT", "INCOMPLETE_SCOPE"),
        100 => ("APPROVE", "SOLVES_ISSUE"),
        _ => ("PARTIAL", "INCOMPLETE_SCOPE"),
    };
    json!({
        "findings": findings,
        "decision": decision,
        "payout_percent": payout,
        "score": score,
        "confidence": "HIGH",
        "reason_code": code,
        "reason": reason,
        "required_revision": "",
    })
}
