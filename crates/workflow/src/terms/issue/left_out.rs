//! What a draft leaves out of its criteria, for the funder to see before paying.

use std::fmt;

use normalize::text::shorten;

const SHOWN_CHARS: usize = 160;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LeftOut {
    pub why: Why,
    /// The heading that it is under. It may be empty.
    pub heading: String,
    /// How it starts, on one line.
    pub text: String,
}

/// Those that a funder is likeliest to want back come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Why {
    TooLong,
    Unpriced,
    InNoMilestone,
    Unclear,
    NoHire,
    Unread,
    Prose,
    Optional,
    Answer,
    Pledge,
    Elsewhere,
    Pay,
    Done,
}

impl Why {
    fn phrase(self) -> &'static str {
        match self {
            Self::TooLong => "No room for it",
            Self::Unpriced => "Not made milestones, for want of 2 to 20 with clear prices and work",
            Self::InNoMilestone => "In no milestone",
            Self::Unclear => "Not one clear date or kind of evidence",
            Self::NoHire => "Only a hire's milestones have their own due date and evidence",
            Self::Unread => "Not read",
            Self::Prose => "Text beside the list",
            Self::Optional => "Optional or out of scope",
            Self::Elsewhere => "Not under a heading for criteria",
            Self::Answer => "A form's answers",
            Self::Pledge => "A pledge",
            Self::Pay => "About pay or dates",
            Self::Done => "Already done",
        }
    }
}

impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.heading.as_str() {
            "" => write!(f, "{}: {}", self.why.phrase(), self.text),
            heading => write!(f, "{} (\"{heading}\"): {}", self.why.phrase(), self.text),
        }
    }
}

/// Adds a line, or adds to the last if that has the same reason and heading.
pub(super) fn note(list: &mut Vec<LeftOut>, why: Why, heading: &str, text: &str) {
    let (heading, text) = (shorten(heading, 60), shorten(text, SHOWN_CHARS));
    match list.last_mut() {
        _ if text.is_empty() => {}
        Some(last) if last.why == why && last.heading == heading => {
            last.text = shorten(&[last.text.as_str(), &text].join("; "), SHOWN_CHARS);
        }
        _ => list.push(LeftOut { why, heading, text }),
    }
}
