//! What the escrow's kinds of things are called.

use escrow::{Basis, EvidenceKind, Grading, Purpose};

pub fn evidence(kind: EvidenceKind) -> &'static str {
    match kind {
        EvidenceKind::Pull => "A pull request",
        EvidenceKind::Issue => "A GitHub issue",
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

pub fn purpose(purpose: Purpose) -> &'static str {
    match purpose {
        Purpose::Pay => "pay",
        Purpose::Refund => "refund",
        Purpose::StakeReturned => "stake returned",
        Purpose::StakeForfeited => "forfeited stake",
        Purpose::BondReturned => "bond returned",
        Purpose::BondAwarded => "the other side's bond",
        Purpose::JurorFee => "juror's fee",
        Purpose::Tip => "tip",
        Purpose::Change => "change",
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
    }
}
