//! A case's status, and its row in the docket.

use alloc::string::String;
use alloc::vec::Vec;

use alloy_primitives::Address;

use crate::named::named_enum;
use crate::{Case, CaseId, EvidenceKind, Grading, Milestone, SourceKind, Time, Wei, limits};

named_enum! {
    /// A case has the first of these that any of its milestones has, until all are settled. An open bounty takes
    /// further entries in most of them.
    Status {
        Appealed = "APPEALED",
        Submitted = "SUBMITTED",
        Approved = "APPROVED",
        Partial = "PARTIAL",
        Rejected = "REJECTED",
        NeedsRevision = "NEEDS_REVISION",
        Claimed = "CLAIMED",
        Open = "OPEN",
        /// A hire whose worker has no claim.
        Assigned = "ASSIGNED",
        /// Canceled or past its deadline, and waiting for its refund.
        Closing = "CLOSING",
        Paid = "PAID",
        PartiallyPaid = "PARTIALLY_PAID",
        Refunded = "REFUNDED",
        Canceled = "CANCELED",
    }
}

impl Status {
    pub fn is_final(self) -> bool {
        matches!(self, Self::Paid | Self::PartiallyPaid | Self::Refunded | Self::Canceled)
    }
}

/// What a list shows of a case, as of the case's last change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    pub id: CaseId,
    pub title: String,
    pub status: Status,
    pub creator: Address,
    pub worker: Option<Address>,
    pub reward: Wei,
    /// The part of the reward still in escrow.
    pub held: Wei,
    pub source: SourceKind,
    /// Canonical for a GitHub source, and empty for any other.
    pub source_url: String,
    /// `owner/name` of the case's repository or else of a submitted pull request, in lower case. May be empty.
    pub repository: String,
    /// A pull request if any milestone takes one, and else the case's kind.
    pub evidence: EvidenceKind,
    pub grading: Grading,
    /// The mean of the milestones' verdict scores.
    pub score: Option<u8>,
    pub milestones: u32,
    pub settled: u32,
    /// The live entries on its unsettled milestones.
    pub entries: u32,
    /// The last moment at which a newcomer could enter; `limits::LATEST_DEADLINE` if there is no end to that.
    /// `None` for a hire, and for a case that takes no newcomers.
    pub open_until: Option<Time>,
    pub deadline: Option<Time>,
    /// When the next deadline, due date, claim, window, revision, hearing or cancellation runs out, or a draw can be made.
    pub due: Option<Time>,
    pub created_at: Time,
    pub updated_at: Time,
    pub closed_at: Option<Time>,
    /// Co-funders, the latest workers, those who were paid last, and the jurors who have had a seat.
    pub others: Vec<Address>,
    /// Whose move it is. Of a milestone's entries it knows the front-runner and the one that changed last.
    pub waiting_on: Vec<Address>,
}

impl Summary {
    pub fn involves(&self, account: Address) -> bool {
        self.creator == account || self.worker == Some(account) || self.others.contains(&account)
    }

    /// Whether anyone may still enter it.
    pub fn is_open(&self, now: Time) -> bool {
        self.open_until.is_some_and(|until| now <= until)
    }

    /// The status once the time since the row was written is counted.
    pub fn status_at(&self, now: Time) -> Status {
        let is_idle = matches!(self.status, Status::Open | Status::Assigned | Status::Claimed);
        if is_idle && self.deadline.is_some_and(|deadline| now > deadline) {
            Status::Closing
        } else {
            self.status
        }
    }

    /// Whether the case waits for this account. Once its time has run out, it waits for either side to move it on.
    pub fn needs(&self, account: Address, now: Time) -> bool {
        if self.due.is_some_and(|due| now > due) {
            let is_idle =
                matches!(self.status, Status::Open | Status::Assigned | Status::Claimed | Status::Closing);
            // What ran out may be another milestone's time, or a silent juror's, while a hearing goes on.
            let may_be_heard =
                self.status == Status::Appealed && now < self.updated_at + limits::HEARING_TIME;
            // One milestone's due date does not end a hired worker's time for the others.
            let may_deliver = self.milestones > 1
                && self.open_until.is_none()
                && matches!(self.status_at(now), Status::Assigned | Status::Claimed);
            account == self.creator
                || ((!is_idle || may_deliver) && self.worker == Some(account))
                || (may_be_heard && self.waiting_on.contains(&account))
        } else {
            self.waiting_on.contains(&account)
        }
    }
}

