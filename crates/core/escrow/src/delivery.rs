//! A delivery: work that is handed in as several links, or as one to a range of commits or a folder.
//! Its links are kept in one text, with a space between them.

use alloc::string::String;
use alloc::vec::Vec;

use normalize::text::{Pieces, contains, head, is_blank, is_within, join, pieces, push_all};
use normalize::{
    Place, PlaceKind, Reference, clean_text, parse_issue, parse_place, parse_pull, parse_web_url,
};

use crate::{
    Brief, Entry, EvidenceKind, Pin, PinnedPull, Proof, PullId, Refusal, Terms, Time, ensure, limits,
};

/// What validators saw at one link of a delivery.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Part {
    pub pull: Option<PinnedPull>,
    /// The commit that a range starts after.
    pub base: String,
    /// The commit that a range ends with, or at which a folder was read.
    pub head: String,
    /// Of a page, a file, a folder or an issue.
    pub text: String,
}

/// What a link in a delivery leads to.
pub enum LinkTo {
    Pull(Reference),
    Issue(Reference),
    Commits(Place),
    Folder(Place),
    File,
    Page,
}

impl LinkTo {
    pub fn read(link: &str) -> Self {
        if let Ok(pull) = parse_pull(link) {
            return Self::Pull(pull);
        }
        if let Ok(issue) = parse_issue(link) {
            return Self::Issue(issue);
        }
        let Some(place) = parse_place(link) else { return Self::Page };
        match place.kind {
            PlaceKind::Range { .. } => Self::Commits(place),
            PlaceKind::Folder { .. } => Self::Folder(place),
            PlaceKind::File { .. } => Self::File,
        }
    }

    /// Whether validators download its text, where they would ask a forge's API for the others.
    pub fn is_downloaded(&self) -> bool {
        matches!(self, Self::Folder(_) | Self::File | Self::Page)
    }
}

/// Each link in a proof's or an entry's `url`.
pub fn links(url: &str) -> Pieces<'_> {
    pieces(url, " ")
}

pub fn first_link(url: &str) -> &str {
    head(url, " ").0
}

pub(crate) fn with_first_link(url: &str, link: &str) -> String {
    join(&[link, url.get(first_link(url).len()..).unwrap_or("")])
}

/// The links, with each one to a pull request put under this repository's name.
pub(crate) fn with_repository(url: &str, repository: &str) -> String {
    let mut renamed = String::new();
    for link in links(url) {
        let present = parse_pull(link).and_then(|it| Reference::new(repository, it.kind, it.number));
        let space = if renamed.is_empty() { "" } else { " " };
        push_all(&mut renamed, &[space, present.map(|it| it.html_url()).as_deref().unwrap_or(link)]);
    }
    renamed
}

pub fn is_several(url: &str) -> bool {
    contains(url, " ")
}

impl Terms {
    /// Whether a milestone takes more than one link: anything in a hire, and earlier pull requests on a merge bounty.
    pub fn takes_several(&self, index: usize) -> bool {
        let takes_links = matches!(self.evidence_of(index), EvidenceKind::Pull | EvidenceKind::Url);
        (self.is_hire() && takes_links) || self.is_merge_bounty()
    }

    /// Whether a rule applies to the milestone that only a pull request can meet.
    pub fn takes_only_pulls(&self, index: usize) -> bool {
        self.evidence_of(index) == EvidenceKind::Pull
            && (self.must_be_merged || self.checks_must_pass || self.prove_authorship)
    }

    /// The proof as it would be stored, with canonical links.
    pub fn read_proof(&self, index: usize, proof: &Proof) -> Result<Proof, Refusal> {
        match self.evidence_of(index).read(proof) {
            Err(
                refusal @ (Refusal::InvalidPullUrl | Refusal::InvalidProofUrl | Refusal::ProofUrlTooLong),
            ) if self.takes_several(index) => {
                let text = clean_text(&proof.text);
                ensure(is_within(&text, limits::PROOF_TEXT_CHARS), Refusal::ProofTextTooLong)?;
                Ok(Proof { url: self.read_links(index, &proof.url, refusal)?, text })
            }
            read => read,
        }
    }

