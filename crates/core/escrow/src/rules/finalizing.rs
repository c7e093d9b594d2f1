//! What is due on an entry, and the ways in which its payee or a hire's funders end it.

use alloy_primitives::Address;

use super::State;
use super::effects::Subject;
use super::settlement::Rest;
use crate::{Award, Basis, EndReason, Entry, EventKind, Refusal, Stage, ensure, limits};

/// What finalizing an entry does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finalizing {
    /// Notes that the caller accepts the payout. Others have yet to.
    Accepts,
    /// Passes for the last party who has not spoken, so that the votes rule. It goes on with what is then due.
    EndsHearing,
    Pays,
    PaysAward(Award),
    /// Lets the rejection stand.
    Rejects,
    /// Ends an entry that was closed, that has been paid elsewhere, or whose milestone is settled.
    Ends(EndReason),
    /// Pays what was held to the author, who now has an address.
    Collects,
    /// Gives what was held back to the funders.
    ReturnsHold,
}

impl State<'_> {
    pub(crate) fn finalizing(&self, entry: &Entry, caller: Address) -> Result<Finalizing, Refusal> {
        let milestone = &self.case.milestones[entry.index()];
        if let Some(award) = milestone.award.filter(|award| award.entry == entry.number) {
            if self.may_pay_award(award, entry) {
                return Ok(Finalizing::PaysAward(award));
            }
            // Its own verdict can still pay it, so that an award which is held up never costs the payee.
            // A payee who agreed to more has let their appeal go for it, so until it lapses only they may take the less.
            let may_fall_back = award.basis != Basis::Agreement
                || award.percent <= entry.percent()
                || self.payee(entry) == Some(caller)
                || self.now >= award.lapses_at();
            let is_ahead = milestone.front_runner() == Some(entry.number);
            ensure(self.now >= award.due() && is_ahead && may_fall_back, Refusal::AwardWaiting)?;
        }
        match &entry.hold {
            Some(_) if self.payee(entry).is_some() => Ok(Finalizing::Collects),
            Some(hold) if !entry.is_live() || milestone.settlement.is_some() => {
                ensure(self.now >= hold.until, Refusal::PayHeld).map(|()| Finalizing::ReturnsHold)
            }
            _ if milestone.settlement.is_some() => Ok(Finalizing::Ends(EndReason::Outrun)),
            _ if entry.stage() == Stage::Submitted => {
                ensure(
                    self.case.closed_until(entry).is_some_and(|until| self.now >= until),
                    Refusal::NotEvaluated,
                )?;
                // Its days may have passed while it could not go to the jurors, even if it can now.
                ensure(!self.is_payment_due(milestone) && !self.is_award_due(milestone), Refusal::PaymentDue)
                    .map(|()| Finalizing::Ends(EndReason::Closed))
            }
            _ => self.finalizing_payout(entry, caller),
        }
    }

    fn finalizing_payout(&self, entry: &Entry, caller: Address) -> Result<Finalizing, Refusal> {
        let (case, milestone) = (&self.case, &self.case.milestones[entry.index()]);
        let payee = self.payee(entry);
        if let Some(hearing) = entry.open_hearing().filter(|hearing| hearing.majority().is_some()) {
            let is_last = case.yet_to_speak(hearing, payee) == [caller] && !caller.is_zero();
            return ensure(is_last, Refusal::HearingOpen).map(|()| Finalizing::EndsHearing);
        }
        ensure(entry.stage() == Stage::Decided, Refusal::HearingOpen)?;
        let window_end = case.window_ends_at(entry);
        let is_over = window_end.is_none_or(|end| self.now >= end);
        if entry.percent() == 0 {
            if payee != Some(caller) && !entry.has_been_heard() {
                ensure(is_over, Refusal::WindowActive)?;
                // Its window may have passed while it could not appeal. An agreement starts that window again.
                let agreement = milestone.front_runners_agreement();
                let could_appeal = entry.merge.is_some()
                    && agreement.is_some_and(|it| window_end <= Some(it.rivals_heard_by()));
                let may_have_been_shut_out =
                    (self.is_payment_due(milestone) && agreement.is_none()) || self.is_shut_out(entry);
                ensure(could_appeal || !may_have_been_shut_out, Refusal::PaymentDue)?;
            }
            return Ok(Finalizing::Rejects);
        }
        ensure(milestone.front_runner() == Some(entry.number), Refusal::NotFrontRunner)?;
        let pays = || match self.is_paid_elsewhere(entry) {
            true => Finalizing::Ends(EndReason::PaidElsewhere),
            false => Finalizing::Pays,
        };
        if milestone.race.live > 1 {
            return ensure(
                self.is_payment_due(milestone) && milestone.race.hearings == 0,
                Refusal::RivalWaiting,
            )
            .map(|()| pays());
        }
        let against = case.yet_to_accept(entry, payee);
        if is_over || against.iter().all(|account| *account == caller && !caller.is_zero()) {
            return Ok(pays());
        }
        ensure(against.contains(&caller) && !caller.is_zero(), Refusal::WindowActive)
            .map(|()| Finalizing::Accepts)
    }

    pub(super) fn may_pay_award(&self, award: Award, entry: &Entry) -> bool {
        let milestone = &self.case.milestones[entry.index()];
        let mut rivals = milestone.race;
        rivals.count(&self.counted_entry(entry.number).unwrap_or_else(|| entry.clone()), -1);
        let is_clear = rivals.merged == 0 && rivals.hearings == 0 && rivals.paying == 0;
        rivals.live == 0 || (self.now >= award.due() && is_clear)
    }

    pub(crate) fn finalize(&mut self, mut entry: Entry, caller: Address) -> Result<(), Refusal> {
        match self.finalizing(&entry, caller)? {
            Finalizing::Accepts => {
                // Only parties are kept, so that linking one address after another cannot make the record grow.
                let payee = self.payee(&entry);
                entry.accepted_by.retain(|it| self.case.is_funder(*it) || payee == Some(*it));
                entry.accepted_by.push(caller);
                self.save(&entry);
                self.log(EventKind::Accepted, Subject::of(&entry));
            }
            Finalizing::EndsHearing => {
                let number = entry.number;
                self.note_answer(entry, caller, false);
                if let Some(ruled) = self.entry(number).filter(|it| self.finalizing(it, caller).is_ok()) {
                    return self.finalize(ruled, caller);
                }
            }
            Finalizing::Pays => self.pay_payout(entry, Rest::MayStayOpen),
            Finalizing::PaysAward(award) => self.pay_award(award, Rest::MayStayOpen),
            Finalizing::Rejects => self.reject(entry),
            Finalizing::Ends(reason) => {
                self.log(EventKind::EntryEnded, Subject::of(&entry));
                self.end_entry(entry, reason);
            }
            Finalizing::Collects | Finalizing::ReturnsHold => self.end_hold(entry),
        }
        Ok(())
    }

    pub(crate) fn withdraw_entry(&mut self, mut entry: Entry) {
        self.log(EventKind::SubmissionWithdrawn, Subject::of(&entry));
        self.dismiss_hearing(&mut entry);
        if entry.stage() == Stage::Revising {
            entry.decide(0, Basis::Validators, self.now);
        }
        if entry.payout.is_some_and(|payout| payout.percent == 0) {
            self.reject(entry);
        } else {
            self.end_entry(entry, EndReason::Withdrawn);
        }
    }

    /// The payer picks the moment, so the worker gets as long to notice as for a revision, however short the claim.
    pub(crate) fn reset(&mut self, entry: Entry) {
        self.extend_claim(entry.claimant, self.now + self.case.terms.claim_length.max(limits::REVISION_TIME));
        self.log(EventKind::Reset, Subject::of(&entry));
        self.end_entry(entry, EndReason::Stuck);
    }

    pub(crate) fn refund_stuck(&mut self, entry: Entry) {
        self.settle(entry.index(), Some(entry), 0, Basis::Stuck, Rest::Refunded);
    }
}
