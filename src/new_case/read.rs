//! From the form's typed text to terms as given.

use escrow::{EvidenceKind, Field, Grading, PinnedIssue, SourceKind, Terms};
use leptos::prelude::*;
use normalize::parse_reference;
use normalize::text::trim;
use workflow::input::{self, Deadline};
use workflow::terms::{Given, Milestone, Problems, Share, Source};

use super::draft::{Draft, IN_GEN, Row};
use super::lengths::{DAYS, HOURS};
use crate::ui::format::end_of_day;

/// The one default window of a contract of an earlier version.
const EARLIER_WINDOW: u64 = escrow::limits::DAY;

/// `within` is a selector for the part of the form that has this date and no other.
fn date(date: &str, within: &str) -> Result<Option<Deadline>, String> {
    // The browser reports a date that is half filled in as empty.
    if date.is_empty() && crate::browser::find(&format!("{within} input[type=date]:invalid")).is_none() {
        return Ok(None);
    }
    end_of_day(date).map(Deadline::At).map(Some).ok_or_else(|| "Enter a whole date, or clear it.".into())
}

pub(super) fn row_selector(index: usize) -> String {
    format!(".milestone-rows > :nth-child({})", index + 1)
}

impl Draft {
    pub(super) fn source_kind(&self) -> SourceKind {
        let kind = SourceKind::from_name(&self.source.read()).filter(|_| !trim(&self.link.read()).is_empty());
        kind.unwrap_or(SourceKind::Manual)
    }

    pub(super) fn takes_pull(&self) -> bool {
        let is_pull = |kind: RwSignal<String>| *kind.read() == EvidenceKind::Pull.name();
        is_pull(self.evidence)
            || (self.takes_own_terms() && self.rows().iter().any(|row| is_pull(row.evidence)))
    }

    /// Whether each milestone can have its own kind of evidence and due date.
    pub(super) fn takes_own_terms(&self) -> bool {
        self.has_assignee() && !self.has_other_rules.get()
    }

    /// Whether the work could be free of the source's repository.
    pub(super) fn may_be_anywhere(&self) -> bool {
        let is_named = self.takes_pull() && !trim(&self.repository.read()).is_empty();
        self.takes_own_terms() && self.source_kind().is_on_forge() && !is_named
    }

    pub(super) fn is_anywhere(&self) -> bool {
        self.may_be_anywhere() && self.any_repository.get()
    }

    pub(super) fn is_graded(&self) -> bool {
        *self.grading.read() == Grading::Graded.name()
    }

    /// The terms that decide how work is picked and whom it pays, as far as they have been typed.
    pub(super) fn outline(&self) -> Terms {
        let terms = Terms {
            source: self.source_kind(),
            repository: match trim(&self.repository.read()) {
                "" => parse_reference(&self.link.read())
                    .ok()
                    .filter(|_| self.source_kind().is_on_forge() && !self.is_anywhere())
                    .map(|link| link.repository())
                    .unwrap_or_default(),
                typed => typed.into(),
            },
            evidence: EvidenceKind::from_name(&self.evidence.read()).unwrap_or(EvidenceKind::Pull),
            assignee: self.has_assignee().then(Default::default),
            ..Terms::default()
        };
        let by_default = terms.merges_by_default() && !self.has_other_rules.get();
        Terms { must_be_merged: self.takes_pull() && self.merge_choice.get().unwrap_or(by_default), ..terms }
    }

    /// It follows the other terms until the user sets it.
    pub(super) fn must_be_merged(&self) -> bool {
        self.outline().must_be_merged
    }

    /// `None` where it depends on whether the work is merged.
    pub(super) fn default_window(&self) -> Option<u64> {
        self.has_other_rules.get().then_some(EARLIER_WINDOW)
    }

    pub(super) fn read_source(&self) -> Result<Source, String> {
        Source::of_kind(self.source_kind(), &self.link.read())
    }

    pub(super) fn takes_page_text(&self) -> bool {
        self.source_kind() == SourceKind::Url && !self.has_other_rules.get()
    }

    pub(super) fn takes_check_names(&self) -> bool {
        self.takes_pull() && self.checks_must_pass.get() && !self.has_other_rules.get()
    }

