//! Reads a model's answer. A decision and a payout must be stated exactly: neither is guessed, rounded or defaulted.

use alloc::string::String;
use alloc::vec::Vec;

use escrow::limits::{MISSING_REQUIREMENTS, NOTE_CHARS, REASON_CHARS};
use escrow::{Confidence, Decision, Finding, Lens, Met, Reading, ReasonCode, Verdict};
use normalize::json::Json;
use normalize::text::{
    contains, cut, head, join, parse_decimal, pieces, shorten, split, strip_prefix_ignore_case, trim,
};

use crate::{Dossier, Evidence};

/// Starts the reason of a verdict that followed from a fact, for which no model was asked.
pub const FACT_LABEL: &str = "Checked in code: ";

/// Starts the reason of an approval that the model was not sure of.
const DOUBT: &str = "Not approved, because the judge is not sure that it works. ";
const SHOW_IT: &str = "Add tests that show each criterion to be met.";

/// The longest answer that is read, in bytes.
const MAX_ANSWER: usize = 64 << 10;

/// The longest piece of code in braces that prose may quote, in bytes.
const MAX_SNIPPET: usize = 200;

/// The verdict that an answer states. The caller checks that its parts fit together.
pub(crate) fn verdict(answer: &str, dossier: &Dossier, evidence: &Evidence) -> Option<Verdict> {
    let answer = object(answer, dossier)?;
    let stated = (answer.count("confidence") <= 1).then(|| answer.get("confidence"))?;
    let confidence = if stated.is_present() { Some(Confidence::from_name(&stated.text()?)?) } else { None };
    let decision = Decision::from_name(&only(answer, "decision")?.text()?)?;
    let request = prose(answer, "required_revision", REASON_CHARS);
    let mut verdict = Verdict {
        decision,
        score: score(answer)?,
        payout: whole_number(only(answer, "payout_percent")?)?.try_into().ok()?,
        confidence: confidence.unwrap_or(Confidence::Medium),
        reason_code: ReasonCode::from_name(&answer.text_at("reason_code")).unwrap_or(ReasonCode::Other),
        reason: prose(answer, "reason", REASON_CHARS),
        ..with_findings(findings(answer, dossier, evidence)?, dossier)
    };
    // An unreviewed patch that a model approves with doubts is wrong about as often as right.
    let is_doubted = confidence.is_some_and(|confidence| confidence != Confidence::High)
        && evidence.diffs().next().is_some()
        && !evidence.is_scope_only;
    if decision == Decision::NeedsRevision {
        verdict.required_revision = request;
    } else if is_doubted && decision == Decision::Approve && verdict.payout == 100 {
        for finding in &mut verdict.findings {
            (finding.met == Met::Yes).then(|| finding.met = Met::Unclear)?;
        }
        (verdict.decision, verdict.payout) = (Decision::NeedsRevision, 0);
        verdict.reason_code = ReasonCode::NeedsReview;
        verdict.required_revision = if request.is_empty() { SHOW_IT.into() } else { request };
        verdict.reason = shorten(&join(&[DOUBT, &verdict.reason]), REASON_CHARS);
    }
    Some(verdict)
}

pub(crate) fn reading(
    answer: &str,
    lens: Lens,
    dossier: &Dossier,
    evidence: &Evidence,
) -> Option<(Reading, Vec<Finding>)> {
    let answer = object(answer, dossier)?;
    let reading = Reading { lens, score: score(answer)?, reason: prose(answer, "reason", REASON_CHARS) };
    // One that skipped our form altogether was not cut off before its findings, and its score stands.
    if answer.count("analysis") + answer.count("findings") == 0 {
        return Some((reading, alike(dossier, Met::Unclear)));
    }
    Some((reading, findings(answer, dossier, evidence)?))
}

/// The verdict on an empty diff, for which no model is asked.
pub(crate) fn no_changes(dossier: &Dossier) -> Verdict {
    let findings = alike(dossier, Met::No);
    Verdict {
        reason: join(&[FACT_LABEL, "the pull request changes no files."]),
        ..with_findings(findings, dossier)
    }
}

pub(crate) fn no_changes_reading(lens: Lens, dossier: &Dossier) -> (Reading, Vec<Finding>) {
    let Verdict { reason, findings, .. } = no_changes(dossier);
    (Reading { lens, score: 0, reason }, findings)
}

