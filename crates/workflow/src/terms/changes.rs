//! What differs between two versions of a case's terms, in words.

use std::fmt;

use escrow::{Grading, Terms, Time};

use super::amend::has_percentages;
use crate::format::{self, length};
use crate::wording;

/// `from` and `to` may be a stranger's text, of several lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub term: String,
    pub from: String,
    pub to: String,
}

impl fmt::Display for Change {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {} → {}", self.term, self.from, self.to)
    }
}

/// Every term that differs, even where the two read alike. `moment` writes a time in the reader's zone.
pub fn changes(old: &Terms, new: &Terms, moment: fn(Time) -> String) -> Vec<Change> {
    let mut changes = Vec::new();
    let mut compare = |term: &str, differs: bool, describe: &dyn Fn(&Terms) -> String| {
        let [from, to] = [old, new].map(describe).map(or_none);
        changes.extend(differs.then(|| Change { term: term.into(), from, to }));
    };
    macro_rules! compare {
        ($($term:literal: $($field:ident)+ => $describe:expr;)*) => {
            $(compare($term, $(old.$field != new.$field)||+, &$describe);)*
        };
    }
    let switch = |is_on: bool| String::from(if is_on { "yes" } else { "no" });
    compare! {
        "Title": title => |it| it.title.clone();
        "Description": description => |it| it.description.clone();
        "Criteria": criteria => |it| it.criteria.clone();
        "Source": source source_url => |it| it.source_url.clone();
        "Source text": source_text => |it| {
            it.source_text.as_ref().map(|text| format!("{}\n{}", text.title, text.body).trim().into()).unwrap_or_default()
        };
        "Repository": repository => |it| it.repository.clone();
        "Any repository": any_repository => |it| switch(it.any_repository);
        "Branch": branch => |it| match it.branch.is_empty() && !it.repository.is_empty() {
            true => "the default branch".into(),
            false => it.branch.clone(),
        };
        "Evidence": evidence => |it| format::words(it.evidence.name());
        "Graded": grading => |it| switch(it.grading == Grading::Graded);
        "Deadline": deadline => |it| it.deadline.map(moment).unwrap_or_default();
        "Assignee": assignee => |it| it.assignee.map(|worker| worker.to_string()).unwrap_or_default();
        "Revisions": max_revisions => |it| it.max_revisions.to_string();
        "Stake": stake_percent => |it| format!("{}%", it.stake_percent);
        "Claim length": claim_length => |it| length(it.claim_length);
        "Dispute window": dispute_window => |it| it.dispute_window.map_or("the default".into(), length);
        "Named jurors": named_jurors => |it| {
            it.named_jurors.iter().map(|juror| juror.to_string()).collect::<Vec<_>>().join(", ")
        };
        "Must be merged": must_be_merged => |it| switch(it.must_be_merged);
        "Checks must pass": checks_must_pass => |it| switch(it.checks_must_pass);
        "Named checks": checks => |it| it.checks.join(", ");
        "Prove authorship": prove_authorship => |it| switch(it.prove_authorship);
        "Reopen on rejection": reopen_on_rejection => |it| switch(it.reopen_on_rejection);
        "Track-record bonus": track_record_bonus => |it| switch(it.track_record_bonus);
    }
    for index in 0..old.milestones.len().max(new.milestones.len()) {
        let [was, is] = [old, new].map(|terms| milestone(terms, index, moment));
        let due = |terms: &Terms| terms.milestones.get(index).and_then(|own| own.due);
        let parts = ["title", "criteria", "share", "evidence", "due date"];
        for (part, (from, to)) in parts.into_iter().zip(was.into_iter().zip(is)) {
            let is_inherited =
                |terms: &Terms| terms.milestones.get(index).is_none_or(|own| own.evidence.is_none());
            let differs = match part {
                "evidence" if is_inherited(old) && is_inherited(new) => false,
                "due date" => due(old) != due(new),
                _ => from != to,
            };
            if differs {
                let [from, to] = [from, to].map(or_none);
                changes.push(Change { term: format!("Milestone {} {part}", index + 1), from, to });
            }
        }
    }
    changes
}

/// Its title, criteria, share, evidence and due date.
fn milestone(terms: &Terms, index: usize, moment: fn(Time) -> String) -> [String; 5] {
    let Some(own) = terms.milestones.get(index) else { return Default::default() };
    let share = if has_percentages(terms) { format!("{}%", own.share) } else { format::amount(own.share) };
    let evidence = wording::evidence(terms.evidence_of(index)).into();
    [own.title.clone(), own.criteria.clone(), share, evidence, own.due.map(moment).unwrap_or_default()]
}

fn or_none(text: String) -> String {
    if text.is_empty() { "none".into() } else { text }
}
