//! References to GitHub issues and pull requests.

use alloc::string::String;

use crate::text::{
    contains, decimal, eq_ignore_case, head, is_one_of_ignore_case, join, parse_decimal, pieces, split,
    strip_prefix_ignore_case, strip_suffix_ignore_case,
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
    let host = host.strip_suffix(":443").unwrap_or(host);
    let path = if is_one_of_ignore_case(host, "github.com www.github.com") {
        path
    } else if eq_ignore_case(host, "api.github.com") {
        strip_prefix_ignore_case(path, "repos/").ok_or(LinkError::NotIssueOrPull)?
    } else {
        return Err(LinkError::NotGitHub);
    };
    // A browser would resolve these, and show a page other than the one that is judged.
    if contains(path, "\\")
        || pieces(path, "/").any(|part| is_one_of_ignore_case(part, ".. .%2e %2e. %2e%2e"))
    {
        return Err(LinkError::NotIssueOrPull);
    }
    let mut parts = pieces(path, "/").filter(|part| !part.is_empty());
    let [owner, repo, kind, number] = [(); 4].map(|()| parts.next().unwrap_or(""));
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

fn reference(owner: &str, repo: &str, kind: ReferenceKind, number: &str) -> Result<Reference, LinkError> {
    let repo = strip_suffix_ignore_case(repo, ".git").unwrap_or(repo);
    if !is_name(owner, 39)
        || contains(owner, ".")
        || !is_name(repo, 100)
        || is_one_of_ignore_case(repo, ". ..")
    {
        return Err(LinkError::BadName);
    }
    // GitHub's numbers are signed 32-bit integers.
    let number = parse_decimal(number).filter(|number| (1..1 << 31).contains(number));
    let number = number.ok_or(LinkError::BadNumber)?;
    Ok(Reference { owner: owner.to_ascii_lowercase(), repo: repo.to_ascii_lowercase(), kind, number })
}

fn is_name(name: &str, limit: usize) -> bool {
    (1..=limit).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.'))
}
