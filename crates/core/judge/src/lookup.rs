//! What is read that is not about an entry: a case's repository and source, and a linking gist.

use alloc::string::String;

use alloy_primitives::Address;
use escrow::{Author, Declaration, PinnedIssue, Refusal, SourceKind, Target, limits};
use normalize::{Fetcher, Web, linked_address, parse_issue, parse_pull};

use crate::pinned_issue;

/// For a funder's client: the repository's id, with its default branch if `branch` is empty. `Ok(None)` if GitHub did not
/// answer. The branch need not exist yet.
pub fn find_target(web: &mut impl Web, repository: &str, branch: &str) -> Result<Option<Target>, Refusal> {
    match Fetcher::new(web).repository(repository) {
        Ok(found) => {
            let branch = if branch.is_empty() { found.default_branch } else { branch.into() };
            Ok((!branch.is_empty()).then_some(Target { repository_id: found.id, branch }))
        }
        Err(error) if error.is_temporary() => Ok(None),
        Err(_) => Err(Refusal::RepositoryNotFound),
    }
}

/// For a funder's client: the source's text as it is now. `None` if there is no source, or it cannot be read.
/// `shown` reduces the Markdown of an issue or a pull request to what is to be kept of it.
pub fn read_source(
    web: &mut impl Web,
    kind: SourceKind,
    url: &str,
    shown: impl Fn(&str) -> String,
) -> Option<PinnedIssue> {
    let mut fetcher = Fetcher::new(web);
    match kind {
        SourceKind::Manual => None,
        SourceKind::Issue => {
            fetcher.issue(&parse_issue(url).ok()?).ok().map(|it| pinned_issue(&it.title, &shown(&it.body)))
        }
        SourceKind::Pull => {
            fetcher.pull(&parse_pull(url).ok()?).ok().map(|it| pinned_issue(&it.title, &shown(&it.body)))
        }
        SourceKind::Url => {
            let body = fetcher.page(url, limits::SOURCE_TEXT_BYTES).ok().filter(|text| !text.is_empty())?;
            Some(PinnedIssue { title: String::new(), body })
        }
    }
}

/// The address at which a gist's owner asks to be paid by this deployment.
pub fn read_gist(
    web: &mut impl Web,
    id: &str,
    chain_id: u64,
    contract: Address,
) -> Result<Declaration, Refusal> {
    let gist = Fetcher::new(web).gist(id).map_err(|error| {
        if error.is_temporary() { Refusal::GistFetchFailed } else { Refusal::GistNotFound }
    })?;
    let owner = gist.owner.filter(|_| gist.is_public && !gist.is_fork).ok_or(Refusal::GistNotPublic)?;
    let address =
        linked_address(&gist.text, &owner.login, chain_id, contract).ok_or(Refusal::GistMismatch)?;
    Ok(Declaration {
        author: Author { id: owner.id, login: owner.login },
        address,
        created_at: gist.created_at,
    })
}
