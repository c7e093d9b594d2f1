//! The fence around everything that a user wrote.
//!
//! Inside it, a line is either a heading in square brackets, which is ours, or starts with a bar. So no text
//! can pass for a heading or for the end of the fence. The closing tag also holds a hash of what it encloses.
//!
//! Validators filter a prompt: they fold look-alike characters, delete tabs and invisible characters, and collapse
//! spaces. So spacing is written in marks that survive, and a chat token is defused in every spelling.

use alloc::string::String;
use core::ops::Range;

use alloy_primitives::{B256, keccak256};
use normalize::text::{cut, hex, join, pieces, push_all};

use crate::tokens;

/// Starts each line of a user's text.
const QUOTE: &str = "| ";
const EMPTY_LINE: &str = "|";

/// Stands for a space, unless that is alone between two words.
const SPACE: char = '·';
const TAB: char = '→';

/// The headings. Those that end in a space are followed by a number or a summary.
pub mod heading {
    pub const TITLE: &str = "CASE TITLE";
    pub const DESCRIPTION: &str = "CASE DESCRIPTION";
    pub const MILESTONE: &str = "MILESTONE";
    pub const CRITERION: &str = "CRITERION ";
    pub const SOURCE_LINK: &str = "SOURCE LINK";
    pub const SOURCE_TITLE: &str = "SOURCE TITLE";
    pub const SOURCE_TEXT: &str = "SOURCE TEXT";
    pub const SOURCE_GONE: &str = "THE SOURCE CAN NO LONGER BE READ";
    pub const SOURCE_MAY_DIFFER: &str =
        "THE SOURCE MAY HAVE CHANGED SINCE FUNDING: WHERE THEY CONFLICT, THE CASE DESCRIPTION HOLDS";
    pub const PARTS: &str = "THE WORK IS IN PARTS, WHICH ARE JUDGED TOGETHER: ";
    pub const PART: &str = "PART ";
    pub const LINK: &str = "SUBMITTED LINK";
    pub const UNREAD_LINK: &str = "SUBMITTED LINK, NOT FETCHED: IT SHOWS NOTHING";
    pub const PROOF_TEXT: &str = "PROOF TEXT";
    pub const WORKER_NOTE: &str = "WORKER'S NOTE";
    pub const PAGE: &str = "SUBMITTED PAGE";
    pub const ISSUE_TITLE: &str = "SUBMITTED ISSUE TITLE";
    pub const ISSUE_TEXT: &str = "SUBMITTED ISSUE TEXT";
    pub const COMMITS: &str = "PINNED COMMITS";
    pub const PULL_TITLE: &str = "PULL REQUEST TITLE";
    pub const PULL_DESCRIPTION: &str = "PULL REQUEST DESCRIPTION";
    pub const DIFF: &str = "DIFF: ";
    /// For every forge. The digests of verdicts on chain hold these words.
    pub const MORE_FILES: &str = "GITHUB LISTS NO MORE FILES THAN THESE: OTHERS MAY HAVE CHANGED";
    pub const FILE: &str = "FILE: ";
    pub const PREVIOUS_PATH: &str = "WAS";
    pub const PATCH: &str = "PATCH";
    pub const SURROUNDINGS: &str = "CODE AROUND THE CHANGES, WITH THE PATCH APPLIED, IN";
    pub const FROM_LINE: &str = "FROM LINE ";
    pub const STATE: &str = "PULL REQUEST STATE: ";
    pub const MOVED_ON: &str = "IT HAS OTHER COMMITS NOW, WHICH ARE NOT JUDGED";
    pub const CHECKS: &str = "CHECKS: ";
}

#[derive(Default)]
pub(crate) struct Fence(String);

impl Fence {
    /// A heading on its own. Its parts must be ours: constants and numbers.
    pub(crate) fn heading(&mut self, parts: &[&str]) {
        push_all(&mut self.0, &["[", &join(parts), "]\n"]);
    }

    /// A user's text under a heading; nothing if the text is empty.
    pub(crate) fn section(&mut self, heading: &str, text: &str) {
        if !text.is_empty() {
            self.heading(&[heading]);
            self.quote(text);
        }
    }

