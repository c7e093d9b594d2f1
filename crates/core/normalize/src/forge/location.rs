//! Finds the repository in a link to a forge.

use alloc::string::String;

use super::host::Forge;
use crate::text::{
    contains, head, is_one_of_ignore_case, parse_decimal, pieces, position_ignore_case, push_all, split,
    strip_prefix_ignore_case, strip_suffix_ignore_case, trim,
};
use crate::web::{LinkError, percent_decode};

/// GitLab allows this much for each of twenty levels, which no real project comes near.
const MAX_NAME: usize = 255;

/// A link to a repository or to something in it. Its names have not been checked yet.
pub(super) struct Location<'a> {
    pub(super) forge: Forge,
    path: String,
    /// What follows the repository, without GitLab's `-`.
    pub(super) rest: &'a str,
}

impl<'a> Location<'a> {
    /// Reads a path on a forge's site or in its API. `Ok(None)` if a browser would go elsewhere than it says.
    pub(super) fn find(host: &str, path: &'a str) -> Result<Option<Self>, LinkError> {
        let host = host.strip_suffix(":443").unwrap_or(host);
        let host = strip_prefix_ignore_case(host, "www.").unwrap_or(host);
        let at = position_ignore_case(host, "github.com gitlab.com codeberg.org api.github.com");
        let at = at.ok_or(LinkError::NotForge)?;
        let forge = Forge::ALL[at % 3];
        let in_api =
            strip_prefix_ignore_case(path, forge.pick(["repos/", "api/v4/projects/", "api/v1/repos/"]));
        Ok(match (at, in_api) {
            (1, Some(path)) => {
                let (project, rest) = segment(path);
                Some(Self { forge, path: percent_decode(project), rest })
            }
            (2 | 3, Some(path)) => Some(Self::on(forge, path)),
            (3, None) => None,
            _ => Some(Self::on(forge, path)),
        }
        .filter(|_| !climbs(path)))
    }

    /// Reads a path that starts with a repository's owner.
    pub(super) fn on(forge: Forge, mut rest: &'a str) -> Self {
        let (mut path, mut depth, is_marked) = (String::new(), 0, contains(rest, "/-/"));
        loop {
            let (name, after) = segment(rest);
            if forge == Forge::GitLab && name == "-" {
                return Self { forge, path, rest: after };
            }
            // GitLab's groups nest, and its older links have no `-` to say where they end.
            let is_past = depth >= 2 && (forge != Forge::GitLab || !is_marked && is_section(name, after));
            if name.is_empty() || is_past {
                return Self { forge, path, rest };
            }
            push_all(&mut path, &[if depth == 0 { "" } else { "/" }, trim(name)]);
            (rest, depth) = (after, depth + 1);
        }
    }

    /// The repository's name. No forge minds letter case, so it is in lower case.
    pub(super) fn repository(&self) -> Result<String, LinkError> {
        let path = strip_suffix_ignore_case(&self.path, ".git").unwrap_or(&self.path);
        let (owner, below) = split(path, "/").ok_or(LinkError::NotRepository)?;
        let fits = match self.forge {
            Forge::GitHub => owner.len() <= 39 && !contains(owner, ".") && below.len() <= 100,
            // A group's own pages, such as its epics, are in no project.
            Forge::GitLab => path.len() <= MAX_NAME && !is_one_of_ignore_case(owner, "groups api"),
            Forge::Codeberg => owner.len() <= 40 && below.len() <= 100,
        };
        let is_name = |name: &str| {
            !is_one_of_ignore_case(name, " . ..")
                && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.'))
        };
        // A name is stored and read again, so it must not have a part that would end it early.
        if !fits || Location::on(self.forge, path).path != path || !pieces(path, "/").all(is_name) {
            return Err(LinkError::BadName);
        }
        Ok(String::from(self.forge.prefix()) + &path.to_ascii_lowercase())
    }
}

/// A path's first segment that is not empty, and what follows it.
pub(super) fn segment(mut path: &str) -> (&str, &str) {
    while let Some(rest) = path.strip_prefix('/') {
        path = rest;
    }
    head(path, "/")
}

/// A browser would resolve these, and show a page other than the one that is judged.
pub(super) fn climbs(path: &str) -> bool {
    contains(path, "\\") || pieces(path, "/").any(|part| is_one_of_ignore_case(part, ".. .%2e %2e. %2e%2e"))
}

/// GitLab lets no project be called `blob`, `raw` or `tree`, but one may be called `issues`.
fn is_section(name: &str, after: &str) -> bool {
    is_one_of_ignore_case(name, "blob raw tree")
        || is_one_of_ignore_case(name, "issues merge_requests")
            && parse_decimal(head(segment(after).0, ".").0).is_some()
}

/// `name` without the ending that asks for a diff as plain text.
pub(super) fn without_format(name: &str) -> &str {
    strip_suffix_ignore_case(name, ".diff").or(strip_suffix_ignore_case(name, ".patch")).unwrap_or(name)
}
