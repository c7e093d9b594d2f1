//! A repository's commits, issues, pull requests and checks, whichever forge it is on.

use std::collections::BTreeMap;

use normalize::text::{hex, parse_hex_20};
use normalize::{Forge, GITHUB_API, GITHUB_RAW, RAW_FOLDER, Reply, Web};

use crate::request::Request;
use crate::{codeberg, github, gitlab};

/// The same on every forge, as is each [`account_id`].
pub const PROJECT_ID: u64 = 77;

pub(crate) const BRANCH: &str = "trunk";

pub fn account_id(login: &str) -> u64 {
    login.bytes().fold(7, |id, byte| (id * 31 + u64::from(byte)) % 1_000_003)
}

pub(crate) type Files = BTreeMap<String, String>;

pub(crate) struct Commit {
    pub(crate) id: String,
    pub(crate) parent: Option<String>,
    pub(crate) author: String,
    pub(crate) message: String,
    pub(crate) files: Files,
}

/// How a pull request came to be marked as merged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Merge {
    Commit,
    Squash,
    FastForward,
    /// Its commits arrived with the merge commit of the pull request that has this number.
    Through(u64),
}

#[derive(Clone, Default)]
pub struct Pull {
    pub author: String,
    pub body: String,
    pub is_draft: bool,
    /// GitLab has not worked out its commits yet.
    pub is_fresh: bool,
    pub(crate) base: String,
    /// Its last commit while it was open.
    pub(crate) head: String,
    /// Where the author's branch is now.
    pub(crate) branch: String,
    pub(crate) closed_at: Option<u64>,
    pub(crate) merge: Option<(Merge, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Passed,
    Failed,
    Running,
}

pub struct Check {
    pub commit: [u8; 20],
    pub name: String,
    pub outcome: Outcome,
}

pub struct Project {
    pub forge: Forge,
    /// Without the forge's host.
    pub path: String,
    /// Each with its title and text.
    pub issues: BTreeMap<u64, (String, String)>,
    pub pulls: BTreeMap<u64, Pull>,
    /// Oldest first. A later one with the same name is a retry.
    pub checks: Vec<Check>,
    /// Branches and tags.
    pub(crate) names: BTreeMap<String, String>,
    pub(crate) commits: Vec<Commit>,
}

impl Project {
    /// `acme/widget`, or on GitLab `acme/tools/widget`, with one commit on `trunk`.
    pub fn new(forge: Forge) -> Self {
        let path = if forge == Forge::GitLab { "acme/tools/widget" } else { "acme/widget" };
        let (issues, pulls, checks, names, commits) = Default::default();
        let mut project = Self { forge, path: path.into(), issues, pulls, checks, names, commits };
        let first = project.add(None, "maintainer", "Start", &[("src/lib.rs", Some("todo()\n"))]);
        project.names.insert(BRANCH.into(), first);
        project
    }

    /// Its name in ProofWorks.
    pub fn name(&self) -> String {
        let host = &self.forge.site()["https://".len()..];
        if self.forge == Forge::GitHub { self.path.clone() } else { format!("{host}/{}", self.path) }
    }

    pub fn link(&self) -> String {
        format!("{}/{}", self.forge.site(), self.path)
    }

    /// Opens an issue, and gives its link.
    pub fn issue(&mut self, number: u64, title: &str, body: &str) -> String {
        self.issues.insert(number, (title.into(), body.into()));
        format!("{}{}/issues/{number}", self.link(), if self.forge == Forge::GitLab { "/-" } else { "" })
    }

    /// Commits to `trunk`. A file without text is deleted.
    pub fn commit(&mut self, changes: &[(&str, Option<&str>)]) -> [u8; 20] {
        let id = self.add(Some(self.names[BRANCH].clone()), "maintainer", "Carry on", changes);
        self.names.insert(BRANCH.into(), id.clone());
        bytes(&id)
    }

    pub fn tag(&mut self, name: &str, commit: [u8; 20]) {
        self.names.insert(name.into(), hex(&commit));
    }

    /// Opens a pull request with one commit, and gives its link.
    pub fn pull(
        &mut self,
        number: u64,
        author: &str,
        body: &str,
        changes: &[(&str, Option<&str>)],
    ) -> String {
        let base = self.names[BRANCH].clone();
        let head = self.add(Some(base.clone()), author, "Do the work", changes);
        let (author, body, branch) = (author.into(), body.into(), head.clone());
        self.pulls.insert(number, Pull { author, body, base, head, branch, ..Pull::default() });
        self.pull_link(number)
    }

    /// Opens a pull request with the very commits of another.
    pub fn copy(&mut self, number: u64, author: &str, body: &str, of: u64) -> String {
        self.pulls
            .insert(number, Pull { author: author.into(), body: body.into(), ..self.pulls[&of].clone() });
        self.pull_link(number)
    }

    pub fn pull_link(&self, number: u64) -> String {
        let section = match self.forge {
            Forge::GitHub => "pull",
            Forge::GitLab => "-/merge_requests",
            Forge::Codeberg => "pulls",
        };
        format!("{}/{section}/{number}", self.link())
    }

