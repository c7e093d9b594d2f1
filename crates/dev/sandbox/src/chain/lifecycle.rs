//! A transaction's way from PENDING to FINALIZED, and the money that moves at each step.

use std::collections::HashSet;

use alloy_primitives::{Address, B256, U256, keccak256};
use futures_util::FutureExt;

use super::records::{Change, Decision, Transaction};
use super::state::Chain;
use crate::consensus::{self, Agreement, Invocation, Leader};
use crate::kind::NodeKind;
use crate::operation::Operation;
use crate::oracle::{Notes, Oracle};
use crate::vm::effects::Outcome;
use crate::vm::frame::Mode;
use crate::vm::ledger::Pages;
use crate::vm::root;
use crate::vm::stack::Host;

/// How many times a leader is replaced before a transaction is UNDETERMINED, at most.
pub(crate) const ROTATIONS: u8 = 3;

const NO_MESSAGE_BUDGET: &str = "fee no_matching_allocation # external";

pub(crate) fn new_contract_address(deployment: B256) -> Address {
    Address::from_word(keccak256(deployment))
}

impl Chain {
    /// Whether the node's own deployment runs this build's code. A stored chain keeps the code that it started with.
    pub(crate) fn has_current_contract(&self) -> bool {
        let program = root::load_program(&self.view(self.own_contract.address), self.dialect);
        program.is_ok_and(|program| program.code == artifacts::CONTRACT)
    }

    /// Makes a transaction that nobody signed, and spends a nonce on it.
    pub(crate) fn unsigned(
        &mut self,
        from: Address,
        to: Address,
        operation: Operation,
        value: u128,
        time: u64,
    ) -> Transaction {
        let nonce = self.nonce(from);
        self.record(Change::Nonce { account: from, next: nonce + 1 });
        let id = keccak256([from.as_slice(), &nonce.to_be_bytes()].concat());
        let to = if matches!(operation, Operation::Deploy { .. }) { new_contract_address(id) } else { to };
        Transaction {
            id,
            from,
            to,
            operation,
            value,
            nonce,
            time,
            rotations: ROTATIONS,
            ..Transaction::default()
        }
    }

    /// Takes the sender's money and queues the transaction. A plain transfer is final at once.
    pub(crate) fn submit(&mut self, transaction: Transaction) -> B256 {
        let (id, value) = (transaction.id, U256::from(transaction.value));
        self.debit(transaction.from, value + U256::from(transaction.deposit.wei));
        if matches!(transaction.operation, Operation::Transfer) {
            self.credit(transaction.to, value);
        }
        self.record(Change::Submitted(transaction));
        id
    }

    pub(crate) fn fund(&mut self, account: Address, wei: u128, time: u64) -> B256 {
        let transfer = self.unsigned(Address::ZERO, account, Operation::Transfer, wei, time);
        self.submit(transfer)
    }

    /// The oldest pending transaction that can run. One that `is_stuck` holds up its contract's later ones.
    pub(crate) fn next_pending(&self, is_stuck: impl Fn(&Transaction) -> bool) -> Option<&Transaction> {
        let mut held_up = HashSet::new();
        self.pending.iter().map(|id| &self.records[id].transaction).find(|transaction| {
            if is_stuck(transaction) {
                held_up.insert(transaction.to);
            }
            !held_up.contains(&transaction.to)
        })
    }

    pub(crate) fn invocation(&self, transaction: &Transaction, mode: Mode) -> Invocation {
        Invocation {
            dialect: self.dialect,
            chain_id: self.kind.chain_id(),
            mode,
            host: Host { is_studio: self.kind.is_studio(), is_final: false },
            view: self.view(transaction.to),
            sender: transaction.from,
            value: transaction.value,
            time: transaction.time,
            operation: transaction.operation.clone(),
        }
    }

    /// Applies what the validators decided about a pending transaction.
    pub(crate) fn decide(&mut self, id: B256, agreement: &mut Agreement, notes: Notes, at_ms: u64) {
        let Transaction { to, value, deposit, .. } = self.records[&id].transaction.clone();
        let accepted = agreement.accepted();
        let run = &mut agreement.run;
        let covered = |payee| deposit.payees.as_ref().is_none_or(|payees| payees.contains(&payee));
        if self.kind == NodeKind::Studio && !run.transfers.iter().all(|transfer| covered(transfer.to)) {
            run.outcome = Outcome::VmError(NO_MESSAGE_BUDGET.into());
        }
        let succeeded = accepted && matches!(run.outcome, Outcome::Return(_));
        // A testnet lets the call succeed, and never makes a transfer that has no budget.
        run.transfers.retain(|transfer| succeeded && covered(transfer.to));
        run.events.retain(|_| succeeded);
        let pages = if succeeded { std::mem::take(&mut run.writes) } else { Pages::new() };

        let fees = (deposit.per_round.saturating_mul(agreement.rounds.len() as u128))
            .saturating_add(deposit.per_transfer.saturating_mul(run.transfers.len() as u128));
        let mut refund = U256::from(deposit.wei.saturating_sub(fees));
        if succeeded || self.kind == NodeKind::LegacyStudio {
            self.credit(to, U256::from(value));
        } else {
            refund += U256::from(value);
        }
        self.debit(to, run.transfers.iter().map(|transfer| U256::from(transfer.value)).sum());

        let decision = Decision {
            result: run.outcome.to_result_bytes().into(),
            published: run.blocks.iter().map(|block| block.published.clone().into()).collect(),
            rounds: agreement.rounds.clone(),
            transfers: run.transfers.clone(),
            refund,
            at_ms,
            fuel: run.fuel,
            notes,
        };
        self.record(Change::Decided { id, decision, pages });
    }

    /// Finalizes, in order, the transactions decided by `decided_by_ms`, and makes their transfers.
    pub(crate) fn finalize(&mut self, decided_by_ms: u64, time: u64) {
        while let Some(&id) = self.unfinalized.front() {
            let record = &self.records[&id];
            let Some(decision) = record.decision.as_ref().filter(|it| it.at_ms <= decided_by_ms) else {
                return;
            };
            let (sender, contract) = (record.transaction.from, record.transaction.to);
            let (refund, transfers) = (decision.refund, decision.transfers.clone());
            self.record(Change::Finalized { id });
            self.credit(sender, refund);
            for transfer in transfers {
                let child = self.unsigned(contract, transfer.to, Operation::Transfer, transfer.value, time);
                self.credit(transfer.to, U256::from(transfer.value));
                self.record(Change::Submitted(Transaction { parent: Some(id), ..child }));
            }
        }
    }

    /// Takes a transaction all the way to FINALIZED, with an oracle that never has to wait.
    pub(crate) fn run_now(
        &mut self,
        transaction: Transaction,
        oracle: &impl Oracle,
        leader: &Leader,
    ) -> Agreement {
        let invocation = self.invocation(&transaction, Mode::Write);
        let (time, rotations) = (transaction.time, transaction.rotations);
        let id = self.submit(transaction);
        let agreement = consensus::agree(&invocation, oracle, leader, rotations).now_or_never();
        let mut agreement = agreement.expect("the oracle answers at once");
        self.decide(id, &mut agreement, oracle.notes(), time * 1000);
        self.finalize(u64::MAX, time);
        agreement
    }
}
