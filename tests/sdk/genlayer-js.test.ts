// Unmodified genlayer-js against `proofworks node`, using only the original ProofWorks method names.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { type TestContext, test } from "node:test";
import { createAccount, createClient } from "genlayer-js";
import { localnet, studionet } from "genlayer-js/chains";
import { type CalldataEncodable, type GenLayerChain, TransactionStatus } from "genlayer-js/types";
import { type ChainNode, launchNode } from "../../e2e/harness/node.ts";
import { fromRoot } from "../../e2e/harness/paths.ts";

type Address = `0x${string}`;
type Client = ReturnType<typeof createClient>;
type Hash = Parameters<Client["waitForTransactionReceipt"]>[0]["hash"];

interface Receipt {
  hash: Hash;
  result_name: string;
  data: { contract_address: Address };
  consensus_data: { leader_receipt: { result: { status: string; payload: unknown } }[] };
}

const GEN = 10n ** 18n;
const DAY = 86_400;
const TASK = ["Say done", "", "The proof text must say done", "TEXT_SUBMISSION", 0, ""];

class User {
  readonly account = createAccount();
  readonly client: Client;

  constructor(node: ChainNode, chain: GenLayerChain) {
    this.client = createClient({ chain, endpoint: node.rpc, account: this.account });
  }

  async wait(hash: Address, status = TransactionStatus.ACCEPTED): Promise<Receipt> {
    const options = { hash: hash as Hash, status, interval: 50, retries: 1200 };
    return (await this.client.waitForTransactionReceipt(options)) as unknown as Receipt;
  }

  async write(
    address: Address,
    functionName: string,
    args: CalldataEncodable[],
    value = 0n,
  ): Promise<Receipt> {
    return this.wait(await this.client.writeContract({ address, functionName, args, value }));
  }
}

async function startNode(context: TestContext, kind: string): Promise<ChainNode> {
  const node = await launchNode(["--kind", kind, "--no-rate-limits"]);
  context.after(() => node.stop());
  return node;
}

function result(receipt: Receipt): { status: string; payload: unknown } {
  assert.equal(receipt.result_name, "MAJORITY_AGREE");
  return receipt.consensus_data.leader_receipt[0].result;
}

for (const [kind, chain] of [
  ["sandbox", localnet],
  ["sandbox", studionet],
  ["legacy-studio", localnet],
] as const) {
  test(`a bounty goes from deployment to payout on a ${kind} node, as ${chain.name}`, async (context) => {
    const node = await startNode(context, kind);
    const [creator, worker] = [new User(node, chain), new User(node, chain)];
    // A legacy Studio hangs on a value of more than 64 bits.
    const reward = kind === "legacy-studio" ? 2n ** 64n - 1n : 25n * GEN + 1n;

    const code = readFileSync(fromRoot("crates/onchain/artifacts/contract.wasm"));
    const jurors = [1, 2, 3].map(() => createAccount().address);
    const args = [jurors, createAccount().address];
    const deployment = await creator.wait(await creator.client.deployContract({ code, args }));
    assert.equal(result(deployment).status, "return");
    const address = deployment.data.contract_address;
    const task = async (): Promise<Record<string, unknown>> => {
      const read = { address, functionName: "get_task", args: [1] };
      return (await creator.client.readContract(read)) as Record<string, unknown>;
    };

    await creator.write(address, "create_task", TASK, reward);
    await worker.write(address, "claim_task", [1]);
    await worker.write(address, "submit_proof", [1, "", "done"]);
    await worker.write(address, "evaluate_task", [1]);
    assert.equal((await task()).status, "APPROVED");

    const early = result(await worker.write(address, "finalize_task", [1]));
    assert.deepEqual([early.status, early.payload], ["rollback", "FLAGGING_WINDOW_ACTIVE"]);
    await node.call("sandbox_advanceTime", DAY + 1);
    await worker.write(address, "finalize_task", [1]);
    assert.equal((await task()).status, "PAID");

    const { hash } = await worker.write(address, "withdraw", []);
    await worker.wait(hash, TransactionStatus.FINALIZED);
    assert.equal(await worker.client.getBalance({ address: worker.account.address }), reward);
    assert.equal((await worker.client.getTriggeredTransactionIds({ hash })).length, 1);
  });
}

test("the faucet, the schema and a refused read work", async (context) => {
  const node = await startNode(context, "sandbox");
  const { client, account } = new User(node, localnet);
  await client.request({ method: "sim_fundAccount", params: [account.address, 1e21] });
  assert.equal(await client.getBalance({ address: account.address }), 1000n * GEN);
  assert.equal((await client.getContractSchema(node.contract)).methods.get_task.readonly, true);
  await assert.rejects(
    client.readContract({ address: node.contract, functionName: "get_task", args: [7] }),
  );
});

test("a Studio that charges fees reverts this generation's writes", async (context) => {
  const node = await startNode(context, "studio");
  await assert.rejects(
    new User(node, localnet).write(node.contract, "create_task", TASK, GEN),
    /revert/i,
  );
});
