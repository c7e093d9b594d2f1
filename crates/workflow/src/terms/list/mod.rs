//! A list of cases to fund: a table as a spreadsheet saves it, or one issue's link to a line.

mod columns;
mod links;
mod table;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use escrow::Summary;
use normalize::text::{parse_decimal, shorten, trim};

use super::dates;
use super::given::{Given, Source};

pub const MOST_ROWS: usize = 1000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct List {
    pub rows: Vec<Row>,
    /// What is wrong, by line. A list with any funds nothing.
    pub problems: BTreeMap<usize, String>,
    /// What was left out, for the funder to see.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// Where it starts in the file, from 1.
    pub line: usize,
    pub work: Work,
    pub given: Given,
}

/// What tells one of a funder's cases from another, both in a list and on the docket.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Work {
    /// The canonical link to its issue or pull request.
    Source(String),
    /// With neither: its title, whatever its spacing and letter case.
    Title(String),
}

impl Work {
    pub fn of(row: &Summary) -> Self {
        if row.source_url.is_empty() {
            Self::titled(&row.title)
        } else {
            Self::Source(row.source_url.clone())
        }
    }

    fn of_given(given: &Given) -> Option<Self> {
        let source = given.source.as_ref().filter(|it| it.kind.is_on_forge()).map(|it| &it.url);
        let link = given.issue.as_ref().or(source).cloned();
        link.map(Self::Source).or(given.title.as_deref().map(Self::titled))
    }

    fn titled(title: &str) -> Self {
        Self::Title(trim(title).split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase())
    }
}

/// Reads a list. `defaults` fill in whatever a row leaves out. An `Err` is about the file as a whole.
pub fn from_list(text: &str, defaults: &Given) -> Result<List, String> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let mut reading = Reading { defaults, list: List::default(), seen: BTreeMap::new() };
    match table::find(&text) {
        Some(header) => table::read(&text, &header, &mut reading)?,
        None => links::read(&text, &mut reading)?,
    }
    if reading.list.rows.is_empty() && reading.list.problems.is_empty() {
        return Err("It lists no case. Give one issue's link to a line, or a table whose header has `issue` or `title`, and `reward`.".into());
    }
    Ok(reading.list)
}

struct Reading<'a> {
    defaults: &'a Given,
    list: List,
    /// The line of each row so far.
    seen: BTreeMap<Work, usize>,
}

impl Reading<'_> {
    /// Takes a row's own terms, or what is wrong with them. It fails once the list is too long.
    fn add(&mut self, line: usize, own: Result<Given, String>) -> Result<(), String> {
        if self.list.rows.len() + self.list.problems.len() == MOST_ROWS {
            return Err(format!("A list may have at most {MOST_ROWS} rows. Split it into several files."));
        }
        match own.and_then(|own| self.row(line, own)) {
            Ok(row) => self.list.rows.push(row),
            Err(problem) => drop(self.list.problems.insert(line, problem)),
        }
        Ok(())
    }

    fn row(&mut self, line: usize, own: Given) -> Result<Row, String> {
        if own.issue.is_some() && own.source.is_some() {
            return Err("Give an issue or a source, not both.".into());
        }
        let work = Work::of_given(&own).ok_or("It has neither an issue nor a title.")?;
        let first = *self.seen.entry(work.clone()).or_insert(line);
        match work {
            _ if first == line => Ok(Row { line, work, given: own.or(self.defaults.clone()) }),
            Work::Source(_) => Err(format!("Line {first} has the same link. Keep one of them.")),
            Work::Title(_) => Err(format!("Line {first} has the same title. Give each case its own.")),
        }
    }

    fn pass_over(&mut self, line: usize, text: &str) {
        self.list.notes.push(format!("Line {line} is no case, and is left out: {}", quoted(text)));
    }

    /// Where the repository is known, an issue's number is enough.
    fn issue(&self, text: &str, own_repo: Option<&str>) -> Result<String, String> {
        match (issue_number(text), own_repo.or(self.defaults.repo.as_deref())) {
            (Some(number), Some(repo)) => {
                Source::issue_link(&format!("{}#{number}", crate::input::repository(repo)?))
            }
            (Some(_), None) => Err("Give the issue's whole link, or name its repository.".into()),
            (None, _) => Source::issue_link(text),
        }
    }
}

fn issue_number(text: &str) -> Option<u64> {
    parse_decimal(trim(text).trim_start_matches('#'))
}

/// Whether it was meant as a link, even if it is not a good one.
fn has_link(text: &str) -> bool {
    let is_short_link = |word: &str| {
        let number = word.split_once('/').and_then(|(_, rest)| rest.split_once(['#', '!']));
        number.is_some_and(|(_, number)| number.starts_with(|c: char| c.is_ascii_digit()))
    };
    let has_host =
        ["github.com", "gitlab.com", "codeberg.org"].iter().any(|host| text.to_lowercase().contains(host));
    text.contains("://") || has_host || text.split(' ').any(is_short_link)
}

fn is_comment(text: &str) -> bool {
    trim(text)
        .strip_prefix('#')
        .is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()) && !rest.is_empty())
}

/// In a file with decimal commas, a point before three digits may group thousands.
fn check_point(amount: &str, has_decimal_commas: bool) -> Result<(), String> {
    let number = amount.trim_matches(|c: char| !c.is_ascii_digit());
    let could_be_thousands = number.split_once('.').is_some_and(|(whole, rest)| {
        let is_group = rest.len() == 3 && parse_decimal(rest).is_some();
        is_group && whole.len() <= 3 && !whole.starts_with('0')
    });
    if could_be_thousands && has_decimal_commas {
        return Err(
            "That point could mark thousands or decimals. Leave it out (1500), or add a digit (1.5000)."
                .into(),
        );
    }
    Ok(())
}

fn has_decimal_comma(amount: &str) -> bool {
    amount.rfind(',') > amount.rfind('.') && amount.matches(',').count() == 1
}

fn quoted(text: &str) -> String {
    format!("`{}`", shorten(trim(text), 60))
}
