//! Who would get what, found by running the real settlement on a copy of the case.

use alloc::string::String;
use alloc::vec::Vec;

use alloy_primitives::Address;

use crate::effects::Effects;
use crate::{
    Basis, Case, Claim, Context, EventKind, Member, Payment, Proof, Purpose, Stage, Submission, Time, Vote,
    Wei,
};

/// What one outcome of a milestone would credit, including any stake, bonds and jurors' fee that it frees.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Preview {
    /// While it is not known who would deliver, the worker's part goes to `Address::ZERO`.
    pub payments: Vec<Payment>,
    /// The milestone would open to other workers, and its money stay in escrow.
    pub reopens: bool,
}

/// How a tip to this team is shared.
pub fn tip_payments(team: &[Member], tip: Wei) -> Vec<Payment> {
    let mut effects = Effects::default();
    effects.pay_members(team, tip, Purpose::Tip);
    effects.payments
}

impl Case {
    /// The outcome of a verdict with this payout or, while a hearing is open, of such a ruling.
    /// Empty for a settled milestone.
    pub fn preview(&self, index: usize, payout: u8, now: Time) -> Preview {
        self.rehearse(index, now, |case, context, effects| {
            case.assume_delivered(index, now);
            let (payout, milestone) = (payout.min(100), &mut case.milestones[index]);
            if let Some(hearing) = milestone.hearing.as_mut().filter(|hearing| hearing.closed_at.is_none()) {
                // The fewest further votes that would close the hearing.
                for juror in &case.jurors {
                    if hearing.majority().is_none() && !hearing.has_voted(*juror) {
                        hearing.votes.push(Vote { juror: *juror, payout, reason: String::new() });
                    }
                }
                case.rule(index, payout, now, effects);
            } else {
                milestone.decide(payout, Basis::Validators, now);
            }
            case.settle(index, context, effects);
        })
    }

    /// The outcome of all parties agreeing on this payout.
    pub fn preview_agreement(&self, index: usize, payout: u8, now: Time) -> Preview {
        self.rehearse(index, now, |case, context, effects| {
            case.settle_by_agreement(index, payout.min(100), context, effects);
        })
    }

    /// Who was paid and refunded when the milestone settled. Empty until then. A cancellation refunds all of
    /// its milestones in one sum, so there a co-funder's parts can add up to a few wei less than they got.
    /// An `untraced_refund` is left out.
    pub fn settled_payments(&self, index: usize) -> Vec<Payment> {
        let mut effects = Effects::default();
        if let Some(settlement) = &self.milestones[index].settlement {
            if settlement.paid > 0 {
                effects.pay_members(&settlement.payees, settlement.paid, Purpose::Pay);
            }
            let traced = settlement.refunded - self.untraced_refund(index);
            effects.pay_funders(&self.funders, traced, Purpose::Refund);
        }
        effects.payments
    }

    /// The milestone's refund if a funder has left since, and otherwise 0. The case keeps nothing of a leaver,
    /// so nobody's share of that refund can be told any more.
    pub fn untraced_refund(&self, index: usize) -> Wei {
        let milestone = &self.milestones[index];
        let Some(settlement) = milestone.settlement.as_ref().filter(|_| !milestone.is_canceled()) else {
            return 0;
        };
        let latest = self.timeline.iter().rfind(|event| match event.kind {
            EventKind::Settled => event.milestone == Some(index as u32 + 1),
            kind => kind == EventKind::FunderLeft,
        });
        let has_left = match latest {
            Some(event) => event.kind == EventKind::FunderLeft,
            // A full timeline has lost both, but what a leaver had spent is still part of the reward.
            None => self.reward() > self.funders.iter().map(|funder| funder.amount).sum(),
        };
        if has_left { settlement.refunded } else { 0 }
    }

    /// A verdict follows a submission, which is someone else's if the milestone has rejected this worker.
    fn assume_delivered(&mut self, index: usize, now: Time) {
        let (Some(claim), milestone) = (&mut self.claim, &mut self.milestones[index]) else { return };
        if milestone.has_rejected(claim.worker) {
            *claim = Claim::new(Address::ZERO, now, now, 0);
        }
        let (worker, proof) = (claim.worker, Proof::default());
        milestone.submission.get_or_insert(Submission {
            worker,
            proof,
            at: now,
            pin: None,
            down_since: None,
        });
    }

    fn rehearse(
        &self,
        index: usize,
        now: Time,
        outcome: impl Fn(&mut Case, Context, &mut Effects),
    ) -> Preview {
        let (mut case, mut effects) = (self.clone(), Effects::default());
        case.catch_up(now, &mut effects);
        // A lapsed worker is not the one who would be paid, and their stake is no part of any outcome.
        if case.claim_has_lapsed(now) {
            case.lapse_claim(now, &mut Effects::default());
        }
        if case.milestones[index].stage() != Stage::Settled {
            case.claim.get_or_insert(Claim::new(self.terms.assignee.unwrap_or(Address::ZERO), now, now, 0));
            outcome(&mut case, Context { caller: self.creator, now, value: 0 }, &mut effects);
        } else {
            effects.payments.clear();
        }
        Preview { payments: effects.payments, reopens: case.milestones[index].stage() == Stage::Open }
    }
}
