//! Links to a range of commits, a file or a folder.

use alloc::string::String;

use super::host::Forge;
use super::location::{Location, climbs, segment, without_format};
use crate::text::{contains, eq_ignore_case, head, is_one_of_ignore_case, position_ignore_case, split};
use crate::web::percent_decode;

/// A part of a repository that a link shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub repository: String,
    pub kind: PlaceKind,
}

/// A commit is named as the link names it: by a hash, a short hash, a tag or a branch. A link does not say where a
/// name with a slash in it ends and the path starts, so the name is taken to have none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PlaceKind {
    /// For a link to one commit, `base` is empty.
    Range {
        base: String,
        head: String,
    },
    File {
        commit: String,
        path: String,
    },
    /// On Codeberg it may turn out to be a file. The path of a repository's root is empty.
    Folder {
        commit: String,
        path: String,
    },
}

/// Reads a URL from [`parse_web_url`](crate::parse_web_url). `None` if it is any other page.
pub fn parse_place(url: &str) -> Option<Place> {
    let (host, path) = head(head(head(url, "?").0, "://").1, "/");
    let is_raw = eq_ignore_case(host, "raw.githubusercontent.com");
    let location = Location::find(if is_raw { "github.com" } else { host }, path).ok()??;
    let repository = location.repository().ok()?;
    // These are the forges' own pages, which look like a repository's.
    if is_one_of_ignore_case(segment(path).0, "api repos orgs users sponsors topics marketplace explore help")
    {
        return None;
    }
    let (section, rest) = if is_raw { ("raw", location.rest) } else { segment(location.rest) };
    let rest = rest.strip_suffix('/').unwrap_or(rest);
    let kind = match position_ignore_case(section, " commit compare tree src blob raw media")? {
        0 => PlaceKind::Folder { commit: "HEAD".into(), path: String::new() },
        1 => PlaceKind::Range { base: String::new(), head: name(without_format(segment(rest).0))? },
        2 => {
            let (base, head) = split(rest, "...").or(split(rest, ".."))?;
            PlaceKind::Range { base: name(base)?, head: name(without_format(head))? }
        }
        at => {
            let (commit, path) = segment(after_kind_of_name(location.forge, rest));
            let (commit, path) = (name(commit)?, percent_decode(path));
            if climbs(&path) || path.starts_with('/') {
                return None;
            }
            match at {
                3 | 4 => PlaceKind::Folder { commit, path },
                _ if path.is_empty() => PlaceKind::Folder { commit, path },
                _ => PlaceKind::File { commit, path },
            }
        }
    };
    Some(Place { repository, kind })
}

/// Codeberg's links say whether a name is a branch, a tag or a commit, and so do some of GitHub's.
fn after_kind_of_name(forge: Forge, path: &str) -> &str {
    let (first, rest) = segment(path);
    match forge {
        Forge::Codeberg if is_one_of_ignore_case(first, "branch tag commit") => rest,
        _ if first == "refs" => segment(rest).1,
        _ => path,
    }
}

/// Git allows no name that is empty, starts with a dot or has two in a row.
fn name(written: &str) -> Option<String> {
    Some(percent_decode(written)).filter(|name| !head(name, ".").0.is_empty() && !contains(name, ".."))
}
