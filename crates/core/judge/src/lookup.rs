//! What is read on GitHub that is not about an entry: a case's repository, and a linking gist.

use alloy_primitives::Address;
use escrow::{Author, Declaration, Refusal, Target};
use normalize::{Fetcher, Web, linked_address};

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
