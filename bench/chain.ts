import { createHash } from "node:crypto";
import { expect } from "@playwright/test";
import { GEN, read, unsigned } from "../e2e/harness/escrow.ts";
import { type ChainNode, launchNode } from "../e2e/harness/node.ts";

const VERBS = ["Fix", "Document", "Speed up", "Test", "Rewrite", "Translate", "Simplify"];
const PARTS = ["parser", "installer", "search index", "login form", "scheduler"];
const BATCH = 100;

/** An address that, like a real one, does not compress. */
export function person(name: string): `0x${string}` {
  return `0x${createHash("sha1").update(name).digest("hex")}`;
}

/** A bounty on an issue, whose title, repository, reward and funder vary with `n`. */
export function sampleCase(
  n: number,
  title = `${VERBS[n % VERBS.length]} the ${PARTS[n % PARTS.length]} for release ${n}`,
  funder = person(`funder ${n % 200}`),
): object {
  const issue = `https://github.com/octo/project-${n % 50}/issues/${n}`;
  const terms = [title, "What is wrong. ".repeat(20), "It has a test.", "GITHUB_ISSUE", issue];
  return unsigned(
    funder,
    "create_case",
    [...terms, "GITHUB_PR", 0, "", 2],
    GEN * BigInt(1 + (n % 97)),
  );
}

/** Starts a node whose contract holds this many cases, each opened by a transaction. */
export async function nodeWith(cases: number): Promise<ChainNode> {
  const node = await launchNode([]);
  for (let sent = 0; sent < cases; sent += BATCH) {
    const batch = Array.from({ length: BATCH }, (_, n) => sampleCase(sent + n + 1));
    await Promise.all(batch.map((call) => node.call("sandbox_sendAs", call)));
    await expect.poll(() => read(node, "get_task_count"), { intervals: [20] }).toBe(sent + BATCH);
  }
  return node;
}

/** Sends the calls in order and waits until the last is final, with few requests that a Studio counts. */
export async function sendAll(node: ChainNode, calls: object[]): Promise<void> {
  let last: unknown;
  for (const call of calls) last = await node.call("sandbox_sendAs", call);
  await expect.poll(() => node.call("gen_getTransactionStatus", last)).toMatch("FINALIZED");
}
