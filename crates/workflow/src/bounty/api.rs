//! The calls to GitHub's REST API that a run makes, and what it reads of the answers.

use std::cell::RefCell;
use std::collections::BTreeMap;

use client::Pending;
use escrow::Time;
use normalize::Forge;
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

use super::error::{Error, Result};
use super::journal::Journal;
use crate::next_step::Closed;
use crate::{format, input};

const PAGE_SIZE: usize = 100;
/// GitHub closes a thread at 2,500 comments.
const THREAD_PAGES: usize = 30;
const REPOSITORY_PAGES: usize = 10;

/// What a run needs from the program around it.
pub trait Host {
    /// Calls a path of GitHub's API with the job's token, and gives the status and the body.
    fn call<'a>(
        &'a self,
        method: &'static str,
        path: &'a str,
        body: Option<Value>,
    ) -> Pending<'a, Result<(u16, String), String>>;

    /// GETs a public URL, as validators would.
    fn fetch(&self, url: String) -> Pending<'_, Option<normalize::Reply>>;

    fn log(&self, line: &str);
}

#[derive(Clone, Debug, Default, Deserialize)]
pub(super) struct User {
    pub(super) id: u64,
    pub(super) login: String,
    #[serde(rename = "type")]
    pub(super) kind: String,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Repository {
    pub(super) id: u64,
    pub(super) full_name: String,
    pub(super) private: bool,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub(super) struct Issue {
    pub(super) number: u64,
    pub(super) html_url: String,
    pub(super) title: String,
    pub(super) body: Option<String>,
    /// The event of pinning an issue leaves it out.
    #[serde(default)]
    pub(super) state: String,
    pub(super) state_reason: Option<String>,
    #[serde(default)]
    pub(super) locked: bool,
    #[serde(deserialize_with = "time")]
    pub(super) updated_at: Time,
    /// Set for a pull request's thread.
    pub(super) pull_request: Option<Value>,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Comment {
    pub(super) id: u64,
    pub(super) html_url: String,
    pub(super) user: Option<User>,
    #[serde(default)]
    pub(super) body: String,
    #[serde(deserialize_with = "time")]
    pub(super) created_at: Time,
    #[serde(deserialize_with = "time")]
    pub(super) updated_at: Time,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Label {
    name: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct IssueEvent {
    pub(super) id: u64,
    pub(super) event: String,
    pub(super) actor: Option<User>,
    pub(super) label: Option<Label>,
    #[serde(deserialize_with = "time")]
    pub(super) created_at: Time,
    /// Only in the whole repository's list.
    pub(super) issue: Option<Issue>,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Pull {
    pub(super) number: u64,
    pub(super) html_url: String,
    pub(super) body: Option<String>,
    pub(super) user: Option<User>,
    #[serde(deserialize_with = "time")]
    pub(super) updated_at: Time,
    pub(super) merged_at: Option<String>,
}

fn time<'de, D: Deserializer<'de>>(text: D) -> Result<Time, D::Error> {
    normalize::parse_datetime(&String::deserialize(text)?).ok_or_else(|| D::Error::custom("not a time"))
}

impl User {
    pub(super) fn is_bot(&self) -> bool {
        self.kind == "Bot"
    }
}

impl Label {
    pub(super) fn is(&self, name: &str) -> bool {
        self.name.as_ref().is_some_and(|own| own.to_lowercase() == name.to_lowercase())
    }
}

impl Issue {
    pub(super) fn is_open(&self) -> bool {
        self.state == "open"
    }

    pub(super) fn is_not_planned(&self) -> bool {
        !self.is_open() && self.state_reason.as_deref() == Some("not_planned")
    }
}

impl Pull {
    pub(super) fn merged_at(&self) -> Option<Time> {
        normalize::parse_datetime(self.merged_at.as_deref()?)
    }
}

pub(super) struct Api<'a> {
    pub(super) host: &'a dyn Host,
    pub(super) repository: Repository,
    /// By login, for this run.
    can_push: RefCell<BTreeMap<String, bool>>,
}

async fn call<T: DeserializeOwned>(
    host: &dyn Host,
    method: &'static str,
    path: String,
    body: Option<Value>,
) -> Result<T> {
    match host.call(method, &path, body).await.map_err(Error::GithubUnreachable)? {
        (200..300, text) => serde_json::from_str(&text).map_err(|_| Error::GithubGarbled(path)),
        (403 | 429, text) if text.contains("rate limit") => Err(Error::GithubLimited),
        (status, _) => Err(Error::GithubRefused { status, path }),
    }
}

fn if_there<T>(answer: Result<T>) -> Result<Option<T>> {
    match answer {
        Err(Error::GithubRefused { status: 404 | 410, .. }) => Ok(None),
        answer => answer.map(Some),
    }
}

impl<'a> Api<'a> {
    /// `name` may be a former one.
    pub(super) async fn open(host: &'a dyn Host, name: &str) -> Result<Self> {
        let repository = call(host, "GET", format!("/repos/{name}"), None).await?;
        Ok(Self { host, repository, can_push: RefCell::default() })
    }

    /// `owner/name`, in lower case.
    pub(super) fn name(&self) -> String {
        self.repository.full_name.to_ascii_lowercase()
    }

    async fn send<T: DeserializeOwned>(
        &self,
        method: &'static str,
        path: &str,
        body: Option<Value>,
    ) -> Result<T> {
        call(self.host, method, format!("/repos/{}{path}", self.repository.full_name), body).await
    }

    /// Reads pages until one holds an item that is not `wanted`.
    async fn list<T: DeserializeOwned>(
        &self,
        path: &str,
        most_pages: usize,
        wanted: impl Fn(&T) -> bool,
    ) -> Result<Vec<T>> {
        let (mut all, joint) = (Vec::new(), if path.contains('?') { '&' } else { '?' });
        for page in 1..=most_pages {
            let items: Vec<T> =
                self.send("GET", &format!("{path}{joint}per_page={PAGE_SIZE}&page={page}"), None).await?;
            all.extend(items.into_iter().filter(&wanted));
            if all.len() < page * PAGE_SIZE {
                break;
            }
        }
        Ok(all)
    }

    /// Labelling takes less than pushing: a triage role, or an issue template. So does closing one's own issue.
    pub(super) async fn can_push(&self, login: &str) -> Result<bool> {
        #[derive(Deserialize)]
        struct Rights {
            permission: String,
        }
        let Ok(login) = input::login(login) else { return Ok(false) };
        if let Some(known) = self.can_push.borrow().get(&login) {
            return Ok(*known);
        }
        let rights: Option<Rights> =
            if_there(self.send("GET", &format!("/collaborators/{login}/permission"), None).await)?;
        let can_push = rights.is_some_and(|it| matches!(it.permission.as_str(), "admin" | "write"));
        self.can_push.borrow_mut().insert(login, can_push);
        Ok(can_push)
    }

    /// Anyone can copy the bounty's comment. With a token of their own, the action comments as a maintainer.
    pub(super) async fn holds_journal(&self, comment: &Comment) -> Result<bool> {
        let Some(user) = comment.user.as_ref().filter(|_| Journal::is_in(&comment.body)) else {
            return Ok(false);
        };
        Ok(user.is_bot() || self.can_push(&user.login).await?)
    }

    /// `None` if it was deleted, or moved to another repository.
    pub(super) async fn issue(&self, number: u64) -> Result<Option<Issue>> {
        let issue: Option<Issue> = if_there(self.send("GET", &format!("/issues/{number}"), None).await)?;
        Ok(issue
            .filter(|it| normalize::parse_issue(&it.html_url).is_ok_and(|it| it.repository() == self.name())))
    }

    pub(super) async fn comments(&self, issue: u64) -> Result<Vec<Comment>> {
        self.list(&format!("/issues/{issue}/comments"), THREAD_PAGES, |_| true).await
    }

    pub(super) async fn events(&self, issue: u64) -> Result<Vec<IssueEvent>> {
        self.list(&format!("/issues/{issue}/events"), THREAD_PAGES, |_| true).await
    }

    pub(super) async fn comments_since(&self, since: Time) -> Result<Vec<Comment>> {
        let path = format!("/issues/comments?sort=created&direction=desc&since={}", format::rfc3339(since));
        self.list(&path, REPOSITORY_PAGES, |_| true).await
    }

    pub(super) async fn events_since(&self, since: Time) -> Result<Vec<IssueEvent>> {
        self.list("/issues/events", REPOSITORY_PAGES, |event: &IssueEvent| event.created_at >= since).await
    }

    pub(super) async fn open_pulls(&self) -> Result<Vec<Pull>> {
        self.list("/pulls?state=open", REPOSITORY_PAGES, |_| true).await
    }

    pub(super) async fn pulls_closed_since(&self, since: Time) -> Result<Vec<Pull>> {
        self.list(Closed::path(Forge::GitHub), REPOSITORY_PAGES, |pull: &Pull| pull.updated_at >= since).await
    }

    /// Gives the comment's id.
    pub(super) async fn post(&self, issue: u64, body: &str) -> Result<u64> {
        let path = format!("/issues/{issue}/comments");
        self.send("POST", &path, Some(json!({ "body": body }))).await.map(|comment: Comment| comment.id)
    }

    pub(super) async fn edit(&self, comment: u64, body: &str) -> Result<()> {
        let path = format!("/issues/comments/{comment}");
        self.send("PATCH", &path, Some(json!({ "body": body }))).await.map(|_: Value| ())
    }

    /// Nothing depends on a reaction, so one that fails is let go.
    pub(super) async fn react(&self, comment: u64, content: &str) {
        let path = format!("/issues/comments/{comment}/reactions");
        self.send::<Value>("POST", &path, Some(json!({ "content": content }))).await.ok();
    }
}
