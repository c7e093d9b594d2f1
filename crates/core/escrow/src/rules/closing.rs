//! Cancelling a case, and the refund that ends it.

use alloc::vec::Vec;

use alloy_primitives::Address;

use super::State;
use super::effects::{Subject, Tally};
use super::settlement::Rest;
use crate::{ActionKind, Award, Basis, Cancellation, Entry, EventKind, Purpose};

impl State<'_> {
    /// Whether this would be the first request to cancel or leave, which no hearing bears on.
    pub(super) fn only_fixes_a_date(&self, kind: ActionKind, caller: Address) -> bool {
        match kind {
            ActionKind::Cancel => caller == self.case.creator && self.case.cancellation(self.now).is_none(),
            ActionKind::Leave => self.case.funder(caller).is_some_and(|funder| funder.leaves_at.is_none()),
            _ => false,
        }
    }

    pub(super) fn is_refund_due(&self) -> bool {
        self.case.refund_due(self.now).is_some_and(|due| self.now >= due)
            && self.case.unsettled().all(|milestone| milestone.race.hearings == 0)
    }

    pub(crate) fn cancel(&mut self, caller: Address) {
        if self.case.cancellation(self.now).is_none() {
            self.case.canceled = Some(Cancellation { at: self.now, date: self.case.notice_date(self.now) });
            // The windows of a front-runner's rivals may start again now, and the refund must wait for them.
            for milestone in
                self.case.milestones.iter_mut().filter(|it| it.race.live > 1 && it.front_runner().is_some())
            {
                let end = self.now + self.case.terms.window(milestone.race.merged > 0, 0);
                milestone.last_window = milestone.last_window.max(end);
            }
            if self.case.is_engaged(self.now) {
                self.log(EventKind::CancelRequested, Subject::CASE);
            }
        } else if self.is_refund_due() {
            self.pay_what_is_owed();
        } else {
            self.drop_claim(caller);
        }
    }

    /// Pays each milestone's front-runner and its award, and then refunds the rest.
    fn pay_what_is_owed(&mut self) {
        for index in 0..self.case.milestones.len() {
            let milestone = &self.case.milestones[index];
            // An award stands in for its own entry's verdict, unless it would then take the money past a rival's payout.
            let stands_in = |entry: &Entry| {
                let is_no_less = |it: Award| it.percent >= entry.percent() && !self.is_paid_elsewhere(entry);
                milestone.award.is_some_and(|it| {
                    it.entry == entry.number && (milestone.race.paying == 1 || is_no_less(it))
                })
            };
            if let Some(entry) =
                milestone.front_runner().and_then(|it| self.entry(it)).filter(|it| !stands_in(it))
                && !self.pay_front_runner(entry, Rest::Refunded)
            {
                // The next in line may have a window to wait for.
                return;
            }
            if let Some(award) = self.case.milestones[index].award {
                self.pay_award(award, Rest::Refunded);
            }
        }
        self.refund_unsettled();
    }

    /// What follows any action: a closing case with nothing left to wait for ends, and an ended one frees its claims.
    pub(crate) fn wind_up(&mut self, caller: Address) {
        if self.case.cancellation(self.now).is_some() && !self.case.is_engaged(self.now) {
            self.refund_unsettled();
        }
        if self.case.has_ended() {
            self.release_claims(caller);
        }
    }

    /// Refunds in one sum, which takes one line for each funder.
    fn refund_unsettled(&mut self) {
        let milestones = self.case.milestones.iter().enumerate();
        let unsettled: Vec<usize> =
            milestones.filter(|(_, it)| it.settlement.is_none()).map(|(at, _)| at).collect();
        let subject = match unsettled[..] {
            [] => return,
            [only] => Subject::new(only, None),
            _ => Subject::CASE,
        };
        self.take_from_funders(subject, Purpose::Refund, self.case.held());
        for index in unsettled {
            self.close_milestone(index, 0, Basis::Canceled, None);
        }
        self.tally(self.case.creator, Tally::Canceled);
        self.log(EventKind::Canceled, Subject::CASE);
    }
}
