//! Every number in the rules. Text lengths count characters; durations are seconds.

use crate::Wei;

pub const HOUR: u64 = 3600;
pub const DAY: u64 = 24 * HOUR;

pub const TITLE_CHARS: usize = 160;
pub const DESCRIPTION_CHARS: usize = 7000;
pub const CRITERIA_CHARS: usize = 7000;
pub const URL_CHARS: usize = 1000;
/// In one entry, and their length together.
pub const LINKS: usize = 10;
pub const LINKS_CHARS: usize = 2000;
pub const BRANCH_CHARS: usize = 255;
pub const CHECK_CHARS: usize = 100;
pub const CHECKS: usize = 10;
/// Unlike the others these count bytes, as the budgets of a prompt do.
pub const SOURCE_TITLE_BYTES: usize = 1024;
pub const SOURCE_TEXT_BYTES: usize = 16_000;
pub const PROOF_TEXT_CHARS: usize = 5000;
/// A verdict's reason or required revision, a challenge's grounds, a juror's reason.
pub const REASON_CHARS: usize = 1000;
/// One missing requirement, or one field of a finding.
pub const NOTE_CHARS: usize = 200;
pub const MISSING_REQUIREMENTS: usize = 10;
pub const FINDINGS: usize = 20;

pub const MILESTONES: usize = 20;
pub const FUNDERS: usize = 20;
pub const TEAM_MEMBERS: usize = 10;
pub const REVISIONS: u8 = 10;
/// The seats in a hearing.
pub const JURORS: usize = 3;
/// At most 64, since a case marks its jurors with one bit each.
pub const ROSTER: usize = 50;
/// The first, and two to replace silent jurors.
pub const DRAWS: usize = 3;
pub const LEADERS: usize = 20;
/// How many of its latest workers a case's row names.
pub const SHOWN_WORKERS: usize = 6;
/// How many hearings that have run out one call closes, and how many holds one linking pays out.
pub const HEARINGS_A_CALL: usize = 3;
pub const HOLDS_A_CALL: u32 = 8;

/// A trillion GEN. No sum of deposits this size can overflow in the life of a chain.
pub const DEPOSIT: Wei = 10u128.pow(30);
/// A new funder brings at least this much of the reward, so dust cannot fill the funders' seats.
pub const NEW_FUNDER_PERCENT: u8 = 1;
pub const BOND_PERCENT: u8 = 10;
pub const JUROR_FEE_PERCENT: u8 = 2;
/// The payouts that validators and jurors choose among, few enough for them to agree exactly.
pub const PAYOUTS: [u8; 6] = [0, 20, 40, 60, 80, 100];

pub const DEFAULT_REVISIONS: u8 = 2;
pub const DEFAULT_CLAIM_LENGTH: u64 = 7 * DAY;
pub const MERGED_WINDOW: u64 = DAY;
pub const UNMERGED_WINDOW: u64 = 7 * DAY;
pub const MERGED_REJECTION_WINDOW: u64 = 14 * DAY;
pub const CLAIM_LENGTHS: core::ops::RangeInclusive<u64> = HOUR..=365 * DAY;
pub const DISPUTE_WINDOWS: core::ops::RangeInclusive<u64> = HOUR..=30 * DAY;
/// The last second of the year 9999. A later deadline is a time in milliseconds.
pub const LATEST_DEADLINE: u64 = 253_402_300_799;
pub const ASSIGNEE_CLAIM_LENGTH: u64 = 30 * DAY;
pub const REVISION_TIME: u64 = 7 * DAY;
/// To replace a link that would have been refused at once, had its host been up.
pub const CORRECTION_TIME: u64 = DAY;
pub const HEARING_TIME: u64 = 18 * DAY;
/// For the parties to speak in a hearing, or as long as the verdict's window has left, up to the longest.
pub const ANSWER_TIME: u64 = 2 * DAY;
pub const LONGEST_ANSWER_TIME: u64 = MERGED_REJECTION_WINDOW;
/// From a draw's falling due to its seed. GenLayer's clock can lag, and the seed must not be public by then.
pub const SEED_DELAY: u64 = DAY;
/// Before a juror who has not voted is replaced.
pub const SILENCE_TIME: u64 = 5 * DAY;
pub const ESCALATE_AFTER: u64 = 3 * DAY;
pub const RESET_AFTER: u64 = 7 * DAY;
pub const REFUND_AFTER: u64 = 14 * DAY;
/// From a cancellation to its date.
pub const NOTICE: u64 = 14 * DAY;
/// To get a verdict or a hearing: after a cancellation's date, and after a merge is recorded.
pub const VERDICT_TIME: u64 = 5 * DAY;
/// How much longer than one window and one hearing a co-funder waits, for an appeal that was shut out at first. It is
/// all that the promise of 45 days from a claim's end leaves.
pub const LATE_APPEAL_TIME: u64 = 8 * DAY - 1;
/// How long past a co-funder's date a timely verdict keeps their share. Only a chain of approved rivals, each
/// overturned in turn, holds its payment up for longer.
pub const BOUND_SHARE_TIME: u64 = 106 * DAY;
/// Before anyone may end an entry that was recorded as closed.
pub const CLOSED_TIME: u64 = 7 * DAY;
/// For an award to an entry that has rivals.
pub const AWARD_WAIT: u64 = 7 * DAY;
/// For an author to link their account.
pub const HOLD_TIME: u64 = 180 * DAY;

pub const BONUS_POINTS: u8 = 5;
pub const BONUS_AVERAGE: u32 = 85;
pub const BONUS_SCORES: usize = 3;
/// How far back the bonus looks for scores that count.
pub const BONUS_LOOKBACK: u32 = 50;
