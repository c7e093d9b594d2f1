//! The three forges, and where each serves a repository.

use alloc::string::String;

use crate::json::Json;
use crate::text::{contains, decimal, join};
use crate::web::{FetchError, Fetcher, GITHUB_API, percent_encode};

/// Each forge numbers its repositories and accounts from 1, so the bits above these say which forge an id is from.
/// GitHub's ids stay as they are, and every id fits a JavaScript number.
const ID_BITS: u32 = 50;

/// A code host. A repository's name says which it is on: `owner/repo` on GitHub, where no owner has a dot, and
/// `gitlab.com/group/subgroup/repo` or `codeberg.org/owner/repo` elsewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Forge {
    GitHub,
    GitLab,
    Codeberg,
}

impl Forge {
    pub const ALL: [Self; 3] = [Self::GitHub, Self::GitLab, Self::Codeberg];

    /// The forge of the repository with this name.
    pub fn of(repository: &str) -> Self {
        Self::split(repository).0
    }

    /// The forge of the repository or account with this id.
    pub fn of_id(id: u64) -> Self {
        match id >> ID_BITS {
            0 => Self::GitHub,
            1 => Self::GitLab,
            _ => Self::Codeberg,
        }
    }

    /// A repository's forge, and its path there.
    pub fn split(repository: &str) -> (Self, &str) {
        for forge in [Self::GitLab, Self::Codeberg] {
            if let Some(path) = repository.strip_prefix(forge.prefix()) {
                return (forge, path);
            }
        }
        (Self::GitHub, repository)
    }

    pub fn name(self) -> &'static str {
        self.pick(["GitHub", "GitLab", "Codeberg"])
    }

    /// Where its pages are, without a closing slash.
    pub fn site(self) -> &'static str {
        self.pick(["https://github.com", "https://gitlab.com", "https://codeberg.org"])
    }

    /// What the URL of every request to it starts with, and so what a stand-in's address replaces. Codeberg's diffs are
    /// outside its API.
    pub fn server(self) -> &'static str {
        if self == Self::GitHub { GITHUB_API } else { self.site() }
    }

    /// The forge whose [server](Self::server) a URL is on, and the path there.
    pub fn serving(url: &str) -> Option<(Self, &str)> {
        let on = |forge: Self| {
            Some((forge, url.strip_prefix(forge.server()).filter(|path| path.starts_with('/'))?))
        };
        Self::ALL.into_iter().find_map(on)
    }

    /// The path of its API on its server.
    pub fn api_path(self) -> &'static str {
        self.pick(["", "/api/v4", "/api/v1"])
    }

    /// A stand-in's address, ready for a path. It may have been given with that of the API.
    pub fn stand_in(self, address: &str) -> &str {
        let address = address.trim_end_matches('/');
        address.strip_suffix(self.api_path()).unwrap_or(address)
    }

    /// What a repository's name starts with.
    pub(super) fn prefix(self) -> &'static str {
        self.pick(["", "gitlab.com/", "codeberg.org/"])
    }

    /// This forge's column of a table.
    pub(super) fn pick(self, row: [&'static str; 3]) -> &'static str {
        row[self as usize]
    }

    /// The id that the rules know for one of the forge's own.
    pub(super) fn id(self, own: Option<u64>) -> Option<u64> {
        own.filter(|own| own >> ID_BITS == 0).map(|own| own | (self as u64) << ID_BITS)
    }
}

/// A repository's page.
pub fn repository_url(repository: &str) -> String {
    let (forge, path) = Forge::split(repository);
    join(&[forge.site(), "/", path])
}

/// A repository's place in its forge's API.
pub fn repository_api_url(repository: &str) -> String {
    match Forge::split(repository) {
        (Forge::GitHub, path) => join(&[GITHUB_API, "/repos/", path]),
        (Forge::GitLab, path) => join(&["https://gitlab.com/api/v4/projects/", &percent_encode(path, false)]),
        (Forge::Codeberg, path) => join(&["https://codeberg.org/api/v1/repos/", path]),
    }
}

impl Fetcher<'_> {
    /// The body at a path under a repository in its forge's API.
    pub(super) fn api(&mut self, repository: &str, path: &[&str]) -> Result<String, FetchError> {
        self.record(&[&repository_api_url(repository), &join(path)])
    }

    /// Visits a list on GitLab or Codeberg, which is the reply or is under `key` in it, and says whether it ended
    /// before `most` items. Their totals are in headers, which validators do not see, so a short page ends it.
    pub(super) fn pages(
        &mut self,
        repository: &str,
        path: &str,
        key: &str,
        most: usize,
        visit: &mut dyn FnMut(Json<'_>),
    ) -> Result<bool, FetchError> {
        let (size, query) = if Forge::of(repository) == Forge::GitLab {
            (100, "per_page=100&page=")
        } else {
            (50, "limit=50&page=")
        };
        let mark = if contains(path, "?") { "&" } else { "?" };
        for page in 1..most / size + 1 {
            let reply = self.api(repository, &[path, mark, query, &decimal(page as u64)])?;
            let reply = Json::lazy(&reply);
            let list = if key.is_empty() { reply } else { reply.get(key) };
            // Codeberg writes an empty list as `null`.
            if !list.is_array() && list.raw() != "null" {
                return Err(FetchError::Garbled);
            }
            let mut seen = 0;
            for item in list.items() {
                visit(item);
                seen += 1;
            }
            if seen < size {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
