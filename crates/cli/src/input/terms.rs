//! A case's terms, as flags and in a file.

use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result};
use client::{Address, Reason};
use escrow::{EvidenceKind, Wei};
use workflow::input::{self, Deadline};
use workflow::terms::{self, Edit, Given, Milestone, Problems, Share, Source};

use super::file::read_text;

/// More than twenty milestones at their longest.
const MOST_MEGABYTES: u64 = 1;

#[derive(clap::Args)]
#[command(next_help_heading = "Terms")]
pub(crate) struct Flags {
    /// A TOML file of terms, or - for standard input. Flags override it
    #[arg(long, value_name = "FILE")]
    terms: Option<PathBuf>,
    /// The amount to put in escrow
    #[arg(long, value_name = "GEN", value_parser = input::amount, allow_negative_numbers = true)]
    reward: Option<Wei>,
    /// The issue to resolve, on GitHub, GitLab.com or Codeberg. Its text fills in the title, description and criteria
    #[arg(long, value_name = "URL", value_parser = Source::issue_link, conflicts_with = "source")]
    issue: Option<String>,
    /// A pull request, issue or web page that specifies the work
    #[arg(long, value_name = "URL")]
    source: Option<String>,
    /// The repository that the pull request must be aimed at [default: the issue's]
    #[arg(long, value_name = "OWNER/NAME", value_parser = input::repository)]
    repo: Option<String>,
    /// In a hire, take work in any repository [default: no, but yes for milestones from the issue's table]
    #[arg(long, value_name = "yes|no", num_args = 0..=1, require_equals = true, default_missing_value = "yes", value_parser = input::yes_or_no)]
    any_repo: Option<bool>,
    /// The branch that it must be merged into [default: the repository's default branch]
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,
    /// The case's name on the docket
    #[arg(long)]
    title: Option<String>,
    /// Background for workers and validators
    #[arg(long, value_name = "TEXT")]
    description: Option<String>,
    /// What the work must do; repeat it for each criterion
    #[arg(long, value_name = "TEXT")]
    criteria: Vec<String>,
    /// What the worker hands in: pr, issue, url or text [default: pr]
    #[arg(long, value_name = "KIND", value_parser = input::evidence_kind)]
    evidence: Option<EvidenceKind>,
    /// A separately paid part, with its share as 40% or "2 GEN"; repeat it for each
    #[arg(long, num_args = 3, value_names = ["TITLE", "SHARE", "CRITERIA"])]
    milestone: Vec<String>,
    /// In a hire, what is handed in for one milestone, like 2=url; repeat it for each
    #[arg(long, value_name = "N=KIND", value_delimiter = ',', value_parser = Edit::evidence)]
    milestone_evidence: Vec<Edit>,
    /// In a hire, a milestone's due date, like 2=2027-01-31, 2=14d or 2=none; repeat it for each
    #[arg(long, value_name = "N=WHEN", value_delimiter = ',', value_parser = Edit::due)]
    due: Vec<Edit>,
    /// A date, a time with its zone, or a length like 14d
    #[arg(long, value_name = "WHEN", value_parser = input::deadline)]
    deadline: Option<Deadline>,
    /// The only account that may do the work
    #[arg(long, value_name = "ADDRESS", value_parser = input::address)]
    assignee: Option<Address>,
    /// How many revisions the worker gets [default: 2]
    #[arg(long, value_name = "N", value_parser = input::small_number)]
    revisions: Option<u8>,
    /// What a claim must put up, in percent of the reward [default: 0]
    #[arg(long, value_name = "PERCENT", value_parser = input::percent)]
    stake: Option<u8>,
    /// How long a claim lasts [default: 7d]
    #[arg(long, value_name = "LENGTH", value_parser = input::length)]
    claim_length: Option<u64>,
    /// How long a verdict can be challenged [default: 24h for merged work, else 7d]
    #[arg(long, value_name = "LENGTH", value_parser = input::length)]
    dispute_window: Option<u64>,
    /// Three jurors of your choice, for a case with an assignee
    #[arg(long, value_name = "A,B,C", value_delimiter = ',', value_parser = input::address)]
    jurors: Vec<Address>,
    /// Pay by the mean of three readings instead of one verdict
    #[arg(long, value_name = "yes|no", num_args = 0..=1, require_equals = true, default_missing_value = "yes", value_parser = input::yes_or_no)]
    graded: Option<bool>,
    /// Pay only a pull request that is merged [default: yes for an open bounty on a repository]
    #[arg(long, value_name = "yes|no", num_args = 0..=1, require_equals = true, default_missing_value = "yes", value_parser = input::yes_or_no)]
    must_be_merged: Option<bool>,
    /// Judge the pull request only once its checks pass
    #[arg(long, value_name = "yes|no", num_args = 0..=1, require_equals = true, default_missing_value = "yes", value_parser = input::yes_or_no)]
    checks_must_pass: Option<bool>,
    /// A check that must pass, named as the forge lists it; repeat it for each. The others then do not count
    #[arg(long = "check", value_name = "NAME")]
    checks: Vec<String>,
    /// The pull request must name the worker's address [default: yes, unless assigned]. A merge bounty pays its author instead
    #[arg(long, value_name = "yes|no", num_args = 0..=1, require_equals = true, default_missing_value = "yes", value_parser = input::yes_or_no)]
    prove_authorship: Option<bool>,
    /// Open the case to others after a rejection [default: yes]
    #[arg(long, value_name = "yes|no", num_args = 0..=1, require_equals = true, default_missing_value = "yes", value_parser = input::yes_or_no)]
    reopen_on_rejection: Option<bool>,
    /// Add 5 points to a graded score for a worker with a strong record
    #[arg(long, value_name = "yes|no", num_args = 0..=1, require_equals = true, default_missing_value = "yes", value_parser = input::yes_or_no)]
    track_record_bonus: Option<bool>,
}