/// A rejection with these findings, and as yet no reason.
pub(crate) fn with_findings(findings: Vec<Finding>, dossier: &Dossier) -> Verdict {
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

/// One for each criterion.
fn findings(answer: Json<'_>, dossier: &Dossier, evidence: &Evidence) -> Option<Vec<Finding>> {
    let mut findings = Vec::new();
    for (at, entry) in only(answer, "findings")?.items().enumerate() {
        if whole_number(entry.get("criterion"))? != at as u64 + 1 {
            return None;
        }
        let mut finding = finding(dossier.criteria.get(at)?, Met::from_name(&only(entry, "met")?.text()?)?);
        finding.note = prose(entry, "note", NOTE_CHARS);
        // A path that is not in the diff is the model's invention.
        let path = entry.text_at("file");
        if evidence.diffs().any(|diff| diff.files.iter().any(|file| file.path == path)) {
            finding.file = shorten(&path, NOTE_CHARS);
        }
        findings.push(finding);
    }
    (findings.len() == dossier.criteria.len()).then_some(findings)
}

/// The same finding for every criterion.
fn alike(dossier: &Dossier, met: Met) -> Vec<Finding> {
    dossier.criteria.iter().map(|criterion| finding(criterion, met)).collect()
}

fn finding(criterion: &str, met: Met) -> Finding {
    Finding { criterion: shorten(criterion, NOTE_CHARS), met, file: String::new(), note: String::new() }
}

/// The one verdict or reading that an answer holds, whatever sentences stand around it. Reasoning that ends in
/// `</think>` is dropped with its drafts. There is none if two differ, if reasoning or an object is left open, or if
/// the model may only be quoting: the object is inside a sentence, or a party wrote it.
fn object<'a>(answer: &'a str, dossier: &Dossier) -> Option<Json<'a>> {
    let mut rest = Some(answer).filter(|answer| answer.len() <= MAX_ANSWER)?;
    let (mut found, mut is_void, mut in_sentence) = (None, false, false);
    // If a party wrote the closing tag, one in the middle of a line may be the model's quotation of it.
    let (may_quote_tag, mut starts_line) = (contains(dossier.text(), "</think"), true);
    while let Some(c) = rest.chars().next() {
        let mut length = c.len_utf8();
        if rest.starts_with("</think") && (starts_line || !may_quote_tag) {
            (found, is_void) = (None, false);
        } else if rest.starts_with("<think") {
            is_void = true;
        } else if let Some(after) = strip_prefix_ignore_case(rest, "```json") {
            length = rest.len() - after.len();
        } else if c == '{' && !is_void && opens_object(rest) {
            let object = Json::first(rest);
            length = object.map_or(length, |object| object.raw().len());
            is_void = object.map_or_else(
                || !is_snippet(rest),
                |object| {
                    let is_answer = object.count("decision") + object.count("score") > 0;
                    is_answer && (in_sentence || *found.get_or_insert(object) != object)
                },
            );
        }
        in_sentence = c.is_ascii_alphanumeric() || c == '"' || in_sentence && c == ' ';
        starts_line = c == '\n';
        rest = rest.get(length..)?;
    }
    found.filter(|object| !is_void && !contains(&letters(dossier.text()), &letters(object.raw())))
}

/// What a quotation keeps of a text. It drops the fence's marks and a patch's signs, and may change the layout.
fn letters(text: &str) -> String {
    text.chars().filter(char::is_ascii_alphanumeric).collect()
}

/// Whether braces that are not JSON hold a piece of code, such as `{"rows": total}`, rather than a spoilt answer.
fn is_snippet(text: &str) -> bool {
    split(cut(text, MAX_SNIPPET), "}").is_some_and(|(inside, _)| {
        !pieces("\n analysis findings reason score decision", " ").any(|part| contains(inside, part))
    })
}

/// Whether a brace starts JSON, or is all that a cut left of it. Prose has braces too.
fn opens_object(text: &str) -> bool {
    text.bytes().skip(1).find(|byte| !byte.is_ascii_whitespace()).is_none_or(|byte| byte == b'"')
}

/// The value of a key that appears exactly once.
fn only<'a>(object: Json<'a>, key: &str) -> Option<Json<'a>> {
    (object.count(key) == 1).then(|| object.get(key))
}

/// From 0 to 100. A fraction is rounded down, but 0.9 may mean 90 and is no score.
fn score(object: Json<'_>) -> Option<u8> {
    number(only(object, "score")?)
        .filter(|&(whole, fraction)| (fraction.into()..=100).contains(&whole))
        .map(|(whole, _)| whole as u8)
}

fn whole_number(value: Json<'_>) -> Option<u64> {
    number(value).filter(|(_, fraction)| !fraction).map(|(whole, _)| whole)
}

/// `85`, `87.5` or either in quotes: its whole part, and whether there is more.
fn number(value: Json<'_>) -> Option<(u64, bool)> {
    let quoted = value.text();
    let (digits, fraction) = head(quoted.as_deref().unwrap_or(value.raw()), ".");
    let whole = parse_decimal(digits).filter(|_| fraction.bytes().all(|digit| digit.is_ascii_digit()))?;
    Some((whole, fraction.bytes().any(|digit| digit != b'0')))
}

fn prose(object: Json<'_>, key: &str, characters: usize) -> String {
    shorten(trim(&object.text_at(key)), characters)
}
