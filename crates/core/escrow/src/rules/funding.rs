//! Money that joins or leaves a case outside of settlement.

use alloc::vec::Vec;

use alloy_primitives::Address;

use super::effects::Subject;
use super::{State, Transition};
use crate::money::{apportion, draw};
use crate::{Award, EventKind, Funder, Member, Milestone, Place, Purpose, Purse, Refusal, Wei, limits};

impl Transition<'_> {
    pub(super) fn fund(&mut self) -> Result<(), Refusal> {
        let address = self.caller;
        let amount = self.value.max(self.state.case.minimum_contribution(address));
        let to = Purse::Reward.of(address);
        self.take_value(Subject::CASE, Purpose::Funding, amount, to, Refusal::ContributionTooSmall)?;
        let case = &mut self.state.case;
        if !case.is_funder(address) {
            case.funders.push(Funder { address, amount: 0, held: 0, leaves_at: None });
        }
        for funder in case.funders.iter_mut().filter(|funder| funder.address == address) {
            *funder = Funder {
                address,
                amount: funder.amount + amount,
                held: funder.held + amount,
                leaves_at: None,
            };
        }
        // Money comes in by the same proportions as it leaves by, or coming and going would move it between milestones.
        let unsettled: Vec<_> = case.milestones.iter_mut().filter(|it| it.settlement.is_none()).collect();
        let holdings: Vec<Wei> = unsettled.iter().map(|milestone| milestone.held().max(1)).collect();
        for (milestone, part) in unsettled.into_iter().zip(apportion(amount, &holdings)) {
            milestone.amount += part;
        }
        self.state.log(EventKind::Funded, Subject::CASE);
        Ok(())
    }

    pub(super) fn tip(&mut self) -> Result<(), Refusal> {
        let amount = core::mem::take(&mut self.value);
        crate::ensure(amount > 0, Refusal::TipRequired)?;
        let (state, from) = (&mut self.state, Purse::Wallet.of(self.caller));
        state.pay_members(Subject::CASE, Purpose::Tip, amount, from, &state.case.last_payees.clone());
        state.case.tips += amount;
        state.log(EventKind::Tipped, Subject::CASE);
        Ok(())
    }
}

impl State<'_> {
    /// The shares that are free to go, and that a new hearing would not keep.
    pub(super) fn shares_past_hearings(&self) -> Vec<Funder> {
        let is_past =
            |funder: &Funder| self.case.last_leave_date(funder).is_some_and(|date| self.now >= date);
        self.case.funders.iter().filter(|it| is_past(it) && self.may_take_share(it)).cloned().collect()
    }

    /// What a milestone holds once those shares have gone.
    pub(super) fn held_for_hearing(&self, index: usize) -> Wei {
        let going = self.shares_past_hearings().iter().map(|funder| funder.held).sum();
        let holdings: Vec<Wei> = self.case.milestones.iter().map(Milestone::held).collect();
        holdings[index] - draw(going, &holdings)[index]
    }

    /// Whether a co-funder's share is free to go now. Pay that is due comes first, as do awards and work that was
    /// weighed in time.
    pub(super) fn may_take_share(&self, funder: &Funder) -> bool {
        let (case, now) = (&self.case, self.now);
        let verdicts_end = funder.leaves_at.map_or(0, |date| date + limits::VERDICT_TIME);
        let is_overdue = case.canceled.is_none()
            && funder.leaves_at.is_some_and(|date| now >= date + limits::BOUND_SHARE_TIME);
        // Every funder signed an award. Merged rivals can hold one up without end, but not in a canceled case.
        let binds = |award: Award| {
            case.canceled.is_some()
                || now < award.binds_until()
                || self.entry(award.entry).is_some_and(|entry| self.may_pay_award(award, &entry))
        };
        // Pay that the funder cannot set off would keep them waiting on the payee.
        let can_be_paid = |milestone: &Milestone| {
            let front_runner = milestone.front_runner().and_then(|number| self.entry(number));
            front_runner.is_none_or(|entry| self.finalizing(&entry, funder.address).is_ok())
        };
        let is_owed = |milestone: &Milestone| {
            (milestone.lead.first_weighed_at.is_some_and(|at| at <= verdicts_end) && !is_overdue)
                || milestone.award.is_some_and(binds)
                || (milestone.race.hearings == 0 && self.is_payment_due(milestone) && can_be_paid(milestone))
        };
        !case.is_engaged(now)
            || (case.leave_due(funder).is_some_and(|due| now >= due) && !case.unsettled().any(is_owed))
    }

    pub(crate) fn leave(&mut self, address: Address) {
        let Some(at) = self.case.funders.iter().position(|funder| funder.address == address) else { return };
        if !self.may_take_share(&self.case.funders[at]) {
            self.case.funders[at].leaves_at = Some(self.case.leave_date(self.now));
            return self.log(EventKind::LeaveRequested, Subject::CASE);
        }
        let refund = self.case.funders.remove(at).held;
        let holdings: Vec<Wei> = self.case.milestones.iter().map(Milestone::held).collect();
        for (milestone, part) in self.case.milestones.iter_mut().zip(draw(refund, &holdings)) {
            milestone.amount -= part;
        }
        self.transfer(
            Subject::CASE,
            Purpose::Refund,
            refund,
            Purse::Reward.of(address),
            Purse::Credit.of(address),
        );
        self.log_for(address, EventKind::FunderLeft);
    }

    /// Shares that are free to go do so before new work comes in. One that stayed would look like part of the reward,
    /// and could be taken out from under that work at any moment.
    pub(super) fn let_leavers_go(&mut self) {
        for funder in self.case.funders.clone() {
            if self.case.leave_due(&funder).is_some_and(|due| self.now >= due) && self.may_take_share(&funder)
            {
                self.leave(funder.address);
            }
        }
    }

    /// Takes a sum from the funders' parts in proportion.
    pub(super) fn take_from_funders(&mut self, subject: Subject, kind: Purpose, amount: Wei) {
        self.take_parts(subject, kind, &self.funders_parts(kind, amount));
    }

    /// The first funder gets the wei that rounding leaves, of a refund and of what spending leaves in escrow.
    pub(super) fn funders_parts(&self, kind: Purpose, amount: Wei) -> Vec<Wei> {
        let holdings: Vec<Wei> = self.case.funders.iter().map(|funder| funder.held).collect();
        if kind == Purpose::Refund {
            return draw(amount, &holdings);
        }
        let kept = draw(holdings.iter().sum::<Wei>() - amount, &holdings);
        holdings.iter().zip(kept).map(|(held, kept)| held - kept).collect()
    }

    /// Moves each funder's part back to them as a refund, or else into the pool.
    pub(super) fn take_parts(&mut self, subject: Subject, kind: Purpose, parts: &[Wei]) {
        for (at, part) in parts.iter().enumerate() {
            let funder = &mut self.case.funders[at];
            funder.held -= part;
            let address = funder.address;
            let to = if kind == Purpose::Refund { Purse::Credit.of(address) } else { Place::POOL };
            self.transfer(subject, kind, *part, Purse::Reward.of(address), to);
        }
    }

    pub(crate) fn pay_members(
        &mut self,
        subject: Subject,
        kind: Purpose,
        amount: Wei,
        from: Place,
        members: &[Member],
    ) -> Vec<Wei> {
        let parts =
            apportion(amount, &members.iter().map(|member| member.percent.into()).collect::<Vec<_>>());
        for (member, part) in members.iter().zip(&parts) {
            self.transfer(subject, kind, *part, from, Purse::Credit.of(member.address));
        }
        parts
    }
}
