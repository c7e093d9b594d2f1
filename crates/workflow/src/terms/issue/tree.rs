//! An issue as its reader sees it: headings, paragraphs, lists and tables, with no HTML, nothing that is struck out,
//! and no link's target or title.

use std::ops::Range;

use normalize::text::is_within;
use pulldown_cmark::{Event, Tag, TagEnd};

use super::markup::{events, html_heading, is_unseen};
use super::words::{self, Topic};

/// The levels below Markdown's six: a fold's summary, a line in bold, and a line that leads into a list.
pub(super) const FOLD: u8 = 7;
pub(super) const BOLD: u8 = 8;
pub(super) const LEAD_IN: u8 = 9;

/// A longer line is a sentence, and no heading.
pub(super) const LABEL_CHARS: usize = 100;
/// Stands where an item has code, a table or a quotation, which the description keeps.
const GAP: &str = " … ";

#[derive(Debug)]
pub(super) enum Block {
    Heading(u8, String),
    Prose(String),
    List(Vec<Item>),
    Table(Table),
    /// Something that is shown and is not read, by name.
    Unread(&'static str),
    /// A rule, or the end of a fold.
    Break,
}

/// Lists are flat, so that no depth of nesting can overflow the stack.
#[derive(Debug, Default)]
pub(super) struct Item {
    pub(super) depth: usize,
    /// `None` if it has no box.
    pub(super) is_ticked: Option<bool>,
    pub(super) text: String,
}

#[derive(Debug, Default)]
pub(super) struct Table {
    pub(super) head: Vec<String>,
    pub(super) rows: Vec<Vec<String>>,
}

/// One line of a paragraph. An issue's page keeps the breaks between them.
#[derive(Default)]
struct Line {
    text: String,
    /// Where the bold that it starts with ends.
    bold_end: Option<usize>,
}

#[derive(Default)]
struct Reader {
    blocks: Vec<Block>,
    line: Line,
    /// Whether the last block is prose that the next line may continue.
    is_wrapping: bool,
    items: Vec<Item>,
    /// The items that have begun and not ended.
    open: Vec<usize>,
    table: Option<Table>,
    in_heading: bool,
    /// For each emphasis that has begun, the marks that close it in the text.
    marks: Vec<&'static str>,
    /// How many tags that strike text out are open.
    struck: usize,
}

pub(super) fn read(markdown: &str) -> Vec<Block> {
    let (mut events, mut reader) = (events(markdown), Reader::default());
    while let Some((event, span)) = events.next() {
        match event {
            Event::Start(tag) if reader.passes_over(&tag, &markdown[span.clone()]) => {
                let mut depth = 1;
                while depth > 0 {
                    match events.next() {
                        Some((Event::Start(_), _)) => depth += 1,
                        Some((Event::End(_), _)) | None => depth -= 1,
                        _ => {}
                    }
                }
            }
            Event::Start(tag) => reader.start(&tag, markdown, span),
            Event::End(tag) => reader.end(tag),
            Event::Text(text) => reader.write(&text),
            Event::Code(_) => reader.write(&markdown[span]),
            Event::InlineHtml(tag) => reader.inline_html(&tag),
            Event::SoftBreak | Event::HardBreak => reader.break_line(),
            Event::TaskListMarker(is_ticked) => {
                reader.items.last_mut().into_iter().for_each(|item| item.is_ticked = Some(is_ticked));
            }
            Event::Rule if reader.open.is_empty() => reader.blocks.push(Block::Break),
            _ => {}
        }
    }
    reader.blocks
}

impl Reader {
    /// Notes an element whose content is not read. False for any other.
    fn passes_over(&mut self, tag: &Tag<'_>, source: &str) -> bool {
        let name = match tag {
            Tag::Image { .. }
                if self.open.last().is_some_and(|&item| self.items[item].text.trim_end().ends_with(':')) =>
            {
                "a picture"
            }
            Tag::Image { .. } | Tag::FootnoteDefinition(_) | Tag::Strikethrough => return true,
            Tag::BlockQuote(_) => "a quotation",
            Tag::CodeBlock(_) => "a block of code",
            Tag::Table(_) if !self.open.is_empty() => "a table",
            Tag::HtmlBlock => {
                self.html(source);
                return true;
            }
            _ => return false,
        };
        if self.open.is_empty() {
            self.blocks.push(Block::Unread(name));
        } else {
            self.write(GAP);
        }
        true
    }

