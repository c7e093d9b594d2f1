//! How far a run looks, and what strangers can make it spend.

use escrow::limits::{DAY, HOUR};

/// A command that no run has taken up by then is no longer what its author expects to happen.
pub(super) const COMMAND_AGE: u64 = DAY;
/// How long a command to fund waits for the run that has the issue's text as its author saw it.
pub(super) const TEXT_WAIT: u64 = HOUR;
/// GitHub stamps a change and its issue a moment apart.
pub(super) const STAMP_SLACK: u64 = 5;
/// How far the chain's clock may be behind GitHub's.
pub(super) const CLOCK_SLACK: u64 = HOUR;
/// How long after its last change a merged pull request is still found.
pub(super) const MERGE_AGE: u64 = 7 * DAY;

/// Fees that one case pays to enter unmerged pull requests, in all and for one author. A merged one is always entered.
pub(super) const UNMERGED: u32 = 10;
pub(super) const UNMERGED_EACH: usize = 2;
/// How many of an issue's oldest open pull requests are tried.
pub(super) const PULLS_TRIED: usize = 30;
/// How many issues one pull request is entered on.
pub(super) const ISSUES_A_PULL: usize = 5;
/// How often one author's `/link` is taken up on an issue.
pub(super) const LINKS_EACH: u8 = 5;
/// A fee is sent a second time only if the first was not seen to arrive.
pub(super) const FEE_TRIES: u8 = 2;

/// The pause after a call that changed nothing. It doubles each time.
pub(super) const FIRST_PAUSE: u64 = HOUR / 4;
pub(super) const LONGEST_PAUSE: u64 = DAY;
