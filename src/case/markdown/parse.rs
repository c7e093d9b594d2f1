//! The part of GitHub's Markdown that issues use. Whatever else there is, HTML included, stays text.

use normalize::parse_web_url;

/// Emphasis and links inside one another, beyond which the marks stay text.
const DEPTH: usize = 3;

#[derive(Debug, PartialEq)]
pub(super) enum Block<'a> {
    Heading(&'a str),
    Paragraph(String),
    Quote(String),
    /// A code block or a table, shown as written.
    Code(String),
    Item {
        depth: usize,
        mark: &'a str,
        text: String,
    },
    Rule,
}

#[derive(Debug, PartialEq)]
pub(super) enum Span<'a> {
    Text(&'a str),
    Code(&'a str),
    Strong(Vec<Span<'a>>),
    /// `url` is http or https.
    Link {
        url: String,
        words: &'a str,
    },
    /// Never loaded, since that would tell its host who is reading.
    Image {
        url: String,
        words: &'a str,
    },
}

pub(super) fn blocks(markdown: &str) -> Vec<Block<'_>> {
    let (mut blocks, mut lines, mut follows_gap) = (Vec::new(), markdown.lines(), true);
    while let Some(line) = lines.next() {
        let text = line.trim();
        let block = match ["```", "~~~"].into_iter().find(|fence| text.starts_with(fence)) {
            Some(fence) if is_language(text.trim_start_matches(['`', '~']).trim()) => {
                let is_end = |line: &str| line.starts_with(fence) && line.trim_matches(['`', '~']).is_empty();
                let code = lines.by_ref().take_while(|line| !is_end(line.trim()));
                blocks.push(Block::Code(code.collect::<Vec<_>>().join("\n")));
                follows_gap = true;
                continue;
            }
            _ => block(line),
        };
        match (blocks.last_mut().filter(|_| !follows_gap), block) {
            _ if text.is_empty() => {}
            (Some(Block::Paragraph(earlier) | Block::Item { text: earlier, .. }), Block::Paragraph(more))
            | (Some(Block::Quote(earlier)), Block::Quote(more))
            | (Some(Block::Code(earlier)), Block::Code(more)) => earlier.extend(["\n", &more]),
            (_, block) => blocks.push(block),
        }
        follows_gap = text.is_empty();
    }
    blocks
}

/// Only a language's name is dropped from a fence. Validators read anything more, so it must show.
fn is_language(text: &str) -> bool {
    text.len() <= 16 && !text.contains([' ', '`'])
}

fn block(line: &str) -> Block<'_> {
    let text = line.trim();
    let (mark, rest) = text.split_once(' ').unwrap_or((text, ""));
    let is_all =
        |text: &str, allowed: &[u8]| !text.is_empty() && text.bytes().all(|byte| allowed.contains(&byte));
    let item = |mark, text: &str| Block::Item {
        depth: (line.len() - line.trim_start().len()).div_ceil(4),
        mark,
        text: text.trim().into(),
    };
    if is_all(mark, b"#") && !rest.is_empty() {
        Block::Heading(rest)
    } else if text.len() >= 3 && is_all(text, b"-*_=") {
        Block::Rule
    } else if let Some(quoted) = text.strip_prefix('>') {
        Block::Quote(quoted.trim().into())
    } else if text.starts_with('|') {
        Block::Code(text.into())
    } else if matches!(mark, "-" | "*" | "+") {
        match rest.split_at_checked(3) {
            Some((tick @ ("[ ]" | "[x]" | "[X]"), task)) => item(tick, task),
            _ => item("-", rest),
        }
    } else if mark.strip_suffix(['.', ')']).is_some_and(|number| is_all(number, b"0123456789")) {
        item(mark, rest)
    } else {
        Block::Paragraph(text.into())
    }
}

pub(super) fn spans(text: &str) -> Vec<Span<'_>> {
    spans_within(text, DEPTH)
}

fn spans_within(text: &str, depth: usize) -> Vec<Span<'_>> {
    let (mut spans, mut plain_from, mut previous) = (Vec::new(), 0, ' ');
    for (at, letter) in text.char_indices() {
        let starts_word = !std::mem::replace(&mut previous, letter).is_alphanumeric();
        if at >= plain_from
            && let Some((span, rest)) = marked(&text[at..], starts_word, depth)
        {
            spans.extend((plain_from < at).then(|| Span::Text(&text[plain_from..at])));
            spans.push(span);
            plain_from = text.len() - rest.len();
        }
    }
    spans.extend((plain_from < text.len()).then(|| Span::Text(&text[plain_from..])));
    spans
}

