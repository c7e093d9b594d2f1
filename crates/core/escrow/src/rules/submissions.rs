//! Handing work in, having it judged, and the ways out when no verdict comes.

use normalize::parse_reference;

use super::Transition;
use crate::effects::Tally;
use crate::ledger::track_record_bonus;
use crate::{
    Basis, Brief, Decision, EventKind, EvidenceKind, Inspection, Judgement, Outcome, Pin, Proof, Refusal,
    Submission, Verdict, ensure, limits,
};

impl Transition<'_> {
    pub(super) fn submit(&mut self, proof: &Proof) -> Result<(), Refusal> {
        if self.case.claim.is_none() {
            self.claim()?;
        }
        self.hand_in(proof)
    }

    pub(super) fn resubmit(&mut self, proof: &Proof) -> Result<(), Refusal> {
        self.milestone().revisions_used += 1;
        self.hand_in(proof)
    }

    fn hand_in(&mut self, proof: &Proof) -> Result<(), Refusal> {
        let (worker, now, evidence) = (self.context.caller, self.context.now, self.case.terms.evidence);
        let proof = evidence.read(proof)?;
        let pin = self.pin(&self.case.brief(self.index, worker, &proof))?;
        let down_since = (pin.is_none() && evidence == EvidenceKind::Url).then_some(now);
        let milestone = self.milestone();
        milestone.clear_submission();
        milestone.attempts += 1;
        milestone.submission = Some(Submission { worker, proof, at: now, pin, down_since });
        self.log_on_milestone(EventKind::Submitted);
        Ok(())
    }

    fn pin(&mut self, brief: &Brief) -> Result<Option<Pin>, Refusal> {
        if brief.evidence == EvidenceKind::Text {
            return Ok(Some(Pin::default()));
        }
        match self.validators.inspect(brief) {
            Inspection::Pinned(pin) => self.admit(&pin).map(|()| Some(pin)),
            Inspection::Refused(refusal) => Err(refusal),
            // Without GitHub a renamed repository cannot be told from another one, so names have to match.
            Inspection::Unreachable => {
                let repository = |url| parse_reference(url).ok().map(|link| link.repository());
                let unbound = !brief.source.is_on_github();
                let matches = unbound || repository(&brief.source_url) == repository(&brief.proof_url);
                ensure(matches, Refusal::RepositoryMismatch)?;
                Ok(None)
            }
        }
    }

    /// The checks on a pull request that need the escrow's memory.
    fn admit(&self, pin: &Pin) -> Result<(), Refusal> {
        let Some(pull) = &pin.pull else { return Ok(()) };
        ensure(pull.authored || !self.case.terms.prove_authorship, Refusal::AuthorshipMissing)?;
        let rejections = &self.case.milestones[self.index].rejections;
        ensure(rejections.iter().all(|rejection| rejection.commit != pull.head), Refusal::CommitRejected)?;
        let wanted = self.case.pull_use(pull);
        let is_revision = self.case.pull_in_use(self.index).as_ref() == Some(&wanted);
        ensure(is_revision || !self.store.is_pull_used(&wanted), Refusal::PullAlreadyUsed)
    }

    pub(super) fn withdraw_submission(&mut self) {
        self.hand_back();
        self.log_on_milestone(EventKind::SubmissionWithdrawn);
    }

    /// Costs a revision, so that submitting and withdrawing cannot hold a case for ever.
    fn hand_back(&mut self) {
        self.milestone().revisions_used += 1;
        self.milestone().clear_submission();
    }

    fn has_revisions_left(&self) -> bool {
        self.case.milestones[self.index].revisions_used < self.case.terms.max_revisions
    }

    pub(super) fn evaluate(&mut self) -> Result<Outcome, Refusal> {
        let mut brief = self.case.submitted_brief(self.index).ok_or(Refusal::NotSubmitted)?;
        if self.case.terms.track_record_bonus {
            brief.bonus =
                track_record_bonus(self.store, brief.worker, self.case.milestones[self.index].amount);
        }
        match self.validators.judge(&brief) {
            Judgement::Decided { verdict, pin } => {
                if brief.pin.is_none() {
                    if let Err(refusal) = self.admit(&pin) {
                        return Ok(self.refuse_late(refusal));
                    }
                    self.submission()?.pin = Some(pin);
                }
                self.record(verdict).map(|()| Outcome::Done)
            }
            Judgement::Invalid(refusal) if brief.pin.is_none() => Ok(self.refuse_late(refusal)),
            Judgement::PageDown if brief.evidence == EvidenceKind::Url => self.note_page_down(),
            // What was once pinned was delivered, whatever has become of it since.
            Judgement::Wait(refusal) | Judgement::Invalid(refusal) => Err(refusal),
            Judgement::PageDown => Err(Refusal::InvalidEvaluation),
        }
    }

    fn submission(&mut self) -> Result<&mut Submission, Refusal> {
        self.milestone().submission.as_mut().ok_or(Refusal::NotSubmitted)
    }

    fn record(&mut self, verdict: Verdict) -> Result<(), Refusal> {
        ensure(limits::PAYOUTS.contains(&verdict.payout), Refusal::InvalidEvaluation)?;
        let (now, worker) = (self.context.now, self.submission()?.worker);
        if verdict.decision != Decision::NeedsRevision {
            self.milestone().decide(verdict.payout, Basis::Validators, now);
        } else if self.has_revisions_left() {
            self.effects.tally(worker, Tally::RevisionRequested);
        } else {
            self.milestone().decide(0, Basis::RevisionsExhausted, now);
        }
        let milestone = self.milestone();
        (milestone.verdict, milestone.judged_at, milestone.hearing) = (Some(verdict), Some(now), None);
        milestone.proposals.clear();
        self.log_on_milestone(EventKind::Judged);
        Ok(())
    }

    /// One bad moment must not cost a submission, so the page has to be seen down twice, days apart.
    fn note_page_down(&mut self) -> Result<Outcome, Refusal> {
        let now = self.context.now;
        match self.submission()?.down_since {
            Some(since) if now >= since + limits::PAGE_DOWN_TIME => Ok(self.void(Refusal::NotDelivered)),
            Some(_) => Err(Refusal::PageDown),
            None => {
                self.submission()?.down_since = Some(now);
                Ok(Outcome::Refused(Refusal::PageDown))
            }
        }
    }

    /// An outage put this refusal off, perhaps until after the claim's end, which must not cost the stake.
    fn refuse_late(&mut self, refusal: Refusal) -> Outcome {
        self.case.extend_claim(self.context.now + limits::CORRECTION_TIME);
        self.void(refusal)
    }

    fn void(&mut self, refusal: Refusal) -> Outcome {
        if self.has_revisions_left() {
            self.hand_back();
        } else {
            let now = self.context.now;
            self.milestone().hearing = None;
            self.milestone().decide(0, Basis::NotDelivered, now);
        }
        self.log_on_milestone(EventKind::SubmissionVoided);
        Outcome::Refused(refusal)
    }

    /// The payer picks the moment, so the worker gets as long to notice as for a revision, however short the claim.
    pub(super) fn reset(&mut self) {
        self.case.extend_claim(self.context.now + self.case.terms.claim_length.max(limits::REVISION_TIME));
        if let Some(claim) = &mut self.case.claim {
            claim.excused = true;
        }
        self.milestone().clear_submission();
        self.log_on_milestone(EventKind::Reset);
    }

    pub(super) fn refund_stuck(&mut self) {
        let now = self.context.now;
        if let Some(claim) = &mut self.case.claim {
            claim.excused = true;
        }
        self.milestone().decide(0, Basis::Stuck, now);
        self.case.settle(self.index, self.context, &mut self.effects);
    }
}
