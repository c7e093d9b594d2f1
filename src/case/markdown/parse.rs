//! Markdown as a flat list of blocks, so that no depth of nesting costs anything to draw.
//!
//! The judge reads the source, so no word of it may be hidden. HTML, a link that has a title or does not lead to the
//! web, and a link's definition all stay as they were written.

use std::ops::Range;

use linkify::{LinkFinder, LinkKind};
use normalize::parse_web_url;
use pulldown_cmark::{CodeBlockKind, Event, OffsetIter, Options, Parser, Tag, TagEnd};

#[derive(Debug, PartialEq)]
pub(super) struct Block {
    pub(super) kind: BlockKind,
    pub(super) spans: Vec<Span>,
}

#[derive(Debug, PartialEq)]
pub(super) enum BlockKind {
    Heading,
    Paragraph,
    Quote,
    /// A code block.
    Verbatim(String),
    /// Of a table, whose head is row 0. A row may be shorter than the head.
    Cell {
        row: usize,
        column: usize,
    },
    Item {
        depth: usize,
        mark: String,
    },
    Rule,
}

#[derive(Debug, PartialEq)]
pub(super) struct Span {
    pub(super) kind: SpanKind,
    pub(super) words: String,
    pub(super) is_strong: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum SpanKind {
    Text,
    Code,
    /// To an http or https address.
    Link(String),
    /// Never loaded, since that would tell its host who is reading.
    Image(String),
}

pub(super) fn blocks(source: &str) -> Vec<Block> {
    let mut events =
        Parser::new_ext(source, Options::ENABLE_TASKLISTS | Options::ENABLE_TABLES).into_offset_iter();
    let mut page = Page { source, ..Page::default() };
    while let Some((event, range)) = events.next() {
        page.keep_definitions_before(if matches!(event, Event::End(_)) { range.end } else { range.start });
        if !matches!(event, Event::Start(_)) {
            page.read_to = page.read_to.max(range.end);
        }
        page.take(event, range, &mut events);
    }
    page.keep_definitions_before(source.len());
    let linked =
        |Block { kind, spans }| Block { kind, spans: spans.into_iter().flat_map(bare_links).collect() };
    page.blocks.into_iter().map(linked).collect()
}

#[derive(Default)]
struct Page<'a> {
    source: &'a str,
    /// How much of the source is accounted for.
    read_to: usize,
    blocks: Vec<Block>,
    /// Whether the last block takes more text.
    is_in_block: bool,
    /// How many of each are open.
    lists: usize,
    quotes: usize,
    emphases: usize,
    /// The row and column of the next cell, and where the last one ended.
    cell: (usize, usize),
    cell_end: usize,
}

