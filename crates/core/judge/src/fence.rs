//! The fence around everything that a user wrote.
//!
//! Inside it, a line is either a heading in square brackets, which is ours, or starts with [`QUOTE`]. So no text
//! can pass for a heading or for the end of the fence. The closing tag also holds a hash of what it encloses.

use alloc::string::String;

use alloy_primitives::{B256, keccak256};
use normalize::text::{hex, join, push_all};

/// Starts each line of a user's text.
pub const QUOTE: &str = "| ";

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
    pub const MORE_FILES: &str = "GITHUB LISTS NO MORE FILES THAN THESE: OTHERS MAY HAVE CHANGED";
    pub const FILE: &str = "FILE: ";
    pub const PREVIOUS_PATH: &str = "WAS";
    pub const PATCH: &str = "PATCH";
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

    pub(crate) fn digest(&self) -> B256 {
        keccak256(self.0.as_bytes())
    }

    pub(crate) fn close(self) -> String {
        let tag = hex(&self.digest()[..16]);
        join(&["<untrusted-", &tag, ">\n", &self.0, "</untrusted-", &tag, ">\n"])
    }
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
