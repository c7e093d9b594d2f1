//! Terms as they were given. Whatever is left out takes its default when they are read.

use alloy_primitives::Address;
use escrow::{EvidenceKind, PinnedIssue, SourceKind, Wei};
use normalize::text::trim;
use normalize::{ReferenceKind, clean_text, parse_issue, parse_pull, parse_reference, parse_web_url};

use super::edits::Edit;
use super::issue::Drafted;
use super::problems::Problems;
use crate::input::{self, Deadline};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Given {
    pub reward: Option<Wei>,
    /// The canonical link to an issue that is the source, and whose text fills in what is left out.
    pub issue: Option<String>,
    pub source: Option<Source>,
    /// The source as the funder saw it. Without it, the source is read when the case is sent.
    pub source_text: Option<PinnedIssue>,
    /// Where a pull request must be aimed. By default it is the source's repository.
    pub repo: Option<String>,
    /// In a hire, that the source's repository is not the default.
    pub any_repo: Option<bool>,
    /// Where it must be merged. By default it is the repository's default branch.
    pub branch: Option<String>,
    pub title: Option<String>,
    pub description: Option<String>,
    /// One to a line.
    pub criteria: Option<String>,
    pub evidence: Option<EvidenceKind>,
    /// None for a plain bounty.
    pub milestones: Vec<Milestone>,
    /// For an amendment: milestones to put after the case's own.
    pub added: Vec<Milestone>,
    pub edits: Vec<Edit>,
    pub deadline: Option<Deadline>,
    pub assignee: Option<Address>,
    pub revisions: Option<u8>,
    /// In percent of the reward.
    pub stake: Option<u8>,
    pub claim_length: Option<u64>,
    pub dispute_window: Option<u64>,
    pub jurors: Vec<Address>,
    pub graded: Option<bool>,
    /// By default it is on for an open bounty on a repository.
    pub must_be_merged: Option<bool>,
    pub checks_must_pass: Option<bool>,
    /// The names of the checks that count. None if all do.
    pub checks: Vec<String>,
    pub prove_authorship: Option<bool>,
    pub reopen_on_rejection: Option<bool>,
    pub track_record_bonus: Option<bool>,
    /// Fields that were filled in and could not be read. Terms with any open no case.
    pub problems: Problems,
}

/// Where the task comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    pub(super) kind: SourceKind,
    /// Canonical.
    pub(super) url: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Milestone {
    pub title: String,
    pub criteria: String,
    pub share: Option<Share>,
    /// `None` for the case's.
    pub evidence: Option<EvidenceKind>,
    pub due: Option<Deadline>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Share {
    Percent(u8),
    Amount(Wei),
}

/// Criteria that were given one by one, as a case keeps them. `None` if there are none.
pub fn criteria_text(criteria: &[String]) -> Option<String> {
    let lines: Vec<String> = criteria.iter().map(|criterion| clean_text(criterion)).collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

impl Source {
    /// Reads a link that has to be of this kind.
    pub fn of_kind(kind: SourceKind, link: &str) -> Result<Self, String> {
        let url = match kind {
            SourceKind::Manual => Ok(String::new()),
            SourceKind::Issue => parse_issue(link).map(|issue| issue.html_url()),
            SourceKind::Pull => parse_pull(link).map(|pull| pull.html_url()),
            SourceKind::Url => parse_web_url(link),
        };
        Ok(Self { kind, url: url.map_err(|error| error.sentence())? })
    }

    /// Reads a link to an issue, a pull request or any other page.
    pub fn read(link: &str) -> Result<Self, String> {
        let kind = match parse_reference(link) {
            Ok(reference) if reference.kind == ReferenceKind::Issue => SourceKind::Issue,
            Ok(_) => SourceKind::Pull,
            Err(_) if trim(link).is_empty() => SourceKind::Manual,
            Err(_) => SourceKind::Url,
        };
        Self::of_kind(kind, link)
    }

    /// Reads a link for [`Given::issue`].
    pub fn issue_link(link: &str) -> Result<String, String> {
        Ok(Self::of_kind(SourceKind::Issue, link)?.url)
    }
}

impl Share {
    /// Reads `40%` or `2 GEN`.
    pub fn with_unit(text: &str) -> Result<Self, String> {
        match trim(text).to_ascii_lowercase() {
            share if share.ends_with('%') => input::percent(&share).map(Self::Percent),
            share if share.ends_with("gen") => input::amount(&share).map(Self::Amount),
            _ => Err("Give it with its unit, like 40% or \"2 GEN\".".into()),
        }
    }

    /// The percentage, or the wei.
    pub fn number(self) -> u128 {
        match self {
            Self::Percent(percent) => percent.into(),
            Self::Amount(wei) => wei,
        }
    }
}

impl Given {
    /// These terms, with `other`'s wherever they say nothing.
    #[must_use]
    pub fn or(mut self, other: Self) -> Self {
        macro_rules! fill {
            ($($field:ident)*; $($list:ident)*) => {
                $(self.$field = self.$field.or(other.$field);)*
                $(if self.$list.is_empty() { self.$list = other.$list; })*
            };
        }
        if self.issue.is_none() && self.source.is_none() {
            (self.issue, self.source, self.source_text) = (other.issue, other.source, other.source_text);
        }
        // Saying whether checks must pass, and naming none, drops the other's names.
        if self.checks.is_empty() && self.checks_must_pass.is_none() {
            self.checks = other.checks;
        }
        if !self.checks.is_empty() {
            self.checks_must_pass.get_or_insert(true);
        }
        self.edits.splice(..0, other.edits);
        fill!(
            reward repo any_repo branch title description criteria evidence deadline assignee revisions stake claim_length
            dispute_window graded must_be_merged checks_must_pass prove_authorship reopen_on_rejection
            track_record_bonus;
            jurors milestones added
        );
        self.problems.unreadable.extend(other.problems.unreadable);
        self
    }

    /// For a contract with other rules, where a push during review voids a submission that must be merged.
    #[must_use]
    pub(super) fn on_older_contract(self) -> Self {
        Self { must_be_merged: self.must_be_merged.or(Some(false)), ..self }
    }

    /// Whether the issue has to be read for what is still missing.
    pub fn wants_draft(&self) -> bool {
        self.issue.is_some() && (self.title.is_none() || self.description.is_none() || !self.has_criteria())
    }

    /// These terms, with the issue's text wherever they say nothing. A grant's issue is seldom in the repository where
    /// its work lands, so a hire that takes its milestones is not tied to that.
    #[must_use]
    pub fn or_draft(self, drafted: Drafted) -> Self {
        let (criteria, milestones) = match drafted.split {
            _ if self.has_criteria() => (None, Vec::new()),
            Some(split) if self.assignee.is_some() => (None, split.milestones),
            Some(split) => (None, split.for_open_bounty().milestones),
            None => (Some(drafted.criteria), Vec::new()),
        };
        let is_grant = self.assignee.is_some() && !milestones.is_empty();
        let any_repo = (is_grant && self.repo.is_none() && self.branch.is_none()).then_some(true);
        Self { source_text: Some(drafted.source_text), ..self }.or(Self {
            title: Some(drafted.title),
            description: Some(drafted.description),
            any_repo,
            criteria,
            milestones,
            ..Self::default()
        })
    }

    /// Whether they say what is to be done, so that an issue's criteria are not used.
    pub fn has_criteria(&self) -> bool {
        self.criteria.is_some() || !self.milestones.is_empty()
    }
}