    /// The source as the user saw it, if they have.
    fn source_text(&self) -> Option<PinnedIssue> {
        if self.takes_page_text() {
            let body = normalize::clean_text(&self.page_text.read());
            return (!body.is_empty()).then(|| PinnedIssue { title: String::new(), body });
        }
        let read = Source::read(&self.read_link.read()).ok()?;
        let is_current = self.source_kind().is_on_forge() && self.read_source() == Ok(read);
        (is_current && !self.has_other_rules.get())
            .then(|| PinnedIssue { title: self.read_title.get(), body: self.read_text.get() })
    }

    pub(super) fn share(&self, row: Row) -> Result<Share, String> {
        match *self.share_unit.read() == IN_GEN {
            true => input::amount(&row.share.read()).map(Share::Amount),
            false => input::percent(&row.share.read()).map(Share::Percent),
        }
    }

    pub(super) fn given(&self) -> Given {
        let mut given = self.terms();
        given.reward = given.problems.note(Field::Reward, input::amount(&self.reward.read()));
        given
    }

    /// All but the reward. A field that the form does not show counts for nothing.
    pub(super) fn terms(&self) -> Given {
        let mut problems = Problems::default();
        let (takes_pull, is_assigned) = (self.takes_pull(), self.has_assignee());
        let filled = |text: RwSignal<String>| Some(text.get()).filter(|text| !trim(text).is_empty());
        let target = |text| filled(text).filter(|_| takes_pull && !self.has_other_rules.get());
        let milestone = |(index, row): (usize, &Row)| Milestone {
            title: row.title.get(),
            criteria: row.criteria.get(),
            share: problems.note(Field::MilestoneShare(index), self.share(*row)),
            evidence: EvidenceKind::from_name(&row.evidence.read()).filter(|_| self.takes_own_terms()),
            due: (self.takes_own_terms().then(|| date(&row.due.read(), &row_selector(index))))
                .and_then(|due| problems.note(Field::MilestoneDue(index), due)?),
        };
        let milestones = self.rows().iter().enumerate().map(milestone).collect();
        let (assignee, jurors, claim_length) = match is_assigned {
            true => (
                problems.note(Field::Assignee, input::address(&self.assignee.read())),
                problems.note(Field::Jurors, input::addresses(&self.jurors.read())),
                None,
            ),
            false => (None, None, problems.note(Field::ClaimLength, DAYS.read(&self.claim_days.read()))),
        };
        Given {
            reward: None,
            issue: None,
            source: problems.note(Field::SourceUrl, self.read_source()),
            source_text: self.source_text(),
            repo: target(self.repository)
                .and_then(|text| problems.note(Field::Repository, input::repository(&text))),
            any_repo: Some(self.is_anywhere()),
            branch: target(self.branch),
            title: Some(self.title.get()),
            description: Some(self.description.get()),
            criteria: Some(self.criteria.get()),
            evidence: EvidenceKind::from_name(&self.evidence.read()),
            milestones,
            added: Vec::new(),
            edits: Vec::new(),
            deadline: problems.note(Field::Deadline, date(&self.deadline.read(), ".reward")).flatten(),
            assignee,
            revisions: problems.note(Field::MaxRevisions, input::small_number(&self.revisions.read())),
            stake: problems.note(Field::Stake, input::percent(&self.stake.read())),
            claim_length,
            dispute_window: filled(self.window_hours)
                .and_then(|text| problems.note(Field::DisputeWindow, HOURS.read(&text)))
                .or(self.default_window()),
            jurors: jurors.unwrap_or_default(),
            graded: Some(self.is_graded()),
            must_be_merged: Some(self.must_be_merged()),
            checks_must_pass: Some(takes_pull && self.checks_must_pass.get()),
            checks: (self.checks.read().lines())
                .filter(|name| self.takes_check_names() && !trim(name).is_empty())
                .map(String::from)
                .collect(),
            prove_authorship: Some(self.prove_authorship.get()),
            reopen_on_rejection: Some(self.reopen_on_rejection.get()),
            track_record_bonus: Some(self.is_graded() && self.track_record_bonus.get()),
            problems,
        }
    }
}