    /// Pull requests come first, by number. `refusal` is the one for a link that is not of the milestone's kind.
    fn read_links(&self, index: usize, text: &str, refusal: Refusal) -> Result<String, Refusal> {
        let mut found: Vec<(u64, String)> = Vec::new();
        let mut has_code = self.evidence_of(index) != EvidenceKind::Pull;
        for word in text.split(is_blank).filter(|word| !word.is_empty()) {
            let link = match LinkTo::read(word) {
                LinkTo::Pull(pull) => (pull.number, pull.html_url()),
                LinkTo::Issue(issue) => (u64::MAX, issue.html_url()),
                _ => (u64::MAX, parse_web_url(word).or(Err(refusal))?),
            };
            has_code |= match LinkTo::read(&link.1) {
                LinkTo::Pull(_) | LinkTo::Commits(_) => true,
                // Where the terms name a repository, the work is a change to it.
                LinkTo::Folder(_) | LinkTo::File => self.repository.is_empty(),
                LinkTo::Issue(_) | LinkTo::Page => false,
            };
            if !found.contains(&link) {
                ensure(found.len() < limits::LINKS, Refusal::TooManyLinks)?;
                found.insert(found.iter().filter(|other| other.0 <= link.0).count(), link);
            }
        }
        let are_pulls = found.last().is_some_and(|last| last.0 < u64::MAX);
        ensure(has_code && (are_pulls || found.len() > 1 || !self.takes_only_pulls(index)), refusal)?;
        ensure(are_pulls || !self.takes_only_pulls(index), Refusal::OnlyPulls)?;
        // On a merge bounty the entry is the latest pull request's, which the first link names.
        if !self.is_hire() {
            found.reverse();
        }
        let mut url = String::new();
        for (_, link) in &found {
            let space = if url.is_empty() { "" } else { " " };
            push_all(&mut url, &[space, link]);
        }
        ensure(url.len() <= limits::LINKS_CHARS, Refusal::TooManyLinks)?;
        Ok(url)
    }
}

impl Brief {
    /// Whether the links are read as a delivery's parts, and not as one link of the milestone's kind.
    pub fn is_delivery(&self) -> bool {
        let url = &self.proof_url;
        let is_other_kind = || match LinkTo::read(url) {
            LinkTo::Pull(_) => self.evidence != EvidenceKind::Pull,
            LinkTo::File | LinkTo::Page => self.evidence == EvidenceKind::Pull,
            _ => true,
        };
        self.takes_several && (is_several(url) || is_other_kind())
    }

    /// When the last of a pull request and the parts that go with it was merged, or why they do not all count as merged.
    pub fn merge_of_all(&self, pull: &PinnedPull, parts: &[Part]) -> Result<Time, Refusal> {
        let mut latest = self.merge_of(pull)?;
        for part in parts {
            latest = latest.max(self.merge_of(part.pull.as_ref().ok_or(Refusal::NotMerged)?)?);
        }
        Ok(latest)
    }

    /// Whether the parts are read again until they are merged. On a merge bounty they were merged before they came in.
    pub fn follows_parts(&self) -> bool {
        self.must_be_merged && !self.pays_author
    }

    /// Whether a merge bounty takes `earlier` together with `later`. They may have been merged in any order.
    pub fn joins(&self, later: &PinnedPull, earlier: &PinnedPull) -> Result<(), Refusal> {
        let is_merged = self.merge_of(earlier).is_ok();
        let author = |pull: &PinnedPull| pull.author.as_ref().map(|author| author.id);
        // Under a former name of its repository, one pull request has a second link.
        let is_another = earlier.number != later.number;
        ensure(is_another && is_merged && author(later) == author(earlier), Refusal::NotEarlierWork)
    }
}

impl Pin {
    /// The links of `parts`, from all of the entry's.
    pub fn part_links<'a>(&self, url: &'a str) -> Pieces<'a> {
        links(if self.pull.is_some() { head(url, " ").1 } else { url })
    }

    /// Brings each part up to what has been seen since, and says whether any has other commits now.
    pub fn follow_parts(&mut self, seen: &[Part]) -> bool {
        let mut has_moved = false;
        for (part, seen) in self.parts.iter_mut().zip(seen) {
            if let (Some(pinned), Some(seen)) = (&mut part.pull, &seen.pull)
                && seen.repository_id == pinned.repository_id
            {
                has_moved |= seen.head != pinned.head;
                *pinned = pinned.following(seen);
            }
        }
        has_moved
    }
}

impl PinnedPull {
    pub fn id(&self) -> PullId {
        PullId { repository_id: self.repository_id, number: self.number }
    }
}

impl Entry {
    /// Every pull request in it.
    pub fn pulls(&self) -> Vec<PullId> {
        let mut pulls = self.other_pulls.clone();
        pulls.extend(self.pull);
        pulls
    }
}
