//! Reading what someone says in their own voice, and quoting it so that it stays text.

use normalize::text::shorten;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// The lines of a comment's own paragraphs that start with plain text: none from a quote, a list, code or HTML.
pub(super) fn own_lines(markdown: &str) -> Vec<&str> {
    let (mut lines, mut depth, mut starts_line) = (Vec::new(), 0, false);
    for (event, span) in Parser::new(markdown).into_offset_iter() {
        if starts_line && matches!(event, Event::Text(_)) {
            lines.extend(markdown[span.start..].split(['\r', '\n']).next());
        }
        depth += i32::from(matches!(event, Event::Start(_))) - i32::from(matches!(event, Event::End(_)));
        starts_line =
            depth == 1 && matches!(event, Event::Start(Tag::Paragraph) | Event::SoftBreak | Event::HardBreak);
    }
    lines
}

/// The words that a page shows outside code. A link gives its address in place of its text.
pub(super) fn prose(markdown: &str) -> String {
    let (mut prose, mut is_hidden) = (String::new(), false);
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => is_hidden = true,
            Event::Start(Tag::Link { dest_url, .. }) => {
                is_hidden = true;
                prose += &dest_url;
            }
            Event::Text(text) if !is_hidden => prose += &text,
            Event::Text(_)
            | Event::Start(Tag::Strong | Tag::Emphasis)
            | Event::End(TagEnd::Strong | TagEnd::Emphasis) => {}
            Event::End(TagEnd::CodeBlock | TagEnd::Link) => {
                is_hidden = false;
                prose.push('\n');
            }
            _ => prose.push('\n'),
        }
    }
    prose
}

/// Anyone's text as one span of code, where GitHub makes no mention, link or reference of it.
pub(super) fn quoted(text: &str, characters: usize) -> String {
    let text = normalize::clean_text(text).replace('`', "'");
    let is_shown = |c: &char| !c.is_control() && !normalize::text::is_direction_mark(*c);
    let line: String =
        text.split_whitespace().collect::<Vec<_>>().join(" ").chars().filter(is_shown).collect();
    format!("` {} `", shorten(&line, characters))
}

#[cfg(test)]
pub(super) mod tests {
    use rand::rngs::StdRng;
    use rand::seq::SliceRandom;
    use rand::{Rng, SeedableRng};

    use super::*;

    /// Seeded mixtures of everything that means something in a comment.
    pub(in crate::bounty) fn hostile_texts() -> impl Iterator<Item = String> {
        const PIECES: [&str; 22] = [
            "`",
            "```",
            "\n",
            "\r",
            "\n\n",
            " ",
            "@victim",
            "#1",
            "<!--",
            "-->",
            "[x](https://evil.example)",
            "<img src=x>",
            "\\",
            "|",
            "/bounty 9",
            "> ",
            "é",
            "\u{202e}",
            "\u{2028}",
            "closes ",
            "&#64;victim",
            "~~~",
        ];
        let mut random = StdRng::seed_from_u64(15);
        (0..2000).map(move |_| {
            (0..random.gen_range(0..12)).map(|_| *PIECES.choose(&mut random).unwrap()).collect()
        })
    }

    #[test]
    fn quoted_text_is_one_span_of_code_whatever_it_holds() {
        for text in hostile_texts() {
            let line = format!("- {} end", quoted(&text, 40));
            let shown: Vec<Event> =
                Parser::new(&line).filter(|it| !matches!(it, Event::Start(_) | Event::End(_))).collect();
            assert!(
                matches!(&shown[..], [Event::Code(_), Event::Text(end)] if **end == *" end"),
                "{text:?}: {shown:?}"
            );
        }
    }
}
