//! References to repositories, issues, pull requests and gists.

use alloc::string::String;

use super::host::{Forge, repository_api_url, repository_url};
use super::location::{Location, climbs, segment, without_format};
use crate::text::{
    contains, decimal, eq_ignore_case, head, is_one_of_ignore_case, join, parse_decimal, split,
    split_ignore_case,
};
use crate::web::{LinkError, bare_link, split_scheme};

/// What a [`Reference`] points at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ReferenceKind {
    Issue,
    Pull,
}

/// One issue or pull request. GitLab's merge requests are pull requests here.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Reference {
    /// As [`parse_repository`] gives it.
    repository: String,
    pub kind: ReferenceKind,
    pub number: u64,
}

impl Reference {
    /// The issue or pull request with this number in a repository, which is given by name or by link.
    pub fn new(repository: &str, kind: ReferenceKind, number: u64) -> Result<Self, LinkError> {
        Self::checked(parse_repository(repository)?, kind, number)
    }

    fn checked(repository: String, kind: ReferenceKind, number: u64) -> Result<Self, LinkError> {
        // GitHub's and GitLab's numbers are signed 32-bit integers.
        if (1..1 << 31).contains(&number) {
            Ok(Self { repository, kind, number })
        } else {
            Err(LinkError::BadNumber)
        }
    }

    pub fn forge(&self) -> Forge {
        Forge::of(&self.repository)
    }

    /// The repository's name, in lower case.
    pub fn repository(&self) -> String {
        self.repository.clone()
    }

    /// The canonical REST URL.
    pub fn api_url(&self) -> String {
        self.api_url_as(self.kind)
    }

    pub(super) fn api_url_as(&self, kind: ReferenceKind) -> String {
        let section = match kind {
            ReferenceKind::Pull => self.forge().pick(["/pulls/", "/merge_requests/", "/pulls/"]),
            ReferenceKind::Issue => "/issues/",
        };
        join(&[&repository_api_url(&self.repository), section, &decimal(self.number)])
    }

    /// The canonical link for people.
    pub fn html_url(&self) -> String {
        let section = self.forge().pick(match self.kind {
            ReferenceKind::Pull => ["/pull/", "/-/merge_requests/", "/pulls/"],
            ReferenceKind::Issue => ["/issues/", "/-/issues/", "/issues/"],
        });
        join(&[&repository_url(&self.repository), section, &decimal(self.number)])
    }

    /// `#12`, or `!12` on GitLab, which numbers merge requests apart from issues.
    pub fn mark(&self) -> String {
        let is_apart = self.forge() == Forge::GitLab && self.kind == ReferenceKind::Pull;
        join(&[if is_apart { "!" } else { "#" }, &decimal(self.number)])
    }

    /// The repository's name with the [mark](Self::mark), which can be read again as a link.
    pub fn short(&self) -> String {
        join(&[&self.repository, &self.mark()])
    }
}

/// Reads a link to an issue or a pull request. `owner/repo#12` does not say which, and is read as an issue,
/// because that endpoint answers for both. `group/repo!12` is a merge request on GitLab.
pub fn parse_reference(text: &str) -> Result<Reference, LinkError> {
    parse(text, ReferenceKind::Issue)
}

/// Reads a link to a pull request.
pub fn parse_pull(text: &str) -> Result<Reference, LinkError> {
    let reference = parse(text, ReferenceKind::Pull)?;
    if reference.kind == ReferenceKind::Pull { Ok(reference) } else { Err(LinkError::PullNeeded) }
}

/// Reads a link to an issue.
pub fn parse_issue(text: &str) -> Result<Reference, LinkError> {
    let reference = parse(text, ReferenceKind::Issue)?;
    if reference.kind == ReferenceKind::Issue { Ok(reference) } else { Err(LinkError::IssueNeeded) }
}

/// Reads a repository's name, a link to it or to anything in it, or a Git remote. The result is its name in lower
/// case, as [`Forge`] describes it.
pub fn parse_repository(text: &str) -> Result<String, LinkError> {
    let link = match bare_link(text) {
        // GitHub's own heading is copied as `owner / name`.
        Err(LinkError::NotALink) => text,
        link => link?,
    };
    let link = head(head(link, "#").0, "?").0;
    let location = match split_ignore_case(link, "git@") {
        Some((_, remote)) => {
            let (host, path) = head(remote, if contains(head(remote, "/").0, ":") { ":" } else { "/" });
            Location::find(host, path)?
        }
        None => locate(link, Forge::GitHub)?.0,
    };
    location.ok_or(LinkError::NotRepository)?.repository()
}

/// Reads a gist's id, or a link to its page, its raw text or its place in the API. The result is the id.
pub fn parse_gist(text: &str) -> Result<String, LinkError> {
    let link = split_scheme(head(head(bare_link(text)?, "#").0, "?").0)?.1;
    if climbs(link) {
        return Err(LinkError::NotGist);
    }
    let (host, path) = segment(link);
    let (first, path) = segment(path);
    let second = segment(path).0;
    let places = if first.is_empty() && !contains(host, ".") {
        [host, ""]
    } else if is_one_of_ignore_case(host, "gist.github.com gist.githubusercontent.com") {
        // The owner's name may come first, and may itself look like an id.
        [head(second, ".").0, head(first, ".").0]
    } else if eq_ignore_case(host, "api.github.com") && eq_ignore_case(first, "gists") {
        [second, ""]
    } else {
        return Err(LinkError::NotGist);
    };
    let is_id = |id: &&str| (1..=64).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_hexdigit());
    places.into_iter().find(is_id).map(str::to_ascii_lowercase).ok_or(LinkError::NotGist)
}

fn parse(text: &str, shorthand: ReferenceKind) -> Result<Reference, LinkError> {
    let (link, fragment) = head(bare_link(text)?, "#");
    let link = head(link, "?").0;
    let marked = split(link, "!").filter(|(_, number)| parse_decimal(number).is_some());
    let (link, number) = marked.unwrap_or((link, fragment));
    let (location, has_host) = locate(link, if marked.is_some() { Forge::GitLab } else { Forge::GitHub })?;
    let is_short = parse_decimal(number).is_some() && contains(link, "/");
    if !has_host && !is_short {
        return Err(LinkError::NotALink);
    }
    let location = location.ok_or(if has_host { LinkError::NotIssueOrPull } else { LinkError::BadName })?;
    let (section, rest) = segment(location.rest);
    let (kind, number) = match location.forge {
        _ if !has_host && !section.is_empty() => return Err(LinkError::BadName),
        _ if is_one_of_ignore_case(section, "pull pulls merge_requests") => {
            (ReferenceKind::Pull, segment(rest).0)
        }
        _ if is_one_of_ignore_case(section, "issues work_items") => (ReferenceKind::Issue, segment(rest).0),
        _ if !is_short || !section.is_empty() => return Err(LinkError::NotIssueOrPull),
        _ if marked.is_some() => (ReferenceKind::Pull, number),
        Forge::GitLab => (ReferenceKind::Issue, number),
        _ => (shorthand, number),
    };
    Reference::checked(location.repository()?, kind, parse_decimal(without_format(number)).unwrap_or(0))
}

/// Where a link leads, and whether it names a host. One that does not is on `usual`.
fn locate(link: &str, usual: Forge) -> Result<(Option<Location<'_>>, bool), LinkError> {
    let (scheme, link) = split_scheme(link)?;
    let (host, path) = head(link, "/");
    if scheme.is_none() && !contains(host, ".") {
        Ok(((!climbs(link)).then(|| Location::on(usual, link)), false))
    } else {
        Ok((Location::find(host, path)?, true))
    }
}
