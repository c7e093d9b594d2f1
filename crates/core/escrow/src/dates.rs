//! Every date that follows from a case's record. Guards, offers and screens all ask here.

use crate::limits::{self, NOTICE, VERDICT_TIME};
use crate::{Cancellation, Case, Claim, Entry, Funder, Milestone, Stage, Time};

impl Case {
    /// The creator's cancellation, or else the deadline once it has passed.
    pub fn cancellation(&self, now: Time) -> Option<Cancellation> {
        let passed = self.terms.deadline.filter(|deadline| now > *deadline);
        self.canceled.or(passed.map(|at| Cancellation { at, date: at + NOTICE }))
    }

    /// The date that cancelling now would fix.
    pub fn notice_date(&self, now: Time) -> Time {
        let date = (now + NOTICE).max(self.holder.map_or(0, |holder| holder.until));
        date.min(self.closing_date())
    }

    /// The date that a co-funder's leaving now would fix. It does not wait for time that the creator alone has added.
    pub fn leave_date(&self, now: Time) -> Time {
        let claim_length =
            if self.terms.is_hire() { limits::ASSIGNEE_CLAIM_LENGTH } else { self.terms.claim_length };
        self.notice_date(now).min((now + NOTICE.max(claim_length)).max(self.agreed_deadline.unwrap_or(0)))
    }

    /// `Time::MAX` with no cancellation and no deadline.
    pub(crate) fn closing_date(&self) -> Time {
        self.cancellation(Time::MAX).map_or(Time::MAX, |cancellation| cancellation.date)
    }

    /// The last moment for a verdict or an escalation; `Time::MAX` if there is none.
    pub fn verdicts_end(&self) -> Time {
        self.closing_date().saturating_add(VERDICT_TIME)
    }

    /// The latest due date of an unsettled milestone, or 0. A hired worker's claim lasts at least until then.
    pub(crate) fn last_due(&self) -> Time {
        let mut last = 0;
        for (own, milestone) in self.terms.milestones.iter().zip(&self.milestones) {
            last = last.max(own.due.filter(|_| milestone.settlement.is_none()).unwrap_or(0));
        }
        last
    }

    /// When a claim taken now would expire.
    pub fn claim_expiry(&self, now: Time) -> Time {
        match (self.terms.assignee, self.terms.deadline) {
            (Some(_), deadline) => {
                deadline.unwrap_or(self.last_due().max(now + limits::ASSIGNEE_CLAIM_LENGTH))
            }
            (None, deadline) => (now + self.terms.claim_length).min(deadline.unwrap_or(Time::MAX)),
        }
    }

    /// The last moment of a claim with this expiry. One that was running at a cancellation lasts to its date.
    pub fn claim_end(&self, expires_at: Time) -> Time {
        let was_running = self.canceled.is_some_and(|canceled| expires_at >= canceled.at);
        let end =
            if was_running { self.terms.deadline.unwrap_or(Time::MAX).max(expires_at) } else { expires_at };
        end.min(self.closing_date())
    }

    pub fn is_running(&self, claim: &Claim, now: Time) -> bool {
        let has_time = claim.entries > 0 || now <= self.claim_end(claim.expires_at);
        claim.ended_at.is_none() && has_time && !self.has_ended()
    }

    /// Whether a claim may be running. Only the latest expiry is kept, so this can outlast a dropped claim.
    pub fn is_claimed(&self, now: Time) -> bool {
        self.open_claims > 0 && now <= self.claim_end(self.claims_end)
    }

    /// Whether anyone may be relying on the reward.
    pub fn is_engaged(&self, now: Time) -> bool {
        self.is_claimed(now) || self.has_work_in_flight()
    }

    pub(crate) fn window_end(&self, milestone: &Milestone, from: Time, is_merged: bool, percent: u8) -> Time {
        from.max(milestone.restarted_at) + self.terms.window(is_merged, percent)
    }

    /// When the entry's payout can no longer be challenged. `None` if it has none, has had its hearing or has ended.
    pub fn window_ends_at(&self, entry: &Entry) -> Option<Time> {
        let payout = entry.payout.filter(|_| entry.is_live() && !entry.has_been_heard())?;
        let milestone = &self.milestones[entry.index()];
        let end_from = |from| self.window_end(milestone, from, entry.merge.is_some(), payout.percent);
        let end = end_from(entry.window_from);
        // Cancelling lets rivals be heard again and sets a last date for restarts, so it gives back the time they lost.
        let canceled_at = self.canceled.map(|canceled| canceled.at);
        let lost_time =
            |at: &Time| self.shut_out_from(entry, *at).is_some_and(|from| from <= *at && from < end);
        Some(canceled_at.filter(lost_time).map_or(end, |at| end.max(end_from(at))))
    }

