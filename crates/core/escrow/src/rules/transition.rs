//! One call on one case, with what only the contract has: its storage, its validators and the call's value.

use alloy_primitives::Address;

use super::effects::Subject;
use super::{Focus, State};
use crate::storage::Writes;
use crate::{
    Act, Action, ActionKind, Entry, Outcome, Place, Purpose, Purse, Refusal, Store, Validators, Wei, ensure,
    limits,
};

pub(crate) struct Transition<'a> {
    pub(crate) state: State<'a>,
    pub(crate) caller: Address,
    /// It shrinks as the action takes from it.
    pub(crate) value: Wei,
    pub(crate) store: &'a dyn Store,
    pub(crate) validators: &'a mut dyn Validators,
    pub(crate) writes: Writes,
}

impl Transition<'_> {
    pub(crate) fn play(&mut self, act: Act) -> Result<Outcome, Refusal> {
        use ActionKind::{Cancel, Finalize, Leave, Release};
        let kind = act.action.kind();
        ensure(act.revision.is_none_or(|seen| seen == self.state.case.revision), Refusal::TermsChanged)?;
        if !self.state.catch_up(limits::HEARINGS_A_CALL) {
            // What follows could turn on a hearing that is still to be closed, so this call only gets nearer to it.
            ensure(matches!(kind, Release | Finalize | Cancel | Leave), Refusal::HearingsToClose)?;
            if !self.state.only_fixes_a_date(kind, self.caller) {
                return Ok(Outcome::Done);
            }
        }
        let focus = match &act.action {
            Action::Award { url, .. } if !url.is_empty() => self.focus_on_link(&act, url)?,
            Action::Submit(proof) => self.focus_on_work(&act, &proof.url)?,
            _ => self.state.focus(kind, act.milestone, act.entry, self.caller)?,
        };
        self.state.fits(kind, &focus, self.caller)?;
        self.state.may(kind, &focus, self.caller)?;
        let outcome = self.carry_out(act.action, focus)?;
        self.bar_what_jurors_decided();
        // Past the deadline, the first consent to a later one must not complete the cancellation.
        if kind != ActionKind::Amend {
            self.state.wind_up(self.caller);
        }
        Ok(outcome)
    }

    fn carry_out(
        &mut self,
        action: Action,
        Focus { index, entry, payee }: Focus,
    ) -> Result<Outcome, Refusal> {
        let caller = self.caller;
        let named = |entry: Option<Entry>| entry.ok_or(Refusal::EntryNotFound);
        match action {
            Action::Fund => self.fund()?,
            Action::Leave => self.state.leave(caller),
            Action::Tip => self.tip()?,
            Action::Claim => self.claim()?,
            Action::Drop => self.state.drop_claim(caller),
            Action::Release => self.state.release_claims(caller),
            Action::SetTeam(team) => self.state.set_team(caller, team)?,
            Action::Cancel => self.state.cancel(caller),
            Action::Amend(terms) => self.amend(*terms)?,
            Action::Extend { deadline } => self.state.extend(deadline)?,
            Action::ExtendMilestone { due } => self.state.extend_milestone(index, due)?,
            Action::Submit(proof) => self.submit(&Focus { index, entry, payee }, &proof)?,
            Action::Resubmit(proof) => self.resubmit(named(entry)?, &proof)?,
            Action::WithdrawSubmission => self.state.withdraw_entry(named(entry)?),
            Action::Record => return self.record(named(entry)?),
            Action::Evaluate => return self.evaluate(named(entry)?),
            Action::Reset => self.state.reset(named(entry)?),
            Action::RefundStuck => self.state.refund_stuck(named(entry)?),
            Action::Finalize => self.state.finalize(named(entry)?, caller)?,
            Action::Agree { payout } => self.state.propose(index, entry, caller, payout, false)?,
            Action::Award { url, percent } => self.award(index, entry, &url, percent)?,
            Action::Appeal { grounds } => self.challenge(named(entry)?, payee, &grounds, None)?,
            Action::Flag { grounds, direction } => {
                self.challenge(named(entry)?, payee, &grounds, direction)?
            }
            Action::Escalate { grounds } => self.escalate(named(entry)?, &grounds)?,
            Action::Answer { text } => self.answer(named(entry)?, &text)?,
            Action::Draw => self.draw(named(entry)?)?,
            Action::Vote { payout, reason } => self.vote(named(entry)?, payout, &reason)?,
        }
        Ok(Outcome::Done)
    }

    /// Moves part of the call's value into the contract.
    pub(crate) fn take_value(
        &mut self,
        subject: Subject,
        kind: Purpose,
        amount: Wei,
        to: Place,
        if_short: Refusal,
    ) -> Result<(), Refusal> {
        self.value = self.value.checked_sub(amount).ok_or(if_short)?;
        self.state.transfer(subject, kind, amount, Purse::Wallet.of(self.caller), to);
        Ok(())
    }
}