impl Case {
    pub fn milestone_status(&self, index: usize, now: Time) -> Status {
        let milestone = &self.milestones[index];
        if let Some(settlement) = milestone.settlement {
            return match settlement.percent {
                100 => Status::Paid,
                0 if milestone.paid == 0 && milestone.is_canceled() => Status::Canceled,
                0 if milestone.paid == 0 => Status::Refunded,
                _ => Status::PartiallyPaid,
            };
        }
        let (race, promised) = (milestone.race, milestone.award.map(|award| award.percent));
        match promised.or(milestone.lead.front_runner.map(|rank| rank.percent)) {
            _ if race.hearings > 0 => Status::Appealed,
            Some(100) => Status::Approved,
            Some(_) => Status::Partial,
            None if race.unjudged > 0 => Status::Submitted,
            None if race.revising > 0 => Status::NeedsRevision,
            None if race.live > 0 => Status::Rejected,
            None if self.terms.is_past_deadline(now) && !self.is_claimed(now) => Status::Closing,
            None if self.is_claimed(now) => Status::Claimed,
            None if self.canceled.is_some() => Status::Closing,
            None if self.terms.is_hire() => Status::Assigned,
            None => Status::Open,
        }
    }

    /// For a file, call it on `at(now)`.
    pub fn status(&self, now: Time) -> Status {
        let statuses: Vec<Status> =
            (0..self.milestones.len()).map(|index| self.milestone_status(index, now)).collect();
        match statuses.iter().copied().min_by_key(|status| *status as u8).unwrap_or(Status::Open) {
            Status::Paid if statuses.iter().any(|status| *status != Status::Paid) => Status::PartiallyPaid,
            Status::Refunded if statuses.contains(&Status::Canceled) => Status::Canceled,
            status => status,
        }
    }

    /// When the milestone's current wait runs out.
    pub fn milestone_due(&self, milestone: &Milestone) -> Option<Time> {
        let hearing_end = milestone.lead.first_hearing.map(|hearing| hearing.at);
        // A front-runner that has been heard, or that everyone has accepted, waits only for rivals.
        let is_contested = |rank: &crate::Rank| rank.waits_for_funders || rank.payee.is_some();
        let has_window =
            milestone.race.live > 1 || milestone.lead.front_runner.as_ref().is_some_and(is_contested);
        let payment_due =
            self.payment_due(milestone).map(|due| if has_window { due } else { self.updated_at });
        let waits = [milestone.award.map(|award| award.due()), milestone.waiting.and_then(|it| it.until)];
        hearing_end.or(payment_due).or(waits.into_iter().flatten().min())
    }

    fn due(&self) -> Option<Time> {
        let claims_end =
            (self.open_claims > 0 && !self.has_work_in_flight()).then(|| self.claim_end(self.claims_end));
        let mut closes = self.refund_due(self.updated_at).or(self.terms.deadline);
        for (own, milestone) in self.terms.milestones.iter().zip(&self.milestones) {
            // One that had passed already would hide every later wait.
            if let Some(due) = own.due.filter(|due| *due >= self.updated_at && milestone.awaits_work()) {
                closes = Some(due.min(closes.unwrap_or(due)));
            }
        }
        let milestones = self.unsettled().filter_map(|milestone| self.milestone_due(milestone));
        let draws = self.unsettled().filter_map(|milestone| Some(milestone.lead.first_draw?.at));
        milestones.chain(draws).chain(claims_end).chain(closes).min().filter(|_| !self.has_ended())
    }

