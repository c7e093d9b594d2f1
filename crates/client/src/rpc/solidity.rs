//! The EVM interfaces of GenLayer's consensus contracts.

#![allow(unreachable_pub, reason = "the macro makes every item public")]

use alloy_sol_types::sol;

sol! {
    struct Distribution {
        uint256 leaderTimeunitsAllocation;
        uint256 validatorTimeunitsAllocation;
        uint256 appealRounds;
        uint256 executionBudgetPerRound;
        uint256 executionConsumed;
        uint256 totalMessageFees;
        uint256[] rotations;
        uint256 maxPriceGenPerTimeUnit;
        uint256 storageFeeMaxGasPrice;
        uint256 receiptFeeMaxGasPrice;
    }

    struct Allocation {
        uint8 messageType;
        bool onAcceptance;
        uint256 parentIndex;
        address recipient;
        bytes32 callKey;
        uint256 budget;
        bytes feeParams;
    }

    struct Params {
        address sender;
        address recipient;
        uint256 validators;
        uint256 maxRotations;
        uint256 validUntil;
        uint256 saltNonce;
        uint256 userValue;
        Distribution fees;
        bytes payload;
        Allocation[] allocations;
    }

    // Legacy Studio, legacy testnet and v0.6, in that order.
    function addTransaction(address sender, address recipient, uint256 validators, uint256 maxRotations, bytes payload);
    function addTransaction(address sender, address recipient, uint256 validators, uint256 maxRotations, bytes payload, uint256 validUntil);
    function addTransaction(Params params);

    event NewTransaction(bytes32 indexed id, address indexed recipient, address indexed activator);
    event CreatedTransaction(bytes32 indexed id, uint256 slot);

    function getAddressNonZero(string name) returns (address);

    function GENPerTimeUnit();
    function storageUnitPrice();
    function quoteGasPrice();
    function messageFeeParamsBudgetFloor();
    function calculateRoundFees(Distribution fees, uint256 validators, uint256 round);

    function getTransactionData(bytes32 id, uint256 timestamp);
    function getTransactionAllData(bytes32 id);
    function getStoredTransactionData(bytes32 id);
    function getTxExecutionResult(bytes32 id);
}

#[cfg(test)]
mod tests {
    use alloy_primitives::hex;
    use alloy_sol_types::{SolCall, SolEvent};

    use super::*;

    #[shared_data::required]
    #[test]
    fn selectors_are_those_of_the_official_abis() {
        let abis = std::fs::read_to_string(shared_data::path!("genlayer/vectors/abi.json")).unwrap();
        let selectors: [&[u8]; 14] = [
            &addTransaction_0Call::SELECTOR,
            &addTransaction_1Call::SELECTOR,
            &addTransaction_2Call::SELECTOR,
            &NewTransaction::SIGNATURE_HASH.0,
            &CreatedTransaction::SIGNATURE_HASH.0,
            &GENPerTimeUnitCall::SELECTOR,
            &storageUnitPriceCall::SELECTOR,
            &quoteGasPriceCall::SELECTOR,
            &messageFeeParamsBudgetFloorCall::SELECTOR,
            &calculateRoundFeesCall::SELECTOR,
            &getTransactionDataCall::SELECTOR,
            &getTransactionAllDataCall::SELECTOR,
            &getStoredTransactionDataCall::SELECTOR,
            &getTxExecutionResultCall::SELECTOR,
        ];
        for selector in selectors.map(hex::encode_prefixed) {
            assert!(abis.contains(&format!("\"{selector}\"")), "{selector}");
        }
    }
}
