//! Signed transactions, and what each kind of node checks before it takes one.

use alloy_consensus::transaction::SignerRecoverable;
use alloy_consensus::{Transaction as _, TxEnvelope};
use alloy_eips::Decodable2718;
use alloy_primitives::{Address, B256, Bytes, U256, keccak256};
use alloy_sol_types::SolCall;

use super::fees::GAS_PRICE;
use super::params::Params;
use super::payload::read_payload;
use super::solidity::{Fees, LegacyStudio, LegacyTestnet, Write, addTransactionCall};
use crate::answer::{Answer, Error, ok};
use crate::chain::lifecycle::{ROTATIONS, new_contract_address};
use crate::chain::records::{Change, Contents, Deposit, Envelope, Transaction};
use crate::chain::state::Chain;
use crate::kind::NodeKind;
use crate::node::Node;
use crate::operation::Operation;

/// genlayer-js signs for its preset's chain, so a script written for Studionet does so here too.
const STUDIONET_CHAIN_ID: u64 = 61999;
const STUDIO_GAS: u64 = 500_000;
const TRANSFER_GAS: u64 = 21_000;
const GAS_PER_BYTE: u64 = 790;

/// Reads any of the three forms of `addTransaction` that this kind of node knows, as the newest.
fn read_write(input: &[u8], value: U256, kind: NodeKind) -> Option<Write> {
    let legacy = |sender, recipient, max_rotations, payload, valid_until| Write {
        sender,
        recipient,
        validators: U256::ZERO,
        maxRotations: max_rotations,
        validUntil: valid_until,
        saltNonce: U256::ZERO,
        userValue: value,
        fees: Fees::default(),
        payload,
        allocations: Vec::new(),
    };
    if let Ok(call) = LegacyStudio::addTransactionCall::abi_decode(input) {
        Some(legacy(call.sender, call.recipient, call.maxRotations, call.payload, U256::MAX))
    } else if kind == NodeKind::LegacyStudio {
        None
    } else if let Ok(call) = LegacyTestnet::addTransactionCall::abi_decode(input) {
        Some(legacy(call.sender, call.recipient, call.maxRotations, call.payload, call.validUntil))
    } else {
        addTransactionCall::abi_decode(input).ok().map(|call| call.write)
    }
}

pub(super) fn gas_price(kind: NodeKind) -> u128 {
    if kind == NodeKind::Testnet { GAS_PRICE } else { 0 }
}

pub(super) fn gas_needed(input: &[u8], kind: NodeKind) -> u64 {
    match kind {
        NodeKind::Testnet if input.is_empty() => TRANSFER_GAS,
        NodeKind::Testnet => STUDIO_GAS + GAS_PER_BYTE * input.len() as u64,
        _ => STUDIO_GAS,
    }
}

struct Signed {
    hash: B256,
    from: Address,
    evm: TxEnvelope,
}

impl Node {
    pub(super) async fn send_raw(&self, params: &Params<'_>) -> Answer {
        let raw: Bytes = params.get(0)?;
        let evm = TxEnvelope::decode_2718_exact(&raw)
            .map_err(|_| Error::invalid("That is not a signed transaction."))?;
        let from =
            evm.recover_signer().map_err(|_| Error::invalid("The transaction's signature is not valid."))?;
        let signed = Signed { hash: keccak256(&raw), from, evm };
        self.update(|chain| self.include(chain, &signed)).await??;
        ok(signed.hash)
    }

    fn include(&self, chain: &mut Chain, signed: &Signed) -> Result<(), Error> {
        let (kind, &Signed { hash, from, ref evm }) = (chain.kind, signed);
        if chain.envelopes.contains_key(&hash) {
            return if kind == NodeKind::Testnet { Err(Error::refused("already known")) } else { Ok(()) };
        }
        let gas_used = gas_needed(evm.input(), kind);
        if kind != NodeKind::LegacyStudio {
            check_admission(chain, signed)?;
        }
        chain.record(Change::Nonce { account: from, next: chain.nonce(from) + 1 });
        chain.debit(from, U256::from(gas_price(kind)) * U256::from(gas_used.min(evm.gas_limit())));
        let transaction = if kind == NodeKind::Testnet && evm.gas_limit() < gas_used {
            Err("out of gas".into())
        } else {
            self.unwrap_transaction(chain, signed)
        };
        let outcome = transaction.map(|transaction| chain.submit(transaction));
        let block = chain.height() + 1;
        chain.record(Change::Envelope(Envelope {
            hash,
            from,
            to: evm.to(),
            nonce: evm.nonce(),
            block,
            gas_used,
            outcome,
        }));
        let contents = Contents { input: evm.input().clone(), value: evm.value() };
        chain.record(Change::Contents { envelope: hash, contents });
        Ok(())
    }