    /// The earliest that the front-runner could have kept this rival from a hearing, in a case that is canceled `at`.
    fn shut_out_from(&self, entry: &Entry, at: Time) -> Option<Time> {
        let milestone = &self.milestones[entry.index()];
        let end = self.entries_end(milestone).filter(|_| milestone.front_runner() != Some(entry.number))?;
        let agreement = milestone.front_runners_agreement().filter(|it| it.at <= at && entry.merge.is_some());
        Some(agreement.map_or(end, |it| it.rivals_heard_by()))
    }

    /// When anyone may end an entry that was recorded as closed. Like a window, its time starts again.
    pub fn closed_until(&self, entry: &Entry) -> Option<Time> {
        let milestone = &self.milestones[entry.index()];
        Some(entry.closed_at?.max(milestone.restarted_at).max(milestone.voided_at) + limits::CLOSED_TIME)
    }

    pub fn revision_due(&self, entry: &Entry) -> Option<Time> {
        let judging = entry.judging.filter(|_| entry.stage() == Stage::Revising)?;
        Some((judging.at + limits::REVISION_TIME).min(self.verdicts_end()))
    }

    /// When the front-runner's window ends, from which the milestone takes no new entry.
    pub fn entries_end(&self, milestone: &Milestone) -> Option<Time> {
        let rank = milestone.lead.front_runner?;
        Some(self.window_end(milestone, rank.window_from, rank.merged_at.is_some(), rank.percent))
    }

    /// Whether no front-runner's window has ended.
    pub(crate) fn is_racing(&self, milestone: &Milestone, now: Time) -> bool {
        self.entries_end(milestone).is_none_or(|end| now < end)
    }

    /// When a front-runner with rivals is paid, if no hearing is open. From then no rival may open one.
    pub fn payment_due(&self, milestone: &Milestone) -> Option<Time> {
        let merges_due = if milestone.race.unjudged_merges > 0 { milestone.merges_due } else { 0 };
        Some(self.entries_end(milestone)?.max(merges_due))
    }

    /// When a cancellation can be completed, if no hearing is open then.
    pub fn refund_due(&self, now: Time) -> Option<Time> {
        let mut due = self.cancellation(now)?.at;
        if self.open_claims > 0 {
            due = due.max(self.claim_end(self.claims_end) + 1);
        }
        for milestone in self.unsettled() {
            if milestone.race.live > 0 {
                let payment_due = self.payment_due(milestone).unwrap_or(0);
                let last_window = milestone.last_window.min(self.verdicts_end() + self.terms.window(true, 0));
                due = due.max(self.verdicts_end() + 1).max(last_window).max(payment_due);
            }
            // The payee picks when to accept an offer, which must not put the refund off.
            let latest = self.verdicts_end() + limits::AWARD_WAIT;
            due = due.max(milestone.award.map_or(0, |award| award.due().min(latest)));
        }
        Some(due)
    }

    /// From when a leaving share waits only for pay that binds it.
    pub(crate) fn last_leave_date(&self, funder: &Funder) -> Option<Time> {
        let verdicts_end = funder.leaves_at? + VERDICT_TIME + 1;
        Some(verdicts_end + self.terms.window(true, 0) + limits::HEARING_TIME + limits::LATE_APPEAL_TIME)
    }

    /// When a co-funder who has asked to leave gets their share while work is under way. It waits for open windows,
    /// hearings and payments, but newcomers can open those without end, so only up to a last date.
    pub fn leave_due(&self, funder: &Funder) -> Option<Time> {
        let verdicts_end = funder.leaves_at? + VERDICT_TIME + 1;
        let latest = self.last_leave_date(funder)?;
        let mut due = if self.owes_pay() { latest } else { verdicts_end };
        for milestone in self.unsettled().filter(|milestone| milestone.race.live > 0) {
            due = due.max(if milestone.race.hearings > 0 { latest } else { milestone.last_window });
        }
        Some(due.min(latest))
    }
}
