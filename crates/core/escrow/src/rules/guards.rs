//! Who may do what, and when. The contract and the list of offered actions both ask here.

use alloy_primitives::Address;

use crate::{ActionKind, Case, Direction, Refusal, Stage, Time, limits};

/// Whether the case is in a state for the action, whoever asks.
pub(crate) fn stage_allows(case: &Case, index: usize, kind: ActionKind) -> Result<(), Refusal> {
    let stage = case.milestones[index].stage();
    let idle = !case.has_ended() && !case.has_work_in_flight();
    match (kind, stage) {
        (ActionKind::Claim | ActionKind::Leave, _) => {
            Refusal::TaskNotOpen.unless(idle && case.claim.is_none())
        }
        (ActionKind::Fund, _) => {
            let untouched = case.milestones.iter().all(|one| one.attempts == 0 && one.settlement.is_none());
            Refusal::FundingClosed.unless(untouched)
        }
        (ActionKind::Release, _) => Refusal::TaskNotClaimed.unless(idle && case.claim.is_some()),
        (ActionKind::Cancel, _) => Refusal::CannotCancel.unless(idle),
        (ActionKind::SetTeam, _) => Refusal::InvalidStateForTeam.unless(idle),
        (ActionKind::Tip, _) if case.last_payees().is_some() => Ok(()),
        (ActionKind::Tip, _) => Err(if case.has_ended() { Refusal::NoWorker } else { Refusal::NotFinalized }),

        (ActionKind::Submit, _) => Refusal::NotAcceptingProof.unless(stage == Stage::Open),
        (ActionKind::Resubmit, _) => Refusal::NotInRevision.unless(stage == Stage::Revising),
        (ActionKind::Vote, _) => Refusal::NotAppealed.unless(stage == Stage::Heard),
        (
            ActionKind::Evaluate
            | ActionKind::WithdrawSubmission
            | ActionKind::Escalate
            | ActionKind::Reset
            | ActionKind::RefundStuck,
            _,
        ) => {
            Refusal::HearingOpen.unless(stage != Stage::Heard || case.milestones[index].award.is_some())?;
            Refusal::NotSubmitted.unless(stage == Stage::Submitted)
        }

        (
            ActionKind::Finalize | ActionKind::Appeal | ActionKind::Flag | ActionKind::Agree,
            Stage::Settled,
        ) => Err(Refusal::AlreadyFinalized),
        (ActionKind::Agree, _) => Refusal::NoWorker.unless(case.claim.is_some()),
        (ActionKind::Finalize | ActionKind::Appeal | ActionKind::Flag, Stage::Open | Stage::Submitted) => {
            Err(Refusal::NotEvaluated)
        }
        (ActionKind::Finalize | ActionKind::Appeal | ActionKind::Flag, Stage::Revising) => {
            Err(Refusal::RevisionRequired)
        }
        (ActionKind::Finalize, _) => Refusal::HearingOpen.unless(stage == Stage::Decided),
        (ActionKind::Appeal | ActionKind::Flag, _) => {
            Refusal::AlreadyAppealed.unless(case.window_ends_at(index).is_some())
        }
    }
}

