//! The headings above a place in an issue, and what they make of the text there.

use normalize::text::{is_within, shorten};

use super::price::Price;
use super::tree::{BOLD, FOLD, LABEL_CHARS, LEAD_IN};
use super::words::{self, Topic};

/// Headings cannot be repeated before every item at any length.
const HEADING_CHARS: usize = 300;

pub(super) struct Heading {
    /// Counts the headings from 1.
    pub(super) id: usize,
    level: u8,
    pub(super) text: String,
    topic: Topic,
    /// Whether the criteria under it need its words.
    is_context: bool,
    offers_choice: bool,
    /// The number of the milestone that it names.
    pub(super) milestone: Option<String>,
    /// Whether nothing has followed it yet.
    is_empty: bool,
    /// Whether headings of its own level are its parts, as when one follows it at once.
    has_parts: bool,
}

/// From the outermost heading in. There are at most four of each level.
#[derive(Default)]
pub(super) struct Outline {
    open: Vec<Heading>,
    count: usize,
}

impl Outline {
    /// A title is over the whole issue, and so says nothing of one criterion.
    pub(super) fn enter(&mut self, level: u8, text: &str, is_title: bool) {
        let text = shorten(&words::without_emoji_codes(text), HEADING_CHARS);
        let text = text.trim_end_matches([':', '：', ' ']).to_owned();
        let mut topic = words::topic(&text);
        let number = words::milestone_number(&text).filter(|_| topic != Topic::Optional);
        let is_next_milestone = number.is_some() && self.milestone().is_some();
        while let Some(last) = self.open.last_mut().filter(|last| last.level >= level) {
            let is_part = match topic {
                Topic::Unknown if !is_next_milestone => last.is_empty || last.has_parts,
                Topic::Criteria | Topic::Tasks => last.topic == Topic::Milestone,
                _ => false,
            };
            if is_part && last.level == level && level >= BOLD && is_asked(last.topic) {
                last.has_parts = true;
                break;
            }
            self.open.pop();
        }

        // A phase is a milestone where it has a price, or is among the work.
        if number.is_some() && (self.is_within_work() || Price::within(&text).is_some()) {
            topic = Topic::Milestone;
        }
        let is_introduction = words::introduces(&text);
        if is_introduction && self.is_within_work() {
            topic = Topic::Unknown;
        }
        let is_context = match topic {
            Topic::Unknown => !is_title && !is_introduction,
            Topic::Criteria | Topic::Tasks => !words::is_plain(&text),
            Topic::Form | Topic::Pay => self.is_within_work(),
            Topic::Milestone => self.milestone().is_some(),
            Topic::Expected => true,
            Topic::Roadmap | Topic::Optional | Topic::Background => false,
        };
        self.count += 1;
        self.open.push(Heading {
            id: self.count,
            level,
            topic,
            is_context: is_context && !text.is_empty(),
            offers_choice: is_context && (words::offers_choice(&text) || !is_within(&text, LABEL_CHARS)),
            milestone: number.filter(|_| topic == Topic::Milestone),
            is_empty: true,
            has_parts: false,
            text,
        });
    }

    /// Follows a list or a table, which is all that a lead-in is about.
    pub(super) fn end_list(&mut self) {
        self.open.pop_if(|last| last.level == LEAD_IN && !last.has_parts);
        self.fill();
    }

    /// Follows a paragraph. A label that started it, as in "Note: …", ends with it, unless it asks for the list that is next.
    pub(super) fn end_paragraph(&mut self, is_list_next: bool) {
        if is_list_next && self.open.last().is_some_and(|last| is_asked(last.topic)) {
            self.fill()
        } else {
            self.end_list()
        }
    }

    pub(super) fn fill(&mut self) {
        self.open.iter_mut().for_each(|heading| heading.is_empty = false);
    }

    /// Follows a rule or the end of a fold.
    pub(super) fn end_minor(&mut self) {
        self.open.retain(|heading| heading.level < FOLD);
    }

    /// The innermost topic that is known. Nothing under an optional heading is required, whatever it is called.
    pub(super) fn topic(&self) -> Topic {
        let mut topics = self.open.iter().rev().map(|heading| heading.topic);
        if topics.clone().any(|topic| topic == Topic::Optional) {
            return Topic::Optional;
        }
        let is_paid = topics.clone().any(|topic| topic == Topic::Pay);
        match topics.find(|topic| *topic != Topic::Unknown) {
            Some(Topic::Milestone) if is_paid => Topic::Pay,
            Some(Topic::Expected) if self.is_within_work() => Topic::Criteria,
            topic => topic.unwrap_or(Topic::Unknown),
        }
    }

    /// Whether any heading above asks for work, though a nearer one may not.
    pub(super) fn is_within_work(&self) -> bool {
        self.open.iter().any(|heading| is_asked(heading.topic))
    }

    pub(super) fn milestone(&self) -> Option<&Heading> {
        self.open.iter().find(|heading| heading.milestone.is_some())
    }

    /// The headings that a criterion needs before it, such as "On Windows: Must not: ".
    pub(super) fn context(&self) -> String {
        let needed = self.open.iter().filter(|heading| heading.is_context);
        needed.flat_map(|heading| [heading.text.trim_end_matches('.'), ": "]).collect()
    }

    /// Whether a list's items make one criterion: they are alternatives, or their heading is too long to repeat.
    pub(super) fn joins_items(&self) -> bool {
        self.open.iter().any(|heading| heading.offers_choice)
    }

    pub(super) fn name(&self) -> &str {
        self.open.last().map_or("", |heading| &heading.text)
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = usize> {
        self.open.iter().map(|heading| heading.id)
    }
}

pub(super) fn is_asked(topic: Topic) -> bool {
    matches!(topic, Topic::Criteria | Topic::Tasks | Topic::Roadmap | Topic::Milestone)
}
