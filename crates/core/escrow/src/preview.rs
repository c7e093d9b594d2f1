//! Who would get what, found by running the real rules on a copy of the case.

use alloc::vec;
use alloc::vec::Vec;

use alloy_primitives::Address;

use crate::rules::effects::Subject;
use crate::rules::{Rest, State};
use crate::{
    Act, Action, Basis, CaseFile, Decision, Entry, EntryNumber, Judging, Line, Purpose, Purse, Time, Vote,
    Wei,
};

/// The lines that an outcome would add to the ledger, including any stake, bonds and jurors' fee that it frees.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Preview {
    /// While it is not known who would deliver, the worker's part goes to `Address::ZERO`.
    pub lines: Vec<Line>,
    /// What the milestone would still hold, for other workers.
    pub stays_open: Wei,
}

impl CaseFile {
    /// The outcome if this entry, or a new one, were paid this percentage: by a verdict or, while its hearing is
    /// open, by a ruling. Empty for a settled milestone.
    pub fn preview(&self, index: usize, entry: Option<EntryNumber>, percent: u8, now: Time) -> Preview {
        self.rehearse(Some(index), now, &|state| {
            let percent = percent.min(100);
            let mut entry = entry.and_then(|number| state.entry(number)).filter(Entry::is_live);
            let entry = entry.get_or_insert_with(|| state.supposed_entry(index));
            if let Some(hearing) = entry.hearing.as_mut().filter(|hearing| hearing.closed_at.is_none()) {
                // The fewest further votes that would close the hearing. Seats that are still to be drawn have no name.
                let mut seats = hearing.jurors.clone();
                seats.retain(|juror| hearing.is_seated(*juror, now) && !hearing.has_voted(*juror));
                let unnamed =
                    hearing.next_draw().filter(|next| now >= next.due_at).map_or(0, |next| next.seats);
                for juror in seats.into_iter().map(Some).chain(vec![None; unnamed]) {
                    match juror {
                        _ if hearing.majority().is_some() => break,
                        Some(juror) => hearing.add_vote(Vote { juror, payout: percent }),
                        None => hearing.votes.push(Vote { juror: Address::ZERO, payout: percent }),
                    }
                }
                let ruling = hearing.ruling_at_end().unwrap_or(percent);
                state.rule(entry, ruling);
            } else if entry.payout.is_none_or(|payout| payout.percent != percent) {
                // A partial verdict usually meets some criteria and leaves others. Graded work has no findings.
                let (decision, met) =
                    (Decision::for_payout(percent), (self.terms.grading == crate::Grading::Verdict).into());
                entry.judging = Some(Judging {
                    at: now,
                    decision,
                    score: percent,
                    met_before: 0,
                    met,
                    leaves_criteria: true,
                });
                entry.decide(percent, Basis::Validators, now);
            }
            state.save(entry);
            if entry.percent() == 0 {
                state.reject(entry.clone());
            } else {
                state.pay_front_runner(entry.clone(), Rest::MayStayOpen);
            }
        })
    }

    /// The outcome of an award or an agreement on this percentage, once it is paid.
    pub fn preview_agreement(
        &self,
        index: usize,
        entry: Option<EntryNumber>,
        percent: u8,
        now: Time,
    ) -> Preview {
        self.rehearse(Some(index), now, &|state| {
            let entry = entry.and_then(|number| state.entry(number));
            let entry = entry.or_else(|| (!self.terms.is_hire()).then(|| state.supposed_entry(index)));
            state.settle(index, entry, percent.min(100), Basis::Agreement, Rest::MayStayOpen);
        })
    }

    /// The money that this call would move at once, beyond what it brings. It is empty if the guards would refuse the
    /// call, and for actions that need validators or move nothing. `value` is a tip's.
    pub fn preview_call(&self, act: &Act, caller: Address, value: Wei, now: Time) -> Preview {
        let is_open = |offer: &crate::Offer| offer.refusal.is_none() && !self.has_other_rules();
        let Some(offer) = self.offer_for(act, caller, now).ok().filter(is_open) else {
            return Preview::default();
        };
        let index = offer.entry.and_then(|number| self.entry(number)).map(|entry| entry.index());
        let mut state = self.state(now);
        match (&act.action, offer.entry.and_then(|number| state.entry(number))) {
            (Action::Tip, _) => {
                state.pay_members(
                    Subject::CASE,
                    Purpose::Tip,
                    value,
                    Purse::Wallet.of(caller),
                    &self.last_payees,
                );
            }
            (Action::Leave, _) => state.leave(caller),
            (Action::Drop, _) => state.drop_claim(caller),
            (Action::Release, _) => state.release_claims(caller),
            (Action::Cancel, _) => state.cancel(caller),
            (Action::Finalize, Some(entry)) => drop(state.finalize(entry, caller)),
            (Action::WithdrawSubmission, Some(entry)) => state.withdraw_entry(entry),
            (Action::Reset, Some(entry)) => state.reset(entry),
            (Action::RefundStuck, Some(entry)) => state.refund_stuck(entry),
            _ => return Preview::default(),
        }
        state.wind_up(caller);
        outcome(state, index)
    }

    fn rehearse(&self, index: Option<usize>, now: Time, play: &dyn Fn(&mut State)) -> Preview {
        if self.has_other_rules() {
            return Preview::default();
        }
        let mut state = self.state(now);
        if index.is_some_and(|index| state.case.milestones[index].settlement.is_some()) {
            return Preview::default();
        }
        // What time has already brought about is no part of any outcome.
        state.release_claims(Address::ZERO);
        state.effects.batch.lines.clear();
        play(&mut state);
        state.wind_up(Address::ZERO);
        outcome(state, index)
    }
}

fn outcome(state: State, index: Option<usize>) -> Preview {
    Preview {
        stays_open: index.map_or(0, |index| state.case.milestones[index].held()),
        lines: state.effects.batch.lines,
    }
}

impl State<'_> {
    /// An entry by the hired or staked worker, or else by someone not yet known.
    fn supposed_entry(&mut self, index: usize) -> Entry {
        let case = &self.case;
        let sender = case.terms.assignee.or(case.holder.map(|holder| holder.worker)).unwrap_or_default();
        let (number, milestone, round) =
            (case.entry_count + 1, index as u32 + 1, case.milestones[index].round);
        let mut entry = Entry {
            number,
            milestone,
            round,
            sender,
            address: Some(sender),
            at: self.now,
            ..Entry::default()
        };
        self.attach(&mut entry);
        self.save(&entry);
        entry
    }
}
