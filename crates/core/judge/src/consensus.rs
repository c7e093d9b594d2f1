//! When a validator may agree with the leader. All of it is compared in code.

use escrow::limits::{MISSING_REQUIREMENTS, NOTE_CHARS, PAYOUTS, REASON_CHARS};
use escrow::{Brief, Decision, Grading, Inspection, Judgement, Lens, Met, Refusal, Verdict};
use normalize::text::{is_within, shorten};

use crate::grade::score_and_payout;
use crate::open_criteria;

/// A validator must have seen the very same thing. In particular, a leader cannot skip the checks on a
/// submission by claiming an outage that the others do not see.
pub fn inspections_agree(leader: &Inspection, own: &Inspection) -> bool {
    leader == own
}

/// Verdicts agree when the decision, the payout and the digest are equal; their wording may differ. The criteria
/// that a partial payout meets are not judged again, so those must be the same too.
/// A validator whose model gave no usable answer agrees with nothing, not even with the same failure.
pub fn judgements_agree(leader: &Judgement, own: &Judgement) -> bool {
    match (leader, own) {
        (Judgement::Decided(theirs), Judgement::Decided(own)) => {
            (theirs.decision, theirs.payout, theirs.digest) == (own.decision, own.payout, own.digest)
                && (own.decision != Decision::Partial || which_are_met(theirs).eq(which_are_met(own)))
        }
        (_, Judgement::Wait(Refusal::ModelUnavailable | Refusal::InvalidEvaluation)) => false,
        (Judgement::Wait(theirs), Judgement::Wait(refusal)) => theirs == refusal,
        _ => false,
    }
}

fn which_are_met(verdict: &Verdict) -> impl Iterator<Item = bool> {
    verdict.findings.iter().map(|finding| finding.met == Met::Yes)
}

/// Whether a verdict is within the limits and at one with itself. The leader's is untrusted, so the contract
/// checks this before it stores one.
pub fn is_well_formed(verdict: &Verdict, brief: &Brief) -> bool {
    let is_revision = verdict.decision == Decision::NeedsRevision;
    let payout_fits = if is_revision {
        verdict.payout == 0 && is_stated(&verdict.required_revision)
    } else {
        verdict.decision == Decision::for_payout(verdict.payout) && verdict.required_revision.is_empty()
    };
    payout_fits
        && PAYOUTS.contains(&verdict.payout)
        && verdict.score <= 100
        && is_stated(&verdict.reason)
        && verdict.missing_requirements.len() <= MISSING_REQUIREMENTS
        && verdict.missing_requirements.iter().all(|missing| is_within(missing, NOTE_CHARS))
        && findings_fit(verdict, brief)
        && match brief.grading {
            Grading::Verdict => verdict.readings.is_empty() && verdict.bonus == 0,
            Grading::Graded => !is_revision && readings_fit(verdict, brief),
        }
}

/// There is one finding for each open criterion, and an approval meets them all unless it follows from a score.
fn findings_fit(verdict: &Verdict, brief: &Brief) -> bool {
    let criteria = open_criteria(brief);
    let must_meet_all = verdict.decision == Decision::Approve && brief.grading == Grading::Verdict;
    verdict.findings.len() == criteria.len()
        && verdict.findings.iter().zip(&criteria).all(|(finding, criterion)| {
            finding.criterion == shorten(criterion, NOTE_CHARS)
                && is_within(&finding.file, NOTE_CHARS)
                && is_within(&finding.note, NOTE_CHARS)
                && (finding.met == Met::Yes || !must_meet_all)
        })
}

fn readings_fit(verdict: &Verdict, brief: &Brief) -> bool {
    verdict.readings.len() == Lens::ALL.len()
        && (verdict.readings.iter().zip(Lens::ALL)).all(|(reading, lens)| {
            reading.lens == *lens && reading.score <= 100 && is_stated(&reading.reason)
        })
        && verdict.bonus == brief.bonus
        && (verdict.score, verdict.payout) == score_and_payout(&verdict.readings, brief.bonus)
}

fn is_stated(reason: &str) -> bool {
    !reason.is_empty() && is_within(reason, REASON_CHARS)
}
