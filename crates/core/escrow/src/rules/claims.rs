//! A worker's hold on a case: taking it, sharing it and ending it.

use alloc::vec::Vec;

use super::Transition;
use crate::effects::{Effects, Tally};
use crate::{Basis, Case, Claim, EventKind, Member, Purpose, Refusal, Time, check_team, ensure, limits};

impl Transition<'_> {
    pub(super) fn claim(&mut self) -> Result<(), Refusal> {
        let (worker, now) = (self.context.caller, self.context.now);
        let stake = self.take_value(self.case.required_stake(), Refusal::InsufficientStake)?;
        ensure(self.store.account(worker).open_claims < limits::OPEN_CLAIMS, Refusal::TooManyClaims)?;
        self.case.claim = Some(Claim::new(worker, now, self.case.claim_expiry(now), stake));
        self.log_on_case(EventKind::Claimed);
        Ok(())
    }

    pub(super) fn cancel(&mut self) {
        match &mut self.case.claim {
            Some(claim) if !claim.cancel_requested => {
                claim.cancel_requested = true;
                self.log_on_case(EventKind::CancelRequested);
            }
            Some(_) => self.case.end_claim(self.context.now, &mut self.effects),
            None => self.case.refund_unsettled(self.context.now, &mut self.effects),
        }
    }

    /// The worker confirms a proposal by setting the same team, so the creator cannot swap it at the last moment.
    pub(super) fn set_team(&mut self, team: Vec<Member>) -> Result<(), Refusal> {
        check_team(&team, &self.case.jurors)?;
        match &mut self.case.claim {
            Some(claim) if claim.worker == self.context.caller => {
                claim.team = team;
                self.case.proposed_team.clear();
                self.case.milestones.iter_mut().for_each(|milestone| milestone.proposals.clear());
                self.log_on_case(EventKind::TeamSet);
            }
            _ => {
                self.case.proposed_team = team;
                self.log_on_case(EventKind::TeamProposed);
            }
        }
        Ok(())
    }
}

impl Case {
    /// When a claim taken now would expire.
    pub fn claim_expiry(&self, now: Time) -> Time {
        match (self.terms.assignee, self.terms.deadline) {
            (Some(_), deadline) => deadline.unwrap_or(now + limits::ASSIGNEE_CLAIM_LENGTH),
            (None, deadline) => (now + self.terms.claim_length).min(deadline.unwrap_or(Time::MAX)),
        }
    }

    /// After a milestone's outcome the worker has fresh time for the rest, or is done.
    pub(super) fn renew_or_end_claim(&mut self, now: Time, effects: &mut Effects) {
        if self.owing_worker().is_none() && !self.has_work_in_flight() {
            return self.end_claim(now, effects);
        }
        self.extend_claim(self.claim_expiry(now));
    }

    pub(super) fn extend_claim(&mut self, until: Time) {
        if let Some(claim) = &mut self.claim {
            claim.expires_at = claim.expires_at.max(until);
        }
    }

    /// Returns what is left of the stake, and carries out a cancellation that was waiting.
    pub(super) fn end_claim(&mut self, now: Time, effects: &mut Effects) {
        let Some(claim) = self.claim.take() else { return };
        effects.pay(claim.worker, claim.stake, Purpose::StakeReturned);
        for milestone in self.milestones.iter_mut().filter(|milestone| milestone.settlement.is_none()) {
            milestone.revisions_used = 0;
            milestone.proposals.clear();
        }
        if claim.cancel_requested && !self.has_ended() {
            self.refund_unsettled(now, effects);
        }
    }

    /// Refunds in one sum, so that each funder's part is rounded once.
    fn refund_unsettled(&mut self, now: Time, effects: &mut Effects) {
        effects.pay_funders(&self.funders, self.held(), Purpose::Refund);
        effects.tally(self.creator, Tally::Canceled);
        for milestone in self.milestones.iter_mut().filter(|milestone| milestone.settlement.is_none()) {
            milestone.decide(0, Basis::Canceled, now);
            milestone.close(now, 0, Vec::new());
        }
        self.log(EventKind::Canceled, now, Some(self.creator), None);
    }
}
