//! Fields, quotations and sections.

use console::style;

use crate::render::text;

pub(crate) fn field(name: &str, value: impl AsRef<str>) -> String {
    format!("  {} {}", style(format!("{name:<11}")).dim(), value.as_ref())
}

/// Several values, of which the first has the name.
pub(super) fn fields(name: &str, values: impl IntoIterator<Item = String>) -> Vec<String> {
    values
        .into_iter()
        .enumerate()
        .map(|(place, value)| field(if place == 0 { name } else { "" }, value))
        .collect()
}

/// Someone's text behind a bar, so that it cannot pass for the program's own lines.
pub(super) fn quoted(text: &str) -> Vec<String> {
    text::block(text).lines().map(|line| format!("  {} {line}", style("│").dim())).collect()
}

/// Nothing, if there are no lines.
pub(crate) fn section(heading: &str, lines: Vec<String>) -> Vec<String> {
    if lines.is_empty() {
        lines
    } else {
        [vec![String::new(), style(heading).bold().to_string()], lines].concat()
    }
}
