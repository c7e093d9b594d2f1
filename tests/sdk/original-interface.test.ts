// A genlayer-js script for the original ProofWorks contract, run against `proofworks node`.
// It is handed three things that the original did not need: the address, a wait and a withdrawal.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createAccount, createClient } from "genlayer-js";
import { localnet } from "genlayer-js/chains";
import { type CalldataEncodable, TransactionStatus } from "genlayer-js/types";
import { GitHub } from "../../e2e/harness/github.ts";
import { launchNode } from "../../e2e/harness/node.ts";

type Address = `0x${string}`;
type Account = ReturnType<typeof createAccount>;
type Fields = Record<string, unknown>;

interface Receipt {
  consensus_data: { leader_receipt: { result: { status: string; payload: unknown } }[] };
}

interface Deployment {
  rpc: string;
  address: Address;
  waitOutDisputeWindow(): Promise<unknown>;
  withdraw(user: User): Promise<unknown>;
}

const GEN = 10n ** 18n;
const CRITERIA = "The proof text must say done";

class User {
  readonly address: Address;
  readonly #contract: Address;
  readonly #client: ReturnType<typeof createClient>;

  constructor({ rpc, address }: Deployment, account: Account = createAccount()) {
    this.address = account.address;
    this.#contract = address;
    this.#client = createClient({ chain: localnet, endpoint: rpc, account });
  }

  /** Throws the contract's error code if the call fails. */
  async write(functionName: string, args: CalldataEncodable[], value = 0n): Promise<void> {
    const hash = await this.#client.writeContract({
      address: this.#contract,
      functionName,
      args,
      value,
    });
    const options = { hash, status: TransactionStatus.FINALIZED, interval: 25, retries: 2400 };
    const receipt = (await this.#client.waitForTransactionReceipt(options)) as unknown as Receipt;
    const { status, payload } = receipt.consensus_data.leader_receipt[0].result;
    if (status !== "return") throw new Error(String(payload));
  }

  read(functionName: string, ...args: CalldataEncodable[]): Promise<unknown> {
    return this.#client.readContract({ address: this.#contract, functionName, args });
  }

  /** Checks some fields of a view. Large integers may come as text, so all are compared as text. */
  async expect(expected: Fields, view: string, ...args: CalldataEncodable[]): Promise<void> {
    const actual = (await this.read(view, ...args)) as Fields;
    const asText = (fields: Fields): string[] =>
      Object.keys(expected).map((key) => `${key}: ${fields[key]}`);
    assert.deepEqual(asText(actual), asText(expected));
  }

  balance(): Promise<bigint> {
    return this.#client.getBalance({ address: this.address });
  }
}

