//! Issues, pull requests and repositories, reduced to the fields that do not change by themselves.

use alloc::string::String;

use super::reference::Reference;
use crate::datetime::parse_datetime;
use crate::json::Json;
use crate::text::{clean_text, decimal, eq_ignore_case, head_ignore_case, parse_hex_20};
use crate::web::{FetchError, Fetcher};

/// A person's or an app's account. Its id never changes; its login can.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Account {
    pub id: u64,
    pub login: String,
    pub is_bot: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repository {
    /// It stays the same when the repository is renamed or moved.
    pub id: u64,
    pub default_branch: String,
}

/// An issue. Its text is whole; whoever shows or stores it sets the limit.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Issue {
    /// `owner/repo` where the issue is now, which differs from its link after a move or a transfer.
    pub repository: String,
    pub title: String,
    pub body: String,
    pub is_open: bool,
}

/// A pull request as it stands now.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pull {
    /// The repository that the pull request targets. The fork that it comes from may be gone.
    pub repository_id: u64,
    /// That repository's current `owner/repo`.
    pub repository: String,
    pub number: u64,
    pub title: String,
    pub body: String,
    pub state: PullState,
    pub base: [u8; 20],
    pub head: [u8; 20],
    /// `None` for a deleted account.
    pub author: Option<Account>,
    /// The branch that it is aimed at.
    pub branch: String,
    pub default_branch: String,
    /// Whether GitHub says that it changes no file.
    pub is_empty: bool,
    /// `Some` exactly when it is merged. A merge with no date reads as 0, which is before any case.
    pub merged_at: Option<u64>,
    /// Until it is merged, this is a trial merge that is on no branch.
    pub merge_commit: Option<[u8; 20]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PullState {
    Draft,
    Open,
    /// Closed without being merged.
    Closed,
    Merged,
}

impl PullState {
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Draft => "a draft, not merged",
            Self::Open => "open, not merged",
            Self::Closed => "closed, not merged",
            Self::Merged => "merged",
        }
    }
}

impl Account {
    /// GitHub credits whatever a deleted account wrote to one stand-in, `ghost`.
    pub(super) fn read(user: Json<'_>) -> Option<Self> {
        Some(Self {
            id: user.get("id").number()?,
            login: user.get("login").text().filter(|login| !eq_ignore_case(login, "ghost"))?,
            is_bot: eq_ignore_case(&user.text_at("type"), "Bot"),
        })
    }
}

impl Issue {
    /// Reads the body of GitHub's reply for an issue.
    pub fn parse(reply: &str) -> Result<Self, FetchError> {
        let issue = Json::parse(reply).ok_or(FetchError::Garbled)?;
        if issue.get("pull_request").is_present() {
            return Err(FetchError::IssueIsPull);
        }
        Ok(Self {
            repository: head_ignore_case(&issue.text_at("repository_url"), "/repos/").1.into(),
            title: clean_text(&issue.get("title").text().ok_or(FetchError::Garbled)?),
            body: clean_text(&issue.text_at("body")),
            is_open: eq_ignore_case(&issue.text_at("state"), "open"),
        })
    }
}

impl Pull {
    /// Reads the body of GitHub's reply for a pull request.
    pub fn parse(reply: &str) -> Result<Self, FetchError> {
        Json::parse(reply).and_then(Self::read).ok_or(FetchError::Garbled)
    }

    fn read(pull: Json<'_>) -> Option<Self> {
        let base = pull.get("base");
        let repository = base.get("repo");
        let state = if pull.get("merged").is_true() {
            PullState::Merged
        } else if eq_ignore_case(&pull.text_at("state"), "closed") {
            PullState::Closed
        } else if pull.get("draft").is_true() {
            PullState::Draft
        } else {
            PullState::Open
        };
        Some(Self {
            repository_id: repository.get("id").number()?,
            repository: repository.get("full_name").text()?,
            number: pull.get("number").number()?,
            title: clean_text(&pull.text_at("title")),
            body: clean_text(&pull.text_at("body")),
            state,
            base: commit(base)?,
            head: commit(pull.get("head"))?,
            author: Account::read(pull.get("user")),
            branch: base.text_at("ref"),
            default_branch: repository.text_at("default_branch"),
            is_empty: pull.get("changed_files").number() == Some(0),
            merged_at: (state == PullState::Merged).then(|| time(pull, "merged_at").unwrap_or(0)),
            merge_commit: parse_hex_20(&pull.text_at("merge_commit_sha")),
        })
    }
}

impl Fetcher<'_> {
    pub fn issue(&mut self, issue: &Reference) -> Result<Issue, FetchError> {
        Issue::parse(&self.github(&["/repos/", &issue.repository(), "/issues/", &decimal(issue.number)])?)
    }

    pub fn pull(&mut self, pull: &Reference) -> Result<Pull, FetchError> {
        Pull::parse(&self.github(&["/repos/", &pull.repository(), "/pulls/", &decimal(pull.number)])?)
    }

    /// The account that has this login now.
    pub fn account(&mut self, login: &str) -> Result<Account, FetchError> {
        let reply = self.github(&["/users/", login])?;
        let user =
            Json::parse(&reply).filter(|user| user.get("id").is_present()).ok_or(FetchError::Garbled)?;
        Account::read(user).ok_or(FetchError::Missing)
    }

    /// The repository that `owner/repo` names, or named before a move.
    pub fn repository(&mut self, name: &str) -> Result<Repository, FetchError> {
        let reply = self.github(&["/repos/", name])?;
        let repository = Json::parse(&reply).ok_or(FetchError::Garbled)?;
        let id = repository.get("id").number().ok_or(FetchError::Garbled)?;
        Ok(Repository { id, default_branch: repository.text_at("default_branch") })
    }
}

pub(super) fn time(object: Json<'_>, key: &str) -> Option<u64> {
    parse_datetime(&object.text_at(key))
}

fn commit(branch: Json<'_>) -> Option<[u8; 20]> {
    parse_hex_20(&branch.text_at("sha"))
}