    /// The GenLayer transaction inside an EVM one, or the reason for reverting it.
    fn unwrap_transaction(&self, chain: &Chain, signed: &Signed) -> Result<Transaction, String> {
        let (kind, &Signed { hash, from, ref evm }) = (chain.kind, signed);
        let paid = u128::try_from(evm.value()).map_err(|_| "The value is too large.")?;
        let id = if kind == NodeKind::Testnet { keccak256(hash) } else { hash };
        let to = evm.to().ok_or("The sandbox does not run EVM contracts.")?;
        let time = self.time(chain);
        let transfer =
            Transaction { id, from, to, value: paid, nonce: evm.nonce(), time, ..Transaction::default() };

        let Some(write) = read_write(evm.input(), evm.value(), kind) else {
            // Studio v0.121 takes whatever it does not know for a transfer.
            let is_transfer =
                kind == NodeKind::LegacyStudio || (evm.input().is_empty() && to != kind.consensus_main());
            return match is_transfer {
                true if chain.balance(from) < paid => {
                    Err("The sender has too little for this transfer.".into())
                }
                true => Ok(transfer),
                false => Err("The sandbox's ConsensusMain has only addTransaction.".into()),
            };
        };
        if kind != NodeKind::LegacyStudio && to != kind.consensus_main() {
            return Err(format!("Writes go to ConsensusMain, at {}.", kind.consensus_main()));
        }
        if !write.sender.is_zero() && write.sender != from {
            return Err("The sender is not the account that signed.".into());
        }
        if kind.charges_fees() && write.validUntil < self.world.now_ms() / 1000 {
            return Err("TransactionExpired".into());
        }
        let value = write.userValue.saturating_to();
        let wei = paid.checked_sub(value).ok_or("InsufficientFees")?;
        let free = Deposit { wei, ..Deposit::default() };
        let deposit =
            if kind.charges_fees() { write.fees.deposit(&write.allocations, wei, kind)? } else { free };
        let operation = read_payload(&write.payload, write.recipient.is_zero(), chain.dialect)?;
        let to = if matches!(operation, Operation::Deploy { .. }) {
            new_contract_address(id)
        } else {
            write.recipient
        };
        let rotations = write.maxRotations.saturating_to::<u8>().min(ROTATIONS);
        Ok(Transaction { to, operation, value, rotations, deposit, ruling: self.ruling.take(), ..transfer })
    }
}

/// The checks that refuse a transaction without spending its nonce.
fn check_admission(chain: &Chain, Signed { from, evm, .. }: &Signed) -> Result<(), Error> {
    let (kind, expected) = (chain.kind, chain.nonce(*from));
    let is_ours = |id| id == kind.chain_id() || (kind == NodeKind::Sandbox && id == STUDIONET_CHAIN_ID);
    if !evm.chain_id().is_some_and(is_ours) {
        return Err(Error::refused(format!("invalid chain id: this is chain {}", kind.chain_id())));
    }
    if evm.nonce() != expected {
        let way = if evm.nonce() < expected { "low" } else { "high" };
        return Err(Error::refused(format!("nonce too {way}: the next nonce is {expected}")));
    }
    if kind == NodeKind::Testnet {
        if evm.max_fee_per_gas() < GAS_PRICE {
            return Err(Error::refused("max fee per gas less than block base fee"));
        }
        let cost =
            evm.value().saturating_add(U256::from(evm.max_fee_per_gas()) * U256::from(evm.gas_limit()));
        if chain.balance(*from) < cost {
            return Err(Error::refused("insufficient funds for gas * price + value"));
        }
    }
    Ok(())
}
