//! What validators and jurors decided on an entry.

use escrow::{CaseFile, Decision, EntryFile, Met, Time, Verdict};
use workflow::format::{self, amount, words};

use super::layout::{field, quoted};
use crate::render::paint::bar;
use crate::render::text;

pub(super) const BAR: usize = 20;

pub(super) fn verdict(name: &str, verdict: &Verdict) -> Vec<String> {
    let bonus = if verdict.bonus > 0 { format!(" with a bonus of {}", verdict.bonus) } else { String::new() };
    let mut lines = vec![field(
        name,
        format!("{}, {} confidence", verdict.decision.name(), words(verdict.confidence.name())),
    )];
    lines.extend(quoted(&verdict.reason));
    for finding in &verdict.findings {
        let mark = match finding.met {
            Met::Yes => "✓ met",
            Met::No => "✗ not met",
            Met::Unclear => "? unclear",
        };
        let file = if finding.file.is_empty() { String::new() } else { format!(" [{}]", finding.file) };
        let note = if finding.note.is_empty() || finding.met == Met::Yes {
            String::new()
        } else {
            format!(": {}", finding.note)
        };
        lines.push(field(mark, text::line(&format!("{}{file}{note}", finding.criterion))));
    }
    if verdict.findings.is_empty() {
        lines
            .extend(verdict.missing_requirements.iter().map(|missing| field("Missing", text::line(missing))));
    }
    if verdict.decision == Decision::NeedsRevision {
        lines.push(field("Revise", text::line(&verdict.required_revision)));
    }
    for reading in &verdict.readings {
        let reason = Some(&reading.reason).filter(|reason| !verdict.reason.contains(*reason));
        let reason = reason.map(|reason| format!("  {}", text::line(reason))).unwrap_or_default();
        lines.push(field(&format!(" {}", words(reading.lens.name())), bar(reading.score, BAR) + &reason));
    }
    lines.push(field("Score", bar(verdict.score, BAR) + &bonus));
    lines
}

/// The entry's latest hearing, if it has had one.
pub(super) fn hearing(case: &CaseFile, entry: &EntryFile, now: Time) -> Vec<String> {
    let Some(hearing) = &entry.hearing else { return Vec::new() };
    let said_by = |account| entry.statement_by(account).map(|said| quoted(&said.text)).unwrap_or_default();
    let state = match (hearing.closed_at, hearing.ruling) {
        (None, _) => format!(
            "open, {} of 3 votes, ends {}",
            hearing.votes.len(),
            format::relative(case.hearing_ends_at(hearing), now)
        ),
        (_, Some(ruling)) => format!("the jurors ruled {ruling}%"),
        (_, None) => "closed without a ruling".into(),
    };
    let mut lines = vec![field("Hearing", state)];
    for challenge in &hearing.challenges {
        let (kind, direction) = (words(challenge.kind.name()), words(challenge.direction.name()));
        lines.push(field(
            &format!(" {kind}"),
            format!("{} wants it {direction}, bond {}", challenge.by, amount(challenge.bond)),
        ));
        lines.extend(said_by(challenge.by));
    }
    for vote in &hearing.votes {
        lines.push(field(" vote", format!("{} for {}%", vote.juror, vote.payout)));
        lines.extend(said_by(vote.juror));
    }
    lines
}
