//! From terms as given to the case that they would open. Whether they are allowed is for the escrow to say.

use alloy_primitives::Address;
use escrow::{CaseFile, Field, Grading, MilestoneTerms, SourceKind, Terms, Time, Wei};
use normalize::text::trim;

use super::given::{Given, Milestone, Share};
use super::issue::{beside, list_tables};
use super::problems::Problems;

impl Given {
    /// The case that `creator` would open now, with its terms as they would be stored and its reward.
    pub fn read(&self, creator: Address, now: Time) -> Result<CaseFile, Problems> {
        let mut problems = self.problems.clone();
        let reward = self.reward(&mut problems);
        let mut terms = self.terms(now, &mut problems);
        list_tables(&mut terms, None);
        let terms = problems.or_checked(terms.checked(creator, now, reward))?;
        CaseFile::draft(terms, creator, now, reward).map_err(|_| Problems::default())
    }

    /// The sum of the milestones, if each is given as an amount.
    pub(super) fn total(&self) -> Option<Wei> {
        let add = |sum: Wei, share| match share {
            Some(Share::Amount(wei)) => Some(sum.saturating_add(wei)),
            _ => None,
        };
        self.milestones
            .iter()
            .map(|milestone| milestone.share)
            .try_fold(0, add)
            .filter(|_| !self.milestones.is_empty())
    }

    fn reward(&self, problems: &mut Problems) -> Wei {
        const MISSING: &str =
            "Say how much to put in escrow: give a reward, or an amount for each milestone.";
        if self.reward.zip(self.total()).is_some_and(|(reward, total)| reward != total) {
            problems
                .unreadable
                .push((Field::Milestones, "The milestones' amounts must add up to the reward.".into()));
        }
        problems.note(Field::Reward, self.reward.or(self.total()).ok_or(MISSING.into())).unwrap_or(0)
    }

    fn milestone_terms(&self, now: Time, problems: &mut Problems) -> Vec<MilestoneTerms> {
        let is_amount = |share: Share| matches!(share, Share::Amount(_));
        let by_amount = self.milestones.iter().find_map(|milestone| milestone.share).is_some_and(is_amount);
        let mut milestones = Vec::new();
        for (index, given) in self.edited_milestones(problems).into_iter().enumerate() {
            let share = match given.share {
                Some(share) if is_amount(share) == by_amount => Ok(share.number()),
                Some(_) => Err("Give every milestone a percentage, or every milestone an amount.".into()),
                None => Err(format!("The milestone \"{}\" needs a share or an amount.", given.title)),
            };
            let share = problems.note(Field::MilestoneShare(index), share).unwrap_or(0);
            let Milestone { title, criteria, evidence, due, .. } = given;
            milestones.push(MilestoneTerms {
                title,
                criteria,
                share,
                evidence,
                due: due.map(|due| due.resolve(now)),
            });
        }
        milestones
    }

    pub(super) fn terms(&self, now: Time, problems: &mut Problems) -> Terms {
        let base = Terms::default().assigned_to(self.assignee);
        let (source, source_url) = match (&self.issue, &self.source) {
            (Some(issue), _) => (SourceKind::Issue, issue.clone()),
            (None, Some(source)) => (source.kind, source.url.clone()),
            (None, None) => (SourceKind::Manual, String::new()),
        };
        if self.checks_must_pass == Some(false) && !self.checks.is_empty() {
            problems
                .unreadable
                .push((Field::Checks, "Checks that are named must pass. Name none, or require them.".into()));
        }
        let any_repository = self.any_repo == Some(true);
        if any_repository
            && (self.assignee.is_none() || self.repo.as_deref().is_some_and(|it| !trim(it).is_empty()))
        {
            let why = "Only a hire that names no repository can take work in any. Name an assignee, and no repository.";
            problems.unreadable.push((Field::Repository, why.into()));
        }
        let milestones = self.milestone_terms(now, problems);
        let terms = Terms {
            title: self.title.clone().unwrap_or_default(),
            description: self.description.clone().unwrap_or_default(),
            criteria: self.criteria.clone().unwrap_or_default(),
            source,
            source_url,
            source_text: self
                .source_text
                .clone()
                .map(|text| beside(self.description.as_deref().unwrap_or(""), text)),
            repository: self.repo.as_deref().map(trim).unwrap_or_default().into(),
            any_repository,
            repository_id: None,
            branch: self.branch.clone().unwrap_or_default(),
            evidence: self.evidence.unwrap_or(base.evidence),
            grading: if self.graded == Some(true) { Grading::Graded } else { Grading::Verdict },
            milestones: if milestones.is_empty() { base.milestones } else { milestones },
            deadline: self.deadline.map(|deadline| deadline.resolve(now)),
            assignee: base.assignee,
            max_revisions: self.revisions.unwrap_or(base.max_revisions),
            stake_percent: self.stake.unwrap_or(base.stake_percent),
            claim_length: self.claim_length.unwrap_or(base.claim_length),
            dispute_window: self.dispute_window,
            named_jurors: self.jurors.clone(),
            must_be_merged: false,
            checks_must_pass: self.checks_must_pass.unwrap_or(base.checks_must_pass),
            checks: self.checks.clone(),
            prove_authorship: self.prove_authorship.unwrap_or(base.prove_authorship),
            reopen_on_rejection: self.reopen_on_rejection.unwrap_or(base.reopen_on_rejection),
            track_record_bonus: self.track_record_bonus.unwrap_or(base.track_record_bonus),
        };
        Terms { must_be_merged: self.must_be_merged.unwrap_or(terms.merges_by_default()), ..terms }
    }
}

