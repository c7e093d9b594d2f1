//! A table's rows as criteria, or as milestones with prices.

use normalize::text::{is_within, shorten};

use super::price::Price;
use super::tree::Table;
use super::words;

/// A column's name is repeated in every row.
const NAME_CHARS: usize = 60;

#[derive(Clone, PartialEq, Eq)]
enum Column {
    Number,
    Price,
    Status,
    Schedule,
    /// With what goes before each of its cells.
    Work(String),
}

pub(super) struct Row<'a> {
    /// The milestone that it names by a number.
    pub(super) number: Option<String>,
    /// Its first cell of work.
    pub(super) title: &'a str,
    /// All its cells of work.
    pub(super) text: String,
    pub(super) price: Option<Price>,
    pub(super) is_total: bool,
    pub(super) is_done: bool,
}

impl Table {
    pub(super) fn lists_milestones(&self) -> bool {
        self.head.iter().take(2).any(|name| words::names_milestones(name))
    }

    pub(super) fn lists_criteria(&self) -> bool {
        self.head.iter().any(|name| words::names_criteria(name))
    }

    /// Whether a column holds what each row pays.
    pub(super) fn is_priced(&self) -> bool {
        self.columns(true).contains(&Column::Price)
    }

    /// In any other table, a column of evidence says what the work has to show.
    pub(super) fn prices_milestones(&self) -> bool {
        self.lists_milestones() && self.head.iter().any(|name| names_price(name))
    }

    /// In a plan, prices and dates are not work. Anywhere else they may be what the work has to show.
    pub(super) fn read(&self, is_plan: bool) -> Vec<Row<'_>> {
        let columns = self.columns(is_plan);
        self.rows.iter().map(|cells| row(&columns, cells)).collect()
    }

    fn columns(&self, is_plan: bool) -> Vec<Column> {
        let has_kinds = self.prices_milestones();
        let column = |(at, name): (usize, &String)| {
            let mut cells = self.rows.iter().filter_map(|row| row.get(at));
            let is_short = is_within(name, NAME_CHARS);
            if is_short && at == 0 && words::names_numbers(name) && cells.clone().all(|cell| cell.len() <= 8)
                || at == 0 && is_plan && cells.all(|cell| is_index(cell) || words::is_total(cell))
            {
                Column::Number
            } else if is_plan && names_price(name) {
                Column::Price
            } else if is_short && is_plan && words::names_status(name) {
                Column::Status
            } else if is_short
                && is_plan
                && (words::is_schedule(name) || has_kinds && words::names_evidence(name))
            {
                Column::Schedule
            } else {
                Column::Work(if is_short && words::is_generic(name) {
                    String::new()
                } else {
                    shorten(name, NAME_CHARS)
                })
            }
        };
        self.head.iter().enumerate().map(column).collect()
    }
}

fn names_price(column: &str) -> bool {
    is_within(column, NAME_CHARS) && (words::is_pay(column) || column == "%")
}

/// Such as `2`, `0a.`, `M2` or `Milestone 2`.
fn is_index(cell: &str) -> bool {
    words::milestone_number(cell).is_some_and(|number| cell.split(' ').skip(1).eq([number]))
        || cell.len() <= 4
            && (cell.is_empty() || cell.trim_start_matches('M').starts_with(|c: char| c.is_ascii_digit()))
}

fn row<'a>(columns: &[Column], cells: &'a [String]) -> Row<'a> {
    let is_total = cells.iter().any(|cell| is_within(cell, NAME_CHARS) && words::is_total(cell));
    let mut row = Row { number: None, title: "", text: String::new(), price: None, is_total, is_done: false };
    let mut is_title_alone = false;
    for (column, cell) in columns.iter().zip(cells).filter(|(_, cell)| !cell.trim_matches('-').is_empty()) {
        match column {
            Column::Number => {
                row.number =
                    words::milestone_number(cell).or_else(|| Some(cell.trim_end_matches('.').to_lowercase()))
            }
            // Where there are several, as with a rate and a total, the last is the row's own.
            Column::Price => row.price = Price::of(cell).or_else(|| Price::within(cell)),
            Column::Status => row.is_done = words::says_done(cell),
            Column::Schedule => {}
            Column::Work(name) => {
                if row.text.is_empty() {
                    (row.title, is_title_alone) = (cell, name.is_empty());
                    row.number = row.number.or_else(|| words::milestone_number(cell));
                } else {
                    row.text.truncate(words::unstopped(&row.text).len());
                    row.text.push_str(if std::mem::take(&mut is_title_alone) { ": " } else { "; " });
                }
                row.text.extend([name.as_str(), if name.is_empty() { "" } else { ": " }, cell]);
            }
        }
    }
    row
}
