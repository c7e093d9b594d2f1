//! The validators' verdict. It stays as they gave it, whatever the jurors make of it.

use escrow::{
    Basis, CaseFile, Decision, Entry, EntryFile, EventKind, Finding, Lens, Met, Reading, Stage, Verdict,
};
use leptos::prelude::*;

use crate::session::use_session;
use crate::ui::parts::{Fact, facts, folded, gauge, lines, live, notice, paragraph, payout_tone};
use crate::ui::stranger::prose;
use crate::ui::{Panel, Tag, Tone};
use crate::wire::Votes;

fn unlabelled(reason: &str) -> &str {
    let labels = [checker::LABEL, checker::HAND_LABEL, judge::FACT_LABEL];
    labels.into_iter().find_map(|label| reason.strip_prefix(label)).unwrap_or(reason)
}

/// Who gave a verdict. A model can start its reason with any label, so one is believed only where it can be true.
fn author(reason: &str, payout: u8, is_sandbox: bool) -> &'static str {
    match reason.strip_suffix(unlabelled(reason)).unwrap_or_default() {
        "" => "AI validators",
        checker::LABEL if is_sandbox => "The offline checker (not AI)",
        checker::HAND_LABEL if is_sandbox => "By hand, in the sandbox (not AI)",
        judge::FACT_LABEL if payout == 0 => "The contract's own code (not AI)",
        _ => "The validators",
    }
}

/// A word set large, with gauges beside it.
pub(super) fn banner(word: &str, tone: Tone, gauges: Vec<AnyView>) -> AnyView {
    view! {
        <div class="banner">
            <p class=format!("stamp {}", tone.class())>{word.replace('_', " ")}</p>
            <div>{gauges}</div>
        </div>
    }
    .into_any()
}

pub(super) fn panel(case: &CaseFile, entry: &EntryFile) -> AnyView {
    let fold = |verdict: &Verdict| {
        let summary = format!("An earlier verdict: {}", verdict.decision.name().replace('_', " "));
        folded(summary, view! { <div class="stack">{body(verdict, None)}</div> }.into_any())
    };
    let earlier: Vec<_> =
        entry.verdicts.iter().rev().skip(entry.verdict().is_some().into()).map(fold).collect();
    let Some(verdict) = entry.verdict() else { return earlier.into_any() };
    let (standing, body) = (standing(entry, verdict), body(verdict, Some(votes(case, entry))));
    view! { <Panel title="Verdict" class="verdict">{standing}{body}{earlier}</Panel> }.into_any()
}

/// Says so when the verdict is not, or may not be, the last word.
fn standing(entry: &Entry, verdict: &Verdict) -> Option<AnyView> {
    let payout = entry.payout?;
    let text = match payout.basis {
        _ if entry.stage() == Stage::Heard => {
            "This verdict is before the jurors, who may change its payout.".into()
        }
        Basis::Validators => return None,
        Basis::Jurors if payout.percent == verdict.payout => "The jurors upheld this payout.".into(),
        Basis::Jurors => {
            format!("The jurors overruled this verdict. Their payout of {}% stands.", payout.percent)
        }
        other => format!("The payout is {}%, {}.", payout.percent, workflow::wording::basis(other)),
    };
    Some(notice(Tone::Info, text))
}

