//! What has happened to a case. The sums are in the ledger.

use alloy_primitives::Address;

use crate::named::named_enum;
use crate::{EntryNumber, Time};

named_enum! {
    EventKind {
        Opened = "OPENED",
        Funded = "FUNDED",
        FunderLeft = "FUNDER_LEFT",
        Claimed = "CLAIMED",
        ClaimLapsed = "CLAIM_LAPSED",
        TeamProposed = "TEAM_PROPOSED",
        TeamSet = "TEAM_SET",
        Submitted = "SUBMITTED",
        SubmissionWithdrawn = "SUBMISSION_WITHDRAWN",
        SubmissionVoided = "SUBMISSION_VOIDED",
        Judged = "JUDGED",
        RevisionLapsed = "REVISION_LAPSED",
        Accepted = "ACCEPTED",
        Challenged = "CHALLENGED",
        Voted = "VOTED",
        Ruled = "RULED",
        HearingLapsed = "HEARING_LAPSED",
        Proposed = "PROPOSED",
        Reset = "RESET",
        /// The milestone stays open after a rejection, or after paying a part.
        Reopened = "REOPENED",
        Settled = "SETTLED",
        CancelRequested = "CANCEL_REQUESTED",
        Canceled = "CANCELED",
        Tipped = "TIPPED",
        LeaveRequested = "LEAVE_REQUESTED",
        ClaimEnded = "CLAIM_ENDED",
        /// An entry's pull request was read again, and had new commits or a new payee, or was reopened.
        Updated = "UPDATED",
        Merged = "MERGED",
        Closed = "CLOSED",
        Unreadable = "UNREADABLE",
        EntryEnded = "ENTRY_ENDED",
        Awarded = "AWARDED",
        Collected = "COLLECTED",
        HoldReturned = "HOLD_RETURNED",
        AmendmentProposed = "AMENDMENT_PROPOSED",
        Amended = "AMENDED",
        Extended = "EXTENDED",
        Answered = "ANSWERED",
        Passed = "PASSED",
        Drawn = "JURORS_DRAWN",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    pub kind: EventKind,
    pub at: Time,
    /// `None` for what time alone brought about.
    pub by: Option<Address>,
    /// Counted from 1.
    pub milestone: Option<u32>,
    pub entry: Option<EntryNumber>,
}
