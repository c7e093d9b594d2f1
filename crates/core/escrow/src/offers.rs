//! The actions open to an account, worked out by the contract's own guards.

use alloc::vec::Vec;

use alloy_primitives::Address;

use crate::effects::Effects;
use crate::rules::guards;
use crate::{ActionKind, Case, Refusal, Time, Wei};

/// An action that fits the state of a case, and whether one account may take it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Offer {
    pub kind: ActionKind,
    /// What `Command::Act` takes: `None` for the whole case and for a plain bounty, else counted from 1.
    pub milestone: Option<u32>,
    /// The least to send with it: a stake, a bond, or the smallest contribution or tip.
    pub value: Wei,
    /// Why this account may not take it now.
    pub refusal: Option<Refusal>,
    /// When it opens, if only time stands in the way.
    pub opens_at: Option<Time>,
}

impl Case {
    /// Every action that the case's state allows, for the whole case first and then by milestone.
    /// The contract can still refuse an offered action for its arguments, or for the account's other claims.
    pub fn offers(&self, account: Address, now: Time) -> Vec<Offer> {
        let current = self.clone().at(now);
        let mut released = current.clone();
        if released.claim_has_lapsed(now) {
            released.lapse_claim(now, &mut Effects::default());
        }
        let mut offers = Vec::new();
        for kind in ActionKind::ALL.iter().filter(|kind| kind.is_for_case()) {
            let case = if *kind == ActionKind::Release { &current } else { &released };
            offers.extend(case.offer(*kind, 0, account, now));
        }
        for index in 0..self.milestones.len() {
            let kinds = ActionKind::ALL.iter().filter(|kind| !kind.is_for_case());
            offers.extend(kinds.filter_map(|kind| released.offer(*kind, index, account, now)));
        }
        offers
    }

    /// Why the contract's guards would turn this action down at that time, whatever its arguments and value.
    pub fn refusal_of(
        &self,
        kind: ActionKind,
        milestone: Option<u32>,
        account: Address,
        now: Time,
    ) -> Option<Refusal> {
        let mut case = self.clone().at(now);
        if case.claim_has_lapsed(now) {
            case.lapse_claim(now, &mut Effects::default());
            if kind == ActionKind::Release || (kind == ActionKind::Cancel && case.has_ended()) {
                return None;
            }
        }
        let check = || {
            let index = if kind.is_for_case() { 0 } else { case.index_of(milestone)? };
            guards::stage_allows(&case, index, kind)?;
            guards::caller_may(&case, index, kind, account, now)
        };
        check().err().map(|refusal| if milestone.is_some() { refusal.of_milestone() } else { refusal })
    }

    fn offer(&self, kind: ActionKind, index: usize, account: Address, now: Time) -> Option<Offer> {
        guards::stage_allows(self, index, kind).ok()?;
        // A party's flag is an appeal, so each account is shown the one that is theirs.
        if kind == if self.is_party(account) { ActionKind::Flag } else { ActionKind::Appeal } {
            return None;
        }
        let may_at = |time| guards::caller_may(self, index, kind, account, time);
        let refusal = may_at(now).err();
        let opens_at =
            guards::opens_at(self, index, kind).filter(|at| refusal.is_some() && may_at(*at).is_ok());
        let value = match kind {
            ActionKind::Claim => self.required_stake(),
            ActionKind::Fund => self.minimum_contribution(account),
            ActionKind::Tip => 1,
            ActionKind::Appeal | ActionKind::Flag => self.milestones[index].bond(),
            _ => 0,
        };
        let milestone = (!kind.is_for_case() && !self.terms.is_plain()).then_some(index as u32 + 1);
        let refusal = if milestone.is_some() { refusal.map(Refusal::of_milestone) } else { refusal };
        Some(Offer { kind, milestone, value, refusal, opens_at })
    }
}
