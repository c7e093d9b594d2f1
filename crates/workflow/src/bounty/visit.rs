//! Bringing one issue up to date: its commands, its cases and its comment.

use super::api::Issue;
use super::cases::Bounty;
use super::command::Command;
use super::comment::Board;
use super::error::{Error, Result};
use super::journal::Journal;
use super::limits::{CLOCK_SLACK, COMMAND_AGE, FEE_TRIES};
use super::notices::mention;
use super::requests::{Request, requests};
use super::run::{Report, Run};
use crate::outbox::Sender;

pub(super) struct Visit<'a> {
    pub(super) run: &'a Run<'a>,
    pub(super) number: u64,
    /// `None` if it was deleted or moved away. Its cases still pay and refund.
    pub(super) issue: Option<Issue>,
    /// Oldest first.
    pub(super) bounties: Vec<Bounty>,
    pub(super) journal: Journal,
    /// All that the thread holds, handled or not.
    pub(super) requests: Vec<Request>,
    /// What to say about commands that were refused.
    pub(super) replies: Vec<String>,
    /// The first failure that the visit went on past.
    failure: Option<Error>,
    pub(super) has_opened: bool,
    /// The id and the text of the bounty's comment.
    comment: Option<(u64, String)>,
}

impl<'a> Visit<'a> {
    pub(super) async fn make(run: &'a Run<'a>, number: u64, report: Option<&mut Report>) -> Result<()> {
        let mut visit = Self::read(run, number).await?;
        let is_asked_about = visit.comment.is_some() || visit.next_request().is_some();
        if !is_asked_about && report.is_some() && run.event.issue.as_ref().is_some_and(Issue::is_open) {
            return Ok(());
        }
        visit.read_cases().await?;
        if !visit.journal.is_whole() {
            let paid_at = visit.bounties.iter().flat_map(|it| it.payments(run.address())).max();
            visit.journal.unsure_until = paid_at.map_or(0, |at| run.now().min(at + CLOCK_SLACK));
        }
        let failure = visit.work().await.err().or(visit.failure.take());
        let told = visit.tell(failure.as_ref()).await;
        if let Some(report) = report {
            report.case = visit.bounties.last().map(|it| (it.contract, it.case.id));
            report.is_created = visit.has_opened;
        }
        failure.map_or(told, Err)
    }

    async fn read(run: &'a Run<'a>, number: u64) -> Result<Self> {
        let (api, issue) = (&run.api, run.api.issue(number).await?);
        let (mut comment, mut asked) = (None, Vec::new());
        if let Some(issue) = &issue {
            let comments = api.comments(number).await?;
            asked = requests(issue, &comments, &api.events(number).await?, &run.settings.label);
            for it in comments {
                if api.holds_journal(&it).await? {
                    comment = Some((it.id, it.body));
                    break;
                }
            }
        }
        let journal = comment.as_ref().map(|(_, text)| Journal::read(text)).transpose()?.unwrap_or_default();
        let (bounties, replies, failure, has_opened) = Default::default();
        Ok(Self {
            run,
            number,
            issue,
            bounties,
            journal,
            requests: asked,
            replies,
            failure,
            has_opened,
            comment,
        })
    }

    pub(super) async fn read_cases(&mut self) -> Result<()> {
        let dockets = self.run.dockets().await?;
        let keys = dockets.keys(self.number, &self.journal.cases);
        self.bounties = dockets.bounties(&keys).await?;
        if keys.last() != self.journal.cases.last() {
            self.journal.unmerged = 0;
        }
        // One in a contract that is not read now stays, in case that setting was a slip.
        self.journal.cases.retain(|key| !keys.contains(key));
        self.journal.cases.extend(keys);
        Ok(())
    }

    pub(super) fn next_request(&self) -> Option<Request> {
        let is_due = |it: &&Request| {
            it.command != Command::Attempt
                && !self.journal.has_handled(it.source)
                && it.at + COMMAND_AGE >= self.run.now()
        };
        self.requests.iter().find(is_due).cloned()
    }

