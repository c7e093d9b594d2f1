//! What time alone does to a case. Reads and writes both go through here.

use crate::effects::{Effects, Tally};
use crate::{Basis, Case, EventKind, Hearing, Payment, Purpose, Time, Wei};

impl Case {
    /// The case as it stands now, with overdue revisions and hearings lapsed.
    /// A lapsed claim still shows, since anyone may be the one to release it.
    #[must_use]
    pub fn at(mut self, now: Time) -> Self {
        self.catch_up(now, &mut Effects::default());
        self
    }

    pub(crate) fn catch_up(&mut self, now: Time, effects: &mut Effects) {
        for index in 0..self.milestones.len() {
            let milestone = &mut self.milestones[index];
            if let Some(due) = milestone.revision_due().filter(|due| now > *due) {
                milestone.decide(0, Basis::RevisionLapsed, due);
                self.log(EventKind::RevisionLapsed, due, None, Some(index));
            } else if let Some(due) =
                milestone.open_hearing().map(Hearing::lapses_at).filter(|due| now >= *due)
            {
                milestone.dismiss_hearing(due, effects);
                self.log(EventKind::HearingLapsed, due, None, Some(index));
            }
        }
    }

    /// The creator gets half of a forfeited stake, rounded down, and the treasury the rest.
    pub fn forfeit_payments(&self, stake: Wei) -> [Payment; 2] {
        let share = |to, amount| Payment { to, amount, purpose: Purpose::StakeForfeited };
        [share(self.creator, stake / 2), share(self.treasury, stake - stake / 2)]
    }

    pub(crate) fn lapse_claim(&mut self, now: Time, effects: &mut Effects) {
        if let Some(claim) = self.claim.as_mut().filter(|claim| !claim.excused) {
            let stake = core::mem::take(&mut claim.stake);
            effects.tally(claim.worker, Tally::ClaimLapsed);
            for Payment { to, amount, purpose } in self.forfeit_payments(stake) {
                effects.pay(to, amount, purpose);
            }
        }
        self.log(EventKind::ClaimLapsed, now, self.worker(), None);
        self.end_claim(now, effects);
    }
}
