//! References to GitHub repositories, issues, pull requests and gists.

use alloc::string::String;

use crate::text::{
    contains, decimal, eq_ignore_case, head, is_one_of_ignore_case, join, parse_decimal, pieces, split,
    split_ignore_case, strip_prefix_ignore_case, strip_suffix_ignore_case, trim,
};
use crate::web::{GITHUB_API, LinkError, bare_link, split_scheme};

/// What a [`Reference`] points at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ReferenceKind {
    Issue,
    Pull,
}

/// One issue or pull request. GitHub ignores letter case in names, so they are kept in lower case.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Reference {
    pub owner: String,
    pub repo: String,
    pub kind: ReferenceKind,
    pub number: u64,
}

impl Reference {
    /// `owner/repo`, in lower case.
    pub fn repository(&self) -> String {
        join(&[&self.owner, "/", &self.repo])
    }

    /// The canonical REST URL.
    pub fn api_url(&self) -> String {
        let kind = if self.kind == ReferenceKind::Pull { "/pulls/" } else { "/issues/" };
        join(&[GITHUB_API, "/repos/", &self.repository(), kind, &decimal(self.number)])
    }

    /// The canonical link for people.
    pub fn html_url(&self) -> String {
        let kind = if self.kind == ReferenceKind::Pull { "/pull/" } else { "/issues/" };
        join(&["https://github.com/", &self.repository(), kind, &decimal(self.number)])
    }
}

/// Reads a link to an issue or a pull request. `owner/repo#12` does not say which, and is read as an issue,
/// because that endpoint answers for both.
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

/// Reads `owner/name`, a link to a repository or to anything in it, or a Git remote. The result is `owner/name`
/// in lower case.
pub fn parse_repository(text: &str) -> Result<String, LinkError> {
    let link = match bare_link(text) {
        // GitHub's own heading is copied as `owner / name`.
        Err(LinkError::NotALink) => text,
        link => link?,
    };
    let link = head(head(link, "#").0, "?").0;
    let path = if let Some((_, path)) = split_ignore_case(link, "git@github.com") {
        path.strip_prefix([':', '/']).ok_or(LinkError::NotGitHub)?
    } else {
        let (scheme, link) = split_scheme(link)?;
        let (host, path) = head(link, "/");
        if scheme.is_none() && !contains(host, ".") { link } else { repository_path(host, path)? }
    };
    let [owner, repo, ..] = segments(path).filter(|it| !it[1].is_empty()).ok_or(LinkError::NotRepository)?;
    let (owner, repo) = names(trim(owner), trim(repo))?;
    Ok(join(&[&owner, "/", &repo]))
}

/// Reads a gist's id, or a link to its page, its raw text or its place in the API. The result is the id.
pub fn parse_gist(text: &str) -> Result<String, LinkError> {
    let link = split_scheme(head(head(bare_link(text)?, "#").0, "?").0)?.1;
    let [host, first, second, _] = segments(link).ok_or(LinkError::NotGist)?;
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
    let link = bare_link(text)?;
    let (link, fragment) = head(link, "#");
    let (scheme, link) = split_scheme(head(link, "?").0)?;
    let (host, path) = head(link, "/");
    if scheme.is_none() && !contains(host, ".") {
        return match parse_decimal(fragment) {
            Some(_) if !path.is_empty() => reference(host, path, shorthand, fragment),
            _ => Err(LinkError::NotALink),
        };
    }
    let [owner, repo, kind, number] =
        segments(repository_path(host, path)?).ok_or(LinkError::NotIssueOrPull)?;
    let kind = if is_one_of_ignore_case(kind, "pull pulls") {
        ReferenceKind::Pull
    } else if eq_ignore_case(kind, "issues") {
        ReferenceKind::Issue
    } else {
        return Err(LinkError::NotIssueOrPull);
    };
    let number = match split(number, ".") {
        Some((number, format)) if is_one_of_ignore_case(format, "diff patch") => number,
        _ => number,
    };
    reference(owner, repo, kind, number)
}

/// The part of a path on GitHub that starts with the owner.
fn repository_path<'a>(host: &str, path: &'a str) -> Result<&'a str, LinkError> {
    let host = host.strip_suffix(":443").unwrap_or(host);
    if is_one_of_ignore_case(host, "github.com www.github.com") {
        Ok(path)
    } else if eq_ignore_case(host, "api.github.com") {
        Ok(strip_prefix_ignore_case(path, "repos/").unwrap_or(""))
    } else {
        Err(LinkError::NotGitHub)
    }
}

/// The first segments of a path, with empty ones for those that it lacks.
fn segments(path: &str) -> Option<[&str; 4]> {
    // A browser would resolve these, and show a page other than the one that is judged.
    let climbs = contains(path, "\\")
        || pieces(path, "/").any(|part| is_one_of_ignore_case(part, ".. .%2e %2e. %2e%2e"));
    let mut parts = pieces(path, "/").filter(|part| !part.is_empty());
    (!climbs).then(|| [(); 4].map(|()| parts.next().unwrap_or("")))
}

fn reference(owner: &str, repo: &str, kind: ReferenceKind, number: &str) -> Result<Reference, LinkError> {
    let (owner, repo) = names(owner, repo)?;
    // GitHub's numbers are signed 32-bit integers.
    let number = parse_decimal(number).filter(|number| (1..1 << 31).contains(number));
    Ok(Reference { owner, repo, kind, number: number.ok_or(LinkError::BadNumber)? })
}

fn names(owner: &str, repo: &str) -> Result<(String, String), LinkError> {
    let repo = strip_suffix_ignore_case(repo, ".git").unwrap_or(repo);
    if !is_name(owner, 39)
        || contains(owner, ".")
        || !is_name(repo, 100)
        || is_one_of_ignore_case(repo, ". ..")
    {
        return Err(LinkError::BadName);
    }
    Ok((owner.to_ascii_lowercase(), repo.to_ascii_lowercase()))
}

fn is_name(name: &str, limit: usize) -> bool {
    (1..=limit).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.'))
}
