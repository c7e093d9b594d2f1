"""Unmodified genlayer-py against `proofworks node` acting as the v0.6 kinds of node."""

import json
import os
import subprocess
import time
import unittest
from pathlib import Path
from typing import Any

from genlayer_py import create_account, create_client
from genlayer_py.chains import localnet, testnet_bradbury
from genlayer_py.consensus.abi import ADDRESS_MANAGER_ABI
from genlayer_py.exceptions import GenLayerError

ROOT = Path(__file__).resolve().parents[2]
BINARY = ROOT / os.environ.get("PROOFWORKS_BIN", "target/debug/proofworks")
GEN = 10**18
FINALIZED = 7
TASK = ["Say done", "", "The proof text must say done", "TEXT_SUBMISSION", 0, ""]
CONSENSUS = {
    "consensus_main_contract": "ConsensusMain",
    "consensus_data_contract": "ConsensusData",
    "fee_manager_contract": "FeeManager",
}
PATIENCE = {"interval": 100, "retries": 600, "full_transaction": True}


class User:
    """A funded account that waits for each of its transactions to be final."""

    def __init__(self, rpc: str) -> None:
        self.account = create_account()
        self.client = create_client(chain=localnet, endpoint=rpc, account=self.account)
        self.client.fund_account(self.account.address, 100 * GEN)

    def balance(self) -> int:
        return self.client.get_balance(self.account.address)

    def wait(self, transaction: str) -> dict[str, Any]:
        return self.client.wait_for_finalization(transaction, **PATIENCE)

    def write(
        self, address: str, method: str, args: list[Any], value: int = 0
    ) -> dict[str, Any]:
        fees = self.client.estimate_transaction_fees_for_write(
            address, method, args=args, value=value
        )
        return self.wait(
            self.client.write_contract(
                address, method, args=args, value=value, fees=fees
            )
        )


def start_node(test: unittest.TestCase, kind: str) -> dict[str, Any]:
    """Runs a node for the length of a test, and gives its first line."""
    options = ["--port", "0", "--kind", kind, "--no-rate-limits", "--finality-ms", "50"]
    node = test.enterContext(
        subprocess.Popen([BINARY, "node", *options], stdout=subprocess.PIPE)
    )
    test.addCleanup(node.kill)
    return json.loads(node.stdout.readline())


class StudioWithFees(unittest.TestCase):
    def setUp(self) -> None:
        started = start_node(self, "studio")
        self.contract = started["contract"]
        self.creator, self.worker = User(started["rpc"]), User(started["rpc"])

    def test_a_bounty_goes_from_deployment_to_payout(self) -> None:
        creator, worker, reward = self.creator, self.worker, 25 * GEN + 1
        code = (ROOT / "crates/onchain/artifacts/contract.wasm").read_bytes()
        args = [[create_account().address for _ in range(3)], create_account().address]
        fees = creator.client.estimate_transaction_fees()
        deployment = creator.wait(
            creator.client.deploy_contract(code, args=args, fees=fees)
        )
        address = deployment["data"]["contract_address"]

        creator.write(address, "create_task", TASK, reward)
        worker.write(address, "submit_proof", [1, "", "done"])
        worker.write(address, "evaluate_task", [1])
        creator.write(address, "finalize_task", [1])
        self.assertEqual(
            creator.client.read_contract(address, "get_task", [1])["status"], "PAID"
        )

        withdrawal = worker.write(address, "withdraw", [])
        self.assertEqual(
            withdrawal["lifecycle"], {"state": "finalized", "outcome": "accepted"}
        )
        self.assertEqual(len(withdrawal["triggered_transactions"]), 1)
        fees_paid = 100 * GEN + reward - worker.balance()
        self.assertTrue(0 < fees_paid < GEN // 1000, fees_paid)

    def test_a_write_without_fees_is_reverted(self) -> None:
        with self.assertRaisesRegex(GenLayerError, "FeesDistributionMissing"):
            self.creator.client.write_contract(
                self.contract, "create_task", args=TASK, value=GEN
            )
        self.assertEqual(self.creator.balance(), 100 * GEN)

    def test_a_payout_without_a_message_budget_fails_and_keeps_the_credit(self) -> None:
        creator, client = self.creator, self.creator.client
        creator.write(self.contract, "create_task", TASK, GEN)
        creator.write(self.contract, "cancel_task", [1])
        fees = client.estimate_transaction_fees()
        withdrawal = creator.wait(
            client.write_contract(self.contract, "withdraw", fees=fees)
        )
        self.assertEqual(withdrawal["txExecutionResultName"], "FINISHED_WITH_ERROR")
        self.assertEqual(
            client.read_contract(
                self.contract, "get_credit", [creator.account.address]
            ),
            GEN,
        )


class Testnet(unittest.TestCase):
    def test_a_write_is_quoted_sent_and_read_back_through_the_sdks_own_abi(
        self,
    ) -> None:
        started, account = start_node(self, "testnet"), create_account()
        client = create_client(
            chain=testnet_bradbury, endpoint=started["rpc"], account=account
        )
        info = client.provider.make_request("sandbox_info", [])["result"]
        manager = client.w3.eth.contract(
            address=info["addressManager"], abi=ADDRESS_MANAGER_ABI
        )
        for contract, name in CONSENSUS.items():
            address = manager.functions.getAddressNonZero(name).call()
            getattr(client.chain, contract)["address"] = address
        client.provider.make_request("sandbox_fund", [account.address, 10 * GEN])
        fees = client.estimate_transaction_fees()
        sent = client.write_contract(
            started["contract"], "create_task", args=TASK, value=GEN, fees=fees
        )

        data = client.chain.consensus_data_contract
        views = client.w3.eth.contract(
            address=data["address"], abi=data["abi"], decode_tuples=True
        )
        while (
            stored := views.functions.getStoredTransactionData(sent).call()
        ).status != FINALIZED:
            time.sleep(0.05)
        self.assertEqual(
            (stored.sender, stored.recipient), (account.address, started["contract"])
        )
        self.assertEqual((stored.result, stored.lastRound.validatorVotes), (1, [1] * 5))
