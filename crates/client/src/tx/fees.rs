//! The fee deposit of protocol v0.6.

use alloy_primitives::{Address, B256, U256};
use alloy_sol_types::SolCall;
use serde::Serialize;

use crate::rpc::json::Json;
use crate::rpc::solidity;
use crate::tx::envelope::{ROTATIONS, VALIDATORS};

/// Gas set aside for each round of execution, and extra for one that emits a message.
const EXECUTION_GAS: u128 = 100_000_000;
const MESSAGE_RECEIPT_GAS: u128 = 10_000;
const MIN_BUDGET: u128 = 500_000;
/// Gas set aside for the transfer to a wallet.
const PAYOUT_GAS: u128 = 500_000;
/// Leader's and validators' time units, for plain calls and for those that use the web or a model.
const PLAIN_TIME: (u128, u128) = (100, 200);
const CONSULTING_TIME: (u128, u128) = (600, 600);
const BASIS_POINTS: u128 = 10_000;

/// A node's prices, in wei. All are zero where fees are off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Prices {
    pub time_unit: u128,
    pub storage_unit: u128,
    pub receipt_gas: u128,
    pub budget_floor: u128,
    /// Studio's share on top of the time units, in basis points.
    pub overlay: u128,
}

/// The budget for one outgoing message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Allocation {
    pub internal: bool,
    pub on_acceptance: bool,
    pub parent: U256,
    pub recipient: Address,
    pub call_key: B256,
    pub budget: u128,
    pub params: Vec<u8>,
}

