//! From the form's typed text to terms as given.

use escrow::limits::{DAY, HOUR};
use escrow::{EvidenceKind, Field, Grading, SourceKind, Time};
use leptos::prelude::*;
use normalize::text::trim;
use workflow::input::{self, Deadline};
use workflow::terms::{Given, Milestone, Problems, Share, Source};

use super::draft::{Draft, IN_GEN, Row};

/// The last second of a `2027-03-31` in the user's zone.
fn end_of_day(date: &str) -> Result<Option<Time>, String> {
    // The browser reports a date that is half filled in as empty.
    let is_partial = crate::browser::find("input[type=date]:invalid").is_some();
    match js_sys::Date::parse(&format!("{date}T23:59:59")) {
        _ if date.is_empty() && !is_partial => Ok(None),
        milliseconds if date.is_empty() || milliseconds.is_nan() => {
            Err("Enter a whole date, or clear it.".into())
        }
        milliseconds => Ok(Some(milliseconds as u64 / 1000)),
    }
}

impl Draft {
    pub(super) fn source_kind(&self) -> SourceKind {
        let kind = SourceKind::from_name(&self.source.read()).filter(|_| !trim(&self.link.read()).is_empty());
        kind.unwrap_or(SourceKind::Manual)
    }

    pub(super) fn takes_pull(&self) -> bool {
        *self.evidence.read() == EvidenceKind::Pull.name()
    }

    pub(super) fn is_graded(&self) -> bool {
        *self.grading.read() == Grading::Graded.name()
    }

    pub(super) fn read_source(&self) -> Result<Source, String> {
        Source::of_kind(self.source_kind(), &self.link.read())
    }

    pub(super) fn share(&self, row: Row) -> Result<Share, String> {
        match *self.share_unit.read() == IN_GEN {
            true => input::amount(&row.share.read()).map(Share::Amount),
            false => input::percent(&row.share.read()).map(Share::Percent),
        }
    }

    /// A field that the form does not show counts for nothing.
    pub(super) fn given(&self) -> Given {
        let mut problems = Problems::default();
        let (takes_pull, is_assigned) = (self.takes_pull(), self.has_assignee());
        let seconds = |text: RwSignal<String>, unit: u64| {
            input::whole_number(&text.read()).map(|count| count.saturating_mul(unit))
        };
        let milestone = |(index, row): (usize, &Row)| Milestone {
            title: row.title.get(),
            criteria: row.criteria.get(),
            share: problems.note(Field::MilestoneShare(index), self.share(*row)),
        };
        let milestones = self.rows().iter().enumerate().map(milestone).collect();
        let (assignee, jurors, claim_length) = match is_assigned {
            true => (
                problems.note(Field::Assignee, input::address(&self.assignee.read())),
                problems.note(Field::Jurors, input::addresses(&self.jurors.read())),
                None,
            ),
            false => (None, None, problems.note(Field::ClaimLength, seconds(self.claim_days, DAY))),
        };
        Given {
            reward: problems.note(Field::Reward, input::amount(&self.reward.read())),
            issue: None,
            source: problems.note(Field::SourceUrl, self.read_source()),
            title: Some(self.title.get()),
            description: Some(self.description.get()),
            criteria: Some(self.criteria.get()),
            evidence: EvidenceKind::from_name(&self.evidence.read()),
            milestones,
            deadline: problems
                .note(Field::Deadline, end_of_day(&self.deadline.read()))
                .flatten()
                .map(Deadline::At),
            assignee,
            revisions: problems.note(Field::MaxRevisions, input::small_number(&self.revisions.read())),
            stake: problems.note(Field::Stake, input::percent(&self.stake.read())),
            claim_length,
            dispute_window: problems.note(Field::DisputeWindow, seconds(self.window_hours, HOUR)),
            jurors: jurors.unwrap_or_default(),
            graded: Some(self.is_graded()),
            must_be_merged: Some(takes_pull && self.must_be_merged.get()),
            checks_must_pass: Some(takes_pull && self.checks_must_pass.get()),
            prove_authorship: Some(self.prove_authorship.get()),
            reopen_on_rejection: Some(self.reopen_on_rejection.get()),
            track_record_bonus: Some(self.is_graded() && self.track_record_bonus.get()),
            problems,
        }
    }
}