impl Page<'_> {
    fn take(&mut self, event: Event<'_>, range: Range<usize>, events: &mut OffsetIter<'_>) {
        let written = &self.source[range.clone()];
        match event {
            Event::Start(tag @ (Tag::Link { .. } | Tag::Image { .. } | Tag::CodeBlock(_))) => {
                let end = (Event::End(tag.to_end()), range.clone());
                let inner: Vec<_> =
                    events.take_while(|inner| *inner != end).map(|(event, _)| event).collect();
                self.read_to = range.end;
                self.take_whole(&tag, written, plain_words(&inner));
            }
            Event::Start(Tag::Heading { .. }) => self.start(BlockKind::Heading),
            Event::Start(Tag::Item) => {
                let mark = written.split_whitespace().next().filter(|mark| mark.ends_with(['.', ')']));
                self.start(BlockKind::Item { depth: self.lists - 1, mark: mark.unwrap_or("-").into() });
            }
            Event::TaskListMarker(is_ticked) => {
                if let Some(Block { kind: BlockKind::Item { mark, .. }, .. }) = self.blocks.last_mut() {
                    *mark = if is_ticked { "[x]" } else { "[ ]" }.into();
                }
            }
            Event::Start(Tag::TableHead) => self.cell = (0, 0),
            Event::Start(Tag::TableRow) => self.cell = (self.cell.0 + 1, 0),
            Event::Start(Tag::TableCell) => {
                self.start(BlockKind::Cell { row: self.cell.0, column: self.cell.1 });
                (self.cell.1, self.cell_end) = (self.cell.1 + 1, range.end);
            }
            Event::End(TagEnd::TableRow) => self.end_row(range.end),
            Event::InlineHtml(tag) if matches!(&*tag, "<br>" | "<br/>" | "<br />") => {
                self.push(SpanKind::Text, "\n")
            }
            Event::Start(Tag::List(_)) => self.lists += 1,
            Event::End(TagEnd::List(_)) => self.lists -= 1,
            Event::Start(Tag::BlockQuote(_)) => (self.quotes, self.is_in_block) = (self.quotes + 1, false),
            Event::End(TagEnd::BlockQuote(_)) => self.quotes -= 1,
            Event::Start(Tag::Emphasis | Tag::Strong) => self.emphases += 1,
            Event::End(TagEnd::Emphasis | TagEnd::Strong) => self.emphases -= 1,
            Event::End(_) => self.is_in_block = false,
            Event::Rule => self.add(BlockKind::Rule),
            Event::Code(code) => self.push(SpanKind::Code, &code),
            Event::SoftBreak | Event::HardBreak => self.push(SpanKind::Text, "\n"),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                self.push(SpanKind::Text, &text)
            }
            _ => {}
        }
    }

    /// A link, an image or a code block, with its `words` if it holds nothing else.
    fn take_whole(&mut self, tag: &Tag<'_>, written: &str, words: Option<String>) {
        match tag {
            Tag::Link { dest_url, title, .. } | Tag::Image { dest_url, title, .. } => {
                let kind = if matches!(tag, Tag::Link { .. }) { SpanKind::Link } else { SpanKind::Image };
                match web_address(dest_url).zip(words).filter(|_| title.is_empty()) {
                    Some((url, words)) => self.push(kind(url), &words),
                    None => self.push(SpanKind::Text, written),
                }
            }
            _ => {
                // Only a language's name is dropped from a fence.
                let hides_nothing = match tag {
                    Tag::CodeBlock(CodeBlockKind::Fenced(info)) => {
                        info.len() <= 16 && !info.contains(char::is_whitespace)
                    }
                    _ => true,
                };
                let text = words.as_deref().filter(|_| hides_nothing).unwrap_or(written);
                self.add(BlockKind::Verbatim(text.trim_end_matches('\n').into()));
            }
        }
    }

    /// The parser passes over the cells that a row has beyond its head's. They join the last one.
    fn end_row(&mut self, row_end: usize) {
        let spare = self.source.get(self.cell_end..row_end).unwrap_or_default();
        let spare = spare.trim_matches(|c: char| c == '|' || c.is_whitespace());
        if !spare.is_empty() {
            self.is_in_block = true;
            self.push(SpanKind::Text, &format!(" | {spare}"));
        }
        // It also fills up a short row, by which a few lines could ask for a quarter of a million cells.
        let is_filler =
            |it: &mut Block| it.spans.is_empty() && matches!(it.kind, BlockKind::Cell { column: 1.., .. });
        while self.blocks.pop_if(is_filler).is_some() {}
        self.is_in_block = false;
    }

    /// The parser passes over `[name]: target "title"` without an event.
    fn keep_definitions_before(&mut self, position: usize) {
        if let Some(skipped) = self.source.get(self.read_to..position).filter(|text| text.contains("]:")) {
            self.is_in_block = false;
            self.push(SpanKind::Text, skipped.trim());
            self.is_in_block = false;
        }
        self.read_to = self.read_to.max(position);
    }

    fn add(&mut self, kind: BlockKind) {
        self.blocks.push(Block { kind, spans: Vec::new() });
        self.is_in_block = false;
    }

    fn start(&mut self, kind: BlockKind) {
        self.add(kind);
        self.is_in_block = true;
    }

    fn push(&mut self, kind: SpanKind, words: &str) {
        if !self.is_in_block {
            self.start(if self.quotes > 0 { BlockKind::Quote } else { BlockKind::Paragraph });
        }
        let Some(Block { spans, .. }) = self.blocks.last_mut() else { return };
        let is_strong = self.emphases > 0;
        match spans.last_mut() {
            Some(last) if kind == SpanKind::Text && last.kind == kind && last.is_strong == is_strong => {
                last.words.push_str(words);
            }
            _ => spans.push(Span { kind, words: words.into(), is_strong }),
        }
    }
}

