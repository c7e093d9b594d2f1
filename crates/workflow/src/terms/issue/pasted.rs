//! Criteria that were pasted as a table. The judge takes each line for a criterion, and would take the header and the
//! rule under it for two.

use escrow::Terms;
use escrow::limits::{CRITERIA_CHARS, MILESTONES};
use normalize::text::is_within;
use normalize::{Issue, clean_text};
use pulldown_cmark::{Event, Tag, TagEnd};

use super::markup::events;
use super::{Split, draft};

/// The milestones in text that was pasted, if it prices some. A spreadsheet's or a page's table comes with tabs.
pub fn split_pasted(text: &str) -> Option<Split> {
    let text = Some(text).filter(|text| is_within(text, CRITERIA_CHARS * MILESTONES))?;
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let (mut body, mut is_in_table) = (String::new(), false);
    for line in text.lines() {
        let is_row = line.trim().contains('\t') && !line.trim_start().starts_with('|');
        if is_row != is_in_table {
            body.push('\n');
        }
        if is_row {
            body.extend(["|", &line.replace('|', "\\|").replace('\t', "|"), "|\n"]);
        } else {
            body.extend([line, "\n"]);
        }
        if is_row && !is_in_table {
            body.extend([&"|-".repeat(line.split('\t').count()), "|\n"]);
        }
        is_in_table = is_row;
    }
    draft(&Issue { body, ..Issue::default() }).split
}

/// Rewrites the tables in all the terms' criteria, but for those that the `old` terms have already.
pub(in crate::terms) fn list_tables(terms: &mut Terms, old: Option<&Terms>) {
    let is_old = |text: &str| {
        old.is_some_and(|old| old.criteria == text || old.milestones.iter().any(|own| own.criteria == text))
    };
    for criteria in terms.milestones.iter_mut().map(|own| &mut own.criteria).chain([&mut terms.criteria]) {
        let text = clean_text(criteria);
        if text.contains('|') && is_within(&text, CRITERIA_CHARS) && !is_old(&text) {
            *criteria = tables_as_lists(&text);
        }
    }
}

/// Each row becomes an item, with every cell as it was written, after its column's name.
fn tables_as_lists(criteria: &str) -> String {
    let (mut listed, mut from) = (String::new(), 0);
    let (mut names, mut cells) = (Vec::new(), Vec::new());
    for (event, span) in events(criteria) {
        match event {
            Event::Start(Tag::Table(_)) => {
                listed.push_str(&criteria[from..span.start]);
                from = span.start;
            }
            Event::Start(Tag::TableCell) => cells.push(criteria[span].trim()),
            Event::End(TagEnd::TableHead) => names = std::mem::take(&mut cells),
            Event::End(TagEnd::TableRow) => {
                from = span.end;
                let source = criteria[span].trim();
                let filled = names.iter().zip(cells.drain(..)).filter(|(_, cell)| !cell.is_empty());
                let named =
                    filled.map(|(name, cell)| [*name, cell].join(if name.is_empty() { "" } else { ": " }));
                let named: Vec<String> = named.collect();
                // A line just under a table is parsed as a row, and a row's surplus cells are dropped.
                let bars = source.trim_matches('|').replace("\\|", "").matches('|').count();
                if !source.contains('|') || bars >= names.len() {
                    listed.extend([source, "\n"]);
                } else if !named.is_empty() {
                    listed.extend(["- ", &named.join("; "), "\n"]);
                }
            }
            _ => {}
        }
    }
    listed + &criteria[from..]
}
