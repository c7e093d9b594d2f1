//! Issues, pull requests and repositories, reduced to the fields that do not change by themselves.

use alloc::string::String;

use super::host::Forge;
use super::reference::{Reference, ReferenceKind};
use crate::datetime::parse_datetime;
use crate::json::Json;
use crate::text::{
    clean_text, decimal, eq_ignore_case, head, head_ignore_case, is_one_of_ignore_case, join, parse_hex_20,
};
use crate::web::{FetchError, Fetcher, GITHUB_API};

/// A person's or an app's account. Its id never changes, and is no other forge's; its login can change.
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
    /// Its name now.
    pub name: String,
    pub default_branch: String,
}

/// An issue. Its text is whole; whoever shows or stores it sets the limit.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Issue {
    /// The repository where the issue is now, which differs from its link after a move or a transfer.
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
    /// That repository's current name.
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
    /// Whether the forge says that it changes no file.
    pub is_empty: bool,
    /// `Some` exactly when it is merged. A merge with no date reads as 0, which is before any case.
    pub merged_at: Option<u64>,
    /// Until it is merged, this is a trial merge that is on no branch. On GitLab it is `None` if the merge button
    /// squashed or fast-forwarded it.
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
    /// A forge credits whatever a deleted account wrote to one stand-in, `ghost`.
    pub(super) fn read(forge: Forge, user: Json<'_>) -> Option<Self> {
        let login = user.get(forge.pick(["login", "username", "login"])).text();
        Some(Self {
            id: forge.id(user.get("id").number())?,
            login: login.filter(|login| !eq_ignore_case(login, "ghost"))?,
            is_bot: eq_ignore_case(&user.text_at("type"), "Bot") || user.get("bot").is_true(),
        })
    }
}

impl Repository {
    fn read(forge: Forge, repository: Json<'_>) -> Option<Self> {
        let path = repository.text_at(forge.pick(["full_name", "path_with_namespace", "full_name"]));
        Some(Self {
            id: forge.id(repository.get("id").number())?,
            name: join(&[forge.prefix(), &path]),
            default_branch: repository.text_at("default_branch"),
        })
    }
}

impl Issue {
    /// Reads the body of a forge's reply for an issue.
    pub fn parse(forge: Forge, reply: &str) -> Result<Self, FetchError> {
        let issue = Json::parse(reply).ok_or(FetchError::Garbled)?;
        if issue.get("pull_request").is_present() || issue.get("target_branch").is_present() {
            return Err(FetchError::IssueIsPull);
        }
        let place = text(issue, forge.pick(["repository_url", "references.full", "repository.full_name"]));
        let path =
            if forge == Forge::GitHub { head_ignore_case(&place, "/repos/").1 } else { head(&place, "#").0 };
        Ok(Self {
            repository: join(&[forge.prefix(), path]),
            title: clean_text(&issue.get("title").text().ok_or(FetchError::Garbled)?),
            body: body(forge, issue),
            is_open: is_one_of_ignore_case(&issue.text_at("state"), "open opened"),
        })
    }
}

impl Pull {
    /// Reads the body of GitHub's reply for a pull request. The other forges take more than one request.
    pub fn parse(reply: &str) -> Result<Self, FetchError> {
        let read = |pull| Self::read(Forge::GitHub, pull, at(pull, "base.repo"), None);
        Json::parse(reply).and_then(read).ok_or(FetchError::Garbled)
    }

    fn read(forge: Forge, pull: Json<'_>, repository: Json<'_>, last_head: Option<[u8; 20]>) -> Option<Self> {
        let repository = Repository::read(forge, repository).filter(|it| !it.name.is_empty())?;
        let field = |paths| at(pull, forge.pick(paths));
        let (state, changes) = (state(pull), field(["changed_files", "changes_count", ""]).raw());
        // GitLab fills `diff_refs` in some time after a merge request is opened. Until then, it cannot be read.
        let base = commit(field(["base.sha", "diff_refs.base_sha", "merge_base"]))?;
        let head = last_head.or(commit(field(["head.sha", "diff_refs.head_sha", "head.sha"])))?;
        // For a merge made outside it, Codeberg's `merged_at` is a commit's date, which its author chooses.
        let merged_at = time(pull, forge.pick(["merged_at", "merged_at", "closed_at"])).unwrap_or(0);
        Some(Self {
            repository_id: repository.id,
            repository: repository.name,
            number: field(["number", "iid", "number"]).number()?,
            title: clean_text(&pull.text_at("title")),
            body: body(forge, pull),
            state,
            base,
            head,
            author: Account::read(forge, field(["user", "author", "user"])),
            branch: field(["base.ref", "target_branch", "base.ref"]).text().unwrap_or_default(),
            default_branch: repository.default_branch,
            // Codeberg's count is also 0 when it could not count, as when the fork is gone.
            is_empty: is_one_of_ignore_case(changes, "0 \"0\"") || forge != Forge::GitHub && base == head,
            merged_at: (state == PullState::Merged).then_some(merged_at),
            merge_commit: commit(pull.get("merge_commit_sha"))
                .filter(|_| !pull.get("squash_commit_sha").is_present()),
        })
    }
}

