import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { abi, createClient } from "genlayer-js";
import { localnet } from "genlayer-js/chains";
import { launchNode } from "../../e2e/harness/node.ts";

const TASK = ["Say done", "", "The proof text must say done", "TEXT_SUBMISSION", 0, ""];
const CALLDATA = abi.calldata.encode({ method: "create_task", args: TASK });
const WRITE = {
  from: `0x${"c1".repeat(20)}`,
  data: `0x${Buffer.from(CALLDATA).toString("hex")}`,
  value: 1,
};

test("a node killed while it writes reopens with every accepted transaction", async (context) => {
  const data = mkdtempSync(join(tmpdir(), "proofworks-"));
  let node = await launchNode(["--data", data]);
  context.after(async () => {
    await node.stop();
    rmSync(data, { recursive: true });
  });
  const accepted: string[] = [];
  const status = (id: string): Promise<string> => node.call("gen_getTransactionStatus", id);

  for (const killAt of [5, 17, 30]) {
    const writeUntilKilled = async (): Promise<never> => {
      for (;;) {
        const id = await node.call<string>("sandbox_sendAs", WRITE);
        while ((await status(id)) === "PENDING");
        if (accepted.push(id) >= killAt) await node.stop("SIGKILL");
      }
    };
    await Promise.allSettled([1, 2, 3, 4].map(writeUntilKilled));
    assert.ok(accepted.length >= killAt);

    node = await launchNode(["--data", data]);
    for (const id of accepted) assert.match(await status(id), /ACCEPTED|FINALIZED/);
    // The node has run what was still queued by the time it decides a later transaction.
    const last = await node.call<string>("sandbox_sendAs", WRITE);
    while ((await status(last)) === "PENDING");
    const client = createClient({ chain: localnet, endpoint: node.rpc });
    const cases = Number(
      await client.readContract({ address: node.contract, functionName: "get_task_count" }),
    );
    assert.ok(cases > accepted.length);
    assert.equal(await client.getBalance({ address: node.contract }), BigInt(cases));
  }
});
