//! Turning an award into credits. A milestone's money leaves here or by cancellation, and only once.

use alloc::vec::Vec;

use alloy_primitives::Address;

use super::Transition;
use crate::effects::{Effects, Tally, among_funders, among_members};
use crate::money::percent_down;
use crate::{
    Basis, Case, Context, EventKind, Member, Milestone, Proposal, Purpose, Refusal, Rejection, Score,
    Settlement, Time, Wei, ensure, limits,
};

impl Transition<'_> {
    pub(super) fn finalize(&mut self) {
        let Context { caller, now, .. } = self.context;
        if self.case.finalizing_settles(self.index, caller, now) {
            self.case.settle(self.index, self.context, &mut self.effects);
        } else {
            self.milestone().accepted_by.push(caller);
            self.log_on_milestone(EventKind::Accepted);
        }
    }

    pub(super) fn agree(&mut self, payout: Option<u8>) -> Result<(), Refusal> {
        ensure(payout.is_none_or(|payout| payout <= 100), Refusal::InvalidPayout)?;
        let by = self.context.caller;
        let parties = self.case.funders.len() + 1;
        self.log_on_milestone(EventKind::Proposed);
        let milestone = &mut self.case.milestones[self.index];
        milestone.proposals.retain(|proposal| proposal.by != by);
        let Some(payout) = payout else { return Ok(()) };
        milestone.proposals.push(Proposal { by, payout });
        if milestone.proposals.iter().filter(|proposal| proposal.payout == payout).count() == parties {
            self.case.settle_by_agreement(self.index, payout, self.context, &mut self.effects);
        }
        Ok(())
    }
}

impl Case {
    /// Whether this caller's finalizing would settle the award, and not only accept it.
    pub fn finalizing_settles(&self, index: usize, caller: Address, now: Time) -> bool {
        self.window_ends_at(index).is_none_or(|end| now >= end)
            || self.yet_to_accept(index).iter().all(|account| *account == caller)
    }

    pub(crate) fn settle_by_agreement(
        &mut self,
        index: usize,
        payout: u8,
        context: Context,
        effects: &mut Effects,
    ) {
        self.milestones[index].dismiss_hearing(context.now, effects);
        self.milestones[index].decide(payout, Basis::Agreement, context.now);
        self.settle(index, context, effects);
    }

    /// Carries out the milestone's award: pays and refunds, or reopens it.
    pub(crate) fn settle(&mut self, index: usize, context: Context, effects: &mut Effects) {
        let (now, milestone) = (context.now, &self.milestones[index]);
        let Some(award) = milestone.award else { return };
        let was_judged = !matches!(award.basis, Basis::Agreement | Basis::Stuck);
        let payees = if award.basis == Basis::Stuck { Vec::new() } else { self.payees() };
        if was_judged {
            self.tally_judgement(index, award.payout, now, effects);
        }
        if was_judged
            && award.payout == 0
            && self.terms.reopen_on_rejection
            && !self.terms.is_past_deadline(now)
        {
            self.milestones[index].reopen();
            self.log(EventKind::Reopened, now, Some(context.caller), Some(index));
        } else {
            let pay = percent_down(milestone.held(), award.payout);
            self.pay_out(&payees, pay, effects);
            effects.pay_funders(&self.funders, milestone.held() - pay, Purpose::Refund);
            self.milestones[index].close(now, pay, payees);
            self.log(EventKind::Settled, now, Some(context.caller), Some(index));
            if self.has_ended() {
                self.tally_completion(effects);
            }
        }
        self.renew_or_end_claim(now, effects);
    }

    fn pay_out(&self, payees: &[Member], pay: Wei, effects: &mut Effects) {
        if pay == 0 {
            return;
        }
        for (member, part) in payees.iter().zip(among_members(payees, pay)) {
            effects.pay(member.address, part, Purpose::Pay);
            self.tally_worker(member.address, Tally::Earned(part), effects);
        }
        for (funder, part) in self.funders.iter().zip(among_funders(&self.funders, pay)) {
            effects.tally(funder.address, Tally::Spent(part));
        }
    }

    /// Paying oneself earns no reputation.
    fn tally_worker(&self, account: Address, tally: Tally, effects: &mut Effects) {
        if !self.is_funder(account) {
            effects.tally(account, tally);
        }
    }

    /// A rejection marks only the worker: nobody agrees to being listed in a team.
    fn tally_judgement(&self, index: usize, payout: u8, at: Time, effects: &mut Effects) {
        let Some(worker) = self.worker() else { return };
        let amount = self.milestones[index].amount;
        effects.tally(
            worker,
            Tally::Scored(Score { case: self.id, score: payout, payer: self.creator, amount, at }),
        );
        if payout == 0 {
            return effects.tally(worker, Tally::Judged(0));
        }
        for member in self.payees() {
            self.tally_worker(member.address, Tally::Judged(payout), effects);
        }
    }

    fn tally_completion(&self, effects: &mut Effects) {
        let mut counted = Vec::new();
        let settlements = self.milestones.iter().filter_map(|milestone| milestone.settlement.as_ref());
        for member in settlements.filter(|settlement| settlement.paid > 0).flat_map(|paid| &paid.payees) {
            if !counted.contains(&member.address) {
                counted.push(member.address);
                self.tally_worker(member.address, Tally::Completed, effects);
            }
        }
    }
}

impl Milestone {
    pub(super) fn close(&mut self, at: Time, paid: Wei, payees: Vec<Member>) {
        self.settlement = Some(Settlement { at, paid, refunded: self.held() - paid, payees });
        self.proposals.clear();
    }

    fn reopen(&mut self) {
        if let Some(submission) = self.submission.take() {
            let commit = submission.pin.and_then(|pin| pin.pull).map(|pull| pull.head).unwrap_or_default();
            if self.rejections.len() == limits::REJECTIONS {
                self.rejections.remove(0);
            }
            self.rejections.push(Rejection { worker: submission.worker, commit });
        }
        self.clear_submission();
    }
}
