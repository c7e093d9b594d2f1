//! A plan's columns for when each milestone is due and what is handed in. Only a cell with one meaning is read.

use escrow::{EvidenceKind, Time};
use normalize::text::parse_decimal;

use super::tree::Table;
use super::words;
use crate::input;
use crate::terms::dates;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// What one row says.
#[derive(Default)]
pub(super) struct Schedule {
    /// The end of that day in UTC.
    pub(super) due: Option<Time>,
    pub(super) evidence: Option<EvidenceKind>,
    /// Each other cell of those columns, after its column's name.
    pub(super) unread: Vec<String>,
}

impl Table {
    /// One for each row. Of two columns for the same term, neither is read.
    pub(super) fn schedules(&self) -> Vec<Schedule> {
        let named =
            |is: fn(&str) -> bool| Vec::from_iter((0..self.head.len()).filter(|at| is(&self.head[*at])));
        let dues = named(words::names_due_date);
        let kinds = if self.prices_milestones() { named(words::names_evidence) } else { Vec::new() };
        let order = dates::order(self.rows.iter().filter_map(|row| Some(row.get(*dues.first()?)?.as_str())));
        let read = |row: &Vec<String>| {
            let mut own = Schedule::default();
            for at in dues.iter().chain(&kinds) {
                let Some(cell) = row.get(*at).filter(|cell| !cell.trim_matches(['-', '–', '—']).is_empty())
                else {
                    continue;
                };
                let is_read = if dues == [*at] {
                    own.due = day(cell, order);
                    own.due.is_some()
                } else if kinds == [*at] {
                    own.evidence = words::evidence_kind(cell);
                    own.evidence.is_some()
                } else {
                    false
                };
                own.unread.extend((!is_read).then(|| format!("{}: {cell}", self.head[*at])));
            }
            own
        };
        self.rows.iter().map(read).collect()
    }
}

/// A whole date. A length, a month or a quarter names no day.
fn day(cell: &str, order: Option<dates::Order>) -> Option<Time> {
    let date = spelt(cell).or_else(|| dates::standard(cell, order).ok())?;
    input::day_end(&date).ok().filter(|_| date.len() == "2027-01-31".len())
}

/// `31 March 2027` or `Mar. 31st, 2027`, as `2027-03-31`.
fn spelt(cell: &str) -> Option<String> {
    let lower = cell.to_lowercase();
    let words: Vec<&str> =
        lower.split([' ', '\u{a0}', ',', '.', '-']).filter(|word| !word.is_empty()).collect();
    let [first, second, year] = words[..] else { return None };
    let month = |word: &str| MONTHS.iter().position(|name| word.len() >= 3 && name.starts_with(word));
    let (month, day) = month(first).map(|at| (at, second)).or(month(second).map(|at| (at, first)))?;
    let day = ["st", "nd", "rd", "th"].iter().find_map(|end| day.strip_suffix(end)).unwrap_or(day);
    Some(format!("{year}-{:02}-{:02}", month + 1, parse_decimal(day)?))
}
