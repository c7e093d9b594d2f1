//! What the chain remembers. These types are the journal's format: a variant may be added at the end of an
//! enum, and any other change needs a new format number.

use alloy_primitives::{Address, B256, Bytes, U256};
use serde::{Deserialize, Serialize};

use crate::consensus::Round;
use crate::judge::Ruling;
use crate::kind::NodeKind;
use crate::operation::Operation;
use crate::oracle::Notes;
use crate::vm::effects::Transfer;
use crate::vm::ledger::Pages;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Change {
    /// Forgets everything before it.
    Genesis {
        epoch: u64,
        kind: NodeKind,
    },
    OwnContract(OwnContract),
    Clock {
        offset: u64,
    },
    Balance {
        account: Address,
        wei: U256,
    },
    Nonce {
        account: Address,
        next: u64,
    },
    Envelope(Envelope),
    Submitted(Transaction),
    Decided {
        id: B256,
        decision: Decision,
        pages: Pages,
    },
    Finalized {
        id: B256,
    },
    /// Follows its envelope. Older journals have none.
    Contents {
        envelope: B256,
        contents: Contents,
    },
}

/// The ProofWorks deployment that the node made for itself.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct OwnContract {
    pub(crate) address: Address,
    pub(crate) jurors: Vec<Address>,
}

/// The signed EVM transaction that carried, or failed to carry, a GenLayer one.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Envelope {
    pub(crate) hash: B256,
    pub(crate) from: Address,
    pub(crate) to: Option<Address>,
    pub(crate) nonce: u64,
    pub(crate) block: u64,
    pub(crate) gas_used: u64,
    /// The transaction's id, or why the envelope was reverted.
    pub(crate) outcome: Result<B256, String>,
}

/// What an envelope carried.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Contents {
    pub(crate) input: Bytes,
    pub(crate) value: U256,
}

/// Fees paid up front. What is not used comes back at finalization.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Deposit {
    pub(crate) wei: u128,
    pub(crate) per_round: u128,
    pub(crate) per_transfer: u128,
    /// Whom the message budget lets the contract pay, or `None` for anyone.
    pub(crate) payees: Option<Vec<Address>>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Transaction {
    pub(crate) id: B256,
    pub(crate) from: Address,
    /// For a deployment, the new contract.
    pub(crate) to: Address,
    pub(crate) operation: Operation,
    pub(crate) value: u128,
    pub(crate) nonce: u64,
    pub(crate) time: u64,
    pub(crate) rotations: u8,
    pub(crate) deposit: Deposit,
    pub(crate) parent: Option<B256>,
    pub(crate) ruling: Option<Ruling>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Decision {
    /// The last leader's result: a code byte, then calldata or text.
    pub(crate) result: Bytes,
    pub(crate) published: Vec<Bytes>,
    /// Never empty.
    pub(crate) rounds: Vec<Round>,
    /// Already taken from the contract, and paid at finalization.
    pub(crate) transfers: Vec<Transfer>,
    /// What the sender gets back at finalization.
    pub(crate) refund: U256,
    pub(crate) at_ms: u64,
    pub(crate) fuel: u64,
    pub(crate) notes: Notes,
}

impl Decision {
    pub(crate) fn last_round(&self) -> Round {
        self.rounds.last().copied().unwrap_or_default()
    }

    pub(crate) fn returned(&self) -> bool {
        self.result.first() == Some(&0)
    }
}

/// A transaction and how far it has got.
pub(crate) struct Record {
    pub(crate) transaction: Transaction,
    pub(crate) block: u64,
    pub(crate) decision: Option<Decision>,
    pub(crate) finalized: bool,
    pub(crate) children: Vec<B256>,
}

impl Record {
    /// The status by name and number, which both protocol generations share for these four.
    pub(crate) fn status(&self) -> (&'static str, u8) {
        match &self.decision {
            _ if self.finalized => ("FINALIZED", 7),
            None => ("PENDING", 1),
            Some(decision) if decision.last_round().accepted() => ("ACCEPTED", 5),
            Some(_) => ("UNDETERMINED", 6),
        }
    }
}