impl Flags {
    /// The flags' terms, with the file's wherever they say nothing.
    pub(crate) fn read(self) -> Result<Given> {
        let source = self.source.as_deref().map(Source::read).transpose();
        let flags = Given {
            reward: self.reward,
            issue: self.issue,
            source: source.map_err(Error::msg).context("The source")?,
            repo: self.repo,
            any_repo: self.any_repo,
            branch: self.branch,
            title: self.title,
            description: self.description,
            criteria: terms::criteria_text(&self.criteria),
            evidence: self.evidence,
            milestones: milestones(&self.milestone)?,
            edits: [self.milestone_evidence, self.due].concat(),
            deadline: self.deadline,
            assignee: self.assignee,
            revisions: self.revisions,
            stake: self.stake,
            claim_length: self.claim_length,
            dispute_window: self.dispute_window,
            jurors: self.jurors,
            graded: self.graded,
            must_be_merged: self.must_be_merged,
            checks_must_pass: self.checks_must_pass,
            checks: self.checks,
            prove_authorship: self.prove_authorship,
            reopen_on_rejection: self.reopen_on_rejection,
            track_record_bonus: self.track_record_bonus,
            ..Given::default()
        };
        let Some(path) = self.terms else { return Ok(flags) };
        Ok(flags.or(read_file(&path).with_context(|| path.display().to_string())?))
    }
}

/// What the contract would refuse in the terms fails as its refusal does.
pub(crate) fn explain(problems: Problems) -> Error {
    match problems.refusal() {
        Some(refusal) => {
            client::Error::Refused(Reason { message: problems.to_string(), ..refusal.into() }).into()
        }
        None => problems.into(),
    }
}

/// Each is three words: its title, share and criteria.
pub(crate) fn milestones(words: &[String]) -> Result<Vec<Milestone>> {
    words.as_chunks().0.iter().map(milestone).collect()
}

fn milestone([title, share, criteria]: &[String; 3]) -> Result<Milestone> {
    let share =
        Share::with_unit(share).map_err(Error::msg).with_context(|| format!("The share of \"{title}\""))?;
    Ok(Milestone {
        title: title.clone(),
        criteria: criteria.clone(),
        share: Some(share),
        ..Milestone::default()
    })
}

pub(crate) fn read_file(path: &Path) -> Result<Given> {
    terms::from_toml(&read_text(path, MOST_MEGABYTES)?).map_err(Error::msg)
}
