//! Who may do what, and when. The contract and the list of offered actions both ask here.

use alloc::vec::Vec;

use alloy_primitives::Address;

use super::State;
use crate::{
    ActionKind, Direction, EndReason, Entry, EntryNumber, EvidenceKind, Refusal, Scope, Stage, Time, ensure,
    limits,
};

/// What an action is done to.
#[derive(Default)]
pub(crate) struct Focus {
    /// 0 for an action on the whole case.
    pub(crate) index: usize,
    pub(crate) entry: Option<Entry>,
    /// The entry's, or else the hired worker.
    pub(crate) payee: Option<Address>,
}

impl State<'_> {
    pub(crate) fn focus_on(&self, index: usize, entry: Option<Entry>) -> Focus {
        let payee = entry.as_ref().map_or(self.case.terms.assignee, |entry| self.payee(entry));
        Focus { index, entry, payee }
    }

    /// Finds what a call means by these numbers, or by leaving them out.
    pub(crate) fn focus(
        &self,
        kind: ActionKind,
        milestone: Option<u32>,
        entry: Option<EntryNumber>,
        caller: Address,
    ) -> Result<Focus, Refusal> {
        match (kind.scope(), entry) {
            (Scope::Case, _) => Ok(Focus::default()),
            (Scope::Milestone, _) => Ok(self.focus_on(self.case.index_of(milestone)?, None)),
            (Scope::Entry, None) => self.likeliest(kind, self.case.index_of(milestone)?, caller),
            (Scope::Entry, Some(number)) => {
                let entry =
                    self.entry(number).filter(|entry| milestone.is_none_or(|it| it == entry.milestone));
                entry.map(|entry| self.focus_on(entry.index(), Some(entry))).ok_or(Refusal::EntryNotFound)
            }
        }
    }

    /// The first that the action fits of the caller's entry, the front-runner and the latest.
    fn likeliest(&self, kind: ActionKind, index: usize, caller: Address) -> Result<Focus, Refusal> {
        let milestone = &self.case.milestones[index];
        let own = self.own_entry(index, caller).map(|entry| entry.number);
        // A stranger could slip an entry in ahead of a call that gives money away.
        let is_unclear = match kind {
            ActionKind::Agree | ActionKind::Award => milestone.race.live > 1,
            ActionKind::Vote => milestone.race.hearings > 1,
            _ => false,
        };
        ensure(!is_unclear || self.live_entry_of(index, caller).is_some(), Refusal::EntryRequired)?;
        let (mut fallback, mut tried) = (None, Vec::new());
        for number in [
            own,
            milestone.award.map(|award| award.entry),
            milestone.front_runner(),
            milestone.lead.first_hearing.map(|hearing| hearing.entry),
            milestone.race.only_entry(),
            milestone.settlement.and_then(|settlement| settlement.entry),
            milestone.latest,
        ] {
            let Some(number) = number.filter(|number| !tried.contains(number)) else { continue };
            tried.push(number);
            let is_due_pay = |entry: &Entry| kind == ActionKind::Finalize && self.is_owed(entry);
            let Some(entry) = self.entry(number).filter(|entry| entry.is_live() || is_due_pay(entry)) else {
                continue;
            };
            let focus = self.focus_on(index, Some(entry));
            if self.fits(kind, &focus, caller).is_ok() {
                return Ok(focus);
            }
            fallback.get_or_insert(focus);
        }
        Ok(fallback.unwrap_or_else(|| self.focus_on(index, None)))
    }

    /// Whether pay is held for the entry, or an award waits for it.
    fn is_owed(&self, entry: &Entry) -> bool {
        let award = self.case.milestones[entry.index()].award;
        entry.hold.is_some() || award.is_some_and(|award| award.entry == entry.number)
    }

    /// Whether the case is in a state for the action. One that does not fit is not offered to anyone.
    pub(crate) fn fits(&self, kind: ActionKind, focus: &Focus, caller: Address) -> Result<(), Refusal> {
        let (case, milestone) = (&self.case, &self.case.milestones[focus.index]);
        let is_on = !case.has_ended();
        match kind {
            ActionKind::Claim | ActionKind::Leave | ActionKind::Amend => ensure(is_on, Refusal::TaskNotOpen),
            ActionKind::Drop => ensure(is_on && case.open_claims > 0, Refusal::NoClaim),
            ActionKind::Fund => ensure(is_on && !case.owes_pay(), Refusal::FundingClosed),
            ActionKind::SetTeam => ensure(is_on, Refusal::InvalidStateForTeam),
            ActionKind::Cancel => ensure(is_on, Refusal::CannotCancel),
            ActionKind::Extend => {
                ensure(is_on, Refusal::TaskNotOpen)?;
                let is_hired = case.terms.is_hire() && case.holder.is_some();
                ensure(case.terms.deadline.is_some() || is_hired, Refusal::NoDeadline)
            }
            ActionKind::Release => {
                let could_lapse =
                    self.claims_in_reach(caller).iter().any(|claim| claim.entries == 0 || !is_on);
                ensure(self.has_closed_hearing || could_lapse, Refusal::TaskNotClaimed)
            }
            ActionKind::Tip if !case.last_payees.is_empty() => Ok(()),
            ActionKind::Tip => Err(if is_on { Refusal::NotFinalized } else { Refusal::NoWorker }),
            ActionKind::Submit => {
                let is_taken = case.terms.is_hire() && milestone.race.live > 0;
                ensure(milestone.settlement.is_none() && !is_taken, Refusal::NotAcceptingProof)
            }
            _ => self.entry_fits(kind, focus),
        }
    }

    fn entry_fits(&self, kind: ActionKind, focus: &Focus) -> Result<(), Refusal> {
        use ActionKind::{Agree, Appeal, Award, Finalize, Flag, Record, RefundStuck, Reset, Resubmit, Vote};
        let (terms, milestone) = (&self.case.terms, &self.case.milestones[focus.index]);
        let is_settled = milestone.settlement.is_some();
        if let (Finalize, Some(entry)) = (kind, &focus.entry) {
            let frees_claim =
                is_settled && entry.is_live() && entry.claimant.is_some() && !self.case.has_ended();
            let may_be_ended = !is_settled && entry.stage() == Stage::Submitted && entry.closed_at.is_some();
            if frees_claim || may_be_ended || self.is_owed(entry) {
                return Ok(());
            }
        }
        ensure(
            !is_settled || !matches!(kind, Finalize | Appeal | Flag | Agree | Award),
            Refusal::AlreadyFinalized,
        )?;
        let entry = focus.entry.as_ref().filter(|_| !is_settled);
        let stage = entry.map(Entry::stage);
        match (kind, entry) {
            (Agree | Award, Some(entry)) => {
                ensure(!entry.has_ended_as(EndReason::Paid), Refusal::EntryEnded)?;
                // A hire's next entry takes the place of one that has ended.
                ensure(entry.is_live() || !terms.is_hire() || milestone.race.live == 0, Refusal::EntryEnded)?;
                ensure(entry.is_pinned || (terms.is_hire() && kind == Agree), Refusal::NotPinned)?;
                ensure(milestone.award.is_none(), Refusal::AwardWaiting)
            }
            (Agree, None) => {
                let is_hired = terms.assignee.is_some_and(|worker| self.running_claim(worker).is_some());
                ensure(is_hired, Refusal::NoWorker)
            }
            (Award, None) => {
                ensure(!terms.is_hire() && terms.evidence == EvidenceKind::Pull, Refusal::EntryNotFound)?;
                ensure(milestone.award.is_none(), Refusal::AwardWaiting)
            }
            _ if stage == Some(Stage::Ended) => Err(Refusal::EntryEnded),
            (Resubmit, _) => ensure(stage == Some(Stage::Revising), Refusal::NotInRevision),
            (Vote, _) => ensure(stage == Some(Stage::Heard), Refusal::NotAppealed),
            (Finalize | Appeal | Flag, _) => match (stage, entry) {
                (Some(Stage::Revising), _) => Err(Refusal::RevisionRequired),
                (Some(Stage::Heard), _) if kind == Finalize => Err(Refusal::HearingOpen),
                (Some(Stage::Decided | Stage::Heard), Some(entry)) => ensure(
                    kind == Finalize || self.case.window_ends_at(entry).is_some(),
                    Refusal::AlreadyAppealed,
                ),
                _ => Err(Refusal::NotEvaluated),
            },
            (_, None) => Err(Refusal::NotSubmitted),
            (Record, Some(entry)) => {
                let is_followed =
                    entry.pull.is_some() && (terms.must_be_merged || !terms.repository.is_empty());
                ensure(is_followed || !entry.is_pinned, Refusal::NothingToRecord)
            }
            (ActionKind::WithdrawSubmission, Some(entry)) => {
                ensure(stage != Some(Stage::Heard), Refusal::HearingOpen)?;
                // Otherwise a hired worker could try for a better verdict without end.
                ensure(entry.percent() == 0 || !terms.is_hire(), Refusal::NotSubmitted)
            }
            (_, Some(entry)) => {
                ensure(terms.is_hire() || !matches!(kind, Reset | RefundStuck), Refusal::OnlyInHire)?;
                ensure(stage != Some(Stage::Heard) || entry.payout.is_some(), Refusal::HearingOpen)?;
                ensure(stage == Some(Stage::Submitted), Refusal::NotSubmitted)
            }
        }
    }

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
            ActionKind::Extend => ensure(is_creator, Refusal::OnlyCreator),
            ActionKind::Amend => self.may_amend(caller),
            ActionKind::SetTeam => match self.running_claim(caller) {
                Some(claim) => ensure(claim.entries == 0, Refusal::InvalidStateForTeam),
                None => ensure(is_creator, Refusal::OnlyCreator),
            },
            ActionKind::Tip => {
                ensure(case.last_payees.iter().all(|member| member.address != caller), Refusal::CannotTipSelf)
            }
            ActionKind::Submit => self.may_submit(focus.index, caller),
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
            ActionKind::Resubmit | ActionKind::WithdrawSubmission => ensure(is_payee, Refusal::OnlyWorker),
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
                ensure(is_funder, Refusal::OnlyFunder)?;
                ensure(has_waited, Refusal::NotStuckYet)
            }
            ActionKind::RefundStuck => {
                // The worker may too, or a vanished payer would keep the stake locked.
                ensure(is_funder || is_payee, Refusal::OnlyParties)?;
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
            ActionKind::Vote => {
                ensure(case.jurors.contains(&caller), Refusal::NotJuror)?;
                // Nobody can be kept from writing a pull request, so a juror may turn out to be its payee.
                ensure(!is_payee, Refusal::JurorCannotTakePart)?;
                ensure(entry.open_hearing().is_none_or(|open| !open.has_voted(caller)), Refusal::AlreadyVoted)
            }
            _ => Ok(()),
        }
    }

    /// The first moment of an action that is for an entry with no verdict.
    fn stuck_until(&self, kind: ActionKind, entry: &Entry) -> Option<Time> {
        let wait = match kind {
            // No verdict can come without a merge, so its author need not wait for one.
            ActionKind::Escalate if self.case.terms.is_merge_bounty() && entry.merge.is_none() => 0,
            ActionKind::Escalate => limits::ESCALATE_AFTER,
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
                    None,
                    None,
                    None,
                ]
            }
            (ActionKind::Finalize, Some(entry)) => [
                case.window_ends_at(entry),
                case.payment_due(milestone),
                milestone.award.map(|award| award.due()),
                entry.closed_at.map(|at| at + limits::CLOSED_TIME),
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

    pub(super) fn may_work(&self, caller: Address) -> Result<(), Refusal> {
        ensure(self.case.terms.assignee.is_none_or(|assignee| assignee == caller), Refusal::OnlyWorker)?;
        ensure(!self.case.is_funder(caller), Refusal::FunderCannotWork)?;
        ensure(!self.case.jurors.contains(&caller), Refusal::JurorCannotTakePart)
    }

    /// Whether someone else's stake keeps this worker's unmerged work out.
    pub(super) fn is_held_against(&self, worker: Option<Address>) -> bool {
        self.case.holder.is_some_and(|holder| Some(holder.worker) != worker && self.now <= holder.until)
    }

    /// Whether another entry's payment is due. A hearing opened after that could put it off without end.
    pub(super) fn is_shut_out(&self, entry: &Entry) -> bool {
        let milestone = &self.case.milestones[entry.index()];
        let is_ahead = milestone.front_runner() == Some(entry.number);
        let by_front_runner = self.case.payment_due(milestone).is_some_and(|due| self.now >= due);
        let by_award = milestone.award.is_some_and(|award| self.now >= award.due()) && entry.merge.is_none();
        !is_ahead && (by_front_runner || by_award)
    }
}
