//! What the escrow keeps besides cases, and the storage that it asks for.

use alloc::string::String;
use alloc::vec::Vec;

use alloy_primitives::Address;

use crate::{Case, CaseId, SourceKind, Time, Wei};

/// The settings and totals of one deployment.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Registry {
    /// Zero until the deployment is set up.
    pub owner: Address,
    pub treasury: Address,
    pub roster: Vec<Address>,
    /// The roster position from which the next case's jurors are seated.
    pub next_seat: u32,
    pub case_count: u64,
    /// Every reward and contribution so far.
    pub total_escrowed: Wei,
    /// What workers have been paid, without tips.
    pub total_paid: Wei,
    /// Rewards still in escrow.
    pub active_escrow: Wei,
    /// Stakes and bonds.
    pub deposits: Wei,
    /// Settled money waiting to be withdrawn.
    pub credits: Wei,
}

impl Registry {
    /// Every wei that the contract owes.
    pub fn owed(&self) -> Wei {
        self.active_escrow + self.deposits + self.credits
    }
}

/// An address's credit and reputation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Account {
    pub credit: Wei,
    /// Claims with something still to deliver.
    pub open_claims: u32,
    pub tasks_created: u32,
    pub tasks_canceled: u32,
    pub total_paid: Wei,
    pub total_refunded: Wei,
    /// Cases that ran to their end and paid this account.
    pub tasks_completed: u32,
    /// This and the next two count milestones.
    pub tasks_approved: u32,
    pub tasks_partial: u32,
    pub tasks_rejected: u32,
    pub revisions_requested: u32,
    pub claims_lapsed: u32,
    /// Pay from other people's cases. Tips are not in it.
    pub total_earned: Wei,
    pub total_tips: Wei,
    pub score_count: u32,
}

/// One settled milestone in a worker's history.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Score {
    pub case: CaseId,
    /// The final payout, since that is the figure that validators or jurors agreed on.
    pub score: u8,
    pub payer: Address,
    /// What the milestone was worth.
    pub amount: Wei,
    pub at: Time,
}

/// A line of the leaderboard, which ranks by earnings so that tiny cases buy no place on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Leader {
    pub address: Address,
    pub total_earned: Wei,
    pub tasks_completed: u32,
}

/// One use of a pull request. It names the creator, so that a stranger's case cannot use a pull request up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PullUse {
    pub creator: Address,
    /// The case's source issue, or empty.
    pub issue_url: String,
    pub repository_id: u64,
    pub number: u64,
}

impl Case {
    pub(crate) fn pull_use(&self, pull: &crate::PinnedPull) -> PullUse {
        let on_issue = self.terms.source == SourceKind::Issue;
        let issue_url = if on_issue { self.terms.source_url.clone() } else { String::new() };
        PullUse { creator: self.creator, issue_url, repository_id: pull.repository_id, number: pull.number }
    }

    /// The pull request that a milestone has paid for or may yet pay for.
    pub(crate) fn pull_in_use(&self, index: usize) -> Option<PullUse> {
        let milestone = &self.milestones[index];
        let pull = milestone.submission.as_ref()?.pin.as_ref()?.pull.as_ref()?;
        milestone
            .settlement
            .as_ref()
            .is_none_or(|settlement| settlement.paid > 0)
            .then(|| self.pull_use(pull))
    }
}

/// Storage by key. Nothing here lists or scans, so work per call does not grow with the number of cases.
/// What was never written reads as the default.
pub trait Store {
    fn registry(&self) -> Registry;
    fn put_registry(&mut self, registry: &Registry);
    fn case(&self, id: CaseId) -> Option<Case>;
    fn put_case(&mut self, case: &Case);
    fn account(&self, address: Address) -> Account;
    fn put_account(&mut self, address: Address, account: &Account);
    /// `position` counts from 0, oldest first.
    fn score(&self, worker: Address, position: u32) -> Option<Score>;
    fn put_score(&mut self, worker: Address, position: u32, score: &Score);
    fn leaders(&self) -> Vec<Leader>;
    fn put_leaders(&mut self, leaders: Vec<Leader>);
    fn is_pull_used(&self, pull: &PullUse) -> bool;
    fn put_pull_used(&mut self, pull: &PullUse, used: bool);
}
