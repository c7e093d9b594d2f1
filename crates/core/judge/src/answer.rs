//! Reads a model's answer. Whatever decides money must be stated exactly: nothing is guessed, rounded or defaulted.

use alloc::string::String;
use alloc::vec::Vec;

use escrow::limits::{MISSING_REQUIREMENTS, NOTE_CHARS, REASON_CHARS};
use escrow::{Confidence, Decision, Finding, Lens, Met, Reading, ReasonCode, Verdict};
use normalize::json::Json;
use normalize::text::{head, join, parse_decimal, shorten, strip_prefix_ignore_case, trim};

use crate::{Dossier, Evidence};

/// Starts the reason of a verdict that followed from a fact, for which no model was asked.
pub const FACT_LABEL: &str = "Checked in code: ";

/// The longest answer that is read, in bytes.
const MAX_ANSWER: usize = 64 << 10;

/// The verdict that an answer states. The caller checks that its parts fit together.
pub(crate) fn verdict(answer: &str, dossier: &Dossier, evidence: &Evidence) -> Option<Verdict> {
    let answer = object(answer)?;
    let decision = Decision::from_name(&only(answer, "decision")?.text()?)?;
    let confidence = answer.get("confidence");
    let findings = findings(only(answer, "findings")?, dossier, evidence)?;
    Some(Verdict {
        decision,
        score: percent(answer, "score")?,
        payout: percent(answer, "payout_percent")?,
        confidence: if confidence.is_present() {
            Confidence::from_name(&confidence.text()?)?
        } else {
            Confidence::Medium
        },
        reason_code: ReasonCode::from_name(&answer.text_at("reason_code")).unwrap_or(ReasonCode::Other),
        reason: prose(answer, "reason", REASON_CHARS),
        required_revision: match decision {
            Decision::NeedsRevision => prose(answer, "required_revision", REASON_CHARS),
            _ => String::new(),
        },
        ..with_findings(findings, dossier)
    })
}

pub(crate) fn reading(answer: &str, lens: Lens) -> Option<Reading> {
    let answer = object(answer)?;
    Some(Reading { lens, score: percent(answer, "score")?, reason: prose(answer, "reason", REASON_CHARS) })
}

/// The verdict on an empty diff, for which no model is asked.
pub(crate) fn no_changes(dossier: &Dossier) -> Verdict {
    let findings = dossier.criteria.iter().map(|criterion| finding(criterion, Met::No)).collect();
    Verdict { reason: no_changes_reason(), ..with_findings(findings, dossier) }
}

pub(crate) fn no_changes_reading(lens: Lens) -> Reading {
    Reading { lens, score: 0, reason: no_changes_reason() }
}

fn no_changes_reason() -> String {
    join(&[FACT_LABEL, "the pull request changes no files."])
}

/// A rejection with these findings, and as yet no reason.
fn with_findings(findings: Vec<Finding>, dossier: &Dossier) -> Verdict {
    let mut missing_requirements = Vec::new();
    for finding in &findings {
        if finding.met == Met::No && missing_requirements.len() < MISSING_REQUIREMENTS {
            missing_requirements.push(finding.criterion.clone());
        }
    }
    Verdict {
        decision: Decision::Reject,
        score: 0,
        payout: 0,
        confidence: Confidence::High,
        reason_code: ReasonCode::IncompleteScope,
        reason: String::new(),
        required_revision: String::new(),
        missing_requirements,
        findings,
        readings: Vec::new(),
        bonus: 0,
        digest: dossier.digest(),
    }
}

fn findings(list: Json<'_>, dossier: &Dossier, evidence: &Evidence) -> Option<Vec<Finding>> {
    let files = evidence.diff.as_ref().map_or(&[][..], |diff| &diff.files);
    let mut findings = Vec::new();
    for (at, entry) in list.items().enumerate() {
        if whole_number(entry.get("criterion"))? != at as u64 + 1 {
            return None;
        }
        let mut finding = finding(dossier.criteria.get(at)?, Met::from_name(&only(entry, "met")?.text()?)?);
        finding.note = prose(entry, "note", NOTE_CHARS);
        // A path that is not in the diff is the model's invention.
        let path = entry.text_at("file");
        if files.iter().any(|file| file.path == path) {
            finding.file = shorten(&path, NOTE_CHARS);
        }
        findings.push(finding);
    }
    Some(findings)
}

fn finding(criterion: &str, met: Met) -> Finding {
    Finding { criterion: shorten(criterion, NOTE_CHARS), met, file: String::new(), note: String::new() }
}

/// The whole answer as JSON. Many models put it in a Markdown code block; any other words around it are refused.
fn object(answer: &str) -> Option<Json<'_>> {
    if answer.len() > MAX_ANSWER {
        return None;
    }
    let answer = trim(answer);
    let code = answer
        .strip_prefix("```")
        .and_then(|rest| strip_prefix_ignore_case(rest, "json").unwrap_or(rest).strip_suffix("```"));
    Json::parse(code.unwrap_or(answer))
}

/// The value of a key that appears exactly once.
fn only<'a>(object: Json<'a>, key: &str) -> Option<Json<'a>> {
    (object.count(key) == 1).then(|| object.get(key))
}

fn percent(object: Json<'_>, key: &str) -> Option<u8> {
    whole_number(only(object, key)?).filter(|number| *number <= 100).map(|number| number as u8)
}

/// `85`, `85.0` or either in quotes. Executor v0.2 itself turns a number with a point into a string.
fn whole_number(value: Json<'_>) -> Option<u64> {
    let quoted = value.text();
    let (digits, fraction) = head(quoted.as_deref().unwrap_or(value.raw()), ".");
    parse_decimal(digits).filter(|_| fraction.bytes().all(|digit| digit == b'0'))
}

fn prose(object: Json<'_>, key: &str, characters: usize) -> String {
    shorten(trim(&object.text_at(key)), characters)
}
