//! A handful of cases in different states, made through real transactions and judged by the offline checker.
//! Their evidence is a fictional repository that the sandbox serves itself, so they need no network.

mod cases;
mod story;

use self::story::Story;
use crate::chain::state::Chain;
pub use crate::sample_repository::{REPOSITORY, Reader, evidence};

/// Adds the samples, dated in the days before `now`, unless the chain has them.
pub(crate) fn seed(chain: &mut Chain, now: u64) -> Result<(), String> {
    if chain.nonce(cases::MAINTAINER) > 0 {
        return Ok(());
    }
    if !chain.has_current_contract() {
        return Err(
            "This chain's contract is from another build. Reset the sandbox to get the samples.".into()
        );
    }
    cases::play(&mut Story { chain, now, time: now, is_before_review: false })
        .map_err(|reason| format!("A sample case failed: {reason}"))
}