    async fn work(&mut self) -> Result<()> {
        self.finish_payment().await?;
        // First, or a maintainer could merge and then cancel before the work was in.
        self.enter_pulls().await?;
        if self.obey().await? {
            self.enter_pulls().await?;
        }
        self.do_jobs().await?;
        self.send_fees().await
    }

    /// Leaves a call's failure for the visit's end, or a stranger's call could hold up everyone else's.
    pub(super) fn go_past(&mut self, error: Error) -> Result<()> {
        if error.stops_the_run() {
            return Err(error);
        }
        self.failure.get_or_insert(error);
        Ok(())
    }

    pub(super) fn has_comment(&self) -> bool {
        self.comment.is_some()
    }

    fn board<'b>(&'b self, issue: &'b Issue, pulls: Vec<u64>) -> Board<'b> {
        let opened_at = self.bounties.last().map_or(0, |it| it.case.created_at.saturating_sub(CLOCK_SLACK));
        let attempts = self.requests.iter().filter(|it| it.command == Command::Attempt && it.at >= opened_at);
        Board {
            bounties: &self.bounties,
            journal: &self.journal,
            site: &self.run.settings.site,
            account: self.run.address(),
            is_issue_open: issue.is_open(),
            attempts: attempts.map(|it| it.by.login.as_str()).collect(),
            unentered: pulls,
            now: self.run.now(),
        }
    }

    /// Writes the comment, and with it the journal.
    pub(super) async fn save(&mut self) -> Result<()> {
        let Some(issue) = &self.issue else { return Ok(()) };
        let unentered = self.bounties.last().zip(self.run.pulls_if_read());
        let unentered = unentered.into_iter().flat_map(|(it, pulls)| pulls.unentered(self.number, &it.case));
        let board = self.board(issue, unentered.map(|pull| pull.number).collect());
        let text = format!("{}\n{}", self.journal.line(), board.text());
        let id = match &self.comment {
            Some((_, written)) if *written == text => return Ok(()),
            Some((id, _)) => self.run.api.edit(*id, &text).await.map(|()| *id)?,
            None => self.run.api.post(self.number, &text).await?,
        };
        self.comment = Some((id, text));
        Ok(())
    }

    async fn tell(&mut self, failure: Option<&Error>) -> Result<()> {
        if self.comment.is_none() && self.bounties.is_empty() && self.replies.is_empty() {
            return Ok(());
        }
        self.journal.failed_at = failure.map_or(0, |_| self.run.now());
        // A command that it stopped has its own reply.
        if failure.is_some_and(Error::is_shortfall) && self.replies.is_empty() {
            self.report_shortfall();
        }
        self.save().await?;
        self.post_notices().await?;
        if failure.is_none() && self.journal.fees.values().all(|tries| *tries == FEE_TRIES) {
            self.journal.seen_until = self.bounties.iter().map(|it| it.case.updated_at).max().unwrap_or(0);
        }
        self.save().await
    }

    /// Once for each case, since a stranger's pull request can be what the account cannot pay for.
    fn report_shortfall(&mut self) {
        let Some(latest) = self.bounties.last() else { return };
        if self.journal.told.insert(format!("{} shortfall", latest.key().name())) {
            self.replies.push(format!(
                "{}The account `{}` cannot pay the fee for this bounty's next step. Top it up, and a scheduled run goes on.",
                mention(&[self.journal.maintainer.as_deref().unwrap_or_default()]),
                self.run.address()
            ));
        }
    }

    /// An edit does not bring a thread to anyone's inbox as a comment does, so each notice is also posted once.
    async fn post_notices(&mut self) -> Result<()> {
        let Some(issue) = self.issue.as_ref().filter(|it| !it.locked) else { return Ok(()) };
        let mut notices = self.board(issue, Vec::new()).notices();
        notices.retain(|notice| !self.journal.told.contains(&notice.key));
        let mut lines = std::mem::take(&mut self.replies);
        lines.dedup();
        lines.extend(notices.iter().map(|notice| notice.text.clone()));
        if !lines.is_empty() {
            self.run.api.post(self.number, &lines.join("\n\n")).await?;
            self.journal.told.extend(notices.into_iter().map(|notice| notice.key));
        }
        Ok(())
    }
}