    fn html(&mut self, html: &str) {
        if !self.open.is_empty() {
            return;
        }
        if html.trim_start().starts_with("</details") {
            self.blocks.push(Block::Break);
        }
        if let Some((tag, text)) = html_heading(html) {
            self.blocks.push(Block::Heading(tag[1..].parse().unwrap_or(FOLD), tidy(text)));
        }
        if html.contains("<li") || html.contains("<td") {
            self.blocks.push(Block::Unread("a list or table in HTML"));
        }
    }

    fn inline_html(&mut self, tag: &str) {
        let name = tag.split(|c: char| !c.is_ascii_alphanumeric()).find(|word| !word.is_empty());
        match name.filter(|_| !tag.starts_with("<!")).unwrap_or_default().to_ascii_lowercase().as_str() {
            // A cell cannot hold a list, so its items are set apart in this way.
            "br" | "li" if self.table.as_ref().is_some_and(|table| !table.rows.is_empty()) => {
                let said = self.line.text.trim_end();
                self.write(if said.is_empty() || said.ends_with(['.', ',', ';', ':']) { " " } else { "; " });
            }
            "br" | "li" => self.write(" "),
            "del" | "s" | "strike" if tag.starts_with("</") => self.struck = self.struck.saturating_sub(1),
            "del" | "s" | "strike" => self.struck += 1,
            _ => {}
        }
    }

    fn start(&mut self, tag: &Tag<'_>, markdown: &str, span: Range<usize>) {
        match tag {
            Tag::Heading { .. } => self.in_heading = true,
            Tag::Item => {
                self.items.push(Item { depth: self.open.len(), ..Item::default() });
                self.open.push(self.items.len() - 1);
            }
            Tag::Table(_) => self.table = Some(Table::default()),
            Tag::TableRow => self.table.iter_mut().for_each(|table| table.rows.push(Vec::new())),
            Tag::Emphasis | Tag::Strong => {
                // The marks stay where they may be part of a name, such as `__init__.py` or `2**8`.
                let source = &markdown[span.clone()];
                let is_apart = !markdown[..span.start]
                    .ends_with(|c: char| c.is_ascii_alphanumeric() || c == '/')
                    && !source.trim_start_matches('*').starts_with(['/', '.']);
                let mark = match (tag, source.starts_with('*')) {
                    (_, true) if is_apart => "",
                    (Tag::Strong, true) => "**",
                    (Tag::Strong, false) => "__",
                    (_, true) => "*",
                    (_, false) => "_",
                };
                if self.marks.is_empty() && is_unworded(&self.line.text) && self.open.is_empty() {
                    self.line.bold_end = Some(0);
                }
                self.marks.push(mark);
                self.write(mark);
            }
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Emphasis | TagEnd::Strong => {
                let mark = self.marks.pop().unwrap_or_default();
                self.write(mark);
                if self.marks.is_empty() && self.line.bold_end == Some(0) {
                    self.line.bold_end = Some(self.line.text.len());
                }
                return;
            }
            TagEnd::Item => drop(self.open.pop()),
            TagEnd::List(_) if self.open.is_empty() => {
                self.blocks.push(Block::List(tidy_list(std::mem::take(&mut self.items))));
            }
            TagEnd::Heading(_) | TagEnd::Paragraph if !self.open.is_empty() => self.write(" "),
            TagEnd::Heading(level) => {
                self.blocks.push(Block::Heading(level as u8, tidy(&std::mem::take(&mut self.line).text)));
            }
            TagEnd::Paragraph => self.end_line(),
            TagEnd::TableCell => {
                let cell = tidy(&std::mem::take(&mut self.line).text);
                if let Some(table) = &mut self.table {
                    table.rows.last_mut().unwrap_or(&mut table.head).push(cell);
                }
            }
            TagEnd::Table => self.blocks.extend(self.table.take().map(Block::Table)),
            _ => return,
        }
        (self.in_heading, self.is_wrapping, self.struck) = (false, false, 0);
    }