/// Whether this caller may take the action now, given that the stage allows it.
pub(crate) fn caller_may(
    case: &Case,
    index: usize,
    kind: ActionKind,
    caller: Address,
    now: Time,
) -> Result<(), Refusal> {
    let milestone = &case.milestones[index];
    let is_worker = case.worker() == Some(caller);
    let only_worker = Refusal::OnlyWorker.unless(is_worker);
    let only_funder = Refusal::OnlyFunder.unless(case.is_funder(caller));
    let only_parties = Refusal::OnlyParties.unless(case.is_party(caller));
    let not_juror = Refusal::JurorCannotTakePart.unless(!case.jurors.contains(&caller));
    let not_rejected = Refusal::WorkerRejected.unless(!milestone.has_rejected(caller));
    let in_time = Refusal::DeadlinePassed.unless(!case.terms.is_past_deadline(now));
    let has_waited = opens_at(case, index, kind).is_none_or(|opens| now >= opens);
    let stuck = Refusal::NotStuckYet.unless(has_waited);
    let cancel_requested = case.claim.as_ref().is_some_and(|claim| claim.cancel_requested);
    match kind {
        ActionKind::Fund => {
            let is_assignee = case.terms.assignee == Some(caller);
            let has_seat = case.is_funder(caller) || case.funders.len() < limits::FUNDERS;
            not_juror
                .and(Refusal::WorkerCannotFund.unless(!is_worker && !is_assignee))
                .and(in_time)
                .and(Refusal::TooManyFunders.unless(has_seat))
        }
        ActionKind::Leave => only_funder.and(Refusal::CreatorCannotLeave.unless(caller != case.creator)),
        ActionKind::Claim => {
            Refusal::CreatorCannotClaim.unless(caller != case.creator).and(may_work(case, caller, now))
        }
        ActionKind::Release => Refusal::ClaimNotExpired.unless(has_waited),
        ActionKind::Cancel if is_worker && cancel_requested => Ok(()),
        ActionKind::Cancel => Refusal::OnlyCreator
            .unless(caller == case.creator)
            .and(Refusal::CancelAlreadyRequested.unless(!cancel_requested)),
        ActionKind::SetTeam => Refusal::OnlyCreator.unless(is_worker || caller == case.creator),
        ActionKind::Tip => {
            let shares = case.last_payees().unwrap_or_default().iter().any(|member| member.address == caller);
            Refusal::CannotTipSelf.unless(!shares)
        }
        ActionKind::Submit => match &case.claim {
            None => Refusal::CreatorCannotSubmit
                .unless(caller != case.creator)
                .and(may_work(case, caller, now))
                .and(not_rejected)
                .and(Refusal::InsufficientStake.unless(case.terms.stake_percent == 0)),
            // A reset renews the claim even past the deadline, since the delay was not the worker's.
            Some(claim) => {
                only_worker.and(not_rejected).and(if now <= claim.expires_at { Ok(()) } else { in_time })
            }
        },
        ActionKind::Resubmit => only_worker,
        ActionKind::WithdrawSubmission => only_worker
            .and(Refusal::MaxRevisionsReached.unless(milestone.revisions_used < case.terms.max_revisions)),
        ActionKind::Evaluate => Ok(()),
        ActionKind::Escalate => {
            only_worker.and(Refusal::AlreadyEscalated.unless(milestone.hearing.is_none())).and(stuck)
        }
        ActionKind::Reset => only_funder.and(stuck),
        // The worker may too, or a vanished payer would keep the stake locked.
        ActionKind::RefundStuck => only_parties.and(stuck),
        ActionKind::Finalize => {
            Refusal::WindowActive.unless(has_waited || case.yet_to_accept(index).contains(&caller))
        }
        ActionKind::Appeal => {
            Refusal::OnlyParticipants.unless(case.is_party(caller))?;
            may_challenge(case, index, caller, now, None).map(drop)
        }
        ActionKind::Flag => {
            let toward = |direction| may_challenge(case, index, caller, now, direction).map(drop);
            not_juror.and(toward(None).or_else(|refusal| toward(Some(Direction::Up)).or(Err(refusal))))
        }
        ActionKind::Vote => Refusal::NotJuror.unless(case.jurors.contains(&caller)).and(
            Refusal::AlreadyVoted
                .unless(!milestone.open_hearing().is_some_and(|open| open.has_voted(caller))),
        ),
        ActionKind::Agree => only_parties,
    }
}

/// The first moment of an action that has to be waited for.
pub(crate) fn opens_at(case: &Case, index: usize, kind: ActionKind) -> Option<Time> {
    let stuck_for = |wait| Some(case.milestones[index].stuck_since()? + wait);
    match kind {
        ActionKind::Release => case.claim.as_ref().map(|claim| claim.expires_at + 1),
        ActionKind::Finalize => case.window_ends_at(index),
        ActionKind::Escalate => stuck_for(limits::ESCALATE_AFTER),
        ActionKind::Reset => stuck_for(limits::RESET_AFTER),
        ActionKind::RefundStuck => stuck_for(limits::REFUND_AFTER),
        _ => None,
    }
}

fn may_work(case: &Case, caller: Address, now: Time) -> Result<(), Refusal> {
    Refusal::OnlyWorker.unless(case.terms.assignee.is_none_or(|assignee| assignee == caller))?;
    Refusal::FunderCannotWork.unless(!case.is_funder(caller))?;
    Refusal::JurorCannotTakePart.unless(!case.jurors.contains(&caller))?;
    Refusal::WorkerRejected.unless(case.has_work_for(caller))?;
    Refusal::DeadlinePassed.unless(!case.terms.is_past_deadline(now))
}

/// The direction of the caller's challenge. A party's follows from their side; an outsider may choose.
pub(crate) fn may_challenge(
    case: &Case,
    index: usize,
    caller: Address,
    now: Time,
    chosen: Option<Direction>,
) -> Result<Direction, Refusal> {
    let milestone = &case.milestones[index];
    let payout = milestone.award.map_or(0, |award| award.payout);
    let direction = if case.worker() == Some(caller) {
        Direction::Up
    } else if case.is_funder(caller) {
        Direction::Down
    } else {
        chosen.unwrap_or(if payout == 0 { Direction::Up } else { Direction::Down })
    };
    Refusal::NothingToGain.unless(payout != if direction == Direction::Up { 100 } else { 0 })?;
    // Nobody's challenge stands in for a party's, or an opponent could plant a weak one to keep their grounds out.
    let mut challenges = milestone.hearing.iter().flat_map(|hearing| &hearing.challenges);
    let is_repeat = challenges
        .any(|other| if case.is_party(caller) { other.by == caller } else { other.direction == direction });
    Refusal::AlreadyAppealed.unless(!is_repeat)?;
    Refusal::AlreadyAccepted.unless(!milestone.accepted_by.contains(&caller))?;
    Refusal::WindowExpired.unless(case.window_ends_at(index).is_some_and(|end| now < end))?;
    Ok(direction)
}
