//! A table with a header, in any of the ways that spreadsheets save one.

use std::cmp::Reverse;

use escrow::Wei;
use normalize::text::{parse_decimal, trim};
use toml::de::DeValue;

use super::{
    Reading, check_point, columns, dates, has_decimal_comma, has_link, is_comment, issue_number, quoted,
};
use crate::format::amount;
use crate::input;
use crate::terms::{Given, file};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// How many rows from the top the header is looked for.
const HEADER_WITHIN: usize = 50;
const TOTALS: [&str; 12] = [
    "total",
    "totals",
    "grand total",
    "subtotal",
    "sub total",
    "sum",
    "summe",
    "gesamt",
    "totaal",
    "totale",
    "somme",
    "suma",
];

struct Record {
    line: usize,
    /// Trimmed.
    cells: Vec<String>,
}

pub(super) struct Header {
    delimiter: u8,
    record: Record,
    /// For each column.
    terms: Vec<Option<&'static str>>,
}

/// Those that have any text.
fn records(text: &str, delimiter: u8) -> impl Iterator<Item = Record> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    // Text in memory is valid, and rows may have any length, so none fails.
    let records = reader.into_records().flatten().map(|record| {
        let (line, start) = record.position().map_or((1, 0), |at| (at.line() as usize, at.byte() as usize));
        let empty_lines = text.as_bytes()[start..].iter().take_while(|byte| **byte == b'\n').count();
        Record { line: line + empty_lines, cells: record.iter().map(|cell| trim(cell).to_owned()).collect() }
    });
    records.filter(|record| record.first().is_some())
}

/// The row near the top that names the most terms, with the delimiter that makes it do so.
pub(super) fn find(text: &str) -> Option<Header> {
    let headers = DELIMITERS.into_iter().flat_map(|delimiter| {
        records(text, delimiter).take(HEADER_WITHIN).map(move |record| Header {
            delimiter,
            terms: record.cells.iter().map(|cell| columns::term(cell)).collect(),
            record,
        })
    });
    let rank = |it: &Header| {
        (Reverse(it.terms.iter().flatten().count()), Reverse(it.record.cells.len()), it.record.line)
    };
    let names_work =
        |it: &Header| it.terms.iter().any(|term| matches!(term, Some("issue" | "title" | "source")));
    let is_header = |it: &Header| names_work(it) && !it.record.cells.iter().any(|cell| has_link(cell));
    let header = headers.filter(is_header).min_by_key(rank)?;
    // A lone "Issues" is as much the title of a list of links, which may have rewards after them.
    (header.record.cells.len() > 1 || header.terms != [Some("issue")]).then_some(header)
}

pub(super) fn read(text: &str, header: &Header, reading: &mut Reading<'_>) -> Result<(), String> {
    header.check(reading)?;
    // A quote that is never closed swallows every later row, and so this one too.
    let mut all: Vec<Record> = records(&format!("{text}\n\0"), header.delimiter).collect();
    if let Some(last) = all.pop().filter(|last| last.cells != ["\0"]) {
        return Err(format!("A quote in the row on line {} is never closed.", last.line));
    }
    all.retain(|record| {
        !record.first().is_some_and(is_comment) && !record.is_rule() && !header.is_repeated_by(record)
    });
    let (above, rows) = all.split_at(all.partition_point(|record| record.line < header.record.line));
    for record in above.iter().filter(|it| it.cells.iter().any(|cell| normalize::parse_issue(cell).is_ok())) {
        reading.add(record.line, Err("It has an issue, and is above the header. Move it below.".into()))?;
    }

    let column = |term| rows.iter().map(move |record| header.cell(record, term));
    let table = Table {
        header,
        has_decimal_commas: header.delimiter == b';' || column("reward").any(has_decimal_comma),
        date_order: dates::order(column("deadline")),
    };
    let mut sums = Sums::default();
    for (index, record) in rows.iter().enumerate() {
        let reward = input::amount(header.cell(record, "reward")).ok();
        match table.kind(record, reward, &sums, index + 1 == rows.len()) {
            RowKind::Remark => reading.pass_over(record.line, record.first().unwrap_or_default()),
            RowKind::Total => {
                if let Some(said) = reward.filter(|said| !sums.has(*said)) {
                    let (line, said, sum) = (record.line, amount(said), amount(sums.all));
                    reading.list.notes.push(format!(
                        "Line {line} gives a total of {said}, but the rewards above it make {sum}."
                    ));
                }
                sums.group = 0;
            }
            RowKind::Unclear => {
                let why =
                    "Its reward is the sum of those above. Delete it if it is a total, or else move it up.";
                reading.add(record.line, Err(why.into()))?;
            }
            RowKind::Case => {
                sums.add(reward.unwrap_or(0));
                reading.add(record.line, table.terms(record, reading))?;
            }
        }
    }
    Ok(())
}

impl Record {
    /// As under the header of a Markdown table.
    fn is_rule(&self) -> bool {
        self.cells.iter().all(|cell| cell.chars().all(|c| "-=:".contains(c)))
    }

    fn first(&self) -> Option<&str> {
        self.cells.iter().map(String::as_str).find(|cell| !cell.is_empty())
    }
}

