//! Makes anyone's text safe to print: it cannot move the cursor, restyle or reorder the terminal.

use normalize::text::is_direction_mark;

/// Control characters, and the marks that reorder or break a line.
pub(crate) fn is_unsafe(c: char) -> bool {
    c.is_control() || is_direction_mark(c) || matches!(c, '\u{2028}' | '\u{2029}')
}

/// `text` with its lines and tabs kept, and every other control character shown as `�`.
pub(crate) fn block(text: &str) -> String {
    let safe = |c| if is_unsafe(c) && c != '\n' && c != '\t' { char::REPLACEMENT_CHARACTER } else { c };
    text.replace("\r\n", "\n").chars().map(safe).collect()
}

/// `text` on one line.
pub(crate) fn line(text: &str) -> String {
    block(text).replace(['\n', '\t'], " ")
}