/// What a v0.6 transaction may spend. Whatever it does not comes back at finalization.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fees {
    pub leader_time: u128,
    pub validator_time: u128,
    /// One entry for the first round and one for each prepaid appeal.
    pub rotations: Vec<u128>,
    pub round_budget: u128,
    pub message_budget: u128,
    pub time_unit_cap: u128,
    pub storage_cap: u128,
    pub receipt_cap: u128,
    pub allocations: Vec<Allocation>,
    /// The whole deposit, sent on top of the call's value.
    pub deposit: u128,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct StartingPoint {
    distribution: StartingDistribution,
    message_allocations: [(); 0],
    fee_value: u128,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct StartingDistribution {
    leader_timeunits_allocation: u128,
    validator_timeunits_allocation: u128,
    appeal_rounds: u8,
    execution_budget_per_round: u128,
    execution_consumed: u128,
    total_message_fees: u128,
    rotations: [u8; 1],
    max_price_gen_per_time_unit: u128,
    storage_fee_max_gas_price: u128,
    receipt_fee_max_gas_price: u128,
}

impl Prices {
    /// Reads `sim_getFeeConfig`.
    pub(crate) fn from_studio(config: Json<'_>) -> Option<Self> {
        if config.get("enabled").bare() == "false" {
            return Some(Self::default());
        }
        let policy = config.get("policy").fields();
        let floor = policy.get("messageFeeParamsBudgetFloor");
        Some(Self {
            time_unit: policy.get("genPerTimeUnit").uint()?,
            storage_unit: policy.get("storageUnitPrice").uint()?,
            receipt_gas: policy.get("receiptGasPrice").uint()?,
            budget_floor: floor.uint().unwrap_or_default(),
            overlay: policy.get("timeUnitOverlayBps").uint().unwrap_or_default(),
        })
    }

    fn are_off(&self) -> bool {
        self.time_unit == 0 && self.storage_unit == 0 && self.receipt_gas == 0
    }
}

impl Fees {
    /// The budgets for one call, with the deposit by Studio's formula. `payee` adds the message
    /// budget for a transfer. `None` if the prices overflow.
    pub fn plan(prices: &Prices, consults: bool, payee: Option<Address>) -> Option<Self> {
        let mut fees = Self { rotations: vec![ROTATIONS.into()], ..Self::default() };
        if prices.are_off() {
            return Some(fees);
        }
        (fees.leader_time, fees.validator_time) = if consults { CONSULTING_TIME } else { PLAIN_TIME };
        fees.time_unit_cap = cap_rounded_up(prices.time_unit)?;
        fees.storage_cap = cap_rounded_up(prices.storage_unit)?;
        fees.receipt_cap = cap_rounded_up(prices.receipt_gas)?;
        let execution = prices.receipt_gas.checked_mul(EXECUTION_GAS)?;
        fees.round_budget = execution.max(prices.budget_floor).max(MIN_BUDGET);
        if let Some(payee) = payee {
            let payout = Allocation::payout(payee, fees.receipt_cap.max(1))?;
            fees.round_budget = fees.round_budget.checked_add(prices.receipt_gas * MESSAGE_RECEIPT_GAS)?;
            fees.message_budget = payout.budget;
            fees.allocations.push(payout);
        }

        let rounds = u128::from(ROTATIONS) + 1;
        let time = fees.leader_time + u128::from(VALIDATORS) * fees.validator_time;
        let work = fees.time_unit_cap.checked_mul(rounds * time)?;
        let overlay =
            work.checked_mul(prices.overlay)?.checked_div(BASIS_POINTS.checked_sub(prices.overlay)?)?;
        let parts = [overlay, fees.round_budget.checked_mul(rounds)?, fees.message_budget];
        fees.deposit = parts.into_iter().try_fold(work, u128::checked_add)?;
        Some(fees)
    }

    /// Whether a transfer to `payee` is paid for.
    pub fn covers_payout_to(&self, payee: Address) -> bool {
        let pays = |entry: &Allocation| !entry.internal && entry.recipient == payee && entry.budget > 0;
        self.message_budget > 0 && self.allocations.iter().any(pays)
    }

    pub(crate) fn distribution(&self) -> solidity::Distribution {
        let word = U256::from::<u128>;
        solidity::Distribution {
            leaderTimeunitsAllocation: word(self.leader_time),
            validatorTimeunitsAllocation: word(self.validator_time),
            appealRounds: U256::from(self.rotations.len().saturating_sub(1)),
            executionBudgetPerRound: word(self.round_budget),
            executionConsumed: U256::ZERO,
            totalMessageFees: word(self.message_budget),
            rotations: self.rotations.iter().copied().map(word).collect(),
            maxPriceGenPerTimeUnit: word(self.time_unit_cap),
            storageFeeMaxGasPrice: word(self.storage_cap),
            receiptFeeMaxGasPrice: word(self.receipt_cap),
        }
    }

    /// The call that asks a testnet's fee manager for the deposit, less the message budget.
    pub(crate) fn round_fees_call(&self) -> Vec<u8> {
        let (fees, validators) = (self.distribution(), U256::from(VALIDATORS));
        solidity::calculateRoundFeesCall { fees, validators, round: U256::ZERO }.abi_encode()
    }

    /// The `fees` field of `sim_estimateTransactionFees`, for a plan with no messages yet.
    pub(crate) fn starting_point(&self) -> StartingPoint {
        StartingPoint {
            distribution: StartingDistribution {
                leader_timeunits_allocation: self.leader_time,
                validator_timeunits_allocation: self.validator_time,
                execution_budget_per_round: self.round_budget,
                rotations: [ROTATIONS],
                max_price_gen_per_time_unit: self.time_unit_cap,
                storage_fee_max_gas_price: self.storage_cap,
                receipt_fee_max_gas_price: self.receipt_cap,
                ..StartingDistribution::default()
            },
            message_allocations: [],
            fee_value: self.deposit,
        }
    }

    /// Reads Studio's `recommendedPreset`.
    pub(crate) fn from_preset(preset: Json<'_>) -> Option<Self> {
        let preset = preset.fields();
        let distribution = preset.get("distribution").fields();
        let number = |key| distribution.get(key).uint();
        let rotations = distribution.get("rotations").items();
        let allocations = preset.get("messageAllocations").items();
        Some(Self {
            leader_time: number("leaderTimeunitsAllocation")?,
            validator_time: number("validatorTimeunitsAllocation")?,
            rotations: rotations.into_iter().map(Json::uint).collect::<Option<_>>()?,
            round_budget: number("executionBudgetPerRound")?,
            message_budget: number("totalMessageFees")?,
            time_unit_cap: number("maxPriceGenPerTimeUnit")?,
            storage_cap: number("storageFeeMaxGasPrice")?,
            receipt_cap: number("receiptFeeMaxGasPrice")?,
            allocations: allocations.into_iter().map(Allocation::from_json).collect::<Option<_>>()?,
            deposit: preset.get("feeValue").uint()?,
        })
    }
}

impl Allocation {
    fn payout(recipient: Address, gas_price: u128) -> Option<Self> {
        let words = [PAYOUT_GAS, gas_price].map(|number| U256::from(number).to_be_bytes::<32>());
        Some(Self {
            internal: false,
            on_acceptance: false,
            parent: U256::MAX,
            recipient,
            call_key: B256::ZERO,
            budget: PAYOUT_GAS.checked_mul(gas_price)?,
            params: words.concat(),
        })
    }

    fn from_json(entry: Json<'_>) -> Option<Self> {
        let entry = entry.fields();
        Some(Self {
            internal: entry.get("messageType").uint()? == 1,
            on_acceptance: entry.get("onAcceptance").parse()?,
            parent: entry.get("parentIndex").parse()?,
            recipient: entry.get("recipient").parse()?,
            call_key: entry.get("callKey").parse()?,
            budget: entry.get("budget").uint()?,
            params: entry.get("feeParams").bytes()?,
        })
    }

    pub(crate) fn encoded(&self) -> solidity::Allocation {
        solidity::Allocation {
            messageType: self.internal.into(),
            onAcceptance: self.on_acceptance,
            parentIndex: self.parent,
            recipient: self.recipient,
            callKey: self.call_key,
            budget: U256::from(self.budget),
            feeParams: self.params.clone().into(),
        }
    }
}

/// A fifth above the price, so that a small rise does not strand the transaction.
fn cap_rounded_up(price: u128) -> Option<u128> {
    Some(price.checked_mul(6)?.div_ceil(5))
}
