//! Who may do what, and when. The contract and the list of offered actions both ask here.

use alloy_primitives::Address;

use crate::{ActionKind, Case, Direction, Refusal, Stage, Time, ensure, limits};

/// Whether the case is in a state for the action, whoever asks.
pub(crate) fn stage_allows(case: &Case, index: usize, kind: ActionKind) -> Result<(), Refusal> {
    let stage = case.milestones[index].stage();
    let idle = !case.has_ended() && !case.has_work_in_flight();
    match (kind, stage) {
        (ActionKind::Claim | ActionKind::Leave, _) => {
            ensure(idle && case.claim.is_none(), Refusal::TaskNotOpen)
        }
        (ActionKind::Fund, _) => {
            let untouched = case.milestones.iter().all(|one| one.attempts == 0 && one.settlement.is_none());
            ensure(untouched, Refusal::FundingClosed)
        }
        (ActionKind::Release, _) => ensure(idle && case.claim.is_some(), Refusal::TaskNotClaimed),
        (ActionKind::Cancel, _) => ensure(idle, Refusal::CannotCancel),
        (ActionKind::SetTeam, _) => ensure(idle, Refusal::InvalidStateForTeam),
        (ActionKind::Tip, _) if case.last_payees().is_some() => Ok(()),
        (ActionKind::Tip, _) => Err(if case.has_ended() { Refusal::NoWorker } else { Refusal::NotFinalized }),

        (ActionKind::Submit, _) => ensure(stage == Stage::Open, Refusal::NotAcceptingProof),
        (ActionKind::Resubmit, _) => ensure(stage == Stage::Revising, Refusal::NotInRevision),
        (ActionKind::Vote, _) => ensure(stage == Stage::Heard, Refusal::NotAppealed),
        (
            ActionKind::Evaluate
            | ActionKind::WithdrawSubmission
            | ActionKind::Escalate
            | ActionKind::Reset
            | ActionKind::RefundStuck,
            _,
        ) => {
            ensure(stage != Stage::Heard || case.milestones[index].award.is_some(), Refusal::HearingOpen)?;
            ensure(stage == Stage::Submitted, Refusal::NotSubmitted)
        }

        (
            ActionKind::Finalize | ActionKind::Appeal | ActionKind::Flag | ActionKind::Agree,
            Stage::Settled,
        ) => Err(Refusal::AlreadyFinalized),
        (ActionKind::Agree, _) => ensure(case.claim.is_some(), Refusal::NoWorker),
        (ActionKind::Finalize | ActionKind::Appeal | ActionKind::Flag, Stage::Open | Stage::Submitted) => {
            Err(Refusal::NotEvaluated)
        }
        (ActionKind::Finalize | ActionKind::Appeal | ActionKind::Flag, Stage::Revising) => {
            Err(Refusal::RevisionRequired)
        }
        (ActionKind::Finalize, _) => ensure(stage == Stage::Decided, Refusal::HearingOpen),
        (ActionKind::Appeal | ActionKind::Flag, _) => {
            ensure(case.window_ends_at(index).is_some(), Refusal::AlreadyAppealed)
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
    let is_creator = caller == case.creator;
    let is_juror = case.jurors.contains(&caller);
    let in_time = !case.terms.is_past_deadline(now);
    let has_waited = opens_at(case, index, kind).is_none_or(|opens| now >= opens);
    let cancel_requested = case.claim.as_ref().is_some_and(|claim| claim.cancel_requested);
    match kind {
        ActionKind::Fund => {
            ensure(!is_juror, Refusal::JurorCannotTakePart)?;
            ensure(!is_worker && case.terms.assignee != Some(caller), Refusal::WorkerCannotFund)?;
            ensure(in_time, Refusal::DeadlinePassed)?;
            ensure(case.is_funder(caller) || case.funders.len() < limits::FUNDERS, Refusal::TooManyFunders)
        }
        ActionKind::Leave => {
            ensure(case.is_funder(caller), Refusal::OnlyFunder)?;
            ensure(!is_creator, Refusal::CreatorCannotLeave)
        }
        ActionKind::Claim => {
            ensure(!is_creator, Refusal::CreatorCannotClaim)?;
            may_work(case, caller, now)
        }
        ActionKind::Release => ensure(has_waited, Refusal::ClaimNotExpired),
        ActionKind::Cancel if is_worker && cancel_requested => Ok(()),
        ActionKind::Cancel => {
            ensure(is_creator, Refusal::OnlyCreator)?;
            ensure(!cancel_requested, Refusal::CancelAlreadyRequested)
        }
        ActionKind::SetTeam => ensure(is_worker || is_creator, Refusal::OnlyCreator),
        ActionKind::Tip => {
            let shares = case.last_payees().unwrap_or_default().iter().any(|member| member.address == caller);
            ensure(!shares, Refusal::CannotTipSelf)
        }
        ActionKind::Submit => match &case.claim {
            None => {
                ensure(!is_creator, Refusal::CreatorCannotSubmit)?;
                may_work(case, caller, now)?;
                ensure(!milestone.has_rejected(caller), Refusal::WorkerRejected)?;
                ensure(case.terms.stake_percent == 0, Refusal::InsufficientStake)
            }
            Some(claim) => {
                ensure(is_worker, Refusal::OnlyWorker)?;
                ensure(!milestone.has_rejected(caller), Refusal::WorkerRejected)?;
                // A reset renews the claim even past the deadline, since the delay was not the worker's.
                ensure(now <= claim.expires_at || in_time, Refusal::DeadlinePassed)
            }
        },
        ActionKind::Resubmit => ensure(is_worker, Refusal::OnlyWorker),
        ActionKind::WithdrawSubmission => {
            ensure(is_worker, Refusal::OnlyWorker)?;
            ensure(milestone.revisions_used < case.terms.max_revisions, Refusal::MaxRevisionsReached)
        }
        ActionKind::Evaluate => Ok(()),
        ActionKind::Escalate => {
            ensure(is_worker, Refusal::OnlyWorker)?;
            ensure(milestone.hearing.is_none(), Refusal::AlreadyEscalated)?;
            ensure(has_waited, Refusal::NotStuckYet)
        }
        ActionKind::Reset => {
            ensure(case.is_funder(caller), Refusal::OnlyFunder)?;
            ensure(has_waited, Refusal::NotStuckYet)
        }
        ActionKind::RefundStuck => {
            // The worker may too, or a vanished payer would keep the stake locked.
            ensure(case.is_party(caller), Refusal::OnlyParties)?;
            ensure(has_waited, Refusal::NotStuckYet)
        }
        ActionKind::Finalize => {
            ensure(has_waited || case.yet_to_accept(index).contains(&caller), Refusal::WindowActive)
        }
        ActionKind::Appeal => {
            ensure(case.is_party(caller), Refusal::OnlyParticipants)?;
            may_challenge(case, index, caller, now, None).map(drop)
        }
        ActionKind::Flag => {
            ensure(!is_juror, Refusal::JurorCannotTakePart)?;
            let toward = |direction| may_challenge(case, index, caller, now, direction).map(drop);
            toward(None).or_else(|refusal| toward(Some(Direction::Up)).or(Err(refusal)))
        }
        ActionKind::Vote => {
            ensure(is_juror, Refusal::NotJuror)?;
            let has_voted = milestone.open_hearing().is_some_and(|open| open.has_voted(caller));
            ensure(!has_voted, Refusal::AlreadyVoted)
        }
        ActionKind::Agree => ensure(case.is_party(caller), Refusal::OnlyParties),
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
    ensure(case.terms.assignee.is_none_or(|assignee| assignee == caller), Refusal::OnlyWorker)?;
    ensure(!case.is_funder(caller), Refusal::FunderCannotWork)?;
    ensure(!case.jurors.contains(&caller), Refusal::JurorCannotTakePart)?;
    ensure(case.has_work_for(caller), Refusal::WorkerRejected)?;
    ensure(!case.terms.is_past_deadline(now), Refusal::DeadlinePassed)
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
    ensure(payout != if direction == Direction::Up { 100 } else { 0 }, Refusal::NothingToGain)?;
    // Nobody's challenge stands in for a party's, or an opponent could plant a weak one to keep their grounds out.
    let mut challenges = milestone.hearing.iter().flat_map(|hearing| &hearing.challenges);
    let is_repeat = challenges
        .any(|other| if case.is_party(caller) { other.by == caller } else { other.direction == direction });
    ensure(!is_repeat, Refusal::AlreadyAppealed)?;
    ensure(!milestone.accepted_by.contains(&caller), Refusal::AlreadyAccepted)?;
    ensure(case.window_ends_at(index).is_some_and(|end| now < end), Refusal::WindowExpired)?;
    Ok(direction)
}
