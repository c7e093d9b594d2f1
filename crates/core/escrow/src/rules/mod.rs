//! What each action does to a case. `guards` decides whether it may; the other modules carry it out.

mod claims;
mod disputes;
mod funding;
pub(crate) mod guards;
mod lapses;
mod settlement;
mod submissions;

use crate::effects::Effects;
use crate::{Action, Case, Context, EventKind, Milestone, Outcome, Purpose, Refusal, Store, Validators, Wei};

/// One action on a copy of a case. Nothing is stored until it has succeeded.
pub(crate) struct Transition<'a> {
    case: Case,
    /// The milestone acted on; 0 for an action on the whole case.
    index: usize,
    /// Its value shrinks as the action takes from it.
    context: Context,
    effects: Effects,
    store: &'a dyn Store,
    validators: &'a mut dyn Validators,
}

impl<'a> Transition<'a> {
    pub(crate) fn new(
        case: Case,
        index: usize,
        context: Context,
        store: &'a dyn Store,
        validators: &'a mut dyn Validators,
    ) -> Self {
        Self { case, index, context, effects: Effects::default(), store, validators }
    }

    pub(crate) fn play(&mut self, action: Action) -> Result<Outcome, Refusal> {
        let Context { caller, now, .. } = self.context;
        self.case.catch_up(now, &mut self.effects);
        // Every action sees a lapsed claim as gone. For two of them, ending it may be all there is to do.
        if self.case.claim_has_lapsed(now) {
            self.case.lapse_claim(now, &mut self.effects);
            if action == Action::Release || (action == Action::Cancel && self.case.has_ended()) {
                return Ok(Outcome::Done);
            }
        }
        guards::stage_allows(&self.case, self.index, action.kind())?;
        guards::caller_may(&self.case, self.index, action.kind(), caller, now)?;
        match action {
            Action::Fund => self.fund()?,
            Action::Leave => self.leave(),
            Action::Tip => self.tip()?,
            Action::Claim => self.claim()?,
            Action::Release => return Err(Refusal::ClaimNotExpired),
            Action::Cancel => self.cancel(),
            Action::SetTeam(team) => self.set_team(team)?,
            Action::Submit(proof) => self.submit(&proof)?,
            Action::Resubmit(proof) => self.resubmit(&proof)?,
            Action::WithdrawSubmission => self.withdraw_submission(),
            Action::Evaluate => return self.evaluate(),
            Action::Reset => self.reset(),
            Action::RefundStuck => self.refund_stuck(),
            Action::Finalize => self.finalize(),
            Action::Agree { payout } => self.agree(payout)?,
            Action::Appeal { grounds } => self.challenge(&grounds, None)?,
            Action::Flag { grounds, direction } => self.challenge(&grounds, direction)?,
            Action::Escalate { grounds } => self.escalate(&grounds)?,
            Action::Vote { payout, reason } => self.vote(payout, &reason)?,
        }
        Ok(Outcome::Done)
    }

    /// The changed case, with the value that the action did not take credited back.
    pub(crate) fn finish(mut self) -> (Case, Effects) {
        self.effects.pay(self.context.caller, self.context.value, Purpose::Change);
        (self.case, self.effects)
    }

    fn take_value(&mut self, amount: Wei, if_short: Refusal) -> Result<Wei, Refusal> {
        self.context.value = self.context.value.checked_sub(amount).ok_or(if_short)?;
        Ok(amount)
    }

    fn milestone(&mut self) -> &mut Milestone {
        &mut self.case.milestones[self.index]
    }

    fn log_on_case(&mut self, kind: EventKind) {
        self.case.log(kind, self.context.now, Some(self.context.caller), None);
    }

    fn log_on_milestone(&mut self, kind: EventKind) {
        self.case.log(kind, self.context.now, Some(self.context.caller), Some(self.index));
    }
}
