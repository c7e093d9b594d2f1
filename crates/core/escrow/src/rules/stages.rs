//! Which actions fit the state of a case, whoever asks.

use alloy_primitives::Address;

use super::{Focus, State};
use crate::{ActionKind, EndReason, Entry, EvidenceKind, Hearing, Refusal, Stage, ensure};

impl State<'_> {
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
            ActionKind::ExtendMilestone => {
                ensure(milestone.settlement.is_none(), Refusal::AlreadyFinalized)?;
                ensure(case.terms.milestones[focus.index].due.is_some(), Refusal::NoDueDate)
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
        use ActionKind::{
            Agree, Answer, Appeal, Award, Draw, Finalize, Flag, Record, RefundStuck, Reset, Resubmit, Vote,
        };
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
        let (stage, hearing) = (entry.map(Entry::stage), entry.and_then(Entry::open_hearing));
        match (kind, entry) {
            (Agree | Award, Some(entry)) => {
                ensure(!entry.has_ended_as(EndReason::Paid), Refusal::EntryEnded)?;
                // A hire's next entry takes the place of one that has ended, and an amendment can leave others' behind.
                let is_hires_work = milestone.latest == Some(entry.number) && focus.payee == terms.assignee;
                ensure(entry.is_live() || !terms.is_hire() || is_hires_work, Refusal::EntryEnded)?;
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
            (Answer | Vote, _) => ensure(hearing.is_some(), Refusal::NotAppealed),
            (Draw, _) => {
                let hearing = hearing.ok_or(Refusal::NotAppealed)?;
                let is_in_time = self.now <= hearing.draws_end();
                ensure(is_in_time && hearing.needed_draw().is_some(), Refusal::NothingToDraw)
            }
            (Finalize | Appeal | Flag, _) => match (stage, entry) {
                (Some(Stage::Revising), _) => Err(Refusal::RevisionRequired),
                (Some(Stage::Heard), _) if kind == Finalize => {
                    ensure(hearing.and_then(Hearing::majority).is_some(), Refusal::HearingOpen)
                }
                (Some(Stage::Decided | Stage::Heard), Some(entry)) => ensure(
                    kind == Finalize || self.case.window_ends_at(entry).is_some(),
                    Refusal::AlreadyAppealed,
                ),
                _ => Err(Refusal::NotEvaluated),
            },
            (_, None) => Err(Refusal::NotSubmitted),
            (Record, Some(entry)) => {
                let is_followed = entry.pull.is_some() && terms.counts_merges();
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
}