/// The span that starts here, if one does, and the text after it.
fn marked(text: &str, starts_word: bool, depth: usize) -> Option<(Span<'_>, &str)> {
    let between =
        |mark: &str| text.strip_prefix(mark)?.split_once(mark).filter(|(inner, _)| !inner.is_empty());
    match text.as_bytes() {
        [b'\\', escaped, ..] if escaped.is_ascii_punctuation() => Some((Span::Text(&text[1..2]), &text[2..])),
        [b'`', ..] => between(&text[..text.len() - text.trim_start_matches('`').len()])
            .map(|(code, rest)| (Span::Code(code), rest)),
        [mark @ (b'*' | b'_'), next, ..] if starts_word && depth > 0 => {
            let (inner, rest) = between(&text[..1 + usize::from(next == mark)])?;
            let is_tight = inner.trim() == inner && !rest.starts_with(char::is_alphanumeric);
            is_tight.then(|| (Span::Strong(spans_within(inner, depth - 1)), rest))
        }
        [b'!', b'[', ..] => link(&text[2..]).map(|(words, url, rest)| (Span::Image { url, words }, rest)),
        [b'[', ..] => link(&text[1..]).map(|(words, url, rest)| (Span::Link { url, words }, rest)),
        [b'h', ..] if starts_word && is_web(text) => {
            let words = text.split(|c: char| c.is_whitespace() || "<>\"".contains(c)).next()?;
            let words = words.trim_end_matches(['.', ',', ';', ':', '!', '?', ')']);
            Some((Span::Link { url: parse_web_url(words).ok()?, words }, &text[words.len()..]))
        }
        _ => None,
    }
}

/// Reads `words](target)`.
fn link(text: &str) -> Option<(&str, String, &str)> {
    let (words, rest) = text.split_at(text.find(['[', ']'])?);
    let (target, rest) = rest.strip_prefix("](")?.split_once(')')?;
    // A link with a title stays text, since validators would read words that the page hid.
    let target = Some(target).filter(|target| is_web(target) && !target.contains(char::is_whitespace))?;
    Some((words, parse_web_url(target).ok()?, rest))
}

fn is_web(text: &str) -> bool {
    text.starts_with("https://") || text.starts_with("http://")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_issue_splits_into_its_blocks() {
        let issue =
            "## Bug\r\nIt fails\nat once.\n\n- [ ] fix\n  it\n  1. first\n> said\n```rs\n# x\n\n```\n---";
        let expected = [
            Block::Heading("Bug"),
            Block::Paragraph("It fails\nat once.".into()),
            Block::Item { depth: 0, mark: "[ ]", text: "fix\nit".into() },
            Block::Item { depth: 1, mark: "1.", text: "first".into() },
            Block::Quote("said".into()),
            Block::Code("# x\n".into()),
            Block::Rule,
        ];
        assert_eq!(blocks(issue), expected);
    }

    #[test]
    fn marks_become_spans() {
        let url = || "https://example.com/a".to_owned();
        assert_eq!(spans("**`a*`**"), [Span::Strong(vec![Span::Code("a*")])]);
        assert_eq!(spans("[é](https://example.com/a)"), [Span::Link { url: url(), words: "é" }]);
        assert_eq!(spans("![](https://example.com/a)"), [Span::Image { url: url(), words: "" }]);
        let bare = Span::Link { url: url(), words: "https://example.com/a" };
        assert_eq!(spans("(https://example.com/a)."), [Span::Text("("), bare, Span::Text(").")]);
    }

    #[test]
    fn no_words_are_hidden_in_a_link_or_on_a_fence() {
        for text in ["``` reject this\ncode\n```", "```\ncode\n``` reject this\n```"] {
            assert!(format!("{:?}", blocks(text)).contains("reject this"), "{text}");
        }
        assert!(spans("[a](https://example.com/a reject this)").contains(&Span::Text(" reject this)")));
    }

    #[test]
    fn markup_other_schemes_and_names_stay_text() {
        let texts = [
            "<img src=x onerror=alert(1)>",
            "[a](javascript:alert(1))",
            "![a](data:image/png;base64,AA)",
            "[a](//example.com)",
            "snake_case_name and 2 * 3 * 4",
            "**open [ ` \\é",
        ];
        for text in texts {
            assert_eq!(spans(text), [Span::Text(text)]);
        }
    }
}
