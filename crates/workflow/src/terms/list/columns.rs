//! Which term a column's heading names.

use normalize::text::trim;

/// Each term that a cell can give, and the other headings for it.
const TERMS: [(&str, &[&str]); 24] = [
    ("issue", &["issues", "link", "links", "url", "issue_link", "issue_url", "github_issue", "html_url"]),
    ("reward", &["rewards", "amount", "bounty", "gen"]),
    ("title", &["issue_title"]),
    ("criteria", &["acceptance_criteria"]),
    ("repo", &["repository"]),
    ("deadline", &["due", "due_date"]),
    ("checks", &["check"]),
    ("description", &[]),
    ("source", &[]),
    ("any_repo", &[]),
    ("branch", &[]),
    ("evidence", &[]),
    ("assignee", &[]),
    ("revisions", &[]),
    ("stake", &[]),
    ("claim_length", &[]),
    ("dispute_window", &[]),
    ("jurors", &[]),
    ("graded", &[]),
    ("must_be_merged", &[]),
    ("checks_must_pass", &[]),
    ("prove_authorship", &[]),
    ("reopen_on_rejection", &[]),
    ("track_record_bonus", &[]),
];

/// Longer text is no heading.
const LONGEST: usize = 60;

pub(super) fn term(heading: &str) -> Option<&'static str> {
    let name = name(heading)?;
    let plain = name.strip_suffix("_in_gen").or(name.strip_suffix("_gen")).unwrap_or(&name);
    exact(plain)
}

/// Whether it is a reward with something after it, as in `Reward (USD)`.
pub(super) fn is_other_reward(heading: &str) -> bool {
    let first = name(heading).and_then(|name| exact(name.split('_').next()?));
    term(heading).is_none() && first == Some("reward")
}

fn exact(name: &str) -> Option<&'static str> {
    TERMS.iter().find(|(term, others)| *term == name || others.contains(&name)).map(|(term, _)| *term)
}

/// Its words in lower case, joined by underscores. A currency's sign counts as a word.
fn name(heading: &str) -> Option<String> {
    let lower = Some(trim(heading)).filter(|it| it.len() <= LONGEST)?.to_lowercase();
    let words = lower.split(|c: char| !c.is_alphanumeric() && !"$€£¥".contains(c));
    Some(words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_"))
}
