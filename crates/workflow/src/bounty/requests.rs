//! What people have asked for on an issue, by comment, by label or by closing it.

use escrow::Time;

use super::api::{Comment, Issue, IssueEvent, User};
use super::command::Command;
use super::event::Event;
use super::journal::Source;
use super::limits::STAMP_SLACK;

#[derive(Clone, Debug)]
pub(super) struct Request {
    pub(super) source: Source,
    pub(super) by: User,
    pub(super) at: Time,
    pub(super) command: Command,
}

impl Request {
    pub(super) fn of_comment(comment: &Comment) -> Option<Self> {
        const EDITED: &str = "An edited comment is not obeyed, since others can edit it too. Post a new one.";
        let by = comment.user.clone().filter(|user| !user.is_bot())?;
        let command = match Command::find(&comment.body)? {
            command if comment.updated_at == comment.created_at || !command.needs_push_rights() => command,
            command => Command::Unclear(command.name(), EDITED.into()),
        };
        Some(Self { source: Source::Comment(comment.id), by, at: comment.created_at, command })
    }

    /// A closing counts only while the issue stays closed as not planned.
    pub(super) fn of_event(event: &IssueEvent, issue: &Issue, label: &str) -> Option<Self> {
        let command = match event.event.as_str() {
            "labeled" if event.label.as_ref()?.is(label) => Command::Bounty(None),
            "closed" if issue.is_not_planned() => Command::Cancel,
            _ => return None,
        };
        Some(Self {
            source: Source::Event(event.id),
            by: event.actor.clone()?,
            at: event.created_at,
            command,
        })
    }

    /// The issue as it stood when this was asked, if either copy is known to be that. Its author could otherwise
    /// rewrite the criteria after a maintainer had read them.
    pub(super) fn issue_as_seen<'a>(
        &self,
        event: &'a Event,
        present: &'a Issue,
        label: &str,
    ) -> Option<&'a Issue> {
        let is_its_event = match self.source {
            Source::Comment(id) => {
                event.action.as_deref() == Some("created")
                    && event.comment.as_ref().is_some_and(|it| it.id == id)
            }
            Source::Event(_) => {
                event.action.as_deref() == Some("labeled")
                    && event.label.as_ref().is_some_and(|it| it.is(label))
                    && event.sender.as_ref().is_some_and(|it| it.id == self.by.id)
                    && event.issue.as_ref().is_some_and(|it| it.updated_at.abs_diff(self.at) <= STAMP_SLACK)
            }
        };
        let sent = event.issue.as_ref().filter(|it| is_its_event && it.number == present.number);
        sent.or((present.updated_at <= self.at + STAMP_SLACK).then_some(present))
    }
}

/// Oldest first.
pub(super) fn requests(
    issue: &Issue,
    comments: &[Comment],
    events: &[IssueEvent],
    label: &str,
) -> Vec<Request> {
    // Only the last closing gave the issue its present reason.
    let last_closing = events.iter().filter(|it| it.event == "closed").map(|it| it.id).max();
    // A moved issue's comments and events are copies, whose ids the journal does not know.
    let moved_at = events.iter().filter(|it| it.event == "transferred").map(|it| it.created_at).max();
    let events = events.iter().filter(|it| it.event != "closed" || Some(it.id) == last_closing);
    let mut all: Vec<Request> = comments.iter().filter_map(Request::of_comment).collect();
    all.extend(events.filter_map(|event| Request::of_event(event, issue, label)));
    all.retain(|request| Some(request.at) > moved_at);
    all.sort_by_key(|request| (request.at, request.source));
    all
}