    /// Pushes to a pull request's branch, which its author can also do after a merge.
    pub fn push(&mut self, number: u64, changes: &[(&str, Option<&str>)]) {
        let mut pull = self.pulls[&number].clone();
        pull.branch = self.add(Some(pull.branch), &pull.author, "Do more", changes);
        if pull.closed_at.is_none() {
            pull.head = pull.branch.clone();
        }
        self.pulls.insert(number, pull);
    }

    pub fn head(&self, number: u64) -> [u8; 20] {
        bytes(&self.pulls[&number].head)
    }

    pub fn close(&mut self, number: u64, at: u64) {
        self.pulls.entry(number).and_modify(|pull| pull.closed_at = Some(at));
    }

    pub fn merge(&mut self, number: u64, how: Merge, at: u64) {
        let Pull { head, author, .. } = self.pulls[&number].clone();
        let message = match (how, self.forge) {
            (Merge::Squash, Forge::GitLab) => "Do the work".into(),
            (Merge::Squash, _) => format!("Do the work (#{number})"),
            (_, Forge::GitHub) => format!("Merge pull request #{number} from {author}/work\n\nDo the work"),
            (_, Forge::GitLab) => {
                format!(
                    "Merge branch 'work' into 'trunk'\n\nDo the work\n\nSee merge request {}!{number}",
                    self.path
                )
            }
            (_, Forge::Codeberg) => format!(
                "Merge pull request 'Do the work' (#{number}) from work into trunk\n\nReviewed-on: {}\nReviewed-by: M <m@example.org>\n",
                self.pull_link(number)
            ),
        };
        let commit = match how {
            Merge::FastForward => head,
            Merge::Through(other) => self.pulls[&other].merge.clone().expect("it is merged first").1,
            Merge::Commit | Merge::Squash => self.add(Some(head), "maintainer", &message, &[]),
        };
        self.names.insert(BRANCH.into(), commit.clone());
        self.pulls
            .entry(number)
            .and_modify(|pull| (pull.closed_at, pull.merge) = (Some(at), Some((how, commit))));
    }

    /// The status and body for a path with its query, at an address that stands in for the forge.
    pub fn answer(&self, target: &str) -> (u16, String) {
        let request = Request::read(target);
        let answer = match self.forge {
            Forge::GitHub => github::answer(self, &request),
            Forge::GitLab => gitlab::answer(self, &request),
            Forge::Codeberg => codeberg::answer(self, &request),
        };
        answer.unwrap_or((404, r#"{"message":"Not Found"}"#.into()))
    }

    pub(crate) fn find(&self, name: &str) -> Option<&Commit> {
        let name = if name == "HEAD" { BRANCH } else { name };
        let id = self.names.get(name).map_or(name, String::as_str);
        self.commits.iter().find(|commit| id.len() >= 7 && commit.id.starts_with(id))
    }

    /// The authors of a pull request's commits.
    pub(crate) fn authors(&self, pull: &Pull) -> Vec<&str> {
        let line = std::iter::successors(self.find(&pull.head), |commit| self.find(commit.parent.as_ref()?));
        line.take_while(|commit| commit.id != pull.base).map(|commit| commit.author.as_str()).collect()
    }

    /// The checks on a commit, each with an id.
    pub(crate) fn checks_on(&self, commit: &str) -> Vec<(usize, &Check)> {
        (1..).zip(&self.checks).filter(|(_, check)| hex(&check.commit) == commit).collect()
    }

    /// The same, without those that were retried.
    pub(crate) fn latest_checks_on(&self, commit: &str) -> Vec<(usize, &Check)> {
        let by_name = self.checks_on(commit).into_iter().map(|found| (&found.1.name, found));
        BTreeMap::from_iter(by_name).into_values().collect()
    }

    fn add(
        &mut self,
        parent: Option<String>,
        author: &str,
        message: &str,
        changes: &[(&str, Option<&str>)],
    ) -> String {
        let mut files =
            parent.as_ref().and_then(|id| self.find(id)).map(|it| it.files.clone()).unwrap_or_default();
        for (path, text) in changes {
            match text {
                Some(text) => files.insert((*path).into(), (*text).into()),
                None => files.remove(*path),
            };
        }
        let id = format!("{:04x}", self.commits.len() + 0xc001).repeat(10);
        self.commits.push(Commit {
            id: id.clone(),
            parent,
            author: author.into(),
            message: message.into(),
            files,
        });
        id
    }
}

/// Answers at the forge's real addresses, and at no others.
impl Web for Project {
    fn get(&mut self, url: &str) -> Option<Reply> {
        let target = match self.forge {
            Forge::GitHub => match url.strip_prefix(GITHUB_RAW) {
                Some(path) => format!("{RAW_FOLDER}{path}"),
                None => url.strip_prefix(GITHUB_API)?.into(),
            },
            forge => url.strip_prefix(forge.site())?.into(),
        };
        let (status, body) = self.answer(&target);
        Some(Reply { status, content_type: None, body: body.into() })
    }
}

fn bytes(id: &str) -> [u8; 20] {
    parse_hex_20(id).expect("it is a commit's id")
}
