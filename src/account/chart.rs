//! Column charts, and the history of the escrow that one of them shows.

use escrow::{Score, Summary, Time, Wei};
use leptos::prelude::*;
use workflow::format::{self, brief_gen};

use crate::ui::Tone;
use crate::ui::format::moment;
use crate::ui::parts::{folded, lines, paragraph, payout_tone};

const ESCROW_COLUMNS: u64 = 32;
const SCORE_COLUMNS: usize = 30;
/// More figures than these do not fit side by side on a phone.
const LABELLED_COLUMNS: usize = 10;

struct Column {
    percent: u8,
    tone: Tone,
    /// Stands above the column.
    label: Option<String>,
    /// The column in words.
    text: String,
}

/// `top` says what height means; `span` is the time from the first column to the last.
fn chart(name: &'static str, top: String, span: (Time, Time), columns: Vec<Column>) -> AnyView {
    let column = |column: &Column| {
        view! {
            <span
                class=column.tone.class() title=column.text.clone() data-label=column.label.clone()
                style=format!("height:{}%", column.percent)
            />
        }
    };
    let list = lines(columns.iter().rev().map(|column| column.text.clone().into_any()).collect());
    view! {
        <div class="chart">
            <p class="hint">{top}</p>
            <div class="plot" role="img" aria-label=name>{columns.iter().map(column).collect_view()}</div>
            <p class="row spread hint"><span>{moment(span.0)}</span><span>{moment(span.1)}</span></p>
            {folded("The same as a list", list)}
        </div>
    }
    .into_any()
}

pub(super) fn scores(scores: &[Score]) -> AnyView {
    let scores = &scores[scores.len().saturating_sub(SCORE_COLUMNS)..];
    let Some((first, last)) = scores.first().zip(scores.last()) else {
        return paragraph("dim", "No work that this account submitted has been judged and settled yet.");
    };
    let column = |score: &Score| Column {
        percent: score.score.min(100),
        tone: payout_tone(score.score),
        label: (scores.len() <= LABELLED_COLUMNS).then(|| score.score.to_string()),
        text: format!(
            "Case #{}: {}% of {}, {}",
            score.case,
            score.score,
            format::amount(score.amount),
            moment(score.at)
        ),
    };
    chart(
        "The payout of each judged milestone, oldest first",
        "Payout in percent, for each milestone".into(),
        (first.at, last.at),
        scores.iter().map(column).collect(),
    )
}

/// What was in escrow at a time. The docket has no more than each case's first and last change, so a reward counts
/// whole from the opening, and what has been settled of it leaves at the last change.
fn held_at(cases: &[Summary], time: Time) -> Wei {
    let held = |case: &Summary| {
        if time < case.closed_at.unwrap_or(case.updated_at) { case.reward } else { case.held }
    };
    cases.iter().filter(|case| case.created_at <= time).map(held).fold(0, Wei::saturating_add)
}

pub(super) fn escrow(cases: &[Summary], now: Time) -> AnyView {
    let Some(start) = cases.iter().map(|case| case.created_at).filter(|at| *at > 0).min() else {
        return paragraph(
            "dim",
            if cases.is_empty() { "No case has been funded yet." } else { "This contract keeps no dates." },
        );
    };
    let end = cases.iter().map(|case| case.updated_at).fold(now.max(start), Time::max);
    let step = (end - start).div_ceil(ESCROW_COLUMNS - 1);
    let time = |column| start.saturating_add(step.saturating_mul(column)).min(end);
    let points: Vec<(Time, Wei)> =
        (0..ESCROW_COLUMNS).map(time).map(|time| (time, held_at(cases, time))).collect();
    let peak = points.iter().map(|point| point.1).fold(0, Wei::max);
    let column = |(time, held): (Time, Wei)| Column {
        percent: (held / peak.div_ceil(100).max(1)) as u8,
        tone: Tone::Good,
        label: None,
        text: format!("{}: {} GEN", moment(time), brief_gen(held)),
    };
    let top = format!("Full height: {} GEN", brief_gen(peak));
    view! {
        {chart("GEN in escrow over time", top, (start, end), points.into_iter().map(column).collect())}
        {paragraph("hint", "A case counts from its opening. What it has settled leaves at its last change.")}
    }
    .into_any()
}
