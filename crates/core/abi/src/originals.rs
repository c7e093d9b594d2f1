//! The ways in which the original ProofWorks and Cascade contracts opened a case, as terms.

use alloc::string::String;
use alloc::vec::Vec;

use alloy_primitives::Address;
use escrow::limits::DAY;
use escrow::{Command, EvidenceKind, Grading, MilestoneTerms, Refusal, SourceKind, Terms, Wei, ensure};
use normalize::json::Json;
use normalize::text::{decimal, join, trim};

use crate::{Arguments, Method};

impl Method {
    /// Whether it comes from Cascade, whose milestones count from 0 and whose errors are sentences.
    pub fn is_cascade(self) -> bool {
        self.parameters().next().is_some_and(|first| matches!(first.name, "project_id" | "contractor"))
    }
}

/// Their scripts judge unmerged work, settle it a day later, and expect a rejection to end in a refund.
fn defaults(assignee: Option<Address>) -> Terms {
    let terms = Terms {
        dispute_window: Some(DAY),
        must_be_merged: false,
        reopen_on_rejection: false,
        ..Terms::default()
    };
    terms.assigned_to(assignee)
}

pub(crate) fn task_terms(arguments: &Arguments) -> Result<Terms, Refusal> {
    let mut terms = defaults(arguments.address_if_given("assigned_worker")?);
    terms.title = arguments.text("title")?;
    terms.description = arguments.text("description")?;
    terms.criteria = arguments.text("acceptance_criteria")?;
    terms.deadline = Some(arguments.number("deadline")).filter(|deadline| *deadline > 0);
    if arguments.method != Method::CreateTask {
        terms.source =
            SourceKind::from_name(&arguments.text("source_type")?).ok_or(Refusal::UnsupportedSourceType)?;
        terms.source_url = arguments.text("source_url")?;
        terms.max_revisions = arguments.small("max_revisions");
        terms.stake_percent = arguments.small("required_stake_percent");
    }
    let evidence = EvidenceKind::from_name(&arguments.text("evidence_type")?);
    terms.evidence = evidence.ok_or(Refusal::UnsupportedEvidenceType)?;
    if arguments.method == Method::CreateMilestoneCase {
        terms.milestones = milestone_slots(arguments)?;
    }
    Ok(terms)
}

/// Only a wholly blank slot is skipped. Any other goes through validation like the rest.
fn milestone_slots(arguments: &Arguments) -> Result<Vec<MilestoneTerms>, Refusal> {
    let mut milestones = Vec::new();
    for slot in ["milestone1_", "milestone2_", "milestone3_"] {
        let title = arguments.text(&join(&[slot, "title"]))?;
        let criteria = arguments.text(&join(&[slot, "criteria"]))?;
        let percent = arguments.small(&join(&[slot, "percent"]));
        if trim(&title).is_empty() {
            ensure(trim(&criteria).is_empty() && percent == 0, Refusal::MilestoneTitleRequired)?;
        } else {
            ensure(percent <= 100, Refusal::InvalidMilestoneShare)?;
            milestones.push(MilestoneTerms::new(title, criteria, percent.into()));
        }
    }
    Ok(milestones)
}

/// The allocations are JSON: `[{"amount": wei, "criteria": text, "title": optional text}, ...]`.
pub(crate) fn project(arguments: &Arguments) -> Result<Command, Refusal> {
    let contractor = arguments.address_if_given("contractor")?.ok_or(Refusal::InvalidAddress)?;
    let mut terms = defaults(Some(contractor));
    terms.title = or_else(arguments.text("title")?, "Graded project");
    (terms.evidence, terms.grading, terms.track_record_bonus) = (EvidenceKind::Url, Grading::Graded, true);
    terms.milestones.clear();

    let text = arguments.text("milestone_allocations_json")?;
    let mut reward: Wei = 0;
    for allocation in Json::parse(&text).ok_or(Refusal::MilestoneRequired)?.items() {
        let text = |key| allocation.text_at(key);
        let share = wei(allocation).or(wei(allocation.get("amount"))).filter(|amount| *amount > 0);
        let share = share.ok_or(Refusal::InvalidMilestoneShare)?;
        let numbered = join(&["Milestone ", &decimal(terms.milestones.len() as u64 + 1)]);
        terms.milestones.push(MilestoneTerms::new(
            or_else(text("title"), &numbered),
            text("criteria"),
            share,
        ));
        reward = reward.saturating_add(share);
    }
    ensure(reward > 0, Refusal::MilestoneRequired)?;
    Ok(Command::open(terms, reward))
}

fn or_else(text: String, default: &str) -> String {
    if trim(&text).is_empty() { default.into() } else { text }
}

/// A whole number, bare or in quotes.
fn wei(amount: Json<'_>) -> Option<Wei> {
    let digits = amount.text().unwrap_or_else(|| amount.raw().into());
    trim(&digits).bytes().try_fold(0, |sum: Wei, digit| {
        sum.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)?.into())
    })
}