#[cfg(test)]
mod tests {
    use escrow::Refusal;
    use simulator::{DAY, GEN, START};

    use super::*;
    use crate::examples::CREATOR;
    use crate::input::{self, Deadline};

    fn given(reward: Option<Wei>, shares: &[&str]) -> Given {
        let milestone = |share: &&str| Milestone {
            title: "Part".into(),
            criteria: "It is done".into(),
            share: Share::with_unit(share).ok(),
            ..Milestone::default()
        };
        let (title, criteria) = (Some(" Menu\n".into()), Some("It loads".into()));
        Given {
            title,
            criteria,
            reward,
            milestones: shares.iter().map(milestone).collect(),
            ..Given::default()
        }
    }

    #[test]
    fn shares_are_percentages_of_the_reward_or_amounts_that_make_it() {
        let amounts = |given: Given| -> Vec<Wei> {
            given.read(CREATOR, START).unwrap().milestones.iter().map(|milestone| milestone.amount).collect()
        };
        assert_eq!(amounts(given(Some(5 * GEN), &["60.00%", "40 %"])), [3 * GEN, 2 * GEN]);
        assert_eq!(amounts(given(None, &["3 GEN", "2gen"])), [3 * GEN, 2 * GEN]);
        assert_eq!(amounts(given(Some(GEN), &[])), [GEN]);
    }

    #[test]
    fn terms_that_contradict_themselves_are_never_put_to_the_contract() {
        for (given, field, expected) in [
            (given(None, &[]), Field::Reward, "how much"),
            (given(Some(GEN), &["3 GEN", "2 GEN"]), Field::Milestones, "must add up"),
            (given(Some(GEN), &["50%", "2 GEN"]), Field::MilestoneShare(1), "every milestone"),
            (given(Some(GEN), &["50%", ""]), Field::MilestoneShare(1), "needs a share"),
        ] {
            let problems = given.read(CREATOR, START).unwrap_err();
            assert_eq!(Some(problems.to_string()), problems.of(field));
            assert!(problems.to_string().contains(expected) && problems.refusal().is_none(), "{problems}");
        }
    }

    #[test]
    fn an_unreadable_field_opens_no_case_and_hides_no_other_problem() {
        let mut typed = given(Some(GEN), &[]);
        typed.stake = typed.problems.note(Field::Stake, input::percent("half"));
        assert!(typed.read(CREATOR, START).is_err());
        let problems = Given { title: None, ..typed }.read(CREATOR, START).unwrap_err();
        assert_eq!(problems.of(Field::Stake), input::percent("half").err());
        assert_eq!(problems.of(Field::Title).as_deref(), Some(Refusal::TitleRequired.sentence()));
    }

    #[test]
    fn a_deadline_given_as_a_length_counts_from_the_reading() {
        let given = Given { deadline: Some(Deadline::In(DAY)), ..given(Some(GEN), &[]) };
        let terms = given.read(CREATOR, START).unwrap().case.terms;
        assert_eq!((terms.title.as_str(), terms.deadline), ("Menu", Some(START + DAY)));
    }

    #[test]
    fn an_open_bounty_on_a_repository_must_be_merged_unless_it_says_otherwise() {
        let plain = given(Some(GEN), &[]);
        let on_repo = Given { repo: Some("https://github.com/Octo/App".into()), ..plain.clone() };
        let on_issue = Given { issue: Some("https://github.com/octo/app/issues/7".into()), ..plain.clone() };
        for (given, repository, must_be_merged) in [
            (plain.clone(), "", false),
            (Given { repo: Some(" ".into()), ..plain.clone() }, "", false),
            (Given { must_be_merged: Some(true), ..plain }, "", true),
            (on_repo.clone(), "octo/app", true),
            (on_issue.clone(), "octo/app", true),
            (on_issue.clone().on_older_contract(), "octo/app", false),
            (Given { must_be_merged: Some(false), ..on_issue }, "octo/app", false),
            (Given { assignee: Some(crate::examples::WORKER), ..on_repo }, "octo/app", false),
        ] {
            let terms = given.read(CREATOR, START).unwrap().case.terms;
            assert_eq!((&*terms.repository, terms.must_be_merged), (repository, must_be_merged), "{given:?}");
            assert_eq!(terms.dispute_window, None);
        }
    }
}
