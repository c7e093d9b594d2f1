//! The chain's state. It changes only by applying a [`Change`], so the journal of changes rebuilds it.

use std::cell::RefCell;
use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

use alloy_primitives::{Address, B256, U256};

use super::records::{Change, Contents, Envelope, OwnContract, Record};
use crate::kind::NodeKind;
use crate::operation::Operation;
use crate::vm::dialect::Dialect;
use crate::vm::ledger::{Ledger, Pages, View};

/// The first byte of every journal record.
const FORMAT: u8 = 1;

#[derive(Default)]
pub(crate) struct Chain {
    /// Tells this chain from those before and after a reset. Zero until there is one.
    pub(crate) epoch: u64,
    pub(crate) kind: NodeKind,
    pub(crate) dialect: Dialect,
    pub(crate) own_contract: OwnContract,
    /// Seconds by which the chain's clock is ahead of the wall's.
    pub(crate) clock_offset: u64,
    /// The time of the latest transaction, below which the clock never falls.
    latest_time: u64,
    ledger: Rc<RefCell<Ledger>>,
    nonces: HashMap<Address, u64>,
    pub(crate) envelopes: HashMap<B256, Envelope>,
    /// By the hash of the envelope.
    pub(crate) contents: HashMap<B256, Contents>,
    pub(crate) records: HashMap<B256, Record>,
    /// Transactions waiting to run, oldest first.
    pub(super) pending: VecDeque<B256>,
    /// Decided transactions that are not final yet, oldest first.
    pub(super) unfinalized: VecDeque<B256>,
    unsaved: Vec<Change>,
}

impl Chain {
    pub(crate) fn with_dialect(dialect: Dialect) -> Self {
        Self { dialect, ..Self::default() }
    }

    pub(crate) fn record(&mut self, change: Change) {
        self.apply(change.clone());
        self.unsaved.push(change);
    }

    fn apply(&mut self, change: Change) {
        match change {
            Change::Genesis { epoch, kind } => {
                *self = Self { epoch, kind, ..Self::with_dialect(kind.dialect()) }
            }
            Change::OwnContract(own) => self.own_contract = own,
            Change::Clock { offset } => self.clock_offset = offset,
            Change::Balance { account, wei } => drop(self.ledger.borrow_mut().balances.insert(account, wei)),
            Change::Nonce { account, next } => drop(self.nonces.insert(account, next)),
            Change::Envelope(envelope) => drop(self.envelopes.insert(envelope.hash, envelope)),
            Change::Contents { envelope, contents } => drop(self.contents.insert(envelope, contents)),
            Change::Submitted(transaction) => {
                let (id, block) = (transaction.id, self.height() + 1);
                let finalized = matches!(transaction.operation, Operation::Transfer);
                if !finalized {
                    self.pending.push_back(id);
                }
                if let Some(parent) = transaction.parent.and_then(|parent| self.records.get_mut(&parent)) {
                    parent.children.push(id);
                }
                self.latest_time = self.latest_time.max(transaction.time);
                self.records.insert(
                    id,
                    Record { transaction, block, decision: None, finalized, children: Vec::new() },
                );
            }
            Change::Decided { id, decision, pages } => {
                let Some(record) = self.records.get_mut(&id) else { return };
                record.decision = Some(decision);
                let ledger = &mut *self.ledger.borrow_mut();
                let storage = ledger.contracts.entry(record.transaction.to).or_default();
                let replaced = storage.commit(pages);
                storage.unfinalized.push_back(replaced);
                self.pending.iter().position(|&waiting| waiting == id).map(|at| self.pending.remove(at));
                self.unfinalized.push_back(id);
            }
            Change::Finalized { id } => {
                self.unfinalized.pop_front();
                let Some(record) = self.records.get_mut(&id) else { return };
                record.finalized = true;
                let ledger = &mut *self.ledger.borrow_mut();
                ledger.contracts.entry(record.transaction.to).or_default().unfinalized.pop_front();
            }
        }
    }

    /// The changes since the last call as a journal record, and whether it replaces all earlier ones.
    pub(crate) fn take_unsaved(&mut self) -> Option<(Vec<u8>, bool)> {
        let changes = std::mem::take(&mut self.unsaved);
        let replaces_all = matches!(changes.first()?, Change::Genesis { .. });
        let record = postcard::to_extend(&changes, vec![FORMAT]).expect("changes can be written to memory");
        Some((record, replaces_all))
    }

    /// Drops finished transactions and the journal, which a long test would otherwise pile up.
    pub(crate) fn forget_history(&mut self) {
        self.unsaved.clear();
        self.records.retain(|_, record| !record.finalized);
    }

    pub(crate) fn replay(&mut self, record: &[u8]) -> Result<(), String> {
        let Some((&FORMAT, changes)) = record.split_first() else {
            return Err("it was saved by another version of ProofWorks".into());
        };
        let changes: Vec<Change> = postcard::from_bytes(changes).map_err(|_| "a record is damaged")?;
        changes.into_iter().for_each(|change| self.apply(change));
        Ok(())
    }

    /// The chain's time in Unix seconds.
    pub(crate) fn time(&self, wall_ms: u64) -> u64 {
        self.latest_time.max(wall_ms / 1000 + self.clock_offset)
    }

    /// Every transaction gets a block of its own.
    pub(crate) fn height(&self) -> u64 {
        (self.records.len() + self.envelopes.len()) as u64
    }

    pub(crate) fn nonce(&self, account: Address) -> u64 {
        self.nonces.get(&account).copied().unwrap_or(0)
    }

    /// An account's next nonce as it stood at the end of a block.
    pub(crate) fn nonce_at(&self, account: Address, block: u64) -> u64 {
        let signed = self.envelopes.values().map(|it| (it.from, it.nonce, it.block));
        let all = self.records.values().map(|it| (it.transaction.from, it.transaction.nonce, it.block));
        let later = signed.chain(all).filter(|&(from, _, spent_in)| from == account && spent_in > block);
        later.map(|(_, nonce, _)| nonce).min().unwrap_or(self.nonce(account))
    }

    pub(crate) fn balance(&self, account: Address) -> U256 {
        self.ledger.borrow().balance(account)
    }

    pub(crate) fn credit(&mut self, account: Address, wei: U256) {
        if !wei.is_zero() {
            self.record(Change::Balance { account, wei: self.balance(account).saturating_add(wei) });
        }
    }

    /// Takes `wei` from an account. Like Studio, the chain mints whatever the account lacks, so a caller
    /// that must not allow that checks the balance first.
    pub(crate) fn debit(&mut self, account: Address, wei: U256) {
        if !wei.is_zero() {
            self.record(Change::Balance { account, wei: self.balance(account).saturating_sub(wei) });
        }
    }

    /// A contract's storage after every accepted transaction.
    pub(crate) fn view(&self, contract: Address) -> View {
        View { ledger: self.ledger.clone(), contract, layer: Pages::new() }
    }
}
