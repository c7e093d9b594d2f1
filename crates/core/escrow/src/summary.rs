//! A case's status, and its row in the docket.

use alloc::string::String;
use alloc::vec::Vec;

use alloy_primitives::Address;

use crate::named::named_enum;
use crate::{Case, CaseId, EvidenceKind, Grading, SourceKind, Stage, Time, Wei};

named_enum! {
    /// A case with several milestones has the first of these that any of them has, until all are settled.
    Status {
        Appealed = "APPEALED",
        Submitted = "SUBMITTED",
        Approved = "APPROVED",
        Partial = "PARTIAL",
        Rejected = "REJECTED",
        NeedsRevision = "NEEDS_REVISION",
        Claimed = "CLAIMED",
        Open = "OPEN",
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
    /// `owner/name` of the source or else of a submitted pull request, in lower case. May be empty.
    pub repository: String,
    pub evidence: EvidenceKind,
    pub grading: Grading,
    /// The mean of the milestones' verdict scores.
    pub score: Option<u8>,
    pub milestones: u32,
    pub settled: u32,
    /// When the next deadline, claim, window, revision or hearing runs out.
    pub due: Option<Time>,
    pub created_at: Time,
    pub updated_at: Time,
    pub closed_at: Option<Time>,
    /// Co-funders, team members, and the jurors once there has been a hearing.
    pub others: Vec<Address>,
    /// Whose move it is.
    pub waiting_on: Vec<Address>,
}

impl Summary {
    pub fn involves(&self, account: Address) -> bool {
        self.creator == account || self.worker == Some(account) || self.others.contains(&account)
    }

    /// Whether the case waits for this account. Once its time has run out, it waits for either side to move it on.
    pub fn needs(&self, account: Address, now: Time) -> bool {
        if self.due.is_some_and(|due| now > due) {
            let worker_can_act = !matches!(self.status, Status::Open | Status::Claimed);
            account == self.creator || (worker_can_act && self.worker == Some(account))
        } else {
            self.waiting_on.contains(&account)
        }
    }
}

impl Case {
    pub fn milestone_status(&self, index: usize) -> Status {
        let milestone = &self.milestones[index];
        match (milestone.stage(), milestone.award.map_or(0, |award| award.payout)) {
            (Stage::Open, _) if self.worker().is_some_and(|worker| !milestone.has_rejected(worker)) => {
                Status::Claimed
            }
            (Stage::Open, _) => Status::Open,
            (Stage::Submitted, _) => Status::Submitted,
            (Stage::Revising, _) => Status::NeedsRevision,
            (Stage::Heard, _) => Status::Appealed,
            (Stage::Decided, 0) => Status::Rejected,
            (Stage::Decided, 100) => Status::Approved,
            (Stage::Decided, _) => Status::Partial,
            (Stage::Settled, _) if milestone.is_canceled() => Status::Canceled,
            (Stage::Settled, 0) => Status::Refunded,
            (Stage::Settled, 100) => Status::Paid,
            (Stage::Settled, _) => Status::PartiallyPaid,
        }
    }

    /// Call it on `at(now)` for the status now.
    pub fn status(&self) -> Status {
        let statuses: Vec<Status> =
            (0..self.milestones.len()).map(|index| self.milestone_status(index)).collect();
        let first = Status::ALL.iter().copied().find(|status| statuses.contains(status));
        match first.unwrap_or(Status::Open) {
            Status::Paid if statuses.iter().any(|status| *status != Status::Paid) => Status::PartiallyPaid,
            Status::Refunded if statuses.contains(&Status::Canceled) => Status::Canceled,
            status => status,
        }
    }

    /// When this milestone's current wait runs out.
    pub fn milestone_due(&self, index: usize) -> Option<Time> {
        let milestone = &self.milestones[index];
        match milestone.stage() {
            Stage::Open => match &self.claim {
                Some(claim) => Some(claim.expires_at).filter(|_| !self.has_work_in_flight()),
                None => self.terms.deadline,
            },
            Stage::Revising => milestone.revision_due(),
            Stage::Decided => self.window_ends_at(index),
            Stage::Heard => milestone.open_hearing().map(crate::Hearing::lapses_at),
            Stage::Submitted | Stage::Settled => None,
        }
    }

    fn waiting_on(&self, index: usize) -> Vec<Address> {
        let milestone = &self.milestones[index];
        let worker = self.worker().or(self.terms.assignee).filter(|worker| !milestone.has_rejected(*worker));
        match (milestone.stage(), milestone.open_hearing()) {
            (_, Some(hearing)) => {
                self.jurors.iter().copied().filter(|juror| !hearing.has_voted(*juror)).collect()
            }
            (Stage::Settled, _) => Vec::new(),
            (Stage::Open | Stage::Revising, _) => Vec::from_iter(worker),
            (Stage::Decided, _) if self.window_ends_at(index).is_some() => self.yet_to_accept(index),
            _ => [self.creator].into_iter().chain(worker).collect(),
        }
    }

    fn repository(&self) -> String {
        let on_github = self.terms.source.is_on_github();
        let submitted = self.milestones.iter().find_map(|milestone| milestone.submission.as_ref());
        let url =
            if on_github { Some(&self.terms.source_url) } else { submitted.map(|first| &first.proof.url) };
        url.and_then(|url| normalize::parse_reference(url).ok())
            .map(|link| link.repository())
            .unwrap_or_default()
    }

    pub fn summary(&self) -> Summary {
        let (worker, count) = (self.shown_worker(), self.milestones.len());
        let (mut others, mut waiting_on) = (Vec::new(), Vec::new());
        let (mut score_sum, mut scored, mut settled, mut closed_at) = (0, 0, 0, 0);
        add_new(&mut others, self.funders.iter().map(|funder| funder.address).collect());
        add_new(&mut others, addresses(&self.payees()));
        for (index, milestone) in self.milestones.iter().enumerate() {
            add_new(&mut waiting_on, self.waiting_on(index));
            if milestone.hearing.is_some() {
                add_new(&mut others, self.jurors.clone());
            }
            if let Some(verdict) = &milestone.verdict {
                (score_sum, scored) = (score_sum + u32::from(verdict.score), scored + 1);
            }
            if let Some(settlement) = &milestone.settlement {
                (settled, closed_at) = (settled + 1, settlement.at.max(closed_at));
                add_new(&mut others, addresses(&settlement.payees));
            }
        }
        others.retain(|other| *other != self.creator && Some(*other) != worker);
        let on_github = self.terms.source.is_on_github();
        Summary {
            id: self.id,
            title: self.terms.title.clone(),
            status: self.status(),
            creator: self.creator,
            worker,
            reward: self.reward(),
            held: self.held(),
            source: self.terms.source,
            source_url: if on_github { self.terms.source_url.clone() } else { String::new() },
            repository: self.repository(),
            evidence: self.terms.evidence,
            grading: self.terms.grading,
            score: score_sum.checked_div(scored).map(|mean| mean as u8),
            milestones: count as u32,
            settled,
            due: (0..count).filter_map(|index| self.milestone_due(index)).min(),
            created_at: self.created_at,
            updated_at: self.timeline.last().map_or(self.created_at, |event| event.at),
            closed_at: self.has_ended().then_some(closed_at),
            others,
            waiting_on,
        }
    }
}

fn addresses(members: &[crate::Member]) -> Vec<Address> {
    members.iter().map(|member| member.address).collect()
}

fn add_new(list: &mut Vec<Address>, candidates: Vec<Address>) {
    for candidate in candidates {
        if !list.contains(&candidate) {
            list.push(candidate);
        }
    }
}
