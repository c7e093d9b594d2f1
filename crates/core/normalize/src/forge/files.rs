//! A repository's commits, and its files at one of them.

use alloc::string::String;
use alloc::vec::Vec;

use super::host::{Forge, repository_api_url};
use super::location::segment;
use super::place::{Place, PlaceKind, parse_place};
use super::records::commit;
use crate::json::Json;
use crate::text::{cut, hex, join};
use crate::web::{FetchError, Fetcher, Reply, percent_encode};

/// Where GitHub serves files, outside its API's limit. A stand-in for GitHub serves them under [`RAW_FOLDER`].
pub const GITHUB_RAW: &str = "https://raw.githubusercontent.com";

pub const RAW_FOLDER: &str = "/raw";

/// A larger file was not written by hand, and costs too much fuel to go through.
pub const LARGEST_FILE: usize = 1 << 19;

/// A folder must hold fewer files and folders than this, which is one page of GitHub's and Codeberg's listings.
pub const FOLDER_LIMIT: usize = 1_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Commit {
    pub id: [u8; 20],
    /// The first, if it has several.
    pub parent: Option<[u8; 20]>,
}

impl Fetcher<'_> {
    /// The commit that a hash, a short hash, a tag, a branch or `HEAD` names now.
    pub fn commit(&mut self, repository: &str, name: &str) -> Result<Commit, FetchError> {
        let forge = Forge::of(repository);
        let reply = self.api(repository, &[&commit_path(forge, name)])?;
        let found = Json::lazy(&reply);
        let parent = found.get(forge.pick(["parents", "parent_ids", "parents"])).items().next();
        Ok(Commit {
            id: commit(found.get(forge.pick(["sha", "id", "sha"]))).ok_or(FetchError::Garbled)?,
            parent: parent.and_then(|parent| commit(parent).or(commit(parent.get("sha")))),
        })
    }

    /// The text of one file. A commit from a fork is also served under the repository that its pull request is in.
    pub fn raw_file(&mut self, repository: &str, commit: &str, path: &str) -> Result<String, FetchError> {
        let body = Some(self.get(&raw_url(repository, commit, path))?.body)
            .filter(|body| body.len() <= LARGEST_FILE)
            .ok_or(FetchError::TooLarge)?;
        String::from_utf8(body).map_err(|_| FetchError::NotText)
    }

    /// The full paths of the files under `path` in byte order, or that path alone if it is a file. Submodules are left
    /// out. It takes two requests at most, or on GitLab one for each hundred entries.
    pub fn folder(
        &mut self,
        repository: &str,
        commit: &[u8; 20],
        path: &str,
    ) -> Result<Vec<String>, FetchError> {
        let (mut files, mut entries, mut tree) = (Vec::<String>::new(), 0, hex(commit));
        let is_gitlab = Forge::of(repository) == Forge::GitLab;
        let prefix = if is_gitlab || path.is_empty() { String::new() } else { join(&[path, "/"]) };
        let mut list = |entry: Json<'_>| {
            entries += 1;
            if entries < FOLDER_LIMIT && entry.text_at("type") == "blob" {
                let path = join(&[&prefix, &entry.text_at("path")]);
                files.insert(files.partition_point(|known| *known < path), path);
            }
        };
        let mut is_file = false;
        if is_gitlab {
            let query =
                ["/repository/tree?recursive=true&ref=", &tree, "&path=", &percent_encode(path, false)];
            match self.pages(repository, &join(&query), "", FOLDER_LIMIT, &mut list) {
                Ok(_) | Err(FetchError::Missing) => {}
                Err(error) => return Err(error),
            }
            // For a file, GitLab answers as it does for a folder that is not there.
            if entries == 0 && !path.is_empty() {
                self.get(&raw_url(repository, &tree, path))?;
                is_file = true;
            }
        } else {
            if !path.is_empty() {
                (tree, is_file) = self.entry(repository, &tree, path)?;
            }
            if !is_file {
                let reply = self.api(repository, &["/git/trees/", &tree, "?recursive=1"])?;
                let reply = Json::parse(&reply).ok_or(FetchError::Garbled)?;
                reply.get("tree").items().for_each(&mut list);
                entries += if reply.get("truncated").is_true() { FOLDER_LIMIT } else { 0 };
            }
        }
        if is_file {
            files.push(path.into());
        }
        match entries {
            FOLDER_LIMIT.. => Err(FetchError::TooLarge),
            _ if files.is_empty() => Err(FetchError::Missing),
            _ => Ok(files),
        }
    }

    /// The hash of what is at `path`, and whether that is a file, from the listing of the folder above it.
    fn entry(&mut self, repository: &str, commit: &str, path: &str) -> Result<(String, bool), FetchError> {
        let above = cut(path, path.bytes().rposition(|byte| byte == b'/').unwrap_or(0));
        let slash = if above.is_empty() { "" } else { "/" };
        let reply =
            self.api(repository, &["/contents", slash, &percent_encode(above, true), "?ref=", commit])?;
        let mut seen = 0;
        for entry in Json::parse(&reply).ok_or(FetchError::Garbled)?.items() {
            let kind = entry.text_at("type");
            if entry.text_at("path") == path && kind != "submodule" {
                return Ok((entry.text_at("sha"), kind != "dir"));
            }
            seen += 1;
        }
        Err(if seen < FOLDER_LIMIT { FetchError::Missing } else { FetchError::TooLarge })
    }

    /// What is at a URL. A forge's page for a file holds it among counters that keep changing, so the file is read instead.
    pub(crate) fn file_or_page(&mut self, url: &str) -> Result<Reply, FetchError> {
        let Some(Place { repository, kind }) = parse_place(url) else { return self.get(url) };
        let forge = Forge::of(&repository);
        let (mut name, path) = match kind {
            PlaceKind::File { commit, path } => (commit, path),
            PlaceKind::Folder { commit, path } if forge == Forge::Codeberg => (commit, path),
            _ => return self.get(url),
        };
        let mut path = path.as_str();
        // The start of the path may be the rest of a branch's name. Only GitHub works that out for itself.
        for _ in 0..3 {
            if path.is_empty() {
                break;
            }
            match self.get(&raw_url(&repository, &name, path)) {
                Err(FetchError::Missing) if forge != Forge::GitHub => {}
                reply => return reply,
            }
            let more;
            (more, path) = segment(path);
            name = join(&[&name, "/", more]);
        }
        self.get(url)
    }
}

/// Where a commit is under its repository, without the list of changed files, which is not needed.
pub(super) fn commit_path(forge: Forge, name: &str) -> String {
    join(&[
        forge.pick(["/commits/", "/repository/commits/", "/git/commits/"]),
        &percent_encode(name, false),
        forge.pick(["?per_page=1", "?stats=false", "?stat=false&files=false&verification=false"]),
    ])
}

fn raw_url(repository: &str, commit: &str, path: &str) -> String {
    let (forge, api) = (Forge::of(repository), repository_api_url(repository));
    let (commit, path) =
        (percent_encode(commit, forge == Forge::GitHub), percent_encode(path, forge != Forge::GitLab));
    match forge {
        Forge::GitHub => join(&[GITHUB_RAW, "/", repository, "/", &commit, "/", &path]),
        Forge::GitLab => join(&[&api, "/repository/files/", &path, "/raw?ref=", &commit]),
        Forge::Codeberg => join(&[&api, "/raw/", &path, "?ref=", &commit]),
    }
}
