//! Pins each link of a delivery. Their texts share one budget.

use alloc::string::String;
use alloc::vec::Vec;

use escrow::{Brief, EvidenceKind, LinkTo, Part, Refusal, ensure, links};
use normalize::text::{eq_ignore_case, excerpt, hex, join, level, weight};
use normalize::{FetchError, Fetcher, PAGE_BUDGET, Place, PlaceKind};

use crate::facts::{FactKind, Facts};
use crate::folder::{FOLDER_FILES, read_folder};
use crate::pin::{Found, pin_issue, pin_pull, submitted_page, unreadable_or};

/// Set aside for a link's commits, names and keys, since a leader must publish the whole pin.
const LINK_OVERHEAD: usize = 1_400;

pub(crate) fn pin(fetcher: &mut Fetcher<'_>, brief: &Brief, facts: &mut Facts) -> Result<Found, Refusal> {
    let count = links(&brief.proof_url).count();
    let mut found = Found::default();
    for (at, link) in links(&brief.proof_url).enumerate() {
        facts.link = Some(at);
        let mut part = Part::default();
        match LinkTo::read(link) {
            LinkTo::Pull(_) => part.pull = Some(pin_pull(fetcher, brief, link, facts)?.0),
            LinkTo::Issue(_) => {
                let issue = pin_issue(fetcher, link)?;
                part.text = join(&[&issue.title, "\n\n", &issue.body]);
            }
            LinkTo::Commits(place) | LinkTo::Folder(place) => {
                part = pin_place(fetcher, brief, &place, FOLDER_FILES / count, facts)?;
            }
            LinkTo::File | LinkTo::Page => part.text = submitted_page(fetcher, link)?,
        }
        if at == 0 && brief.evidence == EvidenceKind::Pull && part.pull.is_some() {
            found.pin.pull = part.pull;
        } else {
            found.pin.parts.push(part);
        }
    }
    facts.link = None;
    let mut texts: Vec<&mut String> = Vec::new();
    let mut pulls = Vec::from_iter(&mut found.pin.pull);
    for part in &mut found.pin.parts {
        texts.push(&mut part.text);
        pulls.extend(&mut part.pull);
    }
    for pull in pulls {
        texts.push(&mut pull.title);
        texts.push(&mut pull.description);
    }
    let weights: Vec<usize> = texts.iter().map(|text| weight(text)).collect();
    let share = level(&weights, PAGE_BUDGET.saturating_sub(count * LINK_OVERHEAD));
    for text in texts {
        *text = excerpt(text, share);
    }
    Ok(found)
}

/// A name such as a branch or a tag is fixed as the commit that it has now.
fn pin_place(
    fetcher: &mut Fetcher<'_>,
    brief: &Brief,
    Place { repository, kind }: &Place,
    most_files: usize,
    facts: &mut Facts,
) -> Result<Part, Refusal> {
    let unread = |error| match error {
        FetchError::Missing => Refusal::CommitNotFound,
        error => unreadable_or(error, Refusal::PartDown),
    };
    let (PlaceKind::Range { head: name, .. }
    | PlaceKind::Folder { commit: name, .. }
    | PlaceKind::File { commit: name, .. }) = kind;
    let head = fetcher.commit(repository, name).map_err(unread)?;
    let mut part = Part { head: hex(&head.id), ..Part::default() };
    match kind {
        PlaceKind::Range { base, .. } => {
            if !brief.repository.is_empty() {
                let is_same = eq_ignore_case(repository, &brief.repository);
                facts.check(FactKind::SameRepository, ensure(is_same, Refusal::RepositoryMismatch))?;
            }
            let base = if base.is_empty() {
                head.parent.ok_or(Refusal::FirstCommit)?
            } else {
                fetcher.commit(repository, base).map_err(unread)?.id
            };
            ensure(base != head.id, Refusal::EmptyDiff)?;
            part.base = hex(&base);
        }
        PlaceKind::Folder { path, .. } | PlaceKind::File { path, .. } => {
            part.text = read_folder(fetcher, repository, &head.id, path, most_files).map_err(unread)?;
        }
    }
    Ok(part)
}
