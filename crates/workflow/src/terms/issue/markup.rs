//! What an issue's source has and its page does not show.

use pulldown_cmark::{Event, OffsetIter, Options, Parser, Tag};

pub(super) fn events(markdown: &str) -> OffsetIter<'_> {
    let options = Options::ENABLE_TASKLISTS
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH;
    Parser::new_ext(markdown, options).into_offset_iter()
}

/// The judge reads the description and the source too.
pub(super) fn uncommented(markdown: &str) -> String {
    without_block_comments(&without_inline_comments(markdown))
}

fn without_inline_comments(markdown: &str) -> String {
    let (mut kept, mut from) = (String::new(), 0);
    for (event, span) in events(markdown) {
        if matches!(event, Event::InlineHtml(html) if html.starts_with("<!--")) {
            kept.push_str(&markdown[from..span.start]);
            from = span.end;
        }
    }
    kept + &markdown[from..]
}

/// Drops the comments that start a line, outside code blocks.
fn without_block_comments(markdown: &str) -> String {
    let mut kept = String::new();
    let (mut in_code, mut in_comment) = (false, false);
    for mut line in markdown.split_inclusive('\n') {
        in_comment |= !in_code && line.trim_start().starts_with("<!--");
        if in_comment {
            let Some((_, rest)) = line.split_once("-->") else { continue };
            in_comment = false;
            line = rest.trim_start();
        }
        in_code ^= line.trim_start().starts_with("```");
        kept.push_str(line);
    }
    kept
}

/// Where a comment, tag or attribute begins that is not closed, and so may swallow the Markdown after it.
pub(super) fn left_open_at(markdown: &str) -> Option<usize> {
    let is_left_open = |html: &str| {
        let opens_tag =
            |rest: &str| rest.starts_with(|next: char| next.is_ascii_alphabetic() || "/!?".contains(next));
        let tail = html.rsplit('>').next().unwrap_or_default();
        html.rfind("<!--") > html.rfind("-->") || tail.split('<').skip(1).any(opens_tag)
    };
    let mut blocks = events(markdown).filter(|(event, _)| *event == Event::Start(Tag::HtmlBlock));
    blocks.find(|(_, span)| is_left_open(&markdown[span.clone()])).map(|(_, span)| span.start)
}

/// The tag that makes a block of HTML a heading or a fold's summary, and its words. Only bare tags are passed over,
/// since an attribute could hold anything.
pub(super) fn html_heading(html: &str) -> Option<(&str, &str)> {
    let (mut rest, mut heading) = (html.trim_start(), None);
    while let Some(tag) = rest.strip_prefix('<') {
        let (name, after) = tag.split_once('>')?;
        match name {
            "summary" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => heading = heading.or(Some(name)),
            "details" | "details open" | "/details" | "b" | "strong" => {}
            _ => return None,
        }
        rest = after.trim_start();
    }
    Some((heading?, rest.split_once('<')?.0))
}

/// Whether a character takes no room, or reorders those that do. The joiners are part of some scripts, and stay.
pub(super) fn is_unseen(c: char) -> bool {
    c.is_control() && !c.is_whitespace()
        || normalize::text::is_direction_mark(c)
        || matches!(c, '\u{ad}' | '\u{200b}' | '\u{feff}' | '\u{2060}'..='\u{2065}' | '\u{e0000}'..='\u{e01ef}')
}
