//! The sandbox's offline checker. It reads the prompt that a model would, and decides only what can be checked
//! literally: that a text says something, or that a diff touches a file or adds some text. It is not AI.

mod check;
mod grammar;
mod phrase;
mod reply;
mod rule;
mod submission;
mod token;
mod words;

use std::fmt;

use check::Finding;
use normalize::text::shorten;
pub use reply::{HAND_LABEL, LABEL, Ruling};
use submission::Submission;

/// Why there is no answer. It displays as a message for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CannotCheck {
    /// These criteria take judgement, or depend on evidence that is not shown.
    Criteria(Vec<String>),
    /// The prompt is not one of the ProofWorks contract's.
    UnknownPrompt,
    RevisionOfGradedWork,
}

impl fmt::Display for CannotCheck {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Criteria(criteria) => {
                let named: Vec<_> = criteria.iter().map(|text| format!("“{}”", shorten(text, 120))).collect();
                write!(
                    out,
                    "The offline checker cannot check {}. It decides only literal criteria, such as “The proof text \
                     must say done” or “The diff touches src/lib.rs”, on evidence that is shown whole.",
                    named.join(", ")
                )
            }
            Self::UnknownPrompt => {
                out.write_str("The offline checker reads only the ProofWorks contract's prompts.")
            }
            Self::RevisionOfGradedWork => {
                out.write_str("Graded work gets a score, so rule a payout, not a revision.")
            }
        }
    }
}

impl std::error::Error for CannotCheck {}

/// The JSON that a model would give for a verdict or for a graded reading.
///
/// One criterion that cannot be checked stops the whole answer, since it may qualify the others.
pub fn answer(prompt: &str) -> Result<String, CannotCheck> {
    let submission = Submission::read(prompt).ok_or(CannotCheck::UnknownPrompt)?;
    let (mut findings, mut unchecked) = (Vec::new(), Vec::new());
    for criterion in &submission.criteria {
        match grammar::rules(criterion).and_then(|rules| Finding::of(&rules, &submission)) {
            Some(finding) => findings.push(finding),
            None => unchecked.push(criterion.clone()),
        }
    }
    if !unchecked.is_empty() {
        return Err(CannotCheck::Criteria(unchecked));
    }
    Ok(reply::checked(&findings, &submission))
}

/// The JSON that states the user's ruling.
pub fn rule_by_hand(prompt: &str, ruling: &Ruling) -> Result<String, CannotCheck> {
    let submission = Submission::read(prompt).ok_or(CannotCheck::UnknownPrompt)?;
    if submission.is_graded && matches!(ruling, Ruling::Revision { .. }) {
        return Err(CannotCheck::RevisionOfGradedWork);
    }
    Ok(reply::by_hand(ruling, &submission))
}

/// Whether a criterion is worded so that the checker can decide it.
pub fn understands(criterion: &str) -> bool {
    grammar::rules(criterion).is_some()
}
