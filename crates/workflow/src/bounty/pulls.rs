//! The repository's pull requests, and which of them a case should enter.

use std::collections::{BTreeMap, BTreeSet};

use escrow::{Action, CaseFile, EntryFile, Time};

use super::api::{Api, Pull};
use super::closing::closed_issues;
use super::error::Result;
use super::limits::{MERGE_AGE, PULLS_TRIED, UNMERGED_EACH};
use crate::next_step::Job;

#[derive(Default)]
pub(super) struct Pulls {
    open: BTreeSet<u64>,
    /// Those that say they close each issue: the merged ones in the order of their merges, then the open ones by age.
    by_issue: BTreeMap<u64, Vec<Pull>>,
}

impl Pulls {
    pub(super) async fn read(api: &Api<'_>, now: Time) -> Result<Self> {
        let (open, closed) =
            (api.open_pulls().await?, api.pulls_closed_since(now.saturating_sub(MERGE_AGE)).await?);
        Ok(Self::new(open, closed, &api.name()))
    }

    fn new(mut open: Vec<Pull>, closed: Vec<Pull>, repository: &str) -> Self {
        // One that was merged between the two readings is in both.
        open.retain(|pull| closed.iter().all(|it| it.number != pull.number));
        let mut pulls = Self { open: open.iter().map(|pull| pull.number).collect(), ..Self::default() };
        let mut all: Vec<Pull> =
            closed.into_iter().filter(|it| it.merged_at().is_some()).chain(open).collect();
        all.sort_by_key(|pull| (pull.merged_at().unwrap_or(Time::MAX), pull.number));
        for pull in all {
            for issue in closed_issues(pull.body.as_deref().unwrap_or_default(), repository) {
                pulls.by_issue.entry(issue).or_default().push(Pull { body: None, ..pull.clone() });
            }
        }
        pulls
    }

    /// Those that close the issue and are not in its race.
    pub(super) fn unentered(&self, issue: u64, case: &CaseFile) -> Vec<&Pull> {
        let is_wanted = |pull: &&Pull| {
            let mut own = case.entries.iter().filter(|entry| pull_number(entry) == Some(pull.number));
            match pull.merged_at() {
                // An entry may have ended while its pull request was closed, before that was reopened.
                Some(at) => {
                    at >= case.created_at && own.all(|it| !it.is_live() && it.merge.is_none() && it.paid == 0)
                }
                None => own.next().is_none(),
            }
        };
        let all = self.by_issue.get(&issue).filter(|_| only_milestone(case).is_some());
        all.into_iter().flatten().filter(is_wanted).take(PULLS_TRIED).collect()
    }

    /// Whether the job waits on a pull request that is still open, so that GitHub need not be asked again.
    pub(super) fn rules_out(&self, job: &Job, case: &CaseFile) -> bool {
        let number = job.act.entry.and_then(|number| pull_number(case.entry(number)?));
        job.act.action == Action::Record
            && is_worked_here(case)
            && number.is_some_and(|number| self.open.contains(&number))
    }
}

/// Whether the case's pull requests are in its issue's repository, and not in one that its terms name.
pub(super) fn is_worked_here(case: &CaseFile) -> bool {
    normalize::parse_issue(&case.terms.source_url).is_ok_and(|it| it.repository() == case.terms.repository)
}

pub(super) fn pull_number(entry: &EntryFile) -> Option<u64> {
    normalize::parse_pull(escrow::first_link(&entry.url)).ok().map(|link| link.number)
}

/// The number of the milestone that a pull request must be for. Where there is a choice, its author makes it.
pub(super) fn only_milestone(case: &CaseFile) -> Option<u32> {
    let mut open = (1..).zip(&case.milestones).filter(|(_, it)| it.settlement.is_none()).map(|it| it.0);
    open.next().filter(|_| open.next().is_none() && case.is_merge_bounty() && is_worked_here(case))
}

pub(super) fn has_used_their_turns(pull: &Pull, case: &CaseFile) -> bool {
    let author = pull.user.as_ref().map(|user| user.id);
    let is_theirs =
        |entry: &&EntryFile| entry.pinned_pull().and_then(|it| Some(it.author.as_ref()?.id)) == author;
    case.entries.iter().filter(is_theirs).count() >= UNMERGED_EACH
}

#[cfg(test)]
mod tests {
    use simulator::{DAY, REPOSITORY, START};

    use super::*;
    use crate::bounty::api::User;
    use crate::bounty::comment::tests::issue_terms;
    use crate::examples::{Example, PASSERBY, on_entry};
    use crate::format::rfc3339;

    fn pull(number: u64, merged_at: Option<Time>) -> Pull {
        let (body, user) = (Some("Fixes #7".into()), Some(User { id: number, ..User::default() }));
        Pull {
            number,
            html_url: String::new(),
            body,
            user,
            updated_at: START,
            merged_at: merged_at.map(rfc3339),
        }
    }

    fn race(terms: escrow::Terms) -> Example {
        Example::open(terms).enter(1, None).enter(2, None).enter(3, None)
    }

    #[test]
    fn a_case_for_work_in_another_repository_takes_nothing_from_this_ones_lists() {
        let source_url = "https://github.com/acme/tracker/issues/7".into();
        let example = race(escrow::Terms { source_url, ..issue_terms() });
        let (case, pulls) =
            (example.case(), Pulls::new(vec![pull(1, None), pull(4, None)], vec![], "acme/tracker"));
        assert!(pulls.unentered(7, &case).is_empty());
        assert!(!pulls.rules_out(&crate::next_step::jobs(&case, START)[0], &case));
    }

    fn wanted(example: &Example, open: Vec<Pull>, closed: Vec<Pull>) -> Vec<u64> {
        let pulls = Pulls::new(open, closed, REPOSITORY);
        pulls.unentered(7, &example.case()).iter().map(|pull| pull.number).collect()
    }

    #[test]
    fn a_merged_pull_request_comes_before_any_number_of_open_ones() {
        let open = (1..500).rev().map(|number| pull(number, None)).collect();
        let closed = vec![pull(600, Some(START + 1)), pull(601, None), pull(602, Some(START - 1))];
        let wanted = wanted(&race(issue_terms()), open, closed);
        assert_eq!((&wanted[..3], wanted.len()), (&[600, 4, 5][..], PULLS_TRIED));
    }

    #[test]
    fn an_ended_entry_is_made_again_only_for_a_merge_that_it_never_had() {
        let mut example = race(issue_terms());
        example.validators.forge.pull(1).is_closed = true;
        let example = example.send(PASSERBY, on_entry(1, Action::Record)).merge(2).judge(2, 0).wait(14 * DAY);
        let example = [1, 2]
            .into_iter()
            .fold(example, |it, entry| it.send(PASSERBY, on_entry(entry, Action::Finalize)));
        assert_eq!(wanted(&example, vec![pull(1, None)], vec![]), [0; 0]);
        assert_eq!(wanted(&example, vec![], vec![pull(1, Some(START)), pull(2, Some(START))]), [1]);
    }
}