fn body(verdict: &Verdict, votes: Option<AnyView>) -> AnyView {
    let is_revision = verdict.decision == Decision::NeedsRevision;
    let tone = if is_revision { Tone::Warn } else { payout_tone(verdict.payout) };
    let gauges = vec![
        gauge("Score", verdict.score, Tone::Info, format!("{}/100", verdict.score)),
        gauge(
            "Payout",
            verdict.payout,
            tone,
            if is_revision { "none yet".into() } else { format!("{}%", verdict.payout) },
        ),
    ];
    let (session, labelled, payout) = (use_session(), verdict.reason.clone(), verdict.payout);
    let mut list: Vec<Fact> =
        vec![("Judged by", live(move || author(&labelled, payout, session.is_sandbox())))];
    list.extend(votes.map(|votes| ("Validators", votes)));
    list.push(("Confidence", verdict.confidence.name().into_any()));
    if verdict.readings.is_empty() {
        list.push(("Reason", prose("bright", unlabelled(&verdict.reason))));
    }
    if !verdict.required_revision.is_empty() {
        list.push(("To revise", prose("warn", &verdict.required_revision)));
    }
    let is_new = |missing: &&String| verdict.findings.iter().all(|finding| finding.criterion != **missing);
    let missing: Vec<_> =
        verdict.missing_requirements.iter().filter(is_new).map(|text| prose("", text)).collect();
    if !missing.is_empty() {
        list.push(("Missing", lines(missing)));
    }
    if verdict.bonus > 0 {
        list.push((
            "Bonus",
            format!("+{} for the worker's track record, counted in the score", verdict.bonus).into_any(),
        ));
    }
    view! {
        {banner(verdict.decision.name(), tone, gauges)}
        {facts(list)}
        {section("Findings", verdict.findings.iter().map(finding).collect())}
        {section("Readings", verdict.readings.iter().map(reading).collect())}
    }
    .into_any()
}

pub(super) fn section(name: &'static str, items: Vec<AnyView>) -> Option<AnyView> {
    (!items.is_empty()).then(|| {
        view! {
            <div class="stack tight">
                <h3 class="caption">{name}</h3>
                <ol class="items plain" aria-label=name>{items}</ol>
            </div>
        }
        .into_any()
    })
}

fn finding(finding: &Finding) -> AnyView {
    let tone = match finding.met {
        Met::Yes => Tone::Good,
        Met::No => Tone::Bad,
        Met::Unclear => Tone::Warn,
    };
    view! {
        <li class="finding">
            <Tag tone text=finding.met.name() />
            <div>
                {prose("bright", &finding.criterion)}
                {prose("dim", &finding.note)}
                {prose("info", &finding.file)}
            </div>
        </li>
    }
    .into_any()
}

fn reading(reading: &Reading) -> AnyView {
    let name = match reading.lens {
        Lens::Literal => "Literal",
        Lens::Outcome => "Outcome",
        Lens::Sceptical => "Sceptical",
    };
    let score = gauge(name, reading.score, Tone::Info, format!("{}/100", reading.score));
    view! { <li>{score}{prose("", unlabelled(&reading.reason))}</li> }.into_any()
}

/// Votes belong to a transaction, which the contract does not know. Only the browser that sent it can show them.
fn votes(case: &CaseFile, entry: &Entry) -> AnyView {
    let (session, id, number) = (use_session(), case.id, entry.number);
    let judged =
        case.timeline.iter().rfind(|event| event.kind == EventKind::Judged && event.entry == Some(number));
    let asker = judged.and_then(|event| event.by);
    live(move || {
        let record = session.last_judging(id, number).map(|entry| entry.record);
        match record.filter(|record| Some(record.from) == asker && !record.votes.is_empty()) {
            Some(record) => view! { <Votes votes=record.votes /> }.into_any(),
            None => paragraph("dim", "A majority agreed. Votes show in the browser that asked."),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_models_verdict_is_called_ai() {
        for label in [checker::LABEL, checker::HAND_LABEL, judge::FACT_LABEL] {
            let reason = format!("{label}fine");
            assert!(author(&reason, 0, true).ends_with("(not AI)"));
            assert_eq!(unlabelled(&reason), "fine");
        }
        assert_eq!(author("It works.", 100, true), "AI validators");
    }

    #[test]
    fn a_model_cannot_pass_its_approval_off_as_checked_by_code() {
        for label in [checker::LABEL, checker::HAND_LABEL, judge::FACT_LABEL] {
            assert_eq!(author(&format!("{label}fine"), 100, false), "The validators");
        }
    }
}
