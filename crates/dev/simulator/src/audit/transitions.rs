//! The legal moves of a milestone and of a claim: from where, to where, by whom and when.

use alloy_primitives::Address;
use escrow::{Action, ActionKind, Case, Direction, Milestone, Time};

use super::books::{self, holdings};
use super::call::Change;
use super::credits::part;
use super::phase::Phase::{Appealed, Decided, Escalated, Open, Revising, Settled, Submitted};
use super::phase::{phase, phase_at};
use crate::DAY;

fn is_idle(case: &Case, now: Time) -> bool {
    case.milestones.iter().all(|milestone| matches!(phase_at(milestone, now).0, Open | Settled(_)))
}

impl Change<'_> {
    pub(super) fn claim_lapsed(&self) -> bool {
        let now = self.context.now;
        self.before.claim.as_ref().is_some_and(|claim| now > claim.expires_at) && is_idle(self.before, now)
    }

    /// Who held a live claim when the call came.
    fn worker(&self) -> Option<Address> {
        self.before.claim.as_ref().filter(|_| !self.claim_lapsed()).map(|claim| claim.worker)
    }

    fn by_worker(&self) -> bool {
        self.worker() == Some(self.context.caller)
    }

    fn by_funder(&self) -> bool {
        self.before.funders.iter().any(|funder| funder.address == self.context.caller)
    }

    pub(super) fn makes_claim(&self) -> bool {
        self.worker().is_none() && self.after.claim.is_some()
    }

    /// Whether the creator wants the case canceled, and no claim stands in the way any more.
    fn may_cancel(&self) -> bool {
        let was_requested = self.before.claim.as_ref().is_some_and(|claim| claim.cancel_requested);
        let by_creator = *self.action == Action::Cancel && self.context.caller == self.before.creator;
        self.after.claim.is_none() && (was_requested || (by_creator && self.worker().is_none()))
    }
}

pub(super) fn check(change: &Change<'_>) {
    let Change { before, after, context, action, .. } = *change;
    let fixed =
        |case: &'_ Case| (case.id, case.creator, case.created_at, case.treasury, case.milestones.len());
    assert!(
        (fixed(before), &before.terms, &before.jurors) == (fixed(after), &after.terms, &after.jurors),
        "terms, jurors and treasury never change"
    );
    books::jurors_are_impartial(after);
    assert!(funders_may_change(change) || before.funders == after.funders, "illegal change of funders");
    assert!(claim_is_legal(change), "illegal change of claim: {:?} to {:?}", before.claim, after.claim);
    assert!(after.claim.is_some() || is_idle(after, context.now), "submitted work keeps its claim");

    for (index, (old, new)) in before.milestones.iter().zip(&after.milestones).enumerate() {
        let (from, to) = (phase_at(old, context.now).0, phase(new));
        let is_legal = if change.index == Some(index) {
            is_legal_move(change, old, new)
        } else {
            from == to || ((from, to) == (Open, Settled(0)) && change.may_cancel())
        };
        assert!(is_legal, "illegal move of milestone {index}: {from:?} to {to:?} by {:?}", action.kind());
        assert!(old.settlement.is_none() || old == new, "a settled milestone never changes");
        assert!(
            old.amount == new.amount || matches!(action, Action::Fund | Action::Leave),
            "amounts are fixed"
        );
        assert!(new.revisions_used <= after.terms.max_revisions, "revisions are capped");
    }
}

fn funders_may_change(change: &Change<'_>) -> bool {
    let Change { before, after, context, .. } = *change;
    let others = |case: &Case| {
        case.funders.iter().filter(|funder| funder.address != context.caller).copied().collect::<Vec<_>>()
    };
    let weight = |case: &Case| case.funders.iter().map(|funder| funder.amount).sum::<u128>();
    others(before) == others(after)
        && match change.action {
            Action::Fund => {
                before.milestones.iter().all(|milestone| milestone.attempts == 0)
                    && weight(after) == weight(before) + context.value
                    && after.funders.len() <= 20
            }
            Action::Leave => change.worker().is_none() && context.caller != before.creator,
            _ => false,
        }
}