impl Fetcher<'_> {
    pub fn issue(&mut self, issue: &Reference) -> Result<Issue, FetchError> {
        Issue::parse(issue.forge(), &self.record(&[&issue.api_url_as(ReferenceKind::Issue)])?)
    }

    pub fn pull(&mut self, link: &Reference) -> Result<Pull, FetchError> {
        let (forge, name) = (link.forge(), link.repository());
        let reply = self.record(&[&link.api_url_as(ReferenceKind::Pull)])?;
        let pull = Json::parse(&reply).ok_or(FetchError::Garbled)?;
        let second;
        let (mut repository, mut last_head) = (at(pull, "base.repo"), None);
        if forge == Forge::GitLab {
            second = self.api(&name, &[])?;
            // The name may have passed to another project between the two requests.
            repository = Some(Json::lazy(&second))
                .filter(|project| project.get("id") == pull.get("target_project_id"))
                .ok_or(FetchError::Garbled)?;
        } else if forge == Forge::Codeberg && matches!(state(pull), PullState::Merged | PullState::Closed) {
            // Its `head.sha` goes on following the author's branch after a merge. This ref does not.
            second = self.api(&name, &["/git/refs/pull/", &decimal(link.number), "/head"])?;
            let found = Json::lazy(&second);
            let found = found.items().next().unwrap_or(found);
            last_head = Some(commit(at(found, "object.sha")).ok_or(FetchError::Garbled)?);
        }
        Pull::read(forge, pull, repository, last_head).ok_or(FetchError::Garbled)
    }

    /// The GitHub account that has this login now.
    pub fn account(&mut self, login: &str) -> Result<Account, FetchError> {
        let reply = self.record(&[GITHUB_API, "/users/", login])?;
        let user =
            Json::parse(&reply).filter(|user| user.get("id").is_present()).ok_or(FetchError::Garbled)?;
        Account::read(Forge::GitHub, user).ok_or(FetchError::Missing)
    }

    /// The repository that has this name, or had it before a move.
    pub fn repository(&mut self, name: &str) -> Result<Repository, FetchError> {
        let reply = self.api(name, &[])?;
        Json::parse(&reply).and_then(|it| Repository::read(Forge::of(name), it)).ok_or(FetchError::Garbled)
    }
}

fn state(pull: Json<'_>) -> PullState {
    let state = pull.text_at("state");
    if pull.get("merged").is_true() || eq_ignore_case(&state, "merged") {
        PullState::Merged
    } else if eq_ignore_case(&state, "closed") {
        PullState::Closed
    } else if pull.get("draft").is_true() {
        PullState::Draft
    } else {
        PullState::Open
    }
}

fn body(forge: Forge, post: Json<'_>) -> String {
    clean_text(&post.text_at(forge.pick(["body", "description", "body"])))
}

/// The value under keys that are joined by dots.
pub(super) fn at<'a>(object: Json<'a>, path: &str) -> Json<'a> {
    match head(path, ".") {
        (key, "") => object.get(key),
        (key, rest) => at(object.get(key), rest),
    }
}

pub(super) fn text(object: Json<'_>, path: &str) -> String {
    at(object, path).text().unwrap_or_default()
}

pub(super) fn time(object: Json<'_>, key: &str) -> Option<u64> {
    parse_datetime(&object.text_at(key))
}

pub(super) fn commit(hash: Json<'_>) -> Option<[u8; 20]> {
    parse_hex_20(&hash.text()?)
}