    pub(crate) fn quote(&mut self, text: &str) {
        self.0.push_str(QUOTE);
        let mut chars = text.chars();
        let mut previous = ' ';
        while let Some(c) = chars.next() {
            let next = chars.clone().next().unwrap_or(' ');
            match c {
                '\n' => push_all(&mut self.0, &["\n", QUOTE]),
                '\r' if next == '\n' => {}
                // Model servers read `<|name|>` as the end of a turn.
                '|' | '｜' if previous == '<' && next.is_ascii_alphabetic() => self.0.push('!'),
                _ => self.0.push(if is_unprintable(c) { '?' } else { c }),
            }
            previous = c;
        }
        self.0.push('\n');
    }

    pub(crate) fn append(&mut self, other: &Self) {
        self.0.push_str(&other.0);
    }

    /// The hash of what has been written, before its spacing is marked.
    pub(crate) fn digest(&self) -> B256 {
        keccak256(self.0.as_bytes())
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// The text for a prompt, less the whole lines in `hidden`.
    pub(crate) fn close(self, hidden: Range<usize>) -> String {
        let tag = hex(&self.digest()[..16]);
        let mut text = join(&["<untrusted-", &tag, ">\n"]);
        for part in [cut(&self.0, hidden.start), self.0.get(hidden.end..).unwrap_or("")] {
            for line in pieces(part, "\n") {
                match line.strip_prefix(QUOTE) {
                    Some(quoted) => push_marked(&mut text, quoted),
                    None => text.push_str(line),
                }
                text.push('\n');
            }
        }
        push_all(&mut text, &["</untrusted-", &tag, ">\n"]);
        text
    }
}

/// Quotes a line so that validators' filter neither takes from it nor makes a chat token of it.
fn push_marked(text: &mut String, line: &str) {
    text.push_str(if line.is_empty() { EMPTY_LINE } else { QUOTE });
    let mut chars = line.chars();
    let (mut previous, mut follows_angle) = (' ', false);
    while let Some(c) = chars.next() {
        let next = chars.clone().next().unwrap_or(' ');
        let opens_token = follows_angle && matches!(c, '|' | '｜') && !matches!(next, ' ' | '>')
            || tokens::may_open(c, chars.as_str());
        match c {
            '\t' => text.push(TAB),
            ' ' if matches!(previous, ' ' | '\t') || matches!(next, ' ' | '\t') => text.push(SPACE),
            _ if opens_token || is_spelled_out(c) => {
                push_all(text, &["<U+", &hex(&(c as u16).to_be_bytes()), ">"]);
            }
            _ => text.push(c),
        }
        // The filter may delete any character that is not ASCII, which brings its neighbours together.
        follows_angle = tokens::bracket(c) == Some('<') || follows_angle && !c.is_ascii();
        previous = c;
    }
}

/// A line of a prompt as its user wrote it; `None` if the line is ours.
pub fn unquote(line: &str) -> Option<String> {
    let mut rest = if line == EMPTY_LINE { "" } else { line.strip_prefix(QUOTE)? };
    let mut text = String::new();
    while let Some(c) = rest.chars().next() {
        let (c, length) = match c {
            SPACE => (' ', c.len_utf8()),
            TAB => ('\t', c.len_utf8()),
            _ => spelled_at_start(rest).map_or((c, c.len_utf8()), |c| (c, "<U+0000>".len())),
        };
        text.push(c);
        rest = rest.get(length..)?;
    }
    Some(text)
}

fn spelled_at_start(text: &str) -> Option<char> {
    let (digits, rest) = text.strip_prefix("<U+")?.split_at_checked(4)?;
    let c = char::from_u32(u32::from_str_radix(digits, 16).ok()?)?;
    (rest.starts_with('>') && (is_spelled_out(c) || matches!(c, '|' | '｜') || tokens::bracket(c).is_some()))
        .then_some(c)
}

/// Our own marks, and the invisible characters that would make broken code read as sound once they are filtered.
fn is_spelled_out(c: char) -> bool {
    matches!(c, SPACE | TAB | '\u{a0}' | '\u{ad}' | '\u{2000}'..='\u{200f}' | '\u{202f}' | '\u{2060}'..='\u{2064}' | '\u{feff}')
}

/// Characters that break a line unseen, reorder it, or carry text that a model reads and a juror does not.
pub fn is_unprintable(c: char) -> bool {
    matches!(
        c,
        '\0'..='\u{8}'
            | '\u{b}'..='\u{1f}'
            | '\u{7f}'..='\u{9f}'
            | '\u{2028}'..='\u{202e}'
            | '\u{2066}'..='\u{2069}'
            | '\u{e0000}'..='\u{e007f}'
    )
}
