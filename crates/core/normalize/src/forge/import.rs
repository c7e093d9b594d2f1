//! Drafts a case from an issue.

use alloc::string::String;
use alloc::vec::Vec;

use super::github::Issue;
use crate::text::{contains_ignore_case, join, list_item, shorten, strip_prefix_ignore_case, trim};

const MAX_TITLE: usize = 160;
const MAX_TEXT: usize = 7000;

/// Headings under which a list says what "done" means.
const CRITERIA_HEADINGS: [&str; 5] =
    ["criteria", "acceptance", "definition of done", "done when", "requirements"];

/// Openings of the boxes that issue templates make a reporter tick.
const PLEDGES: [&str; 7] = ["i have ", "i've ", "i’ve ", "i am ", "i'm ", "i agree ", "i searched "];

/// What the form for a new case starts from. Each field is within the contract's limit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IssueDraft {
    pub title: String,
    /// The issue's Markdown, without the comments that templates leave in it.
    pub description: String,
    /// One criterion to a line.
    pub criteria: String,
    /// False when the issue lists nothing, and `criteria` only asks that it be resolved.
    pub from_checklist: bool,
}

/// Takes the title and description from an issue, and criteria from its unticked boxes and from any list under
/// a heading such as "Acceptance criteria".
pub fn draft_from_issue(issue: &Issue) -> IssueDraft {
    let body = without_comments(&issue.body);
    let items = checklist(&body);
    let criteria = if items.is_empty() {
        join(&["The pull request resolves the issue: ", &issue.title])
    } else {
        items.iter().map(|item| join(&["- ", item])).collect::<Vec<_>>().join("\n")
    };
    IssueDraft {
        title: shorten(&issue.title, MAX_TITLE),
        description: shorten(trim(&body), MAX_TEXT),
        criteria: shorten(&criteria, MAX_TEXT),
        from_checklist: !items.is_empty(),
    }
}

fn checklist(body: &str) -> Vec<String> {
    let mut items: Vec<String> = Vec::new();
    let (mut in_code, mut under_criteria, mut in_item) = (false, false, false);
    for line in body.lines() {
        let text = trim(line);
        let is_fence = text.starts_with("```") || text.starts_with("~~~");
        in_code ^= is_fence;
        let continues_item = core::mem::take(&mut in_item) && line.starts_with([' ', '\t']);
        if in_code || is_fence || text.is_empty() {
            continue;
        }
        if let Some(item) = list_item(text) {
            let wanted = match item.split_at_checked(3) {
                Some(("[ ]", task)) => Some(trim(task)).filter(|task| !is_pledge(task)),
                Some(("[x]" | "[X]", _)) => None,
                _ => under_criteria.then_some(item),
            };
            if let Some(item) = wanted.filter(|item| !item.is_empty()) {
                items.push(item.into());
                in_item = true;
            }
        } else if let Some(item) = items.last_mut().filter(|_| continues_item) {
            item.extend([" ", text]);
            in_item = true;
        } else if text.starts_with('#') || text.ends_with(':') || text.ends_with("**") {
            under_criteria = CRITERIA_HEADINGS.iter().any(|heading| contains_ignore_case(text, heading));
        }
    }
    items
}

fn is_pledge(task: &str) -> bool {
    PLEDGES.iter().any(|opening| strip_prefix_ignore_case(task, opening).is_some())
}

/// Drops HTML comments that start a line, outside code blocks. One within a line may be the issue's subject.
pub fn without_comments(markdown: &str) -> String {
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
