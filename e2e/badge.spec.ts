import { deploySuccessor, GEN, write } from "./harness/escrow.ts";
import { launchFunction } from "./harness/functions.ts";
import { type ChainNode, expect, test } from "./harness/index.ts";
import { forward, serve } from "./harness/server.ts";

const CREATOR = `0x${"c0".repeat(20)}`;
const WORKER = `0x${"a0".repeat(20)}`;

/** What a newly started api/badge says to each query. */
async function badges(
  node: Pick<ChainNode, "rpc" | "contract">,
  ...queries: string[]
): Promise<string[]> {
  const env = { PROOFWORKS_RPC: node.rpc, PROOFWORKS_CONTRACT: node.contract };
  const badge = await launchFunction("badge", env);
  const messages = [];
  try {
    for (const query of queries) {
      const response = await fetch(`${badge.url}/api/badge?contract=${node.contract}&${query}`);
      expect(response.headers.get("content-type")).toBe("image/svg+xml");
      messages.push(/<title>bounty: (.*)<\/title>/.exec(await response.text())?.[1] ?? "");
    }
  } finally {
    await badge.stop();
  }
  return messages;
}

function fundIssue(
  node: ChainNode,
  issue: string,
  reward: bigint,
  deadline = 0,
  assignee = "",
): Promise<void> {
  const source = ["GITHUB_ISSUE", `https://github.com/${issue}`, "GITHUB_PR"];
  const args = ["<b>Title</b>", "", "It works", ...source, deadline, assignee, 2];
  return write(node, CREATOR, "create_case", args, reward);
}

test("a badge shows an amount only while it is in escrow", async ({ startNode }) => {
  const node = await startNode();
  const shown = (): Promise<string[]> => badges(node, "case=1", "repo=Octo/Widgets");
  expect(await shown()).toEqual(["no such case", "none open"]);

  await fundIssue(node, "octo/widgets/issues/1", (3n * GEN) / 2n);
  await fundIssue(node, "octo/widgets/issues/2", 2n * GEN + 1n);
  await fundIssue(node, "octo/gadgets/issues/1", 100n * GEN);
  expect(await shown()).toEqual(["1.5 GEN, open", "3.500000000000000001 GEN, 2 open"]);

  await write(node, CREATOR, "cancel_task", [1]);
  expect(await shown()).toEqual(["canceled", "2.000000000000000001 GEN, 1 open"]);

  await write(node, WORKER, "claim_task", [2]);
  const claimed = (): Promise<string[]> => badges(node, "case=2", "repo=octo/widgets");
  expect(await claimed()).toEqual([
    "2.000000000000000001 GEN, open",
    "2.000000000000000001 GEN, 1 open",
  ]);

  await write(node, CREATOR, "cancel_task", [2]);
  expect(await claimed()).toEqual(["2.000000000000000001 GEN, claimed", "none open"]);
});

test("a case past its deadline is not advertised", async ({ startNode }) => {
  const node = await startNode();
  const { time } = await node.call<{ time: number }>("sandbox_info");
  await fundIssue(node, "octo/widgets/issues/1", GEN, time + 7 * 86_400);
  await node.call("sandbox_advanceTime", 8 * 86_400);
  expect(await badges(node, "case=1", "repo=octo/widgets")).toEqual(["expired", "none open"]);
});

test("an assigned case is not advertised as open", async ({ startNode }) => {
  const node = await startNode();
  await fundIssue(node, "octo/widgets/issues/1", GEN, 0, WORKER);
  await fundIssue(node, "octo/widgets/issues/2", 2n * GEN);
  expect(await badges(node, "case=1", "repo=octo/widgets", "repo=octo/widget")).toEqual([
    "1 GEN, assigned",
    "2 GEN, 1 open",
    "none open",
  ]);
});

test("a request chooses neither the node nor the contract", async ({ startNode }) => {
  const node = await startNode();
  const other = await serve(() => ({}));
  await fundIssue(node, "octo/widgets/issues/1", GEN);
  expect(
    await badges(node, `case=1&rpc=${other.url}`, `case=1&contract=${WORKER}`, "case=<script>"),
  ).toEqual(["1 GEN, open", "unknown contract", "name a case or repo"]);
  await other.stop();
  expect(other.requests).toEqual([]);
});

test("a predecessor's badges go on showing its own cases", async ({ startNode }) => {
  const node = await startNode();
  await fundIssue(node, "octo/widgets/issues/1", GEN);
  const next = { ...node, contract: await deploySuccessor(node) };
  const old = `contract=${node.contract}`;
  expect(await badges(next, `case=1&${old}`, "case=1", "repo=octo/widgets")).toEqual([
    "1 GEN, open",
    "no such case",
    "1 GEN, 1 open",
  ]);
  await write(node, CREATOR, "cancel_task", [1]);
  expect(await badges(next, `case=1&${old}`, `repo=octo/widgets&${old}`)).toEqual([
    "canceled",
    "none open",
  ]);
  // Anyone can deploy a contract that names the site's as its predecessor.
  expect(await badges(node, `case=1&contract=${next.contract}`)).toEqual(["unknown contract"]);
});

test("many badges cost the node no more than one", async ({ startNode }) => {
  const node = await startNode();
  const counter = await serve((request) => forward(request, new URL(node.rpc).origin));
  const counted = { ...node, rpc: `${counter.url}/api` };
  await badges(counted, "case=1");
  const forOne = counter.requests.splice(0).length;
  await badges(counted, "case=1", "case=2", "repo=a/b", "repo=c/d");
  await counter.stop();
  expect(forOne).toBeGreaterThan(0);
  expect(counter.requests).toHaveLength(forOne);
});

test("no amount is shown when the node cannot confirm it", async ({ startNode }) => {
  const node = await startNode();
  await fundIssue(node, "octo/widgets/issues/1", GEN);
  await node.call("sandbox_setFaults", [{ fault: "429", times: 100, retryAfter: 60 }]);
  expect(await badges(node, "case=1")).toEqual(["unavailable"]);
  expect(await badges({ ...node, rpc: "" }, "case=1")).toEqual(["not configured"]);
});