fn claim_is_legal(change: &Change<'_>) -> bool {
    let Change { before, after, context, action, .. } = *change;
    let (terms, kind) = (&before.terms, action.kind());
    match (before.claim.as_ref().filter(|_| !change.claim_lapsed()), &after.claim) {
        (None, None) => kind != ActionKind::Claim && (kind != ActionKind::Release || change.claim_lapsed()),
        (None, Some(new)) => {
            let held = holdings(after).total() - new.stake;
            let until = match terms.assignee {
                Some(_) => terms.deadline.unwrap_or(context.now + 30 * DAY),
                None => terms.deadline.unwrap_or(Time::MAX).min(context.now + terms.claim_length),
            };
            matches!(kind, ActionKind::Claim | ActionKind::Submit)
                && new.worker == context.caller
                && terms.assignee.is_none_or(|assignee| assignee == new.worker)
                && new.stake == held - part(held, 100 - u128::from(terms.stake_percent), 100)
                && (new.expires_at == until && until >= context.now)
                && (new.team.is_empty() && !new.excused && !new.cancel_requested)
        }
        (Some(old), Some(new)) => {
            let may_extend = matches!(
                kind,
                ActionKind::Finalize
                    | ActionKind::Agree
                    | ActionKind::RefundStuck
                    | ActionKind::Reset
                    | ActionKind::Evaluate
            );
            let sets_team = kind == ActionKind::SetTeam && change.by_worker() && is_idle(before, context.now);
            let asks_to_cancel = kind == ActionKind::Cancel && context.caller == before.creator;
            (old.worker, old.stake) == (new.worker, new.stake)
                && (new.expires_at == old.expires_at || (may_extend && new.expires_at > old.expires_at))
                && (new.team == old.team || sets_team)
                && new.excused == (old.excused || matches!(kind, ActionKind::Reset | ActionKind::RefundStuck))
                && new.cancel_requested == (old.cancel_requested || asks_to_cancel)
                && (kind != ActionKind::Reset || new.expires_at >= context.now + terms.claim_length)
        }
        (Some(old), None) if kind == ActionKind::Cancel => old.cancel_requested && change.by_worker(),
        (Some(old), None) => {
            // Had the worker been free to deliver anything more, the claim would have gone on.
            let is_done = before.milestones.iter().enumerate().all(|(index, milestone)| {
                change.index == Some(index)
                    || milestone.settlement.is_some()
                    || milestone.rejections.iter().any(|rejection| rejection.worker == old.worker)
            });
            matches!(kind, ActionKind::Finalize | ActionKind::Agree | ActionKind::RefundStuck) && is_done
        }
    }
}

