//! What the escrow keeps besides cases.

use alloc::string::String;
use alloc::vec::Vec;

use alloy_primitives::Address;

use crate::{CaseId, EntryNumber, Time, Wei};

/// The settings and totals of one deployment.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Registry {
    /// Zero until the deployment is set up.
    pub owner: Address,
    pub treasury: Address,
    pub roster: Vec<Address>,
    /// How many times the roster has been replaced.
    pub roster_revision: u32,
    /// The deployment that this one replaces.
    pub predecessor: Option<Address>,
    /// Set once this one is retired, and opens no new case.
    pub successor: Option<Address>,
    pub case_count: u64,
    pub batch_count: u64,
    /// Every reward and contribution so far.
    pub total_escrowed: Wei,
    /// What workers have been paid, without tips.
    pub total_paid: Wei,
    /// Rewards still in escrow.
    pub active_escrow: Wei,
    /// Stakes and bonds.
    pub deposits: Wei,
    /// Pay that waits for a GitHub account to be linked.
    pub held: Wei,
    /// Settled money waiting to be withdrawn.
    pub credits: Wei,
}

impl Registry {
    /// Every wei that the contract owes.
    pub fn owed(&self) -> Wei {
        self.active_escrow + self.deposits + self.held + self.credits
    }
}

/// An address's credit and reputation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Account {
    pub credit: Wei,
    /// Claims that no call has ended yet.
    pub open_claims: u32,
    pub tasks_created: u32,
    pub tasks_canceled: u32,
    pub total_paid: Wei,
    pub total_refunded: Wei,
    /// Other people's cases that paid this account.
    pub tasks_completed: u32,
    /// This and the next two count entries that validators or jurors weighed.
    pub tasks_approved: u32,
    pub tasks_partial: u32,
    pub tasks_rejected: u32,
    pub revisions_requested: u32,
    pub claims_lapsed: u32,
    /// Pay from other people's cases. Tips are not in it.
    pub total_earned: Wei,
    pub total_tips: Wei,
    pub score_count: u32,
    /// The part of `total_earned` that a verdict or a ruling gave.
    pub judged_earned: Wei,
    /// How many creators and repositories that part came from.
    pub payers: u32,
    pub repositories: u32,
    /// How many of the ledger's batches name this account.
    pub batch_count: u32,
}

/// One weighed entry in a worker's history.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Score {
    /// The earlier deployment whose case this was.
    pub contract: Option<Address>,
    pub case: CaseId,
    /// The final payout, since that is the figure that validators or jurors agreed on.
    pub score: u8,
    pub payer: Address,
    /// What the milestone was worth.
    pub amount: Wei,
    pub at: Time,
}

/// A line of the leaderboard. It counts judged work only, so that two addresses cannot agree their way onto it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Leader {
    pub address: Address,
    pub total_earned: Wei,
    pub tasks_completed: u32,
    pub payers: u32,
    pub repositories: u32,
}

/// What the escrow knows of one GitHub account.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Link {
    /// As the gist's owner was called. Like `gist`, it is empty until the account is linked.
    pub login: String,
    pub address: Option<Address>,
    pub gist: String,
    /// The earlier deployment that the gist names, if the link was carried over.
    pub contract: Option<Address>,
    /// When the gist was made. Only a later one replaces it.
    pub created_at: Time,
    /// When its address was last replaced by another, or 0.
    pub moved_at: Time,
    /// Pay that waits for this account.
    pub held: Wei,
    /// How many entries have had pay held for it, and how many of those a linking has gone through.
    pub hold_count: u32,
    pub collected: u32,
}

/// An entry that has had pay held for its author.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HeldPay {
    pub case: CaseId,
    pub entry: EntryNumber,
}
