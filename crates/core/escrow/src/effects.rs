//! What a change to a case does to accounts, collected as data and booked only if the change succeeds.

use alloc::vec::Vec;

use alloy_primitives::Address;

use crate::money::apportion;
use crate::{Funder, Member, Payment, Purpose, Score, Wei};

/// Something that reputation counts.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Tally {
    Created,
    Canceled,
    Completed,
    /// A milestone ended with this payout.
    Judged(u8),
    RevisionRequested,
    ClaimLapsed,
    Spent(Wei),
    Earned(Wei),
    Scored(Score),
}

#[derive(Default)]
pub(crate) struct Effects {
    pub(crate) payments: Vec<Payment>,
    pub(crate) tallies: Vec<(Address, Tally)>,
}

pub(crate) fn among_funders(funders: &[Funder], amount: Wei) -> Vec<Wei> {
    apportion(amount, &funders.iter().map(|funder| funder.amount).collect::<Vec<_>>())
}

pub(crate) fn among_members(members: &[Member], amount: Wei) -> Vec<Wei> {
    apportion(amount, &members.iter().map(|member| member.percent.into()).collect::<Vec<_>>())
}

impl Effects {
    pub(crate) fn pay(&mut self, to: Address, amount: Wei, purpose: Purpose) {
        if amount > 0 {
            self.payments.push(Payment { to, amount, purpose });
        }
    }

    pub(crate) fn pay_funders(&mut self, funders: &[Funder], amount: Wei, purpose: Purpose) {
        for (funder, part) in funders.iter().zip(among_funders(funders, amount)) {
            self.pay(funder.address, part, purpose);
        }
    }

    pub(crate) fn pay_members(&mut self, members: &[Member], amount: Wei, purpose: Purpose) {
        for (member, part) in members.iter().zip(among_members(members, amount)) {
            self.pay(member.address, part, purpose);
        }
    }

    pub(crate) fn tally(&mut self, account: Address, tally: Tally) {
        self.tallies.push((account, tally));
    }
}
