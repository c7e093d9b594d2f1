//! From typed text to terms. The escrow says what is allowed; the parsers say why text cannot be read.

use alloy_primitives::Address;
use escrow::limits::{DAY, HOUR};
use escrow::{Case, EvidenceKind, Field, Grading, MilestoneTerms, SourceKind, Terms, Time};
use leptos::prelude::*;
use normalize::text::trim;
use normalize::{parse_issue, parse_pull, parse_web_url};
use workflow::input::{address, addresses, amount, small_number, whole_number};

use super::draft::{Draft, IN_GEN, Row};

/// Where a field has several problems, the first is the one to show.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Problems(Vec<(Field, String)>);

impl Problems {
    pub(super) fn of(&self, field: Field) -> Option<String> {
        self.0.iter().find(|problem| problem.0 == field).map(|problem| problem.1.clone())
    }

    /// The value, or a stand-in so that the other fields can still be checked.
    fn take<T: Default>(&mut self, field: Field, reading: Result<T, String>) -> T {
        reading.unwrap_or_else(|problem| {
            self.0.push((field, problem));
            T::default()
        })
    }
}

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

    pub(super) fn source_url(&self) -> Result<String, String> {
        let link = self.link.read();
        let url = match self.source_kind() {
            SourceKind::Manual => Ok(String::new()),
            SourceKind::Issue => parse_issue(&link).map(|issue| issue.html_url()),
            SourceKind::Pull => parse_pull(&link).map(|pull| pull.html_url()),
            SourceKind::Url => parse_web_url(&link),
        };
        url.map_err(|error| error.sentence().into())
    }

    /// The case that sealing would open. A field that the form does not show counts for nothing.
    pub(super) fn read(&self, creator: Address, now: Time) -> Result<Case, Problems> {
        let (mut problems, defaults) = (Problems::default(), Terms::default());
        let reward = problems.take(Field::Reward, amount(&self.reward.read()));
        let (takes_pull, is_assigned) = (self.takes_pull(), self.has_assignee());
        let seconds = |text: RwSignal<String>, unit: u64| {
            whole_number(&text.read()).map(|count| count.saturating_mul(unit))
        };
        let jurors = if is_assigned { self.jurors.get() } else { String::new() };
        let terms = Terms {
            title: self.title.get(),
            description: self.description.get(),
            criteria: self.criteria.get(),
            source: self.source_kind(),
            source_url: problems.take(Field::SourceUrl, self.source_url()),
            evidence: EvidenceKind::from_name(&self.evidence.read()).unwrap_or(defaults.evidence),
            grading: Grading::from_name(&self.grading.read()).unwrap_or(defaults.grading),
            milestones: if self.rows().is_empty() {
                defaults.milestones
            } else {
                self.milestones(&mut problems)
            },
            deadline: problems.take(Field::Deadline, end_of_day(&self.deadline.read())),
            assignee: is_assigned.then(|| problems.take(Field::Assignee, address(&self.assignee.read()))),
            max_revisions: problems.take(Field::MaxRevisions, small_number(&self.revisions.read())),
            stake_percent: problems.take(Field::Stake, small_number(&self.stake.read())),
            claim_length: match is_assigned {
                true => defaults.claim_length,
                false => problems.take(Field::ClaimLength, seconds(self.claim_days, DAY)),
            },
            dispute_window: problems.take(Field::DisputeWindow, seconds(self.window_hours, HOUR)),
            named_jurors: problems.take(Field::Jurors, addresses(&jurors)),
            must_be_merged: takes_pull && self.must_be_merged.get(),
            checks_must_pass: takes_pull && self.checks_must_pass.get(),
            prove_authorship: self.prove_authorship.get(),
            reopen_on_rejection: self.reopen_on_rejection.get(),
            track_record_bonus: self.is_graded() && self.track_record_bonus.get(),
        };
        match terms.checked(creator, now, reward) {
            Ok(terms) if problems.0.is_empty() => {
                Case::draft(terms, creator, now, reward).map_err(|_| problems)
            }
            checked => {
                let mut refusals = checked.err().unwrap_or_default();
                // Shares that could not be read have no sum to find fault with.
                if problems.0.iter().any(|(field, _)| matches!(field, Field::MilestoneShare(_))) {
                    refusals.retain(|(field, _)| *field != Field::Milestones);
                }
                problems
                    .0
                    .extend(refusals.into_iter().map(|(field, refusal)| (field, refusal.sentence().into())));
                Err(problems)
            }
        }
    }

    pub(super) fn share(&self, row: Row) -> Result<u128, String> {
        let text = row.share.read();
        if *self.share_unit.read() == IN_GEN { amount(&text) } else { whole_number(&text).map(u128::from) }
    }

    fn milestones(&self, problems: &mut Problems) -> Vec<MilestoneTerms> {
        let milestone = |(index, row): (usize, &Row)| {
            let share = problems.take(Field::MilestoneShare(index), self.share(*row));
            MilestoneTerms { title: row.title.get(), criteria: row.criteria.get(), share }
        };
        self.rows().iter().enumerate().map(milestone).collect()
    }
}
