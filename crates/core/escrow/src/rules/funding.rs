//! Money that joins or leaves a case outside of settlement.

use alloc::vec::Vec;

use super::Transition;
use crate::money::{apportion, share_down};
use crate::{Case, EventKind, Funder, Purpose, Refusal, Wei};

impl Transition<'_> {
    pub(super) fn fund(&mut self) -> Result<(), Refusal> {
        let address = self.context.caller;
        let least = self.case.minimum_contribution(address);
        let amount = self.take_value(self.context.value.max(least), Refusal::ContributionTooSmall)?;
        match self.case.funders.iter_mut().find(|funder| funder.address == address) {
            Some(funder) => funder.amount += amount,
            None => self.case.funders.push(Funder { address, amount }),
        }
        self.case.spread(self.case.held() + amount);
        self.log_on_case(EventKind::Funded);
        Ok(())
    }

    pub(super) fn leave(&mut self) {
        let caller = self.context.caller;
        let weight = |case: &Case| case.funders.iter().map(|funder| funder.amount).sum::<Wei>();
        let (held, whole) = (self.case.held(), weight(&self.case));
        self.case.funders.retain(|funder| funder.address != caller);
        let refund = share_down(held, whole - weight(&self.case), whole);
        self.case.spread(held - refund);
        self.effects.pay(caller, refund, Purpose::Refund);
        self.log_on_case(EventKind::FunderLeft);
    }

    pub(super) fn tip(&mut self) -> Result<(), Refusal> {
        let amount = self.take_value(self.context.value.max(1), Refusal::TipRequired)?;
        self.effects.pay_members(self.case.last_payees().ok_or(Refusal::NoWorker)?, amount, Purpose::Tip);
        self.case.tips += amount;
        self.log_on_case(EventKind::Tipped);
        Ok(())
    }
}

impl Case {
    /// Makes the unsettled milestones hold `held` between them, by their shares.
    fn spread(&mut self, held: Wei) {
        let paired = self.milestones.iter_mut().zip(&self.terms.milestones);
        let unsettled: Vec<_> = paired.filter(|(milestone, _)| milestone.settlement.is_none()).collect();
        let shares: Vec<u128> = unsettled.iter().map(|(_, terms)| terms.share).collect();
        for ((milestone, _), part) in unsettled.into_iter().zip(apportion(held, &shares)) {
            milestone.amount = milestone.fees + part;
            milestone.proposals.clear();
        }
    }
}
