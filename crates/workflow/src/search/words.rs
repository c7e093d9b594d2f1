//! What the words of a search, and its repository, ask of a case.

use alloy_primitives::Address;
use escrow::{CaseId, Summary};
use normalize::Forge;
use normalize::text::{parse_decimal, trim};

use super::folded;

/// Fewer hex digits without `0x` are more likely a number or a word than the start of an address.
const BARE_DIGITS: usize = 6;

/// The text that words are looked for in, [`folded`].
pub fn searched_text(case: &Summary) -> String {
    folded(&format!("#{} {} {}", case.id, case.title, case.repository))
}

pub(super) enum Word {
    Number(CaseId),
    Party(Address),
    /// A link to the source: its repository, and how its address ends.
    Source(String, String),
    /// Folded, with what else it may stand for.
    Text(String, Option<Meaning>),
}

pub(super) enum Meaning {
    Repository(Repository),
    /// The first and last hex digits of a party's address.
    PartyLike(Vec<u8>, Vec<u8>),
}

impl Word {
    pub(super) fn all_in(text: &str) -> Vec<Self> {
        match normalize::parse_reference(text) {
            // On GitLab an issue and a merge request can have one number.
            Ok(link) if link.forge() == Forge::GitLab => {
                vec![Self::Source(link.repository(), link.html_url())]
            }
            Ok(link) => vec![Self::Source(link.repository(), format!("/{}", link.number))],
            Err(_) => trim(text).split_whitespace().map(Self::of).collect(),
        }
    }

    fn of(word: &str) -> Self {
        match (word.strip_prefix('#').and_then(parse_decimal), normalize::parse_address(word)) {
            (Some(id), _) => Self::Number(id),
            (_, Ok(address)) => Self::Party(address),
            _ => {
                let word = folded(word);
                let meaning = Meaning::of(&word);
                Self::Text(word, meaning)
            }
        }
    }

    pub(super) fn is_in(&self, case: &Summary, searched_text: &str) -> bool {
        match self {
            Self::Number(id) => case.id == *id,
            Self::Party(address) => case.involves(*address),
            Self::Source(repository, end) => case.repository == *repository && case.source_url.ends_with(end),
            Self::Text(word, Some(meaning)) => searched_text.contains(word.as_str()) || meaning.fits(case),
            Self::Text(word, None) => {
                searched_text.contains(word.as_str())
                    // Only part of a link, or `issue` and `com` would find every case from GitHub.
                    || (word.contains('/') && case.source_url.contains(word.as_str()))
            }
        }
    }
}

impl Meaning {
    fn of(word: &str) -> Option<Self> {
        let hosts = Forge::ALL.map(|forge| forge.site().trim_start_matches("https://"));
        if hosts.iter().any(|host| word.split_once(host).is_some_and(|(_, path)| path.len() > 1)) {
            return Some(Self::Repository(Repository::of(word)));
        }
        let digits = word.strip_prefix("0x").or((word.len() >= BARE_DIGITS).then_some(word))?;
        // As the app, a wallet or an explorer shortens it.
        let (start, end) = digits.split_once(['…', '.']).unwrap_or((digits, ""));
        let read =
            |text: &str| text.chars().map(|digit| Some(digit.to_digit(16)? as u8)).collect::<Option<_>>();
        Some(Self::PartyLike(read(start)?, read(end.trim_start_matches('.'))?))
    }

    fn fits(&self, case: &Summary) -> bool {
        match self {
            Self::Repository(repository) => repository.has(case),
            Self::PartyLike(start, end) => {
                let is_like = |party: &Address| {
                    let digits: [u8; 40] = std::array::from_fn(|at| (party[at / 2] >> (4 - at % 2 * 4)) & 15);
                    digits.starts_with(start) && digits.ends_with(end)
                };
                [&case.creator].into_iter().chain(&case.worker).chain(&case.others).any(is_like)
            }
        }
    }
}

/// In lower case, as a case's repository is.
pub(super) enum Repository {
    Exactly(String),
    Containing(String),
}

impl Repository {
    /// A whole `owner/name`, a link to anything in it or the address to clone it from names one repository.
    /// Anything else is a part of a name.
    pub(super) fn of(text: &str) -> Self {
        let text = trim(text).to_ascii_lowercase();
        if let Some(name) =
            normalize::parse_repository(&text).ok().filter(|it| Forge::of(it) != Forge::GitHub)
        {
            return Self::Exactly(name);
        }
        if let Some(at) = text.find("gitlab.com").or(text.find("codeberg.org")) {
            return Self::Containing(text[at..].into());
        }
        let path =
            text.split_once("github.com").map_or(&*text, |(_, path)| path.trim_start_matches(['/', ':']));
        let mut names = path.split(['/', '#', '?']).filter(|name| !name.is_empty());
        match (names.next(), names.next()) {
            (Some(owner), Some(name)) => {
                Self::Exactly(format!("{owner}/{}", name.strip_suffix(".git").unwrap_or(name)))
            }
            _ => Self::Containing(path.into()),
        }
    }

    pub(super) fn has(&self, case: &Summary) -> bool {
        match self {
            // A link to a subgroup on GitLab looks like one to a repository.
            Self::Exactly(name) => case
                .repository
                .strip_prefix(name)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('/')),
            Self::Containing(part) => case.repository.contains(part.as_str()),
        }
    }
}
