//! Reading an entry's link again, and having it judged.

use super::Transition;
use super::effects::{Subject, Tally};
use crate::books::track_record_bonus;
use crate::storage::{Pack, keys};
use crate::{
    Basis, Brief, Decision, EndReason, Entry, EventKind, EvidenceKind, Inspection, Judgement, Judging, Met,
    Outcome, PinnedPull, Proof, Refusal, Verdict, Work, ensure, limits,
};

/// Why an entry cannot be judged as it is.
enum Obstacle {
    /// It may pass.
    Wait(Refusal),
    /// The entry would have been refused, had its host been up at the time.
    Invalid(Refusal),
}

impl Transition<'_> {
    pub(super) fn record(&mut self, mut entry: Entry) -> Result<Outcome, Refusal> {
        let (before, mut work) = (entry.clone(), self.work(&entry));
        let (stored, events) = (work.clone(), self.state.effects.batch.events.len());
        self.state.detach(&mut entry);
        let obstacle = match self.inspect_again(&mut entry, &mut work) {
            Ok(()) => Refusal::NothingToRecord,
            Err(Obstacle::Invalid(refusal)) => return Ok(self.void(entry, refusal)),
            Err(Obstacle::Wait(refusal)) => refusal,
        };
        ensure(entry.differs_from(&before) || work.differs_from(&stored), obstacle)?;
        if self.state.effects.batch.events.len() == events {
            self.state.log(EventKind::Updated, Subject::of(&entry));
        }
        if work.differs_from(&stored) {
            self.put_work(&entry, &work);
        }
        if entry.differs_from(&before) {
            self.state.save(&entry);
        }
        Ok(Outcome::Done)
    }

    /// Brings the entry up to date, where the caller has no use for a partial result.
    pub(super) fn look_again(&mut self, entry: &mut Entry, work: &mut Work) -> Result<(), Refusal> {
        match self.inspect_again(entry, work) {
            Ok(()) | Err(Obstacle::Wait(Refusal::NotMerged | Refusal::MergedAsCopy)) => Ok(()),
            Err(Obstacle::Wait(refusal) | Obstacle::Invalid(refusal)) => Err(refusal),
        }
    }

    fn inspect_again(&mut self, entry: &mut Entry, work: &mut Work) -> Result<(), Obstacle> {
        // Only a pull request has facts that move on after it is pinned.
        if entry.is_pinned && entry.pull.is_none() {
            return Ok(());
        }
        let mut brief = self.brief(entry, &work.text);
        brief.pin.clone_from(&work.pin);
        let pin = match self.validators.inspect(&brief) {
            Inspection::Pinned(pin) => pin,
            Inspection::Refused(refusal) if !entry.is_pinned => return Err(Obstacle::Invalid(refusal)),
            Inspection::Refused(refusal @ Refusal::EvidenceTooLarge) => return Err(Obstacle::Wait(refusal)),
            // What was once pinned was delivered, whatever has become of it since.
            Inspection::Refused(_) => return Err(Obstacle::Wait(self.note_hidden(entry))),
            Inspection::Unreachable if brief.evidence == EvidenceKind::Issue => {
                return Err(Obstacle::Wait(Refusal::IssueFetchFailed));
            }
            Inspection::Unreachable => return Err(Obstacle::Wait(Refusal::PullFetchFailed)),
        };
        let Some(pinned) = &mut work.pin else {
            self.admit(entry, &brief, &pin).map_err(Obstacle::Invalid)?;
            if brief.pays_author && self.state.payee(entry) != Some(entry.sender) {
                self.state.begin_for_author(entry);
            }
            self.state.attach(entry);
            let unmerged = pin.pull.as_ref().and_then(|pull| brief.merge_of_all(pull, &pin.parts).err());
            work.pin = Some(pin);
            return unmerged.filter(|_| brief.must_be_merged).map_or(Ok(()), |it| Err(Obstacle::Wait(it)));
        };
        if entry.merge.is_none() && pinned.follow_parts(&pin.parts) {
            entry.proposals.clear();
        }
        let parts = &pinned.parts;
        let (Some(pinned), Some(mut seen)) = (&mut pinned.pull, pin.pull) else { return Ok(()) };
        if seen.repository_id != pinned.repository_id {
            return Err(Obstacle::Wait(self.note_hidden(entry)));
        }
        if entry.merge.is_none() && (brief.must_be_merged || seen.head == pinned.head) {
            if seen.head != pinned.head {
                entry.proposals.clear();
            }
            let base = if brief.must_be_merged { seen.base.clone() } else { pinned.base.clone() };
            *pinned = PinnedPull { base, ..pinned.following(&seen) };
        } else {
            // A merge of other commits than those that are judged does not vouch for them.
            seen.merged_at = None;
        }
        self.observe(entry, &brief, &seen, parts);
        self.state.attach(entry);
        match brief.merge_of_all(&seen, parts) {
            Err(refusal) if brief.must_be_merged && entry.merge.is_none() => Err(Obstacle::Wait(refusal)),
            _ => Ok(()),
        }
    }

    pub(super) fn evaluate(&mut self, mut entry: Entry) -> Result<Outcome, Refusal> {
        let (before, mut work) = (entry.clone(), self.work(&entry));
        let terms = &self.state.case.terms;
        let may_be_merged = entry.pull.is_some() && terms.counts_merges();
        let mut found = Ok(());
        if !entry.is_pinned || (may_be_merged && entry.merge.is_none()) {
            let stored = work.clone();
            found = self.inspect_again(&mut entry, &mut work);
            if work.differs_from(&stored) {
                self.put_work(&entry, &work);
            }
        }
        let refusal = match found.and_then(|()| self.ask_judge(&mut entry, work)) {
            Ok(()) => return Ok(Outcome::Done),
            Err(Obstacle::Invalid(refusal)) => return Ok(self.void(entry, refusal)),
            Err(Obstacle::Wait(refusal)) => refusal,
        };
        // What validators learned on the way, such as a merge, is kept although no verdict came.
        ensure(entry.differs_from(&before), refusal)?;
        self.state.save(&entry);
        Ok(Outcome::Refused(refusal))
    }

    fn ask_judge(&mut self, entry: &mut Entry, Work { text, pin }: Work) -> Result<(), Obstacle> {
        let (case, index) = (&self.state.case, entry.index());
        let worker = self.state.payee(entry).unwrap_or_default();
        let text = if self.state.is_own(entry) { text } else { Default::default() };
        let terms = self.store.terms(case, index..index + 1);
        let mut brief = case.brief_from(&terms, index, worker, Proof { url: entry.url.clone(), text });
        brief.pin = pin;
        if terms.track_record_bonus {
            brief.bonus = track_record_bonus(self.store, worker, case.milestones[index].amount);
        }
        match self.validators.judge(&brief) {
            Judgement::Decided(verdict) if limits::PAYOUTS.contains(&verdict.payout) => {
                self.take_verdict(entry, &brief, &verdict);
                Ok(())
            }
            Judgement::Decided(_) => Err(Obstacle::Wait(Refusal::InvalidEvaluation)),
            Judgement::Wait(Refusal::PullHidden) => Err(Obstacle::Wait(self.note_hidden(entry))),
            Judgement::Wait(refusal) => Err(Obstacle::Wait(refusal)),
        }
    }

    fn take_verdict(&mut self, entry: &mut Entry, brief: &Brief, verdict: &Verdict) {
        let (now, terms) = (self.state.now, &self.state.case.terms);
        let can_be_revised = entry.revisions_used < terms.max_revisions && !terms.is_merge_bounty();
        entry.await_verdict();
        (entry.judging, entry.unreadable_at) = (Some(judging(verdict, brief.met, now)), None);
        if verdict.decision != Decision::NeedsRevision {
            entry.decide(verdict.payout, Basis::Validators, now);
        } else if can_be_revised {
            self.state.tally(entry.sender, Tally::RevisionRequested);
        } else {
            entry.decide(0, Basis::RevisionsExhausted, now);
        }
        self.writes.put(&keys::verdict(self.state.case.id, entry.number, entry.verdict_count), verdict);
        entry.verdict_count += 1;
        if let Some(pin) = &brief.pin {
            self.writes.put(&self.judged_work(brief, entry.index(), pin), &entry.number);
        }
        self.state.save(entry);
        self.state.log(EventKind::Judged, Subject::of(entry));
    }

    /// Only a verdict clears the mark, or a maintainer could show the repository just long enough to have it cleared.
    fn note_hidden(&mut self, entry: &mut Entry) -> Refusal {
        if entry.merge.is_some() && entry.unreadable_at.is_none() {
            entry.unreadable_at = Some(self.state.now);
            self.state.log(EventKind::Unreadable, Subject::of(entry));
        }
        Refusal::PullHidden
    }

    /// An outage put this refusal off, perhaps until after the claim's end, which must not cost the stake.
    /// It uses a revision, so that bad links entered in outages cannot keep a claim for ever.
    fn void(&mut self, mut entry: Entry, refusal: Refusal) -> Outcome {
        if entry.revisions_used < self.state.case.terms.max_revisions {
            entry.revisions_used += 1;
            self.state.extend_claim(entry.claimant, self.state.now + limits::CORRECTION_TIME);
        }
        self.state.log(EventKind::SubmissionVoided, Subject::of(&entry));
        self.state.end_entry(entry, EndReason::Voided);
        Outcome::Refused(refusal)
    }
}

/// The findings are for the criteria that were still open, in order. Validators agree on them only for a partial payout.
fn judging(verdict: &Verdict, already_met: u32, at: crate::Time) -> Judging {
    let open = (0..u32::BITS).map(|position| 1 << position).filter(|bit| already_met & bit == 0);
    let agreed = if verdict.decision == Decision::Partial { &verdict.findings[..] } else { &[] };
    let met: u32 = open.zip(agreed).filter(|(_, finding)| finding.met == Met::Yes).map(|(bit, _)| bit).sum();
    let meets_all =
        verdict.decision == Decision::Approve || (met != 0 && met.count_ones() as usize == agreed.len());
    Judging {
        at,
        decision: verdict.decision,
        score: verdict.score,
        met_before: already_met,
        met,
        leaves_criteria: !meets_all,
    }
}