    fn write(&mut self, text: &str) {
        match self.open.last() {
            _ if self.struck > 0 => {}
            Some(&item) => self.items[item].text.push_str(text),
            None => self.line.text.push_str(text),
        }
    }

    fn break_line(&mut self) {
        if self.open.is_empty() && !self.in_heading { self.end_line() } else { self.write("\n") }
    }

    fn end_line(&mut self) {
        let Line { text, bold_end } = std::mem::take(&mut self.line);
        if let Some(item) = text.strip_prefix(['•', '●', '☐']) {
            let item =
                Item { text: tidy(item), is_ticked: text.starts_with('☐').then_some(false), depth: 0 };
            match self.blocks.last_mut() {
                Some(Block::List(items)) => items.push(item),
                _ => self.blocks.push(Block::List(vec![item])),
            }
            return;
        }
        let (heading, rest) = split_heading(&text, bold_end);
        self.blocks.extend(heading);
        let rest = tidy(rest);
        match self.blocks.last_mut() {
            _ if rest.is_empty() => {}
            Some(Block::Prose(prose))
                if self.is_wrapping && bold_end.is_none() && words::field(&rest).is_none() =>
            {
                prose.extend([" ", &rest]);
            }
            _ => self.blocks.push(Block::Prose(rest.clone())),
        }
        self.is_wrapping = words::field(&rest).is_none() && !rest.is_empty();
    }
}

/// The heading that a line is or starts with, and the rest of it.
fn split_heading(line: &str, bold_end: Option<usize>) -> (Option<Block>, &str) {
    let bold = bold_end.and_then(|end| line.split_at_checked(end));
    let (label, rest) = bold
        .or(line.split_once([':', '：']).filter(|(_, rest)| !rest.starts_with([':', '/'])))
        .unwrap_or((line, ""));
    let (label, rest) = (tidy(label), rest.trim_start_matches([':', '：', ' ']));
    let level = if bold.is_some() { BOLD } else { LEAD_IN };
    if label.is_empty() || !is_within(&label, LABEL_CHARS) {
        return (None, line);
    }
    let is_heading = match words::topic(&label) {
        // The whole line names a milestone, as in "Milestone 1: Parser".
        Topic::Milestone if bold.is_some() && is_within(line, LABEL_CHARS) => {
            return (Some(Block::Heading(level, tidy(line))), "");
        }
        // These are about the rest of their paragraph alone.
        Topic::Optional | Topic::Background | Topic::Expected if !rest.trim().is_empty() => {
            return (Some(Block::Heading(LEAD_IN, label)), rest);
        }
        Topic::Criteria | Topic::Tasks | Topic::Expected if words::is_plain(&label) => true,
        _ => bold.is_some() && rest.trim().is_empty() && !label.ends_with(['.', '!', '。']),
    };
    if is_heading { (Some(Block::Heading(level, label)), rest) } else { (None, line) }
}

/// Puts each item on one line. An item such as "Must not:" that has none nested in it is about those that follow it.
fn tidy_list(mut items: Vec<Item>) -> Vec<Item> {
    let mut is_led = false;
    for at in 0..items.len() {
        let is_parent = items.get(at + 1).is_some_and(|next| next.depth > 0);
        let item = &mut items[at];
        let lines =
            item.text.lines().enumerate().flat_map(|(at, line)| {
                [if at > 0 && words::field(line).is_some() { "; " } else { " " }, line]
            });
        item.text = tidy(&lines.collect::<String>());
        if item.depth == 0 && item.text.ends_with([':', '：']) && words::field(&item.text).is_none() {
            is_led = !is_parent && item.is_ticked.is_none();
        } else {
            item.depth += usize::from(is_led);
        }
    }
    items
}

/// Whether a line so far has nothing but a mark or two, such as an emoji.
fn is_unworded(text: &str) -> bool {
    text.len() < 16 && !text.contains(char::is_alphanumeric)
}

/// On one line, with single spaces.
fn tidy(text: &str) -> String {
    text.replace(is_unseen, "").split_whitespace().collect::<Vec<_>>().join(" ")
}
