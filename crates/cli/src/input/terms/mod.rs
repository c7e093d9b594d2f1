//! A case's terms as the user gives them: by flags, in a file, or drafted from an issue.

mod file;

use anyhow::{Context, Result, bail, ensure};
use client::Address;
use escrow::{EvidenceKind, Grading, MilestoneTerms, SourceKind, Terms, Time, Wei};
use normalize::{IssueDraft, ReferenceKind, clean_text, parse_address, parse_gen};
use workflow::input::{self, Deadline};

pub(crate) use self::file::read;

#[derive(Clone, Debug, Default, PartialEq, Eq, clap::Args)]
#[command(next_help_heading = "Terms")]
pub(crate) struct Given {
    /// The amount to put in escrow
    #[arg(long, value_name = "GEN", value_parser = parse_gen, allow_negative_numbers = true)]
    reward: Option<Wei>,
    /// The GitHub issue to resolve. Its text fills in the title, description and criteria
    #[arg(long, value_name = "URL", value_parser = parse_issue, conflicts_with = "source")]
    pub(crate) issue: Option<String>,
    /// A pull request, issue or web page that specifies the work
    #[arg(long, value_name = "URL")]
    source: Option<String>,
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
    #[arg(skip)]
    parts: Vec<Part>,
    /// A date, a time with its zone, or a length like 14d
    #[arg(long, value_name = "WHEN", value_parser = input::deadline)]
    deadline: Option<Deadline>,
    /// The only account that may do the work
    #[arg(long, value_name = "ADDRESS", value_parser = parse_address)]
    assignee: Option<Address>,
    /// How many revisions the worker gets [default: 2]
    #[arg(long, value_name = "N")]
    revisions: Option<u8>,
    /// What a claim must put up, in percent of the reward [default: 0]
    #[arg(long, value_name = "PERCENT", value_parser = input::percent)]
    stake: Option<u8>,
    /// How long a claim lasts [default: 7d]
    #[arg(long, value_name = "LENGTH", value_parser = input::length)]
    claim_length: Option<u64>,
    /// How long a verdict can be challenged [default: 24h]
    #[arg(long, value_name = "LENGTH", value_parser = input::length)]
    dispute_window: Option<u64>,
    /// Three jurors of your choice, for a case with an assignee
    #[arg(long, value_name = "A,B,C", value_delimiter = ',', value_parser = parse_address)]
    jurors: Vec<Address>,
    /// Pay by the mean of three readings instead of one verdict
    #[arg(long, value_name = "yes|no", num_args = 0..=1, require_equals = true, default_missing_value = "yes", value_parser = input::yes_or_no)]
    graded: Option<bool>,
    /// Judge the pull request only once it is merged
    #[arg(long, value_name = "yes|no", num_args = 0..=1, require_equals = true, default_missing_value = "yes", value_parser = input::yes_or_no)]
    must_be_merged: Option<bool>,
    /// Judge the pull request only once its checks pass
    #[arg(long, value_name = "yes|no", num_args = 0..=1, require_equals = true, default_missing_value = "yes", value_parser = input::yes_or_no)]
    checks_must_pass: Option<bool>,
    /// The pull request must name the worker's address [default: yes, unless assigned]
    #[arg(long, value_name = "yes|no", num_args = 0..=1, require_equals = true, default_missing_value = "yes", value_parser = input::yes_or_no)]
    prove_authorship: Option<bool>,
    /// Open the case to others after a rejection [default: yes]
    #[arg(long, value_name = "yes|no", num_args = 0..=1, require_equals = true, default_missing_value = "yes", value_parser = input::yes_or_no)]
    reopen_on_rejection: Option<bool>,
    /// Add 5 points to a graded score for a worker with a strong record
    #[arg(long, value_name = "yes|no", num_args = 0..=1, require_equals = true, default_missing_value = "yes", value_parser = input::yes_or_no)]
    track_record_bonus: Option<bool>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Part {
    title: String,
    criteria: String,
    share: Option<Share>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Share {
    Percent(u8),
    Amount(Wei),
}

impl Given {
    /// These terms, with `other`'s wherever they say nothing.
    pub(crate) fn or(mut self, other: Self) -> Self {
        macro_rules! fill {
            ($($field:ident)*; $($list:ident)*) => {
                $(self.$field = self.$field.or(other.$field);)*
                $(if self.$list.is_empty() { self.$list = other.$list; })*
            };
        }
        if self.issue.is_none() && self.source.is_none() {
            (self.issue, self.source) = (other.issue, other.source);
        }
        fill!(
            reward title description evidence deadline assignee revisions stake claim_length dispute_window graded
            must_be_merged checks_must_pass prove_authorship reopen_on_rejection track_record_bonus;
            criteria jurors parts
        );
        self
    }

    /// Whether the issue has to be read for what is still missing.
    pub(crate) fn wants_draft(&self) -> bool {
        self.issue.is_some() && (self.title.is_none() || self.description.is_none() || !self.has_criteria())
    }

    fn has_criteria(&self) -> bool {
        !(self.criteria.is_empty() && self.milestone.is_empty() && self.parts.is_empty())
    }

    pub(crate) fn or_draft(self, draft: IssueDraft) -> Self {
        let criteria = if self.has_criteria() { Vec::new() } else { vec![draft.criteria] };
        self.or(Self {
            title: Some(draft.title),
            description: Some(draft.description),
            criteria,
            ..Self::default()
        })
    }

    /// The terms and the reward. Whether they are allowed is for the contract to say.
    pub(crate) fn resolve(self, now: Time) -> Result<(Terms, Wei)> {
        let base = Terms::default().assigned_to(self.assignee);
        let parts = if self.milestone.is_empty() { self.parts } else { parts_from_flags(&self.milestone)? };
        let (milestones, total) =
            if parts.is_empty() { (base.milestones.clone(), None) } else { milestones(parts)? };
        let reward = self
            .reward
            .or(total)
            .context("Say how much to put in escrow, with --reward or in the terms file.")?;
        ensure!(
            total.is_none_or(|total| total == reward),
            "The milestones' amounts do not add up to the reward."
        );
        let (source, source_url) = source(self.issue.or(self.source))?;
        let terms = Terms {
            title: clean_text(&self.title.unwrap_or_default()),
            description: clean_text(&self.description.unwrap_or_default()),
            criteria: lines(&self.criteria),
            source,
            source_url,
            evidence: self.evidence.unwrap_or(base.evidence),
            grading: if self.graded == Some(true) { Grading::Graded } else { Grading::Verdict },
            milestones,
            deadline: self.deadline.map(|deadline| deadline.resolve(now)),
            max_revisions: self.revisions.unwrap_or(base.max_revisions),
            stake_percent: self.stake.unwrap_or(base.stake_percent),
            claim_length: self.claim_length.unwrap_or(base.claim_length),
            dispute_window: self.dispute_window.unwrap_or(base.dispute_window),
            named_jurors: self.jurors,
            must_be_merged: self.must_be_merged.unwrap_or(base.must_be_merged),
            checks_must_pass: self.checks_must_pass.unwrap_or(base.checks_must_pass),
            prove_authorship: self.prove_authorship.unwrap_or(base.prove_authorship),
            reopen_on_rejection: self.reopen_on_rejection.unwrap_or(base.reopen_on_rejection),
            track_record_bonus: self.track_record_bonus.unwrap_or(base.track_record_bonus),
            ..base
        };
        Ok((terms, reward))
    }
}

fn lines(criteria: &[String]) -> String {
    clean_text(&criteria.iter().map(|criterion| clean_text(criterion)).collect::<Vec<_>>().join("\n"))
}

fn parts_from_flags(words: &[String]) -> Result<Vec<Part>> {
    let part = |[title, share, criteria]: &[String; 3]| {
        let share = match share.trim().to_lowercase() {
            share if share.ends_with('%') => {
                Share::Percent(input::percent(&share).map_err(anyhow::Error::msg)?)
            }
            share if share.ends_with("gen") => Share::Amount(parse_gen(&share)?),
            _ => bail!("Give the share of \"{title}\" with its unit, like 40% or \"2 GEN\"."),
        };
        Ok(Part { title: title.clone(), criteria: criteria.clone(), share: Some(share) })
    };
    words.as_chunks().0.iter().map(part).collect()
}

/// The milestones, and their sum if they are given as amounts.
fn milestones(parts: Vec<Part>) -> Result<(Vec<MilestoneTerms>, Option<Wei>)> {
    let by_amount = matches!(parts[0].share, Some(Share::Amount(_)));
    let milestone = |Part { title, criteria, share }| {
        let share = match (share, by_amount) {
            (Some(Share::Amount(wei)), true) => wei,
            (Some(Share::Percent(percent)), false) => percent.into(),
            (None, _) => bail!("The milestone \"{title}\" needs a share or an amount."),
            _ => bail!("Give every milestone a percentage, or every milestone an amount."),
        };
        Ok(MilestoneTerms { title: clean_text(&title), criteria: clean_text(&criteria), share })
    };
    let milestones = parts.into_iter().map(milestone).collect::<Result<Vec<_>>>()?;
    let total = milestones.iter().map(|milestone| milestone.share).fold(0, Wei::saturating_add);
    Ok((milestones, by_amount.then_some(total)))
}

fn source(link: Option<String>) -> Result<(SourceKind, String)> {
    let Some(link) = link.filter(|link| !link.trim().is_empty()) else {
        return Ok((SourceKind::Manual, String::new()));
    };
    Ok(match normalize::parse_reference(&link) {
        Ok(reference) if reference.kind == ReferenceKind::Issue => (SourceKind::Issue, reference.html_url()),
        Ok(reference) => (SourceKind::Pull, reference.html_url()),
        Err(_) => (SourceKind::Url, normalize::parse_web_url(&link).context("The source")?),
    })
}

fn parse_issue(text: &str) -> Result<String> {
    Ok(normalize::parse_issue(text)?.html_url())
}
