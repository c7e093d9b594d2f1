//! Which issues a scheduled run visits. It finds them in the whole repository's lists, so a quiet one costs no request.

use std::collections::{BTreeMap, BTreeSet};

use escrow::Time;

use super::api::Comment;
use super::cases::Bounty;
use super::command::{Command, Name};
use super::error::Result;
use super::journal::Journal;
use super::limits::COMMAND_AGE;
use super::requests::Request;
use super::run::Run;
use crate::next_step::{jobs, may_be_due};

/// By issue: the journals that were written lately, and when.
type Journals = BTreeMap<u64, (Journal, Time)>;

fn issue_of(comment: &Comment) -> Option<u64> {
    normalize::parse_issue(&comment.html_url).ok().map(|link| link.number)
}

impl Run<'_> {
    /// Those where a call is due come first, in case GitHub's limit on requests ends the run.
    pub(super) async fn issues_with_work(&self) -> Result<Vec<u64>> {
        let since = self.now().saturating_sub(COMMAND_AGE);
        let comments = self.api.comments_since(since).await?;
        let mut journals = Journals::new();
        for comment in &comments {
            if self.api.holds_journal(comment).await?
                && let (Some(issue), Ok(journal)) = (issue_of(comment), Journal::read(&comment.body))
            {
                journals.insert(issue, (journal, comment.updated_at));
            }
        }
        let dockets = self.dockets().await?;
        let changed = dockets.rows().filter(|(issue, _, row)| {
            row.updated_at >= since
                && journals.get(issue).is_none_or(|(it, _)| it.seen_until < row.updated_at)
        });
        let (due, asked) = (
            self.issues_with_calls_due().await?,
            self.issues_asked_about(&comments, &journals, since).await?,
        );
        let failed = journals.iter().filter(|(_, (it, _))| it.failed_at > 0).map(|(issue, _)| *issue);
        let mut listed = BTreeSet::new();
        Ok(due
            .into_iter()
            .chain(asked)
            .chain(changed.map(|row| row.0))
            .chain(failed)
            .filter(|it| listed.insert(*it))
            .collect())
    }

    async fn issues_with_calls_due(&self) -> Result<Vec<u64>> {
        let (now, dockets) = (self.now(), self.dockets().await?);
        let live = dockets.rows().filter(|(_, _, row)| !row.status.is_final() || may_be_due(row, now));
        let (numbers, keys): (Vec<u64>, Vec<_>) = live.map(|(issue, key, _)| (issue, key)).unzip();
        let mut issues = Vec::new();
        for (issue, Bounty { case, .. }) in numbers.into_iter().zip(dockets.bounties(&keys).await?) {
            let pulls = self.pulls().await?;
            let is_due = jobs(&case, now).iter().any(|job| !pulls.rules_out(job, &case));
            if is_due || !pulls.unentered(issue, &case).is_empty() {
                issues.push(issue);
            }
        }
        Ok(issues)
    }

    async fn issues_asked_about(
        &self,
        comments: &[Comment],
        journals: &Journals,
        since: Time,
    ) -> Result<BTreeSet<u64>> {
        let events = self.api.events_since(since).await?;
        let commented = comments.iter().filter_map(|it| Some((issue_of(it)?, Request::of_comment(it)?)));
        let changed = events.iter().filter_map(|event| {
            let issue = event.issue.as_ref().filter(|it| it.pull_request.is_none())?;
            Some((issue.number, Request::of_event(event, issue, &self.settings.label)?))
        });
        let funded: BTreeSet<u64> = self.dockets().await?.rows().map(|row| row.0).collect();
        let mut issues = BTreeSet::new();
        for (issue, Request { source, by, at, command }) in commented.chain(changed) {
            let is_new = journals.get(&issue).is_none_or(|(journal, written_at)| match command {
                Command::Attempt => at >= *written_at,
                _ => !journal.has_handled(source),
            });
            if is_new
                && (funded.contains(&issue)
                    || (command.name() == Name::Bounty && self.api.can_push(&by.login).await?))
            {
                issues.insert(issue);
            }
        }
        Ok(issues)
    }
}