fn is_legal_move(change: &Change<'_>, old: &Milestone, new: &Milestone) -> bool {
    let (case, caller, now) = (change.before, change.context.caller, change.context.now);
    let (from, since) = phase_at(old, now);
    let waited = |days: u64| now >= since + days * DAY;
    let in_window = now < since + case.terms.dispute_window;
    let costs_a_revision = new.revisions_used == old.revisions_used + 1;
    let is_bucket = |payout: u8| payout.is_multiple_of(20) && payout <= 100;
    let funders = || case.funders.iter().map(|funder| funder.address);
    let is_final = |payout: u8| {
        let accepts = |account: Address| account == caller || old.accepted_by.contains(&account);
        let funders_accept = payout == 0 || funders().all(accepts);
        let worker_accepts = payout == 100 || change.worker().is_some_and(accepts);
        old.hearing.is_some() || !in_window || (funders_accept && worker_accepts)
    };
    let reopens =
        case.terms.reopen_on_rejection && case.terms.deadline.is_none_or(|deadline| now <= deadline);

    match (from, change.action.kind(), phase(new)) {
        (Open, ActionKind::Submit, Submitted) => {
            (change.by_worker() || change.makes_claim())
                && old.rejections.iter().all(|rejection| rejection.worker != caller)
                && is_admissible(case, old, new)
        }
        (Revising, ActionKind::Resubmit, Submitted) => {
            change.by_worker() && costs_a_revision && is_admissible(case, old, new)
        }
        (Submitted, ActionKind::WithdrawSubmission, Open) => change.by_worker() && costs_a_revision,
        (Submitted, ActionKind::Evaluate, Submitted) => true,
        (Submitted, ActionKind::Evaluate, Open) => costs_a_revision,
        (Submitted, ActionKind::Evaluate, Revising) => {
            old.revisions_used < case.terms.max_revisions && is_admissible(case, old, new)
        }
        (Submitted, ActionKind::Evaluate, Decided(payout)) => {
            payout == new.verdict.as_ref().map_or(0, |verdict| verdict.payout)
                && is_bucket(payout)
                && is_admissible(case, old, new)
        }
        (Submitted, ActionKind::Escalate, Escalated) => {
            change.by_worker() && old.hearing.is_none() && waited(3)
        }
        (Submitted, ActionKind::Reset, Open) => change.by_funder() && waited(7),
        (Submitted, ActionKind::RefundStuck, Settled(0)) => {
            (change.by_funder() || change.by_worker()) && waited(14)
        }

        (Decided(payout), ActionKind::Finalize, Decided(same)) => payout == same && !is_final(payout),
        (Decided(0), ActionKind::Finalize, Open) => is_final(0) && reopens,
        (Decided(0), ActionKind::Finalize, Settled(0)) => is_final(0) && (!reopens || change.may_cancel()),
        (Decided(payout), ActionKind::Finalize, Settled(paid)) => is_final(payout) && payout == paid,

        (Decided(payout), ActionKind::Appeal | ActionKind::Flag, Appealed(same)) => {
            payout == same
                && old.hearing.is_none()
                && in_window
                && is_fair_challenge(change, old, new, payout)
        }
        (Appealed(payout), ActionKind::Appeal | ActionKind::Flag, Appealed(same)) => {
            payout == same && in_window && is_fair_challenge(change, old, new, payout)
        }
        (Appealed(_) | Escalated, ActionKind::Vote, to) => {
            let Action::Vote { payout, .. } = *change.action else { unreachable!() };
            let earlier = &old.hearing.as_ref().unwrap().votes;
            let mut votes: Vec<u8> = earlier.iter().map(|vote| vote.payout).chain([payout]).collect();
            votes.sort_unstable();
            let rules = votes.len() == 3 || (votes.len() == 2 && votes[0] == votes[1]);
            case.jurors.contains(&caller)
                && earlier.iter().all(|vote| vote.juror != caller)
                && is_bucket(payout)
                && to == if rules { Decided(votes[1]) } else { from }
        }

        (Settled(_), _, _) => false,
        (_, ActionKind::Agree, Settled(paid)) => {
            let agrees = |account: Address| {
                account == caller
                    || old.proposals.iter().any(|said| (said.by, said.payout) == (account, paid))
            };
            *change.action == Action::Agree { payout: Some(paid) }
                && change.worker().is_some_and(agrees)
                && funders().all(agrees)
        }
        (_, ActionKind::Agree, to) => from == to && (change.by_worker() || change.by_funder()),
        _ => false,
    }
}

fn is_admissible(case: &Case, old: &Milestone, new: &Milestone) -> bool {
    new.submission.as_ref().and_then(|submission| submission.pin.as_ref()?.pull.as_ref()).is_none_or(|pull| {
        (pull.authored || !case.terms.prove_authorship)
            && old.rejections.iter().all(|rejection| rejection.commit != pull.head)
    })
}

fn is_fair_challenge(change: &Change<'_>, old: &Milestone, new: &Milestone, payout: u8) -> bool {
    let (challenge, earlier) = new.hearing.as_ref().unwrap().challenges.split_last().unwrap();
    let (is_up, by_party) = (challenge.direction == Direction::Up, change.by_worker() || change.by_funder());
    challenge.by == change.context.caller
        && challenge.bond == (old.amount / 10).max(1)
        && (if is_up { payout < 100 && !change.by_funder() } else { payout > 0 && !change.by_worker() })
        && earlier
            .iter()
            .all(|other| other.direction != challenge.direction || (by_party && other.by != challenge.by))
        && !old.accepted_by.contains(&challenge.by)
}