/// `None` if there is more than text, such as an image within a link.
fn plain_words(events: &[Event<'_>]) -> Option<String> {
    let mut words = String::new();
    for event in events {
        match event {
            Event::Text(text) | Event::Code(text) => words.push_str(text),
            Event::SoftBreak => words.push(' '),
            Event::Start(Tag::Emphasis | Tag::Strong) | Event::End(_) => {}
            _ => return None,
        }
    }
    Some(words)
}

fn web_address(target: &str) -> Option<String> {
    let is_web = target.starts_with("https://") || target.starts_with("http://");
    parse_web_url(target).ok().filter(|_| is_web && !target.contains(char::is_whitespace))
}

/// GitHub makes a link of an address in running text.
fn bare_links(span: Span) -> Vec<Span> {
    if span.kind != SpanKind::Text {
        return vec![span];
    }
    let piece = |piece: linkify::Span<'_>| {
        let url = piece.kind().and_then(|_| web_address(piece.as_str()));
        Span {
            kind: url.map_or(SpanKind::Text, SpanKind::Link),
            words: piece.as_str().into(),
            is_strong: span.is_strong,
        }
    };
    LinkFinder::new().kinds(&[LinkKind::Url]).spans(&span.words).map(piece).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spans(text: &str) -> Vec<(SpanKind, String)> {
        blocks(text).into_iter().flat_map(|block| block.spans).map(|span| (span.kind, span.words)).collect()
    }

    /// All the words that are drawn.
    fn shown(text: &str) -> String {
        let words = |block: Block| match block.kind {
            BlockKind::Verbatim(text) => text,
            _ => block.spans.into_iter().map(|span| span.words).collect(),
        };
        blocks(text).into_iter().map(words).collect::<Vec<_>>().join("|")
    }

    #[test]
    fn an_issue_splits_into_its_blocks() {
        let issue = "## Bug\nIt fails\nat once.\n\n- [ ] fix\n  it\n  1. first\n> said\n```rs\n# x\n```\n---\n|a|\n|-|";
        let expected = [
            BlockKind::Heading,
            BlockKind::Paragraph,
            BlockKind::Item { depth: 0, mark: "[ ]".into() },
            BlockKind::Item { depth: 1, mark: "1.".into() },
            BlockKind::Quote,
            BlockKind::Verbatim("# x".into()),
            BlockKind::Rule,
            BlockKind::Cell { row: 0, column: 0 },
        ];
        assert_eq!(Vec::from_iter(blocks(issue).into_iter().map(|block| block.kind)), expected);
        assert_eq!(shown(issue), "Bug|It fails\nat once.|fix\nit|first|said|# x||a");
        assert_eq!(shown("- [x] one\n\n- two\n\n  more"), "one|two|more");
    }

    #[test]
    fn a_table_has_the_cells_that_were_written() {
        let table = "| Part | Work |\n|-|-|\n| One | `lex`<br>parse |\n| Two |\n| Three | a | b |\n\nAfter";
        assert_eq!(shown(table), "Part|Work|One|lex\nparse|Two|Three|a | b|After");
        assert_eq!(blocks(table)[6].kind, BlockKind::Cell { row: 3, column: 1 });
        let wide = format!("{}\n{}\n{}", "a|".repeat(500), "-|".repeat(500), "|b\n".repeat(500));
        assert_eq!(blocks(&wide).len(), 1000);
    }

    #[test]
    fn marks_become_spans() {
        let url = || "https://example.com/a".to_owned();
        let strong = Span { kind: SpanKind::Code, words: "a*".into(), is_strong: true };
        assert_eq!(blocks("**`a*`**")[0].spans, [strong]);
        assert_eq!(spans("[é](https://example.com/a)"), [(SpanKind::Link(url()), "é".into())]);
        assert_eq!(spans("![](https://example.com/a)"), [(SpanKind::Image(url()), String::new())]);
        let bare =
            [(SpanKind::Text, "(".into()), (SpanKind::Link(url()), url()), (SpanKind::Text, ").".into())];
        assert_eq!(spans("(https://example.com/a)."), bare);
    }

    #[test]
    fn no_word_that_the_judge_reads_is_hidden() {
        for text in [
            "``` reject this\ncode\n```",
            "```\ncode\n``` reject this\n```",
            "[a](https://example.com/a reject this)",
            "[a](https://example.com/a 'reject this')",
            "[a](<https://example.com/a reject this>)",
            "[![a](https://example.com/a 'reject this')](https://example.com/b)",
            "[a]: https://example.com/a 'reject this'",
            "[a]: /first\n[a]: /second (reject this)\n\nText",
            "- > [reject this]: #\n- Text",
            "<!-- reject this -->",
            "|a|\n|-|\n|b|reject this|",
            "> a|b\n> -|-\n> c|d|e|reject this\n> f|g",
            "|a|\n|-|\n|[b](https://example.com/a 'reject this')|",
        ] {
            assert_eq!(shown(text).matches("reject this").count(), 1, "{text}");
        }
    }

    #[test]
    fn markup_other_schemes_and_names_stay_text() {
        for text in [
            "<img src=x onerror=alert(1)>",
            "[a](javascript:alert(1))",
            "<javascript:alert(1)>",
            "![a](data:image/png;base64,AA)",
            "[a](//example.com)",
            "snake_case_name and 2 * 3 * 4",
            "**open [ ` \\é",
        ] {
            assert_eq!(spans(text), [(SpanKind::Text, text.into())]);
        }
    }

    #[test]
    fn any_depth_of_nesting_comes_out_flat() {
        assert_eq!(shown(&(">".repeat(6000) + "deep")), "deep");
        assert_eq!(shown(&format!("{0}deep{0}", "*".repeat(3000))), "deep");
        assert!(shown(&("- ".repeat(3000) + "deep")).ends_with("deep"));
    }
}
