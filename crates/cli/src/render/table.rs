//! Columns that line up.

use console::{Alignment, Term, measure_text_width, pad_str, style, truncate_str};

const GAP: &str = "  ";
/// The last column is never cut to less than this.
const NARROWEST: usize = 24;

pub(crate) struct Table {
    /// The headings come first.
    rows: Vec<Vec<String>>,
}

impl Table {
    pub(crate) fn new(headings: &[&str]) -> Self {
        Self { rows: vec![headings.iter().map(|heading| style(heading).dim().to_string()).collect()] }
    }

    /// Cells may be styled, and must already be safe to print.
    pub(crate) fn row(&mut self, cells: Vec<String>) {
        self.rows.push(cells);
    }

    /// Prints the table, or the note if it has no rows. On a terminal the last column is cut to fit.
    pub(crate) fn print_or(&self, when_empty: &str) {
        if self.rows.len() == 1 {
            return note!("{when_empty}");
        }
        let width =
            |column: usize| self.rows.iter().map(|row| measure_text_width(&row[column])).max().unwrap_or(0);
        let widths: Vec<usize> = (0..self.rows[0].len() - 1).map(width).collect();
        let used: usize = widths.iter().map(|width| width + GAP.len()).sum();
        let room = Term::stdout()
            .size_checked()
            .map(|(_, columns)| usize::from(columns).saturating_sub(used).max(NARROWEST));
        for row in &self.rows {
            let padded = row
                .iter()
                .zip(&widths)
                .map(|(cell, width)| pad_str(cell, *width, Alignment::Left, None) + GAP);
            let last = &row[widths.len()];
            let last = room.map_or(last.into(), |room| truncate_str(last, room, "…"));
            out!("{}", (padded.collect::<String>() + &last).trim_end());
        }
    }
}
