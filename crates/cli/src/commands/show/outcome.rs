//! What was handed in for a milestone, what was decided, and by whom.

use escrow::{Case, Decision, Hearing, Met, Time, Verdict};
use workflow::format::{self, amount, words};
use workflow::wording;

use super::{field, quoted};
use crate::render::paint::bar;
use crate::render::text;

const BAR: usize = 20;

pub(crate) fn outcome(case: &Case, index: usize, now: Time) -> Vec<String> {
    let milestone = &case.milestones[index];
    let mut lines = Vec::new();
    if let Some(submission) = &milestone.submission {
        let commit = submission
            .pin
            .as_ref()
            .and_then(|pin| pin.pull.as_ref())
            .map(|pull| format!(" at {:.12}", pull.head));
        let link = if submission.proof.url.is_empty() { "text" } else { &submission.proof.url };
        lines.push(field("Submitted", text::line(&format!("{link}{}", commit.unwrap_or_default()))));
        lines.extend(quoted(&submission.proof.text));
    }
    match (&milestone.verdict, &milestone.previous_verdict) {
        (Some(current), _) => lines.extend(verdict("Verdict", current)),
        (None, Some(previous)) => lines.extend(verdict("Earlier", previous)),
        (None, None) => {}
    }
    lines.extend(milestone.hearing.iter().flat_map(|open| hearing(open, now)));
    let offers = milestone.proposals.iter().filter(|_| milestone.settlement.is_none());
    lines.extend(
        offers.map(|offer| field("Offer", format!("{} would settle for {}%", offer.by, offer.payout))),
    );
    if let Some(award) = milestone.award {
        let basis = wording::basis(award.basis);
        lines.push(field("Payout", format!("{}% {basis}", bar(award.payout, BAR))));
    }
    if let Some(settlement) = &milestone.settlement {
        lines.push(field(
            "Settled",
            format!("{} paid, {} refunded", amount(settlement.paid), amount(settlement.refunded)),
        ));
    }
    lines
}

fn verdict(name: &str, verdict: &Verdict) -> Vec<String> {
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

fn hearing(hearing: &Hearing, now: Time) -> Vec<String> {
    let state = match (hearing.closed_at, hearing.ruling) {
        (None, _) => format!(
            "open, {} of 3 votes, ends {}",
            hearing.votes.len(),
            format::relative(hearing.lapses_at(), now)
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
        lines.extend(quoted(&challenge.grounds));
    }
    for vote in &hearing.votes {
        lines.push(field(" vote", format!("{} for {}%", vote.juror, vote.payout)));
        lines.extend(quoted(&vote.reason));
    }
    lines
}
