//! What the escrow's kinds of things are called.

use escrow::{Basis, EntryStatus, EvidenceKind, Grading};

pub fn evidence(kind: EvidenceKind) -> &'static str {
    match kind {
        EvidenceKind::Pull => "A pull request",
        EvidenceKind::Issue => "An issue",
        EvidenceKind::Url => "A web page",
        EvidenceKind::Text => "Text",
    }
}

pub fn grading(grading: Grading) -> &'static str {
    match grading {
        Grading::Verdict => "One verdict",
        Grading::Graded => "Graded, by three readings",
    }
}

pub fn entry_status(status: EntryStatus) -> &'static str {
    match status {
        EntryStatus::Submitted => "Submitted",
        EntryStatus::Merged => "Merged",
        EntryStatus::Closed => "Closed",
        EntryStatus::NeedsRevision => "Needs revision",
        EntryStatus::Appealed => "Before the jurors",
        EntryStatus::Approved => "Approved",
        EntryStatus::Partial => "Approved in part",
        EntryStatus::Rejected => "Rejected",
        EntryStatus::Awarded => "Awarded",
        EntryStatus::Nominated => "Named for an award",
        EntryStatus::Paid => "Paid",
        EntryStatus::PartiallyPaid => "Paid in part",
        EntryStatus::Held => "Pay held",
        EntryStatus::Unclaimed => "Pay not collected",
        EntryStatus::Refunded => "Refunded",
        EntryStatus::Withdrawn => "Withdrawn",
        EntryStatus::Voided => "Void",
        EntryStatus::Outrun => "Outrun",
    }
}

/// Why the payout that stands is what it is.
pub fn basis(basis: Basis) -> &'static str {
    match basis {
        Basis::Validators => "by the verdict",
        Basis::RevisionsExhausted => "because no revisions were left",
        Basis::RevisionLapsed => "because the revision did not come in time",
        Basis::NotDelivered => "because the work was not delivered",
        Basis::Jurors => "by the jurors' ruling",
        Basis::Agreement => "by agreement",
        Basis::Stuck => "because no verdict came",
        Basis::Canceled => "because the case was canceled",
        Basis::Award => "by the funders' award",
        Basis::Unreadable => "because the merged work was hidden and no juror voted",
    }
}
