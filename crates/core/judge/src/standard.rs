//! Which of the two standards work is held to, and what more the stricter one needs.

use escrow::{Brief, Refusal, ensure};
use normalize::{Diff, Fetcher, Web};

use crate::evidence::{Evidence, Exhibit};
use crate::facts::{FactKind, Facts};
use crate::surroundings::surroundings;

/// Marks work that the case's own repository merged, all of it: anyone can merge into a repository of their own. Any
/// other pull request on an open bounty must hide nothing from the model.
pub(crate) fn choose(brief: &Brief, evidence: &mut Evidence, facts: &mut Facts) -> Result<(), Refusal> {
    let is_merged = |exhibit: &Exhibit| {
        exhibit.pin.pull.as_ref().is_some_and(|pull| brief.must_be_merged || brief.merge_of(pull).is_ok())
    };
    evidence.is_scope_only = !brief.repository.is_empty() && evidence.exhibits.iter().all(is_merged);
    if brief.is_open_bounty && !evidence.is_scope_only && evidence.diffs().next().is_some() {
        facts.check(FactKind::Seen, ensure(!evidence.diffs().any(Diff::hides_code), Refusal::CodeUnseen))?;
    }
    Ok(())
}

/// Reads the code around the changes, if the standard asks for it. Work gets one verdict, so it waits out an
/// outage rather than be judged on less.
pub(crate) fn read_surroundings(web: &mut dyn Web, evidence: &mut Evidence) -> Result<(), Refusal> {
    let (mut fetcher, sharers) = (Fetcher::new(web), evidence.diffs().count());
    for exhibit in &mut evidence.exhibits {
        let (Some(commits), Some(diff), false) = (&exhibit.commits, &exhibit.diff, evidence.is_scope_only)
        else {
            continue;
        };
        exhibit.surroundings = surroundings(diff, sharers, |file| {
            match fetcher.raw_file(&commits.repository, &commits.head, &file.path) {
                Err(error) if error.is_temporary() => Err(Refusal::FilesFetchFailed),
                text => Ok(text.ok()),
            }
        })?;
    }
    Ok(())
}
