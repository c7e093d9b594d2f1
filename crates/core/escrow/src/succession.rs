//! What a deployment takes from the one that it replaces.
//!
//! No call on a case reads the predecessor. On GenVM a contract that breaks ends its caller too, so records are
//! carried over by calls of their own, and cases read only what those have stored.

use alloc::vec::Vec;

use alloy_primitives::Address;

use crate::storage::{Pack, keys};
use crate::{Link, Refusal, Registry, Score, Store, ensure, limits};

/// The views of an earlier deployment, which include what it has from those before it. `None` if it does not answer.
pub trait Predecessor {
    /// A worker's latest scores, oldest first, each naming its contract.
    fn scores(&self, contract: Address, worker: Address, count: u32) -> Option<Vec<Score>>;
    /// A GitHub account's newest link, naming the contract that its gist does.
    fn link(&self, contract: Address, author: u64) -> Option<Link>;
}

/// A worker's scores here and these earlier ones, newest first.
pub(crate) fn newest_scores(
    store: &dyn Store,
    worker: Address,
    mut earlier: Vec<Score>,
) -> impl Iterator<Item = Score> {
    let mut left = store.get_or_default(&keys::account(worker)).score_count;
    core::iter::from_fn(move || {
        let own = left.checked_sub(1).and_then(|position| store.get(&keys::score(worker, position)));
        earlier.pop_if(|last| own.is_none_or(|own| last.at > own.at)).or_else(|| own.inspect(|_| left -= 1))
    })
}

pub(crate) fn carry_scores(
    store: &mut dyn Store,
    registry: &Registry,
    predecessor: &dyn Predecessor,
    worker: Address,
) -> Result<(), Refusal> {
    let contract = registry.predecessor.ok_or(Refusal::NoPredecessor)?;
    let scores = predecessor.scores(contract, worker, limits::BONUS_LOOKBACK);
    let scores = scores.filter(|scores| scores.len() <= limits::BONUS_LOOKBACK as usize);
    let (slot, scores) = (keys::carried_scores(worker), scores.ok_or(Refusal::PredecessorUnreadable)?);
    ensure(store.get_or_default(&slot).differs_from(&scores), Refusal::NothingToCarry)?;
    store.put(&slot, &scores);
    Ok(())
}

/// The predecessor's link for this account, if it is newer than the one here.
pub(crate) fn earlier_link(store: &dyn Store, predecessor: &dyn Predecessor, author: u64) -> Option<Link> {
    let contract = store.get(&keys::registry())?.predecessor?;
    let own = store.get_or_default(&keys::link(author));
    predecessor.link(contract, author).filter(|link| link.created_at > own.created_at)
}
