//! A list with no header: on each line an issue, and perhaps its reward.

use normalize::text::{is_blank, list_item, trim};

use super::{Reading, check_point, has_decimal_comma, has_link, is_comment, issue_number, quoted};
use crate::input;
use crate::terms::Given;

pub(super) fn read(text: &str, reading: &mut Reading<'_>) -> Result<(), String> {
    let lines = || (1..).zip(text.lines()).map(|(number, line)| (number, bare(line)));
    let has_decimal_commas = lines()
        .filter_map(|(_, line)| split(line))
        .any(|(_, rest)| rest.contains(';') || has_decimal_comma(rest.trim_matches(is_separator)));
    for (number, line) in lines().filter(|(_, line)| !line.is_empty() && !is_comment(line)) {
        match split(line) {
            Some((link, rest)) => reading.add(number, terms(reading, link, rest, has_decimal_commas))?,
            None => reading.pass_over(number, line),
        }
    }
    Ok(())
}

fn is_separator(c: char) -> bool {
    is_blank(c) || ",;|\"".contains(c)
}

/// Without its bullet, checkbox and empty cells.
fn bare(line: &str) -> &str {
    let item = list_item(line).unwrap_or(line);
    item.strip_prefix("[ ]").unwrap_or(item).trim_matches(is_separator)
}

/// The issue and what follows it. `None` for a line that names none.
fn split(line: &str) -> Option<(&str, &str)> {
    // A Markdown link's label may have spaces.
    let from = line.find("](").filter(|_| line.starts_with('[')).unwrap_or(0);
    let end = line[from..].find(is_separator).map_or(line.len(), |at| from + at);
    let (first, rest) = line.split_at(end);
    let is_numbered = issue_number(first).is_some() && !rest.contains(char::is_alphabetic);
    let is_priced = issue_number(first).is_some() && input::amount(rest.trim_matches(is_separator)).is_ok();
    (has_link(line) || is_numbered || is_priced).then_some((first, rest))
}

fn terms(reading: &Reading<'_>, link: &str, rest: &str, has_decimal_commas: bool) -> Result<Given, String> {
    const FORM: &str = "Without a header, a line is one issue's link and then at most its reward. \
        For more columns, add a header row such as `issue,reward,title`.";
    if has_link(rest) {
        return Err(FORM.into());
    }
    let issue = Some(reading.issue(link, None).map_err(|why| format!("{}: {why}", quoted(link)))?);
    let amount = trim(rest.trim_matches(is_separator));
    if rest.starts_with(',') && !rest.contains('"') && amount.contains(',') {
        return Err(format!("{} could be one amount or two cells. {FORM}", quoted(amount)));
    }
    let read = |amount| {
        let reward = check_point(amount, has_decimal_commas).and_then(|()| input::amount(amount));
        reward.map_err(|why| format!("{}: {why} {FORM}", quoted(amount)))
    };
    let reward = Some(amount).filter(|it| !it.is_empty()).map(read).transpose()?;
    Ok(Given { issue, reward, ..Given::default() })
}
