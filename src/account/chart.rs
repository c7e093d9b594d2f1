//! Column charts of an account's scores and of its money.

use escrow::{Score, Time};
use leptos::prelude::*;
use workflow::format::{self, signed_gen};

use crate::ui::Tone;
use crate::ui::elsewhere::{case_link, case_name};
use crate::ui::format::moment;
use crate::ui::parts::{folded, lines, paragraph, payout_tone};

const NET_COLUMNS: usize = 32;
const SCORE_COLUMNS: usize = 30;
/// More figures than these do not fit side by side on a phone.
const LABELLED_COLUMNS: usize = 10;

struct Column {
    /// Where it starts and how tall it is, in percent of the chart's height.
    bottom: u8,
    percent: u8,
    tone: Tone,
    /// Stands above the column.
    label: Option<String>,
    /// The column in words.
    text: String,
    /// The same for the list, if it leads somewhere.
    link: Option<AnyView>,
}

/// `top` says what height means; `span` is the time from the first column to the last; `zero` is the
/// height of the axis, in percent.
fn chart(name: &'static str, top: String, zero: u8, span: (Time, Time), columns: Vec<Column>) -> AnyView {
    let column = |column: &Column| {
        view! {
            <span
                class=column.tone.class() title=column.text.clone() data-label=column.label.clone()
                style=format!("bottom:{}%;height:{}%", column.bottom, column.percent)
            />
        }
    };
    let plot = columns.iter().map(column).collect_view();
    let line = |column: Column| column.link.unwrap_or_else(|| column.text.into_any());
    let list = lines(columns.into_iter().rev().map(line).collect());
    view! {
        <div class="chart">
            <p class="hint">{top}</p>
            <div class="plot" role="img" aria-label=name style=format!("--zero:{zero}%")>{plot}</div>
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
    let column = |score: &Score| {
        let case = case_name(score.contract, score.case);
        let rest =
            format!(": {}% of {}, {}", score.score, format::brief_amount(score.amount), moment(score.at));
        Column {
            bottom: 0,
            percent: score.score.min(100),
            tone: payout_tone(score.score),
            label: (scores.len() <= LABELLED_COLUMNS).then(|| score.score.to_string()),
            text: case + &rest,
            link: Some(vec![case_link(score.contract, score.case), rest.into_any()].into_any()),
        }
    };
    chart(
        "The payout of each judged milestone, oldest first",
        "Payout in percent, for each milestone".into(),
        0,
        (first.at, last.at),
        scores.iter().map(column).collect(),
    )
}

/// The running sum after each moment at which it changed, oldest first. Of many it keeps evenly spaced ones,
/// and always the last.
fn running_sums(changes: impl Iterator<Item = (Time, i128)>) -> Vec<(Time, i128)> {
    let mut sums = Vec::<(Time, i128)>::new();
    for (at, change) in changes.filter(|(_, change)| *change != 0) {
        let before = sums.last().map_or(0, |last| last.1);
        sums.pop_if(|last| last.0 == at);
        sums.push((at, before.saturating_add(change)));
    }
    let step = sums.len().div_ceil(NET_COLUMNS).max(1);
    sums.into_iter().rev().step_by(step).rev().collect()
}

/// What an account has got less what it has put in, from the changes that its ledger's lines make.
pub(super) fn net(changes: impl Iterator<Item = (Time, i128)>) -> Option<AnyView> {
    let sums = running_sums(changes);
    // One column would only repeat the total.
    let [(first, _), .., (last, _)] = sums[..] else { return None };
    let (low, high) = sums.iter().fold((0, 0), |(low, high), (_, sum)| (low.min(*sum), high.max(*sum)));
    let cell = high.abs_diff(low).div_ceil(100).max(1);
    let column = |(at, sum): (Time, i128)| Column {
        bottom: (sum.min(0).abs_diff(low) / cell) as u8,
        percent: (sum.unsigned_abs() / cell) as u8,
        tone: if sum < 0 { Tone::Warn } else { Tone::Good },
        label: None,
        text: format!("{}: {} GEN", moment(at), signed_gen(sum)),
        link: None,
    };
    let top = format!("Net after each movement, from {} to {} GEN", signed_gen(low), signed_gen(high));
    Some(chart(
        "The net sum, oldest first",
        top,
        (low.unsigned_abs() / cell) as u8,
        (first, last),
        sums.into_iter().map(column).collect(),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lines_of_one_call_make_one_column() {
        let changes = [(1, -10), (2, 0), (3, 4), (3, 7)];
        assert_eq!(running_sums(changes.into_iter()), [(1, -10), (3, 1)]);
    }

    #[test]
    fn a_long_history_fits_and_ends_at_the_total() {
        let sums = running_sums((1..=1000).map(|at| (at, 2)));
        assert!(sums.len() <= NET_COLUMNS && sums.is_sorted());
        assert_eq!(sums.last(), Some(&(1000, 2000)));
    }
}
