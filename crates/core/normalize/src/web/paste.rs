//! Finds the one link in pasted text.

use super::link_error::LinkError;
use crate::text::{contains, head, is_blank, split, trim};

/// The most bytes of pasted text that are searched for a link.
const MAX_PASTE: usize = 4000;

/// The link in `text`, without the Markdown, brackets, quotes or sentence around it.
pub(crate) fn bare_link(text: &str) -> Result<&str, LinkError> {
    if text.len() > MAX_PASTE {
        return Err(LinkError::TooLong);
    }
    let text = trim(text);
    if text.is_empty() {
        return Err(LinkError::Empty);
    }
    // A Markdown label can say anything; the target is where the link leads.
    let text = match split(text, "](") {
        Some((before, target)) => {
            let label_holds_all_other_links =
                !contains(head(before, "[").0, "://") && !contains(target, "](");
            if !label_holds_all_other_links {
                return Err(LinkError::Several);
            }
            target
        }
        None => text,
    };
    let mut found = None;
    for word in text.split(is_blank).map(unwrap).filter(|word| looks_like_link(word)) {
        if found.is_some_and(|first| first != word) {
            return Err(LinkError::Several);
        }
        found = Some(word);
    }
    match found {
        Some(link) => Ok(link),
        None if text.chars().any(is_blank) => Err(LinkError::NotALink),
        None => Ok(unwrap(text)),
    }
}

fn looks_like_link(word: &str) -> bool {
    split(word, "/")
        .is_some_and(|(start, rest)| contains(start, ".") || contains(start, ":") || contains(rest, "#"))
}

fn unwrap(word: &str) -> &str {
    let count = |text: &str, bracket: u8| text.bytes().filter(|byte| *byte == bracket).count();
    let mut chars = word.chars();
    while chars.clone().next().is_some_and(|c| is_quote(c) || matches!(c, '<' | '(' | '[' | '{')) {
        chars.next();
    }
    // A closing bracket belongs to the link when the link opened it, as in `/wiki/Rust_(fungus)`.
    let mut unopened = count(chars.as_str(), b')').saturating_sub(count(chars.as_str(), b'('));
    loop {
        let link = chars.as_str();
        match chars.next_back() {
            Some(')') if unopened > 0 => unopened -= 1,
            Some('>' | ']' | '}' | '.' | ',' | ';' | ':' | '!' | '?') => {}
            Some(c) if is_quote(c) => {}
            _ => return link,
        }
    }
}

fn is_quote(c: char) -> bool {
    matches!(c, '"' | '\'' | '`' | '*' | '\u{2018}'..='\u{201e}' | '«' | '»')
}