impl Header {
    fn check(&self, reading: &mut Reading<'_>) -> Result<(), String> {
        let (mut unread, line) = (Vec::new(), self.record.line);
        for (index, (heading, term)) in self.record.cells.iter().zip(&self.terms).enumerate() {
            if let Some(first) = term.and_then(|term| self.column(term)).filter(|first| *first < index) {
                let (first, second) = (quoted(&self.record.cells[first]), quoted(heading));
                return Err(format!("On line {line}, {first} and {second} name the same term. Rename one."));
            }
            if columns::is_other_reward(heading) && self.column("reward").is_none() {
                let heading = quoted(heading);
                return Err(format!(
                    "Rewards are in GEN. If that is what {heading} on line {line} holds, call it `reward`."
                ));
            }
            unread.extend((term.is_none() && !heading.is_empty()).then(|| quoted(heading)));
        }
        if !unread.is_empty() {
            reading
                .list
                .notes
                .push(format!("These columns are no terms, and are left out: {}", unread.join(", ")));
        }
        Ok(())
    }

    fn column(&self, term: &str) -> Option<usize> {
        self.terms.iter().position(|own| *own == Some(term))
    }

    fn cell<'a>(&self, record: &'a Record, term: &str) -> &'a str {
        self.column(term).and_then(|index| record.cells.get(index)).map_or("", String::as_str)
    }

    fn is_repeated_by(&self, record: &Record) -> bool {
        record.cells == self.record.cells
    }

    /// Whether a delimiter outside quotes has split one of its cells, as a decimal comma does.
    fn is_outgrown_by(&self, record: &Record) -> bool {
        let named = self.record.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        let next = self.column("reward").map(|index| index + 1).filter(|_| self.delimiter == b',');
        let has_split_reward = next.is_some_and(|next| {
            let is_digits = record.cells.get(next).is_some_and(|cell| parse_decimal(cell).is_some());
            is_digits && (next == named || record.cells.len() > self.terms.len())
        });
        has_split_reward || record.cells.iter().skip(self.terms.len()).any(|cell| !cell.is_empty())
    }
}

/// Of the rewards so far.
#[derive(Default)]
struct Sums {
    count: usize,
    all: Wei,
    /// Since the last total.
    group: Wei,
}

impl Sums {
    fn add(&mut self, reward: Wei) {
        *self = Self {
            count: self.count + 1,
            all: self.all.saturating_add(reward),
            group: self.group.saturating_add(reward),
        };
    }

    fn has(&self, sum: Wei) -> bool {
        [self.all, self.group].contains(&sum)
    }
}

enum RowKind {
    Case,
    Total,
    /// It could be either.
    Unclear,
    /// A heading or a footnote.
    Remark,
}

struct Table<'a> {
    header: &'a Header,
    has_decimal_commas: bool,
    date_order: Option<dates::Order>,
}

impl Table<'_> {
    fn kind(&self, record: &Record, reward: Option<Wei>, sums: &Sums, is_last: bool) -> RowKind {
        let cell = |term| self.header.cell(record, term);
        let is_linked =
            record.cells.iter().any(|cell| has_link(cell)) || issue_number(cell("issue")).is_some();
        if is_linked || !cell("criteria").is_empty() {
            return RowKind::Case;
        }
        let (is_sum, is_titled) = (reward.is_some_and(|it| sums.has(it)), !cell("title").is_empty());
        let is_alone = record.cells.iter().filter(|cell| !cell.is_empty()).count() == 1;
        let has_titles_only = self.header.terms == [Some("title")];
        match record.first() {
            Some(label) if is_total(label) => RowKind::Total,
            _ if is_sum && !is_titled && cell("issue").is_empty() => RowKind::Total,
            _ if is_sum && is_last && sums.count > 1 => RowKind::Unclear,
            _ if cell("reward").is_empty() && (!is_titled || (is_alone && !has_titles_only)) => {
                RowKind::Remark
            }
            _ => RowKind::Case,
        }
    }

    fn terms(&self, record: &Record, reading: &Reading<'_>) -> Result<Given, String> {
        if self.header.is_outgrown_by(record) {
            return Err("It has more cells than the header. Put a cell that has the delimiter in it, such as 1,5, in quotes.".into());
        }
        let mut given = Given::default();
        let columns = self.header.terms.iter().zip(&self.header.record.cells).zip(&record.cells);
        for ((term, heading), cell) in columns.filter(|(_, cell)| !cell.is_empty()) {
            let Some(term) = *term else { continue };
            let text = match term {
                "issue" => {
                    reading.issue(cell, Some(self.header.cell(record, "repo")).filter(|it| !it.is_empty()))
                }
                "reward" => check_point(cell, self.has_decimal_commas).map(|()| cell.clone()),
                "deadline" => dates::standard(cell, self.date_order),
                _ => Ok(cell.clone()),
            };
            let set = |text: String| match term {
                "checks" => text
                    .lines()
                    .try_for_each(|name| file::set(&mut given, term, &DeValue::String(name.into()))),
                _ => file::set(&mut given, term, &DeValue::String(text.into())),
            };
            text.and_then(set).map_err(|why| format!("{heading} {}: {why}", quoted(cell)))?;
        }
        Ok(given)
    }
}

/// `Total`, `TOTAL:` or `Sum (3 issues)`.
fn is_total(label: &str) -> bool {
    let label = label.split(['(', ':']).next().unwrap_or_default().to_lowercase();
    let words: Vec<&str> =
        label.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    TOTALS.contains(&words.join(" ").as_str())
}
