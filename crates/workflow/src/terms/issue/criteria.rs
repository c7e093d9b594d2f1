//! Writes what was found in an issue as criteria that fit a case, whole and as milestones.

use std::collections::BTreeSet;

use escrow::limits::CRITERIA_CHARS;
use escrow::{EvidenceKind, Time};

use super::found::{Criterion, Found, Rank};
use super::left_out::{LeftOut, Why, note};
use crate::input::Deadline;
use crate::terms::given::{Milestone, Share};
use crate::{format, wording};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Split {
    /// Their shares are percentages, so that the author never sets the sum that is funded.
    pub milestones: Vec<Milestone>,
    pub left_out: Vec<LeftOut>,
}

impl Split {
    /// Without what only a hire can hold, which is then among what is left out.
    #[must_use]
    pub fn for_open_bounty(mut self) -> Self {
        for own in &mut self.milestones {
            let due = own.due.take().map(|due| due.resolve(0));
            note_own(
                &mut self.left_out,
                Why::NoHire,
                &own.title,
                due.as_slice(),
                own.evidence.take().as_slice(),
            );
        }
        Self { left_out: sorted(self.left_out), ..self }
    }
}

fn note_own(left_out: &mut Vec<LeftOut>, why: Why, title: &str, dues: &[Time], kinds: &[EvidenceKind]) {
    let kinds = kinds.iter().map(|kind| wording::evidence(*kind).to_lowercase());
    let said: Vec<String> =
        kinds.chain(dues.iter().map(|due| format!("due {}", format::utc(*due)))).collect();
    note(left_out, why, title, &said.join(", "));
}

#[derive(Default)]
pub(super) struct Written {
    pub(super) criteria: String,
    /// False if the issue has only prose, which may not be all that it asks: the criteria then ask that it be resolved.
    pub(super) is_listed: bool,
    pub(super) left_out: Vec<LeftOut>,
    pub(super) split: Option<Split>,
}

/// `resolves` is the criterion that stands for the whole issue.
pub(super) fn write(mut found: Found, resolves: &str) -> Written {
    let is_listed = found.is_listed
        || found
            .criteria
            .iter()
            .any(|criterion| criterion.milestone.is_some() && criterion.rank != Rank::Fallback);
    let worked = found.criteria.iter().filter(|criterion| criterion.rank < Rank::Name);
    let worked: BTreeSet<Option<usize>> = worked.map(|criterion| criterion.milestone).collect();
    found.criteria.retain(|criterion| match criterion.rank {
        Rank::Name => !worked.contains(&criterion.milestone),
        Rank::Fallback if is_listed => {
            let why = if criterion.milestone.is_some() { Why::Pay } else { Why::Elsewhere };
            note(&mut found.left_out, why, "", &criterion.text);
            false
        }
        _ => true,
    });
    let split = split(&found);
    let Found { criteria, plan, mut left_out, .. } = found;
    if split.is_none() && plan.parts.len() > 1 {
        plan.parts.iter().for_each(|part| note(&mut left_out, Why::Unpriced, "", &part.title));
    }
    plan.parts
        .iter()
        .for_each(|part| note_own(&mut left_out, Why::NoHire, &part.title, &part.dues, &part.kinds));
    let titled = |criterion: &Criterion| match criterion.milestone.map(|place| &plan.parts[place].title) {
        Some(title) if !criterion.text.contains(title) => {
            (criterion.rank, format!("{title}: {}", criterion.text))
        }
        _ => (criterion.rank, criterion.text.clone()),
    };
    let mut lines: Vec<_> = criteria.iter().map(titled).collect();
    if !is_listed && !lines.is_empty() {
        lines.insert(0, (Rank::Criterion, resolves.into()));
    }
    let criteria = fitted(&lines, resolves, &mut left_out);
    Written { criteria, is_listed, left_out: sorted(left_out), split }
}

fn split(found: &Found) -> Option<Split> {
    let shares = found.plan.shares()?;
    let mut left_out = found.left_out.clone();
    // A case's own criteria bind every milestone, and the first could not meet those of the finished work.
    for criterion in found.criteria.iter().filter(|criterion| criterion.milestone.is_none()) {
        note(&mut left_out, Why::InNoMilestone, "", &criterion.text);
    }
    let mut milestones = Vec::new();
    for (place, (part, share)) in found.plan.parts.iter().zip(shares).enumerate() {
        let own = found.criteria.iter().filter(|criterion| criterion.milestone == Some(place));
        let lines: Vec<_> = own.map(|criterion| (criterion.rank, criterion.text.clone())).collect();
        if lines.is_empty() || part.title.is_empty() {
            return None;
        }
        let (due, evidence) = (part.due(), part.evidence());
        let dues = if due.is_none() { &part.dues[..] } else { &[] };
        note_own(
            &mut left_out,
            Why::Unclear,
            &part.title,
            dues,
            if evidence.is_none() { &part.kinds } else { &[] },
        );
        let whole = format!("The work delivers what the issue lists under: {}", part.title);
        let criteria = fitted(&lines, &whole, &mut left_out);
        milestones.push(Milestone {
            title: part.title.clone(),
            criteria,
            share: Some(Share::Percent(share)),
            evidence,
            due: due.map(Deadline::At),
        });
    }
    Some(Split { milestones, left_out: sorted(left_out) })
}

/// The lines as a list, each once. None is cut, which could lose its "unless": those that do not fit give way to `whole`.
fn fitted(lines: &[(Rank, String)], whole: &str, left_out: &mut Vec<LeftOut>) -> String {
    let size = |text: &str| text.chars().count() + "- \n".len();
    let mut seen = BTreeSet::new();
    let lines: Vec<_> = lines.iter().filter(|(_, text)| seen.insert(text)).collect();
    let mut kept = vec![true; lines.len()];
    if lines.iter().map(|(_, text)| size(text)).sum::<usize>() > CRITERIA_CHARS {
        let mut room = CRITERIA_CHARS - size(whole);
        for rank in [Rank::Criterion, Rank::Task, Rank::Name, Rank::Fallback] {
            for ((_, text), is_kept) in lines.iter().zip(&mut kept).filter(|((own, _), _)| *own == rank) {
                match room.checked_sub(size(text)) {
                    Some(left) => room = left,
                    None => {
                        *is_kept = false;
                        note(left_out, Why::TooLong, "", text);
                    }
                }
            }
        }
    }
    let mut list: Vec<&str> =
        lines.iter().zip(&kept).filter(|(_, is_kept)| **is_kept).map(|(line, _)| &*line.1).collect();
    if list.is_empty() {
        return whole.into();
    }
    if kept.contains(&false) && !list.contains(&whole) {
        list.push(whole);
    }
    format!("- {}", list.join("\n- "))
}

fn sorted(mut left_out: Vec<LeftOut>) -> Vec<LeftOut> {
    left_out.sort_by_key(|line| line.why);
    left_out
}
