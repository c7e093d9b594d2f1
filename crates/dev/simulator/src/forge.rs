//! A little GitHub, and the rest of the web, for a test to drive.

use std::collections::BTreeMap;

use alloy_primitives::Address;
use escrow::{Author, Time};

use crate::Beacon;

pub const REPOSITORY: &str = "acme/widget";
pub const REPOSITORY_ID: u64 = 7;
pub const DEFAULT_BRANCH: &str = "main";

/// As many different GitHub accounts as a test needs.
pub fn author(id: u64) -> Author {
    Author { id, login: format!("user{id}") }
}

/// The link to a pull request of `REPOSITORY`.
pub fn pull_url(number: u64) -> String {
    format!("https://github.com/{REPOSITORY}/pull/{number}")
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repository {
    /// `owner/name` in lower case.
    pub name: String,
    /// Links with these still lead here, unless another repository has taken the name.
    pub former_names: Vec<String>,
    pub default_branch: String,
    pub is_hidden: bool,
}

impl Repository {
    pub fn named(name: &str) -> Self {
        let default_branch = DEFAULT_BRANCH.into();
        Self { name: name.into(), former_names: Vec::new(), default_branch, is_hidden: false }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pull {
    pub repository_id: u64,
    /// `None` for a deleted account.
    pub author: Option<Author>,
    pub is_by_bot: bool,
    /// The address in its worker line.
    pub worker: Option<Address>,
    /// Stands for its last commit.
    pub head: u64,
    /// The branch that it is aimed at.
    pub branch: String,
    pub is_empty: bool,
    /// Closed without a merge.
    pub is_closed: bool,
    pub merged_at: Option<Time>,
    /// GitHub marks it as merged only because its commits arrived through another pull request.
    pub is_copy: bool,
}

impl Pull {
    /// Open, aimed at `REPOSITORY`'s default branch, and with no worker line.
    pub fn by(author_id: u64) -> Self {
        Self {
            repository_id: REPOSITORY_ID,
            author: Some(author(author_id)),
            is_by_bot: false,
            worker: None,
            head: 1,
            branch: DEFAULT_BRANCH.into(),
            is_empty: false,
            is_closed: false,
            merged_at: None,
            is_copy: false,
        }
    }

    #[must_use]
    pub fn naming(self, worker: Address) -> Self {
        Self { worker: Some(worker), ..self }
    }

    #[must_use]
    pub fn merged(self, at: Time) -> Self {
        Self { merged_at: Some(at), ..self }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gist {
    pub owner: Author,
    /// `None` if its text links no address.
    pub address: Option<Address>,
    /// The deployment that it names, if that is another.
    pub contract: Option<Address>,
    pub created_at: Time,
    pub is_public: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Forge {
    /// By id.
    pub repositories: BTreeMap<u64, Repository>,
    /// By number, which no two share even in different repositories.
    pub pulls: BTreeMap<u64, Pull>,
    /// By id.
    pub gists: BTreeMap<String, Gist>,
    /// The text of every issue and web page; `None` while they are all gone.
    pub page: Option<String>,
    /// No host answers, but for the beacon's.
    pub is_down: bool,
    pub beacon: Beacon,
}

impl Default for Forge {
    /// `REPOSITORY`, with no pull request yet.
    fn default() -> Self {
        Self {
            repositories: [(REPOSITORY_ID, Repository::named(REPOSITORY))].into(),
            pulls: BTreeMap::new(),
            gists: BTreeMap::new(),
            page: Some("Done.".into()),
            is_down: false,
            beacon: Beacon::default(),
        }
    }
}

impl Forge {
    /// Adds or replaces a pull request, and returns its link.
    pub fn put_pull(&mut self, number: u64, pull: Pull) -> String {
        self.pulls.insert(number, pull);
        self.url(number)
    }

    /// Adds a pull request with the next number, and returns its link.
    pub fn add_pull(&mut self, pull: Pull) -> String {
        self.put_pull(self.pulls.keys().last().map_or(1, |last| last + 1), pull)
    }

    pub fn url(&self, number: u64) -> String {
        let repository = &self.repositories[&self.pulls[&number].repository_id];
        format!("https://github.com/{}/pull/{number}", repository.name)
    }

    pub fn pull(&mut self, number: u64) -> &mut Pull {
        self.pulls.get_mut(&number).expect("the pull request exists")
    }

    /// The one that is `REPOSITORY` at the start.
    pub fn repository(&mut self) -> &mut Repository {
        self.repositories.get_mut(&REPOSITORY_ID).expect("the repository exists")
    }

    /// Adds a public gist that links the account to the address, and returns its link.
    pub fn add_gist(&mut self, author_id: u64, address: Address, created_at: Time) -> String {
        let (id, owner) = (format!("{:032x}", self.gists.len() + 1), author(author_id));
        let url = format!("https://gist.github.com/{}/{id}", owner.login);
        self.gists
            .insert(id, Gist { owner, address: Some(address), contract: None, created_at, is_public: true });
        url
    }

    /// The id of the public repository that this name leads to.
    pub fn find_repository(&self, name: &str) -> Option<u64> {
        let current = self.repositories.iter().find(|(_, it)| it.name == name);
        let former = || self.repositories.iter().find(|(_, it)| it.former_names.iter().any(|it| it == name));
        current.or_else(former).filter(|(_, it)| !it.is_hidden).map(|(id, _)| *id)
    }

    /// The public pull request at this link, with its number.
    pub fn find_pull(&self, url: &str) -> Option<(u64, &Pull)> {
        let link = normalize::parse_pull(url).ok()?;
        let pull = self.pulls.get(&link.number)?;
        (self.find_repository(&link.repository())? == pull.repository_id).then_some((link.number, pull))
    }
}
