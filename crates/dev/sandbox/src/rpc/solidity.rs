//! The parts of GenLayer's consensus contracts that clients call.

alloy_sol_types::sol! {
    #[derive(Default)]
    struct Fees {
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

    interface LegacyStudio {
        function addTransaction(address sender, address recipient, uint256 validators, uint256 maxRotations, bytes payload);
    }

    interface LegacyTestnet {
        function addTransaction(
            address sender, address recipient, uint256 validators, uint256 maxRotations, bytes payload, uint256 validUntil
        );
    }

    struct Write {
        address sender;
        address recipient;
        uint256 validators;
        uint256 maxRotations;
        uint256 validUntil;
        uint256 saltNonce;
        uint256 userValue;
        Fees fees;
        bytes payload;
        Allocation[] allocations;
    }

    function addTransaction(Write write);

    interface Views {
        function getAddressNonZero(string name);
        function GENPerTimeUnit();
        function storageUnitPrice();
        function quoteGasPrice();
        function messageFeeParamsBudgetFloor();
        function calculateRoundFees(Fees fees, uint256 validators, uint256 round);
        function getStoredTransactionStatus(bytes32 id);
        function getStoredTransactionData(bytes32 id);
        function getTxExecutionResult(bytes32 id);
    }

    #[derive(Default)]
    struct Message {
        uint8 messageType;
        address recipient;
        uint256 value;
        bytes data;
        bool onAcceptance;
        uint256 saltNonce;
        bytes feeParams;
        uint256 declaredBudget;
        bytes allocationSubtree;
        bytes32 callKey;
        bool useBalance;
    }

    #[derive(Default)]
    struct RoundData {
        uint256 round;
        uint256 leaderIndex;
        uint256 votesCommitted;
        uint256 votesRevealed;
        uint256 appealBond;
        uint256 rotationsLeft;
        uint8 result;
        address[] roundValidators;
        uint8[] validatorVotes;
        bytes32[] validatorVotesHash;
        bytes32[] validatorResultHash;
    }

    #[derive(Default)]
    struct StoredTransaction {
        uint256 observedAt;
        address sender;
        address recipient;
        uint256 initialRotations;
        uint256 txSlot;
        uint256 createdTimestamp;
        uint256 lastVoteTimestamp;
        bytes32 randomSeed;
        uint8 result;
        bytes32 txExecutionHash;
        bytes txCalldata;
        bytes eqBlocksOutputs;
        Message[] messages;
        uint8 queueType;
        uint256 queuePosition;
        address activator;
        address lastLeader;
        uint8 status;
        bytes32 txId;
        uint256[3] readStateBlockRange;
        uint256 numOfRounds;
        RoundData lastRound;
        address[] consumedValidators;
    }
}
