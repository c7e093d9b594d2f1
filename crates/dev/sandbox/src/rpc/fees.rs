//! Protocol v0.6's fees. The prices are fixed, at those that the official SDK's examples use.

use alloy_primitives::{Address, B256, Bytes, U256};
use alloy_sol_types::SolValue;
use serde_json::{Value, json};

use super::solidity::{Allocation, Fees};
use crate::chain::lifecycle::ROTATIONS;
use crate::chain::records::Deposit;
use crate::consensus::VALIDATORS;
use crate::kind::NodeKind;
use crate::vm::effects::Transfer;

pub(super) const TIME_UNIT_PRICE: u128 = 1;
pub(super) const GAS_PRICE: u128 = 250_000_000;
pub(super) const BUDGET_FLOOR: u128 = 76_548_000_000_000;
const OVERLAY_BPS: u128 = 1500;
const TRANSFER_GAS: u128 = 500_000;
const TRANSFER_FEE: u128 = TRANSFER_GAS * GAS_PRICE;

/// The highest price that a default quote accepts.
fn cap(price: u128) -> U256 {
    U256::from((price * 12).div_ceil(10))
}

impl Fees {
    fn recommended() -> Self {
        Self {
            leaderTimeunitsAllocation: U256::from(100),
            validatorTimeunitsAllocation: U256::from(200),
            executionBudgetPerRound: U256::from(GAS_PRICE * 100_000_000),
            rotations: vec![U256::from(ROTATIONS)],
            maxPriceGenPerTimeUnit: cap(TIME_UNIT_PRICE),
            storageFeeMaxGasPrice: cap(GAS_PRICE),
            receiptFeeMaxGasPrice: cap(GAS_PRICE),
            ..Self::default()
        }
    }

    fn time_units_per_round(&self) -> U256 {
        self.validatorTimeunitsAllocation
            .saturating_mul(U256::from(VALIDATORS))
            .saturating_add(self.leaderTimeunitsAllocation)
    }

    /// What must be deposited for the rounds, with no appeal.
    pub(super) fn round_fees(&self) -> U256 {
        let rounds = self.rotations.first().copied().unwrap_or_default().saturating_add(U256::ONE);
        let work =
            rounds.saturating_mul(self.time_units_per_round()).saturating_mul(self.maxPriceGenPerTimeUnit);
        let overlay = work.saturating_mul(U256::from(OVERLAY_BPS)) / U256::from(10_000 - OVERLAY_BPS);
        work.saturating_add(overlay).saturating_add(rounds.saturating_mul(self.executionBudgetPerRound))
    }

    /// Checks a write's fees against what it paid on top of its value. The error is a revert reason.
    pub(super) fn deposit(
        &self,
        allocations: &[Allocation],
        wei: u128,
        kind: NodeKind,
    ) -> Result<Deposit, &'static str> {
        let allocated =
            allocations.iter().fold(U256::ZERO, |sum, allocation| sum.saturating_add(allocation.budget));
        let gas_cap = self.storageFeeMaxGasPrice.min(self.receiptFeeMaxGasPrice);
        let checks = [
            (!self.time_units_per_round().is_zero(), "FeesDistributionMissing"),
            (
                U256::from(self.rotations.len()) == self.appealRounds.saturating_add(U256::ONE),
                "InvalidAppealRounds",
            ),
            (self.maxPriceGenPerTimeUnit >= TIME_UNIT_PRICE && gas_cap >= GAS_PRICE, "MaxPriceExceeded"),
            (self.executionBudgetPerRound >= BUDGET_FLOOR, "BudgetTooLow"),
            (
                allocations.is_empty() || allocated == self.totalMessageFees,
                "MessageAllocationsNotEqualBudget",
            ),
            (self.round_fees().saturating_add(self.totalMessageFees) <= wei, "InsufficientFees"),
        ];
        if let Some((_, reason)) = checks.into_iter().find(|(holds, _)| !holds) {
            return Err(reason);
        }
        let is_pooled =
            kind == NodeKind::Testnet && allocations.is_empty() && self.totalMessageFees >= TRANSFER_FEE;
        let payouts = allocations
            .iter()
            .filter(|it| it.messageType == 0 && !it.onAcceptance && it.budget >= TRANSFER_FEE);
        Ok(Deposit {
            wei,
            per_round: self.time_units_per_round().saturating_to::<u128>().saturating_add(BUDGET_FLOOR),
            per_transfer: TRANSFER_FEE,
            payees: (!is_pooled).then(|| payouts.map(|allocation| allocation.recipient).collect()),
        })
    }
}

/// The answer to `sim_getFeeConfig`.
pub(super) fn config(kind: NodeKind) -> Value {
    let price = |price: u128| if kind.charges_fees() { price } else { 0 }.to_string();
    json!({
        "enabled": kind.charges_fees(),
        "policy": {
            "genPerTimeUnit": price(TIME_UNIT_PRICE),
            "storageUnitPrice": price(GAS_PRICE),
            "receiptGasPrice": price(GAS_PRICE),
            "timeUnitOverlayBps": price(OVERLAY_BPS),
            "messageFeeParamsBudgetFloor": price(BUDGET_FLOOR),
        },
        "defaultFees": preset(kind, &[]),
    })
}

/// The fees to sign for a call that makes these transfers.
pub(super) fn preset(kind: NodeKind, transfers: &[Transfer]) -> Value {
    let free = Fees { rotations: vec![U256::from(ROTATIONS)], ..Fees::default() };
    let (fees, transfers) =
        if kind.charges_fees() { (Fees::recommended(), transfers) } else { (free, &[][..]) };
    let budget = U256::from(TRANSFER_GAS) * cap(GAS_PRICE);
    let message_fees = budget * U256::from(transfers.len());
    let allocation = |payee: Address| {
        json!({
            "messageType": 0,
            "onAcceptance": false,
            "parentIndex": U256::MAX.to_string(),
            "recipient": payee.to_string(),
            "callKey": B256::ZERO,
            "budget": budget.to_string(),
            "feeParams": Bytes::from((TRANSFER_GAS, cap(GAS_PRICE)).abi_encode()),
        })
    };
    json!({
        "distribution": {
            "leaderTimeunitsAllocation": fees.leaderTimeunitsAllocation.to_string(),
            "validatorTimeunitsAllocation": fees.validatorTimeunitsAllocation.to_string(),
            "appealRounds": "0",
            "executionBudgetPerRound": fees.executionBudgetPerRound.to_string(),
            "executionConsumed": "0",
            "totalMessageFees": message_fees.to_string(),
            "rotations": [ROTATIONS.to_string()],
            "maxPriceGenPerTimeUnit": fees.maxPriceGenPerTimeUnit.to_string(),
            "storageFeeMaxGasPrice": fees.storageFeeMaxGasPrice.to_string(),
            "receiptFeeMaxGasPrice": fees.receiptFeeMaxGasPrice.to_string(),
        },
        "feeValue": (fees.round_fees() + message_fees).to_string(),
        "messageAllocations": transfers.iter().map(|transfer| allocation(transfer.to)).collect::<Value>(),
    })
}
