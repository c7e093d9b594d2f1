//! What the words of a search, and its repository, ask of a case.

use alloy_primitives::Address;
use escrow::{CaseId, Summary};
use normalize::Forge;
use normalize::text::{parse_decimal, trim};

/// The text that words are looked for in, in lower case.
pub fn searched_text(case: &Summary) -> String {
    format!("#{} {} {}", case.id, case.title, case.repository).to_lowercase()
}

pub(super) enum Word {
    Number(CaseId),
    Party(Address),
    /// A link to the source: its repository, and how its address ends.
    Source(String, String),
    /// In lower case.
    Text(String),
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
            _ => Self::Text(word.to_lowercase()),
        }
    }

    pub(super) fn is_in(&self, case: &Summary, searched_text: &str) -> bool {
        match self {
            Self::Number(id) => case.id == *id,
            Self::Party(address) => case.involves(*address),
            Self::Source(repository, end) => case.repository == *repository && case.source_url.ends_with(end),
            Self::Text(word) => {
                searched_text.contains(word.as_str())
                    // Only part of a link, or `issue` and `com` would find every case from GitHub.
                    || (word.contains('/') && case.source_url.contains(word.as_str()))
                    || word.strip_prefix("0x").is_some_and(|digits| has_party_starting(case, digits))
            }
        }
    }
}

fn has_party_starting(case: &Summary, digits: &str) -> bool {
    let starts = |party: &Address| {
        let mut own = party.iter().flat_map(|byte| [byte >> 4, byte & 15]).map(u32::from);
        digits.chars().all(|digit| own.next().is_some_and(|own| digit.to_digit(16) == Some(own)))
    };
    [&case.creator].into_iter().chain(&case.worker).chain(&case.others).any(starts)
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
