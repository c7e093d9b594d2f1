//! From terms as given to those that would replace a case's own.

use escrow::{Case, EvidenceKind, Field, Grading, Terms, Time, Wei};

use super::given::{Given, Milestone, Share, Source};
use super::problems::Problems;
use crate::input::Deadline;

impl Given {
    /// The case's terms, with these laid over them.
    pub fn amend(&self, case: &Case, now: Time) -> Result<Terms, Problems> {
        let (old, mut present) = (&case.terms, Self::of(&case.terms));
        let repository_of = |url: &str| normalize::parse_reference(url).ok().map(|link| link.repository());
        let source = self.issue.as_ref().or(self.source.as_ref().map(|source| &source.url));
        // A repository that came from the source follows it, and a branch stays only with its repository.
        let follows_source = old.repository.is_empty() || repository_of(&old.source_url) == present.repo;
        let moved = source.and_then(|url| repository_of(url)).filter(|_| follows_source);
        let named = self.repo.as_ref().map(|repo| normalize::parse_repository(repo).unwrap_or_default());
        let takes_no_pulls = self.evidence.is_some_and(|evidence| evidence != EvidenceKind::Pull);
        if takes_no_pulls || named.or(moved).is_some_and(|repository| repository != old.repository) {
            (present.repo, present.branch) = (None, None);
        }
        self.clone().or(present).restate(case, now)
    }

    /// These terms in place of all of the case's, so that what they leave out takes its default.
    pub fn restate(&self, case: &Case, now: Time) -> Result<Terms, Problems> {
        let (old, mut problems) = (&case.terms, self.problems.clone());
        if self.reward.is_some_and(|reward| reward != case.reward()) {
            let why = "Changing the terms moves no money. To raise the reward, add funds.";
            problems.unreadable.push((Field::Reward, why.into()));
        }
        let mut terms = self.terms(now, &mut problems);
        if self.milestones.is_empty() && old.is_plain() {
            terms.milestones = old.milestones.clone();
        }
        // Shares that are amounts no longer add up to a reward that has been added to.
        let keeps_amounts = shares(&terms).eq(shares(old)) && !has_percentages(old);
        let reward = if keeps_amounts { shares(old).sum() } else { case.reward() };
        if self.total().is_some_and(|total| total != reward) {
            let why = "The milestones' amounts must add up to the reward.";
            problems.unreadable.push((Field::Milestones, why.into()));
        }
        let mut terms = problems.or_checked(terms.checked(case.creator, now, reward))?;
        if terms.repository == old.repository && !terms.branch.is_empty() {
            terms.repository_id = old.repository_id;
        }
        Ok(terms)
    }

    /// A switch that has its default is left out, so that it follows the terms which the default depends on.
    fn of(terms: &Terms) -> Self {
        let unless = |default: bool, switch: bool| (switch != default).then_some(switch);
        let given = |text: &String| (!text.is_empty()).then(|| text.clone());
        let milestone = |own: &escrow::MilestoneTerms| Milestone {
            title: own.title.clone(),
            criteria: own.criteria.clone(),
            share: Some(match has_percentages(terms) {
                true => Share::Percent(own.share as u8),
                false => Share::Amount(own.share),
            }),
        };
        let is_open = !terms.is_hire();
        Self {
            source: Some(Source { kind: terms.source, url: terms.source_url.clone() }),
            repo: given(&terms.repository),
            branch: given(&terms.branch),
            title: given(&terms.title),
            description: given(&terms.description),
            criteria: given(&terms.criteria),
            evidence: Some(terms.evidence),
            milestones: terms.milestones.iter().filter(|_| !terms.is_plain()).map(milestone).collect(),
            deadline: terms.deadline.map(Deadline::At),
            assignee: terms.assignee,
            revisions: Some(terms.max_revisions),
            stake: Some(terms.stake_percent),
            claim_length: Some(terms.claim_length),
            dispute_window: terms.dispute_window,
            jurors: terms.named_jurors.clone(),
            graded: Some(terms.grading == Grading::Graded),
            must_be_merged: unless(terms.merges_by_default(), terms.must_be_merged),
            checks_must_pass: Some(terms.checks_must_pass),
            prove_authorship: unless(is_open && terms.evidence == EvidenceKind::Pull, terms.prove_authorship),
            reopen_on_rejection: unless(is_open, terms.reopen_on_rejection),
            track_record_bonus: Some(terms.track_record_bonus),
            ..Self::default()
        }
    }
}

fn shares(terms: &Terms) -> impl Iterator<Item = Wei> {
    terms.milestones.iter().map(|milestone| milestone.share)
}

pub(super) fn has_percentages(terms: &Terms) -> bool {
    shares(terms).sum::<Wei>() == 100
}
