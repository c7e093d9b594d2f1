//! What a case's terms come to.

use escrow::{Terms, Time};

use super::names::evidence;
use crate::format::length;

pub const SOURCE_UNREAD: &str =
    "The source could not be read, so the judge will go by the description and the criteria alone.";

pub fn kind(terms: &Terms) -> &'static str {
    match (terms.is_hire(), terms.is_merge_bounty()) {
        (true, _) => "Hire",
        (_, true) => "Merge bounty",
        _ => "Open bounty",
    }
}

fn has_one_kind(terms: &Terms) -> bool {
    (0..terms.milestones.len()).all(|index| terms.evidence_of(index) == terms.evidence_of(0))
}

/// What is handed in for the case as a whole.
pub fn handed_in(terms: &Terms) -> &'static str {
    if has_one_kind(terms) { evidence(terms.evidence_of(0)) } else { "As each milestone says" }
}

/// A milestone's kind of evidence, where the kinds differ, and its due date. `None` if there is neither to tell of.
pub fn own_terms(terms: &Terms, index: usize, moment: fn(Time) -> String) -> Option<String> {
    let kind = (!has_one_kind(terms)).then(|| evidence(terms.evidence_of(index)));
    match (kind, terms.milestones[index].due.map(moment)) {
        (Some(kind), Some(due)) => Some(format!("{kind}, due {due}")),
        (None, Some(due)) => Some(format!("Due {due}")),
        (kind, None) => kind.map(String::from),
    }
}

/// How long a verdict can be disputed.
pub fn window(terms: &Terms) -> String {
    let (merged, unmerged) = (terms.window(true, 100), terms.window(false, 100));
    let counts_merges = terms.counts_merges();
    let usual = match terms.must_be_merged {
        true => length(merged),
        false if counts_merges && merged != unmerged => {
            format!("{}, or {} for merged work", length(unmerged), length(merged))
        }
        false => length(unmerged),
    };
    match terms.window(true, 0) {
        rejection if counts_merges && rejection > merged => {
            format!("{usual}; {} if merged work is rejected", length(rejection))
        }
        _ => usual,
    }
}

/// What wins an open bounty, and whom it pays. A hire needs no such word. It holds no text from the terms.
pub fn how_pay_works(terms: &Terms) -> Option<String> {
    let sentence = match (terms.is_hire(), terms.is_merge_bounty()) {
        (true, _) => return None,
        (_, true) => {
            "Anyone may race. The pull request that the project merges is judged against the criteria, and its \
             author is paid, whoever enters it."
        }
        _ if terms.must_be_merged => {
            "Anyone may race. The merged work that is judged best is paid to whoever entered it."
        }
        _ => {
            "Anyone may race. The work that is judged best is paid to whoever entered it, with no merge needed."
        }
    };
    Some(sentence.into())
}
