//! Who would get what, found by running the real settlement on a copy of the case.

use alloc::string::String;
use alloc::vec::Vec;

use alloy_primitives::Address;

use crate::effects::Effects;
use crate::{Basis, Case, Claim, Context, Payment, Stage, Time, Vote};

/// What one outcome of a milestone would credit, including any stake, bonds and jurors' fee that it frees.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Preview {
    /// While a case has neither worker nor assignee, the worker's part goes to `Address::ZERO`.
    pub payments: Vec<Payment>,
    /// The milestone would open to other workers, and its money stay in escrow.
    pub reopens: bool,
}

impl Case {
    /// The outcome of a verdict with this payout or, while a hearing is open, of such a ruling.
    /// Empty for a settled milestone.
    pub fn preview(&self, index: usize, payout: u8, now: Time) -> Preview {
        self.rehearse(index, now, |case, context, effects| {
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

    fn rehearse(
        &self,
        index: usize,
        now: Time,
        outcome: impl Fn(&mut Case, Context, &mut Effects),
    ) -> Preview {
        let (mut case, mut effects) = (self.clone().at(now), Effects::default());
        if case.milestones[index].stage() != Stage::Settled {
            case.claim.get_or_insert(Claim::new(self.terms.assignee.unwrap_or(Address::ZERO), now, now, 0));
            outcome(&mut case, Context { caller: self.creator, now, value: 0 }, &mut effects);
        }
        Preview { payments: effects.payments, reopens: case.milestones[index].stage() == Stage::Open }
    }
}
