//! From terms as given to those that would replace a case's own.

use escrow::{Case, Field, Grading, Terms, Time, Wei};
use normalize::text::trim;

use super::given::{Given, Milestone, Share, Source};
use super::issue::list_tables;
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
        let mut given = self.clone();
        for own in &mut given.milestones {
            if let Some(was) = present.milestones.iter().find(|was| was.title == trim(&own.title)) {
                (own.evidence, own.due) = (own.evidence.or(was.evidence), own.due.or(was.due));
            }
        }
        let takes_no_pulls =
            self.evidence.is_some_and(|evidence| !Terms { evidence, ..old.clone() }.takes_pulls());
        present.any_repo.take_if(|_| named.is_some());
        if takes_no_pulls
            || self.any_repo == Some(true)
            || named.or(moved).is_some_and(|repository| repository != old.repository)
        {
            (present.repo, present.branch) = (None, None);
        }
        let mut given = given.or(present);
        if !given.added.is_empty() {
            let made = match self.milestones.is_empty() {
                true => given.make_room(case),
                false => Err("Give all the milestones, or add to the present ones, but not both.".into()),
            };
            if given.problems.note(Field::Milestones, made).is_none() {
                return Err(given.problems);
            }
        }
        given.restate(case, now)
    }

    /// These terms in place of all of the case's, so that what they leave out takes its default.
    pub fn restate(&self, case: &Case, now: Time) -> Result<Terms, Problems> {
        let (old, mut problems) = (&case.terms, self.problems.clone());
        if self.reward.is_some_and(|reward| reward != case.reward()) {
            let why = "Changing the terms moves no money. To raise the reward, add funds.";
            problems.unreadable.push((Field::Reward, why.into()));
        }
        let mut terms = self.terms(now, &mut problems);
        list_tables(&mut terms, Some(old));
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
        let mut terms =
            problems.or_checked(terms.checked_after(&old.milestones, case.creator, now, reward))?;
        if terms.repository == old.repository && !terms.branch.is_empty() {
            terms.repository_id = old.repository_id;
        }
        let is_same_text = self.source_text.is_none() || self.source_text == old.source_text;
        if terms.source_url == old.source_url && is_same_text {
            terms.source_text.clone_from(&old.source_text);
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
            evidence: own.evidence,
            due: own.due.map(Deadline::At),
        };
        let is_open = !terms.is_hire();
        Self {
            source: Some(Source { kind: terms.source, url: terms.source_url.clone() }),
            repo: given(&terms.repository),
            any_repo: Some(terms.any_repository),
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
            checks: terms.checks.clone(),
            prove_authorship: unless(is_open && terms.takes_pulls(), terms.prove_authorship),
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

#[cfg(test)]
mod tests {

    use escrow::{Action, MilestoneTerms};
    use simulator::{DAY, GEN, START};

    use super::*;
    use crate::examples::{CREATOR, Example, WORKER, merge_terms, text_terms, two_milestones};
    use crate::format;
    use crate::terms::{changes, from_toml};

    /// What changes, once the rules have taken the amendment.
    fn changed(example: Example, given: &str) -> Vec<String> {
        let old = example.case();
        let new = from_toml(given).unwrap().amend(&old, example.now()).unwrap();
        let amended = example.act(CREATOR, None, Action::Amend(Box::new(new.clone())));
        assert_eq!(amended.case().terms, new);
        changes(&old.terms, &new, format::utc).iter().map(ToString::to_string).collect()
    }

    fn by_amount() -> Terms {
        let part = |milestone: MilestoneTerms| MilestoneTerms { share: 5 * GEN, ..milestone };
        Terms { milestones: two_milestones().milestones.into_iter().map(part).collect(), ..text_terms() }
    }

    #[test]
    fn what_is_not_given_stays_as_it_is() {
        let unusual = Terms {
            must_be_merged: false,
            prove_authorship: false,
            reopen_on_rejection: false,
            deadline: Some(START + DAY),
            dispute_window: Some(DAY),
            stake_percent: 5,
            ..merge_terms()
        };
        for terms in [merge_terms(), unusual, two_milestones().assigned_to(Some(WORKER)), by_amount()] {
            let topped_up = Example::open(terms).pay(CREATOR, GEN, Action::Fund);
            let case = topped_up.case();
            assert_eq!(Given::default().amend(&case, START).as_ref(), Ok(&case.terms));
            assert_eq!(changed(topped_up, "title = 'New'"), ["Title: Say done → New"]);
        }
    }

    #[test]
    fn a_branch_and_an_id_stay_only_with_their_repository() {
        let amend =
            |given| from_toml(given).unwrap().amend(&Example::open(merge_terms()).case(), START).unwrap();
        let place = |terms: Terms| (terms.repository, terms.repository_id, terms.branch);
        assert_eq!(place(amend("repo = 'Acme/Widget'")), place(merge_terms()));
        assert_eq!(place(amend("branch = 'next'")), ("acme/widget".into(), Some(7), "next".into()));
        assert_eq!(place(amend("repo = 'acme/other'")), ("acme/other".into(), None, String::new()));
        assert_eq!(place(amend("evidence = 'text'")), Default::default());
    }

    #[test]
    fn named_checks_stay_until_others_are_named_or_the_switch_is_set() {
        let named = || Example::open(Terms { checks: vec!["unit".into()], ..merge_terms() });
        assert_eq!(changed(named(), "title = 'New'"), ["Title: Say done → New"]);
        assert_eq!(changed(named(), "checks = ['lint', 'e2e']"), ["Named checks: unit → lint, e2e"]);
        assert_eq!(changed(named(), "checks_must_pass = true"), ["Named checks: unit → none"]);
        assert_eq!(
            changed(named(), "checks_must_pass = false"),
            ["Checks must pass: yes → no", "Named checks: unit → none"]
        );
        assert_eq!(
            changed(Example::open(merge_terms()), "check = 'unit'"),
            ["Checks must pass: no → yes", "Named checks: none → unit"]
        );
        let both = from_toml("check = 'unit'\nchecks_must_pass = false").unwrap();
        assert!(both.amend(&named().case(), START).unwrap_err().of(Field::Checks).is_some());
    }

    #[test]
    fn a_sources_text_stays_only_with_its_link() {
        let source_text = Some(judge::pinned_issue("Crash", "As funded"));
        let source_url = "https://github.com/acme/widget/issues/1".into();
        let terms = Terms { source: escrow::SourceKind::Issue, source_url, source_text, ..merge_terms() };
        let case = Example::open(terms).case();
        let text = |given| from_toml(given).unwrap().amend(&case, START).unwrap().source_text;
        assert_eq!(text("description = 'As funded'"), case.terms.source_text);
        assert_eq!(text("issue = 'acme/widget#2'"), None);
    }

    #[test]
    fn switches_that_had_their_default_follow_the_kind_of_case() {
        assert_eq!(
            changed(Example::open(merge_terms()), &format!("assignee = '{WORKER}'")),
            [
                &format!("Assignee: none → {WORKER}"),
                "Must be merged: yes → no",
                "Prove authorship: yes → no",
                "Reopen on rejection: yes → no"
            ]
        );
    }

    #[test]
    fn each_part_of_a_milestone_that_changes_is_listed() {
        let given = "milestones = [{ title = 'First', criteria = 'It is done', share = 100 }]";
        assert_eq!(
            changed(Example::open(two_milestones()), given),
            [
                "Milestone 1 share: 50% → 100%",
                "Milestone 2 title: Second → none",
                "Milestone 2 criteria: It is done → none",
                "Milestone 2 share: 50% → none"
            ]
        );
    }

    #[test]
    fn restating_drops_what_is_left_out_and_neither_moves_money() {
        let case = Example::open(Terms { deadline: Some(START + DAY), ..text_terms() }).case();
        let whole = Given { deadline: None, ..Given::of(&case.terms) };
        assert_eq!(whole.restate(&case, START), Ok(Terms { deadline: None, ..case.terms.clone() }));
        let problems = Given { reward: Some(GEN), ..Given::default() }.amend(&case, START).unwrap_err();
        assert!(problems.of(Field::Reward).unwrap().contains("add funds"));
    }
}