async function script(
  deployment: Deployment,
  jurors: Account[],
  issue: string,
  pull: string,
): Promise<void> {
  const [creator, worker] = [new User(deployment), new User(deployment)];
  const collected = async (user: User): Promise<bigint> => {
    const before = await user.balance();
    await deployment.withdraw(user);
    return (await user.balance()) - before;
  };

  // A staked task, claimed, approved, paid and tipped.
  const manual = ["MANUAL", "", "TEXT_SUBMISSION", 0, "", 2];
  await creator.write("create_case", ["Say done", "", CRITERIA, ...manual, 10], 5n * GEN);
  assert.equal(await creator.read("get_task_count"), 1);
  await assert.rejects(creator.write("claim_task", [1]), /CREATOR_CANNOT_CLAIM/);
  await worker.write("claim_task", [1], GEN / 2n);
  await worker.expect(
    { status: "CLAIMED", assigned_worker: worker.address, worker_stake: GEN / 2n },
    "get_task",
    1,
  );
  await assert.rejects(worker.write("finalize_task", [1]), /TASK_NOT_EVALUATED/);
  await worker.write("submit_proof", [1, "", "done"]);
  await worker.write("evaluate_task", [1]);
  await worker.expect(
    { status: "APPROVED", decision: "APPROVE", payout_percent: 100 },
    "get_task",
    1,
  );
  await deployment.waitOutDisputeWindow();
  await worker.write("finalize_task", [1]);
  await worker.expect({ status: "PAID", finalized: true, worker_payout: 5n * GEN }, "get_task", 1);
  await creator.write("tip_worker", [1], GEN);
  assert.equal(await collected(worker), 6n * GEN + GEN / 2n);

  // An issue, assigned to the worker and answered by a pull request.
  const onIssue = ["GITHUB_ISSUE", issue, "GITHUB_PR", 0, worker.address, 2];
  await creator.write(
    "create_case",
    ["Fix it", "", "The diff touches src/parse.rs", ...onIssue],
    GEN,
  );
  await worker.expect({ status: "CLAIMED", source_url: issue }, "get_task", 2);
  await worker.write("submit_proof", [2, pull, "See the pull request."]);
  await creator.write("evaluate_task", [2]);
  await deployment.waitOutDisputeWindow();
  await worker.write("finalize_task", [2]);
  assert.equal(await collected(worker), GEN);

  // Two milestones, of which one is approved and one rejected.
  const slots = [
    "Draft",
    "The proof text must say draft",
    30,
    "Final",
    "The proof text must say final",
    70,
    "",
    "",
    0,
  ];
  await creator.write(
    "create_milestone_case",
    ["Two parts", "", CRITERIA, ...manual, ...slots],
    10n * GEN,
  );
  for (const [index, text, status] of [
    [1, "draft done", "PAID"],
    [2, "nothing", "REFUNDED"],
  ]) {
    await worker.write("submit_milestone_proof", [3, index, "", text]);
    await worker.write("evaluate_milestone", [3, index]);
    await deployment.waitOutDisputeWindow();
    await creator.write("finalize_milestone", [3, index]);
    await worker.expect({ status, finalized: true }, "get_milestone", 3, index);
  }
  await worker.expect({ status: "PAID", milestones_finalized: 2 }, "get_task", 3);
  assert.deepEqual([await collected(worker), await collected(creator)], [3n * GEN, 7n * GEN]);

  // A rejection, appealed with the original bond of a fifth and upheld by two jurors of three.
  await creator.write("create_task", ["Say done", "", CRITERIA, "TEXT_SUBMISSION", 0, ""], GEN);
  await worker.write("submit_proof", [4, "", "nothing"]);
  await worker.write("evaluate_task", [4]);
  await worker.write("appeal_verdict", [4], GEN / 5n);
  await worker.expect(
    { status: "APPEALED", is_appealed: true, juror1: jurors[0].address },
    "get_task",
    4,
  );
  for (const [seat, vote] of ["REJECT", "APPROVE", "REJECT"].entries()) {
    await new User(deployment, jurors[seat]).write("cast_jury_vote", [4, vote]);
  }
  await creator.write("finalize_task", [4]);
  await worker.expect(
    { status: "REFUNDED", appeal_votes_count: 3, creator_refund: GEN },
    "get_task",
    4,
  );

  // A cancellation, and the totals.
  await creator.write("create_task", ["Never mind", "", CRITERIA, "TEXT_SUBMISSION", 0, ""], GEN);
  await assert.rejects(worker.write("cancel_task", [5]), /ONLY_CREATOR/);
  await creator.write("cancel_task", [5]);
  await worker.expect({ status: "CANCELED", canceled: true }, "get_task", 5);
  await worker.expect({ protocol: "proofworks-v1", task_id: 5 }, "get_task_manifest", 5);
  await worker.expect({ total_escrowed: 18n * GEN, active_escrow: 0 }, "get_escrow_summary");
  await worker.expect({ tasks_approved: 3, tasks_rejected: 2 }, "get_reputation", worker.address);
  await worker.expect(
    { tasks_created: 5, tasks_canceled: 1, total_paid: 9n * GEN },
    "get_reputation",
    creator.address,
  );
  assert.deepEqual(
    [await worker.read("task_exists", 5), await worker.read("task_exists", 6)],
    [true, false],
  );
}

test("a script for the original interface runs its lifecycle", async (context) => {
  const github = await new GitHub().start();
  context.after(() => github.stop());
  const issue = github.issue({ repo: "acme/widget", number: 7, title: "The parser panics" });
  const files = [{ filename: "src/parse.rs", patch: "@@ -1 +1 @@\n-panic()\n+return_early()" }];
  const pull = github.pull({ repo: "acme/widget", number: 8, title: "Return early", files });

  const jurors = [1, 2, 3].map(() => createAccount());
  const roster = jurors.map((juror) => juror.address).join(",");
  const node = await launchNode(["--jurors", roster, "--github", github.url, "--no-rate-limits"]);
  context.after(() => node.stop());

  const deployment: Deployment = {
    rpc: node.rpc,
    address: node.contract,
    waitOutDisputeWindow: () => node.call("sandbox_advanceTime", 86_400),
    withdraw: (user) => user.write("withdraw", []),
  };
  await script(deployment, jurors, issue, pull);
});
