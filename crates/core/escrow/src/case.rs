//! A case and what follows from its stored state.

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use alloy_primitives::Address;

use crate::money::percent_up;
use crate::named::named_enum;
use crate::{
    Brief, CaseId, Hearing, Member, Milestone, Proof, Refusal, Stage, Terms, Time, Wei, ensure, limits,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Funder {
    pub address: Address,
    /// What they put in, which is their weight in every refund.
    pub amount: Wei,
}

/// A worker's hold on a case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Claim {
    pub worker: Address,
    pub at: Time,
    /// The claim lapses after this, but never while submitted work is unsettled.
    pub expires_at: Time,
    pub stake: Wei,
    /// Set once a submission got stuck, which is not the worker's fault: the stake returns whatever follows.
    pub excused: bool,
    /// Empty when the worker is paid alone.
    pub team: Vec<Member>,
    /// The creator asked to cancel; that happens when this claim ends.
    pub cancel_requested: bool,
}

impl Claim {
    pub fn new(worker: Address, at: Time, expires_at: Time, stake: Wei) -> Self {
        Self { worker, at, expires_at, stake, excused: false, team: Vec::new(), cancel_requested: false }
    }
}

named_enum! {
    EventKind {
        Opened = "OPENED",
        Funded = "FUNDED",
        FunderLeft = "FUNDER_LEFT",
        Claimed = "CLAIMED",
        ClaimLapsed = "CLAIM_LAPSED",
        TeamProposed = "TEAM_PROPOSED",
        TeamSet = "TEAM_SET",
        Submitted = "SUBMITTED",
        SubmissionWithdrawn = "SUBMISSION_WITHDRAWN",
        SubmissionVoided = "SUBMISSION_VOIDED",
        Judged = "JUDGED",
        RevisionLapsed = "REVISION_LAPSED",
        Accepted = "ACCEPTED",
        Challenged = "CHALLENGED",
        Voted = "VOTED",
        Ruled = "RULED",
        HearingLapsed = "HEARING_LAPSED",
        Proposed = "PROPOSED",
        Reset = "RESET",
        Reopened = "REOPENED",
        Settled = "SETTLED",
        CancelRequested = "CANCEL_REQUESTED",
        Canceled = "CANCELED",
        Tipped = "TIPPED",
    }
}

/// A line in a case's timeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    pub kind: EventKind,
    pub at: Time,
    /// `None` for what time alone brought about.
    pub by: Option<Address>,
    /// Counted from 1.
    pub milestone: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    pub id: CaseId,
    pub creator: Address,
    pub created_at: Time,
    pub terms: Terms,
    /// Seated at creation, like the treasury, so that the owner has no say in an existing case.
    pub jurors: Vec<Address>,
    pub treasury: Address,
    /// The creator comes first.
    pub funders: Vec<Funder>,
    /// `None` while the case is open and once it has ended.
    pub claim: Option<Claim>,
    /// The creator's suggestion. It binds nobody until the worker sets it as the team.
    pub proposed_team: Vec<Member>,
    /// One for each of `terms.milestones`.
    pub milestones: Vec<Milestone>,
    pub tips: Wei,
    pub timeline: Vec<Event>,
}

impl Case {
    pub fn reward(&self) -> Wei {
        self.milestones.iter().map(|milestone| milestone.amount).sum()
    }

    /// The part of the reward that is still in escrow.
    pub fn held(&self) -> Wei {
        self.milestones.iter().map(Milestone::held).sum()
    }

    /// The stake and bonds that the case holds besides its reward.
    pub fn deposits(&self) -> Wei {
        let bonds: Wei = self.milestones.iter().filter_map(Milestone::open_hearing).map(Hearing::bonds).sum();
        bonds + self.claim.as_ref().map_or(0, |claim| claim.stake)
    }

    /// What a claim must bring. Rounded up, so that a required stake is never zero.
    pub fn required_stake(&self) -> Wei {
        percent_up(self.held(), self.terms.stake_percent)
    }

    /// The least that this account may add to the reward.
    pub fn minimum_contribution(&self, account: Address) -> Wei {
        if self.is_funder(account) { 1 } else { percent_up(self.held(), limits::NEW_FUNDER_PERCENT) }
    }

    /// Who holds the claim.
    pub fn worker(&self) -> Option<Address> {
        self.claim.as_ref().map(|claim| claim.worker)
    }

    /// Who holds the claim, else who last did settled work, else the assignee.
    pub fn shown_worker(&self) -> Option<Address> {
        let settled = self.milestones.iter().rev().find_map(|milestone| milestone.submission.as_ref());
        let payee = || self.last_payees()?.first().map(|member| member.address);
        self.worker().or(settled.map(|submission| submission.worker)).or_else(payee).or(self.terms.assignee)
    }

