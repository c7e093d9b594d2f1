//! Which of the two standards work is held to, and what more the stricter one needs.

use escrow::{Brief, Refusal, ensure};
use normalize::{Fetcher, Web};

use crate::evidence::Evidence;
use crate::facts::{FactKind, Facts};
use crate::surroundings::surroundings;

/// Marks work that the case's own repository merged: anyone can merge into a repository of their own. Any other
/// pull request on an open bounty must hide nothing from the model.
pub(crate) fn choose(brief: &Brief, evidence: &mut Evidence, facts: &mut Facts) -> Result<(), Refusal> {
    let (Some(pull), Some(diff)) = (&evidence.pin.pull, &evidence.diff) else { return Ok(()) };
    evidence.is_scope_only =
        !brief.repository.is_empty() && (brief.must_be_merged || brief.merge_of(pull).is_ok());
    if brief.is_open_bounty && !evidence.is_scope_only {
        facts.check(FactKind::Seen, ensure(!diff.hides_code(), Refusal::CodeUnseen))?;
    }
    Ok(())
}

/// Reads the code around the changes, if the standard asks for it. Work gets one verdict, so it waits out an
/// outage rather than be judged on less.
pub(crate) fn read_surroundings(web: &mut dyn Web, evidence: &mut Evidence) -> Result<(), Refusal> {
    let (Some(pull), Some(diff), false) = (&evidence.pin.pull, &evidence.diff, evidence.is_scope_only) else {
        return Ok(());
    };
    let mut fetcher = Fetcher::new(web);
    evidence.surroundings =
        surroundings(diff, |file| match fetcher.raw_file(&pull.repository, &pull.head, &file.path) {
            Err(error) if error.is_temporary() => Err(Refusal::FilesFetchFailed),
            text => Ok(text.ok()),
        })?;
    Ok(())
}