    fn waiting_on(&self) -> Vec<Address> {
        let (mut waiting_on, mut jurors, mut funders, mut creator) = (Vec::new(), 0, false, false);
        let worker = self.terms.assignee.or(self.holder.map(|holder| holder.worker));
        let worker = worker.or(self.shown_worker().filter(|_| self.open_claims > 0));
        for (own, milestone) in self.terms.milestones.iter().zip(&self.milestones) {
            if milestone.settlement.is_some() {
                continue;
            }
            // A late milestone waits for an extension.
            creator |= milestone.race.live == 0 && own.due.is_some_and(|due| due < self.updated_at);
            jurors |= milestone.lead.yet_to_vote;
            let rank = milestone.lead.front_runner.filter(|_| milestone.race.hearings == 0);
            funders |= milestone.lead.has_unheard_funder || rank.is_some_and(|rank| rank.waits_for_funders);
            add_new(&mut waiting_on, milestone.lead.unheard_payee);
            let is_ready = rank.is_some_and(|rank| !rank.waits_for_funders && rank.payee.is_none());
            creator |= is_ready || milestone.race.unjudged > 0;
            add_new(&mut waiting_on, rank.and_then(|rank| rank.payee));
            add_new(&mut waiting_on, milestone.waiting.and_then(|waiting| waiting.payee));
            add_new(&mut waiting_on, worker.filter(|_| milestone.race.live == 0 || is_ready));
        }
        waiting_on.extend(self.jurors_in(jurors));
        // Funders are all different, and a list that names one twice does no harm.
        let funders = self.funders.iter().take(if funders { limits::FUNDERS } else { creator.into() });
        waiting_on.extend(funders.map(|funder| funder.address));
        waiting_on
    }

    fn open_until(&self) -> Option<Time> {
        let takers = self.unsettled().filter(|milestone| milestone.award.is_none());
        let last =
            takers.map(|milestone| self.entries_end(milestone).map_or(Time::MAX, |end| end - 1)).max()?;
        let is_open = !self.terms.is_hire() && self.canceled.is_none();
        is_open.then_some(last.min(self.terms.deadline.unwrap_or(limits::LATEST_DEADLINE)))
    }

    pub fn summary(&self) -> Summary {
        let (terms, worker) = (&self.terms, self.shown_worker());
        let mut others: Vec<Address> = self.funders.iter().skip(1).map(|funder| funder.address).collect();
        let paid =
            self.last_payees.iter().map(|member| &member.address).filter(|it| !self.workers.contains(it));
        others.extend(self.workers.iter().chain(paid).filter(|other| Some(**other) != worker));
        others.extend(self.jurors_in(self.seated));
        let scores = self.milestones.iter().filter_map(|milestone| milestone.score);
        let (score_sum, scored) =
            scores.fold((0, 0), |(sum, count), score| (sum + u32::from(score), count + 1));
        let settlements = self.milestones.iter().filter_map(|milestone| milestone.settlement);
        Summary {
            id: self.id,
            title: terms.title.clone(),
            status: self.status(self.updated_at),
            creator: self.creator,
            worker,
            reward: self.reward(),
            held: self.held(),
            source: terms.source,
            source_url: if terms.source.is_on_forge() { terms.source_url.clone() } else { String::new() },
            repository: if terms.repository.is_empty() { &self.worked_in } else { &terms.repository }.clone(),
            evidence: if terms.takes_pulls() { EvidenceKind::Pull } else { terms.evidence },
            grading: terms.grading,
            score: score_sum.checked_div(scored).map(|mean| mean as u8),
            milestones: self.milestones.len() as u32,
            settled: settlements.clone().count() as u32,
            entries: self.unsettled().map(|milestone| milestone.race.live).sum(),
            open_until: self.open_until(),
            deadline: terms.deadline,
            due: self.due(),
            created_at: self.created_at,
            updated_at: self.updated_at,
            closed_at: settlements.map(|settlement| settlement.at).max().filter(|_| self.has_ended()),
            others,
            waiting_on: self.waiting_on(),
        }
    }
}

fn add_new(list: &mut Vec<Address>, candidate: Option<Address>) {
    list.extend(candidate.filter(|candidate| !list.contains(candidate)));
}
