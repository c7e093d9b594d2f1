//! What a creator fixes when opening a case.

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use alloy_primitives::Address;

use crate::named::named_enum;
use crate::{PinnedIssue, Target, Time, limits};

named_enum! {
    /// Where the task comes from.
    SourceKind {
        Manual = "MANUAL",
        Issue = "GITHUB_ISSUE",
        Pull = "GITHUB_PR",
        Url = "URL_SPEC",
    }
}

named_enum! {
    /// What the worker hands in.
    EvidenceKind {
        Pull = "GITHUB_PR",
        Issue = "GITHUB_ISSUE",
        Url = "URL_DOCUMENT",
        Text = "TEXT_SUBMISSION",
    }
}

named_enum! {
    Grading {
        /// One of the four decisions.
        Verdict = "VERDICT",
        /// Three readings, whose mean becomes the payout.
        Graded = "GRADED",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MilestoneTerms {
    /// Empty, like the criteria, for the one milestone of a plain bounty.
    pub title: String,
    /// Judged together with the case's criteria.
    pub criteria: String,
    /// A percentage if the shares add up to 100; an amount if they add up to the reward.
    pub share: u128,
    /// `None` for the case's. Only a hire's named milestones have this, or a due date.
    pub evidence: Option<EvidenceKind>,
    /// The last moment for a new entry, never after the case's deadline. It ends nothing and moves no money.
    pub due: Option<Time>,
}

impl MilestoneTerms {
    /// With the case's kind of evidence, and no due date.
    pub fn new(title: String, criteria: String, share: u128) -> Self {
        Self { title, criteria, share, evidence: None, due: None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Terms {
    pub title: String,
    pub description: String,
    /// Apply to every milestone. Optional when each milestone has its own.
    pub criteria: String,
    pub source: SourceKind,
    pub source_url: String,
    /// The source as the funder's client read it. Validators never read the link, which can be edited after funding.
    pub source_text: Option<PinnedIssue>,
    /// `owner/name` in lower case: where a pull request must be aimed. If empty it is the source's, or else any.
    pub repository: String,
    /// In a hire that names no repository: the source is only what was agreed, and work may be anywhere and of any kind.
    pub any_repository: bool,
    /// That repository's id, which the funder's client looks up: a call that carries money cannot ask validators,
    /// since some networks keep the money if they disagree. It needs a branch.
    pub repository_id: Option<u64>,
    /// The branch into which it must be merged. If empty it is the default branch as of the first entry.
    pub branch: String,
    /// For the milestones that name none: see `evidence_of`.
    pub evidence: EvidenceKind,
    pub grading: Grading,
    pub milestones: Vec<MilestoneTerms>,
    pub deadline: Option<Time>,
    /// The only account that may work on the case.
    pub assignee: Option<Address>,
    pub max_revisions: u8,
    pub stake_percent: u8,
    /// Seconds. An assignee has until the deadline instead, or 30 days.
    pub claim_length: u64,
    /// Seconds. If `None` it depends on whether the work is merged: see `window`.
    pub dispute_window: Option<u64>,
    /// Three chosen by the creator, or none to seat them from the roster.
    pub named_jurors: Vec<Address>,
    /// Whoever leaves it out is given `merges_by_default`.
    pub must_be_merged: bool,
    pub checks_must_pass: bool,
    /// The names of the checks that count, or none if all do. Naming any turns `checks_must_pass` on.
    pub checks: Vec<String>,
    /// Applies to pull requests only, and not on a merge bounty.
    pub prove_authorship: bool,
    /// Applies to cases without an assignee only.
    pub reopen_on_rejection: bool,
    pub track_record_bonus: bool,
}

impl Default for Terms {
    /// A plain bounty on a pull request, still without its title and criteria.
    fn default() -> Self {
        Self {
            title: String::new(),
            description: String::new(),
            criteria: String::new(),
            source: SourceKind::Manual,
            source_url: String::new(),
            source_text: None,
            repository: String::new(),
            any_repository: false,
            repository_id: None,
            branch: String::new(),
            evidence: EvidenceKind::Pull,
            grading: Grading::Verdict,
            milestones: vec![MilestoneTerms { share: 100, ..MilestoneTerms::default() }],
            deadline: None,
            assignee: None,
            max_revisions: limits::DEFAULT_REVISIONS,
            stake_percent: 0,
            claim_length: limits::DEFAULT_CLAIM_LENGTH,
            dispute_window: None,
            named_jurors: Vec::new(),
            must_be_merged: false,
            checks_must_pass: false,
            checks: Vec::new(),
            prove_authorship: true,
            reopen_on_rejection: true,
            track_record_bonus: false,
        }
    }
}

impl SourceKind {
    pub fn is_on_forge(self) -> bool {
        matches!(self, Self::Issue | Self::Pull)
    }
}

impl Terms {
    /// Sets the assignee; the zero address is nobody. Authorship needs no proof from someone whom the creator chose.
    #[must_use]
    pub fn assigned_to(self, assignee: Option<Address>) -> Self {
        let assignee = assignee.filter(|assignee| !assignee.is_zero());
        Self { assignee, prove_authorship: assignee.is_none(), ..self }
    }

    /// Whether this is a plain bounty, whose one milestone has no name of its own.
    pub fn is_plain(&self) -> bool {
        matches!(&self.milestones[..], [only] if only.title.is_empty())
    }

    /// The source's text, unless the title and the description already say all of it.
    pub fn distinct_source(&self) -> Option<&PinnedIssue> {
        self.source_text.as_ref().filter(|source| !source.body.is_empty() || source.title != self.title)
    }

    pub fn is_hire(&self) -> bool {
        self.assignee.is_some()
    }

    /// What the worker hands in for the milestone at this position.
    pub fn evidence_of(&self, index: usize) -> EvidenceKind {
        self.milestones.get(index).and_then(|own| own.evidence).unwrap_or(self.evidence)
    }

    /// Whether the case or a milestone asks for pull requests. The terms about those bind only such milestones.
    pub fn takes_pulls(&self) -> bool {
        self.evidence == EvidenceKind::Pull
            || self.milestones.iter().any(|own| own.evidence == Some(EvidenceKind::Pull))
    }

    /// Whether this is an open bounty for pull requests to one repository.
    pub fn merges_by_default(&self) -> bool {
        let has_repository = !self.repository.is_empty() || self.source.is_on_forge();
        has_repository && !self.is_hire() && self.evidence == EvidenceKind::Pull
    }

    /// Whether the project's merge picks the work, and the pay goes to the pull request's author.
    pub fn is_merge_bounty(&self) -> bool {
        self.must_be_merged && self.merges_by_default()
    }

    /// Whether a merge counts for anything. One into a repository of the worker's own choosing does not.
    pub fn counts_merges(&self) -> bool {
        self.must_be_merged || !self.repository.is_empty()
    }

    /// Where the work must land, if the terms say all of it.
    pub(crate) fn target(&self) -> Option<Target> {
        self.repository_id.map(|repository_id| Target { repository_id, branch: self.branch.clone() })
    }

    /// How long a payout of this percentage can be challenged.
    pub fn window(&self, is_merged: bool, percent: u8) -> u64 {
        // A stranger's merge into a repository of their own choosing vouches for nothing.
        let is_merged = is_merged && (self.is_hire() || !self.repository.is_empty());
        match self.dispute_window {
            Some(chosen) if !self.must_be_merged => chosen,
            chosen if is_merged && percent == 0 => chosen.unwrap_or(0).max(limits::MERGED_REJECTION_WINDOW),
            Some(chosen) => chosen,
            None if is_merged => limits::MERGED_WINDOW,
            None => limits::UNMERGED_WINDOW,
        }
    }

    pub fn is_past_deadline(&self, now: Time) -> bool {
        self.deadline.is_some_and(|deadline| now > deadline)
    }
}
