//! Challenges, votes, and where the bonds go.

use alloc::vec;
use alloc::vec::Vec;

use super::{Transition, guards};
use crate::effects::Effects;
use crate::money::apportion;
use crate::{
    Basis, Case, Challenge, ChallengeKind, Direction, EventKind, Hearing, Milestone, Purpose, Refusal, Time,
    Vote, ensure, limits, read_reason,
};

impl Transition<'_> {
    pub(super) fn challenge(&mut self, grounds: &str, chosen: Option<Direction>) -> Result<(), Refusal> {
        let by = self.context.caller;
        let direction = guards::may_challenge(&self.case, self.index, by, self.context.now, chosen)?;
        let (kind, if_short) = if self.case.is_party(by) {
            (ChallengeKind::Appeal, Refusal::InsufficientAppealBond)
        } else {
            (ChallengeKind::Flag, Refusal::InsufficientFlagBond)
        };
        let bond = self.take_value(self.case.milestones[self.index].bond(), if_short)?;
        self.bring(Challenge { by, kind, direction, grounds: read_reason(grounds)?, bond });
        Ok(())
    }

    pub(super) fn escalate(&mut self, grounds: &str) -> Result<(), Refusal> {
        let (by, grounds) = (self.context.caller, read_reason(grounds)?);
        self.bring(Challenge {
            by,
            kind: ChallengeKind::Escalation,
            direction: Direction::Up,
            grounds,
            bond: 0,
        });
        Ok(())
    }

    /// Opens the hearing, or joins the one that is open.
    fn bring(&mut self, challenge: Challenge) {
        let opened_at = self.context.now;
        let milestone = self.milestone();
        let hearing = milestone.hearing.get_or_insert(Hearing {
            opened_at,
            challenged_payout: milestone.award.map(|award| award.payout),
            challenges: Vec::new(),
            votes: Vec::new(),
            closed_at: None,
            ruling: None,
        });
        hearing.challenges.push(challenge);
        self.log_on_milestone(EventKind::Challenged);
    }

    pub(super) fn vote(&mut self, payout: u8, reason: &str) -> Result<(), Refusal> {
        ensure(limits::PAYOUTS.contains(&payout), Refusal::InvalidJuryDecision)?;
        let vote = Vote { juror: self.context.caller, payout, reason: read_reason(reason)? };
        let hearing = self.milestone().hearing.as_mut().ok_or(Refusal::NotAppealed)?;
        hearing.votes.push(vote);
        let ruling = hearing.majority();
        self.log_on_milestone(EventKind::Voted);
        if let Some(payout) = ruling {
            self.case.rule(self.index, payout, self.context.now, &mut self.effects);
        }
        Ok(())
    }
}

impl Case {
    /// Closes the open hearing with a ruling. The jurors' fee is the same whoever wins, so it cannot sway them.
    pub(crate) fn rule(&mut self, index: usize, payout: u8, now: Time, effects: &mut Effects) {
        let payees = self.payees();
        let milestone = &mut self.milestones[index];
        let fee = milestone.juror_fee();
        let Some(hearing) = &mut milestone.hearing else { return };
        (hearing.closed_at, hearing.ruling) = (Some(now), Some(payout));

        for (vote, part) in hearing.votes.iter().zip(apportion(fee, &vec![1; hearing.votes.len()])) {
            effects.pay(vote.juror, part, Purpose::JurorFee);
        }
        let mut failed = Vec::new();
        for challenge in &hearing.challenges {
            if hearing.upholds(challenge, payout) {
                effects.pay(challenge.by, challenge.bond, Purpose::BondReturned);
            } else {
                failed.push(challenge);
            }
        }
        if failed.is_empty() {
            milestone.fees += fee;
        } else {
            for (challenge, fee_part) in failed.iter().zip(apportion(fee, &vec![1; failed.len()])) {
                let rest = challenge.bond - fee_part;
                match challenge.direction {
                    Direction::Up => effects.pay_funders(&self.funders, rest, Purpose::BondAwarded),
                    Direction::Down => effects.pay_members(&payees, rest, Purpose::BondAwarded),
                }
            }
        }
        milestone.decide(payout, Basis::Jurors, now);
        self.log(EventKind::Ruled, now, None, Some(index));
    }
}

impl Milestone {
    /// Closes an open hearing without a ruling, and returns the bonds.
    pub(super) fn dismiss_hearing(&mut self, at: Time, effects: &mut Effects) {
        let Some(hearing) = self.hearing.as_mut().filter(|hearing| hearing.closed_at.is_none()) else {
            return;
        };
        hearing.closed_at = Some(at);
        for challenge in &hearing.challenges {
            effects.pay(challenge.by, challenge.bond, Purpose::BondReturned);
        }
        self.proposals.clear();
    }
}
