//! Which of the two standards work is held to, and what more the stricter one needs.

use escrow::{Brief, Refusal, ensure};
use normalize::{Fetcher, Web};

use crate::evidence::Evidence;
use crate::facts::{FactKind, Facts};
use crate::surroundings::surroundings;

/// Marks work that the case's own repository merged: anyone can merge into a repository of their own. For any other
/// pull request, checks that nothing is hidden from the model and reads the code around its changes.
pub(crate) fn apply(
    web: &mut dyn Web,
    brief: &Brief,
    evidence: &mut Evidence,
    facts: &mut Facts,
) -> Result<(), Refusal> {
    let (Some(pull), Some(diff)) = (&evidence.pin.pull, &evidence.diff) else { return Ok(()) };
    evidence.is_scope_only =
        !brief.repository.is_empty() && (brief.must_be_merged || brief.merge_of(pull).is_ok());
    if evidence.is_scope_only {
        return Ok(());
    }
    if brief.is_open_bounty {
        facts.check(FactKind::Seen, ensure(!diff.hides_code(), Refusal::CodeUnseen))?;
    }
    let mut fetcher = Fetcher::new(web);
    evidence.surroundings = surroundings(diff, |file| {
        // Work gets one verdict, so it waits for a passing outage rather than be judged on less.
        match fetcher.raw_file(&pull.repository, &pull.head, &file.path) {
            Err(error) if error.is_temporary() => Err(Refusal::FilesFetchFailed),
            text => Ok(text.ok()),
        }
    })?;
    Ok(())
}
