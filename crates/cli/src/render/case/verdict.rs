//! What validators decided on an entry.

use escrow::{Decision, Met, Verdict};
use workflow::format::words;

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