    /// Who would share the pay if a milestone settled now.
    pub fn payees(&self) -> Vec<Member> {
        match &self.claim {
            Some(claim) if claim.team.is_empty() => vec![Member { address: claim.worker, percent: 100 }],
            Some(claim) => claim.team.clone(),
            None => Vec::new(),
        }
    }

    /// Who shared in the work that was settled last. Tips go to them.
    pub fn last_payees(&self) -> Option<&[Member]> {
        let settlements = self.milestones.iter().filter_map(|milestone| milestone.settlement.as_ref());
        let with_payees = settlements.filter(|settlement| !settlement.payees.is_empty());
        with_payees.max_by_key(|settlement| settlement.at).map(|settlement| &settlement.payees[..])
    }

    pub fn is_funder(&self, account: Address) -> bool {
        self.funders.iter().any(|funder| funder.address == account)
    }

    pub fn is_party(&self, account: Address) -> bool {
        self.is_funder(account) || self.worker() == Some(account)
    }

    pub fn has_ended(&self) -> bool {
        self.milestones.iter().all(|milestone| milestone.settlement.is_some())
    }

    pub fn has_work_in_flight(&self) -> bool {
        self.milestones.iter().any(Milestone::is_in_flight)
    }

    /// The worker, while they have a milestone that they may deliver and have not.
    pub fn owing_worker(&self) -> Option<Address> {
        self.worker().filter(|worker| self.has_work_for(*worker))
    }

    pub(crate) fn has_work_for(&self, worker: Address) -> bool {
        self.milestones.iter().any(|open| open.stage() == Stage::Open && !open.has_rejected(worker))
    }

    pub fn claim_has_lapsed(&self, now: Time) -> bool {
        self.claim.as_ref().is_some_and(|claim| now > claim.expires_at) && !self.has_work_in_flight()
    }

    /// When the milestone's award can no longer be challenged. `None` if it has no award or had its hearing.
    pub fn window_ends_at(&self, index: usize) -> Option<Time> {
        let milestone = &self.milestones[index];
        let unheard = matches!(milestone.stage(), Stage::Decided if milestone.hearing.is_none());
        let award = milestone.award.filter(|_| unheard || milestone.stage() == Stage::Heard)?;
        Some(award.at + self.terms.dispute_window)
    }

    /// Those whom the milestone's award goes against and who have not accepted it.
    pub fn yet_to_accept(&self, index: usize) -> Vec<Address> {
        let milestone = &self.milestones[index];
        let Some(award) = milestone.award else { return Vec::new() };
        let mut against = Vec::new();
        against.extend(self.worker().filter(|_| award.payout < 100));
        against.extend(self.funders.iter().map(|funder| funder.address).filter(|_| award.payout > 0));
        against.retain(|account| !milestone.accepted_by.contains(account));
        against
    }

    /// The position in `milestones` of the one with this number. `None` means the only one.
    pub fn index_of(&self, number: Option<u32>) -> Result<usize, Refusal> {
        let Some(number) = number else {
            ensure(self.milestones.len() == 1, Refusal::MilestoneIndexRequired)?;
            return Ok(0);
        };
        ensure((1..=limits::MILESTONES).contains(&(number as usize)), Refusal::InvalidMilestoneIndex)?;
        ensure(number as usize <= self.milestones.len(), Refusal::MilestoneNotFound)?;
        Ok(number as usize - 1)
    }

    /// What validators would be told if this worker submitted this proof, which `EvidenceKind::read` has cleaned.
    pub fn brief(&self, index: usize, worker: Address, proof: &Proof) -> Brief {
        let (terms, own) = (&self.terms, &self.terms.milestones[index]);
        let separator = if terms.criteria.is_empty() || own.criteria.is_empty() { "" } else { "\n" };
        Brief {
            title: terms.title.clone(),
            description: terms.description.clone(),
            milestone_title: own.title.clone(),
            criteria: String::from(&terms.criteria) + separator + &own.criteria,
            source: terms.source,
            source_url: terms.source_url.clone(),
            evidence: terms.evidence,
            grading: terms.grading,
            must_be_merged: terms.must_be_merged,
            checks_must_pass: terms.checks_must_pass,
            prove_authorship: terms.prove_authorship,
            bonus: 0,
            worker,
            proof_url: proof.url.clone(),
            proof_text: proof.text.clone(),
            pin: None,
        }
    }

    /// The brief for the milestone's standing submission, with its pin.
    pub fn submitted_brief(&self, index: usize) -> Option<Brief> {
        let submission = self.milestones[index].submission.as_ref()?;
        let mut brief = self.brief(index, submission.worker, &submission.proof);
        brief.pin = submission.pin.clone();
        Some(brief)
    }

    pub(crate) fn log(&mut self, kind: EventKind, at: Time, by: Option<Address>, index: Option<usize>) {
        if self.timeline.len() == limits::TIMELINE_EVENTS {
            self.timeline.remove(1);
        }
        self.timeline.push(Event { kind, at, by, milestone: index.map(|index| index as u32 + 1) });
    }
}
