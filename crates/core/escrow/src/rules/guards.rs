//! Who may do what, and when. The contract and the list of offered actions both ask here.

use alloc::vec::Vec;

use alloy_primitives::Address;

use super::{Focus, State};
use crate::{
    ActionKind, Basis, Direction, EndReason, Entry, Hearing, Milestone, Refusal, Time, ensure, limits,
};

impl State<'_> {
    /// Whether this caller may take the action now, given that it fits.
    pub(crate) fn may(&self, kind: ActionKind, focus: &Focus, caller: Address) -> Result<(), Refusal> {
        let (case, now) = (&self.case, self.now);
        let is_creator = caller == case.creator;
        match kind {
            ActionKind::Fund => {
                ensure(!case.jurors.contains(&caller), Refusal::JurorCannotTakePart)?;
                let has_entered = |index: usize| {
                    case.milestones[index].race.live > 0 && self.live_entry_of(index, caller).is_some()
                };
                let is_working = case.terms.assignee == Some(caller)
                    || self.running_claim(caller).is_some()
                    || (!case.is_funder(caller) && (0..case.milestones.len()).any(has_entered));
                ensure(!is_working, Refusal::WorkerCannotFund)?;
                self.takes_newcomers()?;
                ensure(
                    case.is_funder(caller) || case.funders.len() < limits::FUNDERS,
                    Refusal::TooManyFunders,
                )
            }
            ActionKind::Leave => {
                let funder = case.funder(caller).ok_or(Refusal::OnlyFunder)?;
                ensure(!is_creator, Refusal::CreatorCannotLeave)?;
                ensure(
                    funder.leaves_at.is_none() || self.may_take_share(funder),
                    Refusal::LeaveAlreadyRequested,
                )
            }
            ActionKind::Claim => {
                ensure(!is_creator, Refusal::CreatorCannotClaim)?;
                self.may_work(caller)?;
                // A claim whose stake was forfeited can be staked again.
                let is_whole =
                    self.running_claim(caller).is_some_and(|it| it.stake > 0 || case.required_stake() == 0);
                ensure(!is_whole, Refusal::AlreadyClaimed)?;
                ensure(!self.is_held_against(Some(caller)), Refusal::TaskNotOpen)?;
                self.takes_newcomers()
            }
            ActionKind::Drop => ensure(
                self.running_claim(caller).ok_or(Refusal::NoClaim)?.entries == 0,
                Refusal::ClaimHasEntries,
            ),
            ActionKind::Release => {
                let has_lapsed =
                    self.claims_in_reach(caller).iter().any(|claim| !case.is_running(claim, now));
                ensure(self.has_closed_hearing || has_lapsed, Refusal::ClaimNotExpired)
            }
            ActionKind::Cancel if case.cancellation(now).is_none() => {
                ensure(is_creator, Refusal::OnlyCreator)
            }
            ActionKind::Cancel => {
                let can_agree = self.running_claim(caller).is_some_and(|claim| claim.entries == 0);
                ensure(can_agree || self.is_refund_due(), Refusal::CancelAlreadyRequested)
            }
            ActionKind::Extend => {
                ensure(is_creator, Refusal::OnlyCreator)?;
                // Rivals can be heard in a closing case, so one that closed again and again could hold pay up for ever.
                let is_contested = |it: &Milestone| {
                    (it.race.live > 1 && self.is_payment_due(it))
                        || (it.race.live > 0 && self.is_award_due(it))
                };
                ensure(
                    !case.terms.is_past_deadline(now) || !case.unsettled().any(is_contested),
                    Refusal::PayBeforeExtending,
                )
            }
            ActionKind::ExtendMilestone => ensure(is_creator, Refusal::OnlyCreator),
            ActionKind::Amend => self.may_amend(caller),
            ActionKind::SetTeam => match self.running_claim(caller) {
                Some(claim) => ensure(claim.entries == 0, Refusal::InvalidStateForTeam),
                None if case.terms.assignee == Some(caller) => Err(Refusal::NoClaim),
                None => ensure(is_creator, Refusal::OnlyCreator),
            },
            ActionKind::Tip => {
                ensure(case.last_payees.iter().all(|member| member.address != caller), Refusal::CannotTipSelf)
            }
            ActionKind::Submit => {
                ensure(!self.is_late(focus.index), Refusal::MilestoneLate)?;
                self.may_submit(focus, caller)
            }
            ActionKind::Agree => {
                ensure(case.is_funder(caller) || focus.payee == Some(caller), Refusal::OnlyParties)
            }
            ActionKind::Award => {
                ensure(case.is_funder(caller), Refusal::OnlyFunder)?;
                ensure(
                    focus.entry.as_ref().is_none_or(|it| !it.is_live() || it.percent() < 100),
                    Refusal::AwardTooLow,
                )
            }
            _ => self.may_on_entry(
                kind,
                focus.entry.as_ref().ok_or(Refusal::EntryNotFound)?,
                focus.payee,
                caller,
            ),
        }
    }

    fn may_on_entry(
        &self,
        kind: ActionKind,
        entry: &Entry,
        payee: Option<Address>,
        caller: Address,
    ) -> Result<(), Refusal> {
        let (case, now) = (&self.case, self.now);
        let (is_payee, is_funder) = (payee == Some(caller), case.is_funder(caller));
        let has_waited = self.stuck_until(kind, entry).is_none_or(|until| now >= until);
        match kind {
            ActionKind::Resubmit => ensure(is_payee, Refusal::OnlyWorker),
            ActionKind::WithdrawSubmission => {
                ensure(is_payee, Refusal::OnlyWorker)?;
                // Unread, it may be another author's work, which could not be entered beside it. But a stake must
                // not have to wait for the forge.
                let is_unread = case.terms.is_merge_bounty() && !entry.is_pinned;
                ensure(!is_unread || case.required_stake() > 0, Refusal::NotPinned)?;
                // The milestone has paid the jurors, and would pay them again for each new entry of the same work.
                let is_ruled = entry.payout.is_some_and(|it| it.basis == Basis::Jurors && it.percent > 0);
                ensure(!is_ruled, Refusal::RulingStays)?;
                // It would start the next one's window again, which only a cancellation puts an end to.
                let milestone = &case.milestones[entry.index()];
                let leads_others =
                    milestone.front_runner() == Some(entry.number) && milestone.race.paying > 1;
                ensure(!leads_others || case.canceled.is_some(), Refusal::FrontRunnerStays)
            }
            ActionKind::Evaluate => ensure(now <= case.verdicts_end(), Refusal::VerdictsEnded),
            ActionKind::Escalate => {
                ensure(is_payee, Refusal::OnlyWorker)?;
                ensure(entry.is_pinned, Refusal::NotPinned)?;
                ensure(entry.hearing.is_none(), Refusal::AlreadyEscalated)?;
                ensure(now <= case.verdicts_end(), Refusal::VerdictsEnded)?;
                ensure(!self.is_shut_out(entry), Refusal::PaymentDue)?;
                ensure(has_waited, Refusal::NotStuckYet)
            }
            ActionKind::Reset => {
                ensure(caller == case.creator, Refusal::OnlyCreator)?;
                ensure(has_waited, Refusal::NotStuckYet)
            }
            ActionKind::RefundStuck => {
                // The worker may too, or a vanished payer would keep the stake locked. Anyone can become a co-funder.
                ensure(caller == case.creator || is_payee, Refusal::OnlyCreator)?;
                ensure(has_waited, Refusal::NotStuckYet)
            }
            ActionKind::Finalize => self.finalizing(entry, caller).map(drop),
            ActionKind::Appeal => {
                ensure(is_funder || is_payee, Refusal::OnlyParticipants)?;
                self.may_challenge(entry, payee, caller, None).map(drop)
            }
            ActionKind::Flag => {
                ensure(is_payee || !case.jurors.contains(&caller), Refusal::JurorCannotTakePart)?;
                let toward = |direction| self.may_challenge(entry, payee, caller, direction).map(drop);
                toward(None).or_else(|refusal| toward(Some(Direction::Up)).or(Err(refusal)))
            }
            ActionKind::Answer | ActionKind::Draw | ActionKind::Vote => {
                self.may_in_hearing(kind, entry.open_hearing().ok_or(Refusal::NotAppealed)?, payee, caller)
            }
            _ => Ok(()),
        }
    }

    /// The first moment of an action that is for an entry with no verdict.
    fn stuck_until(&self, kind: ActionKind, entry: &Entry) -> Option<Time> {
        let wait = match kind {
            // No verdict can come without a merge, so its author need not wait for one.
            ActionKind::Escalate if self.case.terms.is_merge_bounty() && entry.merge.is_none() => 0,
            // Work can come so late in a closing case, a funder's notice or a rival's wait, that the whole wait would outlast its chance.
            ActionKind::Escalate => {
                let milestone = &self.case.milestones[entry.index()];
                let rivals_end = self.case.entries_end(milestone).unwrap_or(Time::MAX);
                let award_due = milestone.award.map_or(Time::MAX, |award| award.due());
                let mut end = if entry.merge.is_none() { rivals_end.min(award_due) } else { Time::MAX };
                for last in
                    self.case.funders.iter().filter_map(|it| Some(it.leaves_at? + limits::VERDICT_TIME))
                {
                    end = if last >= entry.stuck_since() { end.min(last) } else { end };
                }
                let latest =
                    end.min(self.case.verdicts_end()) - (limits::VERDICT_TIME - limits::ESCALATE_AFTER);
                limits::ESCALATE_AFTER.min(latest.saturating_sub(entry.stuck_since()))
            }
            ActionKind::Reset => limits::RESET_AFTER,
            ActionKind::RefundStuck => limits::REFUND_AFTER,
            _ => return None,
        };
        Some(entry.stuck_since() + wait)
    }

    /// The moments at which time alone may let a refused action through.
    pub(crate) fn turning_points(&self, kind: ActionKind, focus: &Focus, caller: Address) -> Vec<Time> {
        let (case, milestone) = (&self.case, &self.case.milestones[focus.index]);
        let times = match (kind, &focus.entry) {
            (ActionKind::Release, _) => {
                return self
                    .claims_in_reach(caller)
                    .iter()
                    .map(|it| case.claim_end(it.expires_at) + 1)
                    .collect();
            }
            (ActionKind::Claim, _) => [case.holder.map(|holder| holder.until + 1), None, None, None, None],
            (ActionKind::Cancel, _) => [case.refund_due(self.now), None, None, None, None],
            (ActionKind::Leave, _) => {
                let unclaimed_from = Some(case.claim_end(case.claims_end) + 1);
                [
                    case.funder(caller).and_then(|funder| case.leave_due(funder)),
                    unclaimed_from,
                    case.unsettled().filter_map(|it| Some(it.award?.binds_until())).max(),
                    case.funder(caller).and_then(|it| Some(it.leaves_at? + limits::BOUND_SHARE_TIME)),
                    None,
                ]
            }
            (ActionKind::Draw, Some(entry)) => [
                entry.hearing.as_ref().and_then(Hearing::next_draw).map(|next| next.opens_at),
                None,
                None,
                None,
                None,
            ],
            (ActionKind::Finalize, Some(entry)) => [
                case.window_ends_at(entry),
                case.payment_due(milestone),
                milestone
                    .award
                    .map(|award| if self.now < award.due() { award.due() } else { award.lapses_at() }),
                case.closed_until(entry),
                entry.hold.as_ref().map(|hold| hold.until),
            ],
            (_, entry) => {
                [entry.as_ref().and_then(|entry| self.stuck_until(kind, entry)), None, None, None, None]
            }
        };
        times.into_iter().flatten().collect()
    }

    pub(super) fn takes_newcomers(&self) -> Result<(), Refusal> {
        ensure(!self.case.terms.is_past_deadline(self.now), Refusal::DeadlinePassed)?;
        ensure(self.case.canceled.is_none(), Refusal::CaseClosing)
    }

    /// Whether the due date keeps a new entry out. Work that a reset or an outage ended was in time, and may be
    /// entered again, or a funder could reset it after the date and leave with it.
    pub(crate) fn is_late(&self, index: usize) -> bool {
        let was_cut_short =
            |it: Entry| it.has_ended_as(EndReason::Stuck) || it.has_ended_as(EndReason::Voided);
        self.case.terms.milestones[index].due.is_some_and(|due| self.now > due)
            && !self.case.milestones[index].latest.and_then(|it| self.entry(it)).is_some_and(was_cut_short)
    }

    pub(super) fn may_work(&self, caller: Address) -> Result<(), Refusal> {
        ensure(self.case.terms.assignee.is_none_or(|assignee| assignee == caller), Refusal::OnlyWorker)?;
        ensure(!self.case.is_funder(caller), Refusal::FunderCannotWork)?;
        ensure(!self.case.jurors.contains(&caller), Refusal::JurorCannotTakePart)
    }

    /// Whether someone else's stake keeps this worker's unmerged work out.
    pub(super) fn is_held_against(&self, worker: Option<Address>) -> bool {
        self.case.holder.is_some_and(|holder| Some(holder.worker) != worker && self.now <= holder.until)
    }

    pub(super) fn is_payment_due(&self, milestone: &Milestone) -> bool {
        self.case.payment_due(milestone).is_some_and(|due| self.now >= due)
    }

    pub(super) fn is_award_due(&self, milestone: &Milestone) -> bool {
        milestone.award.is_some_and(|award| self.now >= award.due())
    }

    /// Whether another entry's payment is due. A hearing opened after that could put it off without end.
    pub(super) fn is_shut_out(&self, entry: &Entry) -> bool {
        let milestone = &self.case.milestones[entry.index()];
        let is_closing = self.case.cancellation(self.now).is_some();
        // A closing case gives no later chance, since its windows do not start again after the last verdict.
        if milestone.front_runner() == Some(entry.number) || is_closing {
            return false;
        }
        if entry.merge.is_none() {
            // The front-runner's award holds its payment up, and that wait is the rivals' time.
            let is_held_up = milestone.award.is_some_and(|it| Some(it.entry) == milestone.front_runner());
            return (self.is_payment_due(milestone) && !is_held_up) || self.is_award_due(milestone);
        }
        // Merged work keeps its chance while something else holds that payment up and could use up its time. Each
        // of these ends by itself.
        let is_heard = |number| self.entry(number).is_some_and(|front| front.open_hearing().is_some());
        self.is_payment_due(milestone)
            && milestone.front_runners_agreement().is_none_or(|it| self.now >= it.rivals_heard_by())
            && !milestone.front_runner().is_some_and(is_heard)
    }
}
